"""What would follow a run's end, in run, size, sweep and year. The scenarios in doubtful/ give their working."""
from pathlib import Path

import pytest
from plant_bench import FLOW_M3_S, TANK, arguments, change, event, outage, run
from pytest import approx
from study_bench import PLANT, RESTART, VOLUME, tank_m3

DOUBTFUL = Path(__file__).parent / "doubtful"
JUDGED = TANK | {"require.supply_limit": "true"}
LEAK = DOUBTFUL / "slow-leak.cfg"
EMPTY_S = 60 + 60 * 60 / 2  # its reservoir is a twentieth of 1,200 L, and loses 2 L/min


def summary(heatsoak, path, *settings, status):
    return heatsoak.json("run", path, "--no-output", *(f"--set={setting}" for setting in settings), status=status)


def test_a_leak_that_is_still_draining_says_what_is_coming(heatsoak):
    early = summary(heatsoak, LEAK, status=1)
    assert early["verdict"] == "inconclusive" and early["reasons"][0].startswith("GPUs would throttle at 31 min")
    assert EMPTY_S < early["breach_ahead_s"] < EMPTY_S + 20


@pytest.mark.parametrize("name", ["slow-leak", "warming-in-steps", "late-cut", "late-slug", "held-cap", "beat",
                                  "broken-wait", "late-swing", "late-resume", "slow-slug", "creeping-slug"])
def test_the_breach_that_is_foreseen_is_the_one_that_a_longer_run_meets(heatsoak, name):
    early = summary(heatsoak, DOUBTFUL / f"{name}.cfg", status=1)
    assert early["verdict"] == "inconclusive"
    breach_s = early["breach_ahead_s"]
    before, after = (summary(heatsoak, DOUBTFUL / f"{name}.cfg", f"duration={share * breach_s} s", status=1)
                     for share in (0.99, 1.01))
    assert (before["verdict"], after["verdict"]) == ("inconclusive", "fail")


@pytest.mark.parametrize("name", ["crest-trip", "power-trip"])
def test_a_rule_that_acts_only_on_a_crest_is_foreseen(heatsoak, name):
    assert summary(heatsoak, DOUBTFUL / f"{name}.cfg", "duration=4 h", status=1)["verdict"] == "fail"
    assert "would shut down" in summary(heatsoak, DOUBTFUL / f"{name}.cfg", status=1)["reasons"][0]


def burst(heatsoak, length_s, at_s, for_s):
    rows = (f"{time_s},{1200 if at_s <= time_s < at_s + for_s else 500}\n" for time_s in range(0, length_s, 10))
    return heatsoak.write("burst.csv", "time_s,power_W\n" + "".join(rows))


def test_a_short_burst_of_a_trace_meets_what_changes_after_the_end(heatsoak):
    burst(heatsoak, 7200, 1000, 10)
    path = heatsoak.write("a.cfg", """duration = "2 h"; require = { no_throttle = true; };
        pods = { main = { facility = { supply = "26 C"; }; rack = { preset = "gb200-nvl72"; }; }; };
        jobs = { train = { on = "pods.main"; trace = "burst.csv"; }; };
        events = ( { at = "119 min"; do = "set"; target = "pods.main.facility.supply"; value = "53 C";
                     over = "3 h"; } );""")
    first_s = summary(heatsoak, path, "duration=8 h", status=1)["first_throttle_s"]
    assert summary(heatsoak, path, status=1)["breach_ahead_s"] == approx(first_s, abs=10)


def test_a_slug_that_comes_round_again_ends_readiness(heatsoak):
    found = summary(heatsoak, DOUBTFUL / "second-turn.cfg", status=1)
    assert found["verdict"] == "fail" and found["loops"]["c"]["ready_s"] > 60 + 600


