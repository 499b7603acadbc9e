"""A loop's water: its volume, its pumps and how they are arranged."""
import math

import pytest
from plant_bench import BARE, CHILLER, FLOW_M3_S, TANK, WATER_J_M3_K, change, event, outage, run, steady
from pytest import approx

PUMPED = CHILLER | {"pump.head": "200 kPa", "design_load": "1 MW"}
PUMP = "loops.a.pump[0]"

# The same load through a CDU, whose valve passes far less than design flow when the water is this cold.
POD = BARE.replace('load = "1 MW"; ', "") + """
pods = { p = { loop = "a"; cdu = { supply = "40 C"; }; rack = { count = 10; nodes = 10; gpus_per_node = 10; };
               gpu = { power = "1000 W"; }; }; };
"""


@pytest.mark.parametrize("settings, flow", [({}, FLOW_M3_S), ({"design_load": "2 MW"}, 2 * FLOW_M3_S),
                                            ({"supply": "20.5 C", "delta_t": "5 K"}, 2 * FLOW_M3_S),
                                            ({"pump.flow_share": 0.8}, 0.8 * FLOW_M3_S),
                                            ({"pump.control": "speed", "pump.speed": 0.6}, FLOW_M3_S * 0.6 / 0.9)])
def test_flow_and_rise(heatsoak, settings, flow):
    result = steady(heatsoak, CHILLER | settings)
    assert result("flow", 5) == approx(flow, rel=1e-3)
    rise = result("return_temperature", 5) - result("supply_temperature", 5)
    assert rise == approx(1e6 / (flow * WATER_J_M3_K), rel=1e-3)


def test_glycol_needs_more_flow(heatsoak):
    assert steady(heatsoak, CHILLER | {"coolant": "pg25"})("flow", 5) == approx(1e5 / 3.99e6, rel=0.015)


def test_a_stirred_loop_without_cooling_follows_the_closed_form(heatsoak):
    """Two equal lumps: their mean rises steadily, and their difference relaxes from 10 K to 5 K."""
    result = run(heatsoak, CHILLER | {"volume": "20 m3", "mixed_share": 1, "duration": "10 min"},
                 event(0, "trip", "loops.a.chiller[0]"))
    lump = 10 * WATER_J_M3_K
    for t in (100, 600):
        expected = 23 + 1e6 * t / (2 * lump) - (5 + 5 * math.exp(-2e5 * t / lump)) / 2
        assert result("supply_temperature", t) == approx(expected, abs=0.02)


def test_the_supply_pipe_delays_a_loss_of_cooling(heatsoak):
    result = run(heatsoak, CHILLER | {"volume": "20 m3", "mixed_share": 0.1}, event(0, "trip", "loops.a.chiller[0]"))
    plug_s, stirred_s = 9 / FLOW_M3_S, 1 / FLOW_M3_S
    assert result.reaches("supply_temperature", 23) == approx(plug_s + stirred_s * math.log(2), abs=2)


def test_nothing_is_cooled_without_flow(heatsoak):
    result = run(heatsoak, TANK | {"volume": "20 m3", "mixed_share": 1, "pump.coast_down": 0, "duration": "5 min",
                                   "dry_cooler.approach": "6 K", "site.dry_bulb": "15 C"}, event(60, "trip", PUMP))
    assert result("free_cooling", 50) > 0 and result("chiller_cooling", 50) > 0
    for signal in ("flow", "free_cooling", "chiller_cooling", "tank_flow"):
        assert not result(signal)[62:].any()
    assert result("return_temperature", 300) == approx(28 + 240e6 / (10 * WATER_J_M3_K), abs=0.02)


@pytest.mark.parametrize("efficiency", [0.75, 0.5])
def test_pump_power_is_flow_times_head_and_heats_the_water(heatsoak, efficiency):
    result = steady(heatsoak, PUMPED | {"pump.efficiency": efficiency})
    assert result("pump_power", 5) == approx(FLOW_M3_S * 2e5 / efficiency, rel=1e-3)
    assert result("heat", 5) == approx(1e6 + result("pump_power", 5))


def test_a_fixed_loss_does_not_fall_with_speed(heatsoak):
    result = steady(heatsoak, PUMPED | {"pump.control": "speed", "pump.speed": 0.5, "pump.fixed_loss": 0.2})
    rated = FLOW_M3_S * 2e5 / 0.75 / 0.9 ** 3
    assert result("pump_power", 5) == approx(rated * (0.2 + 0.8 * 0.5 ** 3), rel=1e-3)


def test_a_pump_turns_no_slower_than_its_least_speed(heatsoak):
    result = steady(heatsoak, CHILLER | {"pump.flow_share": 0.5, "pump.min_speed": 0.72})
    assert result("flow", 5) == approx(0.8 * FLOW_M3_S, rel=1e-3)


@pytest.mark.parametrize("pump", [{"pump.rated_flow": "20 L/s", "pump.rated_head": "150 kPa"},
                                  {"pump.curve": '(("0 L/s", "200 kPa"), ("20 L/s", "150 kPa"))'}])
def test_a_pump_that_is_too_small_runs_where_the_curves_cross(heatsoak, pump):
    result = steady(heatsoak, PUMPED | pump)
    assert result("flow", 5) == approx(math.sqrt(2e5 / (5e4 / 0.02 ** 2 + 2e5 / FLOW_M3_S ** 2)), rel=1e-3)
    assert "cannot reach the flow" in result.warnings


