"""CDUs: their exchangers and valves, how they are placed, and the water or air that cools them."""
import math

import numpy as np
import pytest
from pod_bench import (BENCH, FLOW, HEAT_W, PUMP_W, counterflow_W_K, event, open_valve_supply_C, pumps, run, scenario)
from pytest import approx

WIDE_OPEN = "cdu = { valve = { opening = 1; }; };"
THREE_HALVES = """cdu = { count = 3; redundant = 1;
    rating = { capacity = "8 kW"; flow = "12 L/min"; facility_flow = "12 L/min"; }; };"""
NO_FACILITY = "\n".join(line for line in BENCH.splitlines() if "facility = " not in line)


def faults(heatsoak, pod, **options):
    return " ".join(heatsoak("check", scenario(heatsoak, pod, **options), status=1).stdout.split())


def test_a_cdu_meets_its_rating(heatsoak):
    ran = run(heatsoak, WIDE_OPEN)
    assert ran.pod_supply_temperature == approx(20 + 5 * HEAT_W / 16e3)
    assert ran.pod_cdu_heat == approx(HEAT_W)


@pytest.mark.parametrize("film_exponent", [0, 0.8])
def test_less_facility_water_widens_the_approach(heatsoak, film_exponent):
    ran = run(heatsoak, 'facility = { flow = "12 L/min"; supply = "15 C"; }; cdu = { valve = { opening = 1; };'
              f"film_exponent = {film_exponent}; }};")
    assert ran.pod_supply_temperature == approx(
        open_valve_supply_C(counterflow_W_K(cold=0.5, film_exponent=film_exponent), 15))


def test_the_facility_coolant_counts_by_the_heat_that_it_carries(heatsoak):
    thin = 'coolants = { thin = { table = (("0 C", "1000 kg/m3", "2 kJ/(kg K)", "1 mPa s")); }; };'
    ran = run(heatsoak, 'facility = { coolant = "thin"; flow = "48 L/min"; };'
              'cdu = { rating = { facility_flow = "48 L/min"; }; valve = { opening = 1; }; };',
              event(0, "set", "facility.flow", value="24 L/min"), top=thin + 'duration = "1 h";')
    assert ran.pod_supply_temperature[-1] == approx(open_valve_supply_C(counterflow_W_K(cold=0.5)), abs=0.01)


def test_facility_water_left_unsized_is_what_the_datasheet_asks_for(heatsoak):
    ran = run(heatsoak, 'facility = { supply = "20 C"; };'
              'cdu = { rating = { facility_flow = "60 L/min"; }; valve = { opening = 1; }; };', base=NO_FACILITY)
    assert ran.pod_supply_temperature == approx(20 + 5 * HEAT_W / 16e3)


def test_deltas_four_published_points_are_fitted_within_four_per_cent(heatsoak):
    path = heatsoak.write("delta.cfg", 'pods = { main = { facility = {}; cdu = { preset = "delta-gocool-1500"; };'
                          'rack = { preset = "gb200-nvl72"; count = 8; }; }; };')
    misfits = [point["misfit"] for point in heatsoak.json("check", path)["ratings"]]
    assert len(misfits) == 4 and max(map(abs, misfits)) < 0.04


def test_the_valve_holds_the_supply_and_follows_its_set_point(heatsoak):
    ran = run(heatsoak, "", event(60, "set", "facility.supply", value="23 C", over=100),
              event(300, "set", "cdu.supply", value="33 C"))
    assert ran.pod_supply_temperature[:300] == approx(30, abs=0.02)
    assert ran.pod_supply_temperature[-1] == approx(33, abs=0.01)
    assert ran.pod_valve_opening[0] == approx(HEAT_W / (10 + HEAT_W / 1600) / counterflow_W_K())


def test_a_valve_takes_its_stroke_time(heatsoak):
    ran = run(heatsoak, "cdu = { valve = { stroke = 100; opening = 1; }; };",
              event(10, "set", "cdu.valve.opening", value="0.5"))
    assert ran.pod_valve_opening == approx(np.interp(ran.time, [10, 60], [1, 0.5]), abs=0.005)


