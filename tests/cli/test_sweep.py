"""heatsoak sweep: its cases and what is made of them."""
import csv
import io
from statistics import NormalDist

import numpy as np
import pytest
import xarray
from pytest import approx
from study_bench import PLANT, POD, RESTART, VOLUME, column, longest_restart_s, tank_m3

GRID = "--vary", f"{RESTART}=2min,5min", "--vary", f"{VOLUME}=3m3:12m3:4"
# For tests of the inputs alone.
BRIEF = "--set", "duration=1s", "--set", "events.outage.at=0s"


def sweep(heatsoak, *words, text=PLANT, status=0):
    return heatsoak.json("sweep", heatsoak.write("a.cfg", text), *words, status=status)


def inputs(result, path):
    return [case["inputs"][path] for case in result["cases"]]


def test_a_grid_runs_with_the_last_setting_fastest(heatsoak):
    result = sweep(heatsoak, *GRID)
    pairs = [(restart, volume) for restart in (120, 300) for volume in (3, 6, 9, 12)]
    assert list(zip(inputs(result, RESTART), inputs(result, VOLUME))) == pairs
    assert [case["verdict"] for case in result["cases"]] == [
        "pass" if volume > tank_m3(restart) else "fail" for restart, volume in pairs]
    assert (result["counts"]["pass"], result["counts"]["fail"]) == (4, 4)


def test_the_terminal_lists_the_cases(heatsoak):
    lines = heatsoak("sweep", heatsoak.write("a.cfg", PLANT), *GRID).stdout.splitlines()
    assert lines[0] == "8 cases: 4 pass, 4 fail" and lines[-1] == "Wrote a.sweep.h5"
    assert lines[-3].split()[:6] == ["7", "pass", "5", "min", "12", "m3"]


def test_threads_change_no_byte(heatsoak):
    words = *GRID, "--samples", 8, "--set", "loops.a.chiller.restart_failure=0.5", "--record", "loop_tank_charge"
    assert sweep(heatsoak, *words, "-j", 1, "-o", "1.h5") == sweep(heatsoak, *words, "-j", 5, "-o", "5.h5")
    assert (heatsoak.folder / "1.h5").read_bytes() == (heatsoak.folder / "5.h5").read_bytes()


@pytest.mark.parametrize("path, values, expected", [
    (RESTART, "1s:100s:3:log", [1, 10, 100]),
    (RESTART, "2min:1min:3", [120, 90, 60]),
    ("loops.a.supply", "59 F, 17 C", [15, 17]),
    ("loops.a.chiller.count", "1:3:3", [1, 2, 3]),
    ("loops.a.tank.placement", "series,parallel", ["series", "parallel"]),
    ("require.supply_limit", "true,false", ["true", "false"]),
])
def test_ways_to_give_values(heatsoak, path, values, expected):
    assert inputs(sweep(heatsoak, *BRIEF, "--vary", f"{path}={values}"), path) == approx(expected)


def test_an_event_can_be_moved(heatsoak):
    cases = sweep(heatsoak, "--vary", "events.outage.at=1min,3min")["cases"]
    assert [case["loops"]["a"]["cooling_lost_s"] for case in cases] == approx([60, 180], abs=0.1)


def test_a_sweep_written_in_the_scenario(heatsoak):
    text = PLANT + f'sweep = {{ vary = ("{GRID[1]}", "{GRID[3]}"); }};'
    assert sweep(heatsoak, text=text)["cases"] == sweep(heatsoak, *GRID)["cases"]
    assert sweep(heatsoak, "--vary", f"{RESTART}=1min", text=text)["case_count"] == 1
    assert heatsoak.json("run", "a.cfg")["verdict"] == "pass"


