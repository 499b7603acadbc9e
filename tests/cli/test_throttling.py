"""The clock curve, GPUs that are held back among many, and their timeline in the result."""
import io
import math

import numpy as np
import pytest
import xarray
from pod_bench import BENCH, PUMP, event, plate_K_W, pumps, run, scenario
from pytest import approx

STOP_AT_ONCE = pumps("coast_down = 0; ramp = 0;")
CURVE = "clock_curve = ((0.3, 0.25), (0.6, 0.8));"
JOB = 'jobs = { j = { on = "pods.main"; compute_fraction = 1; %s }; };'


@pytest.mark.parametrize("gpu, cap, clock", [
    (CURVE, 0.2, 0.125), (CURVE, 0.45, 0.525), (CURVE, 0.8, 0.9), (CURVE + "idle_power = 0.4;", 0.5, 0.4),
    (CURVE + "clock_exponent = 2;", 0.325, 0.5), ('preset = "h100"; power = "1 kW"; leakage = "0 /K";', 0.429, 0.58)])
def test_a_cap_gives_the_clock_of_the_curve(heatsoak, gpu, cap, clock):
    ran = run(heatsoak, "gpu = { %s };" % gpu, top=JOB % f"power_cap = {cap};")
    assert ran.gpu_clock[-1] == approx(clock)
    assert ran.summary["jobs"]["j"]["steps"] == approx(300 * clock, abs=1)


@pytest.mark.parametrize("cap", [1, 0.8])
def test_a_held_die_has_the_clock_of_its_power_whatever_the_cap(heatsoak, cap):
    """At 43.5 C it can draw 13.5 K / 0.03 K/W = 450 W."""
    ran = run(heatsoak, 'gpu = { %s throttle = "43.5 C"; };' % CURVE, top=JOB % f"power_cap = {cap}; comm_power = 1;")
    assert ran.gpu_power[-1] == approx(450, rel=1e-3)
    assert ran.gpu_clock[-1] == approx(0.525, rel=1e-3)


@pytest.mark.parametrize("gpu, clock", [("", 0.15), ("clock_exponent = 2;", math.sqrt(0.15 / 0.9))])
def test_the_trim_goes_down_to_a_real_gpus_least_clock(heatsoak, gpu, clock):
    ran = run(heatsoak, STOP_AT_ONCE + 'gpu = { %s slowdown = "150 C"; };' % gpu, event(0, "trip", PUMP),
              top="duration = 60;")
    assert ran.gpu_clock[-1] == approx(clock)


@pytest.mark.parametrize("rows", ["((0.5, 0.5), (0.4, 0.6))", "((0.5, 0.5), (0.6, 0.4))", "((0, 0.5))", "((1, 0.9))",
                                  "((0.5, 1.2))"])
def test_a_curve_that_does_not_rise_is_refused(heatsoak, rows):
    assert "case.cfg:2: pods.main.gpu.clock_curve: row" in heatsoak.refusal(
        "check", scenario(heatsoak, "gpu = { clock_curve = %s; };" % rows))


@pytest.mark.parametrize("top", [
    JOB % "power_cap = 0.15;",
    JOB % "" + 'policies = { p = { rule = { signal = "it_power"; below = "1 W"; action = "cap-power"; '
               "power_cap = 0.15; }; }; };"])
def test_a_cap_under_the_least_limit_is_warned_of(heatsoak, top):
    assert "a cap of 150 W is under the 250 W" in run(heatsoak, top=top).warnings
    assert "a cap of" not in run(heatsoak, 'gpu = { min_power_limit = "150 W"; };', top=top).warnings


def plates_by_small_steps(die_J_K, in_series, load, seconds):
    """Each die's temperature and mean power at every second, from the equations as written, by steps of 2 ms."""
    rate_W_K = 100 * in_series
    loss_W_K = 1 / plate_K_W(in_series)
    step_s, steps = 0.002, 500
    plate_C, die_C = [30.0] * in_series, [30.0] * in_series
    rows = []
    for second in range(seconds):
        energy_J = [0.0] * in_series
        for _ in range(steps):
            inlet_C = 30
            for i in range(in_series):
                if die_J_K:
                    onward_W = (die_C[i] - plate_C[i]) / 0.01
                    power_W = min(1000 * load(second), onward_W + (52 - die_C[i]) * die_J_K / step_s)
                    die_C[i] += (power_W - onward_W) * step_s / die_J_K
                else:
                    onward_W = power_W = min(1000 * load(second), (52 - plate_C[i]) / 0.01)
                    die_C[i] = plate_C[i] + 0.01 * power_W
                heat_W = loss_W_K * (plate_C[i] - inlet_C)
                plate_C[i] += (onward_W - heat_W) * step_s / 500
                inlet_C += heat_W / rate_W_K
                energy_J[i] += power_W * step_s
        rows.append((list(die_C), energy_J))
    return np.array(rows).transpose(1, 0, 2)


