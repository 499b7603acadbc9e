"""Spares, shrinking, swaps and goodput, against hand calculations."""
import pytest

from bench import clock_at, near
from cluster_bench import AVERAGED, busy_hosts, names, run, trip, write

FOUL_N2 = 'at = 20; do = "foul"; target = "n2.gpu[0]"; factor = 6;'
both_ways = pytest.mark.parametrize("settings", [[], [AVERAGED], ["solver.symmetry=false"]])


def outlier_rule(action):
    return ('policies = { g = { poll = 5; latency = 1;'
            f' rule = {{ signal = "gpu_excess"; above = "10 K"; action = "{action}"; hold = 1000; }}; }}; }};')


@both_ways
def test_a_spare_joins_after_the_replace_time_and_the_restart_follows(heatsoak, settings):
    done = run(heatsoak, {"j": 'on = "n[1-4]"; spares = "n[5-8]"; replace_time = 7;'}, [trip("n2")], settings=settings)
    assert (done.times("job_spares"), done.times("job_restart")) == ([38], [48])
    assert done.lost_s() == near({"rollback": 31, "restart": 17})
    assert (done.job["spares_taken"], done.job["steps"], done.job["goodput"]) == (1, 26, near(0.52))
    assert (busy_hosts(done, 20), busy_hosts(done, 45), busy_hosts(done, 60)) == ([1, 2, 3, 4], [], [1, 3, 4, 5])


def test_nodes_named_as_both_are_spares(heatsoak):
    done = run(heatsoak, {"j": 'on = "pods.p"; spares = "r4";'})
    assert done.job["gpus"] == 12 and busy_hosts(done, 20) == [1, 2, 3, 4, 5, 6]


def test_with_too_few_spares_it_waits_for_its_own_nodes(heatsoak):
    done = run(heatsoak, {"j": 'on = "n[1-4]"; spares = "n5"; replace_time = 7;'}, [trip("n[1-2]", lasting=20)])
    assert done.job["spares_taken"] == 0 and done.lost_s() == near({"rollback": 31, "restart": 20 + 20 + 10})


@pytest.mark.parametrize("lost", ["CDU-A", "CDU-A.pump[0]"])
def test_a_spare_behind_the_same_failed_cdu_is_no_use(heatsoak, lost):
    def after_the_fault(spares):
        return run(heatsoak, {"j": f'on = "n[1-2]"; spares = "{spares}"; replace_time = 7;'}, [trip(lost, 10)],
                   duration=1500, settings=[AVERAGED, "pods.p.gpu.min_power=0.9", "output.interval=10 s"])

    assert after_the_fault("n[3-4]").job["spares_taken"] == 0
    moved = after_the_fault("n[3-6]")
    assert moved.job["spares_taken"] == 2 and {5, 6} <= set(busy_hosts(moved, 1500))
    assert moved.times("job_restart") == near([moved.times("job_crash")[0] + 17], 1e-3)


def test_nor_is_one_whose_cdu_has_lost_its_facility_water(heatsoak):
    done = run(heatsoak, {"j": 'on = "n[7-8]"; spares = "n[1,6]"; replace_time = 7;'},
               [trip("CDU-A.facility", 1), trip("n8", 41)])
    assert busy_hosts(done, 100) == [2, 3, 4, 5, 6, 7]  # n2 to n5 have no job, and so are fully loaded


def test_jobs_that_share_a_spare_do_not_both_get_it(heatsoak):
    job = 'spares = "n8"; replace_time = 7;'
    done = run(heatsoak, {"a": 'on = "n[1-2]";' + job, "b": 'on = "n[5-6]";' + job}, [trip("n5"), trip("n1", 33)])
    assert done.lost_s("b") == near({"rollback": 31, "restart": 17})
    assert done.lost_s("a") == near({"rollback": 33, "restart": 67})


