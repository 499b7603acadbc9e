"""A pod of round numbers, so that what the tests expect of it can be worked by hand.

Two racks of four nodes hold 16 GPUs of 1 kW. The coolant carries 4 kJ/(L K), so a plate's 1.5 L/min is 100 W/K
and the pod's 24 L/min rises by 10 K. A plate stands 20 K over the 30 C supply and its die at 60 C.
Without flow a plate warms by 2 K/s.
"""
import io
import json
import math

import h5py
import numpy as np

BENCH = """
duration = "10 min";
coolants = { round = { table = (("0 C", "1000 kg/m3", "4 kJ/(kg K)", "1 mPa s")); }; };
pods = { main = {
  coolant = "round"; volume = "24 L";
  facility = { supply = "20 C"; flow = "24 L/min"; coolant = "round"; };
  cdu = { supply = "30 C";
          rating = { capacity = "16 kW"; approach = "5 K"; flow = "24 L/min"; facility_flow = "24 L/min"; }; };
  rack = { count = 2; nodes = 4; gpus_per_node = 2; flow = "12 L/min"; pressure_drop = "100 kPa"; };
  gpu = { power = "1000 W"; resistance = "0.01 K/W"; };
  plate = { heat_capacity = "500 J/K"; resistance = "0.02 K/W"; rated_flow = "1.5 L/min"; };
}; };
output = { detail = "gpu"; };
"""
L_MIN = 1 / 60e3
FLOW = 24 * L_MIN
NODE_FLOW = 3 * L_MIN
PUMP_W = FLOW * 100e3 / 0.75
HEAT_W = 16e3 + PUMP_W
PUMP = "cdu[0].pump[0]"


def plate_K_W(flow_share=1.0, fouling=1.0):
    """(Plate - inlet) / heat. At design flow the plate's effectiveness is a half."""
    return 1 / (100 * flow_share * (1 - 2 ** (-1 / (flow_share * fouling))))


def die_C(flow_share=1.0, fouling=1.0):
    return 40 + 1000 * plate_K_W(flow_share, fouling)


def counterflow_W_K(hot=1.0, cold=1.0, fouling=1.0, film_exponent=0.8):
    """Heat over the difference of the inlets, at shares of the rated flows. The rating is 2 transfer units."""
    units = 2 * 2 / (hot ** -film_exponent + cold ** -film_exponent) / fouling / min(hot, cold)
    ratio = min(hot, cold) / max(hot, cold)
    decay = math.exp(-units * (1 - ratio))
    return 1600 * min(hot, cold) * (units / (1 + units) if ratio == 1 else (1 - decay) / (1 - ratio * decay))


def open_valve_supply_C(conductance_W_K, facility_C=20):
    return facility_C + HEAT_W / conductance_W_K - HEAT_W / 1600


def pumps(settings):
    return "cdu = { pump = { %s }; };" % settings


def event(at, do, target, lasting=None, **keys):
    """An event on `target` within the pod. `lasting` stands for `for`."""
    keys = dict(at=at, do=do, target=f"pods.main.{target}".rstrip("."), **keys)
    keys |= {"for": lasting} if lasting else {}
    return "{ %s }" % " ".join(f"{key} = {json.dumps(value)};" for key, value in keys.items())


def scenario(heatsoak, pod="", *events, top="", base=BENCH):
    """Write the bench with these changes to its pod, these events and these further top-level settings."""
    heatsoak.write("bench.cfg", base)
    return heatsoak.write(
        "case.cfg", 'extends = "bench.cfg";\npods = { main = { %s }; };\nevents = (%s);\n%s\n'
        % (pod, ", ".join(events), top)).name


class Run:
    """A finished run whose ledger closes. Its signals are attributes, and a pod's are those of the first pod."""

    def __init__(self, heatsoak, path, *words, status=0):
        self.summary = heatsoak.json("run", path, "-o", "run.h5", *words, status=status)
        assert self.summary["energy_residual"] < 1e-9
        self.image = (heatsoak.folder / "run.h5").read_bytes()
        self.pod = self.summary["pods"]["main"]
        self.warnings = "\n".join(self.summary["warnings"])

    def whole(self, name):
        with h5py.File(io.BytesIO(self.image)) as file:
            return file[name][:]

    def __getattr__(self, name):
        values = self.whole(name)
        setattr(self, name, values[:, 0] if name.startswith("pod_") else values)
        return getattr(self, name)

    def at(self, time_s, name):
        return getattr(self, name)[np.flatnonzero(np.isclose(self.time, time_s))[0]]

    def times(self, kind):
        return [each["time_s"] for each in self.summary["events"] if each["kind"] == kind]


def run(heatsoak, pod="", *events, top="", base=BENCH, status=0):
    return Run(heatsoak, scenario(heatsoak, pod, *events, top=top, base=base), status=status)
