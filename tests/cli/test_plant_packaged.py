"""Chillers as their datasheets give them: coils, tables, delays and limits, and staging to fit the load."""
import csv

import pytest
from plant_bench import BARE, CHILLER, FLOW_M3_S, TANK, WATER_J_M3_K, arguments, change, event, outage, run, steady
from pytest import approx

RATED = {"chiller.capacity": "1 MW", "chiller.rated_supply": "18 C", "chiller.rated_condenser": "35 C",
         "load": "999.99 kW"}
LONG = {"volume": "200 m3"}


def with_chillers(groups):
    return BARE.replace("pump =", f"chiller = ({groups}); pump =")


@pytest.mark.parametrize("cop, power_kW", [("0.7 kW/ton", 0.7 * 1000 / 3.51685), ("12 EER", 3412.14 / 12)])
def test_efficiency_in_american_units(heatsoak, cop, power_kW):
    assert steady(heatsoak, RATED | {"chiller.cop": cop})("chiller_power", 5) == approx(1e3 * power_kW, rel=1e-4)
    assert "cop" in heatsoak.refusal("run", *arguments(heatsoak, {"chiller.cop": "0 kW/ton"}))


@pytest.mark.parametrize("given, design_load_kW", [({}, 1000), ({"delta_t": "8 K"}, 1600)])
def test_a_loop_by_its_design_flow(heatsoak, given, design_load_kW):
    settings = CHILLER | given | {"flow": f"{2 * FLOW_M3_S} m3/s"}
    result = steady(heatsoak, settings)
    assert result("flow", 5) == approx(2 * FLOW_M3_S, rel=1e-6)
    assert result("return_temperature", 5) == approx(18 + 5, abs=0.01)
    loop = heatsoak.json("check", *arguments(heatsoak, settings))["loops"]["a"]
    assert loop["design_load_kW"] == approx(design_load_kW, rel=0.002)


def test_flow_rise_and_load_must_agree(heatsoak):
    three = {"flow": f"{FLOW_M3_S} m3/s", "delta_t": "8 K", "design_load": "1 MW"}
    assert "leave one of the three out" in heatsoak.refusal("run", *arguments(heatsoak, three))


TABLE = {"chiller.capacity_table": '(("10 C", "30 C", "800 kW"), ("10 C", "40 C", "600 kW"), '
                                   '("20 C", "30 C", "1000 kW"), ("20 C", "40 C", "900 kW"))'}


@pytest.mark.parametrize("supply, air, capacity_kW, beyond", [
    (10, 30, 800, False), (18, 35, 0.2 * 700 + 0.8 * 950, False), (20, 45, 850, True), (25, 20, 1000, False)])
def test_a_capacity_table_is_interpolated_and_only_its_falls_go_on(heatsoak, supply, air, capacity_kW, beyond):
    settings = TABLE | {"supply": f"{supply} C", "limit": "30 C", "site.dry_bulb": f"{air} C", "site.wet_bulb": "15 C",
                        "load": "1.2 MW", "tank.volume": "20 m3"}
    result = run(heatsoak, settings | {"duration": "60 s"})
    assert result("chiller_cooling", 50) == approx(1e3 * capacity_kW, rel=1e-4)
    assert ("capacity table" in result.warnings) == beyond


def test_a_capacity_table_must_be_a_full_grid(heatsoak):
    table = {"chiller.capacity_table": '(("10 C", "30 C", "800 kW"), ("20 C", "40 C", "900 kW"))'}
    assert "water at 10 C with a condenser at 40 C has 0" in heatsoak.refusal("run", *arguments(heatsoak, table))


