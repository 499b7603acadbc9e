"""Dry coolers, towers, economisers, heat export, shared plants and the site's air."""
import math

import pytest
from plant_bench import BARE, CHILLER, STREAM_W_K, arguments, change, event, outage, run, steady
from pytest import approx

# With a set point that cannot be reached, the fans run flat out and the supply shows the approach.
# The closed forms below have a film that does not change with the water's temperature.
DRY = {"dry_cooler.approach": "6 K", "dry_cooler.viscosity_exponent": 0, "supply": "30 C", "limit": "90 C"}
TOWER = {"tower.approach": "4 K", "supply": "20 C", "limit": "90 C"}
LATENT_M3_J = 1.5e-3 / 3.6e6


def supply(heatsoak, settings, *events):
    return run(heatsoak, {"duration": "2 h", "output.interval": "1 h"} | settings, *events)("supply_temperature")[-1]


@pytest.mark.parametrize("settings, expected", [
    (DRY, 41), (DRY | {"dry_cooler.recirculation": "3 K", "dry_cooler.rated_dry_bulb": "38 C"}, 44),
    ({"supply": "30 C", "dry_cooler.leaving": "43 C"}, 43),
    (DRY | {"site.altitude": "2000 m"}, 41),
    (DRY | {"load": "0.5 MW", "design_load": "1 MW"}, 38),
    (TOWER, 29.5), (TOWER | {"tower.exchanger_approach": "3 K"}, 31),
    (TOWER | {"tower.recirculation": "2 K", "tower.rated_wet_bulb": "26 C"}, 31.5),
    ({"tower.leaving": "27 C", "tower.exchanger_approach": "0 K"}, 27)])
def test_coolers_reproduce_their_rating_points(heatsoak, settings, expected):
    assert supply(heatsoak, settings) == approx(expected, abs=0.02)


def crossflow(ua, one, other):
    """The conductance of an unmixed cross-flow coil (Incropera, table 11.3)."""
    least, ratio = min(one, other), min(one, other) / max(one, other)
    return least * -math.expm1((ua / least) ** 0.22 / ratio * math.expm1(-ratio * (ua / least) ** 0.78))


def coil_supply(air_rise=8, fouling=0, air=1, water=1):
    """Rate a coil for the loop's load, and return the supply with its air or water flow scaled."""
    low, high = 1e4, 1e7
    for _ in range(50):
        ua = (low + high) / 2
        low, high = (ua, high) if crossflow(ua, water * STREAM_W_K, 1e6 / air_rise) < water * 1e6 / 16 else (low, ua)
    ua /= (1 + fouling) * (1 / 3 / water ** -0.85 + 2 / 3 / air ** 0.8)
    return 35 + 1e6 / crossflow(ua, STREAM_W_K, air * 1e6 / air_rise) - 10


THIN_AIR = (1 - 2.25577e-5 * 2000) ** 5.2559


@pytest.mark.parametrize("settings, expected", [
    ({"dry_cooler.fouling": 0.5}, coil_supply(fouling=0.5)),
    ({"dry_cooler.fouling": 0.5, "dry_cooler.air_rise": "4 K"}, coil_supply(4, fouling=0.5)),
    ({"site.altitude": "2000 m", "dry_cooler.rated_altitude": "0 m"}, coil_supply(air=THIN_AIR))])
def test_fouling_and_thin_air_cost_degrees(heatsoak, settings, expected):
    assert supply(heatsoak, DRY | settings) == approx(expected, abs=0.05)


@pytest.mark.parametrize("settings, key, clean", [(DRY, "dry_cooler", 41), (TOWER, "tower", 29.5)])
def test_a_larger_bank_does_better(heatsoak, settings, key, clean):
    assert clean - 5 < supply(heatsoak, settings | {f"{key}.design_load": "2 MW"}) < clean - 2


def saturated_J_kg(celsius, pressure):
    vapour = 610.94 * math.exp(17.625 * celsius / (celsius + 243.04))
    return 1006 * celsius + 0.622 * vapour / (pressure - vapour) * (2.501e6 + 1860 * celsius)


