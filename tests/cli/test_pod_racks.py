"""Racks, GPUs, plates and coolants."""
import math

import numpy as np
import pytest
from pod_bench import HEAT_W, L_MIN, NODE_FLOW, PUMP, PUMP_W, die_C, event, plate_K_W, pumps, run, scenario
from pytest import approx

BARE = "duration = 1; pods = { main = { facility = {}; }; };"
STOP_AT_ONCE = pumps("coast_down = 0; ramp = 0;")
MANY = 'rack = { count = 100; }; facility = { flow = "1200 L/min"; }; cdu = { rating = ({}); };'


def test_heat_beside_the_gpus_goes_to_the_liquid_and_the_air(heatsoak):
    ran = run(heatsoak, 'rack = { power = "12.5 kW"; capture = 0.8; };',
              event(60, "set", "rack.non_gpu_load", value="0.5"))
    assert ran.pod_it_power[[0, -1]] == approx([25e3, 20.5e3])
    assert ran.pod_cdu_heat[[0, -1]] == approx(np.array([20e3, 18e3]) + PUMP_W)
    assert ran.pod_capture[[0, -1]] == approx([0.8, 18 / 20.5])


def test_racks_of_several_kinds_each_take_their_design_flow(heatsoak):
    ran = run(heatsoak, 'rack = ({ nodes = 4; flow = "6 L/min"; }, { nodes = 2; flow = "3 L/min"; powered = false; },'
              '{ gpus_per_node = 0; power = "2 kW"; flow = "4 L/min"; pressure_drop = "150 kPa"; });')
    assert ran.node_flow[-1] / L_MIN == approx([1.5] * 6 + [4])
    assert ran.pod_pressure == approx(150e3)
    assert ran.pod_it_power == approx(6e3)
    assert ran.gpu_temperature[-1] == approx([60] * 4 + [30] * 2)


def test_manifolds_leave_the_far_node_least(heatsoak):
    flows = run(heatsoak, "rack = { manifold_loss = 0.3; };").node_flow[-1, :4].astype(float) / NODE_FLOW
    carried = np.cumsum(flows[::-1])[::-1]
    # Every path loses the same pressure: its node's, and that of the manifold's segments up to it.
    paths = flows ** 2 + np.cumsum(0.3 / (1 + 4 + 9 + 16) * carried ** 2)
    assert paths == approx(paths[0], rel=1e-6)
    assert flows.sum() == approx(4) and np.all(np.diff(flows) < 0)


def test_nodes_share_flow_by_their_resistance(heatsoak):
    openings = np.array([0.7, 0.9, 1.1, 1.3]) ** -0.5
    ran = run(heatsoak, "rack = { loss_spread = 0.3; };")
    assert ran.node_flow[-1, :4] == approx(NODE_FLOW * openings / openings.mean())
    assert ran.gpu_temperature[-1, :8:2] == approx([die_C(share) for share in openings / openings.mean()])


def test_the_second_plate_in_series_takes_the_firsts_outlet(heatsoak):
    first_C = die_C(2)
    assert run(heatsoak, "rack = { plates_in_series = 2; };").gpu_temperature[-1] == approx([first_C, first_C + 5] * 8)


@pytest.mark.parametrize("supply, flow, psi", [(25, 59, 2.3), (30, 71, 3.2), (35, 89, 4.9), (40, 119, 8.5),
                                               (45, 177, 18.4)])
def test_the_gb300_rack_follows_lenovos_table(heatsoak, supply, flow, psi):
    ran = run(heatsoak, 'cdu = { supply = "%d C"; }; rack = { preset = "gb300-nvl72"; };' % supply, base=BARE)
    assert ran.pod_flow == approx(flow * L_MIN, rel=1e-3)
    assert ran.pod_pressure == approx(psi * 6894.757, rel=0.02)
    assert ran.summary["gpus_throttled"] == 0


@pytest.mark.parametrize("table, told", [('("20 C", "10 L/min"), ("40 C", "20 L/min")', "asks for 15"),
                                         ('("20 C", "10 L/min"), ("25 C", "11 L/min")', "beyond the table")])
def test_a_design_outside_the_makers_table_is_pointed_out(heatsoak, table, told):
    assert told in run(heatsoak, "rack = { flow_table = (%s); };" % table).warnings


