"""heatsoak check and heatsoak init."""
import re

import pytest

PLANT = """format = 1;
loops = { cold = { supply = "18 C"; load = "4.2 MW"; pump = { duty = 2; standby = 1; head = "10 kPa"; };
                   chiller = ( { count = 2; capacity = "2.2 MW"; }, { capacity = "3 MW"; } );
                   tank = { }; }; };
"""
POD = """format = 1;
pods = { p = { coolant = "water"; facility = { supply = "20 C"; flow = "60 L/min"; };
               cdu = { supply = "30 C"; %s };
               rack = { nodes = 20; flow = "30 L/min"; }; }; };
"""


def assumed(review):
    return {item["path"]: item for item in review["assumptions"]}


def test_the_balance_of_a_pod(heatsoak):
    pod = heatsoak.json("check", heatsoak.write("a.cfg", POD % ""))["pods"]["p"]
    assert (pod["it_power_kW"], pod["flow_L_min"], pod["pump_speed"]) == pytest.approx((20, 30, 0.9), rel=0.01)
    assert pod["heat_kW"] == pytest.approx(20 + pod["pump_power_kW"], rel=1e-3)
    assert pod["return_C"] - pod["supply_C"] == pytest.approx(20e3 / (0.5 * 4155), abs=0.1)


def test_the_balance_of_a_loop(heatsoak):
    loop = heatsoak.json("check", heatsoak.write("a.cfg", PLANT))["loops"]["cold"]
    assert loop["flow_L_min"] == pytest.approx(4.2e6 / (4172 * 10) * 60, rel=0.005)
    assert loop["chiller_cooling_kW"] == pytest.approx(4200, rel=0.005)
    assert loop["hand_volume_m3"] == pytest.approx(4.2e6 * (30 + 240 + 120) / (4.172e6 * 10 * 0.8), rel=0.005)


@pytest.mark.parametrize("load, spare, n_plus_1", [("2 MW", 2, True), ("4398 kW", 1, True), ("4399 kW", 0, False)])
def test_redundancy_loses_the_largest_chiller_first_and_counts_pump_heat(heatsoak, load, spare, n_plus_1):
    """Two chillers leave 4,400 kW, and the pumps add 0.1055 m3/s x 10 kPa / 0.75 = 1.4 kW."""
    loop = heatsoak.json("check", heatsoak.write("a.cfg", PLANT), "--set", f"loops.cold.load={load}")["loops"]["cold"]
    assert (loop["spare_chillers"], loop["n_plus_1"]) == (spare, n_plus_1)


@pytest.mark.parametrize("limit, spare, words",
                         [("40.5 C", None, "not N+1"), ("45 C", 0, "not N+1"), ("47 C", 1, "N+1")])
def test_redundancy_judges_dry_coolers(heatsoak, limit, spare, words):
    """Each takes the water 10/16 of the way to the air at 35 C. With three of four that is 15/32, and the load's
    10 K then needs a return of 35 + 10 x 32/15 = 56.3 C: a supply of 46.3 C. With two it is 57 C."""
    path = heatsoak.write("a.cfg", f"""site = {{ dry_bulb = "35 C"; }};
        loops = {{ w = {{ supply = "40 C"; limit = "{limit}"; load = "1 MW"; pump = {{ standby = 1; head = "1 Pa"; }};
                          dry_cooler = {{ count = 4; approach = "6 K"; }}; }}; }};""")
    loop = heatsoak.json("check", path, status=int(spare is None))["loops"]["w"]
    assert (loop["spare_coolers"], loop["n_plus_1"]) == (spare, spare == 1)
    table = heatsoak("check", path, status=int(spare is None)).stdout.split("Redundancy")[1].splitlines()
    assert re.split(r"\s\s+", table[2])[-2:] == [words, words]


