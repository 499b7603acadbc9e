"""100,800 distinct GPUs through a utility failure, against a bare loop, on two threads, and with output."""
from typing import Iterator

from .bench import LARGE_HALL, Bench, Row

DURATION_S = 2400


def measure(bench: Bench) -> Iterator[Row]:
    alone = bench.engine(LARGE_HALL)
    gpu_classes = int(alone["gpu_classes"])
    bare_s = min(bench.stopwatch("bare", gpu_classes, int(alone["steps"]))["step_s"] for _ in range(3))
    step_s = alone["stepping_s"] / alone["steps"]
    yield Row("Bare loop, per GPU-step", 1e9 * bare_s / gpu_classes, "ns")
    yield Row("100,800 distinct GPUs: per GPU-step", step_s / bare_s, "× the bare loop", at_most=3)
    yield Row("100,800 distinct GPUs: per simulated second", alone["seconds"] / DURATION_S / bare_s, "bare steps",
              at_most=12)

    if bench.engine(LARGE_HALL, repeats=1, threads=2)["gpu_peak_C"] != alone["gpu_peak_C"]:
        raise RuntimeError("two threads changed the result")

    whole = bench.heatsoak("run", LARGE_HALL, "-j", 1)
    yield Row("100,800 distinct GPUs: the whole `run`, with margins, typical values and file", whole.seconds, "s")
    quick = ("run", LARGE_HALL, "--quick")
    silent = bench.heatsoak(*quick, "-j", 1, "--no-output")
    written = bench.heatsoak(*quick, "-j", 1)
    yield Row("100,800 distinct GPUs: `run --quick`", written.seconds, "s")
    yield Row("100,800 distinct GPUs: default output", 100 * (1 - silent.seconds / written.seconds), "% of that",
              at_most=20)
    paired = bench.heatsoak(*quick, "-j", 2, "--no-output")
    yield Row("100,800 distinct GPUs: `run --no-output` on two threads", silent.seconds / paired.seconds, "× as fast",
              at_least=1.6)
    paired = bench.heatsoak(*quick, "-j", 2)
    yield Row("100,800 distinct GPUs: `run` with its file on two threads", written.seconds / paired.seconds,
              "× as fast", at_least=1.6)
    yield Row("100,800 distinct GPUs: memory", whole.megabytes, "MB", at_most=300)
