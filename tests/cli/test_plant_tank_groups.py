"""Several tanks on a loop, in each placement; mixed vessels; and the pipes to distant pods."""
import math

import numpy as np
import pod_bench
import pytest
import study_bench
from plant_bench import BARE, CHILLER, FLOW_M3_S, WATER_J_M3_K, arguments, change, event, run, steady
from pytest import approx

LOST = event(0, "trip", "loops.a.chiller")
# A long return pipe keeps the tanks' inlet at the design return for as long as a test looks.
LONG = CHILLER | {"volume": "200 m3"}
FOUR = LONG | {"tank.count": 4, "tank.volume": "5 m3"}


def turnover_s(volume_m3):
    return volume_m3 / FLOW_M3_S


def with_groups(tanks, chillers='{ capacity = "1.5 MW"; ramp = 0; }'):
    return BARE.replace("pump =", f"tank = ({tanks}); chiller = ({chillers}); pump =")


@pytest.mark.parametrize("placement", ["parallel", "series"])
@pytest.mark.parametrize("out", [0, 1])
def test_tanks_side_by_side_last_as_their_open_volume(heatsoak, placement, out):
    faults = [event(0, "trip", "loops.a.tank[2]")] * out
    result = run(heatsoak, FOUR | {"tank.placement": placement}, LOST, *faults)
    assert result.reaches("tank_outlet_temperature", 19) == approx(0.8 * turnover_s(5 * (4 - out)), rel=0.02)
    each = FLOW_M3_S / (4 - out)
    assert result.each("tank_flow", 100) == approx([each, each, each * (1 - out), each], rel=0.005)
    assert result("tank_flow", 100) == approx(FLOW_M3_S, rel=0.005)
    assert result.each("tank_charge", 100)[2] == approx(1 if out else 1 - 100 / turnover_s(20), abs=0.002)
    assert result.loop["tank_volume_m3"] == 20


def test_unequal_tanks_share_the_flow_by_volume(heatsoak):
    result = run(heatsoak, {}, LOST, text=with_groups('{ volume = "15 m3"; }, { volume = "5 m3"; }'))
    assert result.each("tank_flow", 100) == approx(
        [0.75 * FLOW_M3_S, 0.25 * FLOW_M3_S], rel=0.005)


@pytest.mark.parametrize("opening", [0, 0.4])
def test_what_a_stuck_valve_does_not_pass_goes_to_the_others(heatsoak, opening):
    result = run(heatsoak, FOUR, event(0, "stick", "loops.a.tank[0]", opening=opening), LOST)
    share = opening / 4
    assert result.each("tank_flow", 100) == approx(FLOW_M3_S * np.array([share] + 3 * [(1 - share) / 3]), rel=0.005)


def test_a_cold_tank_behind_a_shut_valve_is_no_help_in_blending(heatsoak):
    text = with_groups('{ volume = "20 m3"; charge_temperature = "8 C"; }, { volume = "20 m3"; }')
    result = run(heatsoak, {}, event(0, "stick", "loops.a.tank[0]"), LOST, text=text)
    assert result("supply_temperature", 300) == approx(18, abs=0.01)


def test_valves_side_by_side_open_in_their_valve_time(heatsoak):
    result = run(heatsoak, FOUR | {"tank.valve_time": "40 s"}, LOST)
    assert result("tank_charge", 100) == approx(1 - (100 - 20) / turnover_s(20), abs=0.002)


def test_tanks_share_the_recharge(heatsoak):
    result = run(heatsoak, FOUR | {"tank.charge": 0.2, "chiller.capacity": "1.1 MW"})
    assert result.each("tank_flow", 300) == approx([-0.1 * FLOW_M3_S / 4] * 4, rel=0.01)


@pytest.mark.parametrize("placement", ["parallel", "series"])
def test_a_mixed_vessel_follows_its_exponential(heatsoak, placement):
    result = run(heatsoak, LONG | {"tank.volume": "20 m3", "tank.mixed": "true", "tank.placement": placement}, LOST)
    for time in 100, 800, 1600:
        assert result("tank_outlet_temperature", time) == approx(28 - 10 * math.exp(-time / turnover_s(20)), abs=0.01)