def test_a_varied_load_enlarges_the_plant_only_if_asked(heatsoak):
    text = PLANT.replace('volume = "12 m3"; ', "").replace('capacity = "3 MW"; ', "")
    kept, resized = (sweep(heatsoak, "--vary", "loops.a.load=0.8MW,2MW", *more, text=text)["cases"]
                     for more in ([], ["--resize"]))
    assert [case["loops"]["a"]["tank_volume_m3"] for case in kept] == approx([tank_m3(270)] * 2, rel=0.005)
    assert kept[1]["loops"]["a"]["supply_peak_C"] > 40
    assert [case["loops"]["a"]["tank_volume_m3"] for case in resized] == approx(
        [tank_m3(270, 0.8e6), tank_m3(270, 2e6)], rel=0.005)
    assert resized[1]["loops"]["a"]["supply_peak_C"] < 20


def test_an_invalid_case_is_a_row_and_the_rest_go_on(heatsoak):
    result = sweep(heatsoak, "--vary", "loops.a.tank.efficiency=0.8,7,0.9", status=1)
    assert [case["status"] for case in result["cases"]] == ["done", "invalid", "done"]
    assert "7 is out of range" in result["cases"][1]["reason"] and result["cases"][1]["verdict"] is None
    assert result["counts"]["invalid"] == 1 and "case 1 is invalid" in result["warnings"][0]


@pytest.mark.parametrize("content", [
    f"label,{VOLUME},{RESTART}\nsmall,4.5 m3,\nZürich,4.5 m3,1 min\n",
    f"Name;{VOLUME} [L];{RESTART.upper()} (min);Notes\r\nsmall;4500,0;;too small\r\n\r\nZürich;4500;1;\r\n"
    .encode("cp1252"),
    f"case\t{RESTART}\t{VOLUME} [m3]\nsmall\t270\t4.5\nZürich\t60\t4500 L\n".encode("utf-16"),
])
def test_a_list_of_cases(heatsoak, content):
    result = sweep(heatsoak, "--cases", heatsoak.write("cases.csv", content))
    assert [case["inputs"] for case in result["cases"]] == [{"label": "small", VOLUME: 4.5, RESTART: 270},
                                                            {"label": "Zürich", VOLUME: 4.5, RESTART: 60}]
    assert [case["verdict"] for case in result["cases"]] == ["fail", "pass"]


def test_a_list_names_the_line_of_a_bad_cell_or_heading(heatsoak):
    cases = sweep(heatsoak, "--cases", heatsoak.write("cases.csv", f"{VOLUME}\n9 m3\nn/a\n"), status=1)["cases"]
    assert cases[0]["status"] == "done" and "cases.csv:3" in cases[1]["reason"]
    heatsoak.write("cases.csv", "loops.a.tank.volum\n9 m3\n")
    assert "cases.csv:1" in heatsoak.refusal("sweep", "a.cfg", "--cases", "cases.csv")


def test_a_list_beside_its_scenario_combines_with_a_grid(heatsoak):
    (heatsoak.folder / "site").mkdir()
    heatsoak.write("site/cases.csv", f"{VOLUME}\n5 m3\n9 m3\n")
    scenario = heatsoak.write("site/a.cfg", PLANT + 'sweep = { cases = "cases.csv"; };')
    assert inputs(heatsoak.json("sweep", scenario, *GRID[:2]), VOLUME) == [5, 5, 9, 9]


@pytest.mark.parametrize("distribution, quantile", [
    ("uniform(100s,300s)", lambda share: 100 + 200 * share),
    ("normal(200s,20s)", NormalDist(200, 20).inv_cdf),
    ("lognormal(200s,1.5)", lambda share: 200 * 1.5 ** NormalDist().inv_cdf(share)),
    ("triangular(100s,100s,400s)", lambda share: 400 - 300 * (1 - share) ** 0.5),
])
def test_sobol_puts_one_sample_in_each_quantile(heatsoak, distribution, quantile):
    drawn = sorted(inputs(sweep(heatsoak, *BRIEF, "--vary", f"{RESTART}={distribution}", "--samples", 64), RESTART))
    assert all(drawn[i - 1] < quantile(i / 64) < drawn[i] for i in range(1, 64))


