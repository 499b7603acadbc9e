"""A sweep done in parts: resumed after an interruption, or sharded and merged."""
import contextlib
import os
import pty
import re
import resource
import signal
import subprocess
import time

import pytest
from study_bench import PLANT, RESTART, VOLUME

SMALL = "sweep", "a.cfg", "--vary", f"{RESTART}=uniform(2min,8min)", "--samples", 5, "--failures", 1, \
    "--record", "loop_tank_charge", "--set", "output.interval=1min"
# Long enough to be caught in the act.
LONG = "sweep", "a.cfg", "--vary", f"{VOLUME}=3m3:12m3:{400 if os.environ.get('HEATSOAK_SANITIZE') == '1' else 2000}"


@pytest.fixture(autouse=True)
def scenario(heatsoak):
    heatsoak.write("a.cfg", PLANT)


def contents(heatsoak, name):
    return (heatsoak.folder / name).read_bytes()


def with_room_for(size):
    """To the program, a limit on the size of a file is a full disk."""
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
            "env": os.environ | {"LSAN_OPTIONS": "detect_leaks=0"}}  # HDF5 leaks a chunk that it fails to write


@contextlib.contextmanager
def stopped_at_work(heatsoak, stderr=subprocess.PIPE):
    """The long sweep, held still once it has added some cases to its journal."""
    journal = heatsoak.folder / "a.sweep.h5.journal"
    wanted = 10000 + (journal.stat().st_size if journal.exists() else 0)
    with subprocess.Popen([heatsoak.path, *LONG, "-j1"], cwd=heatsoak.folder, stdout=subprocess.DEVNULL,
                          stderr=stderr, encoding="utf-8", env=os.environ | {"TERM": "xterm"}) as process:
        try:
            while not (journal.exists() and journal.stat().st_size > wanted):
                assert process.poll() is None
                time.sleep(0.001)
            process.send_signal(signal.SIGSTOP)
            yield process
        finally:
            process.kill()


def number_after(words, text):
    return int(re.search(words + r" (\d+) of", text)[1])


def test_no_interruption_loses_work_or_changes_the_result(heatsoak):
    after_full_disk = number_after(";", heatsoak(*LONG, "-j1", status=3, **with_room_for(30000)).stderr)
    assert after_full_disk > 0

    with stopped_at_work(heatsoak) as process:
        assert "another process is working" in heatsoak(*LONG, status=3).stderr
        process.send_signal(signal.SIGINT)
        process.send_signal(signal.SIGCONT)
        said = process.communicate()[1]
    assert process.returncode == 3 and number_after("Resuming:", said) == after_full_disk
    after_interrupt = number_after("interrupted;", said)
    assert after_interrupt > after_full_disk

    with stopped_at_work(heatsoak):
        pass  # which kills it
    with open(heatsoak.folder / "a.sweep.h5.journal", "ab") as journal:
        journal.write(b"half a record" * 9)
    assert not (heatsoak.folder / "a.sweep.h5").exists()

    assert number_after("Resuming:", heatsoak(*LONG).stderr) > after_interrupt
    heatsoak(*LONG, "-o", "whole.h5")
    assert contents(heatsoak, "a.sweep.h5") == contents(heatsoak, "whole.h5")
    assert sorted(path.name for path in heatsoak.folder.iterdir()) == ["a.cfg", "a.sweep.h5", "whole.h5"]


def test_a_terminal_shows_progress_and_the_time_left(heatsoak):
    screen, terminal = pty.openpty()
    with open(screen, "rb", buffering=0) as shown, stopped_at_work(heatsoak, terminal) as process:
        os.close(terminal)
        time.sleep(1)  # the bar appears only once the work proves long
        process.send_signal(signal.SIGCONT)
        text = b""
        while b" left" not in text:
            text += shown.read(1000)
    assert re.search(rb"Sweeping \[#* +\] +\d+ %", text)


def test_a_disk_that_fills_at_the_end_keeps_every_case_and_the_earlier_result(heatsoak):
    heatsoak.write("a.sweep.h5", "earlier")
    assert "40 of 40 cases are kept" in heatsoak(*SMALL, status=3, **with_room_for(50000)).stderr
    assert contents(heatsoak, "a.sweep.h5") == b"earlier"
    assert "Resuming: 40 of 40" in heatsoak(*SMALL).stderr


def test_a_changed_sweep_is_not_mixed_in(heatsoak):
    heatsoak(*SMALL, status=3, **with_room_for(10000))
    assert "different sweep" in heatsoak.refusal(*SMALL, "--set", "loops.a.load=1.1MW")
    heatsoak.write("a.cfg", PLANT.replace("12 m3", "13 m3"))
    assert "different sweep" in heatsoak.refusal(*SMALL)
    heatsoak.write("a.cfg", "# A comment, and another unit\n" + PLANT.replace("20 min", "1200 s"))
    assert "Resuming" in heatsoak(*SMALL, status=3, **with_room_for(10000)).stderr
    assert "Resuming" not in heatsoak(*SMALL, "--set", "loops.a.load=1.1MW", "--fresh").stderr


def test_a_changed_data_file_is_noticed(heatsoak):
    words = "sweep", "a.cfg", "--cases", "cases.csv", "--samples", 30
    heatsoak.write("cases.csv", f"{VOLUME}\n9 m3\n")
    heatsoak(*words, status=3, **with_room_for(10000))
    heatsoak.write("cases.csv", f"{VOLUME}\n8 m3\n")
    assert "different sweep" in heatsoak.refusal(*words)


def shard(heatsoak, index, count=3):
    heatsoak(*SMALL, "--shard", f"{index}/{count}")
    return f"a.sweep.{index}of{count}.h5"


def test_merged_shards_are_the_whole_sweep(heatsoak):
    merged = heatsoak.json("merge", *(shard(heatsoak, index) for index in (2, 0, 1)), "-o", "merged.h5")
    assert merged == heatsoak.json(*SMALL) and merged["ranking"] and merged["statistics"]
    assert contents(heatsoak, "merged.h5") == contents(heatsoak, "a.sweep.h5")


def test_merge_names_what_is_wrong(heatsoak):
    first, halves = shard(heatsoak, 0), shard(heatsoak, 1, 2)
    heatsoak.write("copy.h5", contents(heatsoak, first))
    heatsoak(*SMALL, "--shard", "1/3", "--set", "seed=1", "-o", "other.h5")
    said = heatsoak.refusal("merge", "other.h5", first, "copy.h5", halves, "-o", "merged.h5")
    assert "missing: shard [1-2] of 3" in said
    assert f"duplicate: {first} and copy.h5" in said
    assert "foreign: other.h5 is of a different sweep" in said and f"foreign: {halves} is one of 2 shards" in said
    heatsoak("run", "a.cfg")
    assert "not of a sweep" in heatsoak.refusal("merge", first, "a.h5", "-o", "merged.h5")
    assert not list(heatsoak.folder.glob("merged*"))


def test_a_finished_shard_is_neither_redone_nor_overwritten(heatsoak):
    first = shard(heatsoak, 0)
    before = contents(heatsoak, first)
    assert "Resuming: 13 of 13" in heatsoak(*SMALL, "--shard", "0/3").stderr
    assert "holds shard 0" in heatsoak.refusal(*SMALL, "--shard", "1/3", "-o", first)
    assert contents(heatsoak, first) == before
