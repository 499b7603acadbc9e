"""Real controllers. A loop's are tried on water that takes hours to come round, so their plant is a plain gain."""
import math

import numpy as np
import plant_bench
import pod_bench
import pytest
from plant_bench import CHILLER, TANK, change, event, outage, run
from pytest import approx

# 1.5 MW into 100 kW/K: the chiller's water falls by 15 K over its range.
SLOPE_K = 15
OPEN_LOOP = CHILLER | {"volume": "400 m3", "mixed_share": 0.01, "duration": "10 min", "output.interval": "1 s",
                       "sensor.lag": "0 s"}
STEP = change(60, "loops.a.supply", "17 C")
POD = pod_bench.BENCH.replace('output = { detail = "gpu"; };', 'output = { interval = "1 s"; };')
VALVE = "pods.main.cdu.valve"
PI = {f"{VALVE}.gain": "3 %/K", f"{VALVE}.integral_time": "15 s"}
HALF_LOAD = change(60, "pods.main.gpu.load", 0.5)


def pod(heatsoak, settings, *events, verdict="none"):
    return run(heatsoak, settings, *events, text=POD, verdict=verdict)


def ultimate(lag_s, delay_s):
    """The gain and the period at which proportional control of a lag with dead time neither grows nor dies."""
    frequencies = np.linspace(1e-3, math.pi / delay_s, 100000)
    frequency = np.interp(math.pi, frequencies * delay_s + np.arctan(frequencies * lag_s), frequencies)
    return math.hypot(1, frequency * lag_s) / SLOPE_K, 2 * math.pi / frequency


def test_proportional_control_droops_by_one_over_one_plus_its_loop_gain(heatsoak):
    done = run(heatsoak, OPEN_LOOP | {"chiller.gain": "20 %/K", "sensor.lag": "10 s"}, STEP)
    assert done("outlet_temperature", at=600) == approx(17 + 1 / (1 + 0.2 * SLOPE_K), abs=1e-3)


def test_integral_action_removes_the_droop_with_the_closed_form_time_constant(heatsoak):
    done = run(heatsoak, OPEN_LOOP | {"chiller.gain": "2 %/K", "chiller.integral_time": "30 s", "chiller.scan": "0.1 s"},
               STEP)
    loop_gain = 0.02 * SLOPE_K
    time_constant_s = 30 * (1 + loop_gain) / loop_gain
    assert done("outlet_temperature", at=190) - 17 == approx(math.exp(-130 / time_constant_s) / (1 + loop_gain), rel=0.01)


def test_a_dead_band_leaves_that_much_error(heatsoak):
    done = run(heatsoak, OPEN_LOOP | {"chiller.gain": "3 %/K", "chiller.integral_time": "5 s",
                                      "chiller.dead_band": "0.4 K"}, STEP)
    assert done("outlet_temperature", at=600) == approx(17.4, abs=1e-3)


def test_the_output_moves_only_at_a_scan_and_after_the_dead_time(heatsoak):
    done = run(heatsoak, OPEN_LOOP | {"chiller.gain": "2 %/K", "chiller.scan": "25 s"}, STEP)
    assert done("outlet_temperature", at=74) == approx(18) and done("outlet_temperature", at=77) == approx(17.7)
    late = run(heatsoak, OPEN_LOOP | {"chiller.gain": "2 %/K", "sensor.dead_time": "20 s"}, STEP)
    assert late("outlet_temperature", at=79) == approx(17.7) and late("outlet_temperature", at=85) == approx(17.79)


@pytest.mark.parametrize("lag_s, delay_s", [(10, 4), (3, 6)])
def test_hunting_starts_at_the_ultimate_gain_with_its_period(heatsoak, lag_s, delay_s):
    gain, period_s = ultimate(lag_s, delay_s + 0.025)  # a sample is held for half a scan on average
    sensed = OPEN_LOOP | {"sensor.lag": f"{lag_s} s", "sensor.dead_time": f"{delay_s} s", "chiller.scan": "0.05 s"}
    nudge = change(60, "loops.a.supply", "17.8 C")
    calm, wild = (run(heatsoak, sensed | {"chiller.gain": f"{100 * share * gain} %/K"}, nudge) for share in (0.97, 1.03))
    early, late = (np.ptp(calm("outlet_temperature")[span]) for span in (slice(100, 160), slice(540, 600)))
    assert late < early / 2 and not calm.summary["hunting"]
    [hunt] = wild.summary["hunting"]
    assert hunt["target"] == "loops.a.chiller" and hunt["period_s"] == approx(period_s, rel=0.02)
    assert hunt["amplitude_K"] == approx(np.ptp(wild("outlet_temperature")[-60:]) / 2, rel=0.2)
    assert "loops.a.chiller hunts" in wild.warnings