def test_whole_numbers_and_choices_get_equal_shares(heatsoak):
    result = sweep(heatsoak, *BRIEF, "--vary", "loops.a.chiller.count=uniform(1,4)",
                   "--vary", "loops.a.tank.placement=choice(series,parallel)", "--samples", 32)
    assert sorted(inputs(result, "loops.a.chiller.count")) == sorted([1, 2, 3, 4] * 8)
    assert inputs(result, "loops.a.tank.placement").count("series") == 16


def test_random_samples_follow_the_seed(heatsoak):
    words = *BRIEF, "--vary", f"{RESTART}=uniform(0s,1s)", "--samples", 256, "--sampling", "random"
    drawn = inputs(sweep(heatsoak, *words), RESTART)
    assert np.mean(drawn) == approx(0.5, abs=3 / (12 * 256) ** 0.5)
    assert len(set(np.floor(256 * np.array(drawn)))) < 200  # Sobol points would fill all 256
    assert not set(drawn) & set(inputs(sweep(heatsoak, *words, "--set", "seed=1"), RESTART))


def test_probability_percentiles_and_what_matters(heatsoak):
    result = sweep(heatsoak, "--vary", "power.ups_runtime=uniform(5min,9min)",
                   "--vary", f"{RESTART}=uniform(100s,500s)", "--samples", 256)
    (figures,) = result["statistics"]
    failing = figures["probability"]["fail"]
    assert failing["value"] == approx((500 - longest_restart_s(12)) / 400, abs=0.02)
    for end in failing["low"], failing["high"]:  # Wilson's: the ends lie 1.96 of their own deviations away
        assert abs(end - failing["value"]) == approx(1.96 * (end * (1 - end) / 256) ** 0.5, rel=1e-4)
    peaks = [case["loops"]["a"]["supply_peak_C"] for case in result["cases"]]
    levels = figures["percentiles"]["loops.a.supply_peak_C"]
    assert [levels[key] for key in ("min", "p5", "p50", "p95", "max")] == approx(
        np.percentile(peaks, [0, 5, 50, 95, 100]))
    first, second = figures["sensitivity"]["fail"]
    assert first["input"] == RESTART and first["variance_share"] > 0.9 and first["rank_correlation"] > 0.7
    assert second["variance_share"] < 0.05


def test_restarts_fail_at_random(heatsoak):
    # 12 m3 lasts for one restart, and 21 m3 for two.
    figures = sweep(heatsoak, "--set", "loops.a.chiller.restart_failure=0.4", "--set", "duration=30min",
                    "--vary", f"{VOLUME}=12m3,21m3", "--samples", 200)["statistics"]
    assert [group["inputs"][VOLUME] for group in figures] == [12, 21]
    for group, chance in zip(figures, (0.4, 0.4 ** 2)):
        assert group["probability"]["fail"]["value"] == approx(chance, abs=3 * (chance * (1 - chance) / 200) ** 0.5)


def test_the_chance_of_throttling(heatsoak):
    words = "--vary", "pods.a.cdu.pump.changeover=uniform(0s,20s)", "--samples", 32
    chances = sweep(heatsoak, *words, text=POD)["statistics"][0]["probability"]
    assert chances["throttle"]["value"] == approx(5 / 20, abs=1 / 32) and chances["shutdown"]["count"] == 0
    assert "0 % (0 to 10.7)" in heatsoak("sweep", "a.cfg", *words).stdout  # 1.96^2 / (32 + 1.96^2)


def test_single_failures_come_on_top_of_the_events(heatsoak):
    result = sweep(heatsoak, "--failures", 1)
    verdicts = {case["inputs"]["failure"]: case["verdict"] for case in result["cases"]}
    assert list(verdicts) == ["none", "utility", "generator", "ups", "loops.a.pump[0]", "loops.a.chiller[0]",
                              "loops.a.tank", "loops.a.tank (stick)"]
    assert (verdicts["none"], verdicts["loops.a.tank"]) == ("pass", "fail")  # the tank matters only in the outage


