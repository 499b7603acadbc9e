"""Cases whose answer can be worked by hand."""
from pathlib import Path
from typing import Any, Iterator

import numpy as np

from bench import DENSITY_KG_M3, SCENARIOS, SPECIFIC_HEAT_J_KG_K, Array, Bench, Row, worst_percent

KIND = "closed form"
FITS = 100
TRUE_J_K, TRUE_K_W = 750, 0.026


def starved_plate(bench: Bench) -> Iterator[Row]:
    """The plate starts 22 K over a supply of 30 C, and with no flow takes 1000 W into 480 J/K."""
    found_s = bench.call("run", SCENARIOS / "starved-plate.cfg", "--no-output")["first_throttle_s"]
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


def stepped_plate(levels_W: list[int], hold_s: int) -> tuple[Array, Array, Array]:
    """Return the times, powers and exact temperatures of a plate that starts steady. A step takes two rows."""
    since_s = np.arange(hold_s + 1.0)
    rise_K = [np.array([levels_W[0] * TRUE_K_W])]
    for power_W in levels_W:
        steady_K = power_W * TRUE_K_W
        rise_K.append(steady_K + (rise_K[-1][-1] - steady_K) * np.exp(-since_s / (TRUE_J_K * TRUE_K_W)))
    time_s = np.concatenate([level * hold_s + since_s for level in range(len(levels_W))])
    return time_s, np.repeat(np.array(levels_W, dtype=float), hold_s + 1), 30 + np.concatenate(rise_K[1:])


def recovery(bench: Bench) -> Iterator[Row]:
    """Fits the plate of plate.cfg to many noisy logs of one test, and has each fit predict another."""
    def call(command: str, scenario: Path, log: tuple[Array, Array, Array], *words: str) -> Any:
        path = bench.write("log.csv", dict(zip(("time_s", "power_W", "gpu_temperature (C)"), log)))
        return bench.call(command, scenario, path, "--drive=pods.bench.gpu.power=power", *words)

    noise = np.random.RandomState(1)
    time_s, power_W, die_C = stepped_plate([400, 1000, 200], 60)
    fitted: list[tuple[Any, float]] = []
    predicted_K = []
    for _ in range(FITS):
        noisy_C = die_C + noise.normal(0, 0.3, len(die_C))
        fit = call("fit", SCENARIOS / "plate.cfg", (time_s, power_W, noisy_C), "--output=fitted.cfg",
                   "--vary=pods.bench.plate.heat_capacity=100 J/K:3 kJ/K",
                   "--vary=pods.bench.plate.resistance=0.012 K/W:0.05 K/W")
        fitted += zip(fit["settings"], (TRUE_J_K, TRUE_K_W))
        other = call("compare", bench.scratch / "fitted.cfg", stepped_plate([900, 100, 700, 1100, 300], 15))
        predicted_K.append(other["signals"][0]["rmse"])
    source = "A plate's exponentials, with 0.3 K of noise"
    yield Row(f"`fit`: heat capacity and resistance, worst of {FITS} logs", source, KIND,
              worst_percent([(setting["value"], truth) for setting, truth in fitted]), "%", 5)
    yield Row("`fit`: RMSE in predicting another test, worst of those", source, KIND, max(predicted_K), "K", 0.3)
    outside = [not setting["confidence_interval"][0] <= truth <= setting["confidence_interval"][1]
               for setting, truth in fitted]
    yield Row("`fit`: share of its 95 % intervals that miss the truth", source, KIND,
              100 * float(np.mean(outside)), "%", 10)


CASES = [starved_plate, warming_loop, recovery]
