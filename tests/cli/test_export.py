"""heatsoak export, and inspect on a result."""
import csv
import io
import os
import re
import subprocess

import h5py
import pytest
import xarray
from pytest import approx

SCENARIO = """
duration = "10 s"; output = { interval = "5 s"; };
pods = { p = { loop = "warm"; rack = { count = 3; }; }; };
loops = { warm = { supply = "20 C"; chiller = { }; tank = { }; };
          cold = { supply = "12.5 C"; load = "1 MW"; chiller = { }; }; };
events = ( { at = "7.5 s"; do = "trip"; target = "loops.cold.chiller[0]"; } );
"""


@pytest.fixture
def result(heatsoak):
    heatsoak("run", heatsoak.write("s.cfg", SCENARIO))
    return "s.h5"


def table(heatsoak, *words, delimiter=","):
    return list(csv.reader(io.StringIO(heatsoak("export", *words).stdout), delimiter=delimiter))


def test_json_names_the_file_that_was_written(heatsoak, result):
    assert heatsoak.json("export", result, "-o", "s.csv") == {"file": "s.csv", "warnings": []}
    assert heatsoak.json("report", result) == {"file": "s.html", "warnings": []}
    assert (heatsoak.folder / "s.csv").exists() and (heatsoak.folder / "s.html").exists()
    assert "--output" in heatsoak.refusal("export", result, "--json")


def test_columns_are_chosen_by_name_item_and_pattern(heatsoak, result):
    assert table(heatsoak, result, "--column", "loop_set_point:cold") == [
        ["time (s)", "loop_set_point:cold (degC)"], ["0", "12.5"], ["5", "12.5"], ["10", "12.5"]]
    headings, *_ = table(heatsoak, result, "--column", "rack_gpus_*:2")
    assert headings[1:] == ["rack_gpus_throttled:2", "rack_gpus_shut_down:2"]
    assert "did you mean `loop_flow`" in heatsoak.refusal("export", result, "--column", "loop_flwo")
    assert "`loop_flow:warm`" in heatsoak.refusal("export", result, "--column", "loop_flow:hot")
    assert "choose" in heatsoak.refusal("export", result, "--table", "cases")


def test_the_whole_table_leaves_out_racks_and_has_blanks_for_what_does_not_apply(heatsoak, result):
    headings, *body = table(heatsoak, result)
    assert not any(heading.startswith("rack_") for heading in headings)
    assert {row[headings.index("loop_tank_charge:cold")] for row in body} == {""}
    assert all(len(row) == len(headings) and "-0" not in row for row in body)


def test_events(heatsoak, result):
    assert ["7.5", "trip", "loops.cold.chiller[0]"] in table(heatsoak, result, "--table", "events")


def test_us_units_and_decimal_commas(heatsoak, result):
    found = table(heatsoak, result, "--column", "loop_set_point", "--units", "us", "--decimal", "comma", delimiter=";")
    assert found[:2] == [["time (s)", "loop_set_point:warm (F)", "loop_set_point:cold (F)"], ["0", "68", "54,5"]]


def test_a_file_has_the_mark_and_line_ends_that_spreadsheets_expect(heatsoak, result):
    heatsoak("export", result, "--column", "time", "-o", "out.csv")
    assert (heatsoak.folder / "out.csv").read_bytes() == b"\xef\xbb\xbftime (s)\r\n0\r\n5\r\n10\r\n"
    assert result in heatsoak.refusal("export", result, "-o", result)


def test_a_late_time_keeps_its_fraction(heatsoak):
    heatsoak("run", heatsoak.write("s.cfg", SCENARIO), "--set", "duration=100000.25 s", "--set", "output.interval=1 h",
             "--set", "events[0].for=1 s", "--set", "solver.max_step=10 min")
    assert table(heatsoak, "s.h5", "--column", "time")[-1] == ["100000.25"]


