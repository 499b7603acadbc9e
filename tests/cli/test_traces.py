"""Measured power in a run, and settings that move: `trace`, `set` and `follow`."""
import csv
from datetime import datetime

import numpy as np
import pytest

from bench import GPUS, Run, clock_at, near, run, scenario

STAIRS = "time_s,power_W\n0,200\n10,600\n20,1000\n"


def traced(heatsoak, job="", text=STAIRS, **options):
    heatsoak.write("t.csv", text)
    return run(heatsoak, f'trace = "t.csv"; {job}', **options)


def powers(done, *times):
    return [done.at("gpu_power", time)[0] for time in times]


@pytest.mark.parametrize("job, expected", [
    ("", [200, 600, 1000, 200]), ("trace_loop = false;", [200, 600, 1000, 1000]),
    ("trace_shift = 10;", [600, 1000, 200, 600]), ("start = 10;", [100, 200, 600, 1000]),
    ("load = 0.5;", [100, 300, 500, 100]), ('trace_full_power = "2 kW";', [100, 300, 500, 100]),
    ("power_cap = 0.8; power_floor = 0.3;", [300, 600, 800, 300]), ("length = 20;", [200, 600, 100, 100]),
    ("interval = 20;", [200, 200, 600, 600])])
def test_a_trace_is_looped_shifted_scaled_and_bounded(heatsoak, job, expected):
    assert powers(traced(heatsoak, job), 5, 15, 25, 35) == near(expected, 1e-3)


