"""`risk`, on plants whose yearly loss has a closed form."""
import math
import random
from statistics import NormalDist

import h5py
import pytest
from pytest import approx

YEAR_H = 8766
# Without its pump a pod's 18 GPUs shut down. The job then loses the repair, half a checkpoint interval, the reboot and
# the restart.
PODS = """
pods = { p = { coolant = "water"; volume = "200 L"; facility = { supply = "20 C"; flow = "100 L/min"; };
  cdu = { supply = "30 C"; pump = { changeover = "5 s"; failure_rate = "0.5 /yr"; repair = "4 h"; }; };
  rack = { nodes = 18; flow = "27 L/min"; }; gpu = { power = "1000 W"; reboot = "5 min"; }; }; };
jobs = { train = { on = "pods.p"; checkpoint_every = "2 h"; checkpoint_time = "0 s"; restart = "5 min"; price = 2; }; };
require = { no_shutdown = true; };
"""
AFTER_H = 1 + 10 / 60
PUMP = "pods.p.cdu.pump"
LOOP = """
loops = { a = { supply = "18 C"; limit = "23 C"; load = "1 MW"; volume = "20 m3"; pump = { head = "1 Pa"; };
                chiller = { count = 3; capacity = "0.7 MW"; ramp = "0 s"; restart = "0 s"; }; }; };
require = { supply_limit = true; };
"""
CHILLER = "loops.a.chiller"


def words(heatsoak, text, settings):
    return [heatsoak.write("a.cfg", text), *(f"--set={path}={value}" for path, value in settings.items())]


def risk(heatsoak, text, settings=None):
    return heatsoak.json("risk", *words(heatsoak, text, settings or {}), "--no-output")


def test_one_unit_costs_its_rate_times_its_harm(heatsoak):
    found = risk(heatsoak, PODS, {"risk.precision": 0.03})
    assert found["gpu_hours_lost_per_year"] == approx(0.5 * 18 * (4 + AFTER_H), rel=0.03)
    assert 0 < found["gpu_hours_lost_margin"] <= 0.03 * found["gpu_hours_lost_per_year"] and found["precise"]
    assert found["money_lost_per_year"] == approx(2 * found["gpu_hours_lost_per_year"])
    rate = 0.5 / (1 + 0.5 * 4 / YEAR_H)
    assert (found["shutdowns_per_year"], found["requirements"]["no_shutdown"]["breaches_per_year"]) == approx((rate, rate))
    assert [cause["cause"] for cause in found["causes"]] == [f"{PUMP} fails"] and "pods.p.cdu" in found["never_fails"]
    # One failure loses 75 to 111 GPU-hours, so over 30 takes one and over 300 three or four.
    chances = {row["gpu_hours"]: row["chance"] for row in found["exceedance"]}
    at_most = [sum(math.exp(-rate) * rate ** k / math.factorial(k) for k in range(n + 1)) for n in range(4)]
    assert chances[30] == approx(1 - at_most[0], rel=1e-3) and 1 - at_most[3] < chances[300] < 1 - at_most[2]


def test_a_standby_leaves_its_failure_to_start_and_its_own_failure_meanwhile(heatsoak):
    found = risk(heatsoak, PODS, {f"{PUMP}.standby": 1, f"{PUMP}.start_failure": 0.001, f"{PUMP}.failure_rate": "5 /yr",
                                  "risk.precision": 0.05})
    by_cause = {cause["cause"].removeprefix(f"{PUMP} "): cause for cause in found["causes"]}
    assert by_cause[f"fails, and {PUMP} fails to start"]["shutdowns_per_year"] == approx(5 * 0.001, rel=0.01)
    assert by_cause["fails twice"]["shutdowns_per_year"] == approx(5 * 5 * 4 / YEAR_H, rel=0.05)
    assert found["gpu_hours_lost_per_year"] == approx(
        18 * 5 * (0.001 * (4 + AFTER_H) + 5 * 4 / YEAR_H * (2 + AFTER_H)), rel=0.08)
    assert 0 < found["left_out_per_year"] < 0.05 * found["shutdowns_per_year"]


