"""A pod's pumps: their curves, their duty and standby sets, and the controls that choose their speed."""
import numpy as np
import pytest
from pod_bench import FLOW, HEAT_W, PUMP, PUMP_W, die_C, event, pumps, run, scenario
from pytest import approx

FINE = 'duration = "60 s"; output = { interval = "0.25 s"; };'
# 200 kPa less 100 kPa at the square of design flow: at full speed it meets the racks at their design point.
CURVE = 'curve = (("0 L/min", "200 kPa"), ("12 L/min", "175 kPa"), ("24 L/min", "100 kPa"));'


def test_an_auto_sized_pump_gives_design_flow_at_nine_tenths_of_its_speed(heatsoak):
    ran = run(heatsoak)
    assert ran.pod_flow == approx(FLOW)
    assert ran.pod_pump_speed == approx(0.9)
    assert ran.pod_pressure == approx(100e3)
    assert ran.pod_return_temperature == approx(30 + HEAT_W / 1600)
    assert ran.gpu_temperature == approx(60)
    assert ran.pod["pump_energy_kWh"] == approx(PUMP_W / 6e3)


@pytest.mark.parametrize("speed", [1, 0.72, 0.5])
def test_the_affinity_laws(heatsoak, speed):
    ran = run(heatsoak, pumps(f'control = "speed"; speed = {speed}; efficiency = 0.5; {CURVE}'))
    assert ran.pod_flow == approx(FLOW * speed)
    assert ran.pod_pressure == approx(100e3 * speed ** 2)
    assert ran.pod_pump_power == approx(80 * speed ** 3)
    assert ran.gpu_temperature == approx(die_C(speed))


def test_a_rated_point_stands_for_a_curve_a_third_higher_at_no_flow(heatsoak):
    ran = run(heatsoak, pumps('control = "speed"; speed = 1; rated_flow = "12 L/min"; rated_head = "150 kPa";'))
    assert ran.pod_flow == approx(FLOW * (200 / (100 + 50 * 4)) ** 0.5)


def test_a_curve_that_fits_its_points_badly_is_pointed_out(heatsoak):
    kinked = '("0 L/min", "200 kPa"), ("10 L/min", "200 kPa"), ("12 L/min", "120 kPa"), ("40 L/min", "100 kPa")'
    assert "misses the point at" in run(heatsoak, pumps(f"curve = ({kinked});")).warnings
    assert run(heatsoak, pumps(CURVE)).warnings == ""


@pytest.mark.parametrize("curve, lost, lasting, warned", [
    ("", "0", 100, False), ("", "0-1", 100, True), ("", "0-1", 20, False),
    ('curve = (("0 L/min", "200 kPa"), ("9 L/min", "100 kPa"));', "0", 100, True)])
def test_a_pump_left_past_the_end_of_its_curve_is_pointed_out(heatsoak, curve, lost, lasting, warned):
    """Two auto-sized pumps of three give 1.31 times their rated flow, and one alone 1.73 times."""
    ran = run(heatsoak, pumps(f"duty = 3; ramp = 0; coast_down = 0; {curve}"),
              event(10, "trip", f"cdu[0].pump[{lost}]", lasting))
    assert ("past the end of its curve for 100 s" if warned else "") in ran.warnings
    assert bool(ran.warnings) == warned


def test_a_fixed_loss_is_drawn_whatever_the_flow(heatsoak):
    ran = run(heatsoak, pumps('fixed_loss = 0.2; flow_share = 0.5; rated_flow = "24 L/min"; rated_head = "100 kPa";'))
    assert ran.pod_pump_power == approx(PUMP_W * (0.2 + 0.8 * 0.5 ** 3))


def test_a_pump_turns_no_slower_than_its_least_speed(heatsoak):
    assert run(heatsoak, pumps("flow_share = 0.4; min_speed = 0.63;")).pod_flow == approx(0.7 * FLOW)


def test_piping_and_filter_add_to_the_pumps_work(heatsoak):
    ran = run(heatsoak, 'piping_drop = "50 kPa"; cdu = { filter = { drop = "10 kPa"; loading = 3; }; };',
              event(60, "set", "cdu.pump.flow_share", value="0.5"))
    assert ran.at(50, "pod_pump_power") == approx(1.8 * PUMP_W)
    assert ran.at(50, "pod_pump_speed") == approx(0.9)
    assert ran.pod_pump_power[-1] == approx(PUMP_W * (1.5 * 0.5 ** 3 + 0.3 * 0.5 ** 2))


