"""Requirements look where the harm is, and a doubtful pass says why. The scenarios in doubtful/ give their working."""
import json
import re
from pathlib import Path

import pytest
from plant_bench import CHILLER, FLOW_M3_S, TANK, Run, arguments, event, outage, run
from pytest import approx

DOUBTFUL = Path(__file__).parent / "doubtful"
REQUIRED = {"require.supply_limit": "true"}


def play(heatsoak, name, verdict, *settings):
    words = (f"--set={setting}" for setting in (*settings, "output.interval=10 s"))
    return Run(heatsoak, DOUBTFUL / f"{name}.cfg", "--quick", *words, verdict=verdict)


def printed(heatsoak, *words, status):
    return heatsoak("run", *words, "--no-output", status=status).stdout


def cells(text, heading):
    """The first row of a table in the terminal, by the headings of its columns."""
    head, row = (re.split(r"\s\s+", line.strip()) for line in text.split(f"\n{heading}\n")[1].splitlines()[:2])
    return dict(zip(head, row[1:]))


def test_a_load_is_starved_at_any_shortfall_of_flow(heatsoak):
    """One pump of three at full speed: 4/3 - (3q)^2 / 3 = q^2, so q = 0.577, and the rise is 10 K / q."""
    loop = play(heatsoak, "thin-flow", "fail").loop
    assert loop["flow_share_min"] == approx(3 ** -0.5, abs=0.005) and loop["first_over_limit_s"] is None
    assert loop["return_peak_C"] == approx(20 + 10 * 3 ** 0.5, abs=0.2) and loop["first_starved_s"] > 300
    shown = cells(printed(heatsoak, DOUBTFUL / "thin-flow.cfg", status=1), "Flow and recovery")
    assert float(shown["lowest flow"].split()[0]) == approx(57.7, abs=0.5)
    assert float(shown["return peak"].split()[0]) == approx(37.3, abs=0.2)
    play(heatsoak, "thin-flow", "pass", "loops.chw.limit=28 C")


def test_a_hall_that_loses_its_power_fails_and_has_no_margins(heatsoak):
    done = play(heatsoak, "dark-hall", "fail")
    assert done.reasons == "The IT load lost its power at 10 min."
    text = printed(heatsoak, DOUBTFUL / "dark-hall.cfg", "--set", "events[0].target=generator", status=1)
    assert "lost its power at 15 min" in text
    assert not re.search("time to spare|rides through|unlimited|carries the load again", text)


def test_no_shutdown_judges_an_unprotected_die(heatsoak):
    assert "passed `shutdown`" in play(heatsoak, "unprotected", "fail").reasons
    play(heatsoak, "unprotected", "pass", "pods.main.cdu.pump.changeover=2 s")


def test_rise_rate_covers_a_pod_s_supply(heatsoak):
    assert "pods.ai warmed at" in play(heatsoak, "pod-rise-rate", "fail").reasons
    play(heatsoak, "pod-rise-rate", "pass", "require.rise_rate=12 K/min")  # more than the racks' whole rise


@pytest.mark.parametrize("volume", ["60 L", "3000 L"])
def test_a_rack_s_return_is_judged_at_its_own_outlet(heatsoak, volume):
    pod = play(heatsoak, "rack-outlet", "fail", f"pods.a.volume={volume}").summary["pods"]["a"]
    assert pod["rack_outlet_peak_C"] == approx(44.0, abs=0.8)


def test_the_terminal_shows_the_rack_outlet_and_the_usable_share(heatsoak):
    outlet = cells(printed(heatsoak, DOUBTFUL / "rack-outlet.cfg", status=1), "Pods")["rack outlet"]
    assert float(outlet.split()[0]) == approx(44.0, abs=0.8)
    tank = cells(printed(heatsoak, DOUBTFUL / "spent-tank.cfg", status=1), "Tanks")
    assert float(tank["lowest charge"].split()[0]) == approx(49, abs=2) and tank["least usable"] == "0.0 %"


def test_the_usable_share_is_the_water_under_the_limit(heatsoak):
    """At half load the return is 5 K up, so 270 s of flow take twice as much of the usable share as of the charge."""
    settings = TANK | {"load": "0.5 MW", "design_load": "1 MW", "limit": "20.5 C", "tank.efficiency": 0.95}
    loop = run(heatsoak, settings, outage()).loop
    drawn = 270 * FLOW_M3_S / 20
    assert (loop["tank_usable_min"], loop["tank_charge_min"]) == approx((1 - drawn, 1 - drawn / 2), abs=0.015)


