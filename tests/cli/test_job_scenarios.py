"""Each shipped scenario about jobs does what its comments say."""
import pytest

from bench import Run, near


@pytest.fixture
def story(heatsoak, root):
    return lambda name, *settings, status=0: Run(heatsoak, root / "scenarios" / f"{name}.cfg", "output.interval=10 s",
                                                 *settings, status=status)


def test_one_pump_stalls_the_hall(story):
    done = story("stalled-job", status=1)
    assert (done.summary["gpus"], done.summary["gpus_shut_down"]) == (14400, 576)
    assert [episode["target"] for episode in done.summary["throttling"]] == ["pods.main[7]"]
    assert done.at("job_step_time", 630)[0] > 3
    assert done.at("job_power", 700)[0] == pytest.approx(13824 * 120)
    lost_s = done.lost_s()
    assert sum(lost_s.values()) == near(done.times("job_restart")[0], 1e-3)
    assert story("stalled-job", "events.jam.at=20 min").lost_s() == {}
    often = story("stalled-job", "jobs.train.checkpoint_every=4 min", status=1)
    assert often.lost_s()["rollback"] == near(lost_s["rollback"] - 2 * 270, 2)


def test_a_cap_turns_a_shutdown_into_a_slowdown(story):
    lost_s = story("power-cap").lost_s()
    assert set(lost_s) == {"slowdown"} and 45 / 2 < lost_s["slowdown"] < 45  # under half its clock for those 45 s
    assert story("power-cap", "policies.shed.rule.cap.action=alarm", status=1).lost_s()["rollback"] > 600
    assert story("power-cap", "policies.shed.latency=10 s", status=1).job["rollbacks"] == 1


def test_the_watcher_beats_a_drift_but_not_lost_flow(story):
    done = story("watcher", status=1)
    (saved_s,), (crash_s,), (_, seen_s) = done.times("job_checkpoint"), done.times("job_crash"), done.times("policy_on")
    assert 600 < saved_s < 2700 < seen_s <= 2706 < crash_s < seen_s + 90
    assert done.summary["first_throttle_s"] > 2700 and done.job["rollbacks"] == 1
    assert story("watcher", "jobs.train.checkpoint_time=10 s", status=1).job["rollbacks"] == 0


def test_a_ramp_spares_the_plant_and_costs_only_energy(story):
    ramped = story("ramped-restart")
    assert ramped.at("loop_chillers_running", 700)[0] == 1
    lockstep = story("ramped-restart", "jobs.train.restart_ramp=0 s", status=1)
    assert lockstep.summary["loops"]["chilled"]["first_over_limit_s"] > lockstep.times("job_restart")[0]
    assert ramped.lost_s() == near(lockstep.lost_s())
    assert ramped.job["energy_kWh"] - lockstep.job["energy_kWh"] == near(2304 * 1.2 * 0.9 / 2 / 6, 0.01)


def test_staging_hunts_unless_it_outwaits_the_lull(story):
    hunting = story("hunting-chillers", status=1)
    assert len(hunting.times("over_limit")) == len(hunting.times("job_restart")) == 6
    assert hunting.summary["loops"]["chilled"]["chiller_starts"] == 6 * 3
    assert story("hunting-chillers", "loops.chilled.staging.down_delay=15 min").times("chiller_start") == []
