"""Tanks in a running loop."""
import math

import numpy as np
import pytest
from plant_bench import CHILLER, FLOW_M3_S, TANK, WATER_J_M3_K, arguments, change, event, outage, run, steady
from pytest import approx

TURNOVER_S = 20 / FLOW_M3_S
LOST = event(0, "trip", "loops.a.chiller[0]")
SHORT_PIPES = TANK | {"volume": "1 L"}
# A long return pipe keeps the tank's inlet at the design return for as long as the test looks.
LONG_PIPES = TANK | {"volume": "100 m3"}


@pytest.mark.parametrize("placement", ["parallel", "series"])
@pytest.mark.parametrize("efficiency", [0.5, 0.8, 0.95])
def test_a_tank_reproduces_its_efficiency(heatsoak, placement, efficiency):
    result = run(heatsoak, LONG_PIPES | {"tank.efficiency": efficiency, "tank.placement": placement}, LOST)
    assert result.reaches("tank_outlet_temperature", 19) == approx(efficiency * TURNOVER_S, rel=0.02)


@pytest.mark.parametrize("efficiency", [0.3, 0.5, 0.7, 0.9])
def test_a_limit_is_passed_when_the_hand_formula_says(heatsoak, efficiency):
    result = run(heatsoak, SHORT_PIPES | {"tank.efficiency": efficiency, "limit": "19 C", "volume": "0.1 m3"}, LOST)
    pipe_s = 0.05 / FLOW_M3_S
    assert result.loop["first_over_limit_s"] == approx(efficiency * TURNOVER_S + pipe_s, rel=0.006)


@pytest.mark.parametrize("settings, share", [({"achieved_delta_t": "6 K"}, 0.6), ({"tank.charge": 0.5}, 0.5)])
def test_low_delta_t_or_a_partial_charge_shortens_the_ride(heatsoak, settings, share):
    result = run(heatsoak, LONG_PIPES | {"tank.efficiency": 0.99} | settings, LOST)
    assert result.reaches("tank_outlet_temperature", 21) == approx(share * TURNOVER_S, rel=0.02)


def test_a_colder_charge_is_blended_and_lasts_longer(heatsoak):
    result = run(heatsoak, SHORT_PIPES | {"tank.charge_temperature": "8 C", "tank.efficiency": 0.99}, LOST)
    assert result("supply_temperature", 600) == approx(18, abs=0.01)
    assert result("tank_flow", 600) == approx(FLOW_M3_S / 2, rel=0.005)
    assert result.loop["first_over_limit_s"] == approx(2 * TURNOVER_S, rel=0.02)


def test_a_tank_takes_only_what_the_chillers_cannot(heatsoak):
    result = run(heatsoak, TANK | {"chiller.count": 2, "chiller.capacity": "0.6 MW"}, LOST)
    assert result("tank_flow", 600) == approx(0.4 * FLOW_M3_S, rel=0.005)
    assert result("tank_charge", 600) == approx(1 - 0.4 * 600 / TURNOVER_S, abs=0.002)


def test_a_slow_valve_lets_warm_water_past(heatsoak):
    result = run(heatsoak, LONG_PIPES | {"tank.valve_time": "40 s"}, LOST)
    assert [result("tank_flow", t) / FLOW_M3_S for t in (11, 31, 50)] == approx([0.275, 0.775, 1], abs=0.03)
    assert result("tank_charge", 100) == approx(1 - (100 - 20) / TURNOVER_S, abs=0.002)


def test_a_valve_without_power_stays_shut(heatsoak):
    result = run(heatsoak, TANK | {"tank.feed": "generator"}, outage())
    assert result("tank_flow", 80) == 0 and result("tank_flow", 100) == approx(FLOW_M3_S, rel=0.005)


@pytest.mark.parametrize("fault, share", [(event(0, "stick", "loops.a.tank", opening=0.3), 0.3),
                                          (event(0, "trip", "loops.a.tank"), 0)])