def test_a_filter_that_loads_takes_the_pumps_to_full_speed_and_then_takes_flow(heatsoak):
    ran = run(heatsoak, 'cdu = { filter = { drop = "10 kPa"; }; pump = { duty = 2; %s }; };' % CURVE,
              event(0, "set", "cdu.filter.loading", value="21", over=400))
    assert ran.at(50, "pod_flow") == approx(FLOW, rel=0.02)
    assert ran.pod_pump_speed[-1] == approx(1)
    assert ran.pod_flow[-1] == approx(FLOW * max(np.roots([100 + 25, 210, -200])))


def test_a_changeover_coasts_waits_and_ramps(heatsoak):
    ran = run(heatsoak, pumps("standby = 1; coast_down = 2; changeover = 5; ramp = 4;"), event(10, "trip", PUMP),
              top=FINE)
    assert (ran.times("pump_stop"), ran.times("pump_start")) == ([10], [15])
    assert ran.pod_flow / FLOW == approx(np.interp(ran.time, [10, 12, 15, 19], [1, 0, 0, 1]), abs=1e-5)
    assert np.all(ran.pod_flow[(ran.time > 12) & (ran.time <= 15)] == 0)
    assert ran.at(15, "gpu_temperature") - ran.at(12, "gpu_temperature") == approx(2 * 3, abs=1e-3)


def test_two_of_three_duty_pumps_carry_on_until_the_standby_joins(heatsoak):
    ran = run(heatsoak, pumps('duty = 3; standby = 1; changeover = 20; control = "speed";'), event(10, "trip", PUMP),
              top=FINE)
    assert ran.at(25, "pod_flow") == approx(FLOW * (4 / (3 + 1.5 ** 2)) ** 0.5)
    assert ran.pod_flow[-1] == approx(FLOW)


def test_coolant_runs_backwards_through_a_stopped_pump_without_a_check_valve(heatsoak):
    ran = run(heatsoak, pumps(f'standby = 1; control = "speed"; speed = 1; check_valve = false; {CURVE}'))
    # The idle pump resists as the racks do, so it takes as much as they: 200 - 100 (2 q)^2 = 100 q^2.
    assert ran.pod_flow == approx(FLOW * 0.4 ** 0.5)


@pytest.mark.parametrize("chance, least, most", [(0, 0, 0), (0.3, 40, 80), (1, 200, 200)])
def test_a_standby_fails_to_start_by_its_chance(heatsoak, chance, least, most):
    ran = run(heatsoak, "count = 200;" + pumps(f"standby = 1; start_failure = {chance};"), event(1, "trip", PUMP),
              top='duration = 8; output = { detail = "pod"; };')
    assert least <= np.sum(ran.whole("pod_flow")[-1] == 0) <= most


@pytest.mark.parametrize("feed, starts", [("ups", []), ("generator", [40]), ("utility", [50])])
def test_pumps_restart_when_their_feed_returns(heatsoak, feed, starts):
    ran = run(heatsoak, pumps(f'feed = "{feed}";'), '{ at = 10; do = "trip"; target = "utility"; for = 40; }', top=FINE)
    assert ran.times("pump_start") == starts


@pytest.mark.parametrize("control, pressure", [("pressure", 1), ("speed", 4 / 3.25), ("flow", 4 / 3.25 / 0.81)])
def test_what_each_control_holds_when_one_of_two_racks_is_shut(heatsoak, control, pressure):
    ran = run(heatsoak, pumps(f'control = "{control}";'), event(10, "block", "rack[0]"), top=FINE)
    assert ran.pod_pressure[-1] == approx(100e3 * pressure)
    assert ran.pod_flow[-1] == approx(FLOW / 2 * pressure ** 0.5)


def test_flow_control_makes_up_for_a_restriction(heatsoak):
    ran = run(heatsoak, pumps('control = "flow"; flow_share = 0.8;'), event(10, "block", "rack[0]", loss_factor=2),
              top=FINE)
    assert ran.pod_flow[[0, -1]] == approx(0.8 * FLOW)


