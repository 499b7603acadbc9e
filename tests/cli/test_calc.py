"""The calculators, against worked examples and closed forms."""
import math
import re

import pytest
from pytest import approx

# Delta's GoCool-1500, with PG25 against 1,300 L/min of water.
DELTA = "cdu --rated-capacity 1016kW --rated-approach 4K --rated-flow 1524L/min --facility-flow 1300L/min"
HALL = "plant --it 24MW --capture 0.85 --room-loss 0.6MW --chiller 700RT"
TEMPERATE_HOURS = {-5: 400, 0: 900, 5: 1400, 10: 1700, 15: 1700, 20: 1300, 25: 900, 30: 400, 35: 60}
WATER_KJ_L_K = {15: 4.1846, 23: 4.172, 35: 4.1545}


@pytest.fixture
def calc(heatsoak):
    heatsoak.write("bins.csv", "dry_bulb_C,hours\n" + "".join(f"{t},{h}\n" for t, h in TEMPERATE_HOURS.items()))
    return lambda line, status=0: heatsoak.json("calc", *line.split(), status=status)


@pytest.mark.parametrize("line, key, expected", [
    ("flow --load 108kW --delta-t 10K", "flow_L_min", 108 * 6 / WATER_KJ_L_K[35]),
    ("flow --load 108kW --delta-t 10K --supply 10C", "flow_L_min", 108 * 6 / WATER_KJ_L_K[15]),
    ("flow --load 108kW --flow 156L/min", "return_C", 30 + 108 * 60 / 156 / WATER_KJ_L_K[35]),
    ("flow --flow 60L/min --delta-t 18F", "load_kW", 10 * WATER_KJ_L_K[35]),
    ("capture --power 118kW --flow 150L/min --supply 30C --return 40.2C", "capture",
     2.5 * 10.2 * WATER_KJ_L_K[35] / 118),
    ("tank --load 4200kW --time 10min --delta-t 10K", "volume_m3", 4.2 * 600 / (WATER_KJ_L_K[23] * 10 * 0.8)),
    ("tank --load 4200kW --volume 75m3 --delta-t 10K --efficiency 50% --supply 10C", "time_s",
     75 * 0.5 * 10 * WATER_KJ_L_K[15] / 4.2),
    (HALL, "warm_flow_L_s", 2040 / WATER_KJ_L_K[35]),
    (HALL, "cold_flow_L_s", 420 / WATER_KJ_L_K[23]),
    (HALL, "cold_load_RT", 4200 / 3.517),
    (HALL, "warm_tank_m3", 20.4 * 600 / (WATER_KJ_L_K[35] * 10 * 0.8)),
    (HALL + " --time 5min --efficiency 0.5", "cold_tank_m3", 4.2 * 300 / (WATER_KJ_L_K[23] * 10 * 0.5)),
    (HALL + " --cold-delta-t 6K --cold-supply 12C", "cold_flow_L_s", 700 / WATER_KJ_L_K[15]),
    (HALL + " --delta-t 20K --warm-supply 5C", "warm_flow_L_s", 1020 / WATER_KJ_L_K[15]),
])
def test_water_balances(calc, line, key, expected):
    assert calc(line)[key] == approx(expected, rel=3e-4)


def test_pg25_needs_one_and_a_half_litres_a_minute_for_each_kw(calc):
    assert calc("flow --load 832kW --delta-t 10K --coolant pg25")["flow_L_min"] == approx(1248, rel=0.01)


@pytest.mark.parametrize("line, chillers", [
    (HALL, 3),
    (HALL + " --standby 2", 4),
    ("plant --it 2MW --capture 0.85 --chiller 100kW --standby 0", 3),
    ("plant --it 2MW --capture 1 --chiller 100kW", 0),
])
def test_chillers_are_counted(calc, line, chillers):
    assert calc(line)["chillers"] == chillers


@pytest.mark.parametrize("approach, flow, published_kw", [(6, 1500, 1500), (6, 1650, 1375), (5, 1500, 1250)])
def test_one_rating_point_gives_the_datasheets_others(calc, approach, flow, published_kw):
    assert calc(f"{DELTA} --approach {approach}K --flow {flow}L/min")["capacity_kW"] == approx(published_kw, rel=0.05)


def test_a_balanced_exchanger_moves_ua_times_approach(calc):
    """With equal streams the difference is the same all along, and UA goes with the flows to the film exponent."""
    answer = calc("cdu --rated-capacity 100kW --rated-approach 0.01K --rated-flow 100L/s --rated-facility-flow 100L/s "
                  "--flow 150L/s --facility-flow 150L/s --coolant eg30 --facility-coolant eg30 --film-exponent 0.5")
    assert answer["capacity_kW"] == approx(100 * math.sqrt(1.5), rel=1e-3)


