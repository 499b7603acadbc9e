"""The everyday jobs: one run, a sweep and a year."""
from typing import Iterator

from .bench import HALL, Bench, Row


def measure(bench: Bench) -> Iterator[Row]:
    run = bench.heatsoak("run", HALL, repeats=5)
    yield Row("The shipped hall: `run`", run.seconds, "s")
    yield Row("The shipped hall: `run`, memory", run.megabytes, "MB", at_most=100)
    yield Row("The shipped hall: `run --quick`", bench.heatsoak("run", HALL, "--quick", repeats=5).seconds, "s")
    hall_s = bench.seconds_per_case(HALL, "loops.warm.tank.volume=100m3:400m3", 200)
    yield Row("The shipped hall: `sweep` on one core", 1 / hall_s, "cases/s", at_least=100)
    matrix = bench.heatsoak("sweep", HALL, "--maintenance", 1, "--failures", 1, "-j", 1)
    yield Row("The shipped hall: its Tier matrix on one core", matrix.seconds, "s", at_most=60)
    risk = bench.heatsoak("risk", HALL, "-j", 2)
    yield Row("The shipped hall: `risk` to 10 % on two cores", risk.seconds, "s", at_most=60)
    yield Row("The shipped hall: `risk`, memory", risk.megabytes, "MB", at_most=300)
    for name, scenario in (("The shipped hall", HALL), ("The shipped plant", HALL.with_name("plant.cfg"))):
        case = bench.engine(scenario, repeats=30)
        share = case["judging_s"] / (case["seconds"] + case["judging_s"])
        yield Row(f"{name}: looking past the end", 100 * share, "% of a case", at_most=20)
    year = bench.heatsoak("year", HALL, "-j", 1)
    yield Row("The shipped hall: `year`", year.seconds, "s", at_most=0.5)
    yield Row("The shipped hall: `year`, memory", year.megabytes, "MB", at_most=100)