def test_delta_t_control_follows_the_load(heatsoak):
    ran = run(heatsoak, pumps('control = "delta-t"; delta_t = "12.5 K";'), event(60, "set", "gpu.load", value="0.5"))
    rise = ran.pod_return_temperature - ran.pod_supply_temperature
    assert rise[[0, -1]] == approx(12.5, abs=0.01)
    assert ran.pod_flow[[0, -1]] / FLOW == approx([0.8, 0.4], rel=0.003)


@pytest.mark.parametrize("events, share", [([], 0.5), ([event(0, "silence", "sensor")], 1)])
def test_delta_t_control_follows_its_set_point_unless_the_sensor_is_silent(heatsoak, events, share):
    ran = run(heatsoak, pumps('control = "delta-t";'), event(10, "set", "cdu.pump.delta_t", value="20 K"), *events)
    assert ran.pod_flow[-1] == approx(share * FLOW, rel=0.005)


def workload(settings=""):
    return pumps('control = "workload"; workload = { %s };' % settings)


def test_workload_control_needs_no_settings_and_balances_at_the_cube_root_of_its_index(heatsoak):
    ran = run(heatsoak, pumps('control = "workload";'))
    share = ran.pod_flow[-1] / FLOW
    assert share ** 3 == approx(0.7 + 0.3 * (die_C(share) - 30) / (87 - 30))


def test_the_heat_index_weighs_power_against_temperature(heatsoak):
    ran = run(heatsoak, workload('power_weight = 0.25; idle_temperature = "50 C"; hot_temperature = "100 C";'))
    share = ran.pod_flow[-1] / FLOW
    assert share ** 3 == approx(0.25 + 0.75 * (die_C(share) - 50) / 50)


@pytest.mark.parametrize("by_power, index", [("false", (0.8 + 0.2) / 2), ("true", 0.8 ** 2 + 0.2 ** 2)])
def test_the_busiest_racks_mean_index_sets_the_flow(heatsoak, by_power, index):
    ran = run(heatsoak, workload(f"power_weight = 1; weight_by_power = {by_power};") + "gpu = { load = 0.2; };",
              top='jobs = { serve = { on = "pods.main.rack[1].node[0-1]"; kind = "inference"; load = 0.8; }; };')
    assert ran.pod_flow == approx(FLOW * index ** (1 / 3))


def test_workload_control_does_not_starve_a_pod_without_gpus(heatsoak):
    assert run(heatsoak, workload() + 'rack = { gpus_per_node = 0; power = "8 kW"; };').pod_flow == approx(FLOW)


def test_the_flow_asked_for_slews_once_a_period_and_stops_within_the_dead_band(heatsoak):
    ran = run(heatsoak, workload('power_weight = 1; slew = "0.01 /s"; period = 10; dead_band = 0.15;'),
              event(5, "set", "gpu.load", value="0.125"))
    assert ran.pod_flow[[9, 19, 29, 39, 49, -1]] / FLOW == approx([1, 0.9, 0.8, 0.7, 0.6, 0.6])


@pytest.mark.parametrize("precool, share", [(0, 0.1 ** (1 / 3)), (40, 1)])
def test_the_pumps_speed_up_ahead_of_a_job(heatsoak, precool, share):
    ran = run(heatsoak, workload(f"power_weight = 1; precool = {precool};"),
              top='jobs = { train = { on = "pods.main"; start = 100; }; };')
    assert ran.pod_flow[[59, 99]] / FLOW == approx([0.1 ** (1 / 3), share], abs=0.005)


def test_one_hot_gpu_sends_the_pumps_to_full_speed_within_a_period(heatsoak):
    ran = run(heatsoak, workload('fail_safe = "70 C"; slew = "0.001 /s";'),
              event(10, "foul", "rack[0].node[0].gpu[0]", factor=2.5))
    hot = np.argmax(ran.gpu_temperature[:, 0] >= 70)
    assert ran.pod_pump_speed[hot - 1] < 0.9
    assert ran.pod_pump_speed[hot + 1:] == approx(1)


def test_check_names_a_pump_that_cannot_reach_the_flow(heatsoak):
    told = heatsoak("check", scenario(heatsoak, 'piping_drop = "600 kPa";' + pumps(CURVE)), status=1).stdout
    assert "IMPOSSIBLE DESIGN" in told
    assert "at full speed they give 12 L/min of the 24 L/min" in " ".join(told.split()).replace("12.0", "12")
