"""heatsoak year: its figures, tariff, schedules and result file."""
import csv
import hashlib
import re

import numpy as np
import pytest
import xarray
from pytest import approx

PLAIN = """
site = { dry_bulb = "26 C"; };
loops = { warm = { supply = "32 C"; limit = "35 C"; load = "4 MW"; volume = "30 m3"; pump = { head = "50 kPa"; };
                   dry_cooler = { approach = "6 K"; }; chiller = { count = 3; capacity = "700 RT"; }; }; };
"""
LOSSES = """
power = { ups_efficiency = 0.8; ups_no_load_loss = 0.01; ups_redundancy = 2; distribution_loss = 0.02;
          fixed_load = "50 kW"; };
"""
DAYS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
JULY_WEEK = ("--set", "year.start=07-06 00:00", "--set", "year.duration=7 d")


def year(heatsoak, text, *words, status=0):
    return heatsoak.json("year", heatsoak.write("site.cfg", text), *words, status=status)


def dry_bulbs(path):
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    return np.array([float(row["dry_bulb_C"]) for row in csv.DictReader(lines)])


def test_it_works_without_weather_and_says_which_it_took(heatsoak, root):
    figures = year(heatsoak, PLAIN)
    assert figures["weather"] == {"file": "greensboro", "place": "Greensboro, NC", "start": "01-01 00:00"}
    assert any("no weather was given" in warning for warning in figures["warnings"])
    air = dry_bulbs(root / "weather/greensboro.csv")
    warm = figures["loops"]["warm"]
    assert (air > 26.5).sum() <= warm["chiller_hours"] <= (air > 25.5).sum()
    assert warm["chiller_hours"] + warm["free_cooling_hours"] == approx(8760)
    assert warm["over_limit_hours"] == 0
    assert warm["supply_peak_C"] < 33
    assert figures["energy_residual"] < 1e-9


def test_a_built_in_year_is_its_file(heatsoak, root):
    named = year(heatsoak, PLAIN, "--weather", "miami", *JULY_WEEK)
    path = root / "weather/miami.csv"
    digest = xarray.load_dataset(heatsoak.folder / "site.year.h5").input_sha256.values[-1]
    assert digest == hashlib.sha256(path.read_bytes()).hexdigest()
    assert named["pue"] == year(heatsoak, PLAIN, "--weather", path, *JULY_WEEK)["pue"]
    assert named["pue"] != year(heatsoak, PLAIN, "--weather", "sand-point", *JULY_WEEK)["pue"]


def test_losses_are_metered_by_month_and_become_heat(heatsoak):
    figures = year(heatsoak, PLAIN + LOSSES)
    ups_kW, distribution_kW = 4000 * (1 / 0.8 - 1) + 0.01 * 2 * 4000, 0.02 * 4000
    for days, month in zip(DAYS, figures["months"], strict=True):
        assert month["hours"] == 24 * days
        assert month["it_energy_kWh"] == approx(4000 * 24 * days)
        assert month["ups_loss_kWh"] == approx(ups_kW * 24 * days)
        assert month["distribution_loss_kWh"] == approx(distribution_kW * 24 * days)
        assert month["fixed_energy_kWh"] == approx(50 * 24 * days)
    heat_kWh = (4000 + ups_kW + distribution_kW) * 8760 + figures["loop_pump_energy_kWh"]
    assert figures["loops"]["warm"]["heat_kWh"] == approx(heat_kWh)
    assert figures["pue"] == approx(sum(month["facility_energy_kWh"] for month in figures["months"]) / (4000 * 8760))


