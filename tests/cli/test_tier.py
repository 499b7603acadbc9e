"""The Tier review: `sweep --maintenance`, its words, and the units that it takes as alike."""
import collections

import pytest
from pytest import approx
from study_bench import PLANT, POD

# Two of everything but the tanks. One of those lasts for 0.8 x 6 m3 / 24 L/s = 200 s, and the restart takes 300 s.
HALL = """
duration = "20 min";
power = { generator_start = "30 s"; boards = { A = { }; B = { }; }; };
loops = { a = { supply = "18 C"; limit = "19 C"; load = "1 MW"; volume = "50 L"; board = "A"; backup = "B";
                pump = { head = "1 Pa"; standby = 1; changeover = 0; ramp = 0; coast_down = 0; board = ("A", "B"); };
                chiller = { count = 2; capacity = "3 MW"; restart = "270 s"; ramp = 0; board = ("A", "B"); };
                staging = { up_delay = 0; };
                tank = { count = 3; volume = "6 m3"; board = "A"; backup = "B"; }; }; };
events = ( { at = "60 s"; do = "trip"; target = "utility"; } );
require = { supply_limit = true; };
"""
MATRIX = "--maintenance", 1, "--failures", 1
CLAIMS = "concurrently_maintainable", "fault_tolerant", "combinations"


def review(heatsoak, *words, text=HALL, status=0):
    return heatsoak.json("sweep", heatsoak.write("a.cfg", text), *words, status=status)


def against(result, claim):
    return [(case["maintenance"], case["failure"], case["stands_for"]) for case in result["tier"][claim]["against"]]


def test_a_design_with_a_spare_of_everything_holds_until_two_are_gone(heatsoak):
    result = review(heatsoak, *MATRIX)
    assert [result["tier"][claim]["holds"] for claim in CLAIMS] == [True, True, False]
    # Two boards of four parts, two pumps, two chillers and three tanks, whose valves can also stick.
    # Each failure comes with the outage, and alone.
    assert [result["tier"][claim]["cases"] for claim in CLAIMS[:2]] == [1 + 15, 1 + 2 * (15 + 3)]
    assert ("loops.a.tank[0]", "loops.a.tank[1]", 3 * 2) in against(result, "combinations")
    assert ("power.boards.A", "loops.a.chiller[1]", 1) in against(result, "combinations")
    assert ("power.boards.A", "loops.a.chiller[0]", 1) not in against(result, "combinations")
    assert result["failure_at_s"] == 60
    text = heatsoak("sweep", "a.cfg", *MATRIX, "--report").stdout
    for words in ("\nConcurrently maintainable\n", "\nFault tolerant\n", "The failures come at 60 s",
                  "loops.a.chiller[1], with power.boards.A out"):
        assert words in text
    assert "Concurrently maintainable" in (heatsoak.folder / "a.sweep.html").read_text()


def test_the_cases_that_stand_against_it_are_named(heatsoak):
    words = *MATRIX, "--set", "loops.a.tank.count=2", "--set", "loops.a.chiller.board=A"
    result = review(heatsoak, *words)
    assert against(result, CLAIMS[0]) == [("power.boards.A", "none", 1), ("power.boards.A.generator", "none", 1),
                                          ("loops.a.tank[0]", "none", 2)]
    assert [failure for _, failure, _ in against(result, CLAIMS[1])] == [
        "power.boards.A", "power.boards.A.generator", "loops.a.tank[0]", "loops.a.tank[0] (stick)",
        "power.boards.A alone"]
    assert [result["tier"][claim]["holds"] for claim in CLAIMS[:2]] == [False, False]
    alone = heatsoak.json("sweep", "a.cfg", *words, "--case", result["tier"][CLAIMS[0]]["against"][2]["case"], status=1)
    assert alone["loops"]["a"]["first_over_limit_s"] == approx(60 + 200, abs=6)