def test_a_cdu_with_room_to_spare(calc):
    answer = calc(DELTA + " --load 832kW")
    assert answer["verdict"] == "pass"
    assert answer["heat_margin"] == approx(0.18, abs=0.005)
    assert answer["flow_margin"] == approx(0.22, abs=0.01)
    assert answer["pressure_margin"] is None


def test_an_overloaded_cdu_fails_on_heat_and_flow(calc):
    answer = calc(DELTA + " --load 1056kW", status=1)
    assert answer["verdict"] == "fail"
    assert answer["heat_margin"] == approx(1 - 1056 / 1016)
    assert answer["flow_margin"] == approx(1524 / 1584 - 1, abs=0.01)


def test_a_cdu_carries_exactly_its_rating(calc):
    assert calc(DELTA + " --load 1016kW --delta-t 12K")["verdict"] == "pass"


@pytest.mark.parametrize("pumps, share_left, status", [("3 --standby 1", 1, 0), ("3", 2 / 3, 1), ("1", 0, 1)])
def test_a_pump_out_costs_its_share_of_the_flow(calc, pumps, share_left, status):
    assert calc(f"{DELTA} --load 832kW --duty {pumps}", status)["firm_flow_L_min"] == approx(1524 * share_left)


def test_a_loaded_filter_takes_the_pressure_margin(calc):
    duty = DELTA + " --load 832kW --duty 3 --standby 1 --rated-head 331kPa --pressure-drop 340kPa"
    share = 1248 / 1524
    clean_kpa = 331 * (4 - share**2) / 3
    assert calc(duty + " --filter-drop 0kPa")["firm_head_kPa"] == approx(clean_kpa, rel=0.005)
    loaded = calc(duty, status=1)
    assert loaded["firm_head_kPa"] == approx(clean_kpa - 50 * share**2, rel=0.005)
    assert loaded["pressure_margin"] < 0 and loaded["flow_margin"] < 0 < loaded["heat_margin"]


@pytest.mark.parametrize("options, pue", [
    ("--it 20MW", 1.1374),
    ("--it 20MW --supply 25C", 1.1730),
    ("--it 20MW --approach 13K", 1.1730),
    ("--it 20MW --supply 40C", 1.1310),
    ("--it 20MW --capture 0.95", 1.1184),
    ("--it 20MW --ups-efficiency 0.99", 1.1037),
    ("--it 10MW --design-it 20MW", 1.1414),
])
def test_screening_pue_over_bins(calc, options, pue):
    assert calc("pue --bins bins.csv " + options)["pue"] == approx(pue, abs=1e-4)


@pytest.mark.parametrize("options, overhead_kw", [
    ("--dry-bulb 5C", 2248),
    ("--dry-bulb 30C", 5786),
    ("--dry-bulb 53.6F", 2248),
    ("--dry-bulb 20C --economiser-limit 21C", 2248),
    ("--dry-bulb 30C --ups-efficiency 1 --distribution-loss 0.05 --pump-share 0.01 --fan-share 0.03 "
     "--air-handler-share 0.1 --fixed-share 0.01 --cop 7", 1000 + 168 + 630 + 420 + 200 + 3000),
])
def test_screening_overhead_at_one_temperature(calc, options, overhead_kw):
    assert calc("pue --it 20MW " + options)["overhead_kW"] == approx(overhead_kw, abs=0.6)


def test_screening_pue_over_weather(calc, heatsoak):
    rows = [f"2025-07-01 {hour:02}:{minute:02},{30 if hour < 6 else 5}\n" for hour in range(24) for minute in (0, 30)]
    heatsoak.write("day.csv", "time,dry_bulb_C\n" + "".join(rows))
    answer = calc("pue --it 20MW --weather day.csv")
    assert (answer["hours"], answer["liquid_chiller_hours"]) == (24, 6)
    assert answer["overhead_kW"] == approx(0.25 * 5786 + 0.75 * 2248, abs=0.6)
    assert any("not an annual PUE" in warning for warning in answer["warnings"])


def test_an_option_settles_an_ambiguous_file(calc, heatsoak):
    heatsoak.write("bare.csv", "temperature,hours\n41,10\n")
    assert calc("pue --it 20MW --bins bare.csv --unit F")["overhead_kW"] == approx(2248, abs=0.6)


def counterflow(ua, hot, cold):
    least, most = sorted((hot, cold))
    decay = math.exp(-ua * (1 / least - 1 / most))
    return least * (1 - decay) / (1 - decay * least / most)


