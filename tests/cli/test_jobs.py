"""Jobs: their power, their progress, and what a fault costs them, against hand calculations."""
import re

import numpy as np
import pytest

from bench import GPUS, clock_at, near, run, scenario

CRASH = 'at = 31; do = "crash"; target = "jobs.j";'
STOP_PUMP = 'at = 20; do = "trip"; target = "pods.p[1].cdu[0].pump[0]"; for = 60;'
AVERAGED = "solver.average_swings=true"


@pytest.mark.parametrize("step, fraction, comm", [(2, 0.75, 0.7), (0.3, 0.5, 0.4), (30, 0.9, 0.2)])
def test_a_step_computes_and_then_communicates(heatsoak, step, fraction, comm):
    done = run(heatsoak, f"step = {step}; compute_fraction = {fraction}; comm_power = {comm};", duration=60)
    assert done.job["steps"] == round(60 / step) == done["job_steps"][-1, 0]
    assert done["job_step_time"][-1, 0] == near(step)
    assert done.job["energy_per_step_kWh"] * 3600 == near(GPUS * step * (fraction + (1 - fraction) * comm))
    assert done.summary["power_swing_kW"] == near(GPUS * (1 - comm))
    assert done.lost_s() == {} and done.job["money_lost"] is None


def test_jitter_spreads_the_steps_by_the_seed_and_loses_nothing(heatsoak):
    def step_times(seed):
        done = run(heatsoak, "jitter = 0.1;", duration=600, settings=[f"seed={seed}", "output.detail=rack"])
        assert done.lost_s() == {}
        return done["job_step_time"][np.unique(done["job_steps"], return_index=True)[1][1:], 0]

    times = step_times(1)
    assert (times.mean(), times.std()) == (near(2, 0.04), near(0.2, 0.03))
    assert list(times) == list(step_times(1)) != list(step_times(2))


def test_pauses_come_round_with_the_work_at_their_own_power(heatsoak):
    done = run(heatsoak, "checkpoint_every = 20; checkpoint_time = 5; checkpoint_power = 0.3; length = 50;"
               "evaluation_every = 30; evaluation_time = 10; evaluation_power = 0.6;")
    assert done.times("job_checkpoint") == [25, 60]
    assert [done.at("gpu_power", time)[0] for time in (22, 40, 80)] == near([300, 600, 100])
    assert (done.job["finished_s"], done.job["steps"], done.lost_s()) == (50 + 5 + 10 + 5, 25, {})


def test_a_floor_fills_the_dips_and_load_lowers_the_peaks(heatsoak):
    done = run(heatsoak, "load = 0.9; power_floor = 0.8; checkpoint_every = 20; checkpoint_time = 10;")
    assert (done["gpu_power"].min(), done["gpu_power"].max()) == near((800, 900), 1e-3)


def test_a_cap_from_the_start_is_the_undisturbed_job_and_holds_in_pauses(heatsoak):
    done = run(heatsoak, "power_cap = 0.5; evaluation_every = 20; evaluation_time = 5; evaluation_power = 0.9;")
    assert done["gpu_power"].max() == near(500, 1e-3)
    assert done["job_step_time"][-1, 0] == near(1.6 / clock_at(0.5) + 0.4, 1e-5)
    assert done.lost_s() == {}


@pytest.mark.parametrize("settings", [[], [AVERAGED]])
def test_a_cap_that_comes_later_is_slowdown(heatsoak, settings):
    cap = 'at = 20; do = "set"; target = "jobs.j.power_cap"; value = 0.5;'
    done = run(heatsoak, "length = 60;", [cap], settings=settings)
    lost_s = 20 * 1.6 * (1 / clock_at(0.5) - 1)
    assert done.lost_s() == near({"slowdown": lost_s}, 1e-3)
    assert done.job["finished_s"] == near(60 + lost_s, 2e-3)