def test_only_what_was_tried_is_claimed(heatsoak):
    tier = review(heatsoak, "--maintenance", 1)["tier"]
    assert tier[CLAIMS[0]]["holds"] and tier[CLAIMS[1]] is tier[CLAIMS[2]] is None
    narrowed = "sweep", "a.cfg", "--maintenance", 0, "--failures", 1, "--failures-of", "loops.a.tank"
    text = heatsoak(*narrowed).stdout
    assert "Fault tolerant within loops.a.tank" in text and "maintainable" not in text
    assert review(heatsoak, "--failures", 1)["tier"] is None


def test_a_case_that_ends_undecided_leaves_the_claim_open(heatsoak):
    words = "--maintenance", 1, "--failures-of", "loops.a.tank", "--set", "duration=3 min"
    assert review(heatsoak, *words)["tier"][CLAIMS[0]]["holds"] is None
    assert "Not shown to be concurrently maintainable" in heatsoak("sweep", "a.cfg", *words).stdout


def test_a_design_that_fails_as_it_is_is_said_to(heatsoak):
    text = heatsoak("sweep", heatsoak.write("a.cfg", HALL), "--maintenance", 1, "--set", "loops.a.tank.count=1").stdout
    assert "Among them is the scenario as it is. The supply of loops.a passed" in text and " out  " not in text


def test_a_pass_that_shuts_gpus_down_is_no_tolerance(heatsoak):
    text = POD[:POD.index("events")] + 'require = { gpu_limit = "120 C"; };'
    result = review(heatsoak, "--maintenance", 0, "--failures", 1, "--failures-of", "pods.a[0].cdu[0].pump",
                    "--set", "pods.a.cdu.pump.changeover=1 min", "--set", "duration=1 h", text=text)
    assert result["counts"]["pass"] == 3 and result["tier"][CLAIMS[1]]["holds"] is False
    assert "never loses the utility" in " ".join(result["warnings"])


SHEDDING = POD[:POD.index("events")] + 'require = { no_shutdown = true; };'
RULE = 'policies = {{ p = {{ rule = {{ signal = "pod_flow_share"; below = 2; action = "{}"; }}; }}; }};'
LATE_JOB = 'jobs = { j = { on = "pods.a"; start = "10 s"; }; };'


@pytest.mark.parametrize("more, words, reason", [
    (RULE.format("alarm"), (), None), (RULE.format("cap-power"), (), "Load was shed"),
    (RULE.format("hold-new-jobs") + LATE_JOB, (), "Load was shed"),
    ("", ("--set", "pods.a.gpu.throttle=40 C"), "GPUs throttled")])
def test_a_pass_that_sheds_load_stands_against_the_claim(heatsoak, more, words, reason):
    result = review(heatsoak, "--maintenance", 1, "--failures-of", "pods.a[0].cdu[0].pump", *words,
                    text=SHEDDING + more)
    claim = result["tier"][CLAIMS[0]]
    assert result["counts"]["pass"] == 3 and claim["holds"] == (reason is None)
    assert all(case["reason"].startswith(reason) for case in claim["against"])


def test_a_failure_that_the_outage_hides_is_found_alone(heatsoak):
    """The outage starts the standby. Without one it is called after 10 min, and the tanks last for just that."""
    words = ("--maintenance", 0, "--failures", 1, "--failures-of", "loops.a.chiller",
             "--set", "loops.a.staging.after_outage=all", "--set", "loops.a.staging.up_delay=11 min")
    assert against(review(heatsoak, *words), CLAIMS[1]) == [("none", "loops.a.chiller[0] alone", 1)]
    assert "Each also comes alone" in heatsoak("sweep", "a.cfg", *words).stdout


def with_events(events):
    return HALL.replace('{ at = "60 s"; do = "trip"; target = "utility"; }', events)


