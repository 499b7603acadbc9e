"""Switchboards: what is on each, transfer switches, generators' steps and rated UPSs."""
import pod_bench
import pytest
from plant_bench import BARE, FLOW_M3_S, TANK, arguments, change, event, outage, run
from pytest import approx

BOARDS = BARE + 'power = { boards = { A = { }; B = { }; }; };'
CHAIN = BARE + 'power = { boards = { A = { }; B = { }; M = { fed_from = "A"; }; N = { fed_from = "M"; }; }; };'
A_B, B_A = '("A", "B")', '("B", "A")'
ON_A = TANK | {"board": "A", "pump.board": "A", "tank.board": "A", "chiller.board": "A"}
ON_B = {path: "B" if value == "A" else value for path, value in ON_A.items()}
CHILLER_ON_A = ON_B | {"chiller.board": "A"}
DEAD_A = event(60, "trip", "power.boards.A")
UTILITY, GENERATOR, BATTERY, DEAD = range(4)


def on_boards(heatsoak, settings, *events, text=BOARDS, verdict="none"):
    return run(heatsoak, settings, *events, text=text, verdict=verdict)


def test_units_take_their_boards_in_turn_and_each_board_has_its_generator(heatsoak):
    four = {"chiller.count": 4, "chiller.capacity": "0.3 MW", "chiller.board": A_B, "power.generator_start": "20 s",
            "power.boards.B.generator_start": "50 s"}
    result = on_boards(heatsoak, ON_A | four, outage())
    assert [result.times("chiller_start", f"chiller[{i}]") for i in range(4)] == [[320], [350], [320], [350]]
    assert result.each("board_supply", 100) == [GENERATOR, BATTERY]


@pytest.mark.parametrize("part, supply, starts", [("", DEAD, [660 + 240]), (".utility", GENERATOR, [90 + 240])])
def test_a_dead_bus_has_no_generator_and_no_ups(heatsoak, part, supply, starts):
    result = on_boards(heatsoak, CHILLER_ON_A, event(60, "trip", "power.boards.A" + part, 600))
    assert result.each("board_supply", 200) == [supply, UTILITY]
    assert result.times("chiller_start") == starts
    assert result.summary["first_power_loss_s"] is None


def test_a_fault_of_one_boards_generator_or_ups_leaves_the_others(heatsoak):
    for part, at, supplies in ("generator", 700, [DEAD, GENERATOR]), ("ups", 70, [DEAD, BATTERY]):
        result = on_boards(heatsoak, CHILLER_ON_A, event(0, "trip", f"power.boards.A.{part}"), outage())
        assert result.each("board_supply", at) == supplies


def test_mending_a_board_does_not_end_an_outage(heatsoak):
    result = on_boards(heatsoak, CHILLER_ON_A, outage(10, 600), DEAD_A, event(100, "restore", "power.boards.A"))
    assert result.each("board_supply", 200) == [GENERATOR, GENERATOR]
    assert result.times("utility_back", "boards.A") == [610]


@pytest.mark.parametrize("transfer, trips, starts", [("0 s", [], []), ("4 s", [60], [64 + 240])])
def test_a_transfer_switch_is_a_break_and_dual_cords_are_none(heatsoak, transfer, trips, starts):
    result = on_boards(heatsoak, CHILLER_ON_A | {"chiller.backup": "B", "chiller.transfer": transfer},
                       event(60, "trip", "power.boards.A", 600))
    assert (result.times("chiller_trip"), result.times("chiller_start")) == (trips, starts)


def test_a_jammed_transfer_switch_stays_on_its_dead_board_until_it_is_mended(heatsoak):
    result = on_boards(heatsoak, CHILLER_ON_A | {"chiller.backup": "B", "chiller.transfer": "4 s"},
                       event(0, "fail-transfer", "loops.a.chiller", 300), DEAD_A)
    assert result.times("transfer") == [304] and result.times("chiller_start") == [304 + 240]


@pytest.mark.parametrize("wiring, jam", [
    ({"chiller.board": A_B}, []),
    ({"chiller.backup": "B", "chiller.transfer": "4 s"}, [event(0, "fail-transfer", "loops.a.chiller[0]")])])
def test_a_standby_is_called_for_a_chiller_that_is_stranded_without_power(heatsoak, wiring, jam):
    result = on_boards(heatsoak, CHILLER_ON_A | {"chiller.count": 2, "chiller.restart": "0 s"} | wiring, *jam, DEAD_A)
    assert result.times("chiller_start", "chiller[1]") == approx([60 + (4 if jam else 0) + 60], abs=0.02)


def test_a_standby_pump_on_a_live_board_takes_over(heatsoak):
    result = on_boards(heatsoak, ON_B | {"pump.standby": 1, "pump.board": A_B, "pump.changeover": "7 s"}, DEAD_A)
    assert result.times("pump_stop", "pump[0]") == [60] and result.times("pump_start", "pump[1]") == [67]
    assert result("flow", 200) == approx(FLOW_M3_S, rel=0.005)