SWINGING = """site = { weather = "greensboro"; dry_bulb = "33 C"; wet_bulb = "24 C"; };
pods = { main = { loop = "w"; cdu = { supply = "32 C"; }; rack = { preset = "gb200-nvl72"; count = 4; }; }; };"""
BUSY_SPELL = SWINGING.replace("count = 4;", 'count = 4; return_limit = "40 C";') + """year = { duration = "14 d"; };
loops = { w = { supply = "26 C"; chiller = { count = 2; }; }; }; require = { rack_limits = true; };
jobs = { train = { on = "pods.main"; load = 0.6; step = "30 s"; compute_fraction = 0.6; comm_power = 0.3; }; };
events = ( { at = "2 d"; do = "set"; target = "jobs.train.load"; value = 1; for = "5 d"; every = "7 d"; } );"""
HUMID_SPELL = SWINGING + """require = { supply_limit = true; };
loops = { w = { supply = "26 C"; limit = "32.25 C"; tower = { count = 2; approach = "5 K"; }; }; };
jobs = { train = { on = "pods.main"; checkpoint_every = "30 min"; checkpoint_time = "5 min"; }; };"""
QUIET = BUSY_SPELL[:BUSY_SPELL.index("events")]


@pytest.mark.parametrize("text, settings", [
    (BUSY_SPELL, ["duration=49 h"]), (HUMID_SPELL, ["duration=1 h", "site.start=most-humid"]),
    (QUIET + 'events = ( { do = "follow"; target = "jobs.train.load"; file = "fill.csv"; } );', ["duration=50 h"]),
    (QUIET.replace('on = "pods.main"; load = 0.6;', 'log = "log.txt";'), ["duration=49 h"]),
    (QUIET.replace("load = 0.6;", 'trace = "burst.csv";').replace("14 d", "2 d"), ["duration=1 d"])])
def test_a_year_does_not_pass_if_a_run_within_it_fails(heatsoak, text, settings):
    heatsoak.write("fill.csv", "time (h),load\n0,0.6\n24,0.6\n48,1\n")
    heatsoak.write("log.txt", "JobID|Start|Elapsed|NNodes\n1|2026-01-01T00:00:00|01:00:00|1\n"
                              "2|2026-01-03T00:00:00|05:00:00|72\n")
    burst(heatsoak, 2 * 86400, 45000, 120)
    path = heatsoak.write("a.cfg", text)
    assert summary(heatsoak, path, *settings, status=1)["verdict"] == "fail"
    assert heatsoak.json("year", path, "--no-output", status=1)["verdict"] == "inconclusive"


def test_a_slow_ramp_is_followed_to_its_end(heatsoak):
    """The set point climbs 4 K in 40 h, which is 0.05 K in the run, and passes the limit halfway."""
    done = run(heatsoak, JUDGED, change(0, "loops.a.supply", "22 C", over="40 h"), verdict="inconclusive")
    assert done.summary["breach_ahead_s"] == approx(20 * 3600, rel=0.06)
    run(heatsoak, JUDGED, change(0, "loops.a.supply", "19.9 C", over="40 h"), verdict="pass")


def test_a_front_is_followed_through_a_pipe_in_which_it_spends_hours(heatsoak):
    """Each side holds 250 m3, of which 99 % is a plug. Water that leaves the plant uncooled takes that long."""
    done = run(heatsoak, JUDGED | {"tank.volume": "0 m3", "volume": "500 m3", "mixed_share": 0.01},
               event(1700, "trip", "loops.a.chiller[0]"), verdict="inconclusive")
    assert done.summary["breach_ahead_s"] == approx(1700 + 247.5 / FLOW_M3_S, rel=0.02)


def test_a_run_that_ends_in_a_harmless_transient_says_so(heatsoak):
    done = run(heatsoak, JUDGED | {"duration": "3 min"}, outage(), verdict="inconclusive")
    assert done.summary["breach_ahead_s"] is None and "No requirement would be broken later." in done.reasons


