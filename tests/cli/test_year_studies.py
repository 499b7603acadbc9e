"""heatsoak year: its levers, and ride-through by hour."""
import numpy as np
import xarray
from pytest import approx

HALL = """
site = { weather = "greensboro"; };
power = { ups_efficiency = 0.95; };
pods = { main = { count = 2; loop = "warm"; air_loop = "cold"; cdu = { supply = "32 C"; };
                  rack = { count = 4; nodes = 10; gpus_per_node = 8; power = "120 kW"; capture = 0.8;
                           flow_table = (("32 C", "140 L/min"), ("42 C", "200 L/min")); }; }; };
loops = { warm = { supply = "28 C"; dry_cooler = { approach = "8 K"; }; chiller = { count = 2; }; };
          cold = { supply = "15 C"; chiller = { count = 2; }; }; };
jobs = { train = { on = "pods.main"; compute_fraction = 1; }; };
year = { start = "07-06 00:00"; duration = "3 d"; };
"""
# When the chillers stop, the dry coolers carry less of the load the warmer the air is.
OUTAGE = """
duration = "20 min";
site = { dry_bulb = "26 C"; weather = "hot-dry-day"; };
loops = { warm = { supply = "32 C"; limit = "35 C"; load = "4 MW"; volume = "30 m3"; dry_cooler = { approach = "6 K"; };
                   chiller = { capacity = "6 MW"; }; tank = { volume = "100 m3"; }; }; };
events = ({ at = "1 min"; do = "trip"; target = "utility"; for = "5 min"; });
require = { supply_limit = true; };
"""


def levers(heatsoak, *words):
    figures = heatsoak.json("year", heatsoak.write("hall.cfg", HALL), "--levers", *words)
    return figures, {lever["loop"] or lever["name"]: lever for lever in figures["levers"]}


def test_levers_are_ranked_whatever_the_threads(heatsoak):
    figures, named = levers(heatsoak, "-j", 1)
    assert set(named) == {"warm", "cold", "capture", "ups_efficiency", "approach", "power_cap", "deferrable"}
    savings = [lever["energy_saved_kWh"] for lever in figures["levers"]]
    assert savings == sorted(savings, reverse=True)
    assert all(lever["energy_saved_kWh"] > 0 for name, lever in named.items() if name != "power_cap")
    assert levers(heatsoak, "-j", 3)[0] == figures


def test_a_lever_is_the_same_change_made_by_hand(heatsoak):
    sizes = dict(supply="5 K", capture=0.1, ups_efficiency=0.98, approach="3 K")
    figures, named = levers(heatsoak, *(f"--set=year.levers.{key}={value}" for key, value in sizes.items()))
    heatsoak.write("sized.cfg", xarray.load_dataset(heatsoak.folder / "hall.year.h5").attrs["resolved_scenario"])
    by_hand = {"cold": "loops.cold.supply=20 C", "capture": "pods.main.rack.capture=0.9",
               "ups_efficiency": "power.ups_efficiency=0.98", "approach": "loops.warm.dry_cooler.approach=5 K"}
    for name, change in by_hand.items():
        changed = heatsoak.json("year", "sized.cfg", "--no-output", "--set", change)
        saved_kWh = figures["facility_energy_kWh"] - changed["facility_energy_kWh"]
        assert named[name]["energy_saved_kWh"] == approx(saved_kWh, rel=0.02), name


def test_a_warmer_supply_takes_its_flow_from_the_table(heatsoak):
    figures, with_table = levers(heatsoak)
    _, level = levers(heatsoak, "--set", 'pods.main.rack.flow_table=(("32 C", "140 L/min"), ("42 C", "140 L/min"))')
    assert level["warm"]["gpu_peak_C"] == approx(figures["gpu_peak_C"] + 3, abs=0.5)
    assert with_table["warm"]["gpu_peak_C"] < level["warm"]["gpu_peak_C"]
    assert with_table["warm"]["energy_saved_kWh"] < level["warm"]["energy_saved_kWh"]


def test_a_power_cap_is_judged_for_the_same_work(heatsoak):
    figures, named = levers(heatsoak, "--set", "year.levers.power_cap=0.7")
    cap = named["power_cap"]
    assert cap["work_share"] == approx(np.interp(0.7, [0.57, 0.71], [0.72, 0.85]), rel=1e-3)  # the clock curve
    capped_kWh = cap["pue"] * 72 * 8 * (0.7 * 80 + 40)
    assert cap["energy_saved_kWh"] == approx(figures["facility_energy_kWh"] - capped_kWh / cap["work_share"])


def test_deferring_saves_the_difference_between_hot_and_cool_chillers(heatsoak):
    plant = heatsoak.write("plant.cfg", """site = { weather = "hot-dry-day"; };
        loops = { cold = { supply = "7 C"; load = "1 MW"; chiller = { capacity = "2 MW"; no_load_power = 0; }; }; };""")
    for share, hours in ((0.2, 6), (0.5, 2)):
        figures = heatsoak.json("year", plant, "--levers", "--set", f"year.levers.deferrable={share}",
                                "--set", f"year.levers.deferred_hours={hours}")
        chiller_kW = xarray.load_dataset(heatsoak.folder / "plant.year.h5").loop_chiller_power.values[1:, 0] / 1e3
        windows_kWh = np.convolve(chiller_kW, np.ones(hours), "valid")
        lever = next(lever for lever in figures["levers"] if lever["name"] == "deferrable")
        assert lever["energy_saved_kWh"] == approx(share * np.ptp(windows_kWh), rel=0.05)


def test_levers_with_nothing_to_act_on_are_left_out(heatsoak):
    figures = heatsoak.json("year", heatsoak.write("plant.cfg", OUTAGE), "--levers")
    assert {lever["name"] for lever in figures["levers"]} == {"supply", "approach", "deferrable"}


def test_each_start_is_the_run_that_starts_there(heatsoak):
    figures = heatsoak.json("year", heatsoak.write("plant.cfg", OUTAGE), "--every", "1h")
    result = xarray.load_dataset(heatsoak.folder / "plant.year.h5")
    assert figures["ride_through"]["starts"] == result.sizes["start"] == 25
    assert figures["ride_through"]["worst"]["dry_bulb_C"] == approx(45, abs=0.3)
    assert figures["ride_through"]["worst"]["margin_s"] == float(result.start_margin_time.min())
    for place in (9, 14):
        start = result.start_date.values[place]
        alone = heatsoak.json("run", "plant.cfg", "--no-output", "--set", f"site.start={start}")
        assert result.start_margin_time.values[place] == alone["loops"]["warm"]["margin_s"]
        assert result.start_tank_charge_min.values[place] == alone["loops"]["warm"]["tank_charge_min"]


def test_the_search_finds_the_worst_of_all_hours_and_a_failure_is_exit_1(heatsoak):
    small = ("year", heatsoak.write("plant.cfg", OUTAGE), "--set", "loops.warm.tank.volume=15 m3")
    every = heatsoak.json(*small, "--every", "1h", status=1)["ride_through"]
    assert 0 < every["failed"] < 25
    assert every["worst"]["verdict"] == "fail" and every["worst"]["margin_K"] < 0
    assert heatsoak.json(*small, "--worst-hour", status=1)["ride_through"]["worst"] == every["worst"]
    assert heatsoak.json(*small, "--at", "coldest", "--at", "coldest")["ride_through"]["starts"] == 1