@pytest.mark.parametrize("restore", ['at = "2 min"; target = "loops.a.chiller";',
                                     'at = "10 s"; every = "70 s"; target = "loops.a.chiller[0]";'])
def test_a_restore_does_not_end_the_reviews_own_faults(heatsoak, restore):
    result = review(heatsoak, *MATRIX, "--failures-of", "loops.a.chiller", "--set", "loops.a.chiller.count=1",
                    "--failure-at", 60, text=with_events(f'{{ do = "restore"; {restore} }}'))
    assert against(result, CLAIMS[0]) == [("loops.a.chiller[0]", "none", 1)]
    assert against(result, CLAIMS[1])[0] == ("none", "loops.a.chiller[0]", 1)


@pytest.mark.parametrize("events, tried", [("", 1), ('{ at = 10; do = "restore"; target = "loops.a.chiller"; }', 2)])
def test_a_unit_that_is_out_of_service_is_failed_if_it_is_restored(heatsoak, events, tried):
    result = review(heatsoak, "--failures", 1, "--failures-of", "loops.a.chiller", "--failure-at", 60,
                    "--set", "out_of_service=loops.a.chiller[1]", text=with_events(events))
    assert result["case_count"] == 1 + tried


LOSS = '{{ at = "60 s"; do = "trip"; target = "{}"; {} }}'


@pytest.mark.parametrize("events, rating, board", [
    (LOSS.format("utility", 'for = "11 min";'), (), None), (LOSS.format("utility", 'for = "9 min";'), (), "A"),
    (LOSS.format("utility", 'for = "11 min";'), ("--set", "power.boards.B.ups_rating=0.6 MW"), "B"),
    (LOSS.format("power.boards.A.utility", ""), (), "B"), (LOSS.format("utility", "").replace("60 s", "2 h"), (), "A"),
    (LOSS.format("utility", "") + ', { at = "5 min"; do = "restore"; target = "power.boards.B.utility"; }', (), "B")])
def test_every_board_must_lose_its_utility_for_longer_than_its_ups_lasts(heatsoak, events, rating, board):
    """A UPS lasts for 10 min, or 12 min with 0.5 MW on a rating of 0.6 MW."""
    result = review(heatsoak, "--maintenance", 1, "--failures-of", "loops.a.tank", *rating, text=with_events(events))
    named = [warning.split()[2] for warning in result["warnings"] if "never loses the utility" in warning]
    assert named == ([f"power.boards.{board}"] if board else [])


@pytest.mark.parametrize("events, words", [
    ("", ()), (LOSS.format("utility", 'for = "9 s";'), ()),
    (LOSS.format("utility", 'for = "11 min";'), ("--failure-at", "15 min")),
    (LOSS.format("utility", "") + ', { at = 70; do = "restore"; target = "power.boards.A.utility"; }', ())])
def test_a_lone_generator_is_never_called_tolerant(heatsoak, events, words):
    """Both boards hang on it. The tanks and the UPS would outlast a short outage without it."""
    result = review(heatsoak, *MATRIX, "--failures-of", "power.boards.A.generator", *words,
                    text=with_events(events).replace("B = { };", 'B = { fed_from = "A"; };'))
    assert [result["tier"][claim]["holds"] for claim in CLAIMS[:2]] == [False, False]


def test_a_ups_that_would_be_overloaded_past_the_end_stands_against_the_claim(heatsoak):
    ramp = '{ at = "60 s"; do = "set"; target = "loops.a.load"; value = "1.2 MW"; over = "6 h"; }'
    result = review(heatsoak, "--maintenance", 1, "--failures-of", "power.boards.A", "--set", "power.ups_rating=1.1 MW",
                    "--set", "loops.a.design_load=1.2 MW", text=with_events(ramp))
    assert result["cases"][1]["ups_load_peak"] == approx(1.2 / 1.1)
    assert result["tier"][CLAIMS[0]]["holds"] is False


