"""The room's air, its air handlers and its rear doors."""
import math

import pytest
from plant_bench import arguments, change, event, outage, run, steady
from pytest import approx

# 100 kW goes to the air. The racks' liquid has its own facility water.
HALL = """
duration = "10 min";
pods = { p = { facility = { supply = "20 C"; }; air_loop = "a"; cdu = { supply = "30 C"; }; gpu = { power = "1000 W"; };
               rack = { count = 10; nodes = 5; gpus_per_node = 8; power = "50 kW"; capture = 0.8; }; }; };
loops = { a = { supply = "18 C"; pump = { head = "1 Pa"; }; chiller = { capacity = "300 kW"; feed = "ups"; }; }; };
"""
HANDLERS = {"room.air_handler.fan_power": "0 W"}
LOST = event(0, "trip", "room.air_handler[*]")
AIR_J_M3_K = 1180


def test_air_handlers_hold_the_set_point_and_their_fans_add_heat(heatsoak):
    result = steady(heatsoak, {"room.temperature": "24 C", "room.air_handler.count": 2, "room.air_handler.capacity":
                               "80 kW", "room.air_handler.fan_power": "3 kW"}, text=HALL)
    assert result("room_temperature") == approx(24) and result("heat", 5) == approx(106e3, rel=1e-4)


def test_an_air_handler_reproduces_its_capacity(heatsoak):
    """Its heat goes with exhaust less water, which is 21 K at the set points."""
    for capacity, expected in [(100, 27), (80, 27 + 21 / 0.8 - 21)]:
        result = steady(heatsoak, HANDLERS | {"room.air_handler.capacity": f"{capacity} kW"}, text=HALL)
        assert result("room_temperature", 5) == approx(expected, abs=0.01)


def test_the_spare_air_handler_covers_for_one_but_not_for_two(heatsoak):
    three = HANDLERS | {"room.air_handler.count": 3, "room.air_handler.capacity": "55 kW", "duration": "3 h",
                        "room.air_rise": "6 K", "output.interval": "1 h"}
    for lost, expected in [("0", 27), ("0-1", 12 + 15 / 0.55)]:
        result = run(heatsoak, three, event(0, "trip", f"room.air_handler[{lost}]"), text=HALL)
        assert result("room_temperature")[-1] == approx(expected, abs=0.02)


def test_air_and_mass_warm_as_two_lumps(heatsoak):
    air, mass, mass_time = 2000 * AIR_J_M3_K, 2e7, 200
    result = run(heatsoak, HANDLERS | {"room.volume": "2000 m3", "room.mass": "20 MJ/K", "room.mass_time": "200 s"},
                 LOST, text=HALL)
    time_constant = mass_time * air / (air + mass)
    for t in (10, 60, 600):
        lead = 1e5 / air * time_constant * -math.expm1(-t / time_constant)
        assert result("room_temperature", t) == approx(27 + (1e5 * t + mass * lead) / (air + mass), abs=0.02)


NO_MASS = HANDLERS | {"room.volume": "10000 m3", "room.mass": "0 J/K"}
RATE_K_S = 1e5 / (10000 * AIR_J_M3_K)


@pytest.mark.parametrize("settings, dark_s", [({}, 30), ({"room.air_handler.restart": "20 s"}, 50),
                                              ({"room.air_handler.feed": "utility"}, 100),
                                              ({"room.air_handler.feed": "ups"}, 0)])
def test_the_room_warms_while_the_fans_are_off(heatsoak, settings, dark_s):
    result = run(heatsoak, NO_MASS | settings, outage(60, 100), text=HALL)
    assert result.summary["room_peak_C"] == approx(27 + RATE_K_S * dark_s, abs=1e-3)


def test_requirements_on_the_room(heatsoak):
    result = run(heatsoak, NO_MASS | {"room.limit": "30 C", "require.room_limit": "true",
                                      "require.rise_rate": "0.4 K/min"}, LOST, text=HALL, verdict="fail")
    assert result.summary["room_first_over_limit_s"] == approx(3 / RATE_K_S, abs=0.1)
    assert "room passed its limit" in result.reasons and f"warmed at {60 * RATE_K_S:.3g} K/min" in result.reasons
    run(heatsoak, NO_MASS | {"room.limit": "40 C", "require.room_limit": "true"}, LOST, text=HALL,
        verdict="inconclusive")


def test_check_finds_a_room_that_is_too_warm_before_any_fault(heatsoak):
    words = arguments(heatsoak, {"room.air_handler.capacity": "70 kW", "room.limit": "30 C"}, text=HALL)
    assert "room: the steady air" in heatsoak("check", *words, status=1).stdout


@pytest.mark.parametrize("doors, expected", [({"room.rear_door.share": 1}, 27),
                                             ({"room.rear_door.share": 0.75}, 6 + 21 / 0.75),
                                             ({"room.rear_door.conductance": "4 kW/K"}, 6 + 25)])
def test_rear_doors_need_no_power(heatsoak, doors, expected):
    assert run(heatsoak, doors, outage(), text=HALL)("room_temperature") == approx(expected, abs=0.01)


def test_rear_doors_need_flow(heatsoak):
    result = run(heatsoak, {"room.rear_door.share": 1, "room.volume": "10000 m3", "room.mass": "0 J/K",
                            "pump.coast_down": 0}, event(0, "trip", "loops.a.pump[0]"), text=HALL)
    assert result("room_temperature", 600) == approx(27 + 600 * RATE_K_S, abs=0.01)


def test_air_handlers_take_what_rear_doors_leave(heatsoak):
    both = HANDLERS | {"room.rear_door.share": 0.75, "duration": "3 h", "output.interval": "1 h"}
    assert run(heatsoak, both, LOST, text=HALL)("room_temperature")[[0, -1]] == approx([27, 34], abs=0.01)


def test_the_room_may_name_its_own_loop(heatsoak):
    other = {"room.loop": "b", "loops.b.supply": "12 C", "loops.b.chiller.count": 1, "loops.b.pump.head": "1 Pa",
             "other_load": "5 kW"}
    result = steady(heatsoak, HANDLERS | other, text=HALL)
    assert [result("heat", 5, loop) for loop in (0, 1)] == approx([5e3, 1e5], rel=1e-4)


def test_chilled_water_is_reset_until_the_air_handlers_are_nearly_open(heatsoak):
    result = steady(heatsoak, HANDLERS | {"room.air_handler.capacity": "150 kW", "reset.highest": "30 C"}, text=HALL)
    assert result("supply_temperature", 5) == approx(39 - 21 / (0.9 * 1.5), abs=0.01)
    assert result("room_temperature", 5) == approx(27, abs=0.01)


def test_a_damp_room_makes_the_supply_sweat(heatsoak):
    result = steady(heatsoak, {"room.dew_point": "20 C"}, change(5, "room.dew_point", "29 C"), text=HALL)
    assert result("pod_dew_point_margin", 2) == approx(10, abs=0.01)
    assert result("pod_dew_point_margin", 6) < 2
