"""FMUs in FMPy. `.ci/python` runs these."""
import csv
import os
import re
import subprocess
from pathlib import Path

import fmpy
import pytest
from fmpy.validation import validate_fmu

SCENARIOS = Path(__file__).resolve().parents[2] / "scenarios"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def heatsoak(*words, status=0):
    done = subprocess.run([os.environ["HEATSOAK"], *map(str, words)], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done


class Unit:
    """An initialised instance, from a folder whose name needs escaping in a URI."""

    def __init__(self, path, **starts):
        assert validate_fmu(path) == []
        description = fmpy.read_model_description(path)
        self.references = {variable.name: variable.valueReference for variable in description.modelVariables}
        self.folder = Path(fmpy.extract(path, str(Path.cwd() / "un packed")))
        self.fmu = fmpy.instantiate_fmu(str(self.folder), description)
        self.fmu.setupExperiment(startTime=100)
        self.fmu.enterInitializationMode()
        for name, value in starts.items():
            self[name] = value
        self.fmu.exitInitializationMode()

    def __getitem__(self, name):
        return self.fmu.getReal([self.references[name]])[0]

    def __setitem__(self, name, value):
        self.fmu.setReal([self.references[name]], [value])


def test_the_trajectory_is_that_of_run():
    """With an input driven from FMPy on one side, and the same change as an event on the other."""
    scenario = SCENARIOS / "plant.cfg"
    heatsoak("fmu", scenario, "--input", "loops.cold.load", "--signal", "loop_supply_temperature", "--signal",
             "loop_return_temperature:cold", "-o", "plant.fmu")
    unit = Unit("plant.fmu")
    load_W = 0.8 * unit["loops.cold.load"]
    change = {"do": "set", "target": "loops.cold.load", "at": 200, "value": f"{load_W} W"}
    heatsoak("run", scenario, "--quick", "--set", "output.interval=10 s", "-o", "run.h5",
             *(f"--set=events.less.{key}={value}" for key, value in change.items()))
    rows = list(csv.reader(heatsoak("export", "run.h5", "--column", "loop_supply_temperature", "--column",
                                    "loop_return_temperature").stdout.splitlines()))[1:]
    supplies = []
    for time, supply, back in (map(float, row) for row in rows):
        got = unit["loop_supply_temperature:cold"], unit["loop_return_temperature:cold"]
        assert got == pytest.approx((supply, back), abs=0.1)
        if time == 200:
            unit["loops.cold.load"] = load_W
        unit.fmu.doStep(100 + time, 10)
        supplies.append(supply)
    assert max(supplies) - min(supplies) > 1


def test_it_holds_its_data_needs_only_libc_and_can_go_back():
    Path("load.csv").write_text("time (s),load\n0,0.5\n1000,0.5\n")
    Path("pod.cfg").write_text("""title = "<&>"; duration = 10;
        pods = { main = { count = 2; rack = { nodes = 4; }; }; };
        events = ( { do = "follow"; target = "pods.main.gpu.load"; file = "load.csv"; } );""")
    Path("map.cfg").write_text("""
        inputs = ( { name = "T{n}"; path = "pods.main[{i}].cdu.supply"; unit = "K"; count = 2; } );
        outputs = ( { name = "aim"; signal = "pod_set_point:main[1]"; unit = "F"; },
                    { name = "P"; signal = "it_power"; unit = "kW"; factor = 2; offset = 1; } );""")
    heatsoak("fmu", "pod.cfg", "--map", "map.cfg", "--input", "pods.main.cdu.valve.opening",
             "--signal", "gpu_temperature")
    Path("load.csv").unlink()
    unit = Unit("pod.fmu", T2=313.15)
    assert (unit["aim"], unit["P"]) == pytest.approx((104, 2 * 4 + 1))
    assert unit["gpu_temperature:main[1].rack[0].node[0].gpu[0]"] == pytest.approx(40 + 500 * 0.032, abs=0.3)
    headers = subprocess.check_output(["objdump", "-p", unit.folder / "binaries/linux64/heatsoak.so"], text=True)
    assert set(re.findall(r"NEEDED +lib(\w+)", headers)) == {"c", "m"}

    unit["T2"] = 318.15
    saved = unit.fmu.serializeFMUstate(unit.fmu.getFMUstate())
    ends = []
    for _ in range(2):
        unit.fmu.doStep(100, 60)
        ends.append([unit[name] for name in unit.references])
        unit["T2"] = 300
        unit.fmu.setFMUstate(unit.fmu.deSerializeFMUstate(saved))
    assert ends[0] == ends[1] != [unit[name] for name in unit.references]
    for refused in (lambda: unit.fmu.doStep(130, 1), lambda: unit.__setitem__("T1", 500)):
        with pytest.raises(Exception, match="status 3"):
            refused()


def test_the_frontier_hall_moves_the_heat_that_it_is_given():
    heatsoak("fmu", SCENARIOS / "frontier.cfg", "--map", SCENARIOS / "maps/raps.cfg")
    unit = Unit("frontier.fmu")
    unit["simulator_1_datacenter_1_computeBlock_7_cabinet_1_sources_Q_flow_total"] = 96e3
    unit.fmu.doStep(100, 1800)

    def rise_K(cdu):
        summary = f"simulator[1].datacenter[1].computeBlock[{cdu}].cdu[1].summary."
        assert unit[summary + "V_flow_sec_GPM"] == pytest.approx(1200 / 3.785411784, rel=0.01)
        return unit[summary + "T_sec_r_C"] - unit[summary + "T_sec_s_C"]

    # 1200 L/min of 25 % glycol carries about 80 kW/K; the pumps add a little.
    assert (rise_K(7), rise_K(8)) == pytest.approx((3 * 96 / 80, 3 * 384 / 80), rel=0.04)


@pytest.mark.parametrize("text, message", [
    ('outputs = ( { signal = "pod_flow"; unit = "K"; } );', "map.cfg:1: `K` is not a unit of"),
    ('outputs = ( { signal = "pod_flow:other[0]"; } );', "has no such pod"),
    ('outputs = ( { name = "a"; signal = "it_power"; count = 2; } );', "two variables are called a"),
    ('outputs = ( { sinal = "it_power"; } );', "cannot use `sinal`"),
    ('inputs = ( { path = "site.dry_bulb"; } );', "no output")])
def test_a_bad_map_is_refused(text, message):
    Path("map.cfg").write_text(text)
    assert message in heatsoak("fmu", SCENARIOS / "pod.cfg", "--map", "map.cfg", status=2).stderr
    assert os.listdir() == ["map.cfg"]


def test_a_power_is_the_mean_over_the_importers_step_and_units_are_not_misnamed():
    Path("job.cfg").write_text("""duration = 60; pods = { main = { rack = { nodes = 4; }; }; };
        jobs = { j = { on = "pods.main"; step = 2; compute_fraction = 0.75; comm_power = 0.2; }; };
        events = ( { at = 50; do = "set"; target = "pods.main.cdu.supply"; value = "40 C"; } );""")
    Path("map.cfg").write_text("""outputs = ( { name = "P"; signal = "it_power"; factor = 0.001; },
                                             { name = "over"; signal = "pod_supply_excess"; unit = "F"; } );""")
    made = heatsoak("fmu", "job.cfg", "--map", "map.cfg", "--input", "pods.main.cdu.supply")
    assert "overrides the scenario's events" in " ".join(made.stderr.split())
    supply, power, excess = fmpy.read_model_description("job.fmu").modelVariables
    assert (power.unit, excess.relativeQuantity, supply.relativeQuantity) == (None, True, False)
    assert float(supply.min) < float(supply.start) < float(supply.max)
    unit = Unit("job.fmu")
    unit.fmu.doStep(100, 10)
    saved = unit.fmu.getFMUstate()
    unit.fmu.doStep(110, 1)
    assert unit["P"] == pytest.approx(4)
    unit.fmu.setFMUstate(saved)
    assert unit["P"] == pytest.approx(4 * (0.75 + 0.25 * 0.2))


def test_a_start_that_cannot_be_steady_is_logged(capfd):
    heatsoak("fmu", SCENARIOS / "plant.cfg", "--input", "loops.cold.load", "--signal", "loop_flow")
    Unit("plant.fmu", **{"loops.cold.load": 20e6})
    assert "WARNING" in capfd.readouterr().out