@pytest.mark.parametrize("feed, moves", [("ups", True), ("utility", False)])
def test_a_valve_without_power_stays_where_it_is(heatsoak, feed, moves):
    ran = run(heatsoak, 'cdu = { valve = { feed = "%s"; }; };' % feed, '{ do = "trip"; target = "utility"; }',
              event(10, "set", "gpu.load", value="0.5"))
    assert (np.ptp(ran.pod_valve_opening) > 0) == moves


def test_the_supply_is_kept_over_the_dew_point(heatsoak):
    ran = run(heatsoak, 'cdu = { dew_point_margin = "3 K"; };',
              '{ at = 60; do = "set"; target = "room.dew_point"; value = "31 C"; }')
    assert ran.pod_supply_temperature[[0, -1]] == approx([30, 34], abs=0.01)
    assert ran.pod_dew_point_margin[[0, -1]] == approx([18, 3], abs=0.01)
    assert ran.pod["dew_point_margin_K"] == approx(-1, abs=0.01)
    assert "dew point" in ran.warnings


def test_a_supply_that_the_dew_point_overrules_is_pointed_out(heatsoak):
    assert "held at 31 C" in run(heatsoak, top='room = { dew_point = "29 C"; };').warnings


@pytest.mark.parametrize("volume, mixed_share", [(24, 0.2), (48, 0.5), (24, 1)])
def test_the_supply_pipe_delays_and_smears_a_step(heatsoak, volume, mixed_share):
    ran = run(heatsoak, f'volume = "{volume} L"; mixed_share = {mixed_share}; cdu = {{ valve = {{ stroke = 0; }}; }};',
              event(10, "set", "cdu.supply", value="31 C"))
    plug_s, stirred_s = 1.25 * volume * (1 - mixed_share), 1.25 * volume * mixed_share
    assert ran.pod_supply_temperature == approx(31 - np.exp(-np.maximum(ran.time - 10 - plug_s, 0) / stirred_s),
                                                abs=0.05)


def test_n_plus_one_cdus_survive_losing_one(heatsoak):
    ran = run(heatsoak, THREE_HALVES, event(60, "trip", "cdu[1]"))
    assert ran.pod_pump_speed[[0, -1]] == approx([0.9 * ((3 + (2 / 3) ** 2) / 4) ** 0.5, 0.9])
    assert ran.pod_flow[-1] == approx(FLOW)
    assert ran.pod_supply_temperature[-1] == approx(30, abs=0.01)
    assert ran.summary["gpu_peak_C"] < 62


def test_check_shows_what_losing_a_cdu_does_to_the_approach(heatsoak):
    pod = heatsoak.json("check", scenario(heatsoak, THREE_HALVES))["pods"]["main"]
    assert (pod["cdus"], pod["standby_pumps"], pod["approach_K"]) == approx((3, 0, 10))
    assert pod["least_approach_K"] == approx(open_valve_supply_C(1.5 * counterflow_W_K(2 / 3, 2 / 3), 0))
    assert pod["least_approach_one_lost_K"] == approx(5 * HEAT_W / 16e3)


def test_flow_reverses_through_a_lost_cdu_without_check_valves(heatsoak):
    ran = run(heatsoak, 'cdu = { count = 2; pump = { check_valve = false; control = "speed"; speed = 1;'
              'curve = (("0 L/min", "400 kPa"), ("24 L/min", "300 kPa")); }; valve = { opening = 1; }; };',
              event(10, "trip", "cdu[1]"), top='duration = "1 h";')
    # The racks and the lost CDU each take q: 400 - 100 (2 q)^2 = 100 q^2. The live one gets as much supply as return.
    share = 0.8 ** 0.5
    heat_W = 16e3 + 2 * share * share ** 2 * PUMP_W
    assert ran.pod_flow[-1] == approx(share * FLOW)
    assert ran.pod_supply_temperature[-1] == approx(
        20 + heat_W / counterflow_W_K(hot=2 * share, cold=1) - heat_W / (1600 * share) / 2, abs=0.01)


def test_an_in_rack_cdu_takes_only_its_own_rack_with_it(heatsoak):
    ran = run(heatsoak, 'cdu = { placement = "in-rack"; };', event(10, "trip", "cdu[1]"), top="duration = 60;")
    assert ran.gpu_temperature[:, :8] == approx(60)
    assert ran.pod_flow[-1] == approx(FLOW / 2)
    fault, = ran.summary["faults"]
    assert (fault["racks_exposed"], fault["gpus_throttled"], fault["reached"]) == (1, 8, "pods.main[0].rack[1]")


