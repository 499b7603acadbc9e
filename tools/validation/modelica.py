"""Cases against benches built from the Modelica Buildings library."""
from typing import Iterator

import numpy as np

from bench import DENSITY_KG_M3, SPECIFIC_HEAT_J_KG_K, Bench, Row, rows_of, volume_flow, worst_percent


def peer_row(what: str, error: float, unit: str, target: float) -> Row:
    return Row(what, "Modelica Buildings", "another simulator", error, unit, target)


def exchanger(bench: Bench) -> Iterator[Row]:
    """At fixed flows the heat goes with the difference between the inlets."""
    rows = rows_of(bench.read("modelica/heat_exchanger.csv"))
    rated = {"coolant": "fixed", "facility.coolant": "fixed", "cdu.rating.capacity": f"{rows[0]['heat_W']} W",
             "cdu.rating.approach": f"{rows[0]['hot_out_C'] - rows[0]['cold_in_C']} K",
             "cdu.rating.flow": volume_flow(rows[0]["hot_kg_s"]),
             "cdu.rating.facility_flow": volume_flow(rows[0]["cold_kg_s"])}
    pairs = []
    for row in rows:
        flows = {"rack.flow": volume_flow(row["hot_kg_s"]), "facility.flow": volume_flow(row["cold_kg_s"])}
        settings = {f"pods.bench.{key}": value for key, value in (rated | flows).items()}
        heat_W, return_C = bench.settle("exchanger.cfg", settings, "pod_cdu_heat", "pod_return_temperature")
        pairs.append((heat_W * (row["hot_in_C"] - row["cold_in_C"]) / (return_C - 26), row["heat_W"]))
    yield peer_row("Counterflow exchanger: heat at seven points, from one", worst_percent(pairs), "%", 1)


def pumps(bench: Bench) -> Iterator[Row]:
    pairs = []
    for row in rows_of(bench.read("modelica/pump_single.csv")):
        flow_m3_s, drop_Pa = bench.settle("pump.cfg", {"pods.bench.cdu.pump.speed": row["speed"]},
                                          "pod_flow", "pod_pressure")
        pairs += [(flow_m3_s * DENSITY_KG_M3, row["flow_kg_s"]), (drop_Pa, row["load_dp_Pa"])]
    for row in rows_of(bench.read("modelica/pump_parallel.csv")):
        settings: dict[str, object] = {"pods.bench.cdu[0].pump.speed": row["speed1"]}
        # Pumps on one header share a speed, so a slower one is given its curve at that speed. The check valve's
        # 10 kPa at 20 kg/s is part of each curve.
        for index, share in enumerate((1, row["speed2"] / row["speed1"] or 1)):
            settings[f"pods.bench.cdu[{index}].pump.curve"] = (
                f'(("0 L/s", "{400 * share**2} kPa"), ("{volume_flow(10)}", "{400 * share**2 - 110 / 4} kPa"))')
        scenario = "pumps.cfg" if row["speed2"] > 0 else "one-pump-tripped.cfg"
        flow_m3_s, drop_Pa = bench.settle(scenario, settings, "pod_flow", "pod_pressure")
        pairs += [(flow_m3_s * DENSITY_KG_M3, row["total_kg_s"]), (drop_Pa, row["load_dp_Pa"])]
    yield peer_row("Pumps alone and in parallel: flow and pressure at eight points", worst_percent(pairs), "%", 1)


def chiller(bench: Bench) -> Iterator[Row]:
    def part_load(share: float) -> float:
        return 0.08653354 + 0.1737382 * share + 0.7403679 * share**2

    pairs = []
    for row in rows_of(bench.read("modelica/chiller.csv")):
        settings = {"site.dry_bulb": f"{row['condenser_in_C']} C", "loops.bench.supply": f"{row['setpoint_C']} C",
                    "loops.bench.load": f"{row['cooling_W']} W"}
        power_W, leaving_C = bench.settle("chiller.cfg", settings, "loop_chiller_power", "loop_supply_temperature")
        # When overloaded, the peer delivers its capacity but charges for 1.02 times that.
        overcharge = part_load(row["part_load_ratio"]) / part_load(min(row["part_load_ratio"], 1))
        pairs += [(power_W, row["power_W"] / overcharge),
                  (row["evaporator_in_C"] - leaving_C, row["evaporator_in_C"] - row["evaporator_out_C"])]
    yield peer_row("Chiller: power and cooling at nine points", worst_percent(pairs), "%", 1)


