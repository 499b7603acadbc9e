#!/usr/bin/env python3
"""Write the files in weather/ from the typical years that pvlib ships, and a synthetic design day.

Usage: tools/make_weather.py PVLIB_DATA_FOLDER
"""
import argparse
import csv
import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

WEATHER = Path(__file__).resolve().parents[1] / "weather"
NREL = "U.S. Department of Energy, National Renewable Energy Laboratory (NREL)"


class Hour(NamedTuple):
    month: int
    day: int
    hour: int
    dry_bulb_C: float
    dew_point_C: float
    pressure_hPa: float


def read_tmy3(path: Path) -> Iterator[Hour]:
    for row in csv.DictReader(path.read_text().splitlines()[1:]):
        month, day, _ = row["Date (MM/DD/YYYY)"].split("/")
        yield Hour(int(month), int(day), int(row["Time (HH:MM)"].split(":")[0]), float(row["Dry-bulb (C)"]),
                   float(row["Dew-point (C)"]), float(row["Pressure (mbar)"]))


def read_tmy2(path: Path) -> Iterator[Hour]:
    for line in path.read_text().splitlines()[1:]:
        yield Hour(int(line[3:5]), int(line[5:7]), int(line[7:9]), int(line[67:71]) / 10, int(line[73:77]) / 10,
                   int(line[84:88]))


def design_day() -> Iterator[Hour]:
    """A cosine from 30 C at 03:00 to 45 C at 15:00, in air whose moisture stays the same."""
    for hour in range(25):
        yield Hour(7, 21, hour, round(37.5 + 7.5 * math.cos(2 * math.pi * (hour - 15) / 24), 1), 5, 972)


def write(name: str, place: str, altitude_m: int, source: str, hours: Iterable[Hour]) -> None:
    with open(WEATHER / name, "w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerows([("# place", place), ("# altitude", f"{altitude_m} m"), ("# source", source), Hour._fields])
        table.writerows([f"{value:g}" for value in hour] for hour in hours)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder pvlib/data of an installed pvlib")
    data = parser.parse_args().data
    write("greensboro.csv", "Greensboro, NC", 273, f"TMY3 station 723170, {NREL}", read_tmy3(data / "723170TYA.CSV"))
    write("miami.csv", "Miami, FL", 2, f"TMY2 station 12839, {NREL}", read_tmy2(data / "12839.tm2"))
    write("sand-point.csv", "Sand Point, AK", 7, f"TMY3 station 703165, {NREL}", read_tmy3(data / "703165TY.csv"))
    write("hot-dry-day.csv", "A hot, dry design day (synthetic)", 350, "Synthetic: assumed values, not measurements",
          design_day())


if __name__ == "__main__":
    main()
