"""Each fault of a pod: what it does, that it can be undone, and that the solver's settings do not change it."""
import numpy as np
import pytest
from pod_bench import (FLOW, HEAT_W, NODE_FLOW, PUMP, PUMP_W, counterflow_W_K, die_C, event, open_valve_supply_C, pumps,
                       run)
from pytest import approx

NODE = "rack[1].node[2]"
HOUR = 'duration = "1 h"; output = { interval = 10; };'


def test_with_no_flow_a_die_reaches_its_limit_at_the_plates_heat_capacity(heatsoak):
    ran = run(heatsoak, pumps("coast_down = 0;"), event(10, "trip", PUMP))
    assert ran.summary["first_throttle_s"] == approx(10 + 27 / 2, abs=0.01)
    assert np.all(ran.pod_flow[11:] == 0)
    fault, = ran.summary["faults"]
    assert (fault["racks_reached"], fault["gpus_throttled"], fault["gpus_shut_down"]) == (2, 16, 16)


def test_the_hot_slug_travels_round_the_loop_after_a_restart(heatsoak):
    ran = run(heatsoak, 'volume = "96 L"; mixed_share = 0.02; cdu = { valve = { opening = 0.75; }; };',
              event(10, "trip", PUMP, lasting=10))
    assert ran.times("pump_start") == [20]
    leaves, arrives = np.argmax(ran.pod_return_temperature), np.argmax(ran.pod_supply_temperature)
    assert 20 < leaves < 30
    assert arrives - leaves == approx(96 / 24 * 60, abs=8)
    # What the plates stored comes back, less the half that the exchanger takes.
    stored_J = 1600 * np.sum(ran.pod_return_temperature[22:200] - ran.pod_return_temperature[0])
    assert 1600 * np.sum(ran.pod_supply_temperature[200:400] - ran.pod_supply_temperature[0]) == approx(
        stored_J / 2, rel=0.05)


def test_a_worn_pump_gives_less_pressure_and_no_saving(heatsoak):
    ran = run(heatsoak, pumps('control = "speed";'), event(10, "wear", PUMP, factor=0.6))
    share = (0.6 * 4 / (3 + 0.6)) ** 0.5
    assert ran.pod_flow[-1] == approx(share * FLOW)
    assert ran.pod_pump_power[-1] == approx(share ** 3 * PUMP_W / 0.6)


def test_a_standby_that_fails_to_start_gives_way_to_the_next(heatsoak):
    ran = run(heatsoak, pumps("standby = 2; changeover = 3;"), event(0, "fail-start", "cdu.pump[1]"),
              event(10, "trip", PUMP))
    assert (ran.times("pump_start_failed"), ran.times("pump_start")) == ([13], [16])


def test_a_cdu_that_loses_its_power_restarts_without_a_changeover(heatsoak):
    ran = run(heatsoak, pumps("standby = 1; changeover = 20;"), event(10, "trip", "cdu.power", lasting=5))
    assert (ran.times("pump_stop"), ran.times("pump_start")) == ([10], [15])


def test_a_half_seated_disconnect_hides_in_the_total_and_shows_against_the_median(heatsoak):
    ran = run(heatsoak, "", event(10, "block", NODE, loss_factor=9))
    assert ran.node_flow[-1] / NODE_FLOW == approx([1] * 6 + [1 / 3, 1])
    assert ran.pod_flow[-1] == approx(FLOW * (7 + 1 / 3) / 8)
    assert ran.gpu_excess[-1] == approx([0] * 12 + [die_C(1 / 3) - 60] * 2 + [0] * 2, abs=1e-3)
    outlier, = ran.summary["outliers"]
    assert (outlier["gpus"], outlier["excess_K"]) == approx((2, die_C(1 / 3) - 60), abs=1e-3)
    assert NODE in outlier["target"]


def test_a_busier_gpu_is_no_outlier(heatsoak):
    ran = run(heatsoak, "gpu = { load = 0.5; };",
              top='jobs = { serve = { on = "pods.main.%s"; kind = "inference"; }; };' % NODE)
    assert np.ptp(ran.gpu_temperature[-1]) == approx(15)
    assert ran.gpu_excess == approx(0, abs=1e-4)


