"""Best-case defaults: that they are listed, and that run and size try a pass again with typical values."""
import re
from pathlib import Path

import pytest
from pytest import approx
from study_bench import PLANT, POD, VOLUME, tank_m3

IDEAL = Path(__file__).parent / "doubtful" / "ideal-plant.cfg"
MEANT_TO_FAIL = {"hunting-chillers", "leak", "low-delta-t", "pump-loss", "second-dip", "slow-failover", "stalled-job",
                 "starved-node", "w45-fan-loss", "watcher"}

# Only the dry coolers' fouling of a tenth and their recirculation of 1 K are left to matter.
COOLERS = """
site = { dry_bulb = "35 C"; };
power = { ups_efficiency = 1; ups_no_load_loss = 0; distribution_loss = 0; };
loops = { a = { supply = "41 C"; limit = "%s"; load = "1 MW"; achieved_delta_t = "10 K"; pump = { head = "1 Pa"; };
                dry_cooler = { approach = "6 K"; }; }; };
require = { supply_limit = true; };
"""
# Of the best cases that move its tank, this leaves the UPS's efficiency of 0.96 and a charge of 0.985.
STATED = ["power.ups_no_load_loss=0", "power.distribution_loss=0", "loops.a.achieved_delta_t=10 K",
          "loops.a.tank.valve_time=0 s", "loops.a.chiller.start_to_start=0 s", "loops.a.chiller.load_step=1"]


def sets(settings):
    return [f"--set={setting}" for setting in settings]


def overturned(summary):
    return {item["path"]: item["value"] for item in summary["overturned_by"]}


def test_those_that_apply_are_listed_with_their_typical_values(heatsoak):
    listed = {item["path"]: item for item in heatsoak.json("check", IDEAL)["assumptions"]}
    typical = {"power.transfer_gap": 0.1, "loops.chw.tank.valve_time": 30, "loops.chw.chiller.stagger": 15,
               "loops.chw.chiller.derating": 0.01, "loops.chw.chiller.recirculation": 2,
               "loops.chw.achieved_delta_t": 9}
    assert {path: listed[path]["typical"] for path in typical} == approx(typical)
    assert listed["loops.chw.pump.feed"]["text"] == '"ups"' and listed["loops.chw.pump.feed"]["typical"] is None
    assert "transfer_gap 0 s (0.1 s)" in heatsoak("check", IDEAL).stdout
    calm = {item["path"] for item in heatsoak.json("check", IDEAL, "--set", "events=()")["assumptions"]}
    assert not calm & {"power.transfer_gap", "loops.chw.chiller.stagger", "loops.chw.pump.feed"}


def test_what_overturns_a_pass_fails_it_when_stated_and_changes_no_verdict(heatsoak):
    summary = heatsoak.json("run", IDEAL, "--no-output")
    assert summary["verdict"] == "pass"
    assert overturned(summary) == {"power.transfer_gap": "0.1 s", "loops.chw.tank.valve_time": "30 s"}
    for item in summary["overturned_by"]:
        stated = heatsoak.json("run", IDEAL, "--no-output", "--set", f"{item['path']}={item['value']}", status=1)
        assert stated["reasons"] == [item["reason"]] and stated["overturned_by"] == []


def test_a_value_that_was_stated_is_not_doubted(heatsoak):
    summary = heatsoak.json("run", IDEAL, "--no-output", "--set", "power.transfer_gap=0 s")
    assert overturned(summary).keys() == {"loops.chw.tank.valve_time"}


def test_it_is_printed_directly_under_the_verdict(heatsoak):
    lines = heatsoak("run", IDEAL, "--no-output").stdout.splitlines()
    assert lines[:2] == ["PASS", "OVERTURNED by typical values"]
    assert lines[2].startswith("  power.transfer_gap = 0.1 s. The supply of loops.chw passed its limit")


def test_it_heads_the_report(heatsoak, browser):
    heatsoak("run", IDEAL, "--report", "page.html")
    browser.open(heatsoak.folder / "page.html")
    assert re.match(r"! Overturned\s*power.transfer_gap = 0.1\ss", browser.text(".banner + .banner"))
    assert re.search(r"valve_time\s+0\ss\s+best case: typically 30\ss", browser.text(".assumed"))


@pytest.mark.parametrize("limit, alone, together", [
    ("41.4 C", {"loops.a.dry_cooler.fouling", "loops.a.dry_cooler.recirculation"}, True),
    ("42.3 C", set(), True),
    ("42.8 C", set(), False)])
def test_values_that_overturn_only_together(heatsoak, limit, alone, together):
    """A tenth more resistance adds about a tenth of the mean difference of 7 K, and warmer air adds its 1 K."""
    path = heatsoak.write("a.cfg", COOLERS % limit)
    summary = heatsoak.json("run", path, "--no-output")
    assert (overturned(summary).keys(), summary["overturned_together"] is not None) == (alone, together)
    text = heatsoak("run", path, "--no-output").stdout
    assert ("By none alone" in text, "It holds with typical values" in text) == (together and not alone, not together)


