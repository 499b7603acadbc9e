"""Policies: when a rule acts, what each action does, and the presets."""
import pytest

from bench import GPUS, Run, clock_at, near, run, scenario

# The signal is high from 21 s to 51 s, so a rule with the default poll and latency acts from 26 s to 56 s.
LEAK = 'at = 21; do = "leak"; target = "pods.p[1]"; rate = "0.001 L/min"; for = 30;'
ON_LEAK = 'signal = "pod_leak"; above = 0.5;'
# The outdoor air climbs by 1 K a second from 20 C at 10 s to 50 C at 40 s, and from 50 s falls back as fast.
HEAT_WAVE = 'at = 10; do = "set"; target = "site.dry_bulb"; value = "50 C"; over = 30; for = 40;'
MILD = 'site = { dry_bulb = "20 C"; };'
JOB = "checkpoint_time = 5; restart = 10;"


def policy(rule, more=""):
    return f'policies = {{ guard = {{ {more} rule = {{ name = "r"; {rule} }}; }}; }};'


def spells(done):
    return done.times("policy_on"), done.times("policy_off")


def act(heatsoak, action, job=JOB, settings=(), rule=""):
    return run(heatsoak, job, [LEAK], policy(f"{ON_LEAK} action = {action}; {rule}"), settings=settings)


@pytest.mark.parametrize("of_policy, of_rule, on, off", [
    ("", "", 26, 56), ("poll = 8; latency = 3;", "", 27, 59),
    ("poll = 8; latency = 3;", "poll = 2; latency = 0;", 22, 52),
    ("latency = 12;", "", 37, 67), ("", "hold = 48;", 26, 76)])
def test_a_rule_acts_a_latency_after_the_next_look(heatsoak, of_policy, of_rule, on, off):
    done = run(heatsoak, JOB, [LEAK], policy(f'{ON_LEAK} action = "alarm"; {of_rule}', of_policy))
    assert spells(done) == ([on], [off])
    assert done.targets("policy_on") == ["policies.guard.rule.r on pods.p[1]"]
    assert done.lost_s() == {} and list(done["event_kind"]).count(b"policy_on") == 1


@pytest.mark.parametrize("condition, on, off", [
    ('above = "30.5 C";', [21], [70]), ('above = "86.9 F"; hysteresis = "5 K";', [21], [75]),
    ('below = "30.5 C"; hysteresis = "5 K";', [0, 70], [26]),
    ('below = "24.5 C"; above = "44.5 C";', [0, 35, 76], [15, 56]),
    ('above = "30.5 C"; and = { signal = "dry_bulb"; below = "40.5 C"; hysteresis = "2 K"; };', [21, 60], [33, 70]),
    ('above = "30.5 C"; and = ({ signal = "it_power"; above = "1 kW"; }, { signal = "ups_charge"; below = 0.5; });',
     [], [])])
def test_thresholds_hysteresis_and_further_conditions(heatsoak, condition, on, off):
    rule = policy(f'signal = "dry_bulb"; action = "alarm"; {condition}', "poll = 1; latency = 0;")
    assert spells(run(heatsoak, None, [HEAT_WAVE], MILD + rule)) == (on, off)


def test_the_command_line_can_add_a_job_a_fault_and_a_policy(heatsoak):
    added = ["jobs.j.on=pods.p", "policies.w.preset=cdu-watcher",
             "events.e.do=silence", "events.e.target=pods.p[0].sensor", "events.e.at=21"]
    done = run(heatsoak, None, settings=added)
    assert (done.times("policy_on"), done.times("job_drain")) == ([26], [56])
    assert "set its `do` first" in heatsoak.refusal("check", "bench.cfg", "--set", "events.e.at=21")


def test_a_policy_protects_only_its_pods(heatsoak):
    rule = policy('signal = "dry_bulb"; above = "30 C"; action = "cap-power"; power_cap = 0.6;', 'on = "pods.p[0]";')
    assert list(run(heatsoak, None, [HEAT_WAVE], MILD + rule).at("pod_it_power", 40)) == near([4800, 8000])
    assert spells(run(heatsoak, None, [LEAK], policy(ON_LEAK + 'action = "alarm";', 'on = "pods.p[0]";'))) == ([], [])


def test_a_policy_does_not_flap_on_a_noisy_signal(heatsoak):
    """The reading drifts slowly through its threshold, with noise of 0.3 K."""
    def switches(hysteresis):
        rule = policy(f'signal = "pod_supply_excess"; above = "3 K"; hysteresis = "{hysteresis} K"; action = "alarm";')
        events = ['do = "stick"; target = "pods.p[0].cdu[0].valve";',
                  'do = "drift"; target = "pods.p[0].sensor"; offset = "3.2 K"; over = 600;']
        on, off = spells(run(heatsoak, None, events, rule, 1800, ["pods.p.sensor.noise=0.3 K", "output.interval=60"]))
        return len(on) + len(off)

    assert switches(0) > 50
    assert switches(1) == 1


