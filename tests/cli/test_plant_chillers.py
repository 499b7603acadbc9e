"""Chillers in a running loop: performance, restarts, trips and staging."""
import numpy as np
import pytest
from plant_bench import CHILLER, TANK, arguments, change, event, outage, run, steady
from pytest import approx

RATED = {"chiller.capacity": "1 MW", "chiller.cop": 4, "chiller.rated_supply": "18 C",
         "chiller.rated_condenser": "35 C", "load": "999.99 kW"}
FIRST = "loops.a.chiller[0]"


def test_a_chiller_reproduces_its_rating_point(heatsoak):
    result = steady(heatsoak, RATED)
    assert result("chiller_power", 5) == approx(250e3, rel=1e-4) and result("supply_temperature", 5) == approx(18)


# The refrigerant condenses 14 K over the air and evaporates 2 K under the water: a rated lift of 33 K.
@pytest.mark.parametrize("settings, share", [
    ({"site.dry_bulb": "45 C"}, 43 / 33),
    ({"chiller.recirculation": "10 K"}, 43 / 33),
    ({"chiller.rated_supply": "8 C"}, 33 / 43 * 279.15 / 289.15),
    ({"chiller.rated_condenser": "45 C"}, 33 / 43),
    ({"site.dry_bulb": "0 C", "site.wet_bulb": "0 C", "chiller.min_lift": "20 K"}, 20 / 33),
    ({"load": "500 kW", "chiller.no_load_power": 0.2}, 0.2 + 0.8 * 0.5),
    ({"load": "200 kW", "chiller.no_load_power": 0.2, "chiller.min_part_load": 0.4}, (0.2 + 0.8 * 0.4) / 2)])
def test_power_goes_with_lift_and_load(heatsoak, settings, share):
    assert steady(heatsoak, RATED | settings)("chiller_power", 5) == approx(250e3 * share, rel=1e-4)


def test_a_derated_chiller_lets_the_supply_rise_until_its_lift_is_small_enough(heatsoak):
    result = steady(heatsoak, RATED | {"load": "900 kW", "chiller.derating": "0.02 /K", "site.dry_bulb": "45 C"})
    assert result("supply_temperature", 5) == approx(18 + 10 - 0.1 / 0.02, abs=0.02)


CURVES = RATED | {"load": "500 kW", "chiller.capacity_curve": "[0.9, 0.02, 0.0, -0.01, 0.0, 0.0001]",
                  "chiller.power_curve": "[0.5, -0.01, 0.0, 0.0, 0.0005, 0.0]",
                  "chiller.part_load_curve": "[0.1, 0.3, 0.6]", "chiller.curve_condenser_range": '["20 C", "40 C"]'}


@pytest.mark.parametrize("highest, x", [("20 C", 18), ("12 C", 12)])
def test_curves_are_held_at_their_range_with_a_warning(heatsoak, highest, x):
    result = steady(heatsoak, CURVES | {"chiller.curve_supply_range": f'["5 C", "{highest}"]'})
    capacity = 1e6 * (0.9 + 0.02 * x - 0.01 * 35 + 0.0001 * x * 35)
    load = 5e5 / capacity
    power = capacity / 4 * (0.5 - 0.01 * x + 0.0005 * 35 ** 2) * (0.1 + 0.3 * load + 0.6 * load ** 2)
    assert result("chiller_power", 5) == approx(power, rel=1e-4)
    assert ("outside the range of its curves" in result.warnings) == (x != 18)


def test_check_counts_chillers_at_their_design_day_capacity(heatsoak):
    two = RATED | {"chiller.count": 2, "pump.standby": 1, "site.dry_bulb": "45 C"}
    for settings, capacity_kW, spare in [({}, 2000, True), ({"chiller.derating": "0.02 /K"}, 1600, False)]:
        loop = heatsoak.json("check", *arguments(heatsoak, two | settings))["loops"]["a"]
        assert (loop["chiller_capacity_kW"], loop["n_plus_1"]) == (approx(capacity_kW), spare)


def test_restarts_are_staggered_and_ramped(heatsoak):
    result = run(heatsoak, TANK | {"chiller.count": 2, "chiller.capacity": "0.6 MW", "chiller.restart": "100 s",
                                   "chiller.stagger": "50 s", "chiller.ramp": "200 s"}, outage())
    assert result.times("chiller_start") == [190, 240]
    assert result("chiller_cooling")[191:291].mean() == approx(0.6e6 * (100 ** 2 + 50 ** 2) / 400 / 100, rel=0.02)
    assert result.loop["cooling_back_s"] == approx(215 + 200 / 1.2, abs=6)


@pytest.mark.parametrize("fault, start", [(outage(60, 20), 80 + 45), (outage(), 90 + 240),
                                          (event(60, "trip", FIRST, 5), 65 + 240)])
def test_a_rapid_restart_follows_only_a_short_loss_of_power(heatsoak, fault, start):
    result = run(heatsoak, TANK | {"chiller.rapid_restart": "45 s", "chiller.rapid_within": "25 s"}, fault)
    assert result.times("chiller_start") == [start]


def test_a_second_restart_waits_for_the_start_to_start_timer(heatsoak):
    result = run(heatsoak, TANK | {"chiller.restart": "60 s", "chiller.start_to_start": "400 s"},
                 outage(60, 1), outage(200, 1))
    assert result.times("chiller_start") == [121, 521]


def test_failed_restarts_end_in_a_lockout_until_restored(heatsoak):
    result = run(heatsoak, TANK | {"chiller.restart": "100 s", "chiller.restart_attempts": 2},
                 event(0, "fail-start", FIRST), outage(), event(500, "restore", FIRST))
    assert result.times("chiller_start_failed") == [190, 290] and result.times("chiller_lockout") == [290]
    assert result.times("chiller_start") == [500]


