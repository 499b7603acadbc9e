"""heatsoak size."""
import json
import re

import h5py
import pytest
from pytest import approx
from study_bench import PLANT, POD, RESTART, VOLUME, column, longest_restart_s, tank_m3

# The cold loop's tank is drawn on alike at every hour. The warm one's matters only when the air is hot.
TWO_LOOPS = PLANT.replace("loops = { a = {", """
site = { dry_bulb = "26 C"; weather = "hot-dry-day"; };
loops = { warm = { supply = "32 C"; limit = "35 C"; load = "1 MW"; volume = "2 m3"; dry_cooler = { approach = "6 K"; };
                   chiller = { capacity = "3 MW"; }; tank = { volume = "100 m3"; }; };
          a = {""")
WARM = "loops.warm.tank.volume"


def size(heatsoak, *words, text=PLANT, status=0):
    return heatsoak.json("size", heatsoak.write("a.cfg", text), *words, status=status)


def verdict(heatsoak, *settings, status):
    words = [word for setting in settings for word in ("--set", setting)]
    return heatsoak.json("run", "a.cfg", "--no-output", *words, status=status)["verdict"]


@pytest.mark.parametrize("restart_s, efficiency", [(120, 0.9), (270, 0.8), (600, 0.6)])
def test_the_smallest_tank_is_the_one_that_the_outage_empties(heatsoak, restart_s, efficiency):
    found = size(heatsoak, "--set", f"{RESTART}={restart_s}s", "--set", f"loops.a.tank.efficiency={efficiency}")
    by_hand = tank_m3(restart_s, efficiency=efficiency)
    assert (found["path"], found["unit"], found["answer"]) == (VOLUME, "m3", "smallest")
    assert found["value"] == approx(by_hand, rel=0.03)
    assert found["sizes"][VOLUME]["hand_value"] == approx(by_hand, rel=0.005)


def test_run_agrees_on_either_side_of_the_answer(heatsoak):
    tank = size(heatsoak)["sizes"][VOLUME]
    assert 0.998 * tank["value"] <= tank["fails_at"] < tank["value"] == tank["passes_at"]
    assert verdict(heatsoak, f"{VOLUME}={tank['value']}m3", status=0) == "pass"
    assert verdict(heatsoak, f"{VOLUME}={tank['fails_at']}m3", status=1) == "fail"


def test_the_differences_from_the_formula_add_up(heatsoak):
    # 10 m3 of the loop's own water may warm by 1 K, which is up to 1 / (10 x 0.8) of as much tank.
    tank = size(heatsoak, "--set", "loops.a.volume=10m3", "--set", "loops.a.chiller.ramp=3min")["sizes"][VOLUME]
    terms = {term["cause"]: term["volume_m3"] for term in tank["differences"]}
    assert sum(terms.values()) == approx(tank["value"] - tank["hand_value"])
    # A chiller of three times the load carries it a third of the way up its ramp, and half of it until then.
    assert terms["time"] == approx(tank_m3(270 + 60) - tank_m3(270 + 180), rel=0.1)
    assert terms["plant"] == approx(tank_m3(270) - tank_m3(270 + 30), rel=0.15)
    assert terms["load"] == approx(0, abs=0.05)


def test_a_run_too_short_to_judge_is_lengthened(heatsoak):
    found = size(heatsoak, "--set", "duration=3min")
    assert found["value"] == approx(tank_m3(270), rel=0.03)
    assert max(trial["simulated_s"] for trial in found["sizes"][VOLUME]["trials"]) > 360


@pytest.mark.parametrize("restart_s, efficiency", [(3600, 0.8), (1500, 0.2)])
def test_an_outage_far_longer_than_the_run_still_has_its_tank(heatsoak, restart_s, efficiency):
    found = size(heatsoak, "--set", "duration=5min", "--set", f"{RESTART}={restart_s}s",
                 "--set", f"loops.a.tank.efficiency={efficiency}")
    assert found["value"] == approx(tank_m3(restart_s, efficiency=efficiency), rel=0.03)


