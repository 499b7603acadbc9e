#!/usr/bin/env python3
"""Check that two builds give the same summaries: text and the order of events exactly, and numbers to rounding.

Usage: tools/compare_runs.py COMMAND COMMAND SCENARIO...      each command takes a scenario and prints its JSON
"""
import json
import math
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

ROUNDING = 1e-9  # relative, and absolute for what is itself only rounding, such as the energy residual


def summary(command: str, scenario: str) -> object:
    done = subprocess.run([*shlex.split(command), scenario], stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode not in (0, 1):  # 1 is a verdict
        sys.exit(f"{command} {scenario}: exit status {done.returncode}")
    return json.loads(done.stdout)


def differences(where: str, one: object, other: object) -> Iterator[str]:
    if isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
        for key in one:
            yield from differences(f"{where}.{key}", one[key], other[key])
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        for index, items in enumerate(zip(one, other)):
            yield from differences(f"{where}[{index}]", *items)
    elif one != other and not (isinstance(one, float) and isinstance(other, float)
                               and math.isclose(one, other, rel_tol=ROUNDING, abs_tol=ROUNDING)):
        yield f"{where}: {one!r:.100} against {other!r:.100}"


def main() -> int:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    first, second, *scenarios = sys.argv[1:]

    def compare(scenario: str) -> list[str]:
        return list(differences(f"{scenario}: summary", summary(first, scenario), summary(second, scenario)))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        found = [line for lines in pool.map(compare, scenarios) for line in lines]
    print(*found, f"Scenarios compared: {len(scenarios)}; values that differ: {len(found)}", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
