"""Measures speed and memory, and prints a Markdown table. Exits 1 if a target is missed."""
import argparse
import importlib
import os
import platform
import re
import shutil
import sys
import tempfile
from pathlib import Path

from .bench import HERE, Bench

PARTS = ("peer", "kernel", "throttling", "growth", "rates", "replay", "sweeps", "python")


def processor() -> str:
    listing = Path("/proc/cpuinfo")
    text = listing.read_text() if listing.exists() else ""
    name = re.search(r"model name\s*: (.*)", text)
    vectors = next((label for flag, label in (("avx512f", "AVX-512"), ("avx2", "AVX2")) if flag in text), "")
    return ", ".join(filter(None, (name[1] if name else platform.machine(), f"{os.cpu_count()} cores", vectors)))


def absolute(text: str) -> Path:
    return Path(text).resolve()


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/benchmark/run", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--build", type=absolute, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--tank", type=absolute, default=HERE / "tank.cfg",
                        help="a plant-only scenario with loops.cold.tank, for the sweeps")
    parser.add_argument("--omc", type=absolute, default=shutil.which("omc"),
                        help="OpenModelica's compiler; without one the peer is not timed")
    parser.add_argument("--data", type=absolute, help="the validation data, to check both sides against the reference")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part called {', '.join(sorted(unknown))}")

    print(f"{processor()}\n\n| Work | Measured | Target |\n|---|---|---|")
    all_hold = True
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.build, Path(scratch), options.tank, options.omc, options.data)
        for part in options.parts or PARTS:
            for row in importlib.import_module(f"{__package__}.{part}").measure(bench):
                print(row, flush=True)
                all_hold = all_hold and row.holds
    return 0 if all_hold else 1


if __name__ == "__main__":
    sys.exit(main())