def tower_supply(fouling=0, pressure_share=1):
    """Braun's counterflow tower, rated 4 K over a wet-bulb of 24 C, whose air could carry 1.3 times that heat."""
    def air_heat(water, share):
        return (saturated_J_kg(water, 101325 * share) - saturated_J_kg(24, 101325 * share)) / (water - 24)

    rated_air = 1.3e6 / 14
    rated_ua = math.log((1 - 1 / 1.3 * rated_air / STREAM_W_K) / (1 - 1 / 1.3)) / (1 / rated_air - 1 / STREAM_W_K)
    entering = 38
    for _ in range(50):
        heat = air_heat(entering, pressure_share) / air_heat(38, 1)
        air = rated_air * pressure_share * heat
        decay = math.exp(-rated_ua * heat * pressure_share ** 0.6 / (1 + fouling) * (1 / air - 1 / STREAM_W_K))
        entering = 24 + 1e6 * (1 - decay * air / STREAM_W_K) / (air * (1 - decay))
    return entering - 10


@pytest.mark.parametrize("settings, expected", [
    ({"tower.fouling": 0.5}, tower_supply(fouling=0.5)),
    ({"tower.rated_altitude": "0 m", "site.altitude": "2 km"}, tower_supply(pressure_share=THIN_AIR))])
def test_a_tower_off_its_rating(heatsoak, settings, expected):
    assert abs(expected - 28) > 0.1
    assert supply(heatsoak, TOWER | {"tower.exchanger_approach": "0 K"} | settings) == approx(expected, abs=0.03)


def test_a_tower_follows_the_wet_bulb_less_than_one_for_one(heatsoak):
    assert supply(heatsoak, TOWER | {"site.dry_bulb": "45 C"}) == approx(29.5, abs=0.02)
    assert 29.5 - 4 < supply(heatsoak, TOWER, change(0, "site.wet_bulb", "20 C")) < 29.5 - 2


def test_losing_one_unit_of_four_widens_the_difference_by_a_third(heatsoak):
    lost = event(0, "trip", "loops.a.dry_cooler[0]")
    assert supply(heatsoak, DRY | {"dry_cooler.count": 4}, lost) == approx(35 + 16 * 4 / 3 - 10, abs=0.02)


def test_draught_cools_a_little_without_fans(heatsoak):
    result = supply(heatsoak, DRY | {"dry_cooler.still_air": 0.3}, event(0, "trip", "loops.a.dry_cooler[0]"))
    assert result == approx(coil_supply(air=0.3), abs=0.1)


@pytest.mark.parametrize("settings, key", [(DRY, "dry_cooler"), (TOWER, "tower")])
def test_fans_stop_with_their_feed_and_take_time_to_restart(heatsoak, settings, key):
    fans = settings | {f"{key}.count": 2, f"{key}.feed": "utility", f"{key}.restart": "15 s",
                       f"{key}.fan_power": "8 kW"}
    result = run(heatsoak, fans, outage(60, 40))
    assert (result.times("fan_stop"), result.times("fan_start")) == ([60], [115])
    assert [result("fan_power", t) for t in (50, 110, 120)] == approx([8e3, 0, 8e3])
    assert result("free_cooling", 110) == 0
    assert run(heatsoak, fans | {f"{key}.still_air": 0.1}, outage(60, 40))("free_cooling", 110) > 1e5


def test_fans_slow_to_hold_the_set_point_and_their_power_goes_with_the_cube(heatsoak):
    held = DRY | {"supply": f"{coil_supply(air=0.5):.3f} C"}
    assert steady(heatsoak, held)("fan_power", 5) == approx(20e3 * 0.5 ** 3, rel=0.02)
    cycling = steady(heatsoak, held | {"dry_cooler.min_speed": 1})
    assert cycling("fan_power", 5) == approx(20e3 * 16 / (coil_supply(air=0.5) + 10 - 35), rel=0.002)


def test_tower_fans_slow_too(heatsoak):
    easy = TOWER | {"supply": "35 C"}
    cycling = steady(heatsoak, easy | {"tower.min_speed": 1})
    assert steady(heatsoak, easy)("fan_power", 5) < 0.5 * cycling("fan_power", 5)