def test_an_unstable_plant_that_nothing_disturbs_does_not_pass_in_silence(heatsoak):
    gain, _ = ultimate(10, 4.5)
    unstable = OPEN_LOOP | {"sensor.lag": "10 s", "sensor.dead_time": "4 s", "chiller.gain": f"{110 * gain} %/K",
                            "require.supply_limit": "true"}
    assert "once disturbed, would hunt" in run(heatsoak, unstable | {"limit": "30 C"}, verdict="pass").reasons
    masked = unstable | {"limit": "30 C", "chiller.gain": f"{300 * gain} %/K", "chiller.dead_band": "0.1 K"}
    assert "once disturbed, would hunt" in run(heatsoak, masked, verdict="pass").reasons
    small = unstable | {"volume": "0.5 m3", "limit": "18.5 C"}
    assert "would pass its limit" in run(heatsoak, small, verdict="inconclusive").reasons
    year = heatsoak.json("year", *plant_bench.arguments(heatsoak, small), "--set=year.duration=2 h", "--no-output", status=1)
    assert year["verdict"] == "inconclusive" and "controllers are averaged" in year["reasons"][0]


def test_a_plant_that_hunts_within_its_limits_passes_and_says_so(heatsoak):
    done = pod(heatsoak, {f"{VALVE}.gain": "60 %/K", "pods.main.sensor.dead_time": "4 s", "require.no_throttle": "true",
                          f"{VALVE}.stroke": "10 s"}, change(60, "pods.main.cdu.supply", "31 C"), verdict="pass")
    assert f"although {VALVE} hunts" in done.reasons


def test_the_swing_of_a_training_job_is_not_hunting(heatsoak):
    swings = POD + 'jobs = { a = { on = "pods.main"; step = "40 s"; comm_power = 0.2; compute_fraction = 0.5; }; };'
    done = run(heatsoak, PI | {"pods.main.sensor.noise": "0.2 K"}, text=swings)
    assert np.ptp(done("pod_outlet_temperature")[-100:]) > 1 and not done.summary["hunting"]


def test_nor_is_the_noise_of_a_sensor(heatsoak):
    done = pod(heatsoak, PI | {"duration": "1 h", "pods.main.sensor.noise": "0.5 K"})
    assert np.ptp(done("pod_outlet_temperature")) > 0.3 and not done.summary["hunting"]


def test_nor_is_that_of_a_flow_which_follows_the_job(heatsoak):
    swings = POD + 'jobs = { a = { on = "pods.main"; step = "10 s"; comm_power = 0.2; compute_fraction = 0.5; }; };'
    done = run(heatsoak, PI | {"pods.main.cdu.pump.control": "workload"}, text=swings)
    assert np.ptp(done("pod_outlet_temperature")[-100:]) > 0.3 and not done.summary["hunting"]


def test_the_integral_does_not_wind_up_against_a_stop(heatsoak):
    """After a quarter of an hour wide open, the valve leaves its stop as soon as the supply is too cold."""
    done = pod(heatsoak, PI | {"duration": "20 min", f"{VALVE}.stroke": "0 s"},
               change(60, "pods.main.facility.supply", "29 C", **{"for": "15 min"}))
    assert done("pod_valve_opening", at=950) == 1 and done("pod_valve_opening", at=975) < 0.95


@pytest.mark.parametrize("settings, inherent", [
    ({"characteristic": "linear"}, 0.6), ({"characteristic": "quick-opening", "authority": 0.2}, math.sqrt(0.6)),
    ({"authority": 0.3, "rangeability": 25}, 25 ** -0.4)])
def test_a_valve_passes_the_flow_of_its_characteristic_and_authority(heatsoak, settings, inherent):
    authority = settings.get("authority", 0.5)
    share = inherent / math.sqrt(authority + (1 - authority) * inherent ** 2)
    done = pod(heatsoak, {f"{VALVE}.{key}": value for key, value in (settings | {"opening": 0.6}).items()})
    assert done("pod_supply_temperature", at=600) == approx(
        pod_bench.open_valve_supply_C(pod_bench.counterflow_W_K(cold=share)), abs=0.02)


