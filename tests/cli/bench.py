"""A hall small enough to work by hand, for the tests of jobs, traces and policies."""
import h5py
import numpy as np
import pytest

# Two pods of two racks of two nodes of two GPUs. At 1000 W a die is at 30 + 1000 x (0.020 + 0.012) = 62 C, and without
# flow it gains 1000 / 480 K a second. A GPU idles at 100 W, and its power above that goes with its clock squared.
GPUS = 16
ACCOUNTS = ("slowdown", "rollback", "restart", "policy", "shrinking")
HALL = """
pods = { p = {
  count = 2; coolant = "water"; volume = "20 L";
  facility = { supply = "20 C"; };
  cdu = { supply = "30 C"; pump = { coast_down = "0 s"; }; };
  rack = { count = 2; nodes = 2; gpus_per_node = 2; flow = "8 L/min"; };
  gpu = { clock_exponent = 2; power = "1000 W"; reboot = "20 s"; };
}; };
output = { interval = "0.5 s"; detail = "gpu"; };
"""


def clock_at(cap):
    return ((cap - 0.1) / 0.9) ** 0.5


def near(value, within=1e-6):
    return pytest.approx(value, abs=within)


class Run:
    """Runs a scenario, checks its ledger, and holds its summary and result file."""

    def __init__(self, heatsoak, path, *settings, status=0):
        options = [word for setting in settings for word in ("--set", setting)]
        self.summary = heatsoak.json("run", path, "-o", "run.h5", *options, status=status)
        assert self.summary["energy_residual"] < 1e-9
        self.path = heatsoak.folder / "run.h5"
        self.jobs = self.summary["jobs"]
        self.job = next(iter(self.jobs.values()), None)

    def __getitem__(self, signal):
        with h5py.File(self.path) as result:
            return result[signal][()]

    def at(self, signal, time_s):
        return self[signal][np.abs(self["time"] - time_s).argmin()]

    def times(self, kind):
        return [event["time_s"] for event in self.summary["events"] if event["kind"] == kind]

    def targets(self, kind):
        return [event["target"] for event in self.summary["events"] if event["kind"] == kind]

    def lost_s(self, name=None):
        """Return how far a job is behind, for each account that is not empty."""
        job = self.jobs[name] if name else self.job
        hours = {key: job["gpu_hours_lost_to_" + key] for key in ACCOUNTS}
        assert job["gpu_hours_lost"] == near(sum(hours.values()))
        return {key: value * 3600 / job["gpus"] for key, value in hours.items() if abs(value) > 1e-8}


def scenario(heatsoak, job="", events=(), more="", duration=100):
    """Write HALL with one job on all of it, or with none if `job` is None."""
    text = HALL + f"duration = {duration};\n{more}\n"
    text += "" if job is None else f'jobs = {{ j = {{ on = "pods.p"; {job} }}; }};\n'
    text += "events = (" + ", ".join(f"{{ {event} }}" for event in events) + ");\n" if events else ""
    return heatsoak.write("bench.cfg", text)


def run(heatsoak, job="", events=(), more="", duration=100, settings=()):
    return Run(heatsoak, scenario(heatsoak, job, events, more, duration), *settings)