def test_the_others_wait_for_a_throttled_gpu_at_lower_power(heatsoak):
    done = run(heatsoak, 'step = "10 s";', ['do = "foul"; target = "pods.p[0].rack[0].node[0].gpu[0]"; factor = 6;'],
               duration=600)
    step_s = done["job_step_time"][-1, 0]
    assert step_s > 11 and done.summary["gpus_throttled"] == 1
    # Whatever the step has grown to, a sound GPU computes for 8 s of it.
    last = done["gpu_power"][-round(20 * step_s / 0.5):, -1]
    assert last.mean() == pytest.approx((8 * 1000 + (step_s - 8) * 700) / step_s, rel=0.003)
    assert done.lost_s()["slowdown"] == near(600 - 10 * done.job["steps"] - 5, 5)
    (episode,) = done.summary["throttling"]
    assert (episode["target"], episode["cause"]) == ("pods.p[0].rack[0].node[0].gpu[0]", "fouled plate")


def test_the_others_wait_in_an_averaged_job_too(heatsoak):
    done = run(heatsoak, 'step = "10 s";', ['do = "foul"; target = "pods.p[0].rack[0].node[0].gpu[0]"; factor = 6;'],
               duration=600, settings=[AVERAGED])
    step_s = done["job_step_time"][-1, 0]
    assert step_s > 11 and done.summary["gpus_throttled"] == 1
    assert done["gpu_power"][-1, 1:] == pytest.approx((8 * 1000 + (step_s - 8) * 700) / step_s, rel=0.001)


def test_the_cost_of_a_rollback(heatsoak):
    """Checkpoints end at 25 s and 50 s. A node is off from 61 s to 71 s and reboots for 20 s."""
    done = run(heatsoak, "checkpoint_every = 20; checkpoint_time = 5; restart = 15; price = 2.5;",
               ['at = 61; do = "trip"; target = "pods.p[1].rack[0].node[1]"; for = 10;'], duration=120)
    assert done.lost_s() == near({"rollback": 11, "restart": 10 + 20 + 15})
    assert done.job["gpu_hours_lost"] == near(GPUS * 56 / 3600)
    assert done.job["money_lost"] == near(2.5 * GPUS * 56 / 3600)
    assert (done.job["rollbacks"], done.job["steps"]) == (1, 20 + 14 / 2)
    assert (done.at("job_steps", 60.5)[0], done.at("job_steps", 62)[0]) == (25, 20)
    assert done.at("job_time_lost", 80)[0] == near(11 + 19)
    assert done.at("it_power", 65) == near(14 * 100)
    assert done.summary["power_ramp_kW_s"] == near(16 - 1.4)


def test_time_lost_is_how_much_later_the_job_finishes(heatsoak):
    """The first crash undoes an evaluation that followed a checkpoint, and the second a checkpoint under way."""
    job = ("length = 70; checkpoint_every = 20; checkpoint_time = 5; evaluation_every = 20; evaluation_time = 4;"
           "restart = 7; jitter = 0.05;")
    events = [CRASH, 'at = 63; do = "crash"; target = "jobs.j";', STOP_PUMP.replace("20", "90")]
    undisturbed_s = run(heatsoak, job, duration=400).job["finished_s"]
    done = run(heatsoak, job, events, duration=400)
    assert done.job["rollbacks"] == 3 and done.lost_s().keys() == {"slowdown", "rollback", "restart"}
    assert sum(done.lost_s().values()) == near(done.job["finished_s"] - undisturbed_s, 1e-3)


def test_a_checkpoint_on_request_waits_for_the_step_and_saves_the_work(heatsoak):
    request = 'at = 21; do = "checkpoint"; target = "jobs.j";'
    done = run(heatsoak, "checkpoint_time = 5; restart = 10;", [request, CRASH])
    assert done.times("job_checkpoint") == [27]
    assert done.lost_s() == near({"policy": 5, "rollback": 4, "restart": 10})


