"""heatsoak starve, against the lump's equation integrated here."""
import math

import pytest

WATER_J_L_K = 4153  # at 35 C (IAPWS-95)


def conductance(share, resistance=0.02, rated_l_min=1.5, heat_j_l_k=WATER_J_L_K):
    stream = rated_l_min / 60 * heat_j_l_k
    ua = -stream * math.log(1 - 1 / (resistance * stream))
    return share * stream * (1 - math.exp(-ua / (share * stream)))


def seconds_to_warm(kelvin, watts_per_kelvin, resistance=0.02):
    """Sum C dT / (P - G T) over small steps of temperature, for 1 kW and 480 J/K."""
    step = kelvin / 2000
    return sum(480 * step / (1000 - watts_per_kelvin * (1000 * resistance + (i + 0.5) * step)) for i in range(2000))


@pytest.mark.parametrize("options, expected", [
    ([], 25 * 480 / 1000),
    (["--power", "1400W"], (87 - 30 - 1400 * 0.032) * 480 / 1400),
    (["--power", "1400W", "--margin", "25K"], 25 * 480 / 1400),
    (["--heat-capacity", "230J/K"], 25 * 230 / 1000),
    (["--supply", "104F"], 15 * 480 / 1000),
    (["--throttle", "82C"], 20 * 480 / 1000),
    (["--die-resistance", "0K/W"], 37 * 480 / 1000),
    (["--flow-share", "1%"], seconds_to_warm(25, conductance(0.01))),
    (["--flow-share", "0.2"], seconds_to_warm(25, conductance(0.2))),
    (["--flow-share", "0.1", "--rated-flow", "2L/min"], seconds_to_warm(25, conductance(0.1, rated_l_min=2))),
    (["--flow-share", "0.1", "--resistance", "0.03K/W"], seconds_to_warm(15, conductance(0.1, 0.03), 0.03)),
    (["--flow-share", "0.2", "--coolant", "pg25"], seconds_to_warm(25, conductance(0.2, heat_j_l_k=3990))),
])
def test_both_answers(heatsoak, options, expected):
    answer = heatsoak.json("starve", *options)
    tolerance = 0.03 if "pg25" in options else 0.003  # its heat capacity is known to about 1 %
    assert answer["time_to_throttle_s"] == pytest.approx(expected, rel=tolerance)
    assert answer["engine_time_to_throttle_s"] == pytest.approx(expected, rel=tolerance)


def test_enough_flow_never_throttles(heatsoak):
    answer = heatsoak.json("starve", "--flow-share", "0.5")
    assert answer["time_to_throttle_s"] is answer["engine_time_to_throttle_s"] is None
    settled = 30 + 12 + 1000 / conductance(0.5)
    assert answer["unthrottled_final_C"] == pytest.approx(settled, abs=0.05)
    assert answer["history"]["engine_C"][-1] == pytest.approx(settled, abs=0.1)
    assert conductance(answer["safe_flow_share"]) == pytest.approx(1000 / 45, rel=0.002)
    assert "never throttles" in heatsoak("starve", "--flow-share", "0.5").stdout


def test_a_trickle_puts_off_the_shutdown_beyond_the_chart(heatsoak):
    answer = heatsoak.json("starve", "--flow-share", "0.018")
    assert answer["engine_time_to_shutdown_s"] > answer["history"]["time_s"][-1]


def test_tables(heatsoak):
    answer = heatsoak.json("starve")
    assert answer["engine_time_to_shutdown_s"] > 30 * 480 / 1000  # later than with no throttling
    for row in answer["by_flow_share"][1:]:
        safe = conductance(row["flow_share"]) > 1000 / 45
        expected = None if safe else pytest.approx(seconds_to_warm(25, conductance(row["flow_share"])), rel=0.003)
        assert row["time_to_throttle_s"] == expected and row["engine_time_to_throttle_s"] == expected
    gpus = {row["gpu"]: row for row in answer["by_gpu"]}
    assert list(gpus) == ["a100", "h100", "b200", "gb200", "gb300"]
    assert gpus["a100"]["engine_time_to_throttle_s"] == pytest.approx((85 - 30 - 400 * 0.05) * 480 / 400, rel=0.003)


def test_a_plate_too_weak_for_the_largest_gpu(heatsoak):
    options = ["starve", "--power", "500W", "--resistance", "0.04K/W"]
    assert heatsoak.json(*options)["by_gpu"][-1]["margin_K"] == pytest.approx(87 - 30 - 1400 * 0.049)
    assert "too hot to run" in heatsoak(*options).stdout


def test_lesson_in_a_terminal(heatsoak):
    text = heatsoak("starve").stdout
    for phrase in "= 480 J/K", "= 2.08 K/s", "throttles after 12.0 s", "●", " shutdown\n", "GB300":
        assert phrase in text
    assert "= 3.75 F/s" in heatsoak("starve", "--units", "us").stdout


@pytest.mark.parametrize("options, words", [
    (["--power", "2kW"], "throttles (at 87 C) before anything fails"),
    (["--rated-flow", "0.5L/min"], "no plate reaches"),
    (["--margin", "5K", "--throttle", "80C"], "not both"),
    (["--flow-share", "2"], "--flow-share"),
    (["--coolant", "tea"], "tea"),
])
def test_refusals(heatsoak, options, words):
    assert words in heatsoak.refusal("starve", *options)


def test_handout(heatsoak, browser):
    heatsoak("starve", "-o", "handout.html")
    browser.open(heatsoak.folder / "handout.html", width=390)
    assert browser.evaluate("document.documentElement.scrollWidth") <= 390
    assert "The GPU throttles after 12.0 s." in browser.text()
    for times, dies in browser.plotted("Die temperature").values():
        assert dies[times.index(6)] == pytest.approx(62 + 6 * 1000 / 480, abs=0.01)

    assert "9.6 s" not in browser.text()
    browser.find("#answers summary").click()
    for answer in "9.6 s", "23.7 s", "31.2 kg":  # 20 x 480 / 1000; 34.6 x 480 / 700; 12000 / 385
        assert answer in browser.text("#answers")

    browser.find("#units-us").click()
    assert "188.6 °F" in browser.text()
    assert browser.plotted("Die temperature")["Engine"][1][0] == pytest.approx(143.6)