def test_overlapping_blocks_multiply_and_end_one_by_one(heatsoak):
    ran = run(heatsoak, "", event(10, "block", NODE, lasting=20, loss_factor=4),
              event(20, "block", NODE, loss_factor=9))
    assert ran.node_flow[[15, 25, 35], 6] / NODE_FLOW == approx([1 / 2, 1 / 6, 1 / 3])


def test_a_tiny_flow_is_laminar(heatsoak):
    ran = run(heatsoak, "", event(10, "block", NODE, loss_factor=1e12))
    assert ran.node_flow[-1, 6] / NODE_FLOW == approx(1e-12 / 0.02, rel=1e-3, abs=0)
    assert ran.summary["first_throttle_s"] == approx(10 + 27 / 2, abs=0.01)


@pytest.mark.parametrize("control", ["pressure", "flow", "speed", "delta-t", "workload"])
def test_every_branch_shut_and_opened_again(heatsoak, control):
    ran = run(heatsoak, pumps(f'control = "{control}";'), event(10, "block", "rack[*].node[*]", lasting=10))
    assert np.all(ran.pod_flow[11:20] == 0)
    assert ran.gpu_temperature[19] - ran.gpu_temperature[11] == approx(2 * 8, abs=1e-3)
    assert ran.pod_flow[-1] == approx(ran.pod_flow[0], rel=0.01)
    # Against a shut load, the pumps hold their set point or give their pressure at no flow.
    shut_off_Pa = {"pressure": 100e3, "speed": 400e3 / 3}.get(control, 400e3 / 3 / 0.81)
    assert ran.pod_pressure[15] == approx(shut_off_Pa)


def test_an_unprotected_plate_passes_boiling_with_a_warning(heatsoak):
    ran = run(heatsoak, "gpu = { protection = false; };", event(10, "block", NODE), top="duration = 60;")
    assert ran.summary["gpu_peak_C"] == approx(60 + 2 * 50)
    assert ran.summary["gpus_throttled"] == 0
    assert "boil" in ran.warnings


def test_a_fouled_plate(heatsoak):
    ran = run(heatsoak, "", event(10, "foul", NODE + ".gpu[1]", factor=2))
    assert ran.gpu_temperature[-1] == approx([60] * 13 + [die_C(fouling=2)] + [60] * 2, abs=1e-3)


def test_a_fouled_exchanger(heatsoak):
    ran = run(heatsoak, "", event(10, "foul", "cdu", factor=3), top=HOUR)
    assert ran.pod_supply_temperature[-1] == approx(open_valve_supply_C(counterflow_W_K(fouling=3)), abs=0.01)


def test_a_stuck_valve(heatsoak):
    ran = run(heatsoak, "", event(10, "stick", "cdu.valve", opening=0.5), top=HOUR)
    assert ran.pod_supply_temperature[-1] == approx(open_valve_supply_C(counterflow_W_K() / 2), abs=0.01)


def test_restricted_facility_water(heatsoak):
    ran = run(heatsoak, "", event(10, "block", "facility", loss_factor=4), top=HOUR)
    assert ran.pod_supply_temperature[-1] == approx(open_valve_supply_C(counterflow_W_K(cold=0.5)), abs=0.01)


def test_without_facility_water_coolant_and_plates_warm_together(heatsoak):
    ran = run(heatsoak, "mixed_share = 1;", event(0, "trip", "facility"), top="duration = 150;")
    assert np.diff(ran.pod_supply_temperature[[100, 150]]) / 50 == approx(HEAT_W / (24 * 4000 + 16 * 500), rel=0.005)
    assert ran.pod_cdu_heat[1:] == approx(0)


def test_leaks_drain_the_reservoir_and_trip_every_pump(heatsoak):
    ran = run(heatsoak, 'reservoir = "3 L";' + pumps("standby = 1;"), event(10, "leak", "", rate="1 L/min"),
              event(70, "leak", "cdu[0]", rate="3 L/min"))
    assert ran.times("low_level") == ran.times("pump_stop") == approx([100])
    assert ran.times("pump_start") == []
    assert list(ran.pod_leak[[9, 11]]) == [0, 1]