@pytest.mark.parametrize("part_load", [0.05, 0.15, 0.6, 1.02, 1.5])
def test_an_energyplus_record_keeps_its_part_load_ratios(heatsoak, reference_data, part_load):
    """The equations are those of Chiller:Electric:EIR in the EnergyPlus Engineering Reference."""
    with open(reference_data / "equipment" / "chillers.csv") as file:
        record = next(row for row in csv.DictReader(file) if row["condenser"] == "air")
    record |= {"plr_min": 0.1, "plr_min_unload": 0.25, "plr_max": 1.05}
    curve = {name: [float(record[f"{name}_{i + 1}"]) for i in range(count)]
             for name, count in (("capft", 6), ("eirft", 6), ("eirfplr", 3))}
    x, y = float(record["chw_leaving_max_C"]), float(record["cond_entering_max_C"])
    capft, eirft = (sum(c * term for c, term in zip(curve[name], (1, x, x * x, y, y * y, x * y)))
                    for name in ("capft", "eirft"))
    capacity_W = float(record["ref_capacity_W"]) * capft
    carried = min(part_load, record["plr_max"])
    unloaded = max(carried, record["plr_min_unload"])
    power_W = (capacity_W / float(record["ref_cop"]) * eirft * min(carried / record["plr_min"], 1)
               * sum(c * unloaded ** i for i, c in enumerate(curve["eirfplr"])))
    chiller = {"capacity": record["ref_capacity_W"] + " W", "cop": record["ref_cop"], "capacity_curve": curve["capft"],
               "power_curve": curve["eirft"], "part_load_curve": curve["eirfplr"], "condenser_limit": "70 C",
               "curve_supply_range": f'["0 C", "{x} C"]', "curve_condenser_range": f'["0 C", "{y} C"]',
               "min_part_load": record["plr_min"],
               "min_unloading": record["plr_min_unload"], "max_part_load": record["plr_max"]}
    result = steady(heatsoak, {f"chiller.{key}": value for key, value in chiller.items()}
                    | {"supply": f"{x} C", "site.dry_bulb": f"{y} C", "load": f"{part_load * capacity_W} W"})
    assert (result("chiller_cooling", 5), result("chiller_power", 5)) == approx(
        (carried * capacity_W, power_W), rel=1e-4)


@pytest.mark.parametrize("settings, cooling_W, power_W", [
    ({"load": "2 MW", "chiller.max_part_load": 1.1}, 1.1e6, 1.1 * 250e3),
    ({"load": "200 kW", "chiller.min_unloading": 0.5}, 0.2e6, 0.5 * 250e3)])
def test_part_load_ratios(heatsoak, settings, cooling_W, power_W):
    result = steady(heatsoak, RATED | {"chiller.cop": 4, "chiller.no_load_power": 0, "tank.volume": "20 m3"} | settings)
    assert (result("chiller_cooling", 5), result("chiller_power", 5)) == approx((cooling_W, power_W), rel=1e-4)


PAIR = TANK | {"chiller.count": 2, "chiller.start_delay": "200 s"}


def test_a_start_delay_holds_up_an_idle_machine_and_not_a_restart(heatsoak):
    assert run(heatsoak, PAIR, event(60, "trip", "loops.a.chiller[0]")).times("chiller_start") == [60 + 60 + 200]
    assert run(heatsoak, PAIR | {"chiller.restart": "50 s"}, outage()).times("chiller_start") == [90 + 50]


def test_all_chillers_can_be_started_after_an_outage_and_the_spare_is_shed(heatsoak):
    result = run(heatsoak, PAIR | {"chiller.restart": "50 s", "staging.after_outage": "all", "duration": "1 h"},
                 outage())
    assert result.times("chiller_start") == [90 + 50, 90 + 200]
    assert len(result.times("chiller_stop")) == 1 and result("chillers_running", 3600) == 1


def test_they_are_all_started_although_the_one_in_use_trips_with_the_outage(heatsoak):
    settings = PAIR | {"chiller.restart": "50 s", "staging.after_outage": "all", "staging.up_delay": "10 min"}
    result = run(heatsoak, settings, outage(), event(60, "trip", "loops.a.chiller[0]"))
    assert result.times("chiller_start") == [90 + 200]


def test_a_chiller_on_the_utility_gives_way_to_one_on_the_generator(heatsoak):
    text = with_chillers('{ capacity = "1.5 MW"; feed = "utility"; }, { capacity = "1.5 MW"; restart = "10 s"; }')
    assert run(heatsoak, LONG, outage(), text=text).times("chiller_start", "chiller[1]") == approx([90 + 60], abs=0.02)


def test_the_hand_formula_goes_by_the_boards_own_steps_of_load(heatsoak):
    text = BARE + 'power = { boards = { A = { load_step_time = "120 s"; }; }; };'
    loop = steady(heatsoak, TANK | {"chiller.board": "A", "chiller.load_step": 3}, text=text).loop
    assert loop["hand_time_s"] == 30 + 2 * 120 + 240


def test_a_limit_that_is_not_set_reads_as_none(heatsoak):
    assert "max_flow none (1.5)" in " ".join(heatsoak("check", *arguments(heatsoak, CHILLER, outage())).stdout.split())


def test_flow_beyond_a_chillers_maximum_goes_by_uncooled_and_calls_another(heatsoak):
    """One machine could carry the load, but passes only 0.8 of the flow."""
    pair = CHILLER | LONG | {"chiller.count": 2, "chiller.capacity": "0.8 MW", "chiller.max_flow": 1,
                             "design_load": "1 MW", "load": "0.5 MW"}
    result = run(heatsoak, pair, event(60, "trip", "loops.a.chiller[0]"))
    assert result("chillers_running", 30) == 2
    assert result("chiller_cooling", 100) == approx(0.8 * 0.5e6, rel=1e-3)


