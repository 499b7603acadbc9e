"""What every command that writes leaves behind when the disk, the process or the user's choice of name fails it."""
import ctypes
import hashlib
import json
import os
import re
import resource
import signal
import subprocess
import time

import h5py
import numpy as np
import pytest

TITLE = "A hall. " * 256  # so that half of any output leaves room for the kilobyte that LLVM's OpenMP writes
FILES = {
    "site.cfg": f'extends = "parts/base.cfg"; title = "{TITLE}"; site = {{ weather = "air.csv"; }};',
    "parts/base.cfg": """
        duration = "20 s"; year = { duration = "3 h"; };
        pods = { main = { loop = "warm"; rack = { nodes = 2; }; }; };
        loops = { @include "loop.cfg" };
        jobs = { train = { on = "pods.main"; trace = "trace.csv"; }; };
        events = ({ at = "2 s"; do = "trip"; target = "loops.warm.chiller[*]"; for = "5 s"; },
                  { do = "follow"; target = "loops.warm.other_load"; file = "load.csv"; });""",
    "parts/loop.cfg": """warm = { supply = "25 C"; limit = "30 C"; other_load = "1 kW"; chiller = { count = 1; };
                                  tank = { volume = "1 m3"; cells = 20; }; };""",
    "parts/trace.csv": "time_s,power_W\n0,500\n3600,700\n",
    "parts/load.csv": "time_s,load_kW\n0,1\n20,0.5\n",
    "air.csv": "time,dry_bulb_C\n" + "".join(f"2024-07-01 {hour:02}:00,20\n" for hour in range(6)),
    "other-air.csv": "time,dry_bulb_C\n" + "".join(f"2024-07-01 {hour:02}:00,30\n" for hour in range(6)),
    "log.csv": "time_s,loop_return_temperature_C\n" + "".join(f"{second},34\n" for second in range(10)),
    "cases.csv": "site.weather\nother-air.csv\n",
}
NAMED = ["site.cfg", "parts/base.cfg", "parts/loop.cfg", "parts/trace.csv", "parts/load.csv", "air.csv"]
SWEEP = ["sweep", "site.cfg", "--vary", "site.weather=air.csv,other-air.csv"]
SIZE = ["size", "site.cfg", "--set", "require.supply_limit=true"]
FIT = ["fit", "site.cfg", "log.csv", "--vary", "loops.warm.delta_t=5K:20K"]

# Each command line, up to the name of its output, and the files that it depends on.
WRITERS = {
    "run": (["run", "site.cfg", "-o"], NAMED),
    "size": ([*SIZE, "-o"], NAMED),
    "year": (["year", "site.cfg", "--weather", "other-air.csv", "-o"], [*NAMED, "other-air.csv"]),
    "sweep": ([*SWEEP, "-o"], [*NAMED, "other-air.csv"]),
    "listed sweep": (["sweep", "site.cfg", "--cases", "cases.csv", "-o"], ["cases.csv", "other-air.csv"]),
    "fit": ([*FIT, "-o"], [*NAMED, "log.csv"]),
    "compare": (["compare", "site.cfg", "log.csv", "--report"], [*NAMED, "log.csv"]),
    "merge": (["merge", "0.h5", "1.h5", "-o"], ["0.h5", "1.h5"]),
    "export": (["export", "0.h5", "-o"], ["0.h5"]),
    "report": (["report", "0.h5", "-o"], ["0.h5"]),
    "starve": (["starve", "-o"], []),
}
FURTHER_OUTPUTS = {
    "run --report": (["run", "site.cfg", "--set", "site.weather=other-air.csv", "--report"],
                     ["air.csv", "other-air.csv"]),
    "size --report": ([*SIZE, "--report"], ["parts/trace.csv"]),
    "year --report": (["year", "site.cfg", "--report"], ["parts/load.csv"]),
    "sweep --report": ([*SWEEP, "--report"], ["other-air.csv"]),
    "sweep --case": ([*SWEEP, "--case", "0", "-o"], ["other-air.csv"]),
    "fit --report": ([*FIT, "--report"], ["air.csv", "log.csv"]),
    "merge --report": (["merge", "0.h5", "1.h5", "-o", "all.h5", "--report"], ["1.h5"]),
}
EARLIER = b"an earlier result"
ENDLESS = ["--set", "duration=1000 h", "--set", "solver.max_step=0.01 s"]
PR_CAPBSET_DROP, CAP_DAC_OVERRIDE = 24, 1


def lay_out(heatsoak, words=()):
    (heatsoak.folder / "parts").mkdir()
    for name, text in FILES.items():
        heatsoak.write(name, text)
    for shard in range(2):
        if f"{shard}.h5" in words:
            heatsoak(*SWEEP, "--shard", f"{shard}/2", "-o", f"{shard}.h5")


def contents(heatsoak):
    """A sweep's journal is left out: it is there to be resumed from."""
    return {path: path.read_bytes() for path in heatsoak.folder.rglob("*")
            if path.is_file() and path.suffix != ".journal"}


