"""Every version opens, whole, the scenario and the result that were kept from each released format."""
import csv
import io
import json
from pathlib import Path

import h5py
import numpy
import pytest
from conftest import ROOT

pytestmark = pytest.mark.parametrize("kept", sorted((ROOT / "tests" / "formats").iterdir()), ids=lambda path: path.name)


def keys_of(value, prefix=""):
    if isinstance(value, dict):
        return {key for name, item in value.items() for key in {prefix + name} | keys_of(item, f"{prefix}{name}.")}
    return {key for item in value for key in keys_of(item, prefix)} if isinstance(value, list) else set()


def variables_of(result):
    return {name: data for name, data in result.items() if "units" in data.attrs}


def test_the_result_is_of_that_scenario_and_format(kept):
    with h5py.File(kept / "result.h5") as result:
        assert result.attrs["heatsoak_format"] == int(kept.name)
        assert result["input_text"].asstr()[0] == (kept / "scenario.cfg").read_text()


def test_check_takes_the_scenario_and_every_value_that_was_filled_in(heatsoak, kept):
    assert heatsoak.json("check", kept / "scenario.cfg")["possible"]
    with h5py.File(kept / "result.h5") as result:
        resolved = heatsoak.write("resolved.cfg", result.attrs["resolved_scenario"])
    assert heatsoak.json("check", resolved)["possible"]


def test_a_run_keeps_every_name_and_meaning(heatsoak, kept):
    summary = heatsoak.json("run", kept / "scenario.cfg", "-o", "new.h5", status=1)
    with h5py.File(kept / "result.h5") as old, h5py.File(heatsoak.folder / "new.h5") as new:
        assert keys_of(json.loads(old.attrs["summary"])) <= keys_of(summary)
        assert set(old.attrs) <= set(new.attrs)
        for name, data in variables_of(old).items():
            assert (new[name].attrs["units"], new[name].shape[1:]) == (data.attrs["units"], data.shape[1:]), name
        # Loosely, since the physics may be refined; a unit or a setting that was misread moves them further.
        for name in "it_power", "loop_flow", "loop_return_temperature", "gpu_temperature":
            numpy.testing.assert_allclose(new[name][0], old[name][0], rtol=0.02, err_msg=name)


def test_inspect_lists_every_variable(heatsoak, kept):
    found = heatsoak.json("inspect", kept / "result.h5")
    assert (found["kind"], found["status"]) == ("run", "complete")
    with h5py.File(kept / "result.h5") as result:
        assert set(found["variables"]) == set(variables_of(result))


def exported(heatsoak, path, *options):
    return list(csv.DictReader(io.StringIO(heatsoak("export", path, *options).stdout)))


def test_export_gives_every_value(heatsoak, kept):
    rows = exported(heatsoak, kept / "result.h5", "--column", "*")
    with h5py.File(kept / "result.h5") as result:
        signals = {name: data[:] for name, data in variables_of(result).items()
                   if name == "time" or (len(data.dims[0]) and Path(data.dims[0][0].name).name == "time")}
        kinds = list(result["event_kind"].asstr())
    assert "gpu_temperature" in signals
    for name, values in signals.items():
        headings = [heading for heading in rows[0] if heading.split(" (")[0].split(":")[0] == name]
        got = [[float(row[heading] or "nan") for heading in headings] for row in rows]
        numpy.testing.assert_allclose(got, values.reshape(len(values), -1), rtol=1e-6, err_msg=name)
    assert [row["event_kind"] for row in exported(heatsoak, kept / "result.h5", "--table", "events")] == kinds


def test_the_report_draws(heatsoak, kept, browser):
    heatsoak("report", kept / "result.h5", "-o", "report.html")
    browser.driver.get((heatsoak.folder / "report.html").as_uri())
    text = browser.driver.execute_script("return document.body.innerText")
    assert "a little of everything" in text and "pods.main[1].cdu[0].pump[0]" in text
    assert browser.driver.execute_script("return Object.keys(Chart.instances).length") > 0


# How each kept study was made from the kept scenario.
STUDIES = {"size": ["--vary", "pods.main.cdu.pump.changeover", "--between", "1s", "60s", "--set", "duration=20 min"],
           "sweep": ["--vary", "pods.main.cdu.pump.changeover=2s,20s", "--record", "it_power"],
           "year": ["--weather", "hot-dry-day"]}


@pytest.mark.parametrize("kind", STUDIES)
def test_a_study_opens_and_is_made_again_with_every_name(heatsoak, kept, kind):
    path = kept / f"{kind}.h5"
    found = heatsoak.json("inspect", path)
    assert (found["kind"], found["status"]) == (kind, "complete")
    assert len(exported(heatsoak, path)) >= 2
    summary = heatsoak.json(kind, kept / "scenario.cfg", *STUDIES[kind], "-o", "new.h5")
    with h5py.File(path) as old, h5py.File(heatsoak.folder / "new.h5") as new:
        assert set(found["variables"]) == set(variables_of(old))
        assert keys_of(json.loads(old.attrs["summary"])) <= keys_of(summary)
        for name, data in variables_of(old).items():
            assert new[name].attrs["units"] == data.attrs["units"], name


@pytest.mark.parametrize("kind", STUDIES)
def test_the_report_of_a_study_draws(heatsoak, kept, browser, kind):
    heatsoak("report", kept / f"{kind}.h5", "-o", "report.html")
    browser.driver.get((heatsoak.folder / "report.html").as_uri())
    assert "a little of everything" in browser.driver.execute_script("return document.body.innerText")