@pytest.mark.parametrize("rating_MW", [0.9, 1.1])
def test_a_ups_over_its_rating_stands_against_the_claim(heatsoak, rating_MW):
    """With one board out, the other's has the whole megawatt."""
    result = review(heatsoak, "--maintenance", 1, "--failures-of", "power", "--set", f"power.ups_rating={rating_MW} MW",
                    text=with_events(""))
    assert result["cases"][1]["ups_load_peak"] == approx(1 / rating_MW) and result["cases"][1]["verdict"] == "pass"
    overloaded = [case["maintenance"] for case in result["tier"][CLAIMS[0]]["against"] if "rating" in case["reason"]]
    assert ({"power.boards.A", "power.boards.B"} <= set(overloaded)) == bool(overloaded) == (rating_MW < 1)
    assert ("power.boards.B: the UPS carried 111.1 %" in " ".join(result["warnings"])) == (rating_MW < 1)


@pytest.mark.parametrize("events, why", [
    ('do = "fail-transfer"; target = "loops.a.tank";', "only a parallel tank"),
    ('do = "trip"; target = "loops.a.pump[1]";', "`out_of_service` already"),
    ('do = "trip"; target = "loops.a.pump[1]"; }, { do = "restore"; target = "loops.a.pump";', None),
    ('do = "sag"; for = 1; target = "power.boards.B.utility";', "none on it"),
    ('do = "sag"; for = 1; target = "utility";', None)])
def test_events_without_effect_are_named(heatsoak, events, why):
    settings = "tank.placement=return", "tank.transfer=4 s", "chiller.board=A"
    text = with_events(f"{{ {events} }}") + 'out_of_service = "loops.a.pump[1]";'
    warnings = heatsoak.json("check", heatsoak.write("a.cfg", text),
                             *(word for setting in settings for word in ("--set", f"loops.a.{setting}")))["warnings"]
    assert [why in warning for warning in warnings if "no effect" in warning] == ([True] if why else [])


def test_the_list_covers_switches_valves_and_sensors(heatsoak):
    text = POD + "power = { boards = { A = { }; B = { }; }; };"
    wiring = [word for part, transfer in (("rack", 0.01), ("cdu.pump", 0), ("cdu.valve", 4))
              for key, value in (("board", "A"), ("backup", "B"), ("transfer", transfer))
              for word in ("--set", f"pods.a.{part}.{key}={value}")]
    result = review(heatsoak, "--failures", 1, "--failures-of", "pods", *wiring, text=text)
    assert [case["inputs"]["failure"].removeprefix("pods.a[0].") for case in result["cases"]] == [
        "none", "facility", "cdu[0]", "cdu[0].pump[0]", "cdu[0].pump[1]", "cdu[0].valve (stick)", "sensor (silence)",
        "cdu[0].valve (fail-transfer)", "rack[0] (fail-transfer)"]


def test_a_jammed_switch_shows_when_its_board_is_lost(heatsoak):
    words = "--maintenance", 0, "--failures", 2, "--set", "loops.a.tank.transfer=1 s", "--set", "loops.a.tank.count=2"
    failed = {case["inputs"]["failure"]: case["verdict"] for case in review(heatsoak, *words)["cases"]}
    assert failed["power.boards.A + loops.a.tank[0] (fail-transfer)"] == "fail"
    assert failed["power.boards.B + loops.a.tank[0] (fail-transfer)"] == "pass"