@pytest.mark.parametrize("name", [name for name, (_, inputs) in (WRITERS | FURTHER_OUTPUTS).items() if inputs])
def test_no_input_is_overwritten(heatsoak, name):
    words, inputs = (WRITERS | FURTHER_OUTPUTS)[name]
    lay_out(heatsoak, words)
    (heatsoak.folder / "soft").symlink_to(inputs[-1])
    os.link(heatsoak.folder / inputs[0], heatsoak.folder / "hard")
    before = contents(heatsoak)
    for output in [*(f"parts/../{path}" for path in inputs), "soft", "hard"]:
        assert "would overwrite the input" in heatsoak.refusal(*words, output), output
    assert contents(heatsoak) == before


@pytest.mark.parametrize("name", WRITERS)
def test_a_full_disk_leaves_the_earlier_file(heatsoak, name):
    words = WRITERS[name][0]
    lay_out(heatsoak, words)
    subprocess.run([heatsoak.path, *words, "out"], cwd=heatsoak.folder, capture_output=True, check=False)
    size = (heatsoak.folder / "out").stat().st_size
    heatsoak.write("out", EARLIER)
    before = contents(heatsoak)
    no_leak_check = os.environ | {"LSAN_OPTIONS": "detect_leaks=0"}  # HDF5 leaks a chunk that it fails to write
    for room in size // 2, size - 1:
        done = heatsoak(*words, "out", status=3, env=no_leak_check,
                        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
        assert "File too large" in done.stderr
        assert contents(heatsoak) == before


def obey_permissions():
    """Root gives up its right to ignore them. For other users this fails, harmlessly."""
    ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, 0, 0, 0)


@pytest.mark.parametrize("name", WRITERS)
def test_an_unwritable_folder_is_named_and_left_alone(heatsoak, name):
    words = WRITERS[name][0]
    lay_out(heatsoak, words)
    heatsoak.write("parts/out", EARLIER)
    (heatsoak.folder / "parts").chmod(0o555)
    if subprocess.run(["test", "-w", heatsoak.folder / "parts"], preexec_fn=obey_permissions).returncode == 0:
        pytest.skip("this user can write anywhere")
    before = contents(heatsoak)
    message = heatsoak(*words, "parts/out", status=3, preexec_fn=obey_permissions).stderr
    assert "parts/out" in message and "Permission denied" in message
    assert contents(heatsoak) == before