def test_random_crashes_come_at_their_mean_rate(heatsoak):
    done = run(heatsoak, "crash_every = 10; restart = 2;", duration=4800, settings=["output.interval=100"])
    assert len(done.times("job_crash")) == near(4800 / 12, 50)


@pytest.mark.parametrize("ramp, powers", [(0, [100, 100, 1000]), (20, [100, 550, 1000])])
def test_a_restart_comes_in_lockstep_or_ramped(heatsoak, ramp, powers):
    done = run(heatsoak, f"restart = 30; restart_ramp = {ramp};", [CRASH])
    assert [done.at("gpu_power", time)[0] for time in (40, 51, 62)] == near(powers, 25)
    assert done.lost_s() == near({"rollback": 31, "restart": 30})


def test_jobs_queue_for_shared_gpus_in_order_of_arrival(heatsoak):
    done = run(heatsoak, None, more="""jobs = {
      last = { on = "pods.p[0].rack[1]"; start = 10; };
      first = { on = "pods.p[0]"; length = 20; };
      second = { on = ("pods.p[0].rack[1].node[0]", "pods.p[1].rack[0]"); start = 5; length = 30; }; };""",
               settings=["pods.p.gpu.load=0.4"])
    assert {name: (job["gpus"], job["started_s"], job["finished_s"]) for name, job in done.jobs.items()} == {
        "first": (8, 0, 20), "second": (6, 20, 50), "last": (4, 50, None)}
    assert list(done.at("gpu_power", 21)) == near([100] * 4 + [1000] * 2 + [100] * 2 + [1000] * 4 + [400] * 4)
    assert done.lost_s("last") == {}


def test_a_job_that_finds_a_node_down_waits_for_it(heatsoak):
    done = run(heatsoak, "start = 10;", ['at = 5; do = "trip"; target = "pods.p[1].rack[0].node[1]"; for = 10;'])
    assert (done.job["started_s"], done.lost_s()) == (35, near({"restart": 25}))


def test_inference_is_steady_and_loses_only_the_gpus_that_fail(heatsoak):
    done = run(heatsoak, 'kind = "inference"; load = 0.15; start = 10;',
               ['at = 5; do = "trip"; target = "pods.p[1].rack[0]"; for = 25;'])
    assert [done.at("it_power", time) for time in (20, 60)] == near([12 * 150, 16 * 150])
    assert (done.job["steps"], done.job["rollbacks"]) == (None, 0)
    assert done.job["gpu_hours_lost"] == near(4 * (20 + 20) / 3600)


def test_a_rack_that_is_powered_down_draws_nothing_and_takes_no_job(heatsoak):
    assert run(heatsoak, None, settings=["pods.p.rack.powered=false"])["it_power"].max() == 0
    assert "power" in heatsoak.refusal("run", scenario(heatsoak), "--set", "pods.p.rack.powered=false")


def test_averaged_swings_keep_the_energy_and_the_peak(heatsoak):
    """The plate is one lump with a time constant of 480 x 0.020 s, under a square wave of 8 s in 10."""
    crest_W = 400 + 600 * np.expm1(-8 / 9.6) / np.expm1(-10 / 9.6)
    for settings in ([], [AVERAGED]):
        done = run(heatsoak, 'step = "10 s"; comm_power = 0.4;', duration=600, settings=settings)
        assert (done.job["energy_kWh"], done.job["steps"]) == (near(GPUS * 0.88 / 6), 60)
        assert done["rack_gpu_temperature_max"][-100:].max() == near(30 + 0.020 * crest_W + 12, 0.1)


def test_an_averaged_job_rolls_back_to_its_checkpoint(heatsoak):
    done = run(heatsoak, "checkpoint_every = 20; checkpoint_time = 5; restart = 15;", [CRASH], settings=[AVERAGED])
    assert done.lost_s() == near({"rollback": 31 - 25, "restart": 15})


