"""Replaying the output of sacct and the Standard Workload Format."""
import csv
import math

import pytest

from bench import near
from cluster_bench import AVERAGED, busy_hosts, run, texts, trip, write

HEADER = "JobID|Start|End|NodeList|AllocTRES\n"
LOG = {"j": 'log = "jobs.txt"; price = 3;'}


def row(job, start_s, end_s, hosts, gpus):
    start, end = (f"2026-03-02T08:{at // 60:02}:{at % 60:02}" for at in (start_s, end_s))
    return f"{job}|{start}|{end}|{hosts}|cpu=4,gres/gpu={gpus},mem=1G\n"


def swf(*jobs, header="; Version: 2\n"):
    """Each job is its submit time, wait, run time and processors."""
    return header + "".join(f"{i + 1} {' '.join(map(str, job))}{' -1' * 13}\n" for i, job in enumerate(jobs))


THREE = HEADER + row(101, 0, 60, "n[1-2]", 4) + row(102, 10, 40, "n7", 2) + row(103, 70, 90, "n[1,3-5]", 8)


def replay(heatsoak, log, events=(), settings=(), duration=200, **options):
    heatsoak.write("jobs.txt", log)
    return run(heatsoak, LOG, events, duration=duration, settings=settings, **options)


@pytest.mark.parametrize("settings", [[], [AVERAGED], ["solver.symmetry=false"]])
def test_jobs_run_when_and_where_the_log_says(heatsoak, settings):
    done = replay(heatsoak, THREE, settings=settings)
    assert [busy_hosts(done, at) for at in (5, 20, 50, 65, 80, 95)] == [[1, 2], [1, 2, 7], [1, 2], [], [1, 3, 4, 5], []]
    gpu_s = 4 * 60 + 2 * 30 + 8 * 20
    assert done.job["energy_kWh"] * 3600 == near(gpu_s * (0.8 + 0.2 * 0.7), 1e-3)
    assert (done.job["jobs"], done.job["jobs_finished"], done.job["steps"]) == (3, 3, 55)
    assert (done.job["gpu_hours"] * 3600, done.job["goodput"], done.job["gpu_hours_lost"]) == near((gpu_s, 1, 0), 1e-3)


@pytest.mark.parametrize("settings", [[], [AVERAGED]])
def test_a_faults_cost_is_given_by_job_and_the_next_job_waits(heatsoak, settings):
    done = replay(heatsoak, THREE, [trip("n1", lasting=9)], settings)
    lost_s = 31 + 9 + 20 + 10
    (worst,) = done.summary["costliest_jobs"]
    assert (worst["id"], worst["line"], worst["hosts"], worst["rollbacks"]) == ("101", 2, "n[1-2]", 1)
    assert (worst["gpu_hours_lost"], worst["money_lost"]) == near((4 * lost_s / 3600, 3 * 4 * lost_s / 3600))
    assert worst["goodput"] == near(60 / 130) and done.job["jobs_harmed"] == 1
    assert done.targets("job_crash") == ["jobs.j[101]"] and texts(done, "logged_job") == ["101", "102", "103"]
    table = list(csv.DictReader(heatsoak("export", done.path, "--table", "jobs").stdout.splitlines()))
    assert [float(job["logged_job_queued_s (s)"]) for job in table] == near([0, 0, 60], 1e-3)
    assert [float(job["logged_job_finished_s (s)"]) for job in table] == near([130, 40, 150], 1e-3)


@pytest.mark.parametrize("duration, idle_s", [(200, 60), (100, 30)])
def test_gpus_that_idle_behind_a_delayed_job_count_against_goodput(heatsoak, duration, idle_s):
    """Job 103 is due at 70 s. Three of its nodes are free, but job 101 holds n1 until 130 s."""
    job = replay(heatsoak, THREE, [trip("n1", lasting=9)], duration=duration).job
    assert job["gpu_hours_stranded"] * 3600 == near(6 * idle_s, 1e-3)
    if duration == 200:
        assert job["goodput"] == near(460 / (460 + 4 * 70 + 6 * 60), 1e-3)


