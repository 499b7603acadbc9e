"""Run the validation cases, and rewrite the table in docs/validation.md. Exits with 1 if a target is missed."""
import argparse
import os
import re
import sys
import tempfile
from pathlib import Path

import closed_forms
import measured
import modelica
import outdoors
import published
from bench import SCENARIOS, Bench, BenchError, Row

PAGE = SCENARIOS.parents[1] / "docs" / "validation.md"
TABLE = re.compile(r"(<!-- Made by tools/validate[^>]*-->\n\n)(\|.*\n)*")
CASES = {case.__name__: case for module in (published, modelica, measured, outdoors, closed_forms)
         for case in module.CASES}


def line_of(row: Row) -> str:
    decimals = 3 if row.error < 0.1 else 2 if row.error < 10 else 1
    error = f"under 0.001 {row.unit}" if row.error < 0.001 else f"{row.error:.{decimals}f} {row.unit}"
    target = "none" if row.target is None else f"{row.target:.3g} {row.unit}{row.target_is}"
    verdict = f"**{error}, missed**" if row.missed else error
    return f"| {row.what} | {row.source} | {row.kind} | {verdict} | {target} |\n"


def rewrite_page(table: str) -> None:
    text, tables = TABLE.subn(lambda found: found[1] + table, PAGE.read_text("utf-8"))
    if tables != 1:
        raise BenchError(f"{PAGE} must have one comment that starts with <!-- Made by tools/validate")
    draft = PAGE.with_suffix(".tmp")
    draft.write_text(text, "utf-8")
    draft.replace(PAGE)


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/validate", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of reference data that docs/validation.md describes")
    parser.add_argument("--print", action="store_true", help="leave the page as it is")
    parser.add_argument("--only", nargs="+", choices=CASES, metavar="CASE",
                        help=f"print only these, from: {', '.join(CASES)}")
    arguments = parser.parse_args()

    table = "| What | Source | Kind | Error | Target |\n|---|---|---|---|---|\n"
    print(table, end="")
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(os.environ["HEATSOAK"]).resolve(), arguments.data.resolve(), Path(scratch))
        for row in (row for name in arguments.only or CASES for row in CASES[name](bench)):
            print(line_of(row), end="", flush=True)
            table += line_of(row)
            missed = missed or row.missed
    if not arguments.print and not arguments.only:
        rewrite_page(table)
    return int(missed)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
