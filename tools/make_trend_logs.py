"""Write the synthetic trend logs in scenarios/logs/: two tests of a plant that differs from its drawings.

Usage: python3 tools/make_trend_logs.py build/heatsoak
"""
import csv
import random
import subprocess
import sys
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

SCENARIOS = Path(__file__).resolve().parents[1] / "scenarios"
AS_BUILT = ["loops.cold.volume=40 m3", "loops.cold.tank.efficiency=0.7"]
TESTS = {"full-load.csv": (4200, "9 min"), "part-load.csv": (3000, "14 min")}
NOISE_K = 0.1


def simulate(program: Path, settings: list[str]) -> list[list[float]]:
    """Return rows of time, supply and return."""
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([program, "run", SCENARIOS / "plant.cfg", *(f"--set={setting}" for setting in settings)],
                       cwd=scratch, capture_output=True, check=False)
        exported = subprocess.run([program, "export", "plant.h5", "--column=loop_supply_temperature",
                                   "--column=loop_return_temperature"],
                                  cwd=scratch, capture_output=True, text=True, check=True)
    return [[float(cell) for cell in row] for row in list(csv.reader(exported.stdout.splitlines()))[1:]]


def main() -> None:
    noise = random.Random(1)
    for day, (name, (load_kW, restart)) in enumerate(TESTS.items()):
        rows = simulate(Path(sys.argv[1]).resolve(),
                        [*AS_BUILT, f"loops.cold.load={load_kW} kW", "loops.cold.design_load=4.2 MW",
                         f"loops.cold.chiller.restart={restart}", "duration=30 min", "output.interval=15 s"])
        lines = [f"Synthetic trend log: utility failure with a chiller restart of {restart}",
                 "Timestamp,Load bank (kW),CHW supply (°F),CHW return (°F)"]
        for time_s, *temperatures_C in rows:
            readings = [f"{32 + 1.8 * (exact_C + noise.gauss(0, NOISE_K)):.1f}" for exact_C in temperatures_C]
            stamp = datetime(2025, 3, 18 + day, 10) + timedelta(seconds=time_s)
            lines.append(",".join([f"{stamp:%m/%d/%Y %I:%M:%S %p}", str(load_kW), *readings]))
        (SCENARIOS / "logs" / name).write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
