"""The utility, the generator, the UPS, and what each feed takes down with it."""
import pytest
from plant_bench import CHILLER, TANK, change, event, outage, run, steady
from pytest import approx


@pytest.mark.parametrize("feed, starts", [("ups", []), ("generator", [60 + 45 + 240]), ("utility", [660 + 240])])
def test_a_chiller_restarts_when_its_own_feed_is_back(heatsoak, feed, starts):
    result = run(heatsoak, TANK | {"chiller.feed": feed, "power.generator_start": "45 s"}, outage(60, 600))
    assert result.times("generator_on") == [105]
    assert result.times("chiller_start") == starts


def test_an_instant_generator_does_not_spare_the_chillers_their_restart(heatsoak):
    result = run(heatsoak, TANK | {"power.generator_start": "0 s"}, outage())
    assert result.times("chiller_start") == approx([60 + 240])
    assert result.summary["first_power_loss_s"] is None


def test_a_sag_stops_the_chillers_and_nothing_else(heatsoak):
    result = run(heatsoak, TANK, event(60, "sag", "utility", 0.2))
    assert result.times("chiller_trip") == [60] and result.times("chiller_start") == [300.2]
    assert result.times("generator_on") == result.times("pump_stop") == []
    assert result("it_power") == approx(1e6) and result("ups_charge") == approx(1)


def test_a_sag_does_not_reach_a_plant_on_its_generator(heatsoak):
    result = run(heatsoak, TANK, outage(), event(600, "sag", "utility", 1))
    assert result.times("chiller_trip") == [60]


def test_a_failed_generator_empties_the_ups_which_then_refills(heatsoak):
    result = run(heatsoak, TANK | {"power.ups_runtime": "200 s", "power.ups_recharge": "1000 s",
                                   "require.no_shutdown": "true"},
                 event(0, "trip", "generator"), outage(60, 300), verdict="fail")
    assert result.times("ups_empty") == [260] and result.summary["first_power_loss_s"] == 260
    assert [result("ups_charge", t) for t in (160, 300, 860)] == approx([0.5, 0, 0.5])
    assert [result("it_power", t) for t in (250, 300, 400)] == approx([1e6, 0, 1e6])
    assert result("flow", 300) == 0


def test_a_failed_ups_drops_the_load_until_the_generator_is_on(heatsoak):
    result = run(heatsoak, TANK, event(0, "trip", "ups"), outage())
    assert [result("it_power", t) for t in (50, 80, 100)] == approx([1e6, 0, 1e6])


@pytest.mark.parametrize("gap, trips, starts", [(0, [60], [330]), (2, [60, 760], [330, 1002])])
def test_a_break_in_the_transfer_back_trips_the_chillers_again(heatsoak, gap, trips, starts):
    result = run(heatsoak, TANK | {"power.transfer_back": "100 s", "power.transfer_gap": gap}, outage(60, 600))
    assert result.times("generator_off") == [760]
    assert (result.times("chiller_trip"), result.times("chiller_start")) == (trips, starts)


LOSSES = {"power.ups_efficiency": 0.96, "power.distribution_loss": 0.02, "power.ups_no_load_loss": 0.01,
          "power.ups_capacity": "1.5 MW", "power.ups_redundancy": 2, "power.fixed_load": "50 kW"}
LOSS_W = 1e6 * (1 / 0.96 - 1 + 0.02) + 0.01 * 3e6


def test_electrical_losses_heat_the_loop_and_the_fixed_load_does_not(heatsoak):
    result = steady(heatsoak, CHILLER | LOSSES | {"other_load": "100 kW"})
    assert result("heat", 5) == approx(1.1e6 + LOSS_W, rel=1e-5)
    assert result("it_power", 5) == approx(1e6)
    assert result("facility_power", 5) - result("chiller_power", 5) == approx(1.15e6 + LOSS_W, rel=1e-5)


@pytest.mark.parametrize("choice, heated", [({}, 1), ({"power.loss_loop": "a"}, 0)])
def test_losses_go_to_the_coldest_loop_unless_one_is_named(heatsoak, choice, heated):
    colder = {"loops.b.supply": "7 C", "loops.b.other_load": "1 MW", "loops.b.chiller.count": 1,
              "loops.b.pump.head": "1 Pa"}
    result = steady(heatsoak, CHILLER | LOSSES | colder | choice)
    assert result("heat", 5, heated) == approx(1e6 + LOSS_W, rel=1e-5)
    assert result("heat", 5, 1 - heated) == approx(1e6, rel=1e-5)


def test_a_ups_can_be_switched_to_eco_mode(heatsoak):
    result = steady(heatsoak, CHILLER | {"power.ups_efficiency": 0.96}, change(5, "power.ups_efficiency", "0.99"))
    assert [result("heat", t) for t in (4, 8)] == approx([1e6 / 0.96, 1e6 / 0.99], rel=1e-5)