def test_an_event_after_the_end_takes_no_part(heatsoak):
    settings = JUDGED | {"tank.volume": "100 m3"}
    alone = run(heatsoak, settings, outage(), verdict="pass")
    followed = run(heatsoak, settings, outage(), event(1900, "trip", "loops.a.tank"), verdict="pass")
    assert followed.loop["margin_s"] == alone.loop["margin_s"] > 0.8 * 100 / FLOW_M3_S - 270


def test_rows_of_a_followed_file_that_come_after_the_end_are_named(heatsoak):
    heatsoak.write("load.csv", "time_s,load_kW\n0,1000\n1800,1000\n1860,3000\n")
    follow = event(0, "follow", "loops.a.load", file="load.csv")
    assert "later rows take no part" in run(heatsoak, JUDGED, follow, verdict="pass").warnings
    assert "later rows" not in run(heatsoak, JUDGED | {"duration": "1 h"}, follow, verdict="fail").warnings


def test_size_calls_no_leak_safe(heatsoak):
    found = heatsoak.json("size", LEAK, "--vary", "events.drip.rate", "--between", "0.1 L/min", "10 L/min", status=1)
    trials = found["sizes"]["events.drip.rate"]["trials"]
    assert found["answer"] == "none" and {trial["verdict"] for trial in trials} == {"fail"}
    assert max(trial["simulated_s"] for trial in trials) == 600


def size_briefly(heatsoak, text):
    found = heatsoak.json("size", heatsoak.write("a.cfg", text), "--set", "duration=3 min", "--quick")
    assert max(trial["simulated_s"] for trial in found["sizes"][VOLUME]["trials"]) > 330
    return found["value"]


def test_a_lengthened_trial_meets_no_later_event(heatsoak):
    late = PLANT.replace('"utility"; }', '"utility"; }, { at = "4 min"; do = "trip"; target = "loops.a.tank"; }')
    assert size_briefly(heatsoak, late) == approx(tank_m3(270), rel=0.03)


def test_a_lengthened_trial_meets_no_later_weather(heatsoak):
    """Air at 60 C would trip the chiller on high pressure, for good."""
    heatsoak.write("air.csv", "time_s,dry_bulb_C,wet_bulb_C\n" + "".join(
        f"{60 * minute},{30 if minute <= 3 else 60},20\n" for minute in range(120)))
    text = PLANT + 'site = { weather = "air.csv"; };'
    assert size_briefly(heatsoak, text) == approx(tank_m3(270), rel=0.03)
    assert heatsoak.json("size", "a.cfg", status=1)["answer"] == "none"


def test_a_sweep_counts_no_doomed_case_as_a_pass(heatsoak):
    swept = heatsoak.json("sweep", LEAK, "--vary", "events.drip.rate=1 L/min,2 L/min,20 L/min")
    assert [case["verdict"] for case in swept["cases"]] == ["inconclusive", "inconclusive", "fail"]
    assert [case["breach_ahead_s"] for case in swept["cases"][:2]] == approx([60 + 3600, EMPTY_S], abs=20)


def test_a_year_whose_last_weather_would_break_a_limit_is_no_pass(heatsoak):
    """The coolers give 41 C in air at 35 C, and the record ends as the air reaches 40 C, with the tank still cold."""
    heatsoak.write("air.csv", "time_s,dry_bulb_C,wet_bulb_C\n" + "".join(
        f"{3600 * hour},{30 if hour < 24 else 40},20\n" for hour in range(25)))
    settings = {"supply": "41 C", "limit": "43 C", "dry_cooler.approach": "6 K", "tank.volume": "500 m3",
                "site.weather": "air.csv", "require.supply_limit": "true"}
    year = heatsoak.json("year", *arguments(heatsoak, settings), status=1)
    assert year["verdict"] == "inconclusive" and year["breach_ahead_s"] > 86400
    assert heatsoak.json("year", *arguments(heatsoak, settings | {"limit": "47 C"}))["verdict"] == "pass"