def test_a_job_whose_node_is_dead_is_an_open_loss_and_is_counted_once(heatsoak):
    done = replay(heatsoak, THREE, [trip("n3")])
    assert (done.job["gpu_hours_lost"] * 3600, done.job["gpu_hours_stranded"]) == near((8 * 130, 0), 1e-3)
    assert "1 still down at the end" in " ".join(done.summary["warnings"])


@pytest.mark.parametrize("events, words", [
    ([trip("CDU-A.pump", at=62, lasting=1)], "event at 62 s came, 8 of the 8 GPUs that it could reach had no work"),
    ([trip("CDU-A.pump", at=20, lasting=1)], "4 of the 8 GPUs"),
    ([trip("CDU-A.pump", at=59, lasting=1)], "8 of the 8 GPUs"),
    (['at = 5; do = "crash"; target = "jobs.j";', trip("CDU-A.pump", at=8, lasting=1)], "8 of the 8 GPUs"),
    ([trip("n3")], "1 job that was due, for 8 GPUs, had yet to start")])
def test_a_pass_says_that_the_fault_met_little_work(heatsoak, events, words):
    done = replay(heatsoak, THREE, events, ["require.gpu_limit=110 C"], duration=900)
    assert done.summary["verdict"] == "pass" and words in " ".join(done.summary["reasons"])


@pytest.mark.parametrize("heading, cell", [("|Elapsed", "|00:00:30"), ("", "")])
def test_a_job_that_was_still_running_does_not_end(heatsoak, heading, cell):
    done = replay(heatsoak, f"JobID|Start|End|NodeList{heading}\n1|2026-03-02T08:00:00|Unknown|n2{cell}\n")
    assert busy_hosts(done, 190) == [2]


@pytest.mark.parametrize("other_ends_s, gpu_s", [(11, 6 * 11 + 8 * 89), (90, 6 * 90 + 2 * 90)])
def test_a_short_overlap_is_waited_out_and_a_long_one_is_not(heatsoak, other_ends_s, gpu_s):
    done = replay(heatsoak, HEADER + row(1, 0, other_ends_s, "n[1-3]", 6) + row(2, 10, 100, "n[1-4]", 8))
    assert done.job["gpu_hours"] * 3600 == near(gpu_s, 1e-3)


def test_each_part_of_a_heterogeneous_job_keeps_its_own_gpus(heatsoak):
    log = HEADER + row("11+0", 0, 60, "n[1-2]", 4) + row("11+1", 0, 60, "n[5-6]", 2) + row("11+2", 0, 60, "n6", 1)
    done = replay(heatsoak, log, settings=[AVERAGED])
    assert list((done.at("gpu_power", 5).reshape(8, 2) > 101).sum(axis=1)) == [2, 2, 0, 0, 1, 2, 0, 0]
    assert done.job["jobs"] == 1 and not done.summary["warnings"]


@pytest.mark.parametrize("jobs, events, gpu_s", [
    # c gets n[1-4] at once, for 20 s. They then idle for b until a frees n5 at 50 s.
    ({"a": 'on = "n5"; length = 50;', "b": 'on = "n[1-5]"; length = 10;', "c": 'on = "n[1-4]"; length = 20;'},
     [], 8 * 30),
    # What a does without is its own loss, though b waits for the same nodes.
    ({"a": 'on = "n[1-4]"; shrink_by = 2;', "b": 'on = "n[1-4]"; start = 1;'}, [trip("n1")], 0)])
def test_an_idle_gpu_is_counted_once(heatsoak, jobs, events, gpu_s):
    summary = run(heatsoak, jobs, events).summary
    assert sum(job["gpu_hours_stranded"] for job in summary["jobs"].values()) * 3600 == near(gpu_s, 1e-3)
    assert sum(job["gpu_hours"] for job in summary["jobs"].values()) * 3600 <= 10 * 100


def test_the_parts_of_a_heterogeneous_job_fall_together(heatsoak):
    done = replay(heatsoak, HEADER + row("11+0", 0, 60, "n1", 2) + row("11+1", 0, 60, "n[5-6]", 4),
                  [trip("n1", lasting=9)])
    assert (done.job["jobs"], done.job["gpu_hours_lost"] * 3600) == near((1, 6 * 70))