def test_two_of_three_are_needed(heatsoak):
    """Two run, and two again once the spare has taken over."""
    found = risk(heatsoak, LOOP, {f"{CHILLER}.failure_rate": "0.2 /yr", f"{CHILLER}.repair": "100 h"})
    assert found["breaches_per_year"] == approx(2 * 0.2 * 2 * 0.2 * 100 / YEAR_H, rel=0.1)
    assert found["gpu_hours_lost_per_year"] is None and found["total_cost_per_year"] is None


def test_planned_maintenance_takes_the_spare_away(heatsoak):
    base = {f"{CHILLER}.failure_rate": "0.2 /yr", f"{CHILLER}.repair": "10 h", f"{CHILLER}.maintenance": "200 h"}
    worst = risk(heatsoak, LOOP, base)["causes"][0]
    assert worst["cause"] == f"{CHILLER} is maintained, and {CHILLER} fails"
    assert worst["breaches_per_year"] == approx(3 * 200 / YEAR_H * 2 * 0.2, rel=0.1)


def test_a_transfer_switch_and_a_generator_may_fail_on_demand(heatsoak):
    text = LOOP + 'power = { boards = { A = { failure_rate = "0.1 /yr"; repair = "5 h"; }; B = { }; }; };'
    wired = {f"{owner}.{key}": board for owner in ("loops.a", "loops.a.pump", CHILLER)
             for key, board in (("board", "A"), ("backup", "B"))}
    found = risk(heatsoak, text, wired | {"loops.a.pump.transfer": "1 s", "loops.a.pump.transfer_failure": 0.02})
    assert found["breaches_per_year"] == approx(0.1 * 0.02, rel=0.01)
    outages = {"power.outage_rate": "2 /yr", "power.outage_length": "1 h", "power.outage_spread": 1,
               "power.generator_start": "5 s", "power.generator_failure": 0.01}
    assert risk(heatsoak, LOOP, outages)["requirements"]["it_power"]["breaches_per_year"] == approx(0.02, rel=0.01)


def test_a_second_sag_finds_the_tank_still_recharging(heatsoak):
    """The tank bridges one restart of 5 min, which takes 7.2 m3 of its 12, but not two."""
    settings = {"power.sag_rate": "20 /yr", f"{CHILLER}.restart": "5 min", "loops.a.volume": "1 m3",
                "loops.a.tank.volume": "12 m3", "risk.precision": 0.3}
    [cause] = risk(heatsoak, LOOP, settings)["causes"]
    assert cause["cause"] == "utility sags twice"
    assert 20 * 20 * 2 / 60 / YEAR_H < cause["breaches_per_year"] < 20 * 20 * 1 / YEAR_H


def test_events_fall_at_any_hour_of_the_weather(heatsoak):
    """One cooler of two carries the load in air under 15 C, and it is 30 C for a tenth of the time."""
    rows = [f"2023-01-{1 + hour // 24:02} {hour % 24:02}:00,{30 if 100 <= hour < 124 else 5}\n" for hour in range(240)]
    text = """loops = { a = { supply = "36 C"; limit = "38 C"; load = "1 MW"; volume = "2 m3"; pump = { head = "1 Pa"; };
        dry_cooler = { count = 2; rated_dry_bulb = "30 C"; approach = "5 K"; failure_rate = "1 /yr"; repair = "10 min"; };
        }; }; require = { supply_limit = true; };"""
    found = risk(heatsoak, text, {"site.weather": heatsoak.write("w.csv", "time,dry bulb (C)\n" + "".join(rows))})
    assert found["breaches_per_year"] == approx(2 * 0.1, rel=0.2)


OUTAGES = {"power.outage_rate": "0.01 /yr", "power.outage_length": "4 min", "power.outage_spread": 3,
           "power.generator_start": "30 d", "loops.a.limit": "90 C", "loops.a.volume": "200 m3", "risk.precision": 0.25}