def test_nor_is_a_ride_through_that_is_heading_for_a_failure(heatsoak):
    words = ("year", heatsoak.write("a.cfg", PLANT), "--weather", "hot-dry-day", "--at", "hottest",
             "--set", "duration=3 min", "--set", f"{RESTART}=20 min")
    assert heatsoak.json(*words, status=1)["ride_through"]["worst"]["verdict"] == "inconclusive"


def test_a_looping_trace_repeats_all_that_was_played(heatsoak, tmp_path):
    """One chiller carries the lull in which the run ends, but not the opening, which comes round again."""
    (tmp_path / "trace.csv").write_text("time_s,power_W\n0,1000\n600,300\n1200,300\n1800,300\n2400,300\n")
    looped = f"jobs.a.trace={tmp_path / 'trace.csv'}"
    path = DOUBTFUL / "lull.cfg"
    assert summary(heatsoak, path, looped, status=1)["reasons"][0].startswith("The supply of loops.c would pass")
    assert summary(heatsoak, path, looped, "jobs.a.trace_loop=false", status=0)["verdict"] == "pass"


def test_a_long_step_does_not_mix_a_slug_away(heatsoak):
    """Uncooled water leaves the coolers 10 K warm, and the limit is 3 K over the set point."""
    loose = summary(heatsoak, DOUBTFUL / "late-slug.cfg", "duration=1 h", "solver.tolerance=1 K", "solver.max_step=1 h",
                    status=1)
    assert loose["verdict"] == "fail" and any("tolerance" in warning for warning in loose["warnings"])


def test_a_year_does_not_pass_by_averaging_a_pause(heatsoak):
    year = heatsoak.json("year", DOUBTFUL / "hot-evaluation.cfg", "--no-output", "--set=year.duration=2 d", status=1)
    assert year["verdict"] == "inconclusive" and "would pass its limit at 6 h" in year["reasons"][1]


POD = 'duration = "10 min"; require = { no_throttle = true; }; '
POD += "pods = { p = { rack = { nodes = 4; }; %s }; };"


@pytest.mark.parametrize("text, proviso", [
    (POD % 'cdu = { rejects_to = "air"; };', "held at `room.temperature`"),
    (POD % "" + 'events = ( { at = "1 min"; do = "trip"; target = "utility"; } );', "`facility` water"),
    (POD % "" + 'jobs = { a = { on = "pods.p"; }; }; solver = { average_swings = true; };', "were averaged"),
    ('duration = "1 h"; site = { weather = "greensboro"; }; require = { supply_limit = true; }; loops = { c = { '
     'load = "1 MW"; coolant = "eg35"; supply = "30 C"; limit = "33 C"; dry_cooler = { }; }; };',
     "The weather goes on")])
def test_a_pass_says_what_it_was_not_tried_against(heatsoak, tmp_path, text, proviso):
    (tmp_path / "a.cfg").write_text(text)
    assert any(proviso in reason for reason in summary(heatsoak, tmp_path / "a.cfg", status=0)["reasons"])


def test_a_breach_is_not_dated_before_its_cause(heatsoak, tmp_path):
    block = 'events = ( { at = "1 min"; do = "block"; target = "pods.p[0].rack[0]"; } );'
    (tmp_path / "a.cfg").write_text(POD % "" + block)
    done = summary(heatsoak, tmp_path / "a.cfg", "pods.p.rack.return_limit=50 C", status=1)
    assert 60 < done["pods"]["p"]["first_over_rack_limit_s"] <= 91


def test_a_hall_whose_every_rack_is_tripped_shows_nothing(heatsoak, tmp_path):
    (tmp_path / "a.cfg").write_text(POD % "" + 'events = ( { at = "1 min"; do = "trip"; target = "pods.p.rack"; } );')
    assert "The IT load lost its power at 60 s." in summary(heatsoak, tmp_path / "a.cfg", status=1)["reasons"]