@both_ways
def test_a_job_goes_on_with_fewer_nodes_in_steps(heatsoak, settings):
    done = run(heatsoak, {"j": 'on = "pods.p"; shrink_by = 2;'}, [trip("n2")], duration=121.5, settings=settings)
    assert done.lost_s() == near({"rollback": 31, "restart": 10, "shrinking": 80.5 / 4}, 1e-3)
    assert (done.job["final_gpus"], done.job["steps"], len(busy_hosts(done, 60))) == (12, 30, 6)
    assert done["job_step_time"][-1, 0] == near(2 * 8 / 6, 1e-3)


def test_spares_come_before_shrinking(heatsoak):
    done = run(heatsoak, {"j": 'on = "n[1-6]"; spares = "n7"; shrink_by = 1; replace_time = 7;'}, [trip("n[1-2]")])
    assert (done.job["spares_taken"], done.job["final_gpus"], done.times("job_restart")) == (1, 10, [48])


@pytest.mark.parametrize("least, restarts", [(6, [41]), (7, [])])
def test_it_waits_rather_than_shrink_below_its_least(heatsoak, least, restarts):
    done = run(heatsoak, {"j": f'on = "pods.p"; shrink_by = 2; min_nodes = {least};'}, [trip("n2")])
    assert done.times("job_restart") == restarts


def test_it_saves_its_work_and_grows_again_unless_told_not_to(heatsoak):
    def shrunk(more):
        return run(heatsoak, {"j": f'on = "pods.p"; shrink_by = 4; checkpoint_time = 5; {more}'},
                   [trip("n2", lasting=20)])

    # Steps of 4 s run from 41 s. The node is back at 71 s, in the step that ends at 73 s.
    grown = shrunk("")
    assert grown.times("job_restart") == near([41, 73 + 5 + 10]) and grown.job["final_gpus"] == 16
    assert grown.lost_s() == near({"rollback": 31, "restart": 20, "shrinking": 16, "policy": 5})
    assert shrunk("regrow = false;").lost_s() == near({"rollback": 31, "restart": 10, "shrinking": 59 / 2})


def test_a_policy_swaps_out_a_node_that_is_only_slow(heatsoak):
    job = {"j": 'on = "n[1-4]"; spares = "n[5-8]"; replace_time = 7; checkpoint_time = 5;'}
    kept = run(heatsoak, job, [FOUL_N2], outlier_rule("alarm"), duration=300)
    assert kept.job["spares_taken"] == 0 and kept.lost_s()["slowdown"] > 40
    done = run(heatsoak, job, [FOUL_N2], outlier_rule("swap"), duration=300)
    assert done.lost_s() == near({"policy": 5, "restart": 7 + 10}, 1e-3)
    assert busy_hosts(done, 300) == [1, 3, 4, 5] and names(done, "policy_on") == ["policies.g.rule on n2"]


def test_a_swap_with_nowhere_to_go_leaves_the_job_running(heatsoak):
    done = run(heatsoak, {"j": 'on = "n[1-4]";'}, [FOUL_N2], outlier_rule("swap"))
    assert done.lost_s().keys() == {"slowdown"} and "nothing can be swapped" in done.summary["warnings"][0]


def test_the_outlier_drains_its_own_node_alone(heatsoak):
    done = run(heatsoak, {"j": 'on = "pods.p"; kind = "inference";'}, [FOUL_N2], outlier_rule("drain"))
    (drained_s,) = done.times("policy_on")
    assert busy_hosts(done, 100) == [1, 3, 4, 5, 6, 7, 8]
    assert done.lost_s() == near({"slowdown": (100 - drained_s) / 8}, 1e-3)


def test_a_rule_on_a_racks_signal_acts_on_that_rack(heatsoak):
    rule = 'signal = "rack_gpu_temperature_max"; above = "75 C"; action = "cap-power"; power_cap = 0.3; hold = 1000;'
    done = run(heatsoak, None, [FOUL_N2], f"policies = {{ g = {{ rule = {{ {rule} }}; }}; }};")
    assert list(done.at("gpu_power", 100)) == near([300] * 4 + [1000] * 12, 1e-3)
    assert names(done, "policy_on") == ["policies.g.rule on r1"]


