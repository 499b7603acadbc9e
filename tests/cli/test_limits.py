"""Just past each limit of docs/limits.md, the program refuses with little memory and little time."""
import os
import re
import resource

import pytest

MEMORY_BYTES = 400 << 20
PROCESSOR_S = 5
SANITIZED = os.environ.get("HEATSOAK_SANITIZE") == "1"
LOOP = 'loops = { warm = { supply = "20 C"; load = "1 MW"; chiller = { count = 1; }; }; };\n'
POD = "pods = { main = { rack = { nodes = 2; }; }; };\n"
TRIP = '{ do = "trip"; target = "utility"; }'


def each(count, pattern, between=" "):
    return between.join(pattern.replace("#", str(index)) for index in range(count))


def loops(count):
    return "loops = {" + each(count, 'loop# = { supply = "20 C"; load = "1 MW"; chiller = {}; };') + "};"


def scenario(text, *words):
    return {"a.cfg": text}, ["run", "a.cfg", *words]


def sweep(*words):
    return {"a.cfg": LOOP}, ["sweep", "a.cfg", *words]


def table(text, *words):
    return {"a.csv": text}, ["inspect", "a.csv", *words]


def nested_files(count):
    files = {f"{index}.cfg": f'@include "{index + 1}.cfg"' for index in range(count)}
    return files | {f"{count}.cfg": LOOP}, ["run", "0.cfg"]