def test_pairs_are_ranked_by_harm(heatsoak):
    words = "--failures", 2, "--failures-of", "pods.a[0].cdu[0].pump", "--failure-at", "30s"
    result = sweep(heatsoak, *words, text=POD[:POD.index("events")] + "require = { no_throttle = true; };")
    pumps = [f"pods.a[0].cdu[0].pump[{index}]" for index in (0, 1)]
    assert inputs(result, "failure") == ["none", *pumps, " + ".join(pumps)]
    assert [case["harm_rank"] for case in result["cases"]] == [3, 2, 3, 1]
    assert [(item["case"], item["alike"]) for item in result["ranking"]] == [(3, 0), (1, 0), (0, 1)]
    assert result["cases"][3]["first_throttle_s"] == approx(30 + 15, abs=0.2)


def test_volume_against_restart_time(heatsoak):
    result = sweep(heatsoak, "--vary", f"{RESTART}=2min,8min", "--size")
    assert [case["value"] for case in result["cases"]] == approx([tank_m3(120), tank_m3(480)], rel=0.03)
    assert heatsoak.json("sweep", "a.cfg", "--vary", f"{RESTART}=2min,8min", "--size", "--case", 1)["value"] == (
        result["cases"][1]["value"])


def test_the_limit_of_a_setting_in_each_case(heatsoak):
    words = "--vary", f"{VOLUME}=6m3,12m3", "--size-setting", RESTART, "--size-between", "10s", "10min"
    values = [case["value"] for case in sweep(heatsoak, *words)["cases"]]
    assert values == approx([longest_restart_s(6), longest_restart_s(12)], rel=0.04)
    assert heatsoak.json("sweep", "a.cfg", *words, "--case", 0)["value"] == values[0]


def test_each_case_is_sized_at_its_worst_hour(heatsoak):
    words = "--set", "site.weather=hot-dry-day", "--worst-hour"
    (case,) = sweep(heatsoak, "--vary", f"{RESTART}=270s", "--size", *words)["cases"]
    assert case["sizes"][VOLUME]["start"] == heatsoak.json("size", "a.cfg", *words)["start"] is not None


def test_a_year_for_each_case(heatsoak):
    words = "--year", "--set", "year.duration=2d", "--vary", "loops.a.load=0.5MW,1MW"
    cases = sweep(heatsoak, *words, "--vary", "site.weather=miami,sand-point")["cases"]
    assert [case["it_energy_kWh"] for case in cases] == approx([24000, 24000, 48000, 48000])
    alone = heatsoak.json("year", "a.cfg", "--set", "year.duration=2d", "--weather", "sand-point")
    assert cases[3]["pue"] == approx(alone["pue"], rel=1e-9) and cases[3]["pue"] > 1
    assert heatsoak.json("sweep", "a.cfg", *words, "--set", "site.weather=sand-point", "--case", 1)["pue"] == (
        cases[3]["pue"])


def test_margins_and_events_only_if_asked(heatsoak):
    (brief,), (full,) = (sweep(heatsoak, "--vary", f"{RESTART}=270s", *more)["cases"] for more in ([], ["--full"]))
    assert not {"margin_s", "ride_through_s"} & brief["loops"]["a"].keys() and "events" not in brief
    assert full["loops"]["a"]["margin_s"] == approx(longest_restart_s(12) - 270, abs=10)
    assert [event["time_s"] for event in full["events"] if event["kind"] == "chiller_start"] == [360]


def test_a_case_alone_is_that_case_in_full(heatsoak):
    words = "--set", "loops.a.chiller.restart_failure=0.5", "--vary", f"{VOLUME}=uniform(4m3,9m3)", "--samples", 4
    case = sweep(heatsoak, *words, "-o", "all.h5")["cases"][2]
    before = (heatsoak.folder / "all.h5").read_bytes()
    alone = heatsoak.json("sweep", "a.cfg", *words, "-o", "all.h5", "--case", 2, status=1)
    assert alone["loops"]["a"]["supply_peak_C"] == case["loops"]["a"]["supply_peak_C"] and alone["events"]
    assert (heatsoak.folder / "all.h5").read_bytes() == before
    described = heatsoak.json("inspect", "all.case2.h5")
    assert described["kind"] == "run" and described["title"].startswith(f"Case 2: {VOLUME} = ")


