"""The hall of bench.py with a map: hosts n1 to n8, two to a rack of r1 to r4, and n1 to n4 on CDU-A."""
import h5py

from bench import Run, scenario

MAP = "Host,Rack,CDU\n" + "".join(f"n{i + 1},r{i // 2 + 1},CDU-{'AB'[i // 4]}\n" for i in range(8))
AVERAGED = "solver.average_swings=true"


def trip(target, at=31, lasting=None):
    return f'at = {at}; do = "trip"; target = "{target}";' + (f" for = {lasting};" if lasting else "")


def write(heatsoak, jobs=None, events=(), more="", duration=100):
    """`jobs` has the settings of each job by name. Each restarts in 10 s."""
    heatsoak.write("map.csv", MAP)
    if jobs:
        more += "\njobs = { " + " ".join(f"{name} = {{ restart = 10; {text} }};" for name, text in jobs.items()) + " };"
    path = scenario(heatsoak, None, events, more, duration)
    path.write_text(path.read_text().replace("count = 2; coolant", 'map = { file = "map.csv"; }; count = 2; coolant'))
    return path


def run(heatsoak, jobs=None, events=(), more="", duration=100, settings=(), status=0):
    return Run(heatsoak, write(heatsoak, jobs, events, more, duration), *settings, status=status)


def names(done, kind):
    return [event["name"] for event in done.summary["events"] if event["kind"] == kind]


def texts(done, variable):
    with h5py.File(done.path) as result:
        return list(result[variable].asstr()[()])


def busy_hosts(done, time_s):
    """Return the numbers of the hosts that draw more than their idle 200 W, and are not off."""
    return [i + 1 for i, watts in enumerate(done.at("gpu_power", time_s).reshape(8, 2).sum(axis=1)) if watts > 201]