@pytest.mark.parametrize("settings", [[], ["solver.average_swings=true", "solver.max_step=1"]])
def test_a_cap_on_one_pod_slows_the_whole_job(heatsoak, settings):
    done = act(heatsoak, '"cap-power"', rule="power_cap = 0.5;", settings=settings)
    step_s = 1.6 / clock_at(0.5) + 0.4
    assert done.at("gpu_power", 40)[-1] == near(500, 1e-3)
    assert done.at("job_step_time", 40)[0] == near(step_s, 2e-3)
    assert done.lost_s() == near({"slowdown": 30 * (1 - 2 / step_s)}, 0.3)


def test_the_lowest_of_several_caps_holds(heatsoak):
    rules = ", ".join(f'{{ {ON_LEAK} action = "cap-power"; power_cap = {cap}; }}' for cap in (0.8, 0.4, 0.6))
    done = run(heatsoak, None, [LEAK], f"policies = {{ guard = {{ rule = ({rules}); }}; }};")
    assert [done.at("gpu_power", time)[-1] for time in (25, 40, 60)] == near([1000, 400, 1000])


@pytest.mark.parametrize("action, lost_s", [
    ('"checkpoint"', {"policy": 5}),
    ('"drain"', {"rollback": 26, "policy": 30, "restart": 10}),
    ('("checkpoint", "drain")', {"policy": 30, "restart": 10}),
    ('"cut-power"', {"rollback": 26, "restart": 30 + 20 + 10})])
def test_what_an_action_costs(heatsoak, action, lost_s):
    assert act(heatsoak, action).lost_s() == near(lost_s)


def test_a_drain_idles_the_whole_of_a_training_job_but_one_pod_of_other_work(heatsoak):
    assert list(act(heatsoak, '"drain"').at("pod_it_power", 40)) == near([800, 800])
    assert list(act(heatsoak, '"drain"', None).at("pod_it_power", 40)) == near([8000, 800])
    inference = act(heatsoak, '"drain"', 'kind = "inference";')
    assert list(inference.at("pod_it_power", 40)) == near([8000, 800])
    assert inference.job["gpu_hours_lost"] == near(GPUS / 2 * 30 / 3600)


def test_cutting_power_takes_the_whole_rack(heatsoak):
    done = act(heatsoak, '"cut-power"', None, ["pods.p.rack.power=5 kW"])
    assert list(done.at("pod_it_power", 40)) == near([10000, 0])
    (episode,) = done.summary["throttling"]
    assert (episode["target"], episode["cause"]) == ("pods.p[1]", "power cut")


@pytest.mark.parametrize("action, restart_s", [("hold-new-jobs", 40), ("pause-admission", 66)])
def test_both_holds_keep_a_new_job_waiting_but_only_a_pause_holds_a_restart(heatsoak, action, restart_s):
    late = act(heatsoak, f'"{action}"', "start = 30;")
    assert (late.job["started_s"], late.lost_s()) == (56, near({"policy": 26}))
    crashed = run(heatsoak, JOB, [LEAK, 'at = 30; do = "crash"; target = "jobs.j";'],
                  policy(f'{ON_LEAK} action = "{action}";'))
    assert crashed.times("job_restart") == [restart_s]
    assert crashed.lost_s().get("policy", 0) == near(restart_s - 40)


@pytest.mark.parametrize("rule, event", [
    ("leak", LEAK),
    ("low-flow", 'at = 21; do = "trip"; target = "pods.p[1].cdu[0].pump[0]"; for = 8;'),
    ("warm-supply", 'at = 21; do = "drift"; target = "pods.p[1].sensor"; offset = "4 K";'),
    ("condensation", 'at = 21; do = "set"; target = "room.dew_point"; value = "29 C";'),
    ("silent-sensor", 'at = 21; do = "silence"; target = "pods.p[1].sensor";')])
def test_the_cdu_watcher_saves_the_work_on_each_of_its_signs(heatsoak, rule, event):
    done = run(heatsoak, JOB, [event], 'policies = { w = { preset = "cdu-watcher"; }; };')
    assert done.targets("policy_on")[0].startswith(f"policies.w.rule.{rule} on ")
    assert (done.times("policy_on")[0], done.times("job_drain"), done.job["rollbacks"]) == (26, [31], 0)


@pytest.mark.parametrize("control", ["delta-t", "workload"])
def test_the_watcher_tells_lost_flow_from_flow_that_follows_the_load(heatsoak, control):
    trip = 'at = 201; do = "trip"; target = "pods.p[1].cdu[0].pump[0]"; for = 8;'
    done = run(heatsoak, JOB + "start = 100;", [trip], 'policies = { w = { preset = "cdu-watcher"; }; };', 300,
               [f"pods.p.cdu.pump.control={control}"])
    assert done.at("pod_flow_share", 50).max() < 0.6 and done.times("job_start") == [100]
    low_flow = [(event["kind"], event["time_s"]) for event in done.summary["events"] if "low-flow" in event["target"]]
    assert low_flow == [("policy_on", 206), ("policy_off", 216)]


