"""Status columns and clock times in `compare`, on the log of an outage that is worked by hand."""
import json

import pytest
from plant_bench import CHILLER, arguments, event

TWO = CHILLER | {"chiller.count": 2, "chiller.capacity": "0.6 MW", "chiller.restart": "0 s", "chiller.stagger": "0 s"}
MATCH = ("--match", "loop_chillers_running=CH-1", "--match", "loop_chillers_running=CH-2")


def compare(heatsoak, *words, events=(), on="On", off="Off", status=0):
    """The second chiller is off from 23:58:05 to 00:02:05. The model is read each minute, between the changes."""
    rows = [f"2025-07-{21 + (55 + i) // 60} {(23 + (55 + i) // 60) % 24:02}:{(55 + i) % 60:02}:{second:02},"
            f"{on if second == 0 else ''},{off if (3, 5) <= (i, second) < (7, 5) else on}"
            for i in range(12) for second in (0, 5)]
    log = heatsoak.write("log.csv", "\n".join(["Time,CH-1,CH-2", *rows]))
    scenario, *settings = arguments(heatsoak, TWO, *events)
    return heatsoak("compare", scenario, log, *settings, *MATCH, *words, "--json", status=status)


def rmse(done):
    [signal] = json.loads(done.stdout)["signals"]
    return signal["rmse"]


@pytest.mark.parametrize("on, off", [("On", "Off"), ("RUNNING", "STOPPED"), ("true {ok}", "false {ok}"), (1, 0)])
def test_statuses_add_up_and_drive_equipment(heatsoak, on, off):
    assert rmse(compare(heatsoak, on=on, off=off)) == pytest.approx((4 / 12) ** 0.5)
    assert rmse(compare(heatsoak, "--drive", "loops.a.chiller[1]=CH-2", on=on, off=off)) == 0


TRIP = [event(1, "trip", "loops.a.chiller[1]", 240, name="trip")]


@pytest.mark.parametrize("at", ["trip=23:58:05", "events[0]=2025-07-21 23:58:05", "events.trip=11:58:05 PM"])
def test_an_event_is_timed_by_the_clock_of_the_log(heatsoak, at):
    assert rmse(compare(heatsoak, "--at", at, events=TRIP)) == 0


def test_a_time_of_day_may_lie_after_midnight(heatsoak):
    """Tripped from 00:02:05 to 00:06:05, it is wrong at four readings before that and at four within it."""
    assert rmse(compare(heatsoak, "--at", "trip=00:02:05", events=TRIP)) == pytest.approx((8 / 12) ** 0.5)


@pytest.mark.parametrize("at, words", [("trip=12:00", "outside"), ("trip=noon", "not a time"),
                                       ("other=23:58", "other")])
def test_a_time_that_cannot_be_used_is_refused(heatsoak, at, words):
    done = compare(heatsoak, "--at", at, events=TRIP, status=2)
    assert words in done.stdout + done.stderr


def test_a_column_that_is_no_status_cannot_drive_equipment(heatsoak):
    done = compare(heatsoak, "--drive", "loops.a.chiller[1]=CH-2", on=55, status=2)
    assert "must be On or Off" in done.stdout + done.stderr