def counterflow_ua(conductance, hot, cold):
    """The heat over the log-mean difference, for inlets one degree apart."""
    ends = 1 - conductance / hot, 1 - conductance / cold
    return conductance * math.log(ends[0] / ends[1]) / (ends[0] - ends[1])


def in_si(answer):
    scales = {"_kW_K": 1e3, "_J_kg_K": 1, "_kg_m3": 1, "_L_min": 1 / 6e4, "_kWh": 3.6e6, "_kW": 1e3, "_kPa": 1e3,
              "_m3": 1, "_K": 1, "_C": 1, "_s": 1, "": 1}
    values = {}
    for key, value in answer.items():
        ending = next(ending for ending in scales if key.endswith(ending))
        if isinstance(value, (int, float)):
            values[key.removesuffix(ending)] = value * scales[ending]
    return values


@pytest.mark.parametrize("line", [
    "flow --load 108kW --delta-t 10K",
    "flow --load 108kW --flow 41gpm",
    "flow --delta-t 7K --flow 41gpm",
    "capture --power 118kW --flow 150L/min --supply 30C --return 40.2C",
    "tank --load 4200kW --time 10min --delta-t 10K",
    "tank --load 4200kW --volume 75m3 --delta-t 10K",
    HALL + " --cold-delta-t 6K",
    "pue --it 20MW --design-it 24MW --bins bins.csv",
    DELTA + " --approach 6K --flow 1650L/min --rated-facility-flow 1400L/min --load 500kW --duty 3",
    DELTA + " --load 500kW --duty 3 --rated-head 331kPa --pressure-drop 200kPa",
    DELTA + " --load 500kW --rated-head 331kPa --pressure-drop 200kPa",
])
def test_the_working_shown_gives_the_values_reported(calc, heatsoak, line):
    values = in_si(calc(line))
    working = heatsoak("calc", *line.split()).stdout.split("Working\n")[1]
    steps = re.findall(r"^  (\w+) +=(.*?)^ +=", working, re.MULTILINE | re.DOTALL)
    assert len(steps) >= 2
    functions = dict(ceil=math.ceil, sqrt=math.sqrt, counterflow=counterflow, counterflow_ua=counterflow_ua)
    for name, formula in steps:
        python = " ".join(formula.split()).replace("^", "**").replace("1 h", "3600")
        numbers = re.sub(r"[a-z_]+", lambda word: repr(values.get(word[0], word[0])).strip("'"), python)
        assert eval(numbers, functions) == approx(values[name], rel=1e-9), name


def test_us_units_are_for_people_only(calc, heatsoak):
    line = "flow --load 108kW --delta-t 10K"
    assert re.search(r"41\.2\d* gpm of water carries 108 kW with a rise of 18 F",
                     heatsoak("calc", *line.split(), "--units", "us").stdout)
    assert calc(line + " --units us") == calc(line)


@pytest.mark.parametrize("line, warning", [
    ("flow --load 1kW --delta-t 5K --supply -5C", "water freezes at 0 C"),
    ("flow --load 100kW --flow 10L/min", "water boils at 100 C"),
    ("capture --power 50kW --flow 150L/min --supply 30C --return 40C", "more heat than the rack draws"),
    (DELTA + " --flow 700L/min", "rough guide"),
    ("pue --it 2MW --design-it 1MW --dry-bulb 5C", "above --design-it"),
])
def test_doubtful_figures_get_a_warning(calc, line, warning):
    assert [warning in each for each in calc(line)["warnings"]] == [True]


@pytest.mark.parametrize("line, message", [
    ("flow --load 1kW", "give two of"),
    ("flow --load 1kW --delta-t 1K --flow 1gpm", "give two of"),
    ("flow --load 1kW --delta-t 1K --coolant oil", '--coolant: "oil" is not a known coolant'),
    ("flow --load 1e20W --delta-t 1e-300K", "too large"),
    ("capture --power 1kW --flow 1gpm --supply 40C --return 30C", "--return is colder"),
    ("tank --load 1MW --delta-t 10K", "either --time or --volume"),
    ("plant --it 1MW --capture 0.8 --standby 2", "--standby needs --chiller"),
    (DELTA.replace("1300", "300"), "no exchanger can meet"),
    (DELTA + " --load 1MW --rated-head 3bar", "--rated-head needs --pressure-drop"),
    ("pue --it 1MW", "give one of"),
    ("pue --it 1MW --bins absent.csv", "absent.csv"),
])
def test_refusals(heatsoak, line, message):
    assert message in heatsoak.refusal("calc", *line.split())