def test_a_value_that_the_scenario_cannot_take_does_not_hide_the_others(heatsoak):
    """The pod's racks have no power to spare for the air, so a lower capture is refused."""
    pod = """pods = { p = { air_loop = "b"; facility = { supply = "20 C"; };
                            rack = { nodes = 10; power = "10 kW"; }; }; };"""
    air_loop = 'b = { supply = "18 C"; load = "1 kW"; chiller = { }; };'
    text = (COOLERS % "42.3 C").replace("loops = {", "loops = { " + air_loop)
    path = heatsoak.write("a.cfg", text + pod)
    heatsoak.refusal("run", path, "--set", "pods.p.rack.capture=0.85")
    assert "loops.a" in heatsoak.json("run", path, "--no-output")["overturned_together"]


def test_like_equipment_is_tried_at_once(heatsoak):
    loop = re.search(r"loops = \{ a (.*?\}; \};) \};", PLANT, re.DOTALL)[1]
    one = heatsoak.json("run", heatsoak.write("a.cfg", PLANT), "--no-output")
    three = heatsoak.json("run", heatsoak.write("b.cfg", PLANT.replace("loops = {", f"loops = {{ b {loop} c {loop}")),
                          "--no-output")
    assert three["typical_values_tried"] == one["typical_values_tried"] > 0
    assert {f"loops.{name}.tank.valve_time" for name in "abc"} <= overturned(three).keys()


def test_among_thousands_of_distinct_gpus_scatter_is_still_tried(heatsoak):
    """The hottest die starts at 30 + 1.06 x 24 = 55.4 C and gains 2.12 K/s, so 12.9 s leave it 1.2 K. A plate with
    15 % more resistance starts 2.5 K warmer."""
    settings = ["pods.a.rack.nodes=100", "pods.a.rack.count=60", "pods.a.rack.flow=150 L/min", "pods.a.volume=10 m3",
                "pods.a.facility.flow=20000 L/min", "pods.a.gpu.scatter=0.02", "pods.a.cdu.pump.changeover=12.9 s",
                "pods.a.rack.manifold_loss=0", "pods.a.rack.loss_spread=0", "pods.a.gpu.leakage=0 /K"]
    summary = heatsoak.json("run", heatsoak.write("a.cfg", POD), "--no-output", *sets(settings))
    assert overturned(summary).keys() == {"pods.a.plate.scatter"}
    sooner = heatsoak.json("run", "a.cfg", "--no-output", *sets([*settings, "pods.a.cdu.pump.changeover=10 s"]))
    assert (sooner["overturned_by"], sooner["typical_values_tried"]) == ([], summary["typical_values_tried"])


def test_quick_skips_the_retries_and_the_margins(heatsoak):
    summary = heatsoak.json("run", IDEAL, "--no-output", "--quick")
    assert (summary["verdict"], summary["overturned_by"], summary["typical_values_tried"]) == ("pass", [], 0)
    assert summary["loops"]["chw"]["margin_s"] is None
    sized = heatsoak.json("size", IDEAL, "--quick")
    assert (sized["typical_answer"], sized["typical_value"], sized["overturned_by"]) == (None, None, [])
    assert "typical" not in heatsoak("size", IDEAL, "--quick").stdout


def test_size_gives_the_volume_with_all_of_them(heatsoak):
    """The UPS's loss raises the load, and the charge takes 1.5 % of the volume from the 80 % that is usable."""
    words = ("size", heatsoak.write("a.cfg", PLANT), *sets(STATED))
    found = heatsoak.json(*words)
    assert found["value"] == approx(tank_m3(270), rel=0.03) and found["typical_answer"] == "smallest"
    assert found["typical_value"] / found["value"] == approx(0.8 / 0.785 / 0.96, rel=0.01)
    assert overturned(found).keys() == {"power.ups_efficiency", "loops.a.tank.charge"}
    assert found["sizes"][VOLUME]["typical_value"] == found["typical_value"]
    text = heatsoak(*words).stdout
    assert re.search(r"at least [\d.]+ m3\n  With typical values.*: at least [\d.]+ m3.\nOVERTURNED", text)


def test_size_says_when_no_tank_would_do(heatsoak):
    """A valve that takes 30 s lets a third of the return through for 20 s, and the loop holds 2 s of flow."""
    found = heatsoak.json("size", heatsoak.write("a.cfg", PLANT))
    assert (found["verdict"], found["typical_answer"], found["typical_value"]) == ("pass", "none", None)
    assert "passed its limit" in found["typical_reason"] and "loops.a.tank.valve_time" in overturned(found)


def test_size_finds_the_limit_of_a_setting_with_typical_values(heatsoak):
    found = heatsoak.json("size", heatsoak.write("a.cfg", COOLERS % "45 C"), "--vary", "site.dry_bulb", "--between",
                          "30 C", "45 C", "--set", "loops.a.dry_cooler.fouling=0")
    assert (found["value"], found["typical_value"]) == approx((39, 38), abs=0.15)
    assert overturned(found) == {"loops.a.dry_cooler.recirculation": "1 K"}


@pytest.mark.plain_build("Each scenario is run some twenty times")
def test_nothing_overturns_a_shipped_scenario(heatsoak, root):
    passes = 0
    for path in [*(root / "scenarios").glob("*.cfg"), *(root / "scenarios/lessons").glob("*.cfg")]:
        summary = heatsoak.json("run", path, "--no-output", status=int(path.stem in MEANT_TO_FAIL))
        assert (summary["overturned_by"], summary["overturned_together"]) == ([], None), path.name
        passes += summary["typical_values_tried"] > 0
    assert passes > 10