@pytest.mark.plain_build("slow under the sanitizers")
def test_the_intervals_hold_the_truth_about_as_often_as_they_claim(heatsoak):
    """With no generator, an outage that outlasts the UPS's 10 min loses the load. Of 60 at 95 %, 52 or more hold."""
    truth = 0.01 * (1 - NormalDist().cdf(math.log(10 / 4) / math.log(3)))
    cases = heatsoak.json("sweep", *words(heatsoak, LOOP, OUTAGES), "--risk", "--vary=seed=1:60:60")["designs"]
    held = sum(abs(case["breaches_per_year"] - truth) <= case["breaches_margin"] for case in cases)
    print(f"{held} of 60 intervals hold the truth")
    assert held >= 52 and sum(case["breaches_per_year"] for case in cases) / 60 == approx(truth, rel=0.06)


def test_whole_years_drawn_at_random_lose_as_much(heatsoak):
    """Three pods of one job, each a tenth of the time without its pump, so that a tenth of the loss overlaps."""
    settings = {"pods.p.count": 3, f"{PUMP}.failure_rate": "20 /yr", f"{PUMP}.repair": "48 h"}
    draws, events = random.Random(1), []
    for pod in range(3):
        time_h = 0
        while (time_h := time_h + draws.expovariate(20 / YEAR_H)) < 10 * YEAR_H:
            events.append(f'{{ at = "{time_h} h"; do = "trip"; target = "pods.p[{pod}].cdu.pump"; for = "48 h"; }}')
            time_h += 48
    decade = {"duration": f"{10 * YEAR_H} h", "solver.average_swings": "true", "solver.max_step": "1 d"}
    text = PODS.replace("require", "#") + f"events = ( {', '.join(events)} );"
    job = heatsoak.json("run", *words(heatsoak, text, settings | decade), "--no-output")["jobs"]["train"]
    expected_count = 3 * 10 * 20 / (1 + 20 * 48 / YEAR_H)
    lost = job["gpu_hours_lost"] / 10 * expected_count / len(events)  # the number drawn is known, so need add no noise
    assert risk(heatsoak, PODS, settings | {"risk.precision": 0.03})["gpu_hours_lost_per_year"] == approx(lost, rel=0.04)


def test_published_figures_fill_in_only_what_is_not_given(heatsoak):
    text = PODS.replace('failure_rate = "0.5 /yr"; repair = "4 h";', "")
    found = risk(heatsoak, text, {"risk.rates": "published"})
    assert found["shutdowns_per_year"] == approx(0.0063, rel=1e-3) and PUMP in found["published"]
    assert found["gpu_hours_lost_per_year"] == approx(0.0063 * 18 * (7 + AFTER_H), rel=0.1)
    assert risk(heatsoak, PODS, {"risk.rates": "published"})["shutdowns_per_year"] == approx(0.5, rel=1e-3)
    assert "nothing in the scenario can fail" in heatsoak.refusal("risk", heatsoak.write("b.cfg", text))


def test_the_yearly_total_is_capital_energy_and_loss(heatsoak):
    prices = {f"{CHILLER}.cost": 1000, f"{CHILLER}.cost_per_kw": 10, f"{CHILLER}.rapid_restart_cost": 500,
              "loops.a.tank.volume": "8 m3", "loops.a.tank.cost_per_m3": 100, "power.generator_cost": 70, "risk.capital": 5,
              "power.sag_rate": "1 /yr", "risk.life": 10, "risk.discount_rate": 0.05}
    assert risk(heatsoak, LOOP, prices)["capital"] == approx(3 * (1000 + 7000) + 800 + 70 + 5)
    tariff = {f"{CHILLER}.rapid_restart": "0 s", "year.tariff.per_kwh": 0.1, "year.duration": "1 d"}
    found = risk(heatsoak, LOOP, prices | tariff)
    assert found["capital_per_year"] == approx(26375 * 0.1295046)  # from a table of annuities
    assert 1.05 < found["energy_cost_per_year"] / (1000 * YEAR_H * 0.1) < 1.3
    assert found["total_cost_per_year"] == approx(found["capital_per_year"] + found["energy_cost_per_year"])