@pytest.mark.parametrize("die_J_K", [0, 30])
@pytest.mark.parametrize("in_series", [1, 2])
def test_held_dies_follow_their_equations(heatsoak, die_J_K, in_series):
    """They warm from cold to their threshold, are let go at 30 s and meet it again after 40 s."""
    ran = run(heatsoak, 'volume = "1 m3"; mixed_share = 0.5; rack = { plates_in_series = %d; };'
              'gpu = { throttle = "52 C"; heat_capacity = "%d J/K"; min_power = 0; };' % (in_series, die_J_K),
              event(30, "set", "gpu.load", lasting=10, value="0.4"),
              top='duration = 60; solver = { initial_temperature = "30 C"; max_step = 1; symmetry = false; };')
    die_C, power_W = plates_by_small_steps(die_J_K, in_series, lambda second: 0.4 if 30 <= second < 40 else 1, 60)
    assert np.max(ran.gpu_held_back) == 1
    assert ran.gpu_temperature[1:, :in_series] == approx(die_C, abs=0.05)
    assert ran.gpu_power[1:, :in_series] == approx(power_W, abs=5)


@pytest.mark.parametrize("gpu", ["", 'heat_capacity = "30 J/K";', 'leakage = "0.5 %/K"; leakage_from = "40 C";'])
def test_a_throttled_job_loses_what_it_would_in_tiny_steps(heatsoak, gpu):
    def lost(max_step):
        job = run(heatsoak, 'gpu = { throttle = "57 C"; scatter = 0.05; %s }; plate = { scatter = 0.1; };' % gpu,
                  top='duration = 120; jobs = { j = { on = "pods.main"; }; }; solver = { max_step = %g; };'
                  % max_step).summary["jobs"]["j"]
        return job["gpu_hours_lost"], job["energy_kWh"]

    assert lost(1) == approx(lost(0.02), rel=0.01)


def test_a_long_interval_still_shows_who_throttled_and_why(heatsoak):
    """Without flow a die needs (87 - 60) / 2 = 13.5 s to throttle, and it is let go as soon as the flow is back."""
    ran = run(heatsoak, "", event(65, "block", "rack[1].node[2]", lasting=16),
              top='duration = 180; output = { interval = 60; };')
    data = xarray.open_dataset(io.BytesIO(ran.image), engine="h5netcdf")
    starved = data.sel(gpu="main[0].rack[1].node[2].gpu[1]")
    held_s = ran.summary["throttling"][0]["limited_s"]
    assert 2.5 < held_s < 6
    assert not ran.rack_gpus_throttled.any()
    assert starved.gpu_held_back.values == approx([0, 0, held_s / 60, 0], abs=1e-6)
    assert list(starved.gpu_state) == [0, 0, 1, 0]
    assert data.gpu_state.flag_meanings.split()[1] == "throttled"
    assert data.gpu_cause.flag_meanings.split()[int(starved.gpu_cause[2])] == "low_flow"
    assert list(data.gpu_state.groupby("gpu_rack").max().sel(time=120)) == list(data.rack_gpu_state[2]) == [0, 1]
    assert data.rack_held_back.sel(rack="main[0].rack[1]", time=120) == approx(held_s / 60 / 4, rel=1e-6)
    assert ran.pod_held_back[2] == approx(held_s / 60 / 8, rel=1e-6)
    assert data.node_flow.sel(node="main[0].rack[1].node[2]").node_rack == 1


@pytest.mark.parametrize("scatter", [0, 0.01])
def test_each_group_that_starts_to_throttle_has_its_event(heatsoak, scatter):
    ran = run(heatsoak, "gpu = { scatter = %g; };" % scatter, event(10, "block", "rack[0].node[0]"),
              event(20, "block", "rack[0].node[3]"), event(20, "block", "rack[1].node[1]"), top="duration = 40;")
    events = {each["target"]: each["time_s"] for each in ran.summary["events"] if each["kind"] == "throttle"}
    assert events == approx({"pods.main[0].rack[0].node[0]": 23.5, "pods.main[0].rack[0].node[3]": 33.5,
                             "pods.main[0].rack[1].node[1]": 33.5}, abs=2)


def many_jobs(heatsoak, pods, throttle_C):
    """Each of these pods has a job with a step of its own."""
    jobs = "".join(f'j{i} = {{ on = "pods.main[{place}]"; step = {1.3 + 0.17 * i}; checkpoint_every = 50;'
                   "checkpoint_time = 3; };" for place, i in enumerate(pods))
    return run(heatsoak, f'count = {len(pods)}; gpu = {{ throttle = "{throttle_C} C"; }};',
               event(30, "set", "cdu.supply", value="34 C"), base=BENCH, top=f"duration = 150; jobs = {{ {jobs} }};")


@pytest.mark.parametrize("throttle_C", [87, 62])
def test_a_job_among_many_fares_as_it_would_alone(heatsoak, throttle_C):
    """Alone, a step lands on each of its swings. Among eight, steps pass over them until it throttles."""
    together, alone = many_jobs(heatsoak, range(8), throttle_C), many_jobs(heatsoak, [5], throttle_C)
    job, own = together.summary["jobs"]["j5"], alone.summary["jobs"]["j5"]
    assert (own["gpu_hours_lost"] > 0) == (throttle_C == 62)
    assert job["steps"] == own["steps"]
    assert (job["energy_kWh"], job["gpu_hours_lost"]) == approx((own["energy_kWh"], own["gpu_hours_lost"]), rel=0.01)
    assert together.whole("pod_gpu_temperature_max")[:, 5].max() == approx(alone.summary["gpu_peak_C"], abs=0.05)
    if throttle_C == 87:
        assert together.gpu_temperature[:, 5 * 16] == approx(alone.gpu_temperature[:, 0], abs=0.1)
        assert together.summary["solver_steps"] < 8 * 2 * 150 / 1.9 / 2