def test_a_liquid_to_air_cdu_loads_the_room(heatsoak):
    ran = run(heatsoak, 'air_loop = "cold"; cdu = { rejects_to = "air"; fan_power = "400 W"; valve = { opening = 1; };'
              'rating = { facility_flow = "2 m3/s"; }; };',
              top='room = { temperature = "22 C"; }; loops = { cold = { supply = "15 C"; chiller = {}; }; };',
              base=NO_FACILITY)
    assert ran.pod_supply_temperature == approx(22 + 5 * HEAT_W / 16e3)
    assert ran.loop_heat - ran.loop_pump_power == approx(HEAT_W + 400)
    assert ran.summary["room_fan_energy_kWh"] == approx(0.4 / 6)


def test_pods_on_one_loop_share_its_flow(heatsoak):
    loop = ('duration = "1 h"; loops = { warm = { coolant = "round"; supply = "20 C"; delta_t = "10 K";'
            'chiller = { capacity = "100 kW"; }; pump = { control = "speed"; }; }; };')
    ran = run(heatsoak, 'count = 3; loop = "warm"; cdu = { valve = { opening = 1; }; };',
              '{ at = 10; do = "set"; target = "loops.warm.pump.speed"; value = "0.45"; }', top=loop, base=NO_FACILITY)
    assert ran.loop_flow[-1] == approx(1.5 * FLOW, rel=0.02)
    assert ran.whole("pod_supply_temperature")[-1] == approx(open_valve_supply_C(counterflow_W_K(cold=0.5)), abs=0.3)


def test_cdus_of_two_kinds_share_one_flow_control(heatsoak):
    ran = run(heatsoak, 'cdu = ({ supply = "30 C"; pump = { control = "speed"; speed = 0.72; }; }, {});')
    assert ran.pod_flow == approx(0.8 * FLOW)
    path = scenario(heatsoak, 'cdu = ({}, { pump = { control = "flow"; }; });')
    assert "first CDU" in heatsoak.refusal("check", path)


def test_a_sensors_lag_and_noise(heatsoak):
    ran = run(heatsoak, "mixed_share = 1; sensor = { lag = 60; };" + WIDE_OPEN, top="duration = 300;"
              'solver = { initial_temperature = "20 C"; };')
    reading = [20.0]
    for before, after in zip(ran.pod_supply_temperature, ran.pod_supply_temperature[1:]):
        reading.append(reading[-1] + ((before + after) / 2 - reading[-1]) * -math.expm1(-1 / 60))
    assert ran.pod_supply_excess + 30 == approx(reading, abs=0.05)

    ran = run(heatsoak, 'sensor = { noise = "0.5 K"; flow_noise = 0.02; };')
    assert (np.std(ran.pod_supply_excess), np.std(ran.pod_flow_share)) == approx((0.5, 0.02), rel=0.1)
    assert ran.pod_supply_temperature == approx(30)


def test_check_names_a_supply_colder_than_the_facility_water_allows(heatsoak):
    assert ("22.0 C is colder than the facility water allows; with the valve wide open it is 25.0 C"
            in faults(heatsoak, 'cdu = { supply = "22 C"; };'))


def test_check_names_a_cdu_without_water(heatsoak):
    assert "cannot remove the load" in faults(heatsoak, 'facility = { flow = "0 L/min"; };')


@pytest.mark.parametrize("limit, told", [('supply_limit = "29 C";', "supply of 30.0 C is over"),
                                         ('return_limit = "39 C";', "return of 40.0 C is over")])
def test_check_names_a_rack_outside_its_makers_limits(heatsoak, limit, told):
    assert told in faults(heatsoak, "rack = { %s };" % limit)


@pytest.mark.parametrize("pod, told", [
    ('cdu = { rating = { facility_flow = "5 L/min"; }; };', "impossible rating"),
    ("cdu = { count = 2; redundant = 2; };", "not redundant"),
    ('cdu = { rejects_to = "air"; };', "exactly one of"),
    (pumps('curve = (("0 L/min", "100 kPa"), ("24 L/min", "200 kPa"));'), "pressure falls"),
])
def test_a_cdu_that_cannot_be_is_refused(heatsoak, pod, told):
    assert told in heatsoak.refusal("check", scenario(heatsoak, pod))