def test_coolers_without_a_limit_are_judged_at_the_highest_set_point(heatsoak):
    """As above, three of the four give 46.3 C."""
    path = heatsoak.write("a.cfg", """loops = { w = { supply = "41 C"; load = "1 MW"; pump = { head = "1 Pa"; };
        dry_cooler = { count = 4; }; reset = { by = "wet-bulb"; highest = "45 C"; }; }; };""")
    spare = [heatsoak.json("check", path, "--set", f"loops.w.reset.highest={highest}")["loops"]["w"]["spare_coolers"]
             for highest in ("45 C", "47 C")]
    assert spare == [0, 1]


@pytest.mark.parametrize("supply, name", [("17 C", "W17"), ("18 C", "W27"), ("113 F", "W45"), ("46 C", "W+")])
def test_ashrae_class(heatsoak, supply, name):
    review = heatsoak.json("check", heatsoak.write("a.cfg", PLANT), "--set", f"loops.cold.supply={supply}")
    assert review["loops"]["cold"]["ashrae_class"] == name


def test_rating_points_that_disagree(heatsoak):
    """At equal flows the heat goes with the approach, and a balanced exchanger's UA is heat over approach."""
    point = '{ capacity = "%d kW"; approach = "4 K"; flow = "60 L/min"; facility_flow = "60 L/min"; }'
    path = heatsoak.write("a.cfg", POD % f"rating = ( {point % 25}, {point % 36} );")
    misfits = [rating["misfit"] for rating in heatsoak.json("check", path)["ratings"]]
    assert misfits == pytest.approx([0.2, -1 / 6], abs=0.01)
    assert "misfit" in heatsoak("check", path).stdout


def test_only_assumptions_that_matter_are_listed(heatsoak):
    path = heatsoak.write("a.cfg", PLANT)
    brief, full = assumed(heatsoak.json("check", path)), assumed(heatsoak.json("check", path, "--all"))
    assert brief["loops.cold.tank.volume"]["source"] == "auto-sized"
    assert {"value": 0.8, "basis": "assumed"}.items() <= brief["loops.cold.tank.efficiency"].items()
    assert brief["loops.cold.chiller[0].cop"]["basis"] == "published"
    left_out = full.keys() - brief.keys()
    assert {"room.dew_point", "loops.cold.tank.cells", "loops.cold.chiller[0].rapid_within"} <= left_out
    assert "loops.cold.supply" not in full


def test_a_presets_capture_is_listed_since_it_sets_the_coolants_heat(heatsoak, root):
    assert assumed(heatsoak.json("check", root / "scenarios" / "cdu-loss.cfg"))["pods.main.rack.capture"]["value"] < 1


WATER_COOLED = """duration = "1 h"; require = { supply_limit = true; };
pods = { main = { loop = "w"; cdu = { supply = "32 C"; }; rack = { preset = "gb200-nvl72"; count = 8; }; }; };
loops = { w = { supply = "20 C"; limit = "24 C"; pump = { standby = 1; }; plant = "t";
                chiller = { count = 3; capacity = "560 kW"; condenser = "water"; condenser_limit = "34.6 C"; }; }; };
plants = { t = { supply = "29 C"; limit = "44 C"; delta_t = "6 K"; pump = { standby = 1; };
                 tower = { count = 2; }; }; };"""


@pytest.mark.parametrize("job", ["load = 0.5;", 'checkpoint_every = "30 min"; checkpoint_time = "5 min";'])
def test_n_plus_1_is_tried_at_full_load_whatever_the_jobs_draw(heatsoak, job):
    heatsoak("run", heatsoak.write("full.cfg", WATER_COOLED), "--set", "out_of_service=plants.t.tower[0]",
             "--no-output", "--quick", status=1)
    path = heatsoak.write("a.cfg", WATER_COOLED + f'jobs = {{ j = {{ on = "pods.main"; {job} }}; }};')
    assert heatsoak.json("check", path)["loops"]["w"]["n_plus_1"] is False


