"""GPUs that are held back, in series or lagging, and many loops or jobs, each against a calm or a smaller case."""
from pathlib import Path
from typing import Iterator

from .bench import HALL, Bench, Row

SCATTER = ("pods.main.gpu.scatter=0.02", "pods.main.plate.scatter=0.05")
OVERHEATED = ("loops.warm.tank.volume=1 m3", "loops.warm.chiller.restart=20 min", "loops.warm.dry_cooler.feed=utility")
LOW_THRESHOLD = ("pods.main.gpu.throttle=68 C",)


def hall_s(bench: Bench, command: str, *settings: str) -> float:
    words = ("--vary", "seed=1") if command == "sweep" else ()
    overrides = (f"--set={setting}" for setting in (*SCATTER, *settings))
    return bench.heatsoak(command, HALL, "-j", 1, *words, *overrides).processor_s


def many_loops(bench: Bench, count: int) -> Path:
    loop = 'supply = "18 C"; limit = "23 C"; chiller = { count = 2; }; tank = { volume = "3 m3"; };'
    rack = "rack = { count = 2; nodes = 18; gpus_per_node = 4; };"
    path = bench.scratch / "loops.cfg"
    path.write_text('duration = "30 min"; require = { supply_limit = true; };'
                    'events = ({ at = "60 s"; do = "trip"; target = "utility"; for = "5 min"; });'
                    "loops = {" + "".join(f"l{i} = {{ {loop} }};" for i in range(count)) + "};"
                    "pods = {" + "".join(f'p{i} = {{ loop = "l{i}"; {rack} }};' for i in range(count)) + "};")
    return path


def many_jobs(bench: Bench, count: int) -> Path:
    jobs = "".join(f'j{i} = {{ on = "pods.p[{i}]"; step = "{1.5 + 0.0371 * i:.4f} s"; }};' for i in range(count))
    path = bench.scratch / "jobs.cfg"
    path.write_text(f'duration = "2 h"; jobs = {{ {jobs} }};'
                    f"pods = {{ p = {{ count = {count}; "
                    "rack = { count = 2; nodes = 18; gpus_per_node = 4; }; }; };")
    return path


def measure(bench: Bench) -> Iterator[Row]:
    calm_s = hall_s(bench, "sweep")
    yield Row("The shipped hall with scatter, 14,400 distinct GPUs: a case of a sweep", calm_s, "s")
    for what, command, settings, most in (
            ("two plates in series", "sweep", ("pods.main.rack.plates_in_series=2",), 2),
            ("dies that lag", "sweep", ("pods.main.gpu.heat_capacity=30 J/K",), 3),
            ("every GPU throttles in a long outage", "sweep", OVERHEATED, 5),
            ("that, under `run` with its margins", "run", OVERHEATED, 15),
            ("GPUs throttle in every step", "sweep", LOW_THRESHOLD, 5),
            ("that, under `run` with its margins", "run", LOW_THRESHOLD, 25)):
        yield Row(f"The same: {what}", hall_s(bench, command, *settings) / calm_s, "× that case", at_most=most)

    for what, make, few in (("loops", many_loops, 10), ("jobs of unequal step", many_jobs, 6)):
        few_s, many_s = (bench.heatsoak("run", make(bench, count), "-j", 1, "--no-output").processor_s
                         for count in (few, 10 * few))
        yield Row(f"From {few} to {10 * few} {what}: `run`", many_s / few_s, "×", at_most=15)
