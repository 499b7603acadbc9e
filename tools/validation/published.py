"""Cases against property tables and makers' figures. Each model is given one point, and must find the others."""
from typing import Iterator

from bench import Bench, Row, rows_of, worst_percent

KIND = "published figure"
PSI_PA = 6894.757


def coolants(bench: Bench) -> Iterator[Row]:
    tables = {"water": "water", "pg25": "pg25_vol", "pg25-mass": "pg25_mass", "pg30-mass": "pg30_mass",
              "pg40-mass": "pg40_mass", "eg30-mass": "eg30_mass"}
    points = [(bench.call("calc", "flow", "--load=1kW", "--delta-t=0.001K", f"--supply={row['T_C']}C",
                          f"--coolant={coolant}"), row)
              for coolant, table in tables.items() for row in rows_of(bench.read(f"properties/{table}.csv"))]
    for name, key, column, target in (("Density", "density_kg_m3", "density_kg_m3", 0.5),
                                      ("Specific heat", "specific_heat_J_kg_K", "cp_J_kgK", 0.5),
                                      ("Viscosity", "viscosity_Pa_s", "viscosity_Pa_s", 3)):
        yield Row(f"{name} of water and five glycols, at {len(points)} points", "CoolProp 7.1.0", KIND,
                  worst_percent([(model[key], row[column]) for model, row in points]), "%", target)


def plate(bench: Bench) -> Iterator[Row]:
    published_K_W = {0.4: 0.0389, 0.6: 0.0300, 0.8: 0.0265, 1.0: 0.0245, 1.4: 0.0220, 2.0: 0.0204, 2.4: 0.0197}
    pairs = []
    for flow_L_min, resistance_K_W in published_K_W.items():
        die_C, supply_C = bench.settle("plate.cfg", {"pods.bench.rack.flow": f"{flow_L_min} L/min"},
                                       "rack_gpu_temperature_max", "pod_supply_temperature")
        pairs.append(((die_C - supply_C) / 1000, resistance_K_W))
    yield Row("Plate resistance at seven flows, from one", "Open Compute Project, 1 kW module", KIND,
              worst_percent(pairs), "%", 8)


def cdu(bench: Bench) -> Iterator[Row]:
    """At fixed flows the heat goes with the approach."""
    pairs = []
    for heat_kW, approach_K, flow_L_min in ((1500, 6, 1500), (1375, 6, 1650), (1250, 5, 1500)):
        load = {"pods.bench.rack.power": f"{heat_kW} kW", "pods.bench.rack.flow": f"{flow_L_min} L/min"}
        heat_W, supply_C = bench.settle("exchanger.cfg", load, "pod_cdu_heat", "pod_supply_temperature")
        pairs.append((heat_W * approach_K / (supply_C - 26), 1000.0 * heat_kW))
    yield Row("CDU capacity at three ratings, from a fourth", "Delta GoCool-1500", KIND, worst_percent(pairs), "%", 5)


def rack(bench: Bench) -> Iterator[Row]:
    published_psi = {25: 2.3, 30: 3.2, 35: 4.9, 40: 8.5, 45: 18.4}
    pairs = [(bench.settle("rack.cfg", {"pods.bench.cdu.supply": f"{supply_C} C"}, "pod_pressure")[0], psi * PSI_PA)
             for supply_C, psi in published_psi.items()]
    yield Row("Rack pressure drop at five flows, from one and the exponent", "Lenovo GB300 NVL72", KIND,
              worst_percent(pairs), "%", 3)


CASES = [coolants, plate, cdu, rack]