def test_the_derating_preset_goes_by_the_usable_share(heatsoak):
    """At half load the charge never falls to the rule's 0.3. The usable share does, after 70 % of 5 m3."""
    text = """pods = { p = { loop = "a"; rack = { nodes = 500; }; }; };
        policies = { d = { preset = "plant-derating"; }; };
        loops = { a = { supply = "18 C"; limit = "20.5 C"; design_load = "1 MW"; volume = "2 m3"; }; };"""
    done = run(heatsoak, TANK | {"tank.volume": "5 m3", "tank.efficiency": 0.95}, outage(), text=text)
    assert done.times("policy_on", "tank-low") == approx([60 + 0.7 * 5 / FLOW_M3_S + 3.5], abs=5)
    assert done("tank_charge", done.times("policy_on", "tank-low")[0]) > 0.6


def test_ready_within(heatsoak):
    """All but 1 m3 of what 270 s drew goes back at a quarter of the flow."""
    ready_s = 270 + (270 * FLOW_M3_S - 1) / (0.25 * FLOW_M3_S)
    settings = TANK | {"tank.efficiency": 0.95}
    run(heatsoak, settings | {"require.ready_within": f"{1.03 * ready_s} s"}, outage(), verdict="pass")
    late = run(heatsoak, settings | {"require.ready_within": f"{0.97 * ready_s} s"}, outage(), verdict="fail")
    assert "not ready for another loss of cooling" in late.reasons
    assert json.loads(late.file.attrs["plant"])["require"]["ready_within_s"] == approx(0.97 * ready_s)


def test_a_pass_says_that_its_tank_has_not_recharged(heatsoak):
    assert run(heatsoak, TANK | REQUIRED, outage(), verdict="pass").reasons == ""
    early = run(heatsoak, TANK | REQUIRED | {"duration": "12 min"}, outage(), verdict="pass")
    assert "had not recharged" in early.reasons


def test_a_pass_earned_by_draining_says_so_under_requirements_of_the_gpus(heatsoak):
    assert "because a policy cut the load" in play(heatsoak, "drained-pod", "pass").reasons


def test_a_chiller_has_a_high_pressure_cut_out(heatsoak):
    assert play(heatsoak, "hot-condenser", "fail").times("chiller_hot_condenser")
    play(heatsoak, "hot-condenser", "pass", "loops.cold.chiller.condenser_limit=100 C")


def test_a_charge_that_the_plant_cannot_reach_is_named(heatsoak):
    assert "a charge that its plant cannot give it" in play(heatsoak, "impossible-charge", "pass").reasons
    reachable = ("loops.w.tank.charge_temperature=40 C", "loops.w.tank.volume=40 m3")
    assert "charge that" not in play(heatsoak, "impossible-charge", "pass", *reachable).reasons


@pytest.mark.parametrize("coolant, air, warned",
                         [("water", "-5 C", True), ("water", "5 C", False), ("pg40", "-5 C", False)])
def test_a_coolant_that_would_freeze_outdoors_is_named(heatsoak, coolant, air, warned):
    settings = {"coolant": coolant, "site.dry_bulb": air, "site.wet_bulb": air, "dry_cooler.count": 1}
    assert ("freezes at" in run(heatsoak, settings).warnings) == warned


def test_a_trace_starts_steady_at_its_opening(heatsoak):
    done = play(heatsoak, "falling-trace", "pass")
    assert done("it_power") == approx(2e6) and done("supply_temperature") == approx(20, abs=0.01)


def test_rounding_noise_is_not_printed(heatsoak):
    text = printed(heatsoak, DOUBTFUL / "falling-trace.cfg", status=0)
    assert "swings" not in text and not re.search(r"\de-\d", text.split("energy residual")[0])


@pytest.mark.parametrize("settings", [CHILLER, CHILLER | {"tank.volume": "0 m3"}])
def test_a_loop_without_a_tank_has_no_table_of_tanks(heatsoak, settings):
    words = arguments(heatsoak, settings | {"chiller.count": 2}, event(60, "sag", "utility", 1))
    text = printed(heatsoak, *words, status=0)
    assert "return peak" in text and "Tanks" not in text + heatsoak("check", *words).stdout
