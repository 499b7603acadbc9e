"""Equipment that is out of service from before the steady start."""
import numpy as np
import pod_bench
import pytest
from plant_bench import BARE, CHILLER, FLOW_M3_S, TANK, arguments, event, outage, run
from pytest import approx

BOARDS = BARE + 'power = { boards = { A = { }; B = { }; }; };'


def without(*targets):
    return {"out_of_service": "(%s)" % ", ".join(f'"{target}"' for target in targets)}


def assert_at_rest(result):
    assert result.summary["events"] == []
    assert np.ptp(result("supply_temperature")) < 1e-6 and np.ptp(result("flow")) < 1e-9


def test_standbys_are_running_from_the_start(heatsoak):
    spares = CHILLER | {"chiller.count": 2, "pump.standby": 1}
    result = run(heatsoak, spares | without("loops.a.chiller[0]", "loops.a.pump[0]"))
    assert_at_rest(result)
    assert (result("supply_temperature", 0), result("flow", 0)) == approx((18, FLOW_M3_S), rel=0.005)


def test_a_board_that_is_out_has_handed_over_its_loads(heatsoak):
    wired = CHILLER | {"board": "A", "backup": "B", "transfer": "4 s", "pump.standby": 1, "pump.board": '("A", "B")',
                       "chiller.count": 2, "chiller.board": '("A", "B")'}
    result = run(heatsoak, wired | without("power.boards.A"), text=BOARDS)
    assert_at_rest(result)
    assert result.each("board_power", 0) == approx([0, result("facility_power", 0)])


def test_with_its_utility_out_a_site_starts_on_its_generator(heatsoak):
    result = run(heatsoak, TANK | {"chiller.load_step": 3} | without("utility"), outage())
    assert result.times("chiller_trip") == result.times("generator_on") == []


def test_a_generator_that_is_out_leaves_only_the_ups(heatsoak):
    assert run(heatsoak, TANK | without("generator"), outage()).summary["first_power_loss_s"] == 60 + 600


def test_coolers_that_are_out_give_a_warmer_steady_supply(heatsoak):
    """The rest take three quarters of what all would, from a return 10 K over the supply."""
    coolers = {"limit": "30 C", "site.dry_bulb": "12 C", "site.wet_bulb": "8 C", "dry_cooler.count": 4,
               "dry_cooler.approach": "6 K", "dry_cooler.viscosity_exponent": 0}
    result = run(heatsoak, coolers | without("loops.a.dry_cooler[3]"))
    assert_at_rest(result)
    assert result("supply_temperature", 0) == approx(12 + 16 / 0.75 - 10, abs=0.1)


def test_a_trip_that_ends_does_not_bring_it_back_and_a_restore_does(heatsoak):
    settings = TANK | {"chiller.count": 2, "chiller.capacity": "0.6 MW"} | without("loops.a.chiller[0]")
    result = run(heatsoak, settings, event(10, "trip", "loops.a.chiller[0]", 10),
                 event(300, "restore", "loops.a.chiller"))
    assert result.times("chiller_start") == [300 + 240]


def test_margins_are_found_with_it_still_out(heatsoak):
    """The second loop makes the first an island, which is run again by itself."""
    other = {"loops.b.supply": "18 C", "loops.b.load": "1 MW", "loops.b.chiller.count": 2}
    tanks = TANK | {"tank.count": 2, "tank.volume": "10 m3", "volume": "0.1 m3", "limit": "19 C"}
    result = run(heatsoak, tanks | other | without("loops.b.chiller[1]", "loops.a.tank[0]"), outage())
    assert result.loop["ride_through_s"] == approx(0.8 * 10 / FLOW_M3_S, rel=0.02)


def test_one_pod_of_several_runs_on_its_standby(heatsoak):
    pod = "count = 3; cdu = { pump = { standby = 1; }; };"
    result = pod_bench.run(heatsoak, pod, pod_bench.event(60, "trip", "cdu.pump[1]"),
                           top='out_of_service = ("pods.main[1].cdu[0].pump[0]");')
    flows = result.whole("pod_flow") / pod_bench.FLOW
    assert flows[[0, 100]] == approx(np.array([[1, 1, 1], [1, 0, 1]]), abs=0.01)


def test_a_rack_that_is_out_draws_nothing_from_the_start(heatsoak):
    result = pod_bench.run(heatsoak, top='out_of_service = ("pods.main[0].rack[1]");')
    assert result.pod_it_power == approx(8e3) and np.ptp(result.pod_return_temperature) < 1e-6


@pytest.mark.parametrize("target, words", [("loops.a.chiller[1]", "allowed: 0 to 0"), ("loops.a", "is a loop, but")])
def test_a_bad_target_is_refused(heatsoak, target, words):
    message = heatsoak.refusal("run", *arguments(heatsoak, CHILLER | without(target)))
    assert "out_of_service" in message and words in message
