"""The ordinary mistakes of a first day, and whether the message leads to the cure."""
import pytest
from conftest import ROOT

pytestmark = pytest.mark.every_case
PLANT = ROOT / "scenarios" / "us-plant.cfg"
PODS = ROOT / "scenarios" / "slow-failover.cfg"
LOOP = 'loops = { a = { supply = "18 C"; load = "1 MW"; %s }; };'


@pytest.mark.parametrize("text, advice", [
    (LOOP % 'return = "28 C";', "`delta_t`"),
    (LOOP % "pump = { count = 3; };", "give `duty` and `standby`"),
    (LOOP % "chiller = { EER = 10; };", '"10.2 EER"'),
    (LOOP % "tank = { efficiency = 85; };", '"85 %"'),
    (LOOP % "tnak = { };", "did you mean `tank`?"),
    (LOOP % "economizer = { };", "did you mean `economiser`?"),
    ('pods = { p = { cdu = { capacity = "1 MW"; }; }; };', "`rating` group"),
    (LOOP % "" + 'events = ({ do = "trip"; target = "utility"; duration = 5; });', "write `for`"),
    (LOOP % "" + 'events = ({ do = "fail"; target = "utility"; });', "is not allowed; allowed: trip"),
    (LOOP % "" + 'site = { weather = "phoenix"; };', "built in is: greensboro, miami"),
])
def test_a_scenario_written_by_guesswork(heatsoak, text, advice):
    assert advice in heatsoak.refusal("check", heatsoak.write("a.cfg", text))


@pytest.mark.parametrize("setting, advice", [
    ("tank.volume=1m3", "as in loops.chw.tank.volume"), ("restart=1s", "as in loops.chw.chiller.restart"),
    ("olume=1m3", "unknown key"), ("loops.chw.tank=1m3", "add the key of one of its settings")])
def test_half_a_path(heatsoak, setting, advice):
    assert advice in heatsoak.refusal("check", PLANT, "--set", setting)


@pytest.mark.parametrize("path", ["events", "events.outage", "events[0]"])
def test_set_removes_an_event(heatsoak, path):
    assert heatsoak.json("run", PLANT, "--no-output", "--set", f"{path}=()")["events"] == []


def test_set_removes_a_group_as_a_file_does(heatsoak):
    removals = "jobs = { train = (); }; pods = { main = { gpu = (); }; };"
    typed = heatsoak.write("a.cfg", f'extends = "{PODS}"; {removals}')
    found = heatsoak.json("check", PODS, "--set", "jobs.train=()", "--set", "pods.main.gpu=()")
    assert found["pods"] == heatsoak.json("check", typed)["pods"] != heatsoak.json("check", PODS)["pods"]
    assert "no member called `other`" in heatsoak.refusal("check", PODS, "--set", "jobs.other=()")


def test_files_of_the_wrong_kind(heatsoak):
    assert heatsoak("run", PLANT, "-o", "a.h5").stderr == ""
    assert "`report`" in heatsoak.refusal("run", "a.h5")
    assert "`export` makes CSV" in heatsoak("run", PLANT, "-o", "a.csv").stderr


@pytest.mark.parametrize("words", [["run"], ["size"], ["year"], ["fit", "log.csv", "--vary", "duration=1s:2s"]])
def test_an_output_and_none(heatsoak, words):
    assert "--output or --no-output" in heatsoak.refusal(words[0], PLANT, *words[1:], "--no-output", "-o", "out")


def test_cooling_is_also_in_tons_for_us_readers(heatsoak):
    assert "(2300 RT)" in heatsoak("check", PLANT, "--units", "us").stdout
    assert "RT" not in heatsoak("check", PLANT).stdout


@pytest.mark.parametrize("duration, warned", [("17 min", True), ("24 min", True), ("27 min", False)])
def test_a_run_that_ends_before_its_job_is_back_says_so(heatsoak, duration, warned):
    warnings = heatsoak.json("run", PODS, "--no-output", "--set", f"duration={duration}", status=1)["warnings"]
    assert any("still down" in warning for warning in warnings) == warned


@pytest.mark.parametrize("weather", [[], ["--weather", "miami"]])
def test_a_sweep_of_years_agrees_with_year(heatsoak, weather):
    scenario = heatsoak.write("a.cfg", LOOP % "dry_cooler = { }; chiller = { };"
                              + 'year = { start = "07-01 00:00"; duration = "3 d"; };')
    alone = heatsoak.json("year", scenario, "--no-output", *weather)
    [case] = heatsoak.json("sweep", scenario, "--year", "--vary", "loops.a.supply=18C", *weather)["cases"]
    assert case["facility_energy_kWh"] == pytest.approx(alone["facility_energy_kWh"], rel=1e-9)
