"""Dry coolers and towers: rating points, viscosity, evaporation and frost."""
import math

import pytest
from plant_bench import BARE, FLOW_M3_S, arguments, steady
from pytest import approx

FLAT_OUT = {"supply": "1 C", "limit": "90 C", "site.dry_bulb": "20 C", "site.wet_bulb": "15 C"}


def coil_conductance_W_K(flow_share, fan_speed):
    """A crossflow coil of 150 kW/K, a third of whose resistance is the water's, with 120 kW/K of air."""
    water_W_K, air_W_K = 1e5 * flow_share, 1.2e5 * fan_speed
    least_W_K, ratio = min(water_W_K, air_W_K), min(water_W_K, air_W_K) / max(water_W_K, air_W_K)
    units = 1.5e5 / (flow_share ** -0.85 / 3 + 2 * fan_speed ** -0.8 / 3) / least_W_K
    return least_W_K * (1 - math.exp(units ** 0.22 / ratio * math.expm1(-ratio * units ** 0.78)))


def point(flow_share, fan_speed, air="dry_bulb", warmer_K=0):
    leaving_C = 40 - 20 * coil_conductance_W_K(flow_share, fan_speed) / (1e5 * flow_share) + warmer_K
    return (f'{{ entering = "40 C"; leaving = "{leaving_C} C"; {air} = "20 C"; fan_speed = {fan_speed}; '
            f'flow = "{flow_share * FLOW_M3_S * 1.003} m3/s"; }}')


def rated(*points, kind="dry_cooler"):
    return BARE.replace("pump =", f"{kind} = {{ rating = ({', '.join(points)}); }}; pump =")


def test_several_points_predict_a_speed_that_is_not_among_them(heatsoak):
    text = rated(point(1, 1), point(0.5, 0.3), point(1.2, 0.5))
    done = steady(heatsoak, FLAT_OUT | {"dry_cooler.max_speed": 0.7, "dry_cooler.viscosity_exponent": 0}, text=text)
    assert done("return_temperature", at=0) == approx(20 + 1e6 / coil_conductance_W_K(1, 0.7), abs=0.1)
    assert done("fan_speed", at=0) == approx(0.7) and done("fan_power", at=0) == approx(20e3 * 0.7 ** 3)


@pytest.mark.parametrize("kind, air", [("dry_cooler", "dry_bulb"), ("tower", "wet_bulb")])
def test_one_point_is_met_exactly_and_points_that_disagree_are_named(heatsoak, kind, air):
    alone = heatsoak.json("check", *arguments(heatsoak, FLAT_OUT, text=rated(point(1, 0.6, air), kind=kind)))
    assert [rating["misfit"] for rating in alone["ratings"]] == approx([0], abs=1e-6)
    both = steady(heatsoak, FLAT_OUT, text=rated(point(1, 0.6, air), point(1, 0.6, air, warmer_K=3), kind=kind))
    assert "rating[1]: the fit leaves the water 1.5 K colder" in both.warnings


def test_points_at_low_speeds_alone_get_a_warning(heatsoak):
    assert "flat out is a guess" in steady(heatsoak, FLAT_OUT, text=rated(point(1, 0.2))).warnings


@pytest.mark.parametrize("warmer_K, settings, words", [
    (0, {"dry_cooler.approach": "5 K"}, "give this or `rating`"), (15, {}, "impossible rating"),
    (0, {"dry_cooler.rated_coolant": "oil"}, "oil")])
def test_ratings_that_cannot_be_used_are_refused(heatsoak, warmer_K, settings, words):
    text = rated(point(1, 1, warmer_K=warmer_K))
    assert words in heatsoak("check", *arguments(heatsoak, settings, text=text), status=2).stderr


def test_a_thicker_coolant_costs_the_film_what_its_exponent_says(heatsoak):
    """Against water's 0.653 mPa s at 40 C, 3 mPa s doubles the film's third of the resistance, as fouling would."""
    thick = 'coolants = { thick = { table = (("0 C", "1000 kg/m3", "4 kJ/(kg K)", "3 mPa s")); }; };'
    text = thick + 'loops = { a = { coolant = "thick"; load = "1 MW"; pump = { head = "1 Pa"; }; }; };'
    base = FLAT_OUT | {"dry_cooler.approach": "10 K"}
    clean, for_water, fouled = (steady(heatsoak, base | more, text=text)("supply_temperature", at=0) for more in (
        {}, {"dry_cooler.rated_coolant": "water"}, {"dry_cooler.fouling": ((3 / 0.653) ** 0.45 - 1) / 3}))
    assert for_water == approx(fouled, abs=0.02) and for_water > clean + 1


def test_cold_glycol_conducts_less(heatsoak):
    cold = {"supply": "-25 C", "coolant": "pg50", "site.dry_bulb": "-20 C", "site.wet_bulb": "-20 C",
            "dry_cooler.rated_dry_bulb": "35 C"}
    thick, ideal = (steady(heatsoak, cold | more)("supply_temperature", at=0)
                    for more in ({}, {"dry_cooler.viscosity_exponent": 0}))
    assert thick > ideal + 1


def evaporated_share(heatsoak, dry_bulb_C, wet_bulb_C, **more):
    """Of the heat. With 50 cycles the blowdown is a 49th of the evaporation."""
    settings = {"supply": "30 C", "limit": "40 C", "site.dry_bulb": f"{dry_bulb_C} C", "site.wet_bulb": f"{wet_bulb_C} C",
                "tower.rated_wet_bulb": "24 C", "tower.cycles": 50} | {f"tower.{key}": value for key, value in more.items()}
    return steady(heatsoak, settings).loop["water_m3"] / 10 * 49 / 50 * 997 * 2.43e6 / 1e6


def test_a_tower_evaporates_more_in_july_than_in_january(heatsoak):
    """Air saturated at 0 C leaves saturated at 30 to 40 C, with 23.4 to 45.1 g/kg more vapour for 90.3 to 156.7 kJ/kg.
    Air that is warmer than the water heats it, so evaporation takes more than the whole load."""
    assert 0.0234 * 2430 / 90.3 < evaporated_share(heatsoak, 0, 0) < 0.0451 * 2430 / 156.7
    assert evaporated_share(heatsoak, 42, 22) > 1
    assert evaporated_share(heatsoak, 0, 0, latent_share=1) == approx(1.5 * 997 * 2.43 / 3600)


def test_a_year_counts_the_hours_under_the_freezing_point(heatsoak):
    rows = "".join(f"2023-01-01 {hour:02}:00,{-5 if 3 <= hour < 9 else 5}\n" for hour in range(24))
    weather = heatsoak.write("frost.csv", "time,dry bulb (C)\n" + rows)
    hours = [heatsoak.json("year", *arguments(heatsoak, {"coolant": coolant, "dry_cooler.count": 1, "site.weather": weather}),
                           "--no-output")["loops"]["a"]["below_freezing_hours"] for coolant in ("water", "pg25")]
    assert hours == approx([6, 0], abs=1)