def test_a_stuck_or_isolated_tank(heatsoak, fault, share):
    assert run(heatsoak, TANK, fault, LOST)("tank_flow", 30) == approx(share * FLOW_M3_S, rel=0.005)


def test_events_aimed_at_a_tank_of_no_volume_are_harmless(heatsoak):
    faults = [event(10, "stick", "loops.a.tank", 20, opening=0.5), event(20, "trip", "loops.a.tank"),
              event(70, "restore", "loops.a.tank")]
    empty, absent = run(heatsoak, TANK | {"tank.volume": "0 m3"}, outage(), *faults), run(heatsoak, CHILLER, outage())
    assert empty.loop["supply_peak_C"] == approx(absent.loop["supply_peak_C"], abs=0.05)
    assert empty.loop["tank_charge_min"] is None


@pytest.mark.parametrize("settings, watts", [({}, 0.25e6), ({"tank.recharge_flow": 0.1}, 0.1e6),
                                             ({"chiller.capacity": "1.15 MW"}, 0.15e6)])
def test_recharge_is_bounded_by_its_flow_and_by_spare_capacity(heatsoak, settings, watts):
    result = run(heatsoak, TANK | {"tank.charge": 0, "tank.efficiency": 0.95} | settings)
    assert result("tank_charge", 1200) == approx(watts * 1200 / (200 * WATER_J_M3_K), rel=0.005)
    assert result("supply_temperature") == approx(18, abs=1e-3)


def test_a_tank_is_ready_again_at_95_percent(heatsoak):
    result = run(heatsoak, TANK | {"chiller.capacity": "1.12 MW", "tank.recharge_flow": 1, "duration": "1 h"}, outage())
    assert result.loop["tank_charge_min"] == approx(1 - 270 / TURNOVER_S, abs=0.002)
    assert result.loop["tank_used_m3"] == approx(270 * FLOW_M3_S / 0.8, rel=0.005)
    assert result.loop["ready_s"] == approx(330 + (270 - 0.05 * TURNOVER_S) / 0.12, rel=0.005)
    assert result.times("tank_discharge") == [60] and result.times("tank_recharge") == [330]


def test_wall_loss_and_a_trickle_that_makes_up_for_it(heatsoak):
    leaky = TANK | {"tank.wall_loss": "100 W/K", "duration": "2 h", "output.interval": "1 min"}
    warmed = 17 * -math.expm1(-100 * 7200 / (20 * WATER_J_M3_K))
    assert run(heatsoak, leaky)("tank_charge", 7200) == approx(1 - warmed / 10, abs=1e-4)
    fresh = run(heatsoak, leaky | {"tank.trickle": 0.3})
    assert fresh("tank_flow", 7200) == approx(-0.3 * FLOW_M3_S, rel=0.005)
    assert fresh("chiller_cooling", 7200) - fresh("heat", 7200) == approx(1700, rel=0.05)


def test_a_starting_profile_is_recorded_and_an_unstable_one_overturns(heatsoak):
    still = TANK | {"tank.recharge_flow": 0, "output.tank_layers": 2}
    stable = steady(heatsoak, still | {"tank.profile": '["26 C", "20 C"]'})
    assert stable("tank_temperature", 10) == approx([26, 20]) and stable("tank_charge", 10) == approx(0.5)
    assert steady(heatsoak, still | {"tank.profile": '["20 C", "26 C"]'})("tank_temperature", 10) == approx([23, 23])


@pytest.mark.parametrize("height", [0.5, 1])
def test_a_resting_thermocline_spreads_by_conduction(heatsoak, height):
    result = run(heatsoak, TANK | {"tank.recharge_flow": 0, "tank.charge": 0.5, "tank.height": f"{height} m",
                                   "duration": "6 h", "output.interval": "6 h", "output.tank_layers": 10})
    expected = 23 + 5 * math.erf(0.05 * height / (2 * math.sqrt(1.43e-7 * 21600)))
    assert result("tank_temperature", 21600)[4] == approx(expected, abs=0.06)