@pytest.mark.parametrize("above, cooled_K", [("30 C", 0.8 * 11), ("36 C", 0)])
def test_wetted_pads_cool_the_air_and_use_water(heatsoak, above, cooled_K):
    result = steady(heatsoak, DRY | {"dry_cooler.adiabatic": 0.8, "dry_cooler.adiabatic_above": above,
                                     "dry_cooler.cycles": 2, "dry_cooler.rated_dry_bulb": f"{35 - cooled_K} C"})
    assert result("supply_temperature", 5) == approx(41 - cooled_K, abs=0.02)
    assert result("water_use", 5) == approx(1e6 / 8 * cooled_K * LATENT_M3_J * 2, rel=1e-3)


def test_a_tower_evaporates_and_blows_down(heatsoak):
    result = run(heatsoak, TOWER | {"tower.cycles": 3, "tower.latent_share": 1, "duration": "1 h"})
    assert result.loop["water_m3"] == approx(1.5 * 1.5, rel=1e-3)


@pytest.mark.parametrize("settings, named", [({"tower.leaving": "22 C"}, "loops.a.tower.leaving"),
                                             ({"tower.approach": "-1 K"}, "loops.a.tower.approach"),
                                             ({"dry_cooler.leaving": "30 C"}, "loops.a.dry_cooler.leaving"),
                                             ({"dry_cooler.air_rise": "20 K"}, "loops.a.dry_cooler.air_rise")])
def test_an_impossible_rating_is_refused_by_name(heatsoak, settings, named):
    message = heatsoak.refusal("run", *arguments(heatsoak, settings))
    assert "impossible rating" in message and named in message


def test_chillers_trim_what_dry_coolers_leave(heatsoak):
    result = steady(heatsoak, CHILLER | DRY)
    assert result("free_cooling", 5) == approx(1e6 * (40 - 35) / 16, rel=1e-3)
    assert result("chiller_cooling", 5) == approx(1e6 * 11 / 16, rel=1e-3)


def test_the_air_comes_from_the_weather_file(heatsoak):
    heatsoak.write("w.csv", "time,dry_bulb (C),relative_humidity (%)\n"
                   + "".join(f"2020-07-01 {hour:02}:00,{35 if 9 < hour < 18 else 20},40\n" for hour in range(24)))
    result = steady(heatsoak, TOWER | {"site.weather": "w.csv", "site.start": "07-01 13:00"})
    assert result("dry_bulb", 5) == approx(35) and result("wet_bulb", 5) == approx(23.9, abs=0.1)  # ASHRAE chart
    assert result("supply_temperature", 5) == approx(29.45, abs=0.1)


@pytest.mark.parametrize("settings, watts", [({"export.demand": "0.1 MW"}, 1e5), ({}, 0.8 * 3e5),
                                             ({"export.effectiveness": 0.5}, 0.5 * 3e5),
                                             ({"export.temperature": "5 C"}, 1e6), ({"export.temperature": "30 C"}, 0)])
def test_export_is_bounded_by_demand_by_temperature_and_by_the_load(heatsoak, settings, watts):
    result = steady(heatsoak, CHILLER | {"export.demand": "5 MW"} | settings)
    assert result("exported_heat", 5) == approx(watts, rel=1e-4)
    assert result("chiller_cooling", 5) == approx(1e6 - watts, abs=100)


# Towers large enough to hold any set point that the tests ask for.
SHARED = BARE.replace('"35 C"', '"5 C"').replace('"24 C"', '"0 C"') + """
plants = { t = { supply = "29 C"; delta_t = "6 K"; volume = "2 m3"; pump = { head = "1 Pa"; };
                 tower = { design_load = "5 MW"; }; }; };
"""
WATER_COOLED = {"plant": "t", "chiller.condenser": "water", "chiller.capacity": "1.25 MW", "chiller.cop": 5,
                "chiller.rated_supply": "18 C", "chiller.rated_condenser": "29 C", "chiller.no_load_power": 0}


def test_a_plant_takes_the_load_and_the_compressors_work(heatsoak):
    result = steady(heatsoak, WATER_COOLED, text=SHARED)
    assert result("chiller_power", 5) == approx(2e5, rel=1e-4)
    assert result("free_cooling", 5, 1) == approx(1.2e6, rel=1e-4)
    assert result("return_temperature", 5, 1) == approx(35, abs=1e-3)


