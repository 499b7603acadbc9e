"""Cases against measurements. What is fitted is fitted on one part of the data, and judged on another."""
import csv
import resource
from pathlib import Path
from typing import Any, Iterator

import numpy as np

from bench import DENSITY_KG_M3, SCENARIOS, SPECIFIC_HEAT_J_KG_K, Array, Bench, BenchError, Row, rms

KIND = "measurement"
GALLON_M3 = 3.785411784e-3


def pooled_rmse(signals: Any) -> float:
    """Of signals that have equally many readings."""
    return rms([signal["rmse"] for signal in signals])


def tank_test(bench: Bench, name: str) -> tuple[Path, dict[str, object]]:
    """Return the log with its inputs, and the settings that start the tank at its first profile."""
    log = bench.read(f"measured/tank_discharge_{name}.csv")
    sensors_C = [log[f"sensor{i + 1}_C"] for i in range(16)]
    share = log["flow_L_s"] / (1e5 / DENSITY_KG_M3)
    columns = {"time_s": log["time_s"], "inlet_C": log["inlet_C"], "share": share, "load_kW": 8368 * share,
               "loop_tank_outlet_temperature (C)": log["outlet_C"]}
    columns |= {f"loop_tank_temperature:{i} (C)": sensor_C for i, sensor_C in enumerate(sensors_C)}
    profile = ", ".join(f'"{sensor_C[0]} C"' for sensor_C in sensors_C)
    return bench.write("tank.csv", columns), {"loops.bench.tank.profile": f"({profile})"}


def measured_tanks(bench: Bench) -> Iterator[Row]:
    drives = ["--drive=loops.bench.supply=inlet_C", "--drive=loops.bench.pump.flow_share=share",
              "--drive=loops.bench.load=load_kW"]
    scenario = SCENARIOS / "measured-tank.cfg"
    log, start = tank_test(bench, "a")
    [fitted] = bench.call("fit", scenario, log, *drives, "--vary=loops.bench.tank.efficiency=0.5:0.99", "--no-output",
                          settings=start)["settings"]
    for name, role in (("a", f"efficiency fitted, to {fitted['value']:.2f}"), ("b", "predicted")):
        log, start = tank_test(bench, name)
        outlet, *sensors = bench.call("compare", scenario, log, *drives,
                                      settings=start | {fitted["path"]: fitted["value"]})["signals"]
        for where, rmse_K in (("16 sensors", pooled_rmse(sensors)), ("outlet", outlet["rmse"])):
            yield Row(f"Tank discharge {name.upper()} ({role}): RMSE of the {where}", "A campus tank of 2,650 m³",
                      KIND, rmse_K, "K", 0.5)


def gpu_logs(bench: Bench) -> tuple[Array, Array, Array]:
    """Return the times, and the powers and temperatures with a column for each of the eight GPUs."""
    log = bench.read("power/h100x8_llm_700W_dcgm_10hz.csv")
    time_s, power_W, die_C = (np.column_stack([log[column][log["gpu"] == gpu] for gpu in range(8)])
                              for column in ("timestamp", "power_w", "temp_c"))
    return time_s[:, 0] - time_s[0, 0], power_W, die_C


def h100(bench: Bench) -> Iterator[Row]:
    """Nothing of the second four GPUs' temperatures goes into their prediction."""
    time_s, power_W, die_C = gpu_logs(bench)

    def call(first: int, command: str, scenario: Path, *words: str) -> Any:
        gpus = range(first, first + 4)
        trace = bench.write("power.csv", {"time_s": time_s} | {f"power{i}_W": power_W[:, i] for i in gpus})
        dies = bench.write("dies.csv", {"time_s": time_s} | {f"gpu_temperature:{i % 4} (C)": die_C[:, i] for i in gpus})
        return bench.call(command, scenario, dies, *words, settings={"jobs.log.trace": trace})

    bounds = {"solver.initial_temperature": "15 C:45 C", "pods.bench.cdu.supply": "15 C:45 C",
              "pods.bench.gpu.resistance": "0 K/W:0.06 K/W", "pods.bench.plate.resistance": "0.005 K/W:0.08 K/W",
              "pods.bench.plate.heat_capacity": "50 J/K:5 kJ/K"}
    call(0, "fit", SCENARIOS / "gpus.cfg", "--output=fitted.cfg",
         *(f"--vary={path}={span}" for path, span in bounds.items()))
    predicted = call(4, "compare", bench.scratch / "fitted.cfg")["signals"]
    steady = np.polyfit(power_W[:, :4].ravel(), die_C[:, :4].ravel(), 1)
    steady_errors_K = np.polyval(steady, power_W[:, 4:]) - die_C[:, 4:]
    source = "DCGM log at 10 Hz"
    yield Row("H100 die from its power: RMSE on four GPUs, fitted on four others", source, KIND,
              pooled_rmse(predicted), "K", rms(steady_errors_K), " (steady state)")
    yield Row("The same, less each GPU's own mean error", source, KIND,
              rms([np.sqrt(gpu["rmse"]**2 - gpu["bias"]**2) for gpu in predicted]), "K",
              rms(np.std(steady_errors_K, axis=0)), " (steady state)")


def throughput(bench: Bench, gpu: str, load: float, caps: list[float]) -> Array:
    """Under each cap, as a share of that without one."""
    steps = [bench.call("run", SCENARIOS / "capped-job.cfg", "--no-output", settings={
        "pods.bench.gpu.preset": gpu, "jobs.train.load": load, "jobs.train.power_cap": cap})["jobs"]["train"]["steps"]
        for cap in (1, *caps)]
    return np.array(steps[1:], dtype=float) / float(steps[0])