def many_includes(count):
    parts = {f"{part}.cfg": each(count // 3 + 1, '@include "empty.cfg"') for part in range(3)}
    return parts | {"empty.cfg": "", "a.cfg": each(3, '@include "#.cfg"')}, ["run", "a.cfg"]


def replay(jobs):
    files, words = scenario(POD + f'duration = {jobs}; jobs = {{ j = {{ log = "a.swf"; }}; }};')
    return files | {"a.swf": each(jobs, f"# # 0 1 1{' -1' * 13}\n")}, words


# For each row of the page, the files and the command line that ask for `n`.
ASKING_FOR = {
    "GPUs, and likewise nodes": lambda n: scenario(
        f"pods = {{ main = {{ count = {n // 128000 + 1}; rack = {{ nodes = 2000; gpus_per_node = 64; }}; }}; }};"),
    "Nodes in a rack": lambda n: scenario(POD, "--set", f"pods.main.rack.nodes={n}"),
    "CDUs on one header": lambda n: scenario(f"pods = {{ main = {{ cdu = ({each(n, '{}', ',')}); }}; }};"),
    "Loops and plants": lambda n: scenario(loops(n)),
    "Chillers on one loop": lambda n: scenario(LOOP.replace("{ count = 1; }", f"({each(n, '{}', ',')})")),
    "Tanks on one loop": lambda n: scenario(LOOP.replace("chiller =", f"tank = ({each(n, '{}', ',')}); chiller =")),
    "Rows of a capacity table": lambda n: scenario(LOOP.replace("count = 1;", "capacity_table = (%s);" % ",".join(
        f'("{i / 10} C", "35 C", "1 MW")' for i in range(n)))),
    "Boards": lambda n: scenario(LOOP + "power = { boards = {" + each(n, "board# = {};") + "}; };"),
    "Rows of a clock curve": lambda n: scenario("pods = { main = { gpu = { clock_curve = (%s); }; }; };" % ",".join(
        f"({(i + 1) / 100}, {(i + 1) / 100})" for i in range(n))),
    "Jobs in a run, those of logs included": replay,
    "Events": lambda n: scenario(LOOP + f"events = ({each(n, TRIP, ',')});"),
    "Repeats of one event": lambda n: scenario(
        LOOP + f'duration = {n}; events = ({{ do = "trip"; target = "utility"; for = 0.5; every = 1; }});'),
    "Conditions of one rule": lambda n: scenario(
        POD + 'policies = { a = { rule = { signal = "it_power"; above = "1 kW"; action = "cap-power"; power_cap = 0.5;'
        + "and = (" + each(n - 1, '{ signal = "it_power"; above = "# kW"; }', ",") + "); }; }; };"),
    "Duration": lambda n: scenario(LOOP + f'duration = "{n} d";'),
    "Text": lambda n: scenario(LOOP + " " * (n << 20)),
    "Groups": lambda n: scenario(LOOP + f"events = ({each(n, '{}', ',')});"),
    "Names in one group": lambda n: scenario(each(n, "key# = 1;")),
    "Characters in a key": lambda n: scenario("k" * n + " = 1;"),
    "Brackets within brackets, in one file": lambda n: scenario("events = " + "(" * n + ")" * n),
    "Files within files": nested_files,
    "Includes and bases, counting repeats": many_includes,
    "One line": lambda n: table("1" * (n << 20)),
    "Cells in a row": lambda n: table((each(n, "power#", ",") + "\n") + (each(n, "1", ",") + "\n") * 2),
    "Temperature bins": lambda n: ({"a.csv": "dry_bulb_C,hours\n" + "20,1\n" * n},
                                   ["calc", "pue", "--it", "1MW", "--bins", "a.csv"]),
    "Channels of a trace": lambda n: table("time_s,power_W\n0,1\n1,1\n", "--channels", n),
    "Values of a trace, as channels times readings": lambda n: table(
        "time_s,gpu,power_W\n" + each(10000, "0,#,1\n1,#,1\n", "")
        + "".join(f"{time},0,{time}\n" for time in range(2, n // 10000 + 2))),
    "A trace as Prometheus JSON": lambda n: table("{" + " " * (n << 20) + "}"),
    "Cases of a sweep": lambda n: sweep(
        "--vary", f"loops.warm.load=1MW:2MW:{n // 1000 + 1}", "--vary", "duration=1:2:1000"),
    "Samples": lambda n: sweep("--vary", "duration=uniform(1,2)", "--samples", n),
    "Combinations of other inputs that meet the samples": lambda n: sweep(
        "--vary", f"loops.warm.load=1MW:2MW:{n}", "--vary", "duration=uniform(1,2)", "--samples", 2),
    "Values that `--record` keeps for one case": lambda n: sweep(
        "--vary", "loops.warm.load=1MW,2MW", "--set", f"duration={n}", "--record", "it_power"),
    "Settings that `fit` varies": lambda n: (
        {"a.cfg": loops(n), "a.csv": "time_s,it_power_kW\n0,1\n1,1\n"},
        ["fit", "a.cfg", "a.csv", *each(n, "--vary=loops.loop#.load=1MW:2MW").split()]),
    "Runs overlaid in one report": lambda n: ({"a.h5": ""}, ["report", *["a.h5"] * n, "-o", "a.html"]),
    "A result file, before compression": lambda n: scenario(
        POD, "--set", f"duration={n * 1e9 / 8 / 100}", "--set", "output.interval=0.01"),
}

# Reaching these takes millions of rows, which are read before they can be counted.
TOO_SLOW = {"Rows of weather", "Readings of weather, once gaps are filled", "Readings in one column of a log",
            "Jobs in a log", "Nodes of those jobs, added up"}


@pytest.fixture(scope="module")
def limits(root):
    rows = re.findall(r"^\| (.+) \| ([\d,]+).* \|$", (root / "docs" / "limits.md").read_text(), re.MULTILINE)
    return {what: int(most.replace(",", "")) for what, most in rows}


def within_caps():
    if not SANITIZED:  # ASan reserves terabytes of addresses
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_S, PROCESSOR_S))


def test_every_limit_is_accounted_for(limits):
    assert set(limits) == set(ASKING_FOR) | TOO_SLOW


@pytest.mark.parametrize("what", [pytest.param(what, marks=pytest.mark.plain_build("slow under ASan"))
                                  if what.startswith(("Groups", "Values of a trace")) else what for what in ASKING_FOR])
def test_beyond_a_limit_is_refused_with_its_figure(heatsoak, limits, what):
    most = limits[what]
    files, words = ASKING_FOR[what](most + 1)
    for name, text in files.items():
        heatsoak.write(name, text)
    message = heatsoak(*words, status=2, preexec_fn=within_caps).stderr
    assert re.search(rf"\b{most}\b", message), message
    assert {path.name for path in heatsoak.folder.iterdir()} == set(files)


@pytest.mark.parametrize("words", [["run", "/dev/zero"], ["inspect", "/dev/zero"], ["report", "/dev/zero"]])
def test_an_endless_file_is_refused(heatsoak, words):
    assert "/dev/zero" in heatsoak(*words, status=2, preexec_fn=within_caps).stderr


@pytest.mark.plain_build("ASan cannot run under a memory cap")
def test_the_most_gpus_fit_while_they_are_alike_and_fail_cleanly_when_not(heatsoak, limits):
    most = limits["GPUs, and likewise nodes"]
    heatsoak.write("a.cfg", f"""duration = 1; pods = {{ main = {{ count = {most // 1000};
                                rack = {{ count = 10; nodes = 25; gpus_per_node = 4; }}; }}; }};""")
    assert f'"gpus": {most},' in heatsoak("run", "a.cfg", "--no-output", "--json", "-j1", preexec_fn=within_caps).stdout
    failure = heatsoak("run", "a.cfg", "-j1", "--set", "solver.symmetry=false", status=3, preexec_fn=within_caps)
    assert "out of memory" in failure.stderr
    assert [path.name for path in heatsoak.folder.iterdir()] == ["a.cfg"]
