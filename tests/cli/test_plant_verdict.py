"""The verdict, the ways in which a run might pass falsely, and the margins."""
import pytest
from plant_bench import BARE, CHILLER, FLOW_M3_S, TANK, WATER_J_M3_K, arguments, change, event, outage, run
from pytest import approx

REQUIRED = {"require.supply_limit": "true"}
JUDGED = TANK | REQUIRED
LOST = "loops.a.chiller[0]"
FANS = REQUIRED | {"supply": "43 C", "limit": "45 C", "dry_cooler.restart": "200 s", "tank.volume": "20 m3"}

POD = """
duration = "30 min";
pods = { p = { loop = "a"; cdu = { supply = "30 C"; }; gpu = { power = "1000 W"; };
               rack = { count = 10; nodes = 10; gpus_per_node = 10; }; }; };
loops = { a = { supply = "18 C"; limit = "20 C"; chiller = { capacity = "1.5 MW"; }; tank = { volume = "20 m3"; }; }; };
"""


def holds(heatsoak, settings, *events, **text):
    summary = heatsoak.json("run", *arguments(heatsoak, settings | {"require.supply_limit": "false"}, *events, **text),
                            "--no-output")
    return summary["loops"]["a"]["first_over_limit_s"] is None


@pytest.mark.parametrize("settings, key, events, verdict", [
    (JUDGED | {"chiller.ramp": "2 min"}, "chiller", [outage()], "pass"),
    (JUDGED | {"tank.volume": "6 m3"}, "chiller", [outage()], "fail"),
    (JUDGED | {"tank.placement": "series", "limit": "23 C", "duration": "2 h"}, "chiller", [outage()], "pass"),
    (JUDGED | {"chiller.count": 3, "chiller.capacity": "0.4 MW", "chiller.stagger": "30 s", "tank.efficiency": 0.6},
     "chiller", [outage()], "pass"),
    (JUDGED | {"duration": "1 h"}, "chiller", [outage(60, 1), outage(900, 1)], "pass"),
    (CHILLER | REQUIRED | {"volume": "100 m3", "mixed_share": 0.5, "limit": "22 C", "duration": "6 h"}, "chiller",
     [outage()], "pass"),
    (JUDGED | {"chiller.count": 2}, "chiller", [event(0, "fail-start", LOST), outage()], "pass"),
    (JUDGED | {"tank.placement": "series", "tank.volume": "25 m3", "limit": "19 C", "volume": "8 m3",
               "chiller.count": 3, "chiller.capacity": "0.6 MW", "chiller.ramp": "2 min", "duration": "2 h"},
     "chiller", [outage(), event(368, "trip", "loops.a.tank", 200)], "fail"),
    (FANS, "dry_cooler", [outage()], "pass")],
    ids=["ramp", "too small", "series", "staggered", "two dips", "no tank", "failed restart", "isolated slug", "fans"])
def test_the_margin_is_how_much_longer_the_restart_could_take(heatsoak, settings, key, events, verdict):
    restart = 240 if key == "chiller" else 200
    margin = run(heatsoak, settings, *events, verdict=verdict).loop["margin_s"]
    assert (margin > 0) == (verdict == "pass")
    assert holds(heatsoak, settings | {f"{key}.restart": restart + margin - 0.5}, *events)
    assert not holds(heatsoak, settings | {f"{key}.restart": restart + margin + 1.5}, *events)


def test_the_margin_holds_under_a_swinging_job(heatsoak):
    text = POD + 'jobs = { j = { on = "pods.p"; step = "20 s"; comm_power = 0.5; }; };'
    margin = run(heatsoak, REQUIRED, outage(), text=text, verdict="pass").loop["margin_s"]
    assert holds(heatsoak, {"chiller.restart": 240 + margin - 1}, outage(), text=text)
    assert not holds(heatsoak, {"chiller.restart": 240 + margin + 2}, outage(), text=text)


def test_there_is_no_time_to_spare_where_no_restart_is_awaited(heatsoak):
    loop = run(heatsoak, JUDGED | {"chiller.count": 2}, event(60, "trip", LOST), verdict="pass").loop
    assert loop["margin_s"] is None and loop["ride_through_s"] > 0.8 * 20 / FLOW_M3_S