def stopped(heatsoak, signal_number, words, is_under_way):
    """Return the exit status and the messages of a command that gets the signal in mid-work."""
    with subprocess.Popen([heatsoak.path, *words], cwd=heatsoak.folder, stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not is_under_way(process):
            time.sleep(0.005)
        process.send_signal(signal_number)
        messages = process.communicate(timeout=60)[1]
    return process.returncode, messages


def is_writing(process):
    return any(path.startswith(".heatsoak-") for path in os.listdir(f"/proc/{process.pid}/cwd"))


def catches_ctrl_c(process):
    with open(f"/proc/{process.pid}/status") as status:
        caught = next(int(line.split()[1], 16) for line in status if line.startswith("SigCgt"))
    return caught >> (signal.SIGINT - 1) & 1


def test_a_killed_run_leaves_nothing_that_passes_for_a_result(heatsoak):
    lay_out(heatsoak)
    heatsoak.write("site.h5", EARLIER)
    before = contents(heatsoak)

    def has_written_rows(_):
        return any(path.stat().st_size > 20000 for path in heatsoak.folder.glob(".heatsoak-*"))

    words = ["run", "site.cfg", *ENDLESS, "--set", "output.interval=0.1 s"]
    assert stopped(heatsoak, signal.SIGKILL, words, has_written_rows)[0] == -signal.SIGKILL
    (remnant,) = heatsoak.folder.glob(".heatsoak-*.tmp")
    assert "damaged or incomplete" in heatsoak.refusal("inspect", remnant)
    remnant.unlink()
    assert contents(heatsoak) == before


def test_a_partial_result_replaces_no_earlier_one(heatsoak):
    lay_out(heatsoak)
    earlier = [heatsoak.write(name, EARLIER) for name in ("site.h5", "site.partial.h5")]
    status, messages = stopped(heatsoak, signal.SIGTERM, ["run", "site.cfg", *ENDLESS], is_writing)
    assert status == 3 and "site.partial-2.h5" in messages
    assert heatsoak.json("inspect", "site.partial-2.h5")["status"] == "partial"
    assert [path.read_bytes() for path in earlier] == [EARLIER] * 2


@pytest.mark.parametrize("words, moment, whole", [
    (["--set", "year.duration=1000 d", "--set", "year.max_step=1 s"], catches_ctrl_c, False),
    (["--every", "1 h", "--set", "duration=10 min", "--set", "solver.max_step=0.01 s"], is_writing, True)])
def test_ctrl_c_keeps_the_hours_of_a_year(heatsoak, words, moment, whole):
    lay_out(heatsoak)
    words = ["year", "site.cfg", "--weather", "miami", *words]
    status, messages = stopped(heatsoak, signal.SIGINT, words, moment)
    assert status == 3 and "site.year.h5 holds the work so far" in messages
    with h5py.File(heatsoak.folder / "site.year.h5") as result:
        summary = json.loads(result.attrs["summary"])
        assert result.attrs["status"] == "partial" and not summary["complete"]
        assert result["time"][-1] == summary["simulated_s"] == np.nansum(result["month_length"])
        assert summary["simulated_s"] == 3 * 3600 if whole else 3600 <= summary["simulated_s"] < 1000 * 86400
    heatsoak("report", "site.year.h5")


@pytest.mark.parametrize("words", [[*SIZE, *ENDLESS], ["sweep", "site.cfg", "--failures", "1", *ENDLESS],
                                   [*SWEEP, "--year", "--set", "year.duration=1000 d", "--set", "year.max_step=1 s"]])
def test_ctrl_c_before_there_is_an_answer_writes_nothing(heatsoak, words):
    lay_out(heatsoak)
    heatsoak.write("out", EARLIER)
    before = contents(heatsoak)
    status, messages = stopped(heatsoak, signal.SIGINT, [*words, "-o", "out"], catches_ctrl_c)
    assert status == 3 and "interrupted" in messages and "are kept" not in messages
    assert contents(heatsoak) == before


def processor_s(process):
    with open(f"/proc/{process.pid}/stat") as status:
        return int(status.read().rsplit(")", 1)[1].split()[11]) / os.sysconf("SC_CLK_TCK")


@pytest.mark.parametrize("words, kept", [
    ([*SIZE, "--quick", "--set", "duration=10 min", "--set", "events[0].for=2 min", "--set", "solver.max_step=0.1 s"],
     r"loops.warm.tank.volume passed at \d"),
    ([*FIT, "--vary", "loops.warm.volume=10L:1m3", "--set", "solver.max_step=0.005 s"],
     r"the best fit so far has loops.warm.delta_t = \d.*, loops.warm.volume = \d")])
def test_ctrl_c_tells_what_a_search_had_found(heatsoak, words, kept):
    lay_out(heatsoak)
    words = [*words, "--threads", "1"]
    before_s = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    subprocess.run([heatsoak.path, *words], cwd=heatsoak.folder, capture_output=True)
    half_s = (resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before_s) / 2
    status, messages = stopped(heatsoak, signal.SIGINT, words, lambda process: processor_s(process) > half_s)
    assert status == 3 and re.search(kept, messages), messages


def test_a_result_that_python_has_locked_can_be_read_and_replaced(heatsoak):
    lay_out(heatsoak)
    heatsoak("run", "site.cfg")
    with h5py.File(heatsoak.folder / "site.h5") as earlier:
        assert heatsoak("export", "site.h5", "--column", "it_power").stdout.count("\n") == 22
        heatsoak("run", "site.cfg", "--set", "duration=10 s")
        assert list(earlier["time"]) == list(range(21))
    assert heatsoak.json("inspect", "site.h5")["dimensions"]["time"] == 11


@pytest.fixture
def result(heatsoak):
    lay_out(heatsoak)
    heatsoak("run", "site.cfg")
    return heatsoak.folder / "site.h5"


def split_seal(path):
    data, _, digest = path.read_bytes().rpartition(b"\nheatsoak sha256 ")
    return bytearray(data), digest.decode()


def test_a_changed_number_or_letter_is_noticed(heatsoak, result):
    data, digest = split_seal(result)
    assert digest == hashlib.sha256(data).hexdigest() + "\n"
    sound = result.read_bytes()
    for offset in sound.index(np.arange(21.0).tobytes()) + 15, sound.index(b'"energy_residual"') + 1:
        result.write_bytes(sound[:offset] + bytes([sound[offset] ^ 1]) + sound[offset + 1:])
        for command in "inspect", "export", "report":
            assert "is damaged" in heatsoak.refusal(command, result)


def test_a_result_that_was_edited_in_python_still_opens(heatsoak, result):
    with h5py.File(result, "r+") as file:
        file["it_power"][:] = 7
    assert b"heatsoak sha256" not in result.read_bytes()
    assert heatsoak("export", result, "--column", "it_power").stdout.endswith("\n20,7\n")


def test_a_crash_inside_hdf5_becomes_a_refusal(heatsoak, result):
    """The index says that a chunk with a checksum is shorter than the checksum, and HDF5 1.10 reads past its end."""
    with h5py.File(result, "r+") as file:
        labels = {name: file["it_power"].attrs[name] for name in ("units", "long_name")}
        file["it_power"].dims[0].detach_scale(file["time"])
        del file["it_power"]
        power = file.create_dataset("it_power", (21,), "f8", chunks=(21,), fletcher32=True)
        power.attrs.update(labels)
        power.dims[0].attach_scale(file["time"])
        power.id.write_direct_chunk((0,), b"\0")
    assert "is damaged" in heatsoak("export", result, "--column", "it_power", status=2).stderr