def power_caps(bench: Bench) -> Iterator[Row]:
    """A workload's `load` is what makes its mean power without a cap the measured one."""
    with open(bench.find("measured/a100_power_cap_sweep.csv"), encoding="utf-8") as table:
        rows = list(csv.DictReader(table))

    def error(prefix: str, own_load: bool) -> float:
        errors = []
        for workload in sorted({row["Workload"] for row in rows if row["Workload"].startswith(prefix)}):
            *capped, full = sorted((row for row in rows if row["Workload"] == workload),
                                   key=lambda row: float(row["GPU power cap"]))
            load = (float(full["power per GPU"]) / 400 - 0.2 * 0.7) / 0.8 if own_load else 1
            predicted = throughput(bench, "a100", load, [float(row["GPU power cap"]) / 400 for row in capped])
            errors += list(predicted - [float(row["normalized throughput"]) for row in capped])
        return 100 * float(np.max(np.abs(errors)))

    source, unit = "Emerald AI, 256 GPUs", "% of full"
    yield Row("A100 throughput under five caps: two MPT-13B runs (fitted)", source, KIND, error("pt_mpt_13b", False),
              unit, 6)
    yield Row("The same: MPT-7B pre-training (predicted)", source, KIND, error("pt_mpt_7b", False), unit, 6)
    yield Row("The same: two Llama 8B fine-tunings (predicted from their power)", source, KIND, error("ft_llama", True),
              unit)
    llama = throughput(bench, "h100", 1, [watts / 700 for watts in (200, 300, 400, 500, 600)])
    yield Row("H100 throughput under five caps: Llama 3 8B pre-training (predicted)", "Mayr and others, as transcribed",
              "published figure", 100 * float(np.max(np.abs(llama - [0.32, 0.59, 0.82, 0.92, 0.97]))), unit, 6)


def quarter_hours(logged: Array) -> Array:
    """Frontier's power is a series of quarter hours that was copied forward to rows ten minutes apart."""
    if np.any(logged[0::3] != logged[1::3]):
        raise BenchError("Frontier's power no longer repeats at ten past each half hour")
    return np.column_stack([logged[0::3], logged[2::3]]).ravel()


def frontier_return(bench: Bench) -> Iterator[Row]:
    """The morning gives the share of the power that reaches the coolant, and the volume."""
    log = bench.read("measured/frontier_2023-01-08_10min.csv")
    flows_m3_s = np.array([log[f"loop{i}_flow_gpm"] for i in (1, 2, 3)]) * GALLON_M3 / 60
    return_C = np.average([log[f"loop{i}_return_C"] for i in (1, 2, 3)], axis=0, weights=flows_m3_s)
    rise_K = return_C - log["common_supply_C"]
    stream_W_K = flows_m3_s.sum(axis=0) * DENSITY_KG_M3 * SPECIFIC_HEAT_J_KG_K
    time_s = 600.0 * np.arange(len(rise_K))
    morning = time_s < 12 * 3600
    heat_per_MW = np.sum((stream_W_K * rise_K)[morning]) / np.sum(log["compute_power_MW"][morning])
    path = bench.write("frontier.csv", {"time_s": time_s, "supply_C": log["common_supply_C"],
                                        "share": stream_W_K / (12e6 / 10), "loop_return_temperature (C)": return_C})
    drives = ["--drive=loops.bench.supply=supply_C", "--drive=loops.bench.pump.flow_share=share"]
    quarters_MW = quarter_hours(log["compute_power_MW"])
    readings = (("as logged", time_s, log["compute_power_MW"]),
                ("as means of quarter hours", 900.0 * np.arange(len(quarters_MW)) + 450, quarters_MW))
    for reading, load_time_s, power_MW in readings:
        load = bench.write("load.csv", {"time_s": np.r_[0, load_time_s],
                                        "load_W": heat_per_MW * np.r_[power_MW[0], power_MW]})
        bench.call("fit", SCENARIOS / "frontier-loop.cfg", path, *drives, "--to=715min", "--output=fitted.cfg",
                   "--vary=loops.bench.volume=5 m3:2000 m3", settings={"events[0].file": load})
        [afternoon] = bench.call("compare", "fitted.cfg", path, *drives, "--from=12h")["signals"]
        balance_K = heat_per_MW * np.interp(time_s, load_time_s, power_MW) / stream_W_K
        yield Row(f"Return from flow, supply and power {reading}: RMSE after noon, fitted before",
                  "Frontier, 8 January 2023", KIND, afternoon["rmse"], "K",
                  rms(rise_K[~morning] - np.mean(rise_K[morning])),
                  f" (constant rise); a steady heat balance gives {rms((balance_K - rise_K)[~morning]):.2f} K")


def frontier_power(bench: Bench) -> Iterator[Row]:
    trace = bench.find("measured/frontier_cdu_power_15s.csv")
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    [power_W] = bench.run("frontier-cdus.cfg", {"jobs.log.trace": trace}, "pod_it_power")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    logged_W = np.loadtxt(trace, delimiter=",", skiprows=1, usecols=range(1, 26))
    errors = power_W[1:].sum(axis=0) / logged_W[:-1].sum(axis=0) - 1
    yield Row(f"Each of 25 CDUs' energy over 24 h, run in {seconds:.1f} s of CPU time", "Frontier's power log",
              f"{KIND} (an input only)", 100 * float(np.max(np.abs(errors))), "%")


CASES = [measured_tanks, h100, power_caps, frontier_return, frontier_power]