def test_the_summary_describes_the_supply_that_was_recorded(heatsoak):
    done = pod(heatsoak, PI, HALF_LOAD)
    figures, supply_C = done.summary["pods"]["main"], done("pod_supply_temperature")
    assert figures["supply_min_C"] == approx(supply_C.min(), abs=0.01) and supply_C.min() < 29
    assert figures["undershoot_K"] == approx(30 - supply_C.min(), abs=0.01)
    assert figures["overshoot_K"] == approx(supply_C.max() - 30, abs=0.01)
    assert figures["settling_s"] == approx(done.time[np.abs(supply_C - 30) > 0.5][-1] - 60, abs=1)
    assert figures["valve_travel"] == approx(np.abs(np.diff(done("pod_valve_opening"))).sum(), rel=0.01)
    droops = pod(heatsoak, {f"{VALVE}.gain": "3 %/K"}, HALF_LOAD)
    assert droops.summary["pods"]["main"]["settling_s"] is None


@pytest.mark.parametrize("loads", [(1, 0.5), (0.5, 1)])
def test_the_band_is_judged_on_both_sides_and_past_the_end(heatsoak, loads):
    banded = PI | {"pods.main.gpu.load": loads[0], "require.pod_supply_band": "0.7 K"}
    step = change(60, "pods.main.gpu.load", loads[1])
    done = pod(heatsoak, banded, step, verdict="fail")
    left_s = done.time[np.abs(done("pod_supply_temperature") - 30) > 0.7][0]
    assert done.summary["pods"]["main"]["first_out_of_band_s"] == approx(left_s - 0.5, abs=0.5)
    early = pod(heatsoak, banded | {"duration": "65 s"}, step, verdict="inconclusive")
    assert early.summary["breach_ahead_s"] == approx(left_s, abs=2)
    assert "ideal valve" in pod(heatsoak, {"require.pod_supply_band": "2 K"}, step, verdict="pass").reasons


def test_feed_forward_adds_its_share_after_its_delay_and_lag(heatsoak):
    done = pod(heatsoak, {f"{VALVE}.gain": "0 %/K", f"{VALVE}.feed_forward": 0.4, f"{VALVE}.feed_forward_delay": "30 s",
                          f"{VALVE}.feed_forward_lag": "100 s"}, HALF_LOAD)
    closed = done("pod_valve_opening", at=0) - done("pod_valve_opening")
    assert closed[89] == approx(0, abs=1e-9) and closed[191] == approx(0.2 * (1 - math.exp(-1)), rel=0.02)


@pytest.mark.parametrize("control", ["flow", "pressure"])
@pytest.mark.parametrize("where, signal", [("pods.main.cdu", "pod_flow"), ("loops.a", "loop_flow")])
def test_a_pump_reaches_its_set_point_through_its_controller(heatsoak, where, signal, control):
    on_pod = where != "loops.a"
    settings = {f"{where}.pump.control": control, f"{where}.pump.gain": 0.2, "output.interval": "1 s"}
    settings |= {} if on_pod else CHILLER | {"pump.head": "100 kPa", "load": "0.5 MW", "design_load": "1 MW"}
    step = change(60, f"{where}.pump.flow_share", 0.8)
    text = POD if on_pod else plant_bench.BARE
    ideal = run(heatsoak, {key: value for key, value in settings.items() if "gain" not in key}, step, text=text)(signal)
    droops = run(heatsoak, settings, step, text=text)(signal)
    settings[f"{where}.pump.integral_time"] = "5 s"
    integrates = run(heatsoak, settings, step, text=text)(signal)
    sluggish = run(heatsoak, settings | {f"{where.removesuffix('.cdu')}.sensor.flow_lag": "30 s"}, step, text=text)(signal)
    assert droops[0] == approx(ideal[0]) and 1.1 * ideal[-1] < droops[-1] < ideal[0]
    assert integrates[70] > 1.05 * ideal[70] and integrates[-1] == approx(ideal[-1], rel=1e-3)
    assert sluggish.min() < 0.99 * ideal[-1] < integrates.min()


def test_fans_under_proportional_control_droop_by_their_gain(heatsoak):
    done = run(heatsoak, {"site.dry_bulb": "5 C", "dry_cooler.gain": "10 %/K", "coolant": "eg35", "duration": "1 h"},
               change(60, "site.dry_bulb", "0 C"))
    error_K = done("outlet_temperature")[-1] - 18
    assert error_K < -0.3 and done("fan_speed")[-1] - done("fan_speed")[0] == approx(0.1 * error_K, rel=0.01)


