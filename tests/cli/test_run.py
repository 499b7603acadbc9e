"""heatsoak run: the summary, the result file, and what is left when things go wrong."""
import hashlib
import json
import os
import resource
import signal
import subprocess
import time

import h5py
import numpy as np
import pytest
import xarray

# Flow stops dead at 20 s. The die, at 30 + 1000 x (0.020 + 0.012) = 62 C, gains 1000 / 480 K a second.
BENCH = """
format = 1; title = "Bench"; duration = "40 s";
pods = { bench = {
  count = 2; coolant = "water"; facility = { supply = "20 C"; flow = "100 L/min"; };
  cdu = { supply = "30 C"; pump = { coast_down = "0 s"; }; };
  rack = { count = 2; nodes = 3; gpus_per_node = 2; flow = "9 L/min"; };
  gpu = { power = "1000 W"; resistance = "0.012 K/W"; throttle = "87 C"; };
  plate = { heat_capacity = "480 J/K"; resistance = "0.020 K/W"; rated_flow = "1.5 L/min"; };
}; };
events = ( { at = "20 s"; do = "trip"; target = "pods.bench[1].cdu[0].pump[0]"; } );
"""


@pytest.fixture
def bench(heatsoak):
    return heatsoak.write("bench.cfg", BENCH).name


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_the_summary_is_the_same_in_json_and_in_the_file(heatsoak, bench):
    summary = heatsoak.json("run", bench)
    assert (summary["verdict"], summary["gpus"], summary["gpus_throttled"]) == ("none", 24, 12)
    assert summary["first_throttle_s"] == pytest.approx(32, abs=0.1)
    assert summary["first_shutdown_s"] is None
    with h5py.File(heatsoak.folder / "bench.h5") as result:
        assert json.loads(result.attrs["summary"]) == summary
        assert list(result["event_kind"].asstr()) == [event["kind"] for event in summary["events"]]


def test_energy_is_in_kilowatt_hours(heatsoak, bench):
    summary = heatsoak.json("run", bench, "--set", "duration=15 s")
    assert summary["it_energy_kWh"] == pytest.approx(24 * 15 / 3600)


def test_a_failure_exits_with_1_and_is_told_in_words(heatsoak, bench):
    text = heatsoak("run", bench, "--set", "require.no_throttle=true", "--no-output", status=1).stdout
    assert "FAIL" in text and "12 throttled, the first at 32 s" in text and "low flow" in text
    assert "Loops" not in text
    assert names_in(heatsoak.folder) == [bench]


@pytest.mark.parametrize("units, limit", [("si", "35 C"), ("us", "95 F")])
def test_the_hall_reads_as_one_page(heatsoak, root, units, limit):
    text = heatsoak("run", root / "scenarios" / "hall-24mw.cfg", "--units", units, "--no-output").stdout
    assert "PASS" in text and "14,400 GPUs" in text and limit in text.replace("°", "")
    assert len(text.splitlines()) < 70 and max(map(len, text.splitlines())) <= 100