def test_a_tanks_valve_on_a_dead_board_stays_shut(heatsoak):
    two = CHILLER_ON_A | {"tank.count": 2, "tank.board": A_B}
    assert on_boards(heatsoak, two, DEAD_A).each("tank_flow", 100) == approx([0, FLOW_M3_S], rel=0.005)


def test_fans_on_a_dead_board_stop_and_the_rest_turn(heatsoak):
    coolers = {"board": "B", "pump.board": "B", "site.dry_bulb": "12 C", "site.wet_bulb": "8 C", "volume": "100 m3",
               "dry_cooler.count": 4, "dry_cooler.approach": "6 K", "dry_cooler.board": '("A", "B", "B", "B")'}
    assert on_boards(heatsoak, coolers, DEAD_A)("free_cooling", 100) == approx(0.75e6, rel=1e-3)


@pytest.mark.parametrize("board", ["A", "N"])
def test_a_generator_takes_its_loads_in_steps(heatsoak, board):
    steps = {"chiller.board": board, "chiller.load_step": 3, "power.boards.A.load_step_time": "25 s"}
    assert on_boards(heatsoak, ON_B | steps, outage(), text=CHAIN).times("chiller_start") == [60 + 30 + 2 * 25 + 240]


def test_a_board_that_is_fed_from_another_keeps_only_its_ups(heatsoak):
    result = on_boards(heatsoak, ON_B | {"pump.board": "M", "power.boards.M.ups_runtime": "100 s"}, DEAD_A, text=CHAIN)
    assert result.times("pump_stop") == result.times("ups_empty", "power.boards.M.ups") == [160]
    assert result.times("generator_on") == []


def test_generators_fail_to_start_as_often_as_they_are_said_to(heatsoak):
    names = [f"b{i}" for i in range(200)]
    text = BARE + "power = { generator_failure = 0.3; boards = { %s }; };" % " ".join(f"{n} = {{ }};" for n in names)
    spread = {"duration": "2 min", "chiller.count": 200, "chiller.board": str(tuple(names)).replace("'", '"')}
    result = run(heatsoak, spread, outage(), text=text)
    failed = len(result.times("generator_start_failed", "boards"))
    assert failed + len(result.times("generator_on", "boards")) == 200
    assert failed == approx(60, abs=3 * (200 * 0.3 * 0.7) ** 0.5)


def test_a_generator_that_would_not_start_tries_again_once_it_is_mended(heatsoak):
    result = run(heatsoak, TANK, event(0, "fail-start", "generator", 200), outage())
    assert result.times("generator_start_failed") == [90] and result.times("generator_on") == [230]


NO_GENERATOR = event(0, "trip", "generator"), outage()
RATED = {"power.ups_runtime": "200 s", "power.ups_rating": "2 MW"}


def test_a_rated_ups_lasts_inversely_as_its_load(heatsoak):
    assert run(heatsoak, TANK | RATED, *NO_GENERATOR).times("ups_empty") == approx([60 + 400], abs=0.01)
    halved = run(heatsoak, TANK | RATED, *NO_GENERATOR, change(260, "loops.a.load", "0.5 MW"))
    assert halved.times("ups_empty") == approx([260 + 400], abs=0.01)


def test_a_rated_ups_bears_the_cooling_that_is_on_it(heatsoak):
    """The chiller is at its rating point, with a COP of 4, and the pump does 10 kW of work."""
    chiller = {"chiller.feed": "ups", "chiller.cop": 4, "chiller.rated_supply": "18 C", "chiller.no_load_power": 0,
               "pump.head": f"{1e4 / FLOW_M3_S} Pa", "pump.efficiency": 1}
    result = run(heatsoak, TANK | RATED | chiller, *NO_GENERATOR)
    assert result.times("ups_empty") == approx([60 + 200 * 2 / (1.01 + 1.01 / 4)], abs=0.1)


@pytest.mark.parametrize("rating, lost_s", [("0.81 MW", None), ("0.79 MW", 60)])
def test_a_ups_that_takes_over_too_much_from_its_partner_drops_it(heatsoak, rating, lost_s):
    corded = ON_B | {"board": "A", "backup": "B", "power.ups_rating": rating}
    result = on_boards(heatsoak, corded, event(30, "trip", "power.boards.A"), outage())
    assert result.each("board_ups_power", 20) == approx([0.5e6, 0.5e6], rel=1e-6)
    assert result.each("board_ups_power", 40) == approx([0, 1e6], rel=1e-6)
    assert result.summary["first_power_loss_s"] == lost_s
    assert result.times("ups_overload") == ([lost_s] if lost_s else [])