@pytest.mark.parametrize("per, gpus", [("gpu", 1), ("node", 2), ("rack", 4), ("pod", 8)])
def test_channels_are_dealt_out_in_turn(heatsoak, per, gpus):
    row = ",".join(str(gpus * power) for power in (300, 600, 900))
    done = traced(heatsoak, f'trace_per = "{per}";', f"time_s,power1_W,power2_W,power3_W\n0,{row}\n1,{row}\n")
    assert list(done.at("gpu_power", 5)) == near([300 * (1 + i // gpus % 3) for i in range(GPUS)])


@pytest.mark.parametrize("job, text", [
    ('trace_per = "mean";', "time_s,gpu0_W,gpu1_W\n0,200,800\n1,200,800\n"),
    ('trace_per = "mean"; channels = 2; interval = 1;', "power_W\n200\n800\n200\n800\n"),
    ('column = "b"; unit = "kW"; time_column = "u";', "t,u,a,b\n9,0,1,0.5\n3,1,1,0.5\n"),
    ('date_order = "dmy"; decimal = "comma"; unit = "kW";',
     "time;power\n01/02/2024 10:00;0,500\n02/02/2024 10:00;0,500\n")])
def test_a_job_passes_its_hints_to_the_reader(heatsoak, job, text):
    assert traced(heatsoak, job, text)["gpu_power"] == near(500)


def test_a_trace_of_whole_nodes_taken_for_gpus_is_refused(heatsoak):
    heatsoak.write("t.csv", "time_s,power_W\n0,8000\n1,8000\n")
    assert "trace_per" in heatsoak.refusal("run", scenario(heatsoak, 'trace = "t.csv";'))


def test_a_trace_holds_its_own_pauses(heatsoak):
    assert "has no effect" in traced(heatsoak, "evaluation_every = 10;").summary["warnings"][0]


def test_a_cap_slows_a_traced_job_while_it_bites(heatsoak):
    done = traced(heatsoak, "power_cap = 0.8;", duration=30)
    assert done.lost_s() == near({"slowdown": 10 * (1 - clock_at(0.8))})


@pytest.mark.parametrize("comm_power, waiting_W", [(0.4, 400), (0.95, 900)])
def test_the_others_wait_for_the_slowest_gpu_of_a_traced_job(heatsoak, comm_power, waiting_W):
    rule = """policies = { p = { on = "pods.p[0]";
              rule = { signal = "it_power"; above = "1 W"; action = "cap-power"; power_cap = 0.3; }; }; };"""
    done = traced(heatsoak, f"comm_power = {comm_power};", "time_s,power_W\n0,900\n10,900\n", more=rule)
    clock = ((300 - 100) / (900 - 100)) ** 0.5
    assert done["gpu_power"][-1] == near([300] * 8 + [clock * 900 + (1 - clock) * waiting_W] * 8)


def test_a_traced_job_rolls_back_and_ramps_up_to_its_next_reading(heatsoak):
    done = traced(heatsoak, "checkpoint_every = 10; restart = 20; restart_ramp = 20;",
                  events=['at = 14; do = "crash"; target = "jobs.j";'])
    assert done.lost_s() == near({"rollback": 4, "restart": 20})
    assert powers(done, 24, 36) == near([350, 600], 15)


def test_a_long_step_keeps_the_energy_of_a_trace(heatsoak):
    done = traced(heatsoak, text="time_ms,power_W\n0,1000\n100,200\n200,300\n", duration=3600,
                  settings=["solver.average_swings=true", "output.interval=600"])
    assert done.summary["solver_steps"] < 200 and done.job["energy_kWh"] == near(GPUS * 0.5)


def mean_energy_J(path, duration_s):
    """Return the energy of the mean of eight interleaved GPUs, each holding its reading until its next, in a loop."""
    with open(path) as file:
        rows = list(csv.reader(file))[1:]
    times = np.array([datetime.strptime(row[0], "%Y/%m/%d %H:%M:%S.%f").timestamp() for row in rows]).reshape(-1, 8)
    watts = np.array([float(row[1].split()[0]) for row in rows]).reshape(-1, 8)
    times -= times[0]
    edges = np.vstack([times, times[-1] + np.median(np.diff(times, axis=0), axis=0)])
    laps, rest = np.divmod(duration_s, edges[-1])
    return (watts * (laps * np.diff(edges, axis=0) + np.diff(np.minimum(edges, rest), axis=0))).sum() / 8


def check_the_hall_on_a_trace(heatsoak, root, trace, weather):
    summary = heatsoak.json("run", root / "scenarios" / "hall-24mw.cfg", "--no-output", "--quick",
                            "--set", f"site.weather={weather}", "--set", "site.start=hottest",
                            "--set", f"jobs.train.trace={trace}", "--set", "jobs.train.trace_full_power=700 W")
    assert summary["gpus_throttled"] == 0 and summary["energy_residual"] < 1e-9
    expected_kWh = 14400 * 1200 / 700 * mean_energy_J(trace, 2400) / 3.6e6
    print(f"{summary['jobs']['train']['energy_kWh']:.3f} kWh simulated, {expected_kWh:.3f} kWh in the trace")
    assert summary["jobs"]["train"]["energy_kWh"] == pytest.approx(expected_kWh, rel=1e-3)


def test_the_hall_draws_the_energy_of_a_measured_trace(heatsoak, root, reference_data):
    check_the_hall_on_a_trace(heatsoak, root, reference_data / "power" / "h100x8_gpt_nvsmi_units_100ms.csv",
                              reference_data / "weather" / "tucson_TMY3.epw")


def test_the_hall_draws_the_energy_of_a_made_up_trace(heatsoak, root):
    rows = [f"2025/07/27 02:00:{tick / 2 + gpu / 500:06.3f}, {(690 if tick % 7 < 5 else 150) - 9 * gpu - tick % 3} W"
            for tick in range(94) for gpu in range(8)]
    trace = heatsoak.write("smi.csv", "\n".join(["timestamp, power.draw [W]", *rows, ""]))
    check_the_hall_on_a_trace(heatsoak, root, trace, root / "weather" / "greensboro.csv")


def test_each_of_25_measured_cdus_drives_its_pod(heatsoak, root, reference_data):
    trace = reference_data / "measured" / "frontier_cdu_power_15s.csv"
    done = Run(heatsoak, root / "scenarios" / "hall-24mw.cfg", f"jobs.train.trace={trace}", "jobs.train.trace_per=pod",
               "jobs.train.trace_full_power=1300 kW", "output.interval=15 s")
    gpus_W = np.loadtxt(trace, delimiter=",", skiprows=1, max_rows=160)[:, 1:26] / 1300e3 * 576 * 1200
    expected_W = gpus_W + 8 * 120e3 - 576 * 1200
    # A step that spans two of the trace's rows moves a little energy between samples, and loses none.
    assert done["pod_it_power"][1:] == pytest.approx(expected_W, rel=1e-3)
    assert done["pod_it_power"][1:].mean(axis=0) == pytest.approx(expected_W.mean(axis=0), rel=1e-6)


def test_set_steps_or_ramps_a_setting_and_puts_it_back(heatsoak):
    done = run(heatsoak, None, ['at = 10; do = "set"; target = "pods.p.gpu.load"; value = 0.2; over = 20; for = 40;',
                                'at = 80; do = "set"; target = "pods.p.gpu.power"; value = "500 W"; for = 5;'])
    assert powers(done, 10, 20, 40, 60, 75, 83, 90) == near([1000, 600, 200, 600, 1000, 500, 1000], 25)
    assert done.summary["it_energy_kWh"] * 3600 / GPUS == near(100 - 0.8 * 40 - 0.5 * 5)


def test_a_job_setting_that_was_unset_is_unset_again(heatsoak):
    events = ['at = 10; do = "set"; target = "jobs.j.power_cap"; value = 0.5; for = 10;',
              'at = 40; do = "set"; target = "jobs.j.load"; value = 0.3;',
              'at = 60; do = "set"; target = "jobs.j.power_floor"; value = 0.4;']
    done = run(heatsoak, "compute_fraction = 1;", events)
    assert powers(done, 15, 30, 50, 70) == near([500, 1000, 300, 400], 1e-3)


FOLLOW = 'at = 10; do = "follow"; target = "pods.p.gpu.power"; file = "c.csv"; column = "gpu";'
SCHEDULE = "time_s,other_kW,gpu_kW\n100,9,0.4\n120,9,0.8\n120,9,0.2\n130,9,0.2\n"


@pytest.mark.parametrize("more, energy_kJ, last_W", [
    ("", 10 + 12 + 0.2 * 70, 200), ("for = 25;", 10 + 12 + 1 + 65, 1000), ("every = 30;", 10 + 3 * 14, 200)])
def test_a_setting_follows_a_column(heatsoak, more, energy_kJ, last_W):
    heatsoak.write("c.csv", SCHEDULE)
    done = run(heatsoak, None, [FOLLOW + more])
    assert powers(done, 5, 20, 33, 100) == near([1000, 600, 200, last_W], 25)
    assert done.summary["it_energy_kWh"] * 3600 / GPUS == near(energy_kJ)


def test_a_followed_column_goes_on_under_a_passing_set(heatsoak):
    heatsoak.write("c.csv", SCHEDULE)
    done = run(heatsoak, None, [FOLLOW, 'at = 12; do = "set"; target = "pods.p.gpu.power"; value = "100 W"; for = 5;'])
    assert powers(done, 15, 25, 50) == near([100, 700, 200], 25)


def test_a_set_point_follows_a_column_in_other_units(heatsoak):
    heatsoak.write("c.csv", "time_min,supply (F)\n0,86\n10,95\n")
    done = run(heatsoak, None, ['do = "follow"; target = "pods.p.cdu.supply"; file = "c.csv";'], duration=900)
    assert [done.at("pod_supply_temperature", time)[0] for time in (300, 900)] == [near(32.5, 0.4), near(35, 0.01)]


def test_a_column_out_of_range_is_refused(heatsoak):
    heatsoak.write("c.csv", "time_s,gpu_kW\n0,1\n5,-1\n")
    assert "the value at 5 s" in heatsoak.refusal("run", scenario(heatsoak, None, [FOLLOW]))