@pytest.mark.parametrize("zones, length_s", [(("-0400", "-0500"), 70 * 60), (("", ""), 10 * 60)])
def test_a_change_of_the_clocks_is_followed_or_named(heatsoak, zones, length_s):
    log = "JobID|Start|End|Elapsed|NodeList\n1|2026-11-01T01:10:00{}|2026-11-01T01:20:00{}|01:10:00|n1\n"
    done = replay(heatsoak, log.format(*zones), settings=[AVERAGED], duration=4300)
    assert done.job["finished_s"] == near(length_s, 1e-3)
    assert ("Elapsed differs" in " ".join(done.summary["warnings"])) == (length_s < 4200)


def test_a_spreadsheets_day_numbers_are_refused(heatsoak):
    heatsoak.write("jobs.txt", "JobID,Start,End,NodeList\n1,46083.25,46083.375,n1\n")
    assert "jobs.txt:2: the start, 46083.25, looks like" in heatsoak.refusal("run", write(heatsoak, LOG))


def test_jobs_share_a_node_by_their_gpus(heatsoak):
    done = replay(heatsoak, HEADER + row(1, 0, 60, "n1", 1) + row(2, 10, 90, "n1", 1), [trip("n1.gpu[1]", lasting=9)],
                  [AVERAGED])
    assert list(done.at("gpu_power", 5)[:3]) == near([940, 100, 100], 1e-3)
    assert [job["id"] for job in done.summary["costliest_jobs"]] == ["2"]


def test_a_fouled_plate_is_an_outlier_and_one_that_has_just_fallen_idle_is_not(heatsoak):
    log = HEADER + row(1, 0, 199, "n1", 1) + row(2, 0, 300, "n[2-8]", 14)
    done = replay(heatsoak, log, ['do = "foul"; target = "n8.gpu[0]"; factor = 2;'], [AVERAGED])
    assert done.at("gpu_excess", 200)[0] > 10 and [each["hosts"] for each in done.summary["outliers"]] == ["n8"]


@pytest.mark.parametrize("fault, throttles_s", [
    (trip("CDU-B.pump[0]", 900), 900 + (87 - 62) * 480 / 1000),
    ('at = 900; do = "set"; target = "jobs.j.load"; value = 2;', 900 + 480 * 0.020 * math.log(20 / 7))])
def test_plates_that_have_long_been_still_answer_a_change_at_once(heatsoak, fault, throttles_s):
    """At 2000 W a die is 24 K over its plate, which has to climb from 50 C to 63 C on its way to 70 C."""
    done = replay(heatsoak, HEADER + row(1, 0, 3000, "n[5-8]", 8), [fault], duration=1000,
                  settings=[AVERAGED, "jobs.j.compute_fraction=1", "output.interval=100 s", "pods.p.volume=2 m3"])
    assert done.summary["first_throttle_s"] == near(throttles_s, 0.3)


def test_a_logged_job_takes_a_spare(heatsoak):
    done = replay(heatsoak, THREE, [trip("n2")], ["jobs.j.spares=n8", "jobs.j.replace_time=7 s"])
    assert done.job["gpu_hours_lost"] * 3600 == near(4 * (31 + 7 + 10)) and busy_hosts(done, 60) == [1, 8]


@pytest.mark.parametrize("start, hosts, finished_s", [
    ("20 s", [1, 2, 7], 70), ("2026-03-02 08:00:20", [1, 2, 7], 70), ("busiest", [1, 3, 4, 5], 20)])
def test_the_run_starts_within_the_log(heatsoak, start, hosts, finished_s):
    done = replay(heatsoak, THREE, settings=[f"jobs.j.log_start={start}"])
    assert busy_hosts(done, 1) == hosts and done.job["finished_s"] == near(finished_s, 1e-3)


