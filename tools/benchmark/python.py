"""The Python package: stepping a pod, and a sweep against the program's."""
import importlib
import sys
import time
from typing import Iterator

from .bench import HALL, Bench, Row

STEPS = 50_000
VARY = "loops.warm.tank.volume=100m3:400m3:200"


def measure(bench: Bench) -> Iterator[Row]:
    sys.path.insert(0, str(bench.build / "python"))
    heatsoak = importlib.import_module("heatsoak")
    supply = "pods.main[0].cdu.supply"
    simulation = heatsoak.Simulation(HALL.with_name("pod.cfg"), inputs=[supply], open_ended=True)

    def steps_per_second(count: int) -> float:
        first, started = round(simulation.time) + 1, time.process_time()
        for second in range(first, first + count):
            simulation.set(supply, 32 + second % 100 / 100)
            simulation.advance_to(second)
            simulation.read("pod_supply_temperature")
        return count / (time.process_time() - started)

    yield Row("Python: a pod, set and read each second", steps_per_second(STEPS), "steps/s", at_least=20_000)
    steps_per_second(1_000_000 - STEPS)
    yield Row("Python: the same after a million steps", steps_per_second(STEPS), "steps/s", at_least=20_000)

    def sweep_s() -> float:
        started = time.process_time()
        heatsoak.sweep(HALL, vary=VARY, threads=1, progress=False)
        return time.process_time() - started

    program = bench.heatsoak("sweep", HALL, "--vary", VARY, "-j", 1, "--json")
    yield Row("Python: a sweep of the hall", min(sweep_s() for _ in range(3)) / program.processor_s,
              "× the program's time", at_most=1.1)