def test_the_answer_agrees_with_the_verdict_on_the_scenario_s_own_value(heatsoak):
    tank = size(heatsoak)["sizes"][VOLUME]
    own = f"{VOLUME}={(tank['passes_at'] + tank['fails_at']) / 2:.6f}m3"
    again = size(heatsoak, "--set", own)["sizes"][VOLUME]
    assert tank["fails_at"] <= again["fails_at"] < again["passes_at"] <= tank["passes_at"]
    assert again["passes_at"] - again["fails_at"] == approx((tank["passes_at"] - tank["fails_at"]) / 2, rel=0.01)


def test_the_pass_and_the_failure_hold_as_printed(heatsoak):
    path = "pods.a.cdu.pump.changeover"
    printed = heatsoak("size", heatsoak.write("a.cfg", POD), "--vary", path, "--between", "1s", "60s").stdout
    passes, fails = re.findall(r"(?:Passes|Fails) at +(\S+ s)", printed)
    assert f"at most {passes}" in printed
    assert verdict(heatsoak, f"{path}={passes}", status=0) == "pass"
    assert verdict(heatsoak, f"{path}={fails}", status=1) == "fail"


def test_no_tank_is_needed(heatsoak):
    words = "--set", "loops.a.volume=10m3", "--set", "loops.a.limit=35C"  # once round warms the water to 28 C
    found = size(heatsoak, *words)
    assert (found["answer"], found["value"]) == ("any", 0)
    assert "no tank is needed" in heatsoak("size", "a.cfg", *words).stdout


def test_no_tank_is_enough(heatsoak):
    words = "--set", "loops.a.chiller.capacity=0.5MW"
    found = size(heatsoak, *words, status=1)
    assert (found["verdict"], found["answer"], found["value"]) == ("fail", "none", None)
    assert "no tank is enough" in heatsoak("size", "a.cfg", *words, status=1).stdout


def test_a_loop_without_a_tank_is_given_one(heatsoak):
    found = size(heatsoak, text=PLANT.replace('tank = { volume = "12 m3"; efficiency = 0.8; };', ""))
    assert found["value"] == approx(tank_m3(270), rel=0.15)
    assert any("has no `tank`" in warning for warning in found["warnings"])


def test_each_loop_is_sized_whatever_the_threads(heatsoak):
    loop = PLANT[PLANT.index("a = {"):PLANT.index("};\nevents")]
    text = PLANT.replace(loop, loop + loop.replace("a = {", "b = {").replace("270 s", "90 s"))
    found = size(heatsoak, "-j", 1, text=text)
    assert [tank["value"] for tank in found["sizes"].values()] == approx([tank_m3(270), tank_m3(90)], rel=0.04)
    assert size(heatsoak, "-j", 2, text=text) == found
    assert list(size(heatsoak, "--loop", "b", text=text)["sizes"]) == ["loops.b.tank.volume"]


def test_the_slowest_restart(heatsoak):
    found = size(heatsoak, "--vary", RESTART, "--between", "10min", "10s")
    assert (found["answer"], found["unit"]) == ("largest", "s")
    assert found["value"] == approx(longest_restart_s(12), rel=0.03)


def test_the_longest_changeover(heatsoak):
    found = size(heatsoak, "--vary", "pods.a.cdu.pump.changeover", "--between", "1s", "60s", text=POD)
    assert found["value"] == approx(15, abs=0.2)


def test_a_count_is_sized_in_whole_numbers(heatsoak):
    found = size(heatsoak, "--set", "loops.a.chiller.capacity=300kW", "--set", "loops.a.chiller.stagger=0s",
                 "--vary", "loops.a.chiller.count", "--between", 1, 12)
    assert (found["value"], found["sizes"]["loops.a.chiller.count"]["fails_at"]) == (4, 3)


