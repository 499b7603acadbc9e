"""`compare` and `fit`, on logs that are made here from closed forms and from a solver of their own."""
import math
import random
import re
import shlex
from datetime import datetime, timedelta
from itertools import zip_longest

import pytest

HEAT_J_M3_K = 4e6
COOLANT = """
coolants = { fixed = { table = (("0 C", "1000 kg/m3", "4000 J/(kg K)", "1 mPa s"),
                                ("100 C", "1000 kg/m3", "4000 J/(kg K)", "1 mPa s")); }; };
"""

# One plate under a supply that is held at 30 C.
PLATE = COOLANT + """
pods = { rig = { coolant = "fixed"; facility = { supply = "10 C"; }; cdu = { supply = "30 C"; };
                 rack = { flow = "2 L/min"; }; gpu = { power = "1000 W"; resistance = "0.012 K/W"; };
                 plate = { heat_capacity = "480 J/K"; resistance = "0.02 K/W"; }; }; };
"""
PLATE_J_K, PLATE_K_W, DIE_K_W = 750, 0.026, 0.012
DRIVE = ("--drive", "pods.rig.gpu.power=power")
DIE = ("--match", "gpu_temperature=die")
VARY_CAPACITY = ("--vary", "pods.rig.plate.heat_capacity=100 J/K:3 kJ/K")
VARY_RESISTANCE = ("--vary", "pods.rig.plate.resistance=0.005 K/W:0.05 K/W")  # impossible under 0.0075 K/W

# A loop whose plant stops at once, so that only its own water and a tank in its supply line take the load.
LOOP = COOLANT + """
loops = { warm = { coolant = "fixed"; supply = "20 C"; load = "1 MW"; delta_t = "10 K"; volume = "10 m3";
                   mixed_share = 1; pump = { head = "1 Pa"; }; chiller = { count = 1; };
                   tank = { volume = "15 m3"; efficiency = 0.85; placement = "series"; }; }; };
events = ({ do = "trip"; target = "loops.warm.chiller[*]"; });
"""
SUPPLY = ("--match", "loop_supply_temperature=supply")
RETURN = ("--match", "loop_return_temperature=return")


def table(heading, rows):
    return heading + "\n" + "".join(",".join(str(cell) for cell in row) + "\n" for row in rows)


def plate_log(levels_W, hold_s, noise_K=0.0, seed=1):
    """Power in steps, and the exact exponentials that follow, read each second."""
    noise = random.Random(seed)
    rise_K = levels_W[0] * PLATE_K_W
    rows = []
    for level, power_W in enumerate(levels_W):
        rows.append((level * hold_s, power_W, ""))
        for second in range(1, hold_s + 1):
            rise_K += (power_W * PLATE_K_W - rise_K) * -math.expm1(-1 / (PLATE_J_K * PLATE_K_W))
            die_C = 30 + rise_K + power_W * DIE_K_W + noise.gauss(0, noise_K)
            rows.append((level * hold_s + second, power_W, round(die_C, 4)))
    return table("time_s,power_W,die_C", rows)