def test_a_week_is_within_one_percent_of_the_same_week_under_run(heatsoak, root):
    hall = root / "scenarios/hall-year.cfg"
    drained = ("--set", "loops.warm.tank.charge=0.2", "--set", "loops.cold.tank.charge=0.2")
    quick = heatsoak.json("year", hall, "-o", "week.h5", *drained, *JULY_WEEK)
    # `run` lands on every edge of the job's swing, so a longer training step keeps the test quick.
    fine = heatsoak.json("run", hall, "--no-output", *drained, "--set", "site.start=07-06 00:00",
                         "--set", "duration=7 d", "--set", "events.outage.at=8 d", "--set", "jobs.train.step=60 s",
                         "--set", "require.supply_limit=false", "--set", "require.no_throttle=false",
                         "--set", "require.no_shutdown=false")
    assert fine["solver_steps"] > 20 * quick["solver_steps"]
    week = xarray.load_dataset(heatsoak.folder / "week.h5")
    staged = np.diff(week.loop_chillers_running.values[:, 0])
    assert (staged > 0).sum() >= 7 and (staged < 0).sum() >= 7
    assert week.loop_tank_charge.values[0] == approx([0.2, 0.2])
    assert np.all(week.loop_tank_charge.values.max(axis=0) > 0.98)
    assert quick["facility_energy_kWh"] == approx(fine["facility_energy_kWh"], rel=0.01)
    overheads = [each["facility_energy_kWh"] - each["it_energy_kWh"] for each in (quick, fine)]
    assert overheads[0] == approx(overheads[1], rel=0.01)
    assert quick["chiller_energy_kWh"] == approx(fine["chiller_energy_kWh"], rel=0.01)


def test_the_manual_accounts_for_the_gap_to_the_screening_pue(heatsoak, root):
    screened = heatsoak.json("calc", "pue", "--it", "22.96MW", "--weather", "greensboro", "--supply", "30C",
                             "--capture", 0.85)
    hall = heatsoak.json("year", root / "scenarios/hall-year.cfg", "--no-output")
    assert hall["it_energy_kWh"] == approx(8760 * screened["it_kW"], rel=0.001)
    warm_kW = screened["liquid_heat_kW"] * screened["liquid_chiller_hours"] / 8760 / screened["cop"]
    parts = {
        "Electrical losses": (screened["electrical_loss_kW"], hall["ups_loss_kWh"] + hall["distribution_loss_kWh"]),
        "Pumps": (screened["pump_power_kW"], hall["cdu_pump_energy_kWh"] + hall["loop_pump_energy_kWh"]),
        "Outdoor fans": (screened["fan_power_kW"], hall["outdoor_fan_energy_kWh"]),
        "Chillers, warm loop": (warm_kW, hall["loops"]["warm"]["chiller_energy_kWh"]),
        "Chillers, cold loop": (screened["chiller_power_kW"] - warm_kW, hall["loops"]["cold"]["chiller_energy_kWh"]),
        "Air handlers": (screened["air_handler_power_kW"], hall["room_fan_energy_kWh"]),
        "Fixed": (screened["fixed_load_kW"], hall["fixed_energy_kWh"]),
        "Overhead": (screened["overhead_kW"], hall["facility_energy_kWh"] - hall["it_energy_kWh"])}
    rows = re.findall(r"^\| ([^|]+) \| (0\.\d+) \| (0\.\d+) \|", (root / "docs/year.md").read_text(), re.MULTILINE)
    assert [name for name, *_ in rows] == list(parts)
    for name, *printed in rows:
        found = [parts[name][0] / screened["it_kW"], parts[name][1] / hall["it_energy_kWh"]]
        assert found == approx([float(each) for each in printed], abs=0.001), name


def test_what_the_pue_leaves_out_is_named(heatsoak, root):
    def omissions(path):
        warnings = heatsoak.json("year", root / "scenarios" / path, "--no-output", *JULY_WEEK)["warnings"]
        return [re.findall("`(.*?)`", warning)[0] for warning in warnings if "PUE leaves out" in warning]

    assert omissions("hall-year.cfg") == []
    assert omissions("hall-24mw.cfg") == ["power.ups_efficiency"]
    assert omissions("w45-fan-loss.cfg") == ["power.ups_efficiency", "air_loop"]
    assert "loop" in omissions("pod.cfg")


@pytest.mark.parametrize("readings, hours", [(48, 48), (49, 48), (30, 30)])
def test_a_partial_file_lasts_as_long_as_its_readings(heatsoak, readings, hours):
    heatsoak.write("days.csv", "hour,dry_bulb_C\n" + "".join(f"{hour},30\n" for hour in range(readings)))
    figures = year(heatsoak, PLAIN, "--weather", "days.csv")
    assert figures["loops"]["warm"]["chiller_hours"] == approx(hours)
    assert figures["it_energy_kWh"] == approx(4000 * hours)


