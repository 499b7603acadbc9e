"""How a sweep grows with its cases, and what a second thread gives it."""
from typing import Iterator

from .bench import Bench, Row

VOLUMES = "loops.cold.tank.volume=30m3:90m3"


def measure(bench: Bench) -> Iterator[Row]:
    few_s = bench.seconds_per_case(bench.tank, VOLUMES, 10_000)
    yield Row("A plant with a tank: `sweep` on one core", 1 / few_s, "cases/s", at_least=1000)
    paired_s = bench.seconds_per_case(bench.tank, VOLUMES, 10_000, threads=2)
    yield Row("A plant with a tank: `sweep` on two threads", few_s / paired_s, "× as fast", at_least=1.8)

    many = bench.heatsoak("sweep", bench.tank, "--vary", f"{VOLUMES}:100000", "-j", 2, repeats=1)
    yield Row("100,000 cases against 10,000: time per case", many.seconds / 100_000 / paired_s, "×", at_most=1.1)
    yield Row("100,000 cases: memory", many.megabytes, "MB", at_most=300)
