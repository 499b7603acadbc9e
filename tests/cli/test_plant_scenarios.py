"""The shipped plant scenarios do what their comments say."""
import pytest
from plant_bench import Run
from pytest import approx


@pytest.fixture
def play(heatsoak, root):
    def played(name, verdict, *settings):
        path = root / "scenarios" / f"{name}.cfg"
        assert all(setting in path.read_text() for setting in settings)
        words = [word for setting in (*settings, "output.interval=10 s") for word in ("--set", setting)]
        return Run(heatsoak, path, *words, verdict=verdict)
    return played


def test_short_dip(play):
    usual = play("short-dip", "pass")
    assert usual.times("chiller_trip") == [60, 60] and usual.times("generator_on") == usual.times("pump_stop") == []
    assert usual("it_power") == approx(4.2e6)
    play("short-dip", "fail", "loops.cold.tank.volume=0 m3")
    rapid = play("short-dip", "pass", "loops.cold.chiller.rapid_restart=45 s")
    assert rapid.loop["tank_used_m3"] < usual.loop["tank_used_m3"] / 2


def test_second_dip(play):
    usual = play("second-dip", "fail")
    assert usual.times("tank_recharge")[0] < 600 < usual.loop["first_over_limit_s"] and usual("tank_charge", 600) < 0.6
    later = play("second-dip", "pass", "events.second.at=45 min")
    assert later.times("tank_ready")[0] - later.times("tank_recharge")[0] == approx(1800, rel=0.1)
    assert later.loop["hand_volume_m3"] == approx(50, abs=0.5)
    play("second-dip", "pass", "loops.cold.tank.volume=75 m3")


def test_failed_restart(play):
    usual = play("failed-restart", "pass")
    assert usual.times("chiller_start_failed", "[0]") == [330, 570, 810] and usual.times("chiller_lockout") == [810]
    assert usual.times("chiller_start", "[2]") == approx([390], abs=0.1)
    assert play("failed-restart", "fail", "loops.cold.chiller.count=2").loop["tank_charge_min"] < 0.1


def test_w45_fan_loss(play, heatsoak, root):
    assert heatsoak.json("check", root / "scenarios" / "w45-fan-loss.cfg")["loops"]["warm"]["ashrae_class"] == "W45"
    usual = play("w45-fan-loss", "fail")
    assert usual.times("fan_start") == [110] and usual.summary["gpus_throttled"] == 0
    play("w45-fan-loss", "pass", "loops.warm.tank.volume=10 m3")
    play("w45-fan-loss", "pass", "loops.warm.dry_cooler.feed=ups")
    assert play("w45-fan-loss", "fail", "loops.warm.dry_cooler.feed=utility").summary["gpus_throttled"] > 0


def test_low_delta_t(play):
    usual, designed = play("low-delta-t", "fail"), play("low-delta-t", "pass", "loops.cold.achieved_delta_t=10 K")
    assert usual.loop["tank_volume_m3"] == usual.loop["hand_volume_m3"] < usual.loop["tank_used_m3"]
    assert (usual("chillers_running", 0), designed("chillers_running", 0)) == (3, 2)
    assert usual.loop["ride_through_s"] / designed.loop["ride_through_s"] == approx(0.6, abs=0.07)


def test_tower_plant(play):
    usual = play("tower-plant", "pass")
    assert usual.times("fan_start", "tower") == usual.times("fan_start", "room") == [90]
    assert 26 < usual.summary["room_peak_C"] < 27 and usual.summary["plants"]["towers"]["water_m3"] > 0
    assert all(usual.summary["loops"][name]["tank_charge_min"] < 0.9 for name in ("warm", "cold"))
    slow = play("tower-plant", "fail", "power.generator_start=3 min")
    assert [e["target"] for e in slow.summary["events"] if e["kind"] == "over_limit"] == ["loops.warm"]
    winter = play("tower-plant", "pass", "site.wet_bulb=2 C", "plants.towers.tower.rated_wet_bulb=24 C")
    assert winter.summary["loops"]["cold"]["chiller_hours"] == 0