def test_restarts_fail_as_often_as_they_are_said_to(heatsoak):
    def failed(seed):
        result = run(heatsoak, {"chiller.count": 200, "chiller.capacity": "5 kW", "chiller.restart_failure": 0.3,
                                "duration": "400 s", "seed": seed}, outage())
        return [e["target"] for e in result.summary["events"] if e["kind"] == "chiller_start_failed"]

    assert len(failed(0)) == approx(60, abs=20)  # three deviations
    assert failed(1) == failed(1) != failed(0)


@pytest.mark.parametrize("target, value", [("loops.a.chiller.recirculation", "12 K"), ("site.dry_bulb", "47 C")])
def test_a_hot_condenser_trips_a_chiller_until_the_air_is_cooler(heatsoak, target, value):
    result = run(heatsoak, TANK | {"chiller.condenser_limit": "46 C"}, change(60, target, value, lasting=400))
    assert result.times("chiller_hot_condenser") == approx([60], abs=1)
    assert result.times("chiller_start") == approx([460], abs=1)


BANK = TANK | {"chiller.count": 3, "chiller.capacity": "0.5 MW", "design_load": "1 MW", "load": "0.6 MW",
               "volume": "1 L", "duration": "1 h", "staging.up_delay": "100 s", "staging.down_delay": "200 s"}


def load(at, megawatts, **keys):
    return change(at, "loops.a.load", f"{megawatts} MW", **keys)


@pytest.mark.parametrize("settings, megawatts, starts, stops", [
    ({}, 0.89, [], []), ({}, 0.91, [160], []), ({"staging.up": 0.8}, 0.81, [160], []),
    ({}, 0.41, [], []), ({}, 0.39, [], [260]), ({"staging.down": 0.6}, 0.39, [], [])])
def test_staging_has_thresholds_delays_and_a_dead_band(heatsoak, settings, megawatts, starts, stops):
    result = run(heatsoak, BANK | settings, load(60, megawatts))
    assert result.times("chiller_start") == approx(starts, abs=1)
    assert result.times("chiller_stop") == approx(stops, abs=1)


def test_a_load_that_hovers_about_a_threshold_does_not_chatter(heatsoak):
    result = run(heatsoak, BANK | {"load": "0.85 MW"}, load(60, 0.95, lasting=250, every=500))
    assert result.loop["chiller_starts"] == 1 and result.times("chiller_stop") == []


def test_staging_keeps_its_timers_under_a_load_that_swings(heatsoak):
    result = run(heatsoak, BANK | {"chiller.count": 2, "load": "0.2 MW", "chiller.min_run": "700 s", "duration": "6 h",
                                   "chiller.min_off": "500 s", "output.interval": "1 min", "staging.rotate": "false"},
                 load(60, 0.8, lasting=300, every=610))
    assert result.loop["chiller_starts"] > 8
    for unit in ("[0]", "[1]"):
        starts, stops = result.times("chiller_start", unit), result.times("chiller_stop", unit)
        assert not any(0 <= stop - start < 700 or 0 <= start - stop < 500 for start in starts for stop in stops)


@pytest.mark.parametrize("rotate, used", [("true", 3), ("false", 2)])
def test_rotation_shares_the_running(heatsoak, rotate, used):
    result = run(heatsoak, BANK | {"load": "0.2 MW", "staging.rotate": rotate, "duration": "3 h",
                                   "output.interval": "1 min"}, load(60, 0.7, lasting=900, every=1800))
    started = {e["target"] for e in result.summary["events"] if e["kind"] == "chiller_start"}
    assert len(started | {FIRST}) == used


def test_staging_notices_at_once_that_free_cooling_is_lost(heatsoak):
    result = run(heatsoak, TANK | {"dry_cooler.approach": "6 K", "site.dry_bulb": "5 C", "site.wet_bulb": "5 C"},
                 event(600, "trip", "loops.a.dry_cooler[0]"))
    assert result.times("chiller_start") == approx([660], abs=0.1)


def test_a_trip_is_one_line_of_the_timeline(heatsoak):
    text = heatsoak("run", *arguments(heatsoak, TANK, event(60, "trip", FIRST), outage(900)), "--no-output").stdout
    assert (text.count("tripped"), text.count("utility")) == (1, 1)


def test_a_standby_chiller_replaces_one_that_trips(heatsoak):
    result = run(heatsoak, BANK, event(60, "trip", FIRST))
    assert result.times("chiller_start", "[2]") == approx([160], abs=0.1)


def test_chillers_of_mixed_sizes_share_the_load_in_proportion(heatsoak):
    text = """loops = { a = { supply = "6.67 C"; load = "1.6 MW"; pump = { head = "1 Pa"; };
        chiller = ( { capacity = "0.5 MW"; cop = 2; no_load_power = 0; },
                    { capacity = "1.5 MW"; cop = 5; no_load_power = 0; } ); }; };"""
    assert steady(heatsoak, {}, text=text)("chiller_power", 5) == approx(0.4e6 / 2 + 1.2e6 / 5, rel=1e-4)


@pytest.mark.parametrize("offset, running, supply", [("0.1 K", 1, 18), ("2 K", 0, 19)])
def test_the_first_chiller_waits_for_its_offset(heatsoak, offset, running, supply):
    result = run(heatsoak, CHILLER | {"dry_cooler.approach": "6 K", "site.dry_bulb": "13 C", "site.wet_bulb": "10 C",
                                      "staging.start_offset": offset})
    assert np.all(result("chillers_running") == running)
    assert result("supply_temperature") == approx(supply, abs=0.01)
