"""A loop whose answers can be worked by hand, and a way to run variants of it."""
import io
import json
import re

import h5py
import numpy as np

WATER_J_M3_K = 4.172e6  # at 23 C, the mean of the loop below
STREAM_W_K = 1e5
FLOW_M3_S = STREAM_W_K / WATER_J_M3_K

# 1 MW at 10 K. The pumps work against next to nothing, so they add no heat.
BARE = """
duration = "30 min";
site = { dry_bulb = "35 C"; wet_bulb = "24 C"; };
loops = { a = { supply = "18 C"; limit = "20 C"; load = "1 MW"; volume = "2 m3"; pump = { head = "1 Pa"; }; }; };
"""
CHILLER = {"chiller.capacity": "1.5 MW", "chiller.ramp": "0 s"}
TANK = CHILLER | {"tank.volume": "20 m3"}

TOP_LEVEL = {"duration", "seed", "site", "power", "loops", "plants", "pods", "jobs", "room", "require", "output",
             "solver", "out_of_service"}


def event(at, verb, target, lasting=None, **keys):
    keys = {"at": at, "do": verb, "target": target} | keys | ({"for": lasting} if lasting else {})
    return "{ " + " ".join(f"{key} = {json.dumps(value)};" for key, value in keys.items()) + " }"


def outage(at=60, lasting=None):
    return event(at, "trip", "utility", lasting)


def change(at, target, value, **keys):
    return event(at, "set", target, value=value, **keys)


def arguments(heatsoak, settings, *events, text=BARE):
    """Return a scenario's path and its --set options. A path that is not from the top level is under loops.a."""
    if any(path.startswith("loops.b.") for path in settings):
        text = re.sub(r"^(loops = .*)};$", r"\1b = { }; };", text, flags=re.MULTILINE)
    words = [heatsoak.write("a.cfg", text + (f"events = ( {', '.join(events)} );" if events else ""))]
    for path, value in settings.items():
        prefix = "" if path.split(".")[0] in TOP_LEVEL else "loops.a."
        words += ["--set", f"{prefix}{path}={value}"]
    return words


class Run:
    """The summary and the signals of a run whose ledger closed."""

    def __init__(self, heatsoak, *words, verdict="none"):
        self.summary = heatsoak.json("run", *words, "-o", "a.h5", status=int(verdict in ("fail", "inconclusive")))
        assert self.summary["verdict"] == verdict
        assert self.summary["energy_residual"] < 1e-9
        self.loop = next(iter(self.summary["loops"].values()), None)
        self.reasons = " ".join(self.summary["reasons"])
        self.warnings = " ".join(self.summary["warnings"])
        self.file = h5py.File(io.BytesIO((heatsoak.folder / "a.h5").read_bytes()))
        self.time = self.file["time"][:]

    def __call__(self, signal, at=None, loop=0):
        """Return a signal, at one time or at all. A loop's may be named without its prefix."""
        values = self.file[f"loop_{signal}" if f"loop_{signal}" in self.file else signal][:]
        values = values[:, loop] if values.ndim > 1 else values
        return values if at is None else values[np.searchsorted(self.time, at)]

    def each(self, signal, at):
        """Return a signal of every tank or board."""
        return list(self.file[signal][np.searchsorted(self.time, at)])

    def times(self, kind, target=""):
        return [e["time_s"] for e in self.summary["events"] if e["kind"] == kind and target in e["target"]]

    def reaches(self, signal, level, loop=0):
        """Return when a signal first rises through a level."""
        values = self(signal, loop=loop)
        i = np.flatnonzero(values > level)[0]
        return np.interp(level, values[i - 1:i + 1], self.time[i - 1:i + 1])


def run(heatsoak, settings, *events, text=BARE, verdict="none"):
    return Run(heatsoak, *arguments(heatsoak, settings, *events, text=text), verdict=verdict)


def steady(heatsoak, settings, *events, text=BARE):
    """Return a short run, for reading the steady start."""
    return run(heatsoak, {"duration": "10 s"} | settings, *events, text=text)