@pytest.mark.parametrize("old, new, message", [
    ('"0.5 /yr"', '"-1 /yr"', "failure_rate"), ('"0.5 /yr"', "0.5", "/yr"), ('repair = "4 h";', "", "needs a `repair`"),
    ('"0.5 /yr"', '"900 /yr"', "not rare"), ('repair = "4 h";', 'repair = "4 h"; cost = -1;', "cost")])
def test_bad_rates_and_costs_are_refused_by_file_and_line(heatsoak, old, new, message):
    refusal = heatsoak.refusal("risk", heatsoak.write("a.cfg", PODS.replace(old, new)))
    assert "a.cfg:3" in refusal and message in refusal


def test_the_answer_does_not_depend_on_threads_and_a_budget_is_kept(heatsoak):
    given = words(heatsoak, PODS, {"risk.precision": 0.001, "risk.most_runs": 30})
    one, two = (heatsoak.json("risk", *given, "--no-output", "-j", threads) for threads in (1, 2))
    assert one == two and one["runs"] == 30 and not one["precise"] and "was not reached" in one["warnings"][-1]


def test_the_file_has_the_causes_and_each_leads_to_its_case(heatsoak):
    found = heatsoak.json("risk", heatsoak.write("a.cfg", PODS), "--report")
    with h5py.File(heatsoak.folder / "a.risk.h5") as result:
        assert result["cause_gpu_hours_lost_per_year"][:] == approx([found["gpu_hours_lost_per_year"]])
        assert result["cause"].asstr()[0] == f"{PUMP} fails" and len(result["exceedance_chance"]) == len(found["exceedance"])
    assert f"{PUMP} fails" in (heatsoak.folder / "a.risk.html").read_text()
    case = heatsoak.json("risk", "a.cfg", "--cause", 1, status=1)
    assert case["jobs"]["train"]["gpu_hours_lost"] == approx(found["causes"][0]["example"]["gpu_hours_lost"], rel=0.01)
    assert "no cause 2" in heatsoak.refusal("risk", "a.cfg", "--cause", 2)


def test_a_sweep_marks_the_cheapest_and_the_unbeaten(heatsoak):
    """One pump loses 93 a year. Paid off in a year, a second costs less than that, or more."""
    cases = heatsoak.write("designs.csv", f"label,{PUMP}.standby,risk.capital\n"
                                          "bare,0,0\ngilded,0,10\nspare,1,50\ndear,1,500\ntwin,1,50.001\n")
    given = (*words(heatsoak, PODS, {"risk.life": 1, "risk.discount_rate": 0}), "--risk", "--cases", cases)
    whole = heatsoak.json("sweep", *given)["designs"]
    assert [[key for key in ("cheapest", "as_cheap", "unbeaten") if design[key]] for design in whole] == [
        ["unbeaten"], [], ["cheapest", "unbeaten"], [], ["as_cheap"]]
    assert whole[0]["gpu_hours_lost_per_year"] == whole[1]["gpu_hours_lost_per_year"]
    for shard in range(2):
        heatsoak("sweep", *given, "--shard", f"{shard}/2", "-o", f"part{shard}.h5")
    assert heatsoak.json("merge", "part0.h5", "part1.h5", "-o", "whole.h5")["designs"] == whole


def test_the_start_hour_can_be_a_sampled_input(heatsoak):
    settings = {"site.weather": "greensboro", "duration": "1 s"}
    cases = heatsoak.json("sweep", *words(heatsoak, LOOP, settings), "--vary=site.start=uniform(0 h,8759 h)",
                          "--samples=4")["cases"]
    for case in cases:
        alone = heatsoak.json("run", *words(heatsoak, LOOP, settings | {"site.start": f"{case['inputs']['site.start']} s"}),
                              "--no-output", "--quick")
        assert alone["chiller_energy_kWh"] == approx(case["chiller_energy_kWh"])
    assert len({case["chiller_energy_kWh"] for case in cases}) > 1