def test_cases_and_a_label_that_looks_like_a_formula(heatsoak):
    cases = heatsoak.write("cases.csv", 'label,loops.cold.load\n"=1+1",1 MW\n"a, ""b""",0.5 MW\n')
    heatsoak("sweep", heatsoak.write("s.cfg", SCENARIO), "--cases", cases, "-o", "cases.h5")
    _, *body = table(heatsoak, "cases.h5", "--column", "label", "--column", "loops.cold.load")
    assert [(row[1], float(row[2])) for row in body] == [("'=1+1", approx(1e6)), ('a, "b"', approx(5e5))]


def test_inspect_names_every_column_that_export_takes(heatsoak, result):
    listing = heatsoak("inspect", result).stdout
    names = {heading.split()[0].split(":")[0] for heading in table(heatsoak, result, "--column", "*")[0]}
    assert {"loop_tank_temperature", "rack_gpus_throttled"} < names <= set(listing.split())


@pytest.mark.parametrize("engine", ["netcdf4", "h5netcdf"])
def test_a_result_that_xarray_saved_again_is_the_same_result(heatsoak, result, engine):
    with xarray.open_dataset(heatsoak.folder / result, engine=engine) as opened:
        opened.to_netcdf(heatsoak.folder / "again.nc", engine=engine)
    assert heatsoak.json("inspect", "again.nc") == heatsoak.json("inspect", result)
    for name in "signals", "events":
        assert table(heatsoak, "again.nc", "--table", name) == table(heatsoak, result, "--table", name)
    heatsoak("report", "again.nc")


def test_a_result_that_was_packed_or_transposed_is_refused(heatsoak, result):
    run = xarray.load_dataset(heatsoak.folder / result)
    run.transpose().to_netcdf(heatsoak.folder / "turned.nc")
    assert "transposed" in heatsoak.refusal("export", "turned.nc")
    for encoding in {"dtype": "int16", "scale_factor": 0.01, "_FillValue": -9999}, {"_FillValue": -9999}:
        run.to_netcdf(heatsoak.folder / "packed.nc", encoding={"loop_supply_temperature": encoding})
        assert "`loop_supply_temperature` was saved again" in heatsoak.refusal("export", "packed.nc")


def test_a_result_that_is_open_for_writing_is_locked_not_damaged(heatsoak, result):
    with h5py.File(heatsoak.folder / result, "a"):
        for command in "inspect", "export", "report":
            assert "is locked" in heatsoak.refusal(command, result)
    with h5py.File(heatsoak.folder / result, "r"):
        heatsoak("inspect", result)


@pytest.fixture
def sweep(heatsoak):
    """Three cases of a scenario in two files, one of whose labels would clear the screen."""
    heatsoak.write("base.cfg", SCENARIO)
    heatsoak.write("cases.csv", "label,duration\n\x1b[2Ja,10\n\"b \"\"\x9b\"\"\",15\nc,20\n")
    heatsoak("sweep", heatsoak.write("s.cfg", '@include "base.cfg"\n'), "--cases", "cases.csv", "--record", "loop_flow")
    return "s.sweep.h5"


def test_a_terminal_gets_no_escape_sequences(heatsoak, sweep):
    assert table(heatsoak, sweep, "--column", "label")[1:3] == [["0", "\x1b[2Ja"], ["1", 'b "\x9b"']]
    ours, theirs = os.openpty()
    subprocess.run([heatsoak.path, "export", sweep, "--column", "label"], cwd=heatsoak.folder, stdout=theirs,
                   check=True)
    os.close(theirs)
    shown = b""
    while shown.count(b"\n") < 4:
        shown += os.read(ours, 1000)
    os.close(ours)
    assert b"[2Ja" in shown and not re.search(b"\x1b|\xc2\x9b", shown)


def test_the_manual_s_recipe_gives_a_row_for_each_case(heatsoak, root, sweep, monkeypatch):
    recipe = re.search(r"```python\n([^`]*to_dataframe[^`]*)```", (root / "docs/results.md").read_text())[1]
    monkeypatch.chdir(heatsoak.folder)
    names = {"xarray": xarray}
    exec(recipe.replace("hall.sweep.h5", sweep), names)
    assert list(names["table"]["duration"]) == [10, 15, 20]