@pytest.mark.parametrize("engine", ["netcdf4", "h5netcdf"])
def test_equipment_is_named_and_placed(heatsoak, bench, engine):
    heatsoak("run", bench, "--set", "output.detail=gpu", "--set", "output.interval=3 s")
    with xarray.open_dataset(heatsoak.folder / "bench.h5", engine=engine) as data:
        assert list(data.time) == [*range(0, 40, 3), 40]
        assert list(data.pod) == ["bench[0]", "bench[1]"]
        assert list(data.rack_pod) == [0, 0, 1, 1]
        assert list(data.node_rack) == [node // 3 for node in range(12)]
        assert list(data.gpu_node) == [gpu // 2 for gpu in range(24)]
        assert data.gpu_temperature.dims == ("time", "gpu") and data.gpu_temperature.dtype == np.float32
        assert data.gpu_temperature.sel(time=30).values == pytest.approx([62] * 12 + [62 + 1e4 / 480] * 12, abs=0.2)
        assert all(variable.attrs["units"] and variable.attrs["long_name"] for variable in data.variables.values())


@pytest.mark.parametrize("engine", ["netcdf4", "h5netcdf"])
def test_a_plant_without_events(heatsoak, engine):
    heatsoak.write("a.cfg", 'format = 1; duration = "1 min";'
                   'loops = { cold = { supply = "18 C"; load = "1 MW"; chiller = { }; tank = { }; }; };')
    heatsoak("run", "a.cfg")
    with xarray.open_dataset(heatsoak.folder / "a.h5", engine=engine) as data:
        assert data.sizes["event"] == 0 and "pod" not in data.sizes
        assert data.loop_tank_temperature.dims == ("time", "loop", "layer")
        assert data.loop_tank_temperature.sel(loop="cold").values == pytest.approx(18, abs=0.1)


def test_the_file_says_where_it_came_from(heatsoak, bench):
    text = 'format = 1;\nextends = "bench.cfg";\n'
    heatsoak.write("top.cfg", text)
    summary = heatsoak.json("run", "top.cfg", "--set", "title=Grüße")
    with h5py.File(heatsoak.folder / "top.h5") as result:
        about = dict(result.attrs)
        assert list(result["input_text"].asstr()) == [text, BENCH]
        assert result["input_sha256"].asstr()[1] == hashlib.sha256(BENCH.encode()).hexdigest()
    assert [about[key] for key in ("heatsoak_format", "kind", "status", "title")] == [1, "run", "complete", "Grüße"]
    assert about["heatsoak_version"] in heatsoak("--version").stdout
    assert (about["scenario"], json.loads(about["overrides"])) == (text, ["title=Grüße"])
    heatsoak.write("again.cfg", about["resolved_scenario"])
    assert heatsoak.json("run", "again.cfg")["gpu_peak_C"] == pytest.approx(summary["gpu_peak_C"], abs=1e-9)


def test_identical_runs_give_identical_bytes(heatsoak, bench):
    heatsoak("run", bench, "-o", "a.h5")
    time.sleep(1)  # HDF5's time stamps are in seconds
    heatsoak("run", bench, "-o", "b.h5")
    assert (heatsoak.folder / "a.h5").read_bytes() == (heatsoak.folder / "b.h5").read_bytes()


def test_a_result_that_is_open_keeps_its_data(heatsoak, bench):
    heatsoak("run", bench)
    with h5py.File(heatsoak.folder / "bench.h5") as earlier:
        heatsoak("run", bench, "--set", "duration=5 s")
        assert earlier["time"][-1] == 40


@pytest.mark.parametrize("share", [0, 0.3, 0.7, 0.999])
def test_a_full_disk_leaves_the_earlier_result(heatsoak, bench, share):
    heatsoak("run", bench)
    earlier = (heatsoak.folder / "bench.h5").read_bytes()
    limit = int(share * len(earlier))
    no_leak_check = os.environ | {"LSAN_OPTIONS": "detect_leaks=0"}  # HDF5 leaks a chunk that it fails to write
    done = heatsoak("run", bench, status=3, env=no_leak_check,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit,) * 2))
    assert "bench.h5: File too large" in done.stderr and "HDF5-DIAG" not in done.stderr
    assert (heatsoak.folder / "bench.h5").read_bytes() == earlier
    assert names_in(heatsoak.folder) == [bench, "bench.h5"]


def test_refusals_write_nothing(heatsoak, bench):
    heatsoak.write("top.cfg", 'extends = "bench.cfg";')
    assert "overwrite" in heatsoak.refusal("run", "top.cfg", "-o", bench)
    assert "50 GB" in heatsoak.refusal("run", bench, "--set", "duration=1000 h", "--set", "output.interval=0.001")
    assert "PATH=VALUE" in heatsoak.refusal("run", bench, "--set", "duration")
    assert "duration" in heatsoak.refusal("run", bench, "--set", "duraton=1 s")
    assert names_in(heatsoak.folder) == [bench, "top.cfg"]
    assert (heatsoak.folder / bench).read_text() == BENCH


@pytest.mark.parametrize("earlier, kept_as", [(False, "bench.h5"), (True, "bench.partial.h5")])
def test_ctrl_c_keeps_what_was_simulated(heatsoak, bench, earlier, kept_as):
    if earlier:
        heatsoak.write("bench.h5", "an earlier result")
    words = [heatsoak.path, "run", bench, "--set", "duration=1000 h", "--set", "solver.max_step=0.01 s"]
    with subprocess.Popen(words, cwd=heatsoak.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        while run.poll() is None and not list(heatsoak.folder.glob(".heatsoak-*")):
            time.sleep(0.01)
        time.sleep(0.2)
        run.send_signal(signal.SIGINT)
        message = run.communicate(timeout=60)[1]
    assert run.returncode == 3 and kept_as in message
    assert not earlier or (heatsoak.folder / "bench.h5").read_text() == "an earlier result"
    with xarray.open_dataset(heatsoak.folder / kept_as) as data:
        summary = json.loads(data.attrs["summary"])
        assert data.attrs["status"] == "partial" and not summary["complete"]
        assert data.time[-1] == int(summary["simulated_s"]) and np.isfinite(data.pod_flow).all()