def test_a_range_without_a_limit(heatsoak):
    assert size(heatsoak, "--vary", RESTART, "--between", "10s", "60s")["answer"] == "any"
    assert size(heatsoak, "--vary", RESTART, "--between", "10min", "15min", status=1)["answer"] == "none"


def test_equipment_follows_the_setting_only_if_asked(heatsoak):
    text = PLANT.replace('volume = "12 m3"; ', "").replace('"50 L"', '"5 m3"')
    words = "--vary", RESTART, "--between", "10s", "8min"
    assert 270 < size(heatsoak, *words, text=text)["value"] < 330
    assert size(heatsoak, *words, "--resize", text=text)["answer"] == "any"


def test_each_tank_is_sized_for_its_own_worst_hour(heatsoak):
    found = size(heatsoak, "--worst-hour", text=TWO_LOOPS)["sizes"]
    at_night = size(heatsoak, "--set", "site.start=coldest", text=TWO_LOOPS)["sizes"]
    assert found[VOLUME]["value"] == approx(tank_m3(270), rel=0.03)
    assert found[WARM]["value"] > 1.2 * at_night[WARM]["value"]
    other = f"{VOLUME}={1.01 * found[VOLUME]['value']}m3"
    assert verdict(heatsoak, other, f"{WARM}={found[WARM]['fails_at']}m3", f"site.start={found[WARM]['start']}",
                   status=1) == "fail"
    rides = heatsoak.json("year", "a.cfg", "--set", other, "--set", f"{WARM}={1.01 * found[WARM]['value']}m3",
                          "--every", "1h")["ride_through"]
    assert rides["starts"] >= 24 and rides["failed"] == 0


def test_the_worst_hour_need_not_be_the_hottest(heatsoak):
    heatsoak.write("site.csv", "time,dry_bulb_C,wet_bulb_C\n" + "".join(
        f"2021-07-01 {hour:02}:00,{dry},{wet}\n" for hour, (dry, wet) in enumerate([(40, 18)] * 3 + [(30, 28)] * 3)))
    text = PLANT.replace("loops = {", 'site = { weather = "site.csv"; wet_bulb = "20 C"; }; loops = {')
    text = text.replace('supply = "18 C"; limit = "19 C";', 'supply = "26 C"; limit = "27 C"; tower = { };')
    found = size(heatsoak, "--worst-hour", text=text)
    assert found["start"] >= "07-01 03:00"
    assert found["value"] > 2 * size(heatsoak, "--set", "site.start=hottest", text=text)["value"]


def test_the_result_file_holds_the_answer_and_the_trials(heatsoak):
    found = size(heatsoak, "--report")
    path = heatsoak.folder / "a.size.h5"
    with h5py.File(path) as file:
        assert json.loads(file.attrs["summary"]) == found
    assert list(column(path, "trial_value")) == [trial["value"] for trial in found["sizes"][VOLUME]["trials"]]
    assert "<html" in (heatsoak.folder / "a.size.html").read_text()
    assert heatsoak("export", path).stdout.startswith("trial_path,trial_value (m3),trial_verdict")


@pytest.mark.parametrize("words, message", [
    (["--vary", RESTART], "give the two ends"),
    (["--between", "1s", "2s"], "need a setting"),
    (["--vary", RESTART, "--between", "1s", "1s"], "are the same"),
    (["--vary", RESTART, "--between", "1m3", "2s"], "duration"),
    (["--vary", "loops.a.tank.placement", "--between", "series", "parallel"], "not a number"),
    (["--loop", "b"], "`b`"),
    (["--loop", "a", "--vary", RESTART], "not both"),
    (["--set", "require.supply_limit=false"], "no requirements"),
    (["-o", "a.cfg"], "overwrite"),
])
def test_refusals(heatsoak, words, message):
    assert message in heatsoak.refusal("size", heatsoak.write("a.cfg", PLANT), *words)