@pytest.mark.parametrize("limit, starts", [("28.5 C", [60 + 1 + 240]), ("27.5 C", [])])
def test_a_chiller_will_not_restart_on_water_that_is_too_warm(heatsoak, limit, starts):
    result = run(heatsoak, CHILLER | LONG | {"chiller.restart_limit": limit}, event(60, "sag", "utility", 1))
    assert result.times("chiller_start") == starts
    assert result.times("chiller_warm_water") == ([] if starts else [301])


def test_it_restarts_once_the_water_has_cooled(heatsoak):
    cooling = TANK | {"chiller.restart_limit": "25 C", "volume": "1 L", "tank.volume": "100 m3"}
    result = run(heatsoak, cooling, event(60, "sag", "utility", 1), change(600, "loops.a.load", "0.5 MW"))
    assert result.times("chiller_start") == approx([600], abs=1)


def test_a_standby_that_bears_warmer_water_is_called_in_its_place(heatsoak):
    text = with_chillers('{ capacity = "1.5 MW"; restart_limit = "25 C"; }, { capacity = "1.5 MW"; }')
    result = run(heatsoak, LONG, event(60, "sag", "utility", 1), text=text)
    assert result.times("chiller_start", "chiller[1]") == approx([301 + 60], abs=0.02)


UNEQUAL = with_chillers('{ capacity = "3 MW"; }, { capacity = "0.5 MW"; }')


@pytest.mark.parametrize("load_MW, running_MW", [(0.2, 0.5), (1, 3), (3, 3.5)])
def test_unequal_machines_start_staged_to_fit_the_load(heatsoak, load_MW, running_MW):
    settings = {"load": f"{load_MW} MW", "duration": "10 s"}
    tripped = [run(heatsoak, settings, event(5, "trip", f"loops.a.chiller[{i}]"), text=UNEQUAL).times("chiller_trip")
               for i in range(2)]
    assert 3 * len(tripped[0]) + 0.5 * len(tripped[1]) == running_MW


def test_a_small_machine_takes_over_from_a_large_one_without_a_gap(heatsoak):
    result = run(heatsoak, {"duration": "2 h", "volume": "1 L", "chiller[1].start_delay": "20 min"},
                 change(0, "loops.a.load", "0.2 MW"), text=UNEQUAL)
    [started], [stopped] = result.times("chiller_start", "chiller[1]"), result.times("chiller_stop", "chiller[0]")
    assert started == approx(600 + 1200, abs=1) and stopped > started + 120
    assert result("supply_temperature") == approx(18, abs=1e-3)


# Two machines, whose coils together carry the load at 6 C.
PACKAGED = LONG | {"chiller.count": 2, "chiller.capacity": "1.2 MW", "chiller.ramp": 0, "site.dry_bulb": "6 C",
                   "site.wet_bulb": "2 C", "chiller.free_cooling.design_load": "1 MW",
                   "chiller.free_cooling.fan_power": "30 kW"}


def test_coils_reproduce_their_rating_with_the_compressors_off(heatsoak):
    result = steady(heatsoak, PACKAGED)
    assert (result("free_cooling", 5), result("fan_power", 5)) == approx((1e6, 30e3), rel=1e-3)
    assert result("chillers_running", 5) == 0


@pytest.mark.parametrize("settings, share", [({"site.dry_bulb": "17 C"}, 0.5), ({"site.dry_bulb": "30 C"}, 0),
                                             ({"chiller.free_cooling.recirculation": "11 K"}, 0.5),
                                             ({"chiller.free_cooling.rated_dry_bulb": "-5 C",
                                               "chiller.free_cooling.approach": "23 K"}, 22 / 33)])
def test_the_compressors_take_what_the_coils_leave(heatsoak, settings, share):
    """At design flow a coil's heat goes with its return less the air, and a little with the air's density."""
    result = steady(heatsoak, PACKAGED | settings)
    assert (result("free_cooling", 5), result("chiller_cooling", 5)) == approx(
        (share * 1e6, (1 - share) * 1e6), abs=25e3)


def test_a_packaged_machine_trips_and_restarts_as_one(heatsoak):
    """While it is isolated, the other's coil has all the water. While it restarts, half goes by uncooled."""
    result = run(heatsoak, PACKAGED, event(60, "trip", "loops.a.chiller[0]", 300))
    one = steady(heatsoak, PACKAGED | {"chiller.count": 1, "chiller.free_cooling.design_load": "0.5 MW"})
    assert one("free_cooling", 5) > 0.55e6
    assert [result("free_cooling", t) for t in (100, 590, 620)] == approx(
        [one("free_cooling", 5), 0.5e6, 1e6], rel=1e-3)
    assert result.times("fan_stop") == [60] and result.times("fan_start") == [360 + 240]