@pytest.mark.parametrize("fault", [event(10, "silence", "sensor"), event(10, "stick", "cdu.valve")])
def test_a_blind_or_stuck_valve_does_not_follow_the_load(heatsoak, fault):
    ran = run(heatsoak, "", fault, event(20, "set", "gpu.load", value="0.5"), top=HOUR)
    heat_W = 8e3 + PUMP_W
    assert ran.pod_supply_temperature[-1] == approx(20 + 10 * heat_W / HEAT_W, abs=0.01)
    assert np.isnan(ran.pod_supply_excess[-1]) == ran.pod_sensor_silent[-1] == ("silence" in fault)


def test_a_drifting_sensor_reads_right_while_the_supply_goes_wrong(heatsoak):
    ran = run(heatsoak, "", event(0, "drift", "sensor", offset="-4 K", over=2000), top=HOUR)
    # The supply pipe takes 30 s.
    assert (ran.at(1030, "pod_supply_temperature"), ran.pod_supply_temperature[-1]) == approx((32, 34), abs=0.03)
    assert ran.pod_supply_excess[-1] == approx(0, abs=0.01)


def test_a_lagging_sensor_delays_the_valve(heatsoak):
    load = event(20, "set", "gpu.load", value="1.3")
    lagging = run(heatsoak, "", event(0, "lag", "sensor", lag=60), load)
    always = run(heatsoak, "sensor = { lag = 60; };", load)
    assert lagging.pod_supply_temperature == approx(always.pod_supply_temperature, abs=0.01)
    assert run(heatsoak, "", load).pod["supply_peak_C"] < 30.05 < 30.5 < lagging.pod["supply_peak_C"]


@pytest.mark.parametrize("target, gpus", [("rack[1]", 8), (NODE, 2), (NODE + ".gpu[0]", 1)])
def test_tripped_gpus_draw_nothing(heatsoak, target, gpus):
    assert run(heatsoak, "", event(10, "trip", target)).pod_it_power[-1] == approx(1000 * (16 - gpus))


@pytest.mark.parametrize("fault, cause, gpus", [
    (event(10, "block", NODE, loss_factor=50), "low flow", 2), (event(10, "trip", "facility"), "warm supply", 16),
    (event(10, "foul", "rack[0]", factor=5), "fouled plate", 8),
    (event(10, "set", "gpu.load", value="2"), "high power", 16)])
def test_throttling_is_put_down_to_its_cause(heatsoak, fault, cause, gpus):
    episode, = run(heatsoak, "", fault, top="duration = 400;").summary["throttling"]
    assert (episode["cause"], episode["gpus"]) == (cause, gpus)


FAULTS = [
    ("trip", PUMP, {}), ("wear", PUMP, dict(factor=0.5)), ("trip", "cdu[0]", {}), ("trip", "cdu[0].power", {}),
    ("foul", "cdu[0]", dict(factor=9)), ("stick", "cdu[0].valve", dict(opening=0)), ("trip", "facility", {}),
    ("block", "facility", dict(loss_factor=99)), ("leak", "", dict(rate="30 L/min")), ("block", "rack[0]", {}),
    ("block", NODE, dict(loss_factor=30)), ("foul", NODE + ".gpu[1]", dict(factor=5)), ("trip", "rack[1]", {}),
    ("drift", "sensor", dict(offset="-3 K")),
]
each_fault = pytest.mark.parametrize("verb, target, keys", FAULTS, ids=[" ".join(each[:2]) for each in FAULTS])
QUICK_REBOOT = "gpu = { reboot = 10; };"


@each_fault
def test_a_fault_ends_after_its_time_or_when_it_is_restored(heatsoak, verb, target, keys):
    timed = run(heatsoak, QUICK_REBOOT, event(10, verb, target, lasting=30, **keys), top='duration = "20 min";')
    assert np.max(np.abs(timed.gpu_temperature - 60)) > 1
    assert timed.gpu_temperature[-1] == approx(60, abs=0.01)
    restored = run(heatsoak, QUICK_REBOOT, event(10, verb, target, **keys), event(40, "restore", target),
                   top='duration = "20 min";')
    assert np.allclose(restored.gpu_temperature, timed.gpu_temperature, rtol=0, atol=1e-4)