def test_a_standby_that_is_called_meanwhile_lengthens_the_time_to_spare(heatsoak):
    """One of two duty chillers is tripped for a while, and the small standby then carries part of its load."""
    text = BARE.replace("pump =", 'chiller = ({ count = 2; capacity = "0.6 MW"; }, { capacity = "0.25 MW"; }); pump =')
    settings, fault = REQUIRED | {"tank.volume": "6 m3", "duration": "3 h"}, event(60, "trip", LOST, 30)
    margin = run(heatsoak, settings, fault, text=text, verdict="pass").loop["margin_s"]
    assert holds(heatsoak, settings | {"chiller[0].restart": 240 + margin - 0.5}, fault, text=text)
    assert not holds(heatsoak, settings | {"chiller[0].restart": 240 + 1.002 * margin + 1.5}, fault, text=text)


@pytest.mark.parametrize("volume", [20, 400])
def test_margins_by_hand(heatsoak, volume):
    """A tenth of the rise is at the limit, so the ride-through is the efficiency's share of a turnover."""
    loop = run(heatsoak, JUDGED | {"limit": "19 C", "volume": "1 L", "tank.volume": f"{volume} m3"}, outage(),
               verdict="pass").loop
    ride = 0.8 * volume / FLOW_M3_S
    assert (loop["cooling_lost_s"], loop["cooling_back_s"], loop["hand_time_s"]) == (60, 330, 270)
    assert loop["ride_through_s"] == approx(ride, rel=0.02) and loop["margin_s"] == approx(ride - 270, abs=0.02 * ride)
    assert loop["margin_K"] == approx(1, abs=0.01)
    assert loop["hand_volume_m3"] == approx(270 * FLOW_M3_S / 0.8, rel=1e-3)


def test_no_margin_is_given_where_no_restart_would_do(heatsoak):
    loop = run(heatsoak, CHILLER | REQUIRED, outage(), verdict="fail").loop
    assert loop["margin_s"] is None and loop["ride_through_s"] == approx(loop["first_over_limit_s"] - 60, abs=0.5)


@pytest.mark.parametrize("fault", [event(320, "trip", LOST), change(1200, "loops.a.supply", "21 C")],
                         ids=["a trip before the restart", "a warm set point after it"])
def test_a_quicker_restart_is_not_said_to_cure_a_later_fault(heatsoak, fault):
    assert not holds(heatsoak, JUDGED | {"chiller.restart": 0}, outage(), fault)
    assert run(heatsoak, JUDGED, outage(), fault, verdict="fail").loop["margin_s"] is None


def test_a_loop_that_can_do_without_its_chillers_has_unlimited_time(heatsoak):
    trimmed = CHILLER | REQUIRED | {"supply": "38 C", "limit": "45 C", "dry_cooler.feed": "ups"}
    assert heatsoak("run", *arguments(heatsoak, trimmed, outage()), "--no-output").stdout.count("unlimited") == 2


@pytest.mark.parametrize("volume, limiting", [(15, "b"), (30, "a")])
def test_the_limiting_loop_has_the_least_time_in_hand(heatsoak, volume, limiting):
    other = {f"loops.b.{key}": value for key, value in
             (TANK | {"supply": "18 C", "limit": "20.5 C", "load": "1 MW", "tank.volume": f"{volume} m3"}).items()}
    assert run(heatsoak, JUDGED | other, outage(), verdict="pass").summary["limiting_loop"] == limiting


def test_a_cold_supply_that_does_not_flow_is_no_pass(heatsoak):
    result = run(heatsoak, JUDGED | {"pump.coast_down": 0, "volume": "20 m3", "duration": "5 min"},
                 event(60, "trip", "loops.a.pump[0]"), verdict="fail")
    assert result.loop["supply_peak_C"] == approx(18) and "starved of flow" in result.reasons
    assert result.loop["first_starved_s"] == approx(60 + 2 * 2 * WATER_J_M3_K / 1e6, abs=0.1)


def test_a_pump_changeover_is_ridden_through(heatsoak):
    run(heatsoak, JUDGED | {"pump.standby": 1, "volume": "20 m3"}, event(60, "trip", "loops.a.pump[0]"), verdict="pass")


