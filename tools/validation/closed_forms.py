"""Cases whose answer can be worked by hand."""
from typing import Iterator

import numpy as np

from bench import DENSITY_KG_M3, SCENARIOS, SPECIFIC_HEAT_J_KG_K, Bench, Row

KIND = "closed form"


def starved_plate(bench: Bench) -> Iterator[Row]:
    """The plate starts 22 K over a supply of 30 C, and with no flow takes 1000 W into 480 J/K."""
    shut = {"duration": "30 s", "events[0].do": "block", "events[0].target": "pods.bench[0].rack[0].node[0]"}
    found_s = bench.call("run", SCENARIOS / "plate.cfg", "--no-output", settings=shut)["first_throttle_s"]
    yield Row("Time until a plate with no flow throttles", "Margin × heat capacity / power", KIND,
              abs(found_s - (87 - 52) * 480 / 1000), "s", 0.01)


def warming_loop(bench: Bench) -> Iterator[Row]:
    """Two stirred halves share the heat, and the 10 K between them relaxes to 5 K."""
    time_s, supply_C = bench.run("warming.cfg", {}, "time", "loop_supply_temperature")
    capacity_J_K = 100 * DENSITY_KG_M3 * SPECIFIC_HEAT_J_KG_K
    gap_K = 5 + 5 * np.exp(-4 * (4e6 / 10) * time_s / capacity_J_K)
    exact_C = 25 + 4e6 * time_s / capacity_J_K - gap_K / 2
    yield Row("Supply of a loop that has lost its chillers, over 30 min", "Two stirred volumes in a ring", KIND,
              float(np.max(np.abs(supply_C[:, 0] - exact_C))), "K", 0.01)


CASES = [starved_plate, warming_loop]