def test_a_standby_pump_takes_over(heatsoak):
    result = run(heatsoak, CHILLER | {"pump.standby": 1, "pump.coast_down": "4 s", "pump.changeover": "6 s",
                                      "pump.ramp": "10 s", "duration": "40 s"}, event(10, "trip", PUMP))
    assert result.times("pump_start") == [16]
    assert [result("flow", t) / FLOW_M3_S for t in (12, 15, 21, 30)] == approx([0.5, 0, 0.5, 1], abs=0.01)


def test_a_standby_pump_may_fail_to_start(heatsoak):
    result = steady(heatsoak, CHILLER | {"pump.standby": 1, "pump.start_failure": 1}, event(1, "trip", PUMP))
    assert result.times("pump_start_failed") == [3] and result("flow", 10) == 0


def test_one_of_two_duty_pumps_runs_out_along_its_curve(heatsoak):
    """At full speed one gives a rise of (4 - (1.8 q)^2) / 3 / 0.81, against a loss of q^2."""
    two = PUMPED | {"pump.duty": 2}
    checked = steady(heatsoak, two, event(1, "trip", PUMP))("flow", 10)
    assert checked / FLOW_M3_S == approx(math.sqrt(4 / (3 * 0.81 + 1.8 ** 2)), rel=1e-3)
    assert steady(heatsoak, two | {"pump.check_valve": "false"}, event(1, "trip", PUMP))("flow", 10) < 0.7 * checked


@pytest.mark.parametrize("feed, starts", [("ups", []), ("generator", [90]), ("utility", [160])])
def test_a_pump_stops_with_its_feed(heatsoak, feed, starts):
    assert run(heatsoak, CHILLER | {"pump.feed": feed}, outage(60, 100)).times("pump_start") == starts


def test_variable_flow_gives_what_the_valves_take(heatsoak):
    """The facility water leaves the CDU nearly at the pod's 50 C return, so it rises by about 30 K, not 10 K."""
    variable = PUMPED | {"pump.control": "pressure", "pump.held_pressure": 0.4}
    result = steady(heatsoak, variable, text=POD)
    share = result("flow", 5) / FLOW_M3_S
    assert 10 / 32 < share < 0.45
    assert result("pump_power", 5) == approx(result("flow", 5) * 2e5 * (0.4 + 0.6 * share ** 2) / 0.75, rel=2e-3)
    assert steady(heatsoak, variable | {"pump.min_flow": 0.6}, text=POD)("flow", 5) == approx(0.6 * FLOW_M3_S, rel=1e-3)


@pytest.mark.parametrize("opening", [0.9, 0.5])
def test_the_supply_is_reset_until_a_valve_is_nearly_open(heatsoak, opening):
    result = steady(heatsoak, CHILLER | {"reset.highest": "45 C", "reset.opening": opening}, text=POD)
    assert result("pod_valve_opening", 5) == approx(opening, abs=0.01)
    assert result("pod_supply_temperature", 5) == approx(40, abs=0.01) and result("supply_temperature", 5) > 20


def test_low_delta_t_draws_more_flow(heatsoak):
    result = steady(heatsoak, CHILLER | {"achieved_delta_t": "6 K"})
    assert result("flow", 5) == approx(FLOW_M3_S / 0.6, rel=1e-3)
    assert result("return_temperature", 5) == approx(24, abs=0.01)


THREE = {"chiller.count": 3, "chiller.capacity": "0.6 MW", "chiller.primary_head": "1 Pa"}


@pytest.mark.parametrize("pumping, running", [("variable-primary", 2), ("primary-secondary", 3)])
def test_low_delta_t_stages_a_chiller_for_its_flow_alone(heatsoak, pumping, running):
    result = steady(heatsoak, THREE | {"pumping": pumping, "achieved_delta_t": "6 K"})
    assert result("chillers_running", 5) == running and result("supply_temperature", 5) == approx(18, abs=1e-3)


def test_return_water_that_crosses_the_decoupler_warms_the_supply(heatsoak):
    """120 kW/K of chilled water must carry 1 MW, so the return is 8.33 K over the set point."""
    result = steady(heatsoak, THREE | {"chiller.count": 2, "pumping": "primary-secondary", "achieved_delta_t": "6 K"})
    assert result("supply_temperature", 5) == approx(18 + 1e6 / 1.2e5 - 6, abs=0.01)


def test_each_running_chiller_has_its_own_primary_pump(heatsoak):
    result = steady(heatsoak, THREE | {"pumping": "primary-secondary", "chiller.primary_head": "120 kPa"})
    assert result("pump_power", 5) == approx(1.2 * FLOW_M3_S * 1.2e5 / 0.75, rel=1e-3)


@pytest.mark.parametrize("pumping, trips", [("variable-primary", [80]), ("primary-secondary", [])])
def test_only_variable_primary_flow_trips_a_chiller(heatsoak, pumping, trips):
    result = run(heatsoak, CHILLER | {"pumping": pumping, "chiller.min_flow": 0.5, "chiller.low_flow_delay": "20 s",
                                      "pump.ramp": 0, "duration": "5 min"},
                 change(60, "loops.a.pump.flow_share", "0.7"))
    assert result.times("chiller_low_flow") == approx(trips, abs=1)