def test_the_boards_carry_all_of_the_facilitys_power(heatsoak):
    mixed = ON_B | {"site.dry_bulb": "22 C", "site.wet_bulb": "10 C", "chiller.count": 2, "chiller.board": '("A", "N")',
                    "chiller.free_cooling.approach": "12 K", "dry_cooler.approach": "40 K", "dry_cooler.board": "M",
                    "pump.head": "200 kPa"}
    result = on_boards(heatsoak, mixed | {"duration": "10 s"}, text=CHAIN)
    a, b, _, _ = result.each("board_power", 5)
    assert result("chiller_power", 5) > 0 and a == approx(result("chiller_power", 5) + result("fan_power", 5))
    assert a + b == approx(result("facility_power", 5))


def test_a_load_that_comes_on_later_is_it_load_too(heatsoak):
    late = ON_B | {"load": "0 W", "design_load": "1 MW", "board": "A", "require.supply_limit": "true"}
    result = on_boards(heatsoak, late, change(10, "loops.a.load", "1 MW"), DEAD_A, verdict="fail")
    assert "The IT load lost its power at 60 s" in result.reasons


def test_a_pass_looks_ahead_to_a_mechanical_ups_running_out(heatsoak):
    settings = ON_B | {"pump.board": "M", "power.boards.M.ups_runtime": "5 h", "require.supply_limit": "true"}
    result = on_boards(heatsoak, settings, DEAD_A, text=CHAIN, verdict="inconclusive")
    assert "would be starved of flow at 5 h 1 min" in result.reasons


POD_BOARDS = "power = { boards = { A = { }; B = { }; }; };"
POD_DEAD_A = '{ at = 60; do = "trip"; target = "power.boards.A"; }'


def test_like_pods_on_different_boards_fare_differently(heatsoak):
    pod = ('count = 4; rack = { board = "B"; };'
           'cdu = { valve = { board = "B"; }; pump = { board = ("B", "B", "A"); }; };')
    result = pod_bench.run(heatsoak, pod, POD_DEAD_A, top=POD_BOARDS)
    assert list(result.whole("pod_flow")[100]) == approx([pod_bench.FLOW, pod_bench.FLOW, 0, pod_bench.FLOW], rel=0.01)
    assert result.summary["gpus_throttled"] == 16


@pytest.mark.parametrize("backup, powers_kW", [("", [8, 16, 8]), ('backup = ("A", "B", "A");', [16, 16, 16])])
def test_racks_take_their_boards_in_turn_through_the_pods(heatsoak, backup, powers_kW):
    pod = 'count = 3; rack = { board = ("B", "A", "B"); %s };' % backup
    result = pod_bench.run(heatsoak, pod, POD_DEAD_A, top=POD_BOARDS)
    assert list(result.whole("pod_it_power")[100] / 1e3) == approx(powers_kW)
    assert result.summary["first_power_loss_s"] == (None if backup else 60)
    assert result.whole("board_power")[50] == approx([16e3, 32e3] if not backup else [24e3, 24e3])


@pytest.mark.parametrize("settings, fault, words", [
    ({}, event(0, "fail-transfer", "loops.a.pump"), "it has no transfer switch"),
    ({"tank.placement": "series"}, event(0, "stick", "loops.a.tank"), "only a parallel tank has a valve"),
    ({"tank.volume": "0 m3"}, event(0, "trip", "loops.a.tank"), "the tank has no volume"),
    ({"pump.board": "M"}, event(0, "trip", "power.boards.M.generator"), "the board has none of its own"),
    ({}, event(0, "trip", "power.boards.B.ups"), "nothing is on that source")])
def test_an_event_that_can_have_no_effect_is_named(heatsoak, settings, fault, words):
    assert words in on_boards(heatsoak, ON_A | settings | {"duration": 10}, fault, text=CHAIN).warnings
    assert "no effect" not in on_boards(heatsoak, ON_A | settings | {"duration": 10}, outage(5), text=CHAIN).warnings


def test_equipment_that_is_left_off_the_boards_is_named(heatsoak):
    warnings = on_boards(heatsoak, TANK | {"board": "A", "chiller.board": "A", "duration": 10}).warnings
    assert "loops.a.pump names no `board`" in warnings and "loops.a.chiller names no" not in warnings
    assert "power.boards.B: nothing is on this board" in warnings


@pytest.mark.parametrize("settings, words", [
    ({"pump.board": "C"}, "loops.a.pump.board"),
    ({"chiller.count": 2, "chiller.board": A_B, "chiller.backup": "B"}, "both its board and its backup"),
    ({"power.boards.A.fed_from": "B"}, "no board called `B` comes before"),
    ({"power.boards.N.generator_start": "5 s"}, "has no generator of its own; set this on `A`")])
def test_bad_wiring_is_refused(heatsoak, settings, words):
    assert words in heatsoak.refusal("run", *arguments(heatsoak, settings, text=CHAIN))