@pytest.mark.parametrize("verb, target, keys", [("silence", "sensor", {}), ("lag", "sensor", dict(lag=600)),
                                                ("fail-start", "cdu.pump[1]", {})])
def test_a_hidden_fault_that_has_ended_leaves_no_trace(heatsoak, verb, target, keys):
    pod, later = pumps("standby = 1;"), [event(60, "trip", PUMP), event(60, "set", "gpu.load", value="0.5")]
    healthy, broken, timed, restored = (run(heatsoak, pod, *events, *later).gpu_temperature for events in (
        [], [event(10, verb, target, **keys)], [event(10, verb, target, lasting=30, **keys)],
        [event(10, verb, target, **keys), event(40, "restore", target)]))
    assert np.max(np.abs(broken - healthy)) > 1
    assert np.allclose([timed, restored], healthy, rtol=0, atol=0.02)


def test_restoring_a_pod_restores_all_that_is_in_it(heatsoak):
    ran = run(heatsoak, QUICK_REBOOT, *(event(10, verb, target, **keys) for verb, target, keys in FAULTS),
              event(15, "restore", ""), top=HOUR)
    assert ran.gpu_temperature[-1] == approx(60, abs=0.01)


def test_restoring_a_cdu_restores_its_pumps_but_not_the_racks(heatsoak):
    ran = run(heatsoak, "", event(10, "trip", PUMP), event(10, "block", NODE, loss_factor=4),
              event(15, "restore", "cdu"))
    assert ran.node_flow[-1] / NODE_FLOW == approx([1] * 6 + [0.5, 1])


def test_a_restored_faults_time_does_not_end_a_later_one(heatsoak):
    ran = run(heatsoak, "", event(10, "block", NODE, lasting=100, loss_factor=9), event(20, "restore", "rack[0-1]"),
              event(30, "block", NODE, loss_factor=4))
    assert ran.node_flow[[15, 25, 35, -1], 6] / NODE_FLOW == approx([1 / 3, 1, 1 / 2, 1 / 2])


LAYOUTS = {
    "in-row": "rack = { manifold_loss = 0.1; loss_exponent = 1.8; };" + pumps('control = "flow";'),
    "in-rack": 'cdu = { placement = "in-rack"; pump = { control = "delta-t"; }; }; rack = { plates_in_series = 2; };',
    "n+1": 'cdu = { count = 2; redundant = 1; pump = { control = "workload"; check_valve = false; }; };'
           'gpu = { heat_capacity = "40 J/K"; leakage = "0.3 %/K"; };',
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_symmetry_changes_nothing(heatsoak, layout):
    events = [event(10 + 40 * i, verb, target, lasting=25, **keys).replace("pods.main", f"pods.main[{i % 2}]")
              for i, (verb, target, keys) in enumerate(FAULTS)]
    grouped, apart = (run(heatsoak, "count = 4;" + LAYOUTS[layout], *events, top="solver = { symmetry = %s; };" % flag)
                      for flag in ("true", "false"))
    for name in ("gpu_temperature", "gpu_power", "node_flow", "pod_supply_temperature", "pod_pump_power"):
        assert np.allclose(grouped.whole(name), apart.whole(name), rtol=1e-5, atol=0), name
    assert grouped.summary["faults"] == apart.summary["faults"]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("faults", [FAULTS[:4], FAULTS[4:8], FAULTS[8:]], ids=["pumps", "water", "racks"])
def test_results_stay_put_when_the_steps_are_cut_tenfold(heatsoak, layout, faults):
    events = [event(10 + 100 * i, verb, target, lasting=20, **keys) for i, (verb, target, keys) in enumerate(faults)]
    usual, fine = (run(heatsoak, LAYOUTS[layout], *events, top=solver)
                   for solver in ("", 'solver = { tolerance = "0.01 K"; max_step = 6; };'))
    assert np.max(np.abs(usual.pod_supply_temperature - fine.pod_supply_temperature)) < 0.1
    assert usual.summary["gpu_peak_C"] == approx(fine.summary["gpu_peak_C"], abs=0.05)
    assert usual.summary["first_throttle_s"] == approx(fine.summary["first_throttle_s"], abs=0.05)
    assert usual.pod["pump_energy_kWh"] == approx(fine.pod["pump_energy_kWh"], rel=0.003)