BANKS = """
duration = "6 min";
power = { boards = { A = { }; B = { generator_start = "2 min"; }; }; };
loops = { a = { supply = "18 C"; limit = "25 C"; load = "1 MW"; board = "A"; backup = "B";
                pump = { duty = 2; standby = 1; board = "A"; };
                chiller = { count = 4; capacity = "0.6 MW"; restart = "20 s"; stagger = "15 s"; board = "A"; };
                dry_cooler = { count = 3; rated_dry_bulb = "12 C"; board = ("A", "B"); };
                tank = { count = 3; volume = "1 m3"; cells = 20; board = "A"; }; }; };
site = { dry_bulb = "20 C"; wet_bulb = "15 C"; };
events = ( { at = "10 s"; do = "trip"; target = "utility"; },
           { at = "1 min"; do = "stick"; target = "loops.a.tank[1]"; opening = 0.1; } );
require = { supply_limit = true; };
"""
PODS = """
duration = "1 min";
power = { boards = { A = { }; B = { }; }; };
pods = { a = { count = 3; coolant = "water"; facility = { supply = "20 C"; };
               cdu = { %s supply = "30 C"; valve = { board = "A"; }; pump = { board = ("A", "A", "B"); }; };
               rack = { count = 2; nodes = 2; board = "A"; }; gpu = { power = "800 W"; }; }; };
events = ( { at = "5 s"; do = "trip"; target = "power.boards.B"; } );
require = { no_throttle = true; };
"""


@pytest.mark.parametrize("text, words", [
    (BANKS, (*MATRIX, "--failures-of", "loops")),
    (BANKS, ("--maintenance", 2, "--failures-of", "loops")),
    (PODS % "count = 2;", ("--maintenance", 0, "--failures", 2, "--failures-of", "pods.a")),
    (PODS.replace('("A", "A", "B")', '"A"') % 'placement = "in-rack";', (*MATRIX, "--failures-of", "pods.a"))],
    ids=["matrix", "pairs out", "pairs of failures", "in-rack"])
def test_counting_like_units_gives_what_running_each_does(heatsoak, text, words):
    def outcomes(result):
        found = collections.Counter()
        for case in result["cases"]:
            part, key = ("loops", "tank_charge_min") if case.get("loops") else ("pods", "return_peak_C")
            figures = case[part]["a"]["supply_peak_C"], case[part]["a"][key] or 0, case["gpus_throttled"]
            found[(case["verdict"], *(round(figure, 3) for figure in figures))] += case["stands_for"]
        return found
    once, each = review(heatsoak, *words, text=text), review(heatsoak, *words, "--each", text=text)
    assert outcomes(once) == outcomes(each) and len(outcomes(each)) > 3
    assert once["case_count"] < 0.8 * each["case_count"]


def test_another_input_has_each_unit_run(heatsoak):
    result = review(heatsoak, "--maintenance", 1, "--failures-of", "loops.a.tank",
                    "--vary", "loops.a.tank.volume=3m3,6m3")
    assert [(case["stands_for"], case["verdict"]) for case in result["cases"][2:]] == [(1, "fail"), (1, "pass")] * 3


def test_what_is_out_already_stays_out(heatsoak):
    result = review(heatsoak, "--maintenance", 1, "--failures-of", "loops.a.tank",
                    "--set", 'out_of_service=("loops.a.tank[0]")')
    assert against(result, CLAIMS[0]) == [("loops.a.tank[1]", "none", 2)]


def test_shards_merge_into_the_same_words(heatsoak):
    words = *MATRIX, "--failures-of", "loops.a.tank"
    whole = review(heatsoak, *words)
    assert [review(heatsoak, *words, "--shard", f"{shard}/2")["tier"] for shard in (0, 1)] == [None, None]
    assert heatsoak.json("merge", "a.sweep.0of2.h5", "a.sweep.1of2.h5", "-o", "b.h5")["tier"] == whole["tier"]


@pytest.mark.parametrize("words, message", [
    (("--maintenance", 0), "0 needs `failures`"), (("--failures", 1, "--each"), "needs `maintenance`"),
    (("--maintenance", 1, "--year"), "without faults"),
    (("--maintenance", 1, "--set", "require.supply_limit=false"), "needs requirements")])
def test_refusals(heatsoak, words, message):
    assert message in heatsoak.refusal("sweep", heatsoak.write("a.cfg", PLANT), *words)