@pytest.mark.parametrize("air_C, out", [(0, "()"), (17, "()"), (17, "loops.a.chiller[1]")])
def test_machines_written_one_by_one_have_their_coils_side_by_side(heatsoak, air_C, out):
    machine = '{{ count = {}; capacity = "0.4 MW"; free_cooling = {{ approach = "12 K"; }}; }}'
    settings = {"site.dry_bulb": f"{air_C} C", "site.wet_bulb": "-1 C", "out_of_service": out}
    whole, apart = (steady(heatsoak, settings, text=with_chillers(", ".join(map(machine.format, counts))))
                    for counts in ([4], [1, 2, 1]))
    for signal in "free_cooling", "fan_power":
        assert apart(signal, 5) == approx(whole(signal, 5), rel=1e-6) and whole(signal, 5) > 0


def test_an_outage_in_winter_is_ridden_until_the_machines_restart(heatsoak):
    settings = PACKAGED | {"volume": "0.1 m3", "tank.volume": "20 m3", "limit": "19 C"}
    loop = run(heatsoak, settings, outage()).loop
    assert loop["cooling_back_s"] == approx(60 + 30 + 240, abs=0.1)
    assert loop["ride_through_s"] == approx(0.8 * 20 / FLOW_M3_S, rel=0.02)
    assert loop["margin_s"] == approx(loop["ride_through_s"] - 270, abs=10)


def test_coils_are_for_air_cooled_machines(heatsoak):
    words = arguments(heatsoak, PACKAGED | {"chiller.condenser": "water"})
    assert "with `free_cooling` coils is air-cooled" in heatsoak.refusal("run", *words)


ROOF = BARE.replace("pump =", 'plant = "roof"; economiser = { approach = "2 K"; }; pump =') + """
plants = { roof = { supply = "15 C"; coolant = "pg25"; volume = "0.1 m3"; pump = { head = "1 Pa"; };
                    chiller = { capacity = "1.5 MW"; ramp = 0; }; }; };"""


def test_a_shared_plant_with_chillers_serves_a_loop_through_its_exchanger(heatsoak):
    result = run(heatsoak, {"volume": "0.1 m3", "tank.efficiency": 0.99, "limit": "19 C"}, outage(), text=ROOF)
    assert (result("supply_temperature", 30), result("chiller_cooling", 30, 1)) == approx((18, 1e6), rel=1e-4)
    assert result.times("chiller_start", "plants.roof") == [330]
    assert result.loop["hand_volume_m3"] == approx(1e6 * 270 / (WATER_J_M3_K * 10 * 0.99), rel=0.005)


def test_its_loops_margins_wait_for_those_chillers(heatsoak):
    loop = run(heatsoak, {"volume": "0.1 m3", "tank.volume": "20 m3", "limit": "19 C"}, outage(), text=ROOF).loop
    assert loop["ride_through_s"] == approx(0.8 * 20 / FLOW_M3_S, rel=0.03)
    assert loop["margin_s"] == approx(loop["ride_through_s"] - 270, abs=15)


@pytest.mark.parametrize("settings, fault, path", [
    ({"chiller.count": 2, "tank.volume": "3 m3"}, event(60, "trip", "loops.a.chiller[0]"), "chiller.start_delay"),
    ({"tank.volume": "8 m3", "power.load_step_time": "100 s"}, outage(), "chiller.load_step"),
    ({"supply": "38 C", "limit": "40 C", "tank.volume": "20 m3"}, outage(), "chiller.restart_limit"),
    ({"design_load": "4 MW", "limit": "19 C", "tank.volume": "0 m3"}, outage(1e6), "chiller.max_flow")])
def test_the_new_best_cases_are_tried_at_their_typical_values(heatsoak, settings, fault, path):
    result = run(heatsoak, TANK | {"require.supply_limit": "true", "duration": "1 h"} | settings, fault, verdict="pass")
    assert f"loops.a.{path}" in [each["path"] for each in result.summary["overturned_by"]]


@pytest.mark.parametrize("max_flow, spares", [(1.2, 1), (0.8, 0)])
def test_a_spare_chiller_must_pass_the_flow_too(heatsoak, max_flow, spares):
    settings = {"chiller.count": 2, "chiller.capacity": "1.1 MW", "chiller.max_flow": max_flow, "pump.standby": 1}
    loop = heatsoak.json("check", *arguments(heatsoak, settings))["loops"]["a"]
    assert (loop["spare_chillers"], loop["n_plus_1"]) == (spares, spares == 1)