def test_the_result_is_a_table_with_trajectories(heatsoak):
    cases = sweep(heatsoak, *GRID, "--record", "loop_supply_temperature", "--set", "output.interval=10s")["cases"]
    heatsoak("run", "a.cfg", "--set", "output.interval=10s", "--set", f"{RESTART}=5min", "--set", f"{VOLUME}=3m3",
             status=1)
    with xarray.open_dataset(heatsoak.folder / "a.sweep.h5", decode_timedelta=False) as data:
        assert list(data["verdict"].values) == [case["verdict"] for case in cases]
        assert data[VOLUME].dims == ("case",) and data[VOLUME].units == "m3"
        supply = data["loop_supply_temperature"]
        assert dict(supply.sizes) == {"case": 8, "time": 121, "loop": 1}
        assert supply[4].values == approx(column(heatsoak.folder / "a.h5", "loop_supply_temperature"), abs=1e-4)
    rows = list(csv.DictReader(io.StringIO(heatsoak("export", "a.sweep.h5").stdout)))
    assert [float(row[f"{VOLUME} (m3)"]) for row in rows] == [3, 6, 9, 12] * 2
    assert len(heatsoak("export", "a.sweep.h5", "--table", "signals").stdout.splitlines()) == 1 + 8 * 121
    assert "4 pass, 4 fail" in heatsoak("inspect", "a.sweep.h5").stdout


@pytest.mark.parametrize("words, message", [
    ([], "nothing to sweep"),
    (["--vary", f"{RESTART}=1s:9s:100000", "--vary", f"{VOLUME}=1m3:9m3:101"], "the limit is 10000000"),
    (["--vary", f"{RESTART}=1s:9s:1e30"], "the limit is"),
    (["--vary", RESTART], "write PATH=A,B,C"),
    (["--vary", f"{RESTART}=1s:9s"], "FROM:TO:COUNT"),
    (["--vary", f"{RESTART}=0s:9s:3:log"], "above zero"),
    (["--vary", f"{RESTART}=1s,,2s"], "a value is missing"),
    (["--vary", f"{VOLUME}=3,4"], "needs a unit"),
    (["--vary", "loops.a.tank.volum=3m3"], "did you mean `volume`"),
    (["--vary", f"{RESTART}=1s", "--vary", f"{RESTART}=2s"], "varied twice"),
    (["--vary", f"{VOLUME}=3m3", "--size"], "varied twice"),
    (["--vary", f"{RESTART}=uniform(1s,2s)"], "--samples"),
    (["--vary", f"{RESTART}=uniform(2s,1s)", "--samples", 4], "LOW under HIGH"),
    (["--vary", f"{RESTART}=weibull(2s,1)", "--samples", 4], "write a distribution as"),
    (["--failures", 1, "--failures-of", "pods"], "no equipment to trip"),
    ([*GRID, "--failure-at", "1s"], "needs `failures`"),
    ([*GRID, "--size", "--year"], "give one of"),
    ([*GRID, "--record", "gpu_temperature"], "too fine"),
    ([*GRID, "--case", 8], "from 0 to 7"),
    ([*GRID, "--shard", "4/4"], "from 0 to N - 1"),
    ([*GRID, "--shard", "0/9"], "cannot make 9 shards"),
    ([*GRID, "--shard", "0/2", "--slurm"], "only one of"),
    ([*GRID, "--tasks", 2], "go with --slurm"),
    ([*GRID, "--fingerprint", "0"], "different sweep"),
])
def test_refusals_leave_nothing_behind(heatsoak, words, message):
    assert message in heatsoak.refusal("sweep", heatsoak.write("a.cfg", PLANT), *words)
    assert [path.name for path in heatsoak.folder.iterdir()] == ["a.cfg"]