def heat_at_fan_speed_W(bench: Bench, row: dict[str, float]) -> float:
    """The fans hold a set point, so this bisects for the heat that takes them to the row's speed."""
    stream_W_K = row["water_kg_s"] * SPECIFIC_HEAT_J_KG_K
    low_W, high_W = 0.85 * row["heat_W"], 1.15 * row["heat_W"]
    for _ in range(9):
        heat_W = (low_W + high_W) / 2
        settings = {"site.dry_bulb": f"{row['dry_bulb_C']} C", "loops.bench.design_load": f"{8 * stream_W_K} W",
                    "loops.bench.load": f"{heat_W} W",
                    "loops.bench.supply": f"{row['water_in_C'] - heat_W / stream_W_K} C"}
        [fan_W] = bench.settle("dry-cooler.cfg", settings, "loop_fan_power")
        full_W = 40e3 * row["fan_speed"]**3 * 0.9999
        low_W, high_W = (low_W, heat_W) if fan_W >= full_W else (heat_W, high_W)
    return (low_W + high_W) / 2


def dry_cooler(bench: Bench) -> Iterator[Row]:
    rows = rows_of(bench.read("modelica/dry_cooler.csv"))
    pairs = [(heat_at_fan_speed_W(bench, row), row["heat_W"]) for row in rows]
    yield peer_row("Dry cooler: heat at nine points, from one", worst_percent(pairs), "%", 5)
    rated_air = [pair for pair, row in zip(pairs, rows) if row["dry_bulb_C"] == rows[0]["dry_bulb_C"]]
    yield peer_row("The same, at the four points with the rated dry-bulb", worst_percent(rated_air), "%", 5)


def tank(bench: Bench) -> Iterator[Row]:
    peer = bench.read("modelica/tank_discharge.csv")
    efficiency = np.interp(19, peer["out_100_layers_C"], peer["time_s"]) * 100 / (75 * DENSITY_KG_M3)
    [outlet_C] = bench.run("tank.cfg", {"loops.bench.tank.efficiency": efficiency, "output.interval": "10 s"},
                           "loop_tank_outlet_temperature")
    yield peer_row("Tank outlet after a step of 10 K, against 100 layers of equal efficiency",
                   float(np.max(np.abs(outlet_C[:, 0] - peer["out_100_layers_C"]))), "K", 0.3)


def pump_trip(bench: Bench) -> Iterator[Row]:
    for plates in (72, 576):
        scale = plates / 576
        flow = volume_flow(0.025 * plates)
        facility_flow = volume_flow(1.25 * 0.025 * plates)
        sizes = {"rack.nodes": plates, "rack.flow": flow, "volume": f"{0.5 * plates / DENSITY_KG_M3} m3",
                 "facility.flow": facility_flow, "cdu.rating.capacity": f"{576 * scale} kW", "cdu.rating.flow": flow,
                 "cdu.rating.facility_flow": facility_flow,
                 "cdu.pump.curve": f'(("0 L/s", "200 Pa"), ("{flow}", "150 Pa"))'}
        settings = {f"pods.bench.{key}": value for key, value in sizes.items()} | {"output.detail": "gpu"}
        [dies_C] = bench.run("pump-trip.cfg", settings, "gpu_temperature")
        peer_C = bench.read(f"modelica/pump_trip_N{plates}.csv")["die_last_C"]
        yield peer_row(f"Pump trip with {plates} plates: hottest die, each second for 10 min",
                       float(np.max(np.abs(dies_C.max(axis=1) - peer_C))), "K", 0.3)


CASES = [exchanger, pumps, chiller, dry_cooler, tank, pump_trip]