def test_a_tank_in_the_return_delays_a_load_step_and_stores_no_cold(heatsoak):
    buffer = CHILLER | {"volume": "1 L", "tank.volume": "10 m3", "tank.placement": "return", "tank.mixed": "true"}
    result = run(heatsoak, buffer, change(0, "loops.a.load", "1.4 MW"))
    for time in 100, 400, 1200:
        assert result("chiller_cooling", time) == approx(1.4e6 - 0.4e6 * math.exp(-time / turnover_s(10)), rel=0.004)
    assert result("tank_flow", 100) == approx(FLOW_M3_S, rel=0.005)
    assert result.loop["tank_charge_min"] is None and result.loop["hand_volume_m3"] is None
    assert run(heatsoak, buffer, LOST).loop["first_over_limit_s"] < 1


def test_the_loops_signals_are_of_its_main_tanks(heatsoak):
    text = with_groups('{ volume = "30 m3"; placement = "return"; }, { count = 2; volume = "10 m3"; }')
    result = run(heatsoak, {}, event(100, "trip", "loops.a.chiller"), text=text)
    assert [result(name, 50) for name in ("tank_flow", "tank_outlet_temperature", "tank_charge")] == approx([0, 18, 1])
    assert result.each("tank_top_temperature", 50) == approx([28, 18, 18], abs=1e-3)
    assert result("tank_flow", 200) == approx(FLOW_M3_S, rel=0.005)
    assert result("tank_charge", 200) == approx(1 - 100 / turnover_s(20), abs=0.002)
    assert list(result.file["tank"].asstr()) == ["a.tank[0]", "a.tank[1]", "a.tank[2]"]


EACH_CHILLER = {"volume": "200 m3", "chiller.count": 3, "chiller.capacity": "0.6 MW", "chiller.restart": "1 h",
                "tank.placement": "chiller", "tank.volume": "10 m3"}
SAG = event(0, "sag", "utility", 1)


def test_only_the_tanks_of_the_chillers_in_use_carry_an_outage(heatsoak):
    result = run(heatsoak, EACH_CHILLER, SAG)
    assert result.each("tank_flow", 100) == approx([FLOW_M3_S / 2, FLOW_M3_S / 2, 0], rel=0.005)
    assert result.reaches("tank_outlet_temperature", 19) == approx(0.8 * turnover_s(20), rel=0.02)


def test_a_tripped_chiller_takes_its_tank_with_it(heatsoak):
    result = run(heatsoak, EACH_CHILLER, event(0, "trip", "loops.a.chiller[0]"))
    assert result.each("tank_flow", 60) == approx([0, FLOW_M3_S, 0], rel=0.005)
    assert result.each("tank_flow", 300) == approx([0, FLOW_M3_S / 2, FLOW_M3_S / 2], rel=0.005)


def test_a_chillers_water_goes_round_its_isolated_tank(heatsoak):
    result = run(heatsoak, EACH_CHILLER | {"out_of_service": "loops.a.tank[0]"}, SAG)
    assert result.each("tank_flow", 100) == approx([0, FLOW_M3_S / 2, 0], rel=0.005)
    assert result("tank_outlet_temperature", 100) == approx(18, abs=0.01)
    assert result("tank_charge", 100) == approx(1 - 100 / 2 / turnover_s(30), abs=0.002)


def test_the_tank_of_a_larger_chiller_takes_more_of_the_flow(heatsoak):
    text = with_groups('{ placement = "chiller"; volume = "10 m3"; }',
                       '{ capacity = "0.9 MW"; }, { capacity = "0.3 MW"; }')
    assert run(heatsoak, {}, text=text).each("tank_flow", 100) == approx(
        [0.75 * FLOW_M3_S, 0.25 * FLOW_M3_S], rel=0.005)


def test_a_recharge_does_not_chill_the_tanks_of_the_chillers(heatsoak):
    text = with_groups('{ placement = "chiller"; volume = "5 m3"; }, { volume = "20 m3"; charge = 0.2; }')
    result = run(heatsoak, {}, text=text)
    assert result.each("tank_flow", 300) == approx([FLOW_M3_S, -0.25 * FLOW_M3_S], rel=0.005)
    assert result.each("tank_top_temperature", 300)[0] == approx(18)


def test_a_tank_in_ton_hours_gives_that_much(heatsoak):
    result = run(heatsoak, LONG | {"tank.count": 2, "tank.capacity": "25 ton-h", "tank.efficiency": 0.7}, LOST)
    assert result.reaches("tank_outlet_temperature", 19) == approx(50 * 3516.85 * 3600 / 1e6, rel=0.02)


