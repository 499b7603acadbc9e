"""What a sweep says of its inputs: how much of the variance each explains, and which move nothing."""
import re

import pytest
from pytest import approx
from study_bench import PLANT, RESTART

pytestmark = pytest.mark.every_case
UNUSED = "loops.a.chiller.rapid_within"  # without a `rapid_restart`


def sweep(heatsoak, *words):
    return heatsoak.json("sweep", heatsoak.write("a.cfg", PLANT), *words)


def idle(swept):
    return re.findall("varying (.*?) moved no result", "\n".join(swept["warnings"]))


def share(swept, result):
    return {item["input"]: item["variance_share"] for item in swept["statistics"][0]["sensitivity"][result]}


def test_a_choice_among_many_texts_explains_all_the_variance(heatsoak):
    hours = ",".join(f"{7 + 137 * i}h" for i in range(60))
    text = """duration = "1 min"; site = { weather = "greensboro"; };
              loops = { a = { supply = "-20 C"; coolant = "eg50"; load = "1 MW";
                              dry_cooler = { leaving = "41 C"; }; }; };"""
    swept = heatsoak.json("sweep", heatsoak.write("a.cfg", text), "--samples", 256,
                          "--vary", f"site.start=choice({hours})")
    assert share(swept, "loops.a.supply_peak_C") == approx({"site.start": 1}, abs=1e-6)


def test_so_does_a_choice_among_many_numbers(heatsoak):
    restarts = ",".join(f"{10 * i}s" for i in range(1, 31))
    swept = sweep(heatsoak, "--samples", 64, "--vary", f"{RESTART}=choice({restarts})")
    assert share(swept, "loops.a.tank_charge_min") == approx({RESTART: 1}, abs=1e-6)


@pytest.mark.parametrize("words", [
    ("--vary", f"{UNUSED}=1min,2min,3min", "--vary", f"{RESTART}=1min,2min"),
    ("--vary", f"{RESTART}=1min,2min", "--vary", f"{UNUSED}=1min,2min,3min", "--failures", 1),
    ("--samples", 16, "--vary", f"{RESTART}=uniform(1min,4min)", "--vary", f"{UNUSED}=uniform(1min,4min)"),
    ("--samples", 8, "--vary", f"{RESTART}=choice(1min,4min)", "--vary", f"{UNUSED}=1min,4min")])
def test_an_input_that_moves_no_result_is_named(heatsoak, words):
    assert idle(sweep(heatsoak, *words)) == [UNUSED]


def test_one_that_matters_in_a_single_case_is_not(heatsoak):
    """A rapid restart of 270 s is the ordinary one, and the power is back after 30 s."""
    words = ("--vary", "loops.a.chiller.rapid_restart=270s,45s", "--vary", f"{UNUSED}=1s,2s,2min")
    assert idle(sweep(heatsoak, *words)) == []


def test_a_list_whose_cases_are_all_alike_is_named(heatsoak):
    cases = heatsoak.write("cases.csv", f"label,{UNUSED}\nshort,1 min\nlong,3 min\n")
    assert idle(sweep(heatsoak, "--cases", cases, "--vary", f"{RESTART}=1min,2min")) == ["what the list of cases sets"]