def loop_log(load_W, volume_m3, layers, noise_K):
    """Two stirred volumes and a tank of stirred layers, by Euler's method in small steps."""
    noise = random.Random(2)
    flow_m3_s, step_s = 1e6 / (HEAT_J_M3_K * 10), 0.1
    rise_K = load_W / (HEAT_J_M3_K * flow_m3_s)
    sizes_m3 = [volume_m3 / 2] + [15 / layers] * layers + [volume_m3 / 2]
    water_C = [20 + rise_K] + [20.0] * (layers + 1)
    rows = []
    for step in range(12001):
        if step % 100 == 0:
            rows.append((step // 10, load_W, *(round(water_C[i] + noise.gauss(0, noise_K), 3) for i in (-1, 0))))
        entering_C = [water_C[-1] + rise_K] + water_C[:-1]
        water_C = [now + (new - now) * flow_m3_s * step_s / size
                   for now, new, size in zip(water_C, entering_C, sizes_m3)]
    return table("time_s,load_W,supply_C,return_C", rows)


@pytest.fixture
def plate(heatsoak):
    heatsoak.write("plate.cfg", PLATE)
    heatsoak.write("steps.csv", plate_log([400, 1000, 200], 60, noise_K=0.3))
    return heatsoak


def test_the_four_measures(plate):
    """The die is at 30 + 1000 x 0.032 = 62 C, so the errors are 1, -3, 0 and 0 K."""
    plate.write("log.csv", "time_s,die_C\n0,61\n10,65\n20,62\n30,62\n")
    [signal] = plate.json("compare", "plate.cfg", "log.csv", *DIE)["signals"]
    assert signal == pytest.approx({
        "signal": "gpu_temperature:rig[0].rack[0].node[0].gpu[0]", "column": "die_C", "unit": "K", "readings": 4,
        "rmse": math.sqrt(2.5), "bias": -0.5, "peak_error": -3, "peak_time_s": 10, "cv_rmse": math.sqrt(2.5) / 62.5})
    [late] = plate.json("compare", "plate.cfg", "log.csv", *DIE, "--from", "10s", "--to", "25s")["signals"]
    assert (late["readings"], late["bias"]) == (2, pytest.approx(-1.5))
    assert "-5.4" in plate("compare", "plate.cfg", "log.csv", *DIE, "--units", "us").stdout


def test_a_driven_model_starts_steady_at_the_first_row_and_follows_the_log(plate):
    plate.write("exact.csv", plate_log([400, 1000, 200], 60))
    [signal] = plate.json("compare", "plate.cfg", "exact.csv", *DIE, *DRIVE,
                          "--set", f"pods.rig.plate.heat_capacity={PLATE_J_K} J/K",
                          "--set", f"pods.rig.plate.resistance={PLATE_K_W} K/W")["signals"]
    assert abs(signal["peak_error"]) < 0.02


def test_columns_named_after_signals_need_no_match(plate):
    plate.write("log.csv", "time_s,Pod flow (L/min),pod_supply_temperature:rig[0] (degC),other\n0,2,31,5\n9,2,31,5\n")
    signals = plate.json("compare", "plate.cfg", "log.csv")["signals"]
    assert {signal["signal"]: signal["bias"] for signal in signals} == pytest.approx(
        {"pod_flow:rig[0]": 0, "pod_supply_temperature:rig[0]": -1}, abs=1e-6)


def test_an_exported_run_compares_with_its_own_scenario(heatsoak):
    heatsoak.write("loop.cfg", LOOP + 'duration = "5 min"; output = { interval = "10 s"; tank_layers = 3; };')
    heatsoak("run", "loop.cfg")
    heatsoak("export", "loop.h5", "-o", "run.csv")
    signals = {signal["signal"]: signal for signal in heatsoak.json("compare", "loop.cfg", "run.csv")["signals"]}
    assert signals["loop_return_temperature:warm"]["rmse"] < 0.01 and "it_power" in signals


def test_a_log_as_a_management_system_exports_it_gives_the_same_answer(plate):
    readings = [(0, 500, 45), (60, 750, 55), (120, 1000, 60), (180, 250, 40)]
    plate.write("clean.csv", table("time_s,power_W,die_C", readings))
    start = datetime(2025, 3, 14, 23, 58)
    lines = [f"{start + timedelta(seconds=time_s):%d.%m.%Y %H:%M:%S};{power_W / 1000};{die_C * 1.8 + 32:.1f}"
             for time_s, power_W, die_C in readings]
    lines[1:1] = ["14.03.2025 23:58:20;;-999", "14.03.2025 23:58:40;;No data", "14.03.2025 23:58:50;;0 F {fault}"]
    rows = [line[:19] + line[19:].replace(".", ",") for line in reversed(lines)]
    plate.write("export.csv", "\r\n".join(["Trend report", "", "Timestamp;Power;Die", *rows]).encode("utf-16"))
    [clean] = plate.json("compare", "plate.cfg", "clean.csv", *DIE, *DRIVE)["signals"]
    export = plate.json("compare", "plate.cfg", "export.csv", *DIE, *DRIVE, "--unit", "F", "--unit", "kW")
    assert export["signals"][0] == pytest.approx(clean | {"column": "Die"})
    assert any("failed sensor" in warning for warning in export["warnings"])


POWERS_W = {10: 500, 70: 750, 130: 1000}
DIES_C = {0: 45, 45: 55, 100: 60, 125: 58}


def stamp(time_s):
    return f"{datetime(2025, 3, 14, 23, 59) + timedelta(seconds=time_s):%m/%d/%Y %I:%M:%S %p}"


LONG_ROWS = ([(stamp(time_s), "Power", power_W / 1000, "kW", "Normal") for time_s, power_W in POWERS_W.items()]
             + [(stamp(time_s), "Die", die_C * 1.8 + 32, "deg F", "Normal") for time_s, die_C in DIES_C.items()])
PAIRS = list(zip_longest(POWERS_W.items(), DIES_C.items()))


@pytest.mark.parametrize("log", [
    table("Timestamp,Point Name,Value,Units,Status", LONG_ROWS),
    table("Timestamp,Object,Present Value,Unit,Status", sorted(LONG_ROWS, reverse=True)),
    table("Time,Power (W),Time,Die (C)", [((stamp(power[0]), power[1]) if power else ("", "")) + (stamp(die[0]), die[1])
                                          for power, die in PAIRS]),
    table("Date,Time,Power (W),Date,Time,Die (C)",
          [((*stamp(power[0]).split(" ", 1), power[1]) if power else ("",) * 3) + (*stamp(die[0]).split(" ", 1), die[1])
           for power, die in PAIRS]),
    table("time_s,power_W,time_s,die_C", [(power or ("", "")) + die for power, die in PAIRS]),
], ids=["point after point", "points in turn", "a time each", "a date and a time each", "seconds each"])
def test_points_that_were_logged_at_different_times(plate, log):
    plate.write("wide.csv", table("time_s,power_W,die_C", [(time_s, POWERS_W.get(time_s, ""), DIES_C.get(time_s, ""))
                                                           for time_s in sorted(POWERS_W | DIES_C)]))
    plate.write("log.csv", log)
    [wide], [other] = (plate.json("compare", "plate.cfg", name, *DIE, *DRIVE)["signals"]
                       for name in ("wide.csv", "log.csv"))
    assert other == pytest.approx(wide | {"column": other["column"]})


def test_a_long_log_lists_its_points_and_may_name_them_after_signals(plate):
    plate.write("log.csv", "time_s,tag,value,unit\n0,Fan,1,\n0,gpu_temperature,60,C\n9,gpu_temperature,61,C\n")
    assert plate.json("compare", "plate.cfg", "log.csv")["signals"][0]["bias"] == pytest.approx(1.5)
    assert '"Fan", "gpu_temperature [C]"' in plate.refusal("compare", "plate.cfg", "log.csv", *DIE)


def test_a_plate_is_recovered_and_then_predicts_another_test(plate):
    fit = plate.json("fit", "plate.cfg", "steps.csv", *DIE, *DRIVE, *VARY_CAPACITY,
                     *VARY_RESISTANCE)
    for setting, truth in zip(fit["settings"], (PLATE_J_K, PLATE_K_W)):
        assert abs(setting["value"] - truth) < 3 * setting["standard_error"] < 0.04 * truth
    assert fit["signals"][0]["rmse"] == pytest.approx(0.3, rel=0.15)
    plate.write("other.csv", plate_log([900, 100, 700, 1100, 300], 15))
    before, after = (plate.json("compare", name, "other.csv", *DIE, *DRIVE)["signals"][0]["rmse"]
                     for name in ("plate.cfg", "plate-calibrated.cfg"))
    assert before > 2 and after < 0.1
    assert "follow" not in (plate.folder / "plate-calibrated.cfg").read_text()


def test_a_loop_and_its_tank_are_recovered_and_then_predict_another_test(heatsoak):
    """The outlet of 20 stirred layers reaches a tenth of a step after 0.726 volumes (the gamma distribution)."""
    heatsoak.write("loop.cfg", LOOP)
    heatsoak.write("full.csv", loop_log(1e6, 6, 20, noise_K=0.1))
    fit = heatsoak.json("fit", "loop.cfg", "full.csv", *SUPPLY, *RETURN, "-o", "site.cfg",
                        "--vary", "loops.warm.volume=1 m3:50 m3", "--vary", "loops.warm.tank.efficiency=0.4:0.95")
    assert [setting["value"] for setting in fit["settings"]] == pytest.approx([6, 0.726], rel=0.02)
    heatsoak.write("part.csv", loop_log(6e5, 6, 20, noise_K=0))
    before, after = (heatsoak.json("compare", name, "part.csv", *SUPPLY, "--drive", "loops.warm.load=load")
                     for name in ("loop.cfg", "site.cfg"))
    assert before["signals"][0]["rmse"] > 0.3 and after["signals"][0]["rmse"] < 0.03


def test_the_manual_s_example_finds_the_plant_as_built(heatsoak, root):
    """tools/make_trend_logs.py gives the plant 40 m3, a tank of efficiency 0.7 and 0.1 K of noise."""
    (heatsoak.folder / "scenarios").symlink_to(root / "scenarios")
    blocks = re.findall(r"```sh\n(.*?)```", (root / "docs" / "calibration.md").read_text(), re.DOTALL)
    drawn, fit, predicted = (heatsoak.json(*shlex.split(block.replace("\\\n", ""))[1:]) for block in blocks)
    for setting, truth in zip(fit["settings"], (40, 0.7)):
        assert abs(setting["value"] - truth) < 3 * setting["standard_error"] < 0.04 * truth
    assert drawn["signals"][0]["rmse"] > 0.25
    assert [signal["rmse"] for signal in predicted["signals"]] == pytest.approx([0.1, 0.1], rel=0.15)


def test_the_standard_error_is_that_of_a_mean(plate):
    """At a steady 1000 W the fitted resistance is the mean of 200 readings, over 1000 W."""
    noise = random.Random(3)
    errors_K = [noise.gauss(0, 0.5) for _ in range(200)]

    def fitted(errors):
        plate.write("log.csv", table("time_s,die_C", [(i, 68 + error) for i, error in enumerate(errors)]))
        return plate.json("fit", "plate.cfg", "log.csv", *DIE, *VARY_RESISTANCE, "--no-output")["settings"][0]

    setting = fitted(errors_K)
    assert setting["value"] == pytest.approx(0.026 + sum(errors_K) / 200 / 1000, abs=2e-6)
    assert setting["standard_error"] == pytest.approx(0.5 / math.sqrt(200) / 1000, rel=0.15)
    low, high = setting["confidence_interval"]
    assert high - low == pytest.approx(2 * 1.972 * setting["standard_error"], rel=0.01)
    # Logging each reading ten times adds no knowledge, and must not seem to.
    assert fitted([error for error in errors_K for _ in range(10)])["standard_error"] > 0.9 * setting["standard_error"]


def test_two_resistances_in_series_cannot_be_told_apart_at_steady_power(plate):
    plate.write("steady.csv", plate_log([800], 60, noise_K=0.1))
    words = ("fit", "plate.cfg", "steady.csv", *DIE, *DRIVE, *VARY_RESISTANCE, *VARY_CAPACITY,
             "--vary", "pods.rig.gpu.resistance=0 K/W:0.03 K/W")
    plate_K_W, capacity, die_K_W = plate.json(*words, status=1)["settings"]
    assert plate_K_W["confounded_with"] == ["pods.rig.gpu.resistance"] and plate_K_W["confidence_interval"] is None
    assert die_K_W["finding"] == "confounded" and capacity["finding"] == "undetermined"
    assert plate_K_W["value"] + die_K_W["value"] == pytest.approx(PLATE_K_W + DIE_K_W, rel=0.005)
    assert " ".join(plate(*words, status=1).stdout.split()).count("cannot tell") == 1


def test_a_setting_that_the_log_says_nothing_of_keeps_its_value(heatsoak, root):
    """With a short restart and an instant valve the supply never moves, so the loop's own water does not show."""
    fit = heatsoak.json("fit", root / "scenarios/plant.cfg", root / "scenarios/logs/full-load.csv", "-o", "fitted.cfg",
                        "--match", "loop_supply_temperature=CHW supply", "--vary", "loops.cold.volume=10m3:100m3",
                        "--match", "loop_return_temperature=CHW return", "--set", "loops.cold.tank.valve_time=0 s",
                        status=1)
    assert [(setting["finding"], setting["value"]) for setting in fit["settings"]] == [("undetermined", 25)]
    assert 'volume = "25 m3"' in (heatsoak.folder / "fitted.cfg").read_text()


def test_steps_in_power_do_tell_them_apart(plate):
    fit = plate.json("fit", "plate.cfg", "steps.csv", *DIE, *DRIVE, *VARY_RESISTANCE, *VARY_CAPACITY,
                     "--vary", "pods.rig.gpu.resistance=0 K/W:0.03 K/W")
    assert [setting["value"] for setting in fit["settings"]] == pytest.approx([PLATE_K_W, PLATE_J_K, DIE_K_W], rel=0.05)


def test_a_value_beyond_its_bounds_is_called_out(plate):
    [setting] = plate.json("fit", "plate.cfg", "steps.csv", *DIE, *DRIVE,
                           "--vary", "pods.rig.plate.resistance=0.01 K/W:0.022 K/W", status=1)["settings"]
    assert (setting["finding"], setting["value"]) == ("at_bound", pytest.approx(0.022, rel=1e-3))


def test_threads_change_nothing(plate):
    words = ("fit", "plate.cfg", "steps.csv", *DIE, *DRIVE, *VARY_RESISTANCE, *VARY_CAPACITY)
    assert plate.json(*words, "-j", 1) == plate.json(*words, "-j", 3)


def test_the_page_lays_the_model_over_the_log(plate, browser):
    heading = "die</script><b>x"
    plate.write("log.csv", f"time_s,{heading} (C)\n0,61\n10,65\n20,62\n")
    plate("compare", "plate.cfg", "log.csv", "--match", f"gpu_temperature={heading}", "--report", "page.html")
    browser.open(plate.folder / "page.html")
    assert browser.plotted("gpu_temperature:rig[0].rack[0].node[0].gpu[0]") == {
        "Model": ([0, 10, 20], pytest.approx([62] * 3)), f"Measured: {heading}": ([0, 10, 20], [61, 65, 62])}
    assert browser.plotted("Model less measurement")[heading][1] == pytest.approx([1, -3, 0], abs=1e-6)
    browser.find("#units-us").click()
    assert "−5.4" in browser.text("#errors")


def test_the_page_of_a_fit_gives_its_findings(plate, browser):
    plate("fit", "plate.cfg", "steps.csv", *DIE, *DRIVE, *VARY_RESISTANCE, "--vary", "room.dew_point=0 C:5 C",
          "--report", "page.html", status=1)
    browser.open(plate.folder / "page.html")
    assert "room.dew_point changes what was measured by less" in browser.text(".banner")
    assert "Before" in browser.plotted("gpu_temperature:rig[0].rack[0].node[0].gpu[0]")


@pytest.mark.parametrize("words, message", [
    ([], "no column is named after a signal"),
    (["--match", "die"], "--match takes SIGNAL=COLUMN"),
    (["--match", "gpu_temprature=die"], "did you mean `gpu_temperature`"),
    (["--match", "gpu_temperature:1=die"], "the scenario has only gpu_temperature:rig[0]"),
    (["--match", "loop_flow=die"], "the scenario has no loop"),
    (["--match", "gpu_temperature=lid"], 'no column is headed "lid"'),
    (["--match", "gpu_temperature=power"], "needs the unit of a temperature"),
    ([*DIE, "--set", "pods.rig.count=2"], "name one gpu"),
    ([*DIE, "--from", "1 h"], "no usable reading"),
    ([*DIE, "--unit", "furlong"], "is not a unit"),
    ([*DIE, "--drive", "pods.rig.volume=power"], "is fixed before the run starts"),
])
def test_compare_refuses(plate, words, message):
    assert message in plate.refusal("compare", "plate.cfg", "steps.csv", *words)


@pytest.mark.parametrize("words, message", [
    (["--vary", "pods.rig.volume=1 L"], "PATH=LOW:HIGH"),
    (["--vary", "pods.rig.volume=9 L:1 L"], "must be less than"),
    (["--vary", "pods.rig.volume=1 kW:2 kW"], "the bounds of pods.rig.volume"),
    (["--vary", "pods.rig.count=1:5"], "cannot be fitted"),
    ([*VARY_CAPACITY, *VARY_CAPACITY], "varied twice"),
    ([*VARY_CAPACITY, "--to", "1 s"], "more readings than settings"),
    (["--vary", "pods.rig.plate.resistance=0.001 K/W:0.002 K/W"], "impossible rating"),
    ([*VARY_CAPACITY, "-o", "plate.cfg"], "plate.cfg"),
])
def test_fit_refuses_and_writes_nothing(plate, words, message):
    assert message in plate.refusal("fit", "plate.cfg", "steps.csv", *DIE, *words)
    assert sorted(path.name for path in plate.folder.iterdir()) == ["plate.cfg", "steps.csv"]
    assert (plate.folder / "plate.cfg").read_text() == PLATE