PLANT = """
duration = "30 min";
pods = { p = { loop = "a"; rack = { nodes = 100; }; }; q = { loop = "b"; rack = { nodes = 100; }; }; };
loops = { a = { supply = "20 C"; limit = "25 C"; volume = "1 m3"; chiller = { count = 2; capacity = "100 kW"; };
                tank = { volume = "1 m3"; }; };
          b = { supply = "20 C"; limit = "25 C"; chiller = { count = 2; capacity = "100 kW"; }; }; };
policies = { d = { preset = "plant-derating"; }; };
events = ({ at = 60; do = "trip"; target = "loops.a.chiller[*]"; for = "5 min"; });
"""


def test_plant_derating_sheds_load_in_stages_on_the_loop_that_is_short(heatsoak):
    done = Run(heatsoak, heatsoak.write("plant.cfg", PLANT))
    stages = ("no-spare", "tank-low", "over-limit")
    assert done.targets("policy_on") == [f"policies.d.rule.{rule} on loops.a" for rule in stages]
    _, tank_low_s, over_s = done.times("policy_on")
    assert done.at("loop_tank_charge", tank_low_s)[0] == near(0.29, 0.02)
    assert over_s == near(done.summary["loops"]["a"]["first_over_limit_s"] + 3.5, 2.5)
    assert list(done.at("pod_it_power", over_s + 5)) == near([70e3, 100e3])
    assert len(done.times("policy_off")) == 3


def test_a_policy_ignores_loops_that_serve_none_of_its_pods(heatsoak):
    assert Run(heatsoak, heatsoak.write("plant.cfg", PLANT), "policies.d.on=pods.q").times("policy_on") == []


@pytest.mark.parametrize("rule, message", [
    ('signal = "pod_flow_shar"; below = 0.5;', "pod_flow_share"),
    ('signal = "job_power"; above = "1 W";', "not of a job"),
    ('signal = "pod_leak";', "`above` or `below`"), ('signal = "dry_bulb"; above = "3 kW";', "temperature"),
    ('signal = "dry_bulb"; above = "20 C"; below = "30 C";', "never end"),
    ('signal = "dry_bulb"; above = "20 C"; hysteresis = "-1 K";', "negative")])
def test_a_rule_that_cannot_work_is_refused(heatsoak, rule, message):
    assert message in heatsoak.refusal("run", scenario(heatsoak, more=policy(rule + 'action = "alarm";')))


def test_two_rules_cannot_share_a_name(heatsoak):
    rule = f'{{ name = "r"; {ON_LEAK} action = "alarm"; }}'
    twice = f"policies = {{ p = {{ rule = ({rule}, {rule}); }}; }};"
    assert "earlier rule" in heatsoak.refusal("run", scenario(heatsoak, more=twice))


def test_a_rule_with_nothing_to_watch_gets_a_warning(heatsoak):
    done = run(heatsoak, more=policy('signal = "loop_margin"; below = "0 K"; action = "alarm";'))
    assert "no loop, so this rule never acts" in done.summary["warnings"][0]


@pytest.mark.parametrize("for_s, on", [(10, [36]), (12, [41]), (25, [51]), (26, [])])
def test_a_rule_waits_until_its_condition_has_held_at_every_look(heatsoak, for_s, on):
    assert spells(act(heatsoak, '"alarm"', rule=f"for = {for_s};")) == (on, [56] * len(on))


def test_a_pass_waits_for_a_rule_that_is_still_waiting(heatsoak):
    rule = policy('signal = "pod_flow_share"; above = 0.5; for = "3 h"; action = "cut-power";', 'poll = "1 min";')
    path = scenario(heatsoak, None, more=rule + "require = { no_shutdown = true; };")
    summary = Run(heatsoak, path, status=1).summary
    assert (summary["verdict"], summary["breach_ahead_s"]) == ("inconclusive", near(3 * 3600 + 1, 1))


def test_noise_has_its_tails(heatsoak):
    # 3.2 deviations are passed at 0.069 % of looks: 20 of these 28,800, give or take 4.4.
    rule = policy('signal = "pod_flow_share"; below = 0.904; action = "alarm";', "poll = 1; latency = 0;")
    path = scenario(heatsoak, None, more=rule, duration=4 * 3600)
    settings = "pods.p.sensor.flow_noise=0.03", "output.interval=1 h"
    assert len(Run(heatsoak, path, *settings).times("policy_on")) == near(20, 13)
    assert Run(heatsoak, path, *settings, "policies.guard.rule.r.for=2 s").times("policy_on") == []


def test_averaged_swings_warn_of_a_rule_that_looks_less_often_than_its_poll(heatsoak):
    (warning,) = act(heatsoak, '"alarm"', settings=["solver.average_swings=true"]).summary["warnings"]
    assert "every 60 s" in warning and "`poll` of 5 s" in warning
    often = act(heatsoak, '"alarm"', settings=["solver.average_swings=true", "solver.max_step=5 s"])
    assert often.summary["warnings"] == []