def test_a_job_under_way_rolls_back_to_a_checkpoint_from_before_the_run(heatsoak):
    # With its pauses spread evenly, it has worked for 0.8 x 56 s, which is 4.8 s past its second checkpoint.
    done = replay(heatsoak, HEADER + row(1, 0, 600, "n1", 2), ['at = 8; do = "crash"; target = "jobs.j";'],
                  ["jobs.j.log_start=56 s", "jobs.j.checkpoint_every=20 s", "jobs.j.checkpoint_time=5 s"])
    assert done.job["gpu_hours_lost_to_rollback"] * 3600 == near(2 * (4.8 + 8), 1e-3)


def test_a_year_warns_that_it_outlasts_the_log(heatsoak):
    heatsoak.write("jobs.txt", THREE)
    warnings = heatsoak.json("year", write(heatsoak, LOG), "--no-output")["warnings"]
    assert any("no job starts from then on" in warning for warning in warnings)


def test_first_fit_takes_the_lowest_free_nodes(heatsoak):
    done = replay(heatsoak, THREE, settings=["jobs.j.placement=first-fit"])
    assert [busy_hosts(done, at) for at in (20, 80)] == [[1, 2, 3], [1, 2, 3, 4]]


def test_swf_jobs_start_after_their_wait_or_once_there_is_room(heatsoak):
    done = replay(heatsoak, swf((100, 0, 50, 6), (100, 10, 20, 1), (120, -1, 30, 4), (125, 0, 10, 9)))
    assert [busy_hosts(done, at) for at in (5, 20, 40, 60, 85)] == [[*range(1, n + 1)] for n in (6, 7, 6, 4, 0)]
    assert [warning.split(": ")[-1] for warning in done.summary["warnings"]] == ["line 5", "line 4"]


@pytest.mark.parametrize("header, settings, gpus", [
    ("; MaxNodes: 8\n; MaxProcs: 32\n", [], 4), (";\n", ["jobs.j.processors_per_node=16"], 1), (";\n", [], 16)])
def test_processors_make_nodes(heatsoak, header, settings, gpus):
    done = replay(heatsoak, swf((0, 0, 50, 8), header=header), settings=settings)
    assert done.job["gpu_hours"] * 3600 == near(50 * gpus, 1e-3)


def test_a_pass_says_what_of_the_log_it_did_not_meet(heatsoak):
    done = replay(heatsoak, HEADER + row(1, 0, 3000, "n1", 2) + row(2, 2000, 3000, "n[2-8]", 14), duration=600,
                  settings=[AVERAGED], more="require = { no_throttle = true; };")
    first, second = done.summary["reasons"][:2]
    assert done.summary["verdict"] == "pass" and "Only 1 of the 2 jobs" in first and "16 GPUs" in second


def test_a_job_that_a_fault_has_delayed_is_followed_past_the_end(heatsoak):
    """Job 2 is due within the run, but waits for n1. Its other host can idle on its fouled plate, but not work."""
    heatsoak.write("jobs.txt", HEADER + row(1, 0, 60, "n1", 2) + row(2, 70, 3000, "n[1-2]", 4))
    events = [trip("n1", lasting=7200), 'do = "foul"; target = "n2"; factor = 6;']

    def summary(duration):
        return run(heatsoak, LOG, events, "require = { no_throttle = true; };", duration,
                   [AVERAGED, "output.interval=10 min", "solver.max_step=10 min"], status=1).summary

    early, late = summary(3600), summary(3 * 3600)
    assert (early["verdict"], late["verdict"]) == ("inconclusive", "fail")


@pytest.mark.plain_build("it takes 100,000 steps")
def test_there_may_be_a_hundred_thousand_jobs(heatsoak):
    heatsoak.write("jobs.txt", swf(*((i, 0, 1, 1) for i in range(100_000))))
    path = write(heatsoak, LOG, duration=100_001)
    job = heatsoak.json("run", path, "--no-output", "--set", AVERAGED)["jobs"]["j"]
    assert (job["jobs_finished"], job["gpu_hours"] * 3600) == (100_000, near(200_000, 1e-2))


def test_a_long_queue_of_written_jobs_runs_in_turn(heatsoak):
    done = run(heatsoak, {f"j{i}": 'on = "n1"; length = 2;' for i in range(100)}, duration=201)
    assert [job["finished_s"] for job in done.jobs.values()] == near([*range(2, 202, 2)])