def test_a_slow_tank_valve_lets_warm_water_by(heatsoak):
    trip = event(60, "trip", "loops.a.chiller", 300)
    ideal = run(heatsoak, TANK | {"output.interval": "1 s"}, trip)
    real = run(heatsoak, TANK | {"tank.gain": "5 %/K", "sensor.lag": "1 s", "volume": "400 m3", "output.interval": "1 s"},
               trip)
    assert ideal("outlet_temperature", at=120) == approx(18, abs=0.01)
    assert real("outlet_temperature", at=120) == approx(18 + 10 / (1 + 0.05 * 10), abs=0.05)


def test_settled_controllers_keep_the_droop_and_no_more(heatsoak):
    settled = {"solver.settle_controllers": "true", "duration": "1 h"}
    for settings in (PI, {f"{VALVE}.gain": "3 %/K"}):
        followed, quick = (pod(heatsoak, settings | more, HALF_LOAD) for more in ({"duration": "1 h"}, settled))
        assert quick("pod_supply_temperature")[-1] == approx(followed("pod_supply_temperature")[-1], abs=0.01)
        assert quick.summary["solver_steps"] < followed.summary["solver_steps"] / 5


def test_tune_finds_the_plant_and_its_gains_do_not_hunt(heatsoak):
    sensed = OPEN_LOOP | {"sensor.lag": "10 s", "sensor.dead_time": "4 s"}
    found = heatsoak.json("tune", *plant_bench.arguments(heatsoak, sensed | {"volume": "2 m3"}, outage()))["controllers"]
    [tuned] = [one for one in found if one["path"] == "loops.a.chiller"]
    assert (tuned["slope"], tuned["lag_s"], tuned["delay_s"]) == approx((SLOPE_K, 10, 5), rel=0.01)
    assert tuned["feed_forward"] == approx(1 / 1.5, abs=0.01)
    sensed["chiller.integral_time"] = f"{tuned['integral_time_s']} s"
    done = run(heatsoak, sensed | {"chiller.gain": f"{100 * tuned['gain']} %/K"}, STEP)
    assert np.abs(done("outlet_temperature")[180:] - 17).max() < 0.02 and done("outlet_temperature").min() > 16.85
    assert run(heatsoak, sensed | {"chiller.gain": f"{120 * tuned['ultimate_gain']} %/K"}, STEP).summary["hunting"]


def test_fans_are_tuned_for_the_coldest_air(heatsoak):
    def gain(settings):
        words = plant_bench.arguments(heatsoak, {"supply": "42 C", "limit": "45 C", "dry_cooler.count": 1} | settings)
        return next(one["gain"] for one in heatsoak.json("tune", *words)["controllers"] if "dry_cooler" in one["path"])

    # The slope goes with entering water less air: 52 - 35 K on the design day, and over 60 K in a frost.
    assert gain({"site.weather": "greensboro"}) < gain({}) * 17 / 60


def test_fit_recovers_gains_from_the_closed_form_of_a_step_test(heatsoak):
    time_s = np.arange(0, 600, 5) + 2
    loop_gain = 0.03 * SLOPE_K
    outlet_C = np.where(time_s < 60, 18, 17 + np.exp(-(time_s - 60) * loop_gain / 40 / (1 + loop_gain)) / (1 + loop_gain))
    outlet_C += np.random.default_rng(1).normal(0, 0.01, len(time_s))
    log = heatsoak.write("log.csv", "time (s),loop_outlet_temperature (C)\n0,18\n"
                         + "".join(f"{t},{value}\n" for t, value in zip(time_s, outlet_C)))
    scenario, *words = plant_bench.arguments(heatsoak, OPEN_LOOP | {"chiller.scan": "0.25 s"}, STEP)
    gain, integral = heatsoak.json("fit", scenario, log, *words, "--no-output", "--vary=loops.a.chiller.gain=0.5 %/K:6 %/K",
                                   "--vary=loops.a.chiller.integral_time=10 s:200 s")["settings"]
    assert (gain["value"], integral["value"]) == approx((0.03, 40), rel=0.05)


def test_the_shipped_load_step_needs_its_feed_forward(heatsoak, root):
    words = ("run", root / "scenarios/load-step.cfg", "--no-output")
    assert heatsoak.json(*words)["overturned_by"] == []
    assert "left its band" in heatsoak.json(*words, f"--set={VALVE}.feed_forward=0", status=1)["reasons"][0]