def test_a_close_limit_is_not_broken_by_the_long_steps(heatsoak):
    close = (PLAIN.replace('"35 C"', '"32.4 C"') + "require = { supply_limit = true; };", *JULY_WEEK)
    assert year(heatsoak, *close)["verdict"] == "pass"
    assert year(heatsoak, *close, "--set", "year.tolerance=0.02 K")["verdict"] == "pass"
    assert year(heatsoak, *close, "--set", "year.tolerance=1 K", status=1)["verdict"] == "fail"


def test_finer_settings_take_more_steps_to_the_same_answer(heatsoak):
    usual = year(heatsoak, PLAIN, *JULY_WEEK)
    for setting in ("year.max_step=1 min", "year.tolerance=0.05 K"):
        fine = year(heatsoak, PLAIN, *JULY_WEEK, "--set", setting)
        assert fine["solver_steps"] > 3 * usual["solver_steps"]
        assert usual["chiller_energy_kWh"] == approx(fine["chiller_energy_kWh"], rel=0.01)


def test_ratios_of_a_hall_with_towers_and_export(heatsoak):
    figures = year(heatsoak, """
        pods = { main = { count = 2; loop = "warm";
                          rack = { count = 4; nodes = 10; gpus_per_node = 8; power = "100 kW"; }; }; };
        loops = { warm = { supply = "32 C"; tower = { cycles = 5; latent_share = 1; }; export = { demand = "200 kW"; }; }; };
        jobs = { train = { on = "pods.main"; step = "10 s"; compute_fraction = 1; }; };
        """, *JULY_WEEK)
    assert figures["itue"] == approx(100 / 80)
    assert figures["tue"] == approx(figures["pue"] * 100 / 80)
    assert figures["ere"] == approx(figures["pue"] - 200 / 800)
    # In July nearly all of the other 600 kW evaporates, at 2430 kJ/kg, and blowdown adds a quarter.
    assert figures["wue_L_kWh"] == approx(600 / 800 * 3600 / 2430 * 1.25, rel=0.15)
    assert figures["jobs"]["train"]["facility_energy_per_step_kWh"] == approx(800 * figures["pue"] / 360, rel=1e-4)


def test_faults_go_and_a_daily_schedule_stays(heatsoak):
    figures = year(heatsoak, PLAIN + """events = (
        { at = "1 h"; do = "trip"; target = "loops.warm.dry_cooler"; },
        { at = "8 h"; do = "set"; target = "loops.warm.load"; value = "1 MW"; for = "10 h"; every = "1 d"; });
        """, "--set", "year.duration=3 d")
    assert figures["loops"]["warm"]["chiller_hours"] == 0
    assert any("not scaled to a year" in warning for warning in figures["warnings"])
    day_MW = [4] * 8 + [1] * 10 + [4] * 6
    assert xarray.load_dataset(heatsoak.folder / "site.year.h5").it_power.values[1:] / 1e6 == approx(3 * day_MW)


def test_a_fill_in_plan_is_followed(heatsoak):
    heatsoak.write("plan.csv", "time (h),load (MW)\n0,1\n48,3\n")
    figures = year(heatsoak, PLAIN + 'events = ({ do = "follow"; target = "loops.warm.load"; file = "plan.csv"; });',
                   "--set", "year.duration=4 d")
    assert figures["it_energy_kWh"] == approx(48 * 2000 + 48 * 3000)


def test_a_tariff(heatsoak):
    figures = year(heatsoak, """
        loops = { warm = { supply = "30 C"; load = "1 MW"; tower = {}; }; };
        year = { start = "12-30 00:00"; duration = "4 d";
                 tariff = { per_kwh_by_time = (("7.5 h", 0.3), ("20 h", 0.1)); per_peak_kw = 10; per_m3 = 2; }; };
        """)
    power_kW = xarray.load_dataset(heatsoak.folder / "site.year.h5").facility_power.values[1:] / 1e3
    prices = 4 * ([0.1] * 7 + [0.2] + [0.3] * 12 + [0.1] * 4)
    assert figures["energy_cost"] == approx(power_kW @ prices)
    assert figures["demand_cost"] == approx(10 * (power_kW[:48].max() + power_kW[48:].max()))
    assert figures["peak_demand_kW"] == approx(power_kW.max())
    assert figures["water_cost"] == approx(2 * figures["water_m3"]) and figures["water_m3"] > 0
    assert figures["cost"] == approx(figures["energy_cost"] + figures["demand_cost"] + figures["water_cost"])
    assert [month["month"] for month in figures["months"]] == [1, 12]
    assert sum(month["cost"] for month in figures["months"]) == approx(figures["cost"])