def test_symmetry_changes_nothing(heatsoak):
    heatsoak.write("t.csv", "time_s,gpu0_W,gpu1_W,gpu2_W\n0,900,500,700\n3,400,1000,800\n")
    more = """jobs = { a = { on = "pods.p[*].rack[0]"; jitter = 0.1; restart = 10; };
                       b = { on = "pods.p[*].rack[1]"; trace = "t.csv"; restart = 10; }; };
              policies = { p = { rule = { signal = "pod_flow_share"; below = 0.5; action = "cap-power"; }; }; };"""
    results = []
    for symmetry in ("true", "false"):
        done = run(heatsoak, None, [STOP_PUMP], more, 200, [f"solver.symmetry={symmetry}"])
        results.append((done["gpu_temperature"], done.lost_s("a"), done.lost_s("b"), done.summary["gpus_shut_down"]))
    assert results[0][0] == near(results[1][0], 1e-3) and results[0][3] == results[1][3] > 0
    assert results[0][1:3] == (near(results[1][1], 1e-3), near(results[1][2], 1e-3))


@pytest.mark.parametrize("scatter", [0, 0.05])
def test_the_throttling_of_a_whole_hall_reads_as_a_few_lines(heatsoak, root, scatter):
    text = heatsoak("run", root / "scenarios" / "hall-24mw.cfg", "--no-output", "--set", "duration=170 s", "--set",
                    "events.outage.target=loops.warm.pump[*]", "--set", f"pods.main.plate.scatter={scatter}",
                    "--set", f"pods.main.gpu.scatter={scatter / 2}", status=1).stdout
    assert text.count("GPUs throttled  ") == 1
    lines = text.split("\nThrottling\n")[1].split("\n\n")[0].splitlines()[1:]
    assert len(lines) == 1 and re.search(r",\d{3} +throttled +warm supply .* pods.main\[0-24\]$", lines[0])


def test_many_separate_episodes_are_merged_and_none_is_dropped(heatsoak):
    trips = [f'at = {100 * i}; do = "trip"; target = "pods.p[0].rack[0].node[{i}]";' for i in range(40)]
    done = run(heatsoak, None, trips, duration=4000, settings=["pods.p.rack.nodes=40", "pods.p.rack.flow=160 L/min",
                                                               "pods.p.volume=1 m3", "output.interval=1000"])
    assert [(episode["gpus"], episode["cause"]) for episode in done.summary["throttling"]] == [(80, "power cut")]


def test_a_gpu_in_trouble_twice_has_an_episode_for_each_cause(heatsoak):
    foul = 'at = 10; do = "foul"; target = "pods.p[1].rack[*]"; factor = 6; for = 100;'
    done = run(heatsoak, None, [foul, STOP_PUMP.replace("20", "300")], duration=400)
    first, second = done.summary["throttling"]
    assert (first["cause"], first["worst"], first["peak_C"]) == ("fouled plate", "throttle", near(87))
    assert (second["cause"], second["gpus"], second["peak_C"]) == ("low flow", 8, near(92))
    assert 110 < first["last_s"] < 113  # the clean plate takes a moment to cool
    assert second["first_s"] == near(300 + 25 / (1000 / 480), 0.01)


def test_a_gpu_that_fails_again_and_again_has_all_its_time_counted(heatsoak):
    trip = 'at = 10; every = 200; for = 10; do = "trip"; target = "pods.p[1].rack[0]";'
    episodes = run(heatsoak, None, [trip], duration=800).summary["throttling"]
    assert [(episode["first_s"], episode["limited_s"], episode["gpus"]) for episode in episodes] == [
        (10, near(90), 4), (610, near(30), 4)]


def test_a_ramp_longer_than_its_restart_is_refused(heatsoak):
    assert "cannot be longer" in heatsoak.refusal("run", scenario(heatsoak, "restart = 10; restart_ramp = 20;"))