def test_viscosity_adds_to_a_loss_that_is_not_fully_turbulent(heatsoak):
    syrup = ('coolants = { round = { table = (("10 C", "1000 kg/m3", "4 kJ/(kg K)", "1 mPa s"),'
             '("35 C", "1000 kg/m3", "4 kJ/(kg K)", "4 mPa s"), ("40 C", "1000 kg/m3", "4 kJ/(kg K)", "4 mPa s"),'
             '("45 C", "1000 kg/m3", "4 kJ/(kg K)", "2 mPa s")); }; };')
    ran = run(heatsoak, 'rack = { loss_exponent = 1.5; rated_flow = "48 L/min"; rated_temperature = "10 C"; };'
              + pumps('control = "flow";'), event(10, "set", "cdu.supply", value="45 C"), top=syrup)
    assert ran.pod_pressure[[0, -1]] == approx(100e3 * 0.25 ** 1.5 * np.sqrt([4, 2]))


# Handbook values of the heat carried, in kJ/(L K).
@pytest.mark.parametrize("coolant, heat", [("water", 4.15), ("pg25", 3.99)])
def test_the_rise_follows_the_coolant(heatsoak, coolant, heat):
    ran = run(heatsoak, f'coolant = "{coolant}";')
    assert ran.pod_return_temperature - 30 == approx(HEAT_W / (400 * heat), rel=0.01)


def test_a_coolant_of_ones_own_warns_of_freezing_and_boiling(heatsoak):
    told = run(heatsoak, 'cdu = { supply = "26 C"; };',
               top='coolants = { round = { freezing = "28 C"; boiling = "40 C"; }; };').warnings
    assert "freez" in told and "boil" in told


@pytest.mark.parametrize("limit, event_text", [('supply_limit = "33 C";', event(10, "set", "cdu.supply", value="35 C")),
                                               ('return_limit = "43 C";', event(10, "set", "gpu.load", value="1.4"))])
def test_passing_a_racks_limit_fails_the_run(heatsoak, limit, event_text):
    ran = run(heatsoak, "rack = { %s };" % limit, event_text, top="require = { rack_limits = true; };", status=1)
    # The plates' heat, which the outlet shows at once, rises by 0.4 with a time constant of 10 s, and 0.3 is too much.
    crossing = np.argmax(ran.pod_supply_temperature > 33) - 0.5 if "supply" in limit else 10 + 10 * np.log(4)
    assert ran.pod["first_over_rack_limit_s"] == approx(crossing, abs=0.6)


@pytest.mark.parametrize("limit_C, passed", [(39.9, True), (40.2, False)])
def test_a_return_limit_applies_to_the_busiest_rack_and_not_to_the_mix(heatsoak, limit_C, passed):
    ran = run(heatsoak, f'rack = {{ return_limit = "{limit_C} C"; }}; gpu = {{ load = 0.2; }};',
              top='jobs = { serve = { on = "pods.main.rack[0]"; kind = "inference"; }; };')
    assert ran.pod["return_peak_C"] == approx(36, abs=0.1)
    assert (ran.pod["first_over_rack_limit_s"] is not None) == passed


@pytest.mark.parametrize("flow, resistance", [(0.4, 0.0389), (0.8, 0.0265), (2.4, 0.0197)])
def test_a_plate_rated_at_one_flow_follows_the_open_compute_curve(heatsoak, flow, resistance):
    ran = run(heatsoak, f'coolant = "pg25"; rack = {{ flow = "{8 * flow} L/min"; }};'
              'gpu = { power = "300 W"; resistance = "0 K/W"; };'
              'plate = { resistance = "0.022 K/W"; rated_flow = "1.4 L/min"; };')
    assert (ran.summary["gpu_peak_C"] - 30) / 300 == approx(resistance, rel=0.07)


def test_a_plate_follows_a_step_of_power_with_its_time_constant(heatsoak):
    ran = run(heatsoak, 'plate = { heat_capacity = "1000 J/K"; };', event(0, "set", "gpu.power", value="500 W"),
              top="duration = 25;")
    assert ran.gpu_temperature[1:, 0] == approx(45 + 10 * np.exp(-ran.time[1:] / 20), abs=0.02)


def test_a_die_with_a_heat_capacity_shares_the_heat_of_a_starved_plate(heatsoak):
    ran = run(heatsoak, STOP_AT_ONCE + 'gpu = { heat_capacity = "125 J/K"; };', event(0, "trip", PUMP),
              top="duration = 15;")
    # The two warm together by 1.6 K/s, while the die's lead relaxes from 10 K to 8 K in 1 s.
    assert ran.gpu_temperature[:, 0] == approx(58.4 + 1.6 * ran.time + 1.6 * np.exp(-ran.time), abs=0.01)


def test_leakage_grows_with_the_die(heatsoak):
    ran = run(heatsoak, 'gpu = { leakage = "0.5 %/K"; leakage_from = "40 C"; resistance = "0 K/W"; };')
    assert ran.gpu_power == approx(1000 * (1 - 0.005 * 10) / (1 - 0.005 * 20), rel=1e-4)


