"""A pump trip with 576 distinct plates, against the same model in OpenModelica."""
import csv
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Iterator, Optional

from .bench import HERE, ROOT, Bench, Row

SCENARIO = ROOT / "tools" / "validation" / "pump-trip.cfg"
ACCURACY_K = 0.3

# Its solvers with their steps. The others (dassl, ida, cvode, gbode with error control) take seconds.
SOLVERS = (("rungekutta", 2), ("rungekutta", 1), ("rungekutta", 0.5), ("euler", 0.25), ("euler", 0.125))

Trajectory = dict[int, float]


def read_whole_seconds(path: Path, time: str, value: str) -> Trajectory:
    with open(path, newline="", encoding="utf-8-sig") as table:
        rows = [(float(row[time]), float(row[value])) for row in csv.DictReader(table)]
    return {round(second): die for second, die in rows if abs(second - round(second)) < 1e-4}


def largest_gap(one: Trajectory, other: Trajectory) -> float:
    return max(abs(one[second] - other[second]) for second in one.keys() & other.keys())


def our_hottest_die(bench: Bench) -> Trajectory:
    import h5py
    bench.call(bench.build / "heatsoak", "run", SCENARIO, "--set", "output.detail=gpu", "-o", "ours.h5")
    with h5py.File(bench.scratch / "ours.h5") as result:
        return dict(enumerate(map(float, result["gpu_temperature"][:, -1])))


def compile_peer(bench: Bench, omc: Path) -> float:
    """Return the seconds taken. conda-forge's build must be told where its own C compiler is."""
    compilers = [f'{setter}("{path}");' for setter, name in (("setCompiler", "gcc"), ("setCXXCompiler", "g++"))
                 for path in omc.parent.glob(f"*-conda-*-{name}")]
    (bench.scratch / "build.mos").write_text("\n".join([
        *compilers, 'setCFlags(getCFlags() + " -O2");', f'loadFile("{HERE / "PumpTrip.mo"}");',
        'buildModel(PumpTrip, stopTime=600, numberOfIntervals=600, outputFormat="csv", variableFilter="hottest");',
        "getErrorString();"]))
    built = bench.call("env", f"PATH={omc.parent}{os.pathsep}{os.environ['PATH']}", omc, "build.mos")
    if not (bench.scratch / "PumpTrip").exists():
        raise RuntimeError(f"the peer did not build: {built.output[-2000:]}")
    return built.seconds


def run_peer(bench: Bench, solver: str, step_s: float) -> tuple[float, Trajectory]:
    """Its own figure for a run, which leaves out starting the program and reading the model's description."""
    words = ["./PumpTrip", f"-s={solver}", f"-stepSize={step_s}", "-lv=LOG_STATS"]
    logs = [subprocess.run(words, cwd=bench.scratch, capture_output=True, text=True, check=True).stdout
            for _ in range(5)]
    seconds = min(float(re.findall(r"([\d.e-]+)s \[100.0%\] total", log)[0]) for log in logs)
    return seconds, read_whole_seconds(bench.scratch / "PumpTrip_res.csv", "time", "hottest")


def measure(bench: Bench) -> Iterator[Row]:
    case_s = bench.seconds_per_case(SCENARIO, "events.trip.for=9.5s:10.5s", 1000)
    yield Row("Pump trip, 576 plates: a case within a sweep", 1e3 * case_s, "ms")
    ours = our_hottest_die(bench)
    reference: Optional[Trajectory] = None
    if bench.data is not None:
        reference = read_whole_seconds(bench.data / "modelica" / "pump_trip_N576.csv", "time_s", "die_last_C")
        yield Row("Pump trip: heatsoak from the reference", largest_gap(ours, reference), "K", at_most=ACCURACY_K)
    if bench.omc is None:
        print("There is no omc, so the comparison with OpenModelica is left out; see --omc", file=sys.stderr)
        return

    yield Row("Pump trip: OpenModelica's compile, not counted below", compile_peer(bench, bench.omc), "s")
    runs = [(*run_peer(bench, solver, step_s), f"{solver} at {step_s} s") for solver, step_s in SOLVERS]
    accurate = [(seconds, gap, name) for seconds, dies, name in runs
                if (gap := largest_gap(dies, reference or ours)) <= ACCURACY_K]
    seconds, gap, name = min(accurate)
    yield Row(f"Pump trip: OpenModelica's fastest accurate solver, {name}", 1e3 * seconds, "ms")
    yield Row(f"Pump trip: OpenModelica from {'the reference' if reference else 'heatsoak'}", gap, "K",
              at_most=ACCURACY_K)
    yield Row("Pump trip: heatsoak against OpenModelica", seconds / case_s, "× as fast", at_least=20)