def test_a_flat_price_and_no_price(heatsoak):
    assert year(heatsoak, PLAIN, *JULY_WEEK)["cost"] is None
    figures = year(heatsoak, PLAIN, *JULY_WEEK, "--set", "year.tariff.per_kwh=0.2")
    assert figures["cost"] == approx(0.2 * figures["facility_energy_kWh"])
    assert figures["demand_cost"] is None


def test_hours_over_the_limit_fail_the_year(heatsoak, root):
    figures = year(heatsoak, """
        site = { dry_bulb = "26 C"; }; require = { supply_limit = true; };
        loops = { warm = { supply = "30 C"; limit = "36 C"; load = "4 MW"; pump = { head = "10 kPa"; };
                           dry_cooler = { approach = "6 K"; }; }; };
        """, status=1)
    air = dry_bulbs(root / "weather/greensboro.csv")
    assert figures["verdict"] == "fail"
    first_hot_day = np.datetime64("2021-01-01") + np.flatnonzero(air > 30.3)[0] // 24
    assert f"passed its limit at {str(first_hot_day)[5:]} " in figures["reasons"][0]
    assert (air > 30.3).sum() <= figures["loops"]["warm"]["over_limit_hours"] <= (air > 29.3).sum()


def test_the_result_file(heatsoak, root):
    figures = year(heatsoak, PLAIN, "-o", "out.h5")
    result = xarray.load_dataset(heatsoak.folder / "out.h5")
    assert result.attrs["kind"] == "year"
    assert result.dry_bulb.values[1:] == approx(dry_bulbs(root / "weather/greensboro.csv"))
    by_month_J = 3600 * result.facility_power[1:].groupby(result.time_month[1:]).sum()
    assert result.month_energy.sum("end_use").values == approx(by_month_J.values)
    assert float(result.month_energy.sel(end_use="chillers").sum()) / 3.6e6 == approx(figures["chiller_energy_kWh"])
    assert 'weather = "greensboro"' in result.attrs["resolved_scenario"]


def test_the_shipped_hall_for_people(heatsoak, root):
    text = heatsoak("year", root / "scenarios/hall-year.cfg", "--no-output", "--units", "us", "--levers",
                    "--at", "hottest", "--set", "year.duration=2 d").stdout
    for words in ("PASS", "PUE", "UPS losses", "Jan", "free cooling", "warm supply up 5.4 F", "07-09 14:00",
                  "None failed"):
        assert words in text
    assert "nan" not in text
    assert set(re.findall(r"\d ([kMG]Wh)", text.partition("End uses")[2])) == {"MWh"}
    assert list(heatsoak.folder.iterdir()) == []


@pytest.mark.parametrize("words, message", [
    (("--weather", "nowhere.epw"), "nowhere.epw: cannot read"),
    (("--set", "year.start=soon"), "year.start"),
    (("--set", 'year.tariff.per_kwh_by_time=(("9 h", 1), ("8 h", 2))'), "row 2: the times must rise"),
    (("--set", 'year.tariff.per_kwh_by_time=(("9 h", 1))', "--set", "year.tariff.per_kwh=1"), "not both"),
    (("--weather", "hot-dry-day", "--at", "02-30 10:00"), "02-30"),
    (("--worst-hour", "--every", "1h"), "chooses its own hours"),
])
def test_refusals_leave_nothing_behind(heatsoak, words, message):
    assert message in heatsoak.refusal("year", heatsoak.write("site.cfg", PLAIN), *words)
    assert [path.name for path in heatsoak.folder.iterdir()] == ["site.cfg"]