@pytest.mark.parametrize("part, spread_K", [("gpu", 3), ("plate", 2)])
def test_scatter_is_seeded(heatsoak, part, spread_K):
    pod = MANY + part + " = { scatter = 0.1; };"
    dies = [run(heatsoak, pod, top=f"duration = 1; seed = {seed};").gpu_temperature[0] for seed in (1, 1, 2)]
    assert (np.mean(dies[0]), np.std(dies[0])) == approx((60, spread_K), abs=0.25)
    assert np.array_equal(dies[0], dies[1]) and abs(np.corrcoef(dies[0], dies[2])[0, 1]) < 0.15


def test_a_gpu_idles_until_its_job_starts(heatsoak):
    ran = run(heatsoak, "gpu = { idle_power = 0.3; load = 0.6; };",
              top='duration = 10; jobs = { late = { on = "pods.main.rack[0]"; start = 100; }; };')
    assert ran.gpu_power[-1] == approx([300] * 8 + [600] * 8)


@pytest.mark.parametrize("exponent", [1, 3])
def test_throttling_holds_the_die(heatsoak, exponent):
    ran = run(heatsoak, f'gpu = {{ throttle = "70 C"; clock_exponent = {exponent}; }};',
              event(10, "block", "rack[0].node[0]", loss_factor=25))
    power_W = 40 / (0.01 + plate_K_W(0.2))
    assert ran.gpu_temperature[-1, 0] == approx(70, abs=0.01)
    assert ran.gpu_power[-1, 0] == approx(power_W, rel=1e-3)
    assert ran.gpu_clock[-1, 0] == approx(((power_W - 100) / 900) ** (1 / exponent), rel=1e-3)


def test_a_gpu_throttles_slows_shuts_down_and_reboots(heatsoak):
    ran = run(heatsoak, STOP_AT_ONCE + 'gpu = { resistance = "0 K/W"; min_power = 1; throttle = "70 C";'
              'clock_exponent = 2; slowdown = "80 C"; shutdown = "90 C"; recover = "50 C"; reboot = 100; };',
              event(0, "block", "rack[0].node[0]", lasting=200))
    assert ran.times("throttle") == approx([10], abs=0.02)
    assert ran.times("slowdown") == approx([15], abs=0.02)
    # At half its clock it draws 100 W and a quarter of the other 900 W.
    assert ran.times("shutdown") == approx([15 + 10 * 500 / 325], abs=0.05)
    assert np.argmax(ran.gpu_power[200:, 0] > 0) == approx(10 * math.log(60 / 20) + 100, abs=1.5)


@pytest.mark.parametrize("name, power, throttle", [("a100", 400, 85), ("h100", 700, 87), ("b200", 1000, 88),
                                                   ("gb200", 1200, 87), ("gb300", 1400, 87)])
def test_a_gpu_preset_has_its_published_limits(heatsoak, name, power, throttle):
    ran = run(heatsoak, 'rack = { flow = "3 L/min"; }; gpu = { preset = "%s"; };' % name, base=BARE)
    assert ran.pod_it_power == approx(power)
    assert ran.summary["gpu_peak_C"] + ran.summary["gpu_margin_K"] == approx(throttle)


@pytest.mark.parametrize("cdu, racks, rack", [
    ("delta-gocool-1500", 8, "gb200-nvl72"), ("vertiv-xdu1350", 8, "gb300-nvl72"),
    ("google-deschutes", 16, "gb200-nvl72"), ("supermicro-in-rack-250", 4, "gb300-nvl72"),
    ("supermicro-air-180", 3, "8-gpu-servers"), ("supermicro-air-240", 2, "gb200-nvl72")])
def test_each_cdu_preset_carries_racks_of_its_size(heatsoak, cdu, racks, rack):
    pod = 'cdu = { preset = "%s"; }; rack = { preset = "%s"; count = %d; };' % (cdu, rack, racks)
    assert "VALID" in heatsoak("check", scenario(heatsoak, pod, base="format = 1;" if "air" in cdu else BARE)).stdout


@pytest.mark.parametrize("pod, told", [
    ("rack = { plates_in_series = 3; };", "does not divide"),
    ('rack = { power = "5 kW"; };', "GPUs alone put 8"),
    ('rack = { flow_table = (("30 C", "9 L/min"), ("20 C", "8 L/min")); };', "must rise"),
    ('plate = { resistance = "0.005 K/W"; };', "at least 0.01 K/W"),
    ('gpu = { throttle = "95 C"; shutdown = "90 C"; };', "must rise in that order"),
])
def test_a_rack_that_cannot_be_is_refused(heatsoak, pod, told):
    assert told in heatsoak.refusal("check", scenario(heatsoak, pod))
