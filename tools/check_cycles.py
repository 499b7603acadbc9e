#!/usr/bin/env python3
"""Check that no files of src/ use each other in a circle, going by the symbols of a finished build's objects.

Usage: tools/check_cycles.py BUILD_FOLDER
"""
import json
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[1] / "src"
Uses = dict[str, dict[str, list[str]]]  # for each file, the symbols that it takes from each other file


def objects(build: Path) -> Iterator[tuple[str, str]]:
    """Yield each object with its source. A search of the folder would also find those of files long gone."""
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        source, words = Path(entry["file"]).resolve(), shlex.split(entry["command"])
        if source.is_relative_to(SOURCES):
            yield str(Path(entry["directory"], words[words.index("-o") + 1])), str(source.relative_to(SOURCES))


def find_uses(build: Path) -> Uses:
    sources = dict(objects(build))
    listing = subprocess.run(["nm", "-APg", *sources], stdout=subprocess.PIPE, text=True, check=True).stdout
    symbols = [(sources[path], name, kind) for path, name, kind in re.findall(r"(?m)^(.+): (\S+) (\w)", listing)]
    homes = {name: source for source, name, kind in symbols if kind != "U"}
    uses: Uses = {source: {} for source in sources.values()}
    for source, name, kind in symbols:
        if kind == "U" and name in homes:
            uses[source].setdefault(homes[name], []).append(name)
    return uses


def reached_from(start: str, uses: Uses) -> set[str]:
    reached: set[str] = set()
    latest = {start}
    while latest:
        latest = {used for source in latest for used in uses[source]} - reached
        reached |= latest
    return reached


def circles(uses: Uses) -> list[list[str]]:
    """Return each largest set of files that all reach one another."""
    reach = {source: reached_from(source, uses) for source in uses}
    found = {frozenset(other for other in reach[source] if source in reach[other]) for source in uses}
    return sorted(sorted(files) for files in found if files)


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    uses = find_uses(Path(sys.argv[1]))
    found = circles(uses)
    for files in found:
        print(f"These {len(files)} files use each other in a circle:")
        for source in files:
            for used in sorted(uses[source].keys() & files):
                print(f"  {source} -> {used}: {', '.join(uses[source][used])}")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