@pytest.mark.parametrize("job, goodput", [
    ("", 1), ("checkpoint_every = 20; checkpoint_time = 5;", 0.8),
    ("evaluation_every = 40; evaluation_time = 10;", 0.8),
    ("power_cap = 0.3; compute_fraction = 1;", clock_at(0.3)), ('kind = "inference"; power_cap = 0.3;', clock_at(0.3))])
@pytest.mark.parametrize("settings", [[], [AVERAGED]])
def test_goodput_counts_the_jobs_own_cap_and_pauses(heatsoak, job, goodput, settings):
    done = run(heatsoak, {"j": f'on = "pods.p"; {job}'}, settings=settings)
    assert done.job["goodput"] == near(goodput, 1e-4) == done.summary["goodput"] and done.lost_s() == {}


def test_the_sites_goodput_weighs_jobs_by_their_gpu_hours(heatsoak):
    done = run(heatsoak, {"a": 'on = "n[1-6]";', "b": 'on = "n[7-8]"; checkpoint_every = 20; checkpoint_time = 5;'})
    assert done.summary["goodput"] == near((6 + 2 * 0.8) / 8)


CAPS = "--vary", "jobs.j.power_cap=0.325,1"
COMPUTING = {"j": 'on = "pods.p"; compute_fraction = 1;'}


def test_a_sweep_shows_the_goodput_of_a_cap_and_any_result_that_is_named(heatsoak):
    path = write(heatsoak, COMPUTING)
    printed = heatsoak("sweep", path, *CAPS, "--show", "jobs.j.steps", "--show", "rollbacks",
                       "--report", "r.html").stdout
    heads, capped, free = (line.split() for line in printed.splitlines()
                           if line.split()[:1] in (["case"], ["0"], ["1"]))
    assert heads[-3:] == ["goodput", "steps", "rollbacks"]
    assert (capped[-4:], free[-4:]) == (["50.0", "%", "25", "0"], ["100.0", "%", "50", "0"])
    assert "Rollbacks, job j" in (heatsoak.folder / "r.html").read_text()
    assert "did you mean `jobs.j.steps`" in heatsoak.refusal("sweep", path, *CAPS, "--show", "jobs.j.stepz")


def test_a_sweep_of_few_combinations_prints_the_percentiles_of_each(heatsoak):
    printed = heatsoak("sweep", write(heatsoak, COMPUTING), *CAPS, "--vary", "jobs.j.price=uniform(1,2)",
                       "--samples", 8, "--show", "steps").stdout
    assert "Percentiles with jobs.j.power_cap = 0.325" in printed
    assert [line.split()[2:7] for line in printed.splitlines() if "j steps" in line] == [["25"] * 5, ["50"] * 5]


def test_a_pass_waits_for_the_spare_that_would_break_a_limit(heatsoak):
    """Once the spare has joined, its plates are fouled to where a die stands idling, but not work."""
    foul = 'at = 80; do = "foul"; target = "n5"; factor = 6;'
    job = {"j": 'on = "n[1-4]"; spares = "n5"; replace_time = 7;'}

    def verdict(duration, status):
        return run(heatsoak, job, [trip("n2"), foul], "require = { no_throttle = true; };", duration,
                   [AVERAGED, "jobs.j.restart=3 h", "output.interval=10 min", "solver.max_step=10 min"], status).summary

    early, late = verdict(3600, 1), verdict(4 * 3600, 1)
    assert (early["verdict"], late["verdict"]) == ("inconclusive", "fail")
    assert early["breach_ahead_s"] == near(late["first_throttle_s"], 30) and late["first_throttle_s"] > 3 * 3600


@pytest.mark.parametrize("job, words", [
    ('on = "n1"; spares = "n1";', "these are all of the job's nodes"),
    ('on = "n1"; spares = "n2"; kind = "inference";', "this is for training"),
    ('on = "n1"; spares = "n9";', "no CDU, rack or host called `n9`")])
def test_spares_that_cannot_serve_are_refused(heatsoak, job, words):
    assert words in heatsoak.refusal("check", write(heatsoak, {"j": job}))