RULED = """\
       JobID    JobName               Start    Elapsed        NodeList
------------ ---------- ------------------- ---------- ---------------
7            a b        2026-03-02T08:00:00   01:00:00          n[1-2]
7.batch           batch 2026-03-02T08:00:00   01:00:00              n1
8_1                     2026-03-02T09:00:00 1-00:00:00              n3
"""


@pytest.mark.parametrize("text", [
    RULED,
    "$ sacct -p -o JobID,Start,Elapsed,NNodes\nJobID|Start|Elapsed|NNodes|\n"
    "7|1772438400|60:00|2|\n8|1772442000|86400|1|\n",
    'JobIDRaw,Start,End,NodeList\n7,2026-03-02 08:00,2026-03-02 09:00,"n1,n2"\n'
    "8,2026-03-02 09:00,2026-03-03 09:00,n3\n",
    "Start|End|Elapsed|AllocTRES\r\n2026-03-02T09:00:00|Unknown|1-00:00:00|node=1\r\n"
    "2026-03-02T08:00:00|2026-03-02T09:00:00|01:00:00|cpu=8,node=2\r\n",
    swf((0, 0, 3600, 2), (3000, 600, 86400, 1), header="")])
def test_inspect_reads_each_form_of_the_same_two_jobs(heatsoak, text):
    found = heatsoak.json("inspect", heatsoak.write("log", text))
    assert (found["kind"], found["jobs"], found["duration_s"], found["warnings"]) == ("jobs", 2, 25 * 3600, [])
    assert (found["largest_job_nodes"], found["mean_nodes"]) == (2, near(26 / 25))


def test_rows_that_cannot_be_used_are_named_by_line(heatsoak):
    log = (HEADER + row(1, 0, 60, "n1", 2) + "2|Unknown|Unknown|None assigned|\n" + row(3, 0, 60, "n[2-", 2)
           + row(4, 0, 60, "n2", 2).replace("gres/gpu=2,", "") + "5|a|b\n" + row(6, 0, 60, "login1", 2)
           + row(7, 0, 60, "n[3,9]", 4) + row(8, 0, 60, "n4", 2).replace("gpu=2", "gpu:h100=2"))
    done = replay(heatsoak, log)
    expected = [("readable", "lines 4, 6"), ("never run", "line 3"), ("no GPUs", "line 5"), ("no host", "line 7"),
                ("without their hosts", "line 8")]
    assert len(done.summary["warnings"]) == len(expected) and busy_hosts(done, 10) == [1, 3, 4]
    for warning, (words, lines) in zip(done.summary["warnings"], expected):
        assert words in warning and warning.endswith(lines)


@pytest.mark.parametrize("text, words", [
    (RULED.replace("         n[1-2]", "n[1-2,4,6,8-10+"), 'log:3: sacct has cut "n[1-2,4,6,8-10+" short'),
    ("JobID|JobName|AllocCPUS|State|ExitCode\n1|a|4|COMPLETED|0:0\n", "log:1: a job needs a start, a length and nodes"),
    (HEADER, "no jobs"), (HEADER + "2|None|Unknown|None assigned|\n", "never run: line 2")])
def test_a_log_that_cannot_be_replayed_is_refused(heatsoak, text, words):
    assert words in heatsoak.refusal("inspect", heatsoak.write("log", text))


def test_a_published_log_is_replayed_in_full(heatsoak, root, reference_data):
    log = reference_data / "jobs" / "lublin_256_first1000.swf"
    rows = [line.split() for line in log.read_text().splitlines() if not line.startswith(";")]
    job = heatsoak.json("run", root / "scenarios" / "slow-failover.cfg", "--no-output", "--quick", *(
        word for setting in (f"jobs.train.log={log}", "events=()", "duration=14 d", AVERAGED, "solver.max_step=1 h",
                             "output.interval=1 h") for word in ("--set", setting)))["jobs"]["train"]
    assert job["jobs_finished"] == len(rows)
    assert job["gpu_hours"] == pytest.approx(sum(4 * int(cells[3]) * int(cells[4]) for cells in rows) / 3600, rel=1e-6)