@pytest.mark.parametrize("settings, fault, reason", [
    (JUDGED | {"duration": "5 min"}, outage(), "tank was still draining"),
    (JUDGED | {"chiller.capacity": "1.001 MW"}, change(60, "loops.a.load", "1.01 MW"), "tank was still draining"),
    (CHILLER | REQUIRED | {"volume": "20 m3"}, event(1799, "trip", LOST), "not carrying the load"),
    (CHILLER | REQUIRED | {"volume": "20 m3"}, event(1700, "trip", LOST, 1), "not carrying the load"),
    (CHILLER | REQUIRED | {"volume": "40 m3", "chiller.restart": "60 s"}, outage(1500, 1), "on its way"),
    (JUDGED | {"tank.placement": "series", "tank.volume": "100 m3", "tank.efficiency": 0.95, "limit": "18.5 C"},
     outage(), "on its way"),
    (JUDGED | {"chiller.feed": "ups", "power.generator_start": "1 h"}, outage(1500), "UPS was still draining"),
    (JUDGED | {"volume": "40 m3"}, change(1500, "loops.a.load", "1.6 MW"), "had yet to reach it"),
    (CHILLER | REQUIRED | {"limit": "90 C"}, change(60, "loops.a.load", "1.51 MW"), "still climbing")])
def test_a_run_that_ends_too_early_is_inconclusive(heatsoak, settings, fault, reason):
    assert reason in run(heatsoak, settings, fault, verdict="inconclusive").reasons


def test_a_late_rise_in_load_that_the_chillers_can_carry_is_a_pass(heatsoak):
    run(heatsoak, JUDGED | {"volume": "40 m3"}, change(1500, "loops.a.load", "1.4 MW"), verdict="pass")


def test_a_new_balance_under_the_limit_is_a_pass(heatsoak):
    result = run(heatsoak, REQUIRED | {"supply": "41 C", "limit": "45 C", "dry_cooler.approach": "6 K"},
                 change(60, "site.dry_bulb", "37 C"), verdict="pass")
    assert result.loop["margin_K"] == approx(2, abs=0.1)


def test_losing_the_it_load_is_no_pass_and_has_no_margins(heatsoak):
    result = run(heatsoak, JUDGED | {"power.ups_runtime": "10 s"}, outage(), verdict="fail")
    assert "The IT load lost its power at 70 s" in result.reasons
    assert [result.loop[key] for key in ("margin_s", "ride_through_s", "cooling_back_s", "ready_s")] == [None] * 4
    assert "cooling_back" not in [entry["kind"] for entry in result.summary["events"]]


def test_a_limit_that_held_because_gpus_gave_way_says_so(heatsoak):
    result = run(heatsoak, REQUIRED | {"duration": "2 h", "output.interval": "1 min", "limit": "80 C"},
                 event(60, "trip", "loops.a.pump[0]", 600), text=POD, verdict="pass")
    assert "only with less heat to carry, because GPUs" in result.reasons


def test_a_loop_that_ends_without_flow_is_inconclusive(heatsoak):
    result = run(heatsoak, REQUIRED, event(60, "trip", "loops.a.pump[0]"), text=POD, verdict="inconclusive")
    assert "nothing flowed" in result.reasons


@pytest.mark.parametrize("settings, reason", [
    ({"require.no_throttle": "true", "pods.p.gpu.throttle": "40 C"}, "GPUs throttled"),
    ({"require.no_throttle": "true", "pods.p.gpu.throttle": "40 C", "pods.p.gpu.protection": "false"}, "switched off"),
    ({"require.gpu_limit": "40 C"}, "limit on GPU temperature"),
    ({"require.rack_limits": "true", "pods.p.rack.return_limit": "35 C"}, "supply or return limit")])
def test_requirements_on_pods(heatsoak, settings, reason):
    assert reason in run(heatsoak, settings | {"duration": "1 min"}, text=POD, verdict="fail").reasons