def test_a_loop_with_nothing_to_lose_is_not_n_plus_1(heatsoak):
    path = heatsoak.write("a.cfg", 'loops = { w = { load = "1 MW"; supply = "40 C"; pump = { standby = 1; };'
                                   'export = { demand = "1.2 MW"; }; }; };')
    assert heatsoak.json("check", path)["loops"]["w"]["n_plus_1"] is False


def test_an_impossible_design_is_named(heatsoak):
    words = ("check", heatsoak.write("a.cfg", POD % ""), "--set", "pods.p.facility.supply=32 C")
    assert "IMPOSSIBLE DESIGN" in heatsoak(*words, status=1).stdout
    assert heatsoak.json(*words, status=1)["design_faults"]


def test_the_resolved_scenario_leaves_only_absent_limits_to_assume(heatsoak):
    text = heatsoak("check", heatsoak.write("a.cfg", PLANT), "--resolved").stdout
    left = heatsoak.json("check", heatsoak.write("b.cfg", text), "--all")["assumptions"]
    assert {(item["path"].split(".")[-1], item["text"]) for item in left} == {("max_flow", "none"),
                                                                              ("restart_limit", "none")}


def test_every_shipped_scenario_can_be_read_back_resolved(heatsoak, root):
    for path in (root / "scenarios").glob("*.cfg"):
        again = heatsoak.json("check", heatsoak.write("a.cfg", heatsoak("check", path, "--resolved").stdout))
        assert again["facility_power_kW"] == pytest.approx(heatsoak.json("check", path)["facility_power_kW"], rel=1e-9)


@pytest.mark.parametrize("name", ["hall", "pod", "plant"])
def test_a_starting_point_is_valid_and_passes(heatsoak, name):
    heatsoak("init", name, "-o", "a.cfg")
    assert max(map(len, heatsoak("check", "a.cfg").stdout.splitlines())) <= 100
    assert heatsoak.json("run", "a.cfg", "--no-output")["verdict"] == "pass"


def test_every_scenario_is_a_template_with_a_title(heatsoak, root):
    titles = heatsoak.json("init")["templates"]
    assert titles.keys() == {path.stem for path in (root / "scenarios").glob("*.cfg")} and all(titles.values())
    assert heatsoak("init", "pod").stdout == (root / "scenarios" / "pod.cfg").read_text()


def test_init_refuses_to_overwrite_or_to_guess(heatsoak):
    mine = heatsoak.write("a.cfg", "mine")
    assert "exists already" in heatsoak.refusal("init", "pod", "-o", mine)
    assert mine.read_text() == "mine"
    assert 'did you mean "plant"' in heatsoak.refusal("init", "plnt")


CHILLED = 'load = "1 MW"; supply = "18 C"; limit = "21 C"; pump = { standby = 1; }; '
TOWERS = """site = { wet_bulb = "25 C"; };
plants = { t = { supply = "29 C"; limit = "40 C"; delta_t = "6 K"; pump = { standby = 1; };
                 tower = { count = 2; }; }; };"""


@pytest.mark.parametrize("loop, more", [
    (CHILLED + 'design_load = "0.9 MW"; chiller = { count = 3; capacity = "470 kW"; };', ""),
    (CHILLED + 'chiller = { count = 3; capacity = "900 kW"; min_flow = 0.7; };', ""),
    ('load = "1 MW"; supply = "31 C"; limit = "33 C"; plant = "t"; economiser = { }; pump = { standby = 1; };',
     TOWERS)])
def test_a_spare_by_the_ratings_must_also_hold_the_limit(heatsoak, loop, more):
    """Two chillers give 940 kW of 1 MW; two share too little flow to run; one tower leaves water over 33 C."""
    done = heatsoak.json("check", heatsoak.write("a.cfg", f"loops = {{ c = {{ {loop} }}; }}; {more}"))
    assert not done["loops"]["c"]["n_plus_1"] and "so it is not N+1" in " ".join(done["warnings"])
