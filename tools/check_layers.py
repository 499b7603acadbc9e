#!/usr/bin/env python3
"""Check that each of the C files named includes only its own layer of src/ and those before it."""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = ["base", "schema", "physics", "control", "workload", "equipment", "model", "engine", "analysis", "io",
          "api", "study", "fmu", "present", "lab", "cli", "library"]
PUBLIC = "heatsoak"  # include/heatsoak, which every layer may use and which may use none
INCLUDE = re.compile(r'\s*#\s*include\s*"([^"]+)"')


def problems(path: Path) -> Iterator[str]:
    """Yield what is wrong with a file, given by its path from the top of the project."""
    top, layer = (*path.parts, "")[:2]
    if top not in ("src", "include"):
        return
    if top == "src" and layer not in LAYERS:
        yield f"{path}: not in a layer; the layers are {', '.join(LAYERS)}"
        return
    allowed = [PUBLIC] + (LAYERS[:LAYERS.index(layer) + 1] if top == "src" else [])
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        match = INCLUDE.match(line)
        if match and (".." in match[1] or match[1].split("/")[0] not in allowed):
            yield f"{path}:{number}: {layer} may not include {match[1]}; it may use {', '.join(allowed)}"


def main() -> int:
    found = [problem for name in sys.argv[1:] for problem in problems(Path(name))]
    for problem in found:
        print(problem)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