@pytest.mark.parametrize("window, verdict", [(60, "fail"), (600, "pass")])
def test_the_rate_of_rise_is_taken_over_its_window(heatsoak, window, verdict):
    result = run(heatsoak, CHILLER | {"require.rise_rate": "0.5 K/min", "require.rise_window": window, "volume": "1 L",
                                      "solver.tolerance": "0.01 K"},
                 change(60, "loops.a.supply", "22 C", over=240), verdict=verdict)
    assert result.loop["rise_rate_K_s"] == approx(min(1 / 60, 4 / window), rel=0.015)


@pytest.mark.parametrize("requirement", [{"require.no_throttle": "true"}, {"require.gpu_limit": "80 C"},
                                         {"require.room_limit": "true"}, {"require.rack_limits": "true"}])
def test_a_requirement_that_could_not_fail_is_refused(heatsoak, requirement):
    assert "require" in heatsoak.refusal("run", *arguments(heatsoak, CHILLER | requirement))


def test_a_loop_without_a_limit_is_said_to_be_unjudged(heatsoak):
    other = {"loops.b.supply": "18 C", "loops.b.load": "1 MW", "loops.b.chiller.count": 1}
    assert "loops.b has no `limit`" in run(heatsoak, JUDGED | other, verdict="pass").warnings


def test_a_loop_on_an_economiser_waits_for_the_fans_of_its_plant(heatsoak):
    text = BARE + 'plants = { t = { supply = "30 C"; tower = { restart = "100 s"; }; }; };'
    cooled = REQUIRED | {"supply": "32 C", "limit": "34 C", "plant": "t", "economiser.approach": "1 K",
                         "tank.volume": "20 m3", "duration": "3 h", "output.interval": "1 min"}
    margin = run(heatsoak, cooled, outage(), text=text, verdict="pass").loop["margin_s"]
    assert holds(heatsoak, cooled | {"plants.t.tower.restart": 100 + margin - 0.5}, outage(), text=text)
    assert not holds(heatsoak, cooled | {"plants.t.tower.restart": 100 + margin + 1.5}, outage(), text=text)


def test_a_gap_that_no_restart_ends_has_no_margin_in_time(heatsoak):
    fault = event(60, "trip", "loops.a.pump[0]", 10)
    text = heatsoak("run", *arguments(heatsoak, JUDGED | {"volume": "100 m3"}, fault), "--no-output").stdout
    assert "carries the load again" in text and "time to spare" not in text


def test_a_large_hall_has_the_margin_that_its_scattered_gpus_really_give(heatsoak, root):
    """Its search leaves out the scatter, so the answer is tried on the hall as it is."""
    hall = [root / "scenarios" / "hall-24mw.cfg", "--no-output", "--set", "pods.main.gpu.scatter=0.03",
            "--set", "loops.warm.chiller.restart=240 s"]
    margin_s = heatsoak.json("run", *hall)["loops"]["warm"]["margin_s"]
    for share, holds in ((0.98, True), (1.02, False)):
        later = heatsoak.json("run", *hall, "--set", f"loops.warm.chiller.restart={240 + share * margin_s} s",
                              status=0 if holds else 1)
        assert (later["loops"]["warm"]["margin_K"] >= 0) == holds


def test_a_few_scattered_gpus_keep_their_margin_beside_a_large_hall(heatsoak):
    """The large pods are on water of their own, so their number can make no difference to the loop."""
    heatsoak.write("s.cfg", """
        duration = "10 min"; seed = 7;
        pods = {
          small = { loop = "a"; rack = { count = 1; nodes = 2; gpus_per_node = 2; power = "2.8 kW"; capture = 1; };
                    gpu = { power = "700 W"; scatter = 0.1; }; };
          large = { facility = { supply = "25 C"; }; rack = { count = 8; nodes = 18; gpus_per_node = 4; };
                    gpu = { power = "700 W"; scatter = 0.01; }; }; };
        loops = { a = { supply = "25 C"; limit = "30 C"; volume = "100 L"; chiller = { capacity = "10 kW"; }; }; };
        events = ( { at = "60 s"; do = "trip"; target = "utility"; } );""")
    few, many, smooth = (
        heatsoak.json("run", "s.cfg", "--no-output", "--set", change)["loops"]["a"]["ride_through_s"]
        for change in ("pods.large.count=1", "pods.large.count=8", "pods.small.gpu.scatter=0"))
    assert many == approx(few, abs=1)
    assert smooth != approx(few, abs=5)