@pytest.mark.parametrize("plant, economiser, free", [
    (16, {}, 1), (22.25, {}, 0.5), (22.25, {"economiser.approach": "13 K"}, 0.25),
    (22.25, {"economiser.margin": "6 K"}, 0), (29, {}, 0)])
def test_an_economiser_takes_over_by_degrees(heatsoak, plant, economiser, free):
    """Its heat is (return - plant supply) / (rise + approach) of the design load."""
    result = steady(heatsoak, WATER_COOLED | {"economiser.approach": "1.5 K", "plants.t.supply": f"{plant} C"}
                    | economiser, text=SHARED)
    assert result("free_cooling", 5) == approx(free * 1e6, rel=1e-3)
    assert result("chillers_running", 5) == (free < 1)


def test_the_chillers_stop_when_the_economiser_can_carry_the_load(heatsoak):
    result = run(heatsoak, WATER_COOLED | {"economiser.approach": "1.5 K"}, change(60, "plants.t.supply", "15 C"),
                 text=SHARED)
    assert len(result.times("chiller_stop")) == 1 and result("free_cooling", 1800) == approx(1e6, rel=1e-3)
    assert result("supply_temperature") == approx(18, abs=0.01)


def test_loops_share_a_plant_and_suffer_together(heatsoak):
    warm = {"loops.b.supply": "35 C", "loops.b.load": "2 MW", "loops.b.plant": "t", "loops.b.pump.head": "1 Pa",
            "loops.b.economiser.approach": "2 K", "chiller.condenser_limit": "40 C", "duration": "5 min"}
    result = run(heatsoak, WATER_COOLED | warm, event(60, "trip", "plants.t.tower[0]"), text=SHARED)
    assert result("heat", 50, 2) == approx(3.2e6, rel=1e-4)
    assert result.times("chiller_hot_condenser") == approx([result.reaches("supply_temperature", 40, 2)], abs=1)
    assert result("supply_temperature", 300, 1) > 40


def test_nothing_is_rejected_without_condenser_flow(heatsoak):
    result = steady(heatsoak, WATER_COOLED | {"economiser.approach": "1.5 K", "plants.t.supply": "22 C"},
                    event(2, "trip", "plants.t.pump[0]"), text=SHARED)
    assert result("free_cooling", 1) > 0 and result("chiller_cooling", 1) > 0
    assert result("free_cooling", 8) == result("chiller_cooling", 8) == 0


def test_condenser_water_is_reset_with_the_wet_bulb(heatsoak):
    reset = {"plants.t.supply": "10 C", "plants.t.reset.by": "wet-bulb", "plants.t.reset.approach": "20 K",
             "plants.t.reset.highest": "26 C", "plants.t.reset.time": "5 min", "solver.max_step": "2 s"}
    result = run(heatsoak, WATER_COOLED | reset, change(0, "site.dry_bulb", "15 C"),
                 change(0, "site.wet_bulb", "10 C"), text=SHARED)
    assert [result("set_point", t, 1) for t in (0, 300, 1800)] == approx([20, 26 - 6 / math.e, 26], abs=0.03)


def test_a_plant_has_its_own_coolant_load_export_dry_coolers_and_limit(heatsoak):
    text = SHARED.replace('tower = { design_load = "5 MW"; };', """coolant = "pg25"; other_load = "0.3 MW";
        limit = "33 C"; export = { demand = "0.2 MW"; }; dry_cooler = { };""")
    result = run(heatsoak, WATER_COOLED | {"duration": "3 min", "require.supply_limit": "true"},
                 event(60, "trip", "plants.t.dry_cooler[0]"), text=text, verdict="fail")
    assert [result(signal, 50, 1) for signal in ("exported_heat", "free_cooling")] == approx([2e5, 1.3e6], rel=1e-4)
    assert result("flow", 50, 1) == approx(1.5e6 / 6 / 3.99e6, rel=0.01)
    assert "plants.t passed its limit" in result.reasons
