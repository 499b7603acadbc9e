"""Each command that uses threads gives the answer of one thread. CI also runs this file under ThreadSanitizer."""
import pytest
from conftest import ROOT

SCENARIOS = ROOT / "scenarios"
PLANT, POD, HALL = SCENARIOS / "plant.cfg", SCENARIOS / "pod.cfg", SCENARIOS / "hall-24mw.cfg"
RESTART = "loops.cold.chiller.restart"
HOT_DAYS = "--set", "site.weather=miami", "--set", "year.start=07-01 00:00", "--set", "year.duration=2 d"

# Enough distinct GPUs for two threads within a step, and rows wide enough for several of the writer's batches.
LARGE_HALL = """duration = 30; output = { detail = "gpu"; interval = 1; };
pods = { main = { count = 32; rack = { count = 8; nodes = 18; gpus_per_node = 4; }; plate = { scatter = 0.05; }; }; };
jobs = { train = { on = "pods.main"; }; };
events = ( { at = 2; do = "trip"; target = "pods.main[3,20].cdu.pump"; for = 10; } );"""

COMMANDS = {
    "a large hall and its result": ["run", "large.cfg"],
    "the margins of two loops": ["run", HALL, "--quick"],
    "retries with typical values": ["run", POD],
    "sweep": ["sweep", PLANT, "--samples", 24, "--vary", f"{RESTART}=uniform(2 min, 8 min)", "--record",
              "loop_supply_temperature"],
    "sweep of failures": ["sweep", PLANT, "--failures", 1],
    "sweep of years": ["sweep", PLANT, "--year", *HOT_DAYS, "--vary", "loops.cold.supply=16C:18C:3"],
    "size of two tanks": ["size", HALL, "--quick", "--set", "duration=10 min"],
    "size at the worst hour": ["size", PLANT, "--worst-hour", *HOT_DAYS],
    "levers": ["year", PLANT, "--levers", *HOT_DAYS],
    "outages through a year": ["year", PLANT, "--every", "30d", *HOT_DAYS],
    "fit": ["fit", PLANT, SCENARIOS / "logs" / "full-load.csv", "--match", "loop_supply_temperature=CHW supply",
            "--vary", "loops.cold.volume=10 m3:100 m3", "--vary", "loops.cold.tank.efficiency=0.4:0.95",
            "--set", f"{RESTART}=9 min"],
}


@pytest.mark.every_case
@pytest.mark.parametrize("name", COMMANDS)
def test_threads_change_nothing(heatsoak, name):
    heatsoak.write("large.cfg", LARGE_HALL)
    alone, together = (heatsoak.json(*COMMANDS[name], "-j", threads, "-o", "out") for threads in (1, 3))
    assert together == alone