def test_tanks_without_a_size_share_the_hand_formula(heatsoak):
    loop = steady(heatsoak, {}, text=with_groups('{ volume = "1 m3"; placement = "return"; }, { count = 3; }')).loop
    assert loop["tank_volume_m3"] == approx(1 + 1e6 * (30 + 240) / (WATER_J_M3_K * 10 * 0.8), rel=0.005)


@pytest.mark.parametrize("settings, words", [
    ({"tank.volume": "5 m3", "tank.capacity": "25 ton-h"}, "give this or `volume`, not both"),
    ({"tank.placement": "chiller"}, "the loop has 0 chillers"),
    (CHILLER | {"tank.placement": "chiller", "tank.count": 2}, "1 chillers for 2 tanks"),
    ({"tank.placement": "return", "tank.charge_temperature": "8 C"}, "and any other at it")])
def test_impossible_tanks_are_refused(heatsoak, settings, words):
    assert words in heatsoak.refusal("run", *arguments(heatsoak, settings))


def test_a_pass_looks_ahead_through_a_large_tank_in_the_return(heatsoak):
    """A load that the chiller cannot carry takes twelve hours to reach it."""
    settings = {"chiller.capacity": "1.05 MW", "require.supply_limit": "true", "tank.efficiency": 0.99,
                "tank.placement": "return", "tank.volume": f"{12 * 3600 * FLOW_M3_S} m3", "solver.max_step": "1 min"}
    result = run(heatsoak, settings, change(0, "loops.a.load", "1.5 MW"), verdict="inconclusive")
    assert result.summary["breach_ahead_s"] == approx(12 * 3600, rel=0.05)


# The bench's pod, with its valve held open, on a loop that takes 24 L/min.
ON_A_LOOP = pod_bench.BENCH.replace('facility = { supply = "20 C"; flow = "24 L/min"; coolant = "round"; };',
                                    'loop = "a";')
LOOP = """loops = { a = { supply = "20 C"; coolant = "round"; volume = "1 L"; mixed_share = 0.01;
                          pump = { head = "1 Pa"; };
                          chiller = { capacity = "1 MW"; }; }; };"""


@pytest.mark.parametrize("pipe, delay_s", [('distance = "100 m";', 100 / 2), ('branch_volume = "64 L";', 32 / 0.4)])
def test_a_change_of_supply_reaches_a_distant_pod_later(heatsoak, pipe, delay_s):
    step = '{ at = 60; do = "set"; target = "loops.a.supply"; value = "24 C"; }'
    near, far = (pod_bench.run(heatsoak, "cdu = { valve = { opening = 1; }; };" + more, step, top=LOOP, base=ON_A_LOOP)
                 for more in ("", pipe))
    assert far.pod_supply_temperature[0] == approx(near.pod_supply_temperature[0], abs=1e-6)
    behind = (near.pod_supply_temperature - far.pod_supply_temperature)[:400]
    assert np.sum(behind) / 4 == approx(delay_s, rel=0.02)


def test_a_distance_needs_a_loop(heatsoak):
    assert "the pod has none" in heatsoak.refusal("run", pod_bench.scenario(heatsoak, 'distance = "10 m";'))


@pytest.mark.parametrize("tanks, path", [
    ('{ count = 4; volume = "3 m3"; }', "tank"), ('{ count = 4; capacity = "8 ton-h"; }', "tank"),
    ('( { placement = "return"; volume = "1 L"; }, { count = 4; } )', "tank[1]")])
def test_size_gives_the_volume_of_each_tank_of_a_group(heatsoak, tanks, path):
    heatsoak.write("a.cfg", study_bench.PLANT.replace('{ volume = "12 m3"; efficiency = 0.8; }', tanks))
    size = heatsoak.json("size", "a.cfg", "--quick")["sizes"][f"loops.a.{path}.volume"]
    each_m3 = study_bench.tank_m3(270) / 4
    assert (size["value"], size["hand_value"], size["tanks"]) == approx((each_m3, each_m3, 4), rel=0.03)
    assert " in each of 4 tanks" in heatsoak("size", "a.cfg", "--quick").stdout


def test_a_sweep_that_keeps_sizes_still_varies_a_capacity(heatsoak):
    """The outage takes 1 MW x 300 s, or 23.7 ton-hours."""
    heatsoak.write("a.cfg", study_bench.PLANT.replace('volume = "12 m3"', 'capacity = "30 ton-h"'))
    cases = heatsoak.json("sweep", "a.cfg", "--vary", "loops.a.tank.capacity=22 ton-h,25 ton-h")["cases"]
    assert [case["verdict"] for case in cases] == ["fail", "pass"]