def test_a_series_tank_gives_up_its_warm_slug_after_the_chillers_are_back(heatsoak):
    result = run(heatsoak, SHORT_PIPES | {"tank.placement": "series", "duration": "2 h"}, outage())
    supply = result("supply_temperature")
    assert supply[330] < 18.05 and 700 < supply.argmax() < 1100
    assert np.sum(supply - 18) == approx(270 * 10, rel=0.01)  # all the heat that went in comes out
    assert result.loop["ready_s"] > supply.argmax()


def test_temperatures_stay_bounded_under_reversing_flow(heatsoak):
    result = run(heatsoak, TANK | {"chiller.capacity": "1.2 MW", "load": "0.6 MW", "design_load": "1 MW",
                                   "tank.recharge_flow": 1, "tank.volume": "5 m3"},
                 change(10, "loops.a.load", "1.5 MW", lasting=47, every=113))
    flow, layers = result("tank_flow"), result("tank_temperature")
    assert np.count_nonzero(np.diff(np.sign(flow[flow != 0]))) > 20
    assert layers.min() > 18 - 1e-4 and layers.max() < result("return_temperature").max() + 1e-4
    assert np.diff(layers).max() < 1e-4


@pytest.mark.parametrize("placement", ["parallel", "series"])
def test_results_stay_put_with_half_the_step_or_twice_the_cells(heatsoak, placement):
    harsh = TANK | {"tank.placement": placement, "chiller.restart": "11 min", "chiller.ramp": "2 min"}
    usual = run(heatsoak, harsh, outage()).loop
    for finer in ({"solver.tolerance": "0.05 K", "solver.max_step": "0.5 s"}, {"tank.cells": 200}):
        loop = run(heatsoak, harsh | finer, outage()).loop
        assert loop["supply_peak_C"] == approx(usual["supply_peak_C"], abs=0.1)
        assert loop["first_over_limit_s"] == approx(usual["first_over_limit_s"], abs=3)
        assert loop["supply_peak_C"] != usual["supply_peak_C"]


@pytest.mark.parametrize("length, doubtful", [(10, False), (2, True)])
def test_a_high_froude_number_is_warned_of(heatsoak, length, doubtful):
    words = arguments(heatsoak, TANK | {"tank.diffuser_height": "0.1 m", "tank.diffuser_length": f"{length} m"})
    review = heatsoak.json("check", *words)
    froude = FLOW_M3_S / length / math.sqrt(9.807 * (1 - 996.24 / 998.60) * 0.1 ** 3)
    assert review["loops"]["a"]["tank_froude"] == approx(froude, rel=0.02)
    assert any("Froude" in warning for warning in review["warnings"]) == doubtful


def test_a_coolant_without_buoyancy_is_warned_of(heatsoak):
    rows = ", ".join(f'("{celsius} C", "1000 kg/m3", "4.2 kJ/(kg K)", "1 mPa s")' for celsius in (5, 60))
    words = arguments(heatsoak, TANK | {"coolant": "even"})
    words[0].write_text(words[0].read_text() + f"coolants = {{ even = {{ table = ({rows}); }}; }};")
    assert "as dense warm as cold" in " ".join(heatsoak.json("check", *words)["warnings"])


def test_the_hand_formula_waits_for_fans_where_there_are_no_chillers(heatsoak):
    loop = steady(heatsoak, {"dry_cooler.restart": "20 s", "site.dry_bulb": "5 C", "site.wet_bulb": "5 C",
                             "tank.efficiency": 0.5}).loop
    assert loop["hand_time_s"] == 50
    assert loop["hand_volume_m3"] == loop["tank_volume_m3"] == approx(50 * FLOW_M3_S / 0.5, rel=1e-3)
