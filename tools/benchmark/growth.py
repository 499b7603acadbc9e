"""How time and memory grow with GPUs, with simulated time and with identical pods."""
from typing import Iterator

from .bench import HALL, LARGE_HALL, Bench, Row


def scaled(pods: int) -> list[str]:
    """Settings that give the large hall this many pods, and a plant in proportion."""
    factor = pods / 25
    sizes = {"warm.volume": (100, "m3"), "warm.chiller.capacity": (1400, "RT"), "warm.tank.volume": (366, "m3"),
             "cold.volume": (25, "m3"), "cold.chiller.capacity": (700, "RT"), "cold.tank.volume": (75, "m3"),
             "cold.other_load": (0.6, "MW")}
    plant = [f"loops.{path}={factor * size} {unit}" for path, (size, unit) in sizes.items()]
    return [f"pods.main.count={pods}", *plant]


def measure(bench: Bench) -> Iterator[Row]:
    halls = {pods: bench.engine(LARGE_HALL, *scaled(pods), "duration=10 min") for pods in (18, 180, 1800)}
    bare_s = {pods: min(bench.stopwatch("bare", 576 * pods, int(hall["steps"]))["step_s"] for _ in range(3))
              for pods, hall in halls.items()}
    for few, many in ((18, 180), (180, 1800)):
        what = f"From {576 * few:,} to {576 * many:,} distinct GPUs"
        yield Row(f"{what}: time", halls[many]["seconds"] / halls[few]["seconds"], "×", at_most=12)
        yield Row(f"{what}: the bare loop's time", bare_s[many] / bare_s[few], "×")
        yield Row(f"{what}: memory", halls[many]["megabytes"] / halls[few]["megabytes"], "×", at_most=10)

    short, long = (bench.heatsoak("run", HALL, "--quick", "--set", f"duration={hours} h", repeats=1)
                   for hours in (1, 10))
    yield Row("Ten times the simulated time: memory", long.megabytes / short.megabytes, "×", at_most=1.1)

    hall, pod = (bench.engine(HALL, f"pods.main.count={pods}", repeats=30) for pods in (25, 1))
    yield Row("The shipped hall against one pod on the same plant", hall["seconds"] / pod["seconds"], "× the time",
              at_most=2)
