"""heatsoak lab: its answers, its guards and its page. Every request goes to a lab that the test has started."""
import contextlib
import http.client
import json
import re
import subprocess
from pathlib import Path

import pytest
from browser import settle, wait_for
from conftest import PROGRAM

NODE = "pods.bench[0].rack[0].node[3]"
BLOCK = {"do": "block", "target": NODE, "at_s": 5}
POWER = "pods.bench.gpu.power"
MARKUP = "</script><img src=x onerror=alert(1)>"


class Lab:
    def __init__(self, url):
        self.url = url
        self.host = url.split("/")[2]
        self.port = int(self.host.split(":")[1])

    def request(self, method, path, body=None, **headers):
        """Return the status and the text. A header that is None is left out."""
        headers = {"Host": self.host, "Origin": f"http://{self.host}"} | headers
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body, {key: value for key, value in headers.items() if value})
            reply = connection.getresponse()
            return reply.status, reply.read().decode()

    def post(self, path, status=200, **edits):
        answered, text = self.request("POST", path, json.dumps(edits))
        assert answered == status, text
        return text

    def run(self, bench, **edits):
        return json.loads(self.post(f"/run/{bench}", **edits))

    def benches(self):
        data = re.search(r'id="page-data">(.*?)</script>', self.request("GET", "/")[1])
        return json.loads(data[1])["data"]["benches"]


@contextlib.contextmanager
def started(*words):
    with subprocess.Popen([PROGRAM, "lab", *map(str, words)], stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield Lab(process.stdout.readline().split()[-1])
        finally:
            process.terminate()
        assert process.wait(timeout=30) == 0


@pytest.fixture(scope="module")
def lab(tmp_path_factory, root):
    """Its own scenario names a file, which it may and a request may not."""
    folder = tmp_path_factory.mktemp("lab")
    (folder / "day.csv").write_bytes((root / "weather" / "hot-dry-day.csv").read_bytes())
    (folder / "own.cfg").write_text("""
        duration = "5 min"; site = { weather = "day.csv"; };
        pods = { main = { count = 2; loop = "warm"; rack = { count = 2; nodes = 3; gpus_per_node = 2; }; }; };
        loops = { warm = { supply = "25 C"; limit = "30 C"; chiller = ({ count = 1; }, { count = 1; }); tank = {}; }; };
        events = ({ at = "4 min"; do = "trip"; target = "loops.warm.chiller[1]"; for = "10 s"; });""")
    with started(folder / "own.cfg", "--set", f"title={MARKUP}") as running:
        yield running


# ---- Answers ----

def test_a_run_is_the_engines(lab):
    run = lab.run("starved-plate", settings={POWER: 1200}, faults=[BLOCK])
    start = 30 + 1200 * 0.032
    assert run["summary"]["first_throttle_s"] == pytest.approx(5 + (87 - start) * 480 / 1200, abs=0.01)
    nodes, row = run["racks"][0]["nodes"], run["time_s"].index(9)
    dies = [run["signals"]["gpu_temperature"][series][row] for series in nodes]
    assert dies == pytest.approx([start + 10 * (node == 3) for node in range(18)], abs=0.1)


@pytest.mark.parametrize("share", [0.01, 0.3])
def test_a_partial_blockage_leaves_the_flow_asked_for(lab, share):
    run = lab.run("starved-plate", faults=[BLOCK | {"flow_share": share}])
    flow = run["signals"]["node_flow"][run["racks"][0]["nodes"][3]][-1]
    assert flow * 6e4 == pytest.approx(1.5 * share, rel=0.01)


def test_every_control_and_button_reaches_the_scenario(lab):
    for bench in lab.benches():
        path = f"/scenario/{bench['name']}"
        for control in bench["controls"]:
            ends = control.get("choices") or [control["value"] + control["step"], control["value"] - control["step"]]
            ends = [end for end in ends if "choices" in control or control["least"] <= end <= control["most"]]
            texts = {lab.post(path, settings={control["path"]: value}) for value in [control["value"], *ends]}
            assert len(texts) > 1, control["path"]
        for fault in bench["faults"]:
            assert fault["target"] in lab.post(path, faults=[{"do": fault["do"], "target": fault["target"], "at_s": 1}])


def test_the_saved_scenario_gives_the_same_run_from_another_folder(lab, heatsoak):
    edits = {"settings": {"pods.main.gpu.power": 1100, "loops.warm.pump.feed": "generator"},
             "faults": [{"do": "trip", "target": "utility", "at_s": 20}]}
    heatsoak.write("saved.cfg", lab.post("/scenario/own", **edits))
    there, here = lab.run("own", **edits)["summary"], heatsoak.json("run", "saved.cfg", "--no-output")
    assert here["gpu_peak_C"] == there["gpu_peak_C"] != lab.run("own")["summary"]["gpu_peak_C"]
    assert here["loops"]["warm"]["supply_peak_C"] == there["loops"]["warm"]["supply_peak_C"]


# ---- Guards ----

@pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="needs Linux's table of sockets")
def test_it_listens_on_loopback_only(lab):
    rows = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()]
    assert [row[1] for row in rows if row[1].endswith(f":{lab.port:04X}") and row[3] == "0A"] == [
        f"0100007F:{lab.port:04X}"]


def test_host_and_origin(lab):
    local = f"localhost:{lab.port}"
    assert lab.request("GET", "/", Origin=None)[0] == 200
    assert lab.request("POST", "/run/own", "{}", Host=local, Origin=f"http://{local}")[0] == 200
    for host in f"example.invalid:{lab.port}", f"{lab.host}.example.invalid", "127.0.0.1", f"127.0.0.1:{lab.port + 1}":
        assert lab.request("GET", "/", Host=host, Origin=None)[0] == 403
        assert lab.request("POST", "/run/own", "{}", Host=host, Origin=f"http://{host}")[0] == 403
    for origin in None, "null", "http://example.invalid", f"https://{lab.host}", f"http://{lab.host}0":
        assert lab.request("POST", "/run/own", "{}", Origin=origin)[0] == 403
    assert lab.request("GET", "/", Origin="http://example.invalid")[0] == 403


def test_no_request_names_a_file(lab, heatsoak):
    private = str(heatsoak.write("private.csv", "time,load\n0,1 kW\n"))
    for path in "site.weather", "events[0].file", "extends":
        assert "has no control" in lab.post("/run/own", 400, settings={path: private})
    assert "takes a number" in lab.post("/run/own", 400, settings={"duration": f'1; site = {{ weather = "{private}"'})
    follow = {"do": "follow", "target": "loops.warm.load", "at_s": 0}
    assert "file" in lab.post("/run/own", 400, faults=[follow | {"file": private}])
    assert '"trip" or a "block"' in lab.post("/run/own", 400, faults=[follow])
    smuggled = {"do": "trip", "target": f'utility"; file = "{private}', "at_s": 0}
    assert "target" in lab.post("/run/own", 400, faults=[smuggled])
    for path in private, "/own.cfg", "/lab.js", "/run/own", "/run/../own.cfg":
        assert lab.request("GET", path)[0] == 404
    lab.post(f"/run/{private}", 404)


def test_a_requests_size_is_bounded(lab):
    assert lab.request("POST", "/run/own", "{}".ljust(32768))[0] == 200
    assert lab.request("POST", "/run/own", **{"Content-Length": "32769"})[0] == 413
    assert lab.request("POST", "/run/own", **{"Transfer-Encoding": "chunked"})[0] == 411
    assert lab.request("DELETE", "/")[0] == 501
    for body in "", "{", "[]", "[" * 30000, '{"settings": 1}', '{"faults": [1]}', '{"other": 1}':
        assert lab.request("POST", "/run/own", body)[0] == 400


def test_a_requests_work_is_bounded(lab, heatsoak):
    assert "to 1200" in lab.post("/run/own", 400, settings={"duration": 1e7})
    assert "has no control" in lab.post("/run/own", 400, settings={"pods.main.count": 1000})
    assert "at most 16 faults" in lab.post("/run/starved-plate", 400, faults=17 * [BLOCK])
    endless = heatsoak.write("endless.cfg", 'duration = "1000 h"; solver = { max_step = "1 ms"; }; pods = { p = {}; };')
    with started(endless, "--time-limit", "0.1s") as hurried:
        assert hurried.run("own")["summary"]["complete"] is False


def test_trouble_at_the_start(lab, heatsoak):
    assert "cannot listen" in heatsoak("lab", "--port", lab.port, status=3).stderr
    assert "needs a SCENARIO" in heatsoak.refusal("lab", "--set", "duration=1")
    assert "nothing to simulate" in heatsoak.refusal("lab", heatsoak.write("empty.cfg", "format = 1;"))


# ---- The page ----

def visit(browser, lab, bench, width=1280, motion="reduce"):
    browser.set_motion(motion)
    browser.open("about:blank")
    browser.open(f"{lab.url}#{bench}", width)
    settle(browser)


def press(browser, selector):
    browser.find(selector).click()
    settle(browser)


def slide(browser, selector, value):
    browser.evaluate('["input", "change"].forEach(kind => '
                     "Object.assign(arguments[0], {value: arguments[1]}).dispatchEvent(new Event(kind)))",
                     browser.find(selector), value)
    settle(browser)


# The chart shows each row's peak, which may take in the whole of a step of 0.1 s.
STEP_K = 0.1 * 1000 / 480


def die_at(browser, time_s, label="Die"):
    times, dies = browser.plotted("Hottest die")[label]
    return dies[times.index(time_s)]


def reading(browser):
    return float(re.search(r"hottest die\s*([\d.]+)", browser.text(".circuit"))[1])


def test_pressing_sliding_scrubbing_and_saving(lab, browser, heatsoak):
    visit(browser, lab, "starved-plate", motion="no-preference")
    assert die_at(browser, 11) == pytest.approx(62, abs=0.01)
    press(browser, f'[data-target="{NODE}"]')
    assert die_at(browser, 11) == pytest.approx(62 + 6 * 1000 / 480, abs=STEP_K)
    assert "1 GPU throttled 12 s after the fault" in browser.text("#outcome")
    wait_for(lambda: float(browser.find("#time").get_attribute("value")) > 0)

    slide(browser, f'[name="{POWER}"]', 600)
    assert die_at(browser, 11) == pytest.approx(49.2 + 6 * 600 / 480, abs=STEP_K)
    assert die_at(browser, 11, "Before the latest change") == pytest.approx(74.5, abs=STEP_K)
    browser.evaluate('document.querySelector(".timeline button").click()')
    assert browser.text(".player output") == "5 s"
    slide(browser, "#time", 13)
    assert reading(browser) == pytest.approx(59.2, abs=STEP_K) and browser.text("#play") == "Play"

    press(browser, "#units-us")
    assert die_at(browser, 13) == pytest.approx(59.2 * 1.8 + 32, abs=1.8 * STEP_K)
    assert reading(browser) == pytest.approx(59.2 * 1.8 + 32, abs=1.8 * STEP_K)

    press(browser, "#save")
    saved = browser.downloads / "starved-plate-edited.cfg"
    wait_for(lambda: saved.exists() and saved.stat().st_size > 0)
    summary = heatsoak.json("run", saved, "--no-output", status=1)
    assert summary["first_throttle_s"] == pytest.approx(5 + (87 - 49.2) * 480 / 600, abs=0.01)


def test_every_step_of_every_lesson_starts_unmet_and_can_be_met(lab, browser):
    visit(browser, lab, "starved-plate")
    for lesson in "starved-plate", "pump-failover", "chiller-wait":
        wait_for(lambda: browser.evaluate('document.querySelector("[aria-current]").hash') == f"#{lesson}")
        for step in range(4):
            settle(browser)
            assert "✓" not in browser.text(".guide .words"), (lesson, step)
            press(browser, "#answer")
            assert not re.search("–|undefined|NaN", browser.text("#learnt")), (lesson, step)
            assert browser.text(".stages").count("✓") == step + 1
            browser.evaluate('document.getElementById("next").click()')
    assert "time = heat capacity × margin ÷ power" in browser.text("#ending")
    assert browser.text(".tabs").count("✓") == 3
    browser.find(".glossary summary").click()
    assert {"Die", "Throttle", "CDU", "UPS"} <= set(browser.text(".glossary").splitlines())


def test_a_late_answer_leaves_alone_what_it_does_not_change(lab, browser):
    visit(browser, lab, "chiller-wait?step=4")
    browser.set_latency(0.3)
    try:
        browser.evaluate('[document.getElementById("next").click(), window.ending = document.getElementById("ending")]')
        settle(browser)
    finally:
        browser.set_latency(0)
    assert browser.evaluate("window.ending.isConnected")


def test_own_scenario_on_a_phone(lab, browser):
    visit(browser, lab, "own", width=390)
    assert browser.evaluate('document.querySelector("[aria-current]").lastChild.textContent') == MARKUP
    assert browser.evaluate("[document.images.length, document.documentElement.scrollWidth]") == [0, 390]
    press(browser, '.fault[title="utility"]')
    times, watts = browser.plotted("Heat and chillers")["Taken by chillers"]
    assert watts[times.index(20)] > 0 == watts[times.index(40)]
    browser.evaluate('document.getElementById("reset").scrollIntoView({block: "center"})')
    press(browser, "#reset")
    assert browser.plotted("Heat and chillers")["Taken by chillers"][1][times.index(40)] > 0


TANK = "loops.cold.tank.volume"
OUTAGE = "fault=trip+utility+60"


def state(browser):
    return browser.evaluate("""[document.querySelector(".stages [aria-pressed=true]").ariaLabel.slice(0, 6),
        ...[...document.querySelectorAll("aside output, .player output")].map(each => each.textContent)]""")


def test_the_address_keeps_the_students_place(lab, browser):
    visit(browser, lab, "chiller-wait")
    press(browser, "#next")
    begun = state(browser)
    slide(browser, f'[name="{TANK}"]', 30)
    slide(browser, "#time", 200)
    press(browser, "#units-us")
    left = state(browser)
    assert left[0] == "Step 2" and "7,925\xa0gal" in left and left[-1] == "3\xa0min\xa020\xa0s"
    wait_for(lambda: "units=us" in browser.driver.current_url)
    press(browser, "#next")
    assert state(browser)[0] == "Step 3"
    browser.driver.back()
    wait_for(lambda: state(browser) == left)
    visit(browser, lab, browser.driver.current_url.split("#")[1])
    assert state(browser) == left != begun


def test_a_change_of_units_keeps_zoom_playback_and_scroll(lab, browser):
    visit(browser, lab, f"chiller-wait?{OUTAGE}")
    press(browser, "#play")
    browser.evaluate("[Figure.all()[0].axis.zoom([100, 300]), scrollTo(0, 400)]")
    browser.evaluate('document.getElementById("units-us").click()')
    assert browser.evaluate("(({x, y}) => [x.min, x.max, y.min > 50, scrollY])(Figure.all()[0].chart.scales)") == [
        100, 300, True, 400]
    assert browser.text("#play") == "Pause"


def test_a_line_of_the_timeline_shows_the_plant_after_it(lab, browser):
    visit(browser, lab, f"chiller-wait?{OUTAGE}")
    assert re.search(r"[1-3] of 3", browser.text(".circuit"))
    browser.driver.find_element("xpath", "//tr[contains(., 'chiller') and contains(., 'tripped')]//button").click()
    assert "0 of 3" in browser.text(".circuit")
    player, drawing = (browser.evaluate("arguments[0].getBoundingClientRect()", browser.find(selector))
                       for selector in (".player", ".circuit"))
    assert player["bottom"] <= drawing["top"] < drawing["bottom"] < 900


@pytest.mark.parametrize("address, hint", [
    (f"chiller-wait?step=2&fault=trip+utility+1100&{TANK}=1", "the fault happens at 60 s"),
    (f"chiller-wait?step=2&{OUTAGE}&{TANK}=34&loops.cold.load=2000000", "set “IT load” to 4.2 MW"),
    (f"chiller-wait?step=2&{OUTAGE}&{TANK}=80", "so would a smaller tank"),
    ("starved-plate?step=4&fault=block+pods.bench[0].rack[0].node[0]+5&pods.bench.plate.heat_capacity=1900",
     "less metal would do"),
])
def test_a_wrong_answer_gets_a_hint_and_no_tick(lab, browser, address, hint):
    visit(browser, lab, address)
    assert hint in browser.text("#hint") and "✓" not in browser.text(".guide")


def test_a_lessons_figures_are_those_of_the_run(lab):
    for capacity in 1200, 1280:
        guide = lab.run("starved-plate", step=3, faults=[BLOCK],
                        settings={"pods.bench.plate.heat_capacity": capacity})["guide"]
        assert guide["met"] and f"{(capacity - 480) / 385:.1f} kg more copper" in guide["words"]["si"]


def test_a_short_address_begins_the_step_and_a_mended_fault_stays_mended(lab, browser):
    visit(browser, lab, "starved-plate?step=2")
    assert len(browser.evaluate('[...document.querySelectorAll(".card")]')) == 1
    slide(browser, '[name="flow_share"]', 0.23)
    assert "only run hot" in browser.text("#learnt")
    press(browser, ".card button")
    visit(browser, lab, browser.driver.current_url.split("#")[1])
    assert browser.evaluate('document.querySelector(".card")') is None


def test_trouble_before_the_fault_is_not_timed_from_it(lab):
    run = lab.run("pump-failover", step=2, faults=[{"do": "trip", "target": "pods.main[0].cdu[0].pump[0]", "at_s": 10}],
                  settings={"pods.main.cdu.pump.changeover": 10, "pods.main.cdu.supply": 47,
                            "pods.main.gpu.power": 1300})
    assert run["guide"]["words"]["si"] == "It goes wrong even before the fault."


def test_the_banner_gives_the_engines_reasons(heatsoak, browser):
    """One node throttles at once, and the others when the loop has stood still for minutes."""
    scenario = heatsoak.write("both.cfg", """duration = "10 min";
        require = { supply_limit = true; no_throttle = true; };
        pods = { main = { loop = "warm"; rack = { count = 2; nodes = 3; gpus_per_node = 2; }; }; };
        loops = { warm = { supply = "25 C"; limit = "26 C"; load = "50 kW"; chiller = {}; }; };
        events = ({ at = "5 s"; do = "block"; target = "pods.main[0].rack[0].node[0]"; },
                  { at = "60 s"; do = "trip"; target = "loops.warm.pump"; });""")
    reasons = heatsoak.json("run", scenario, "--no-output", status=1)["reasons"]
    with started(scenario) as both:
        visit(browser, both, "own")
        banner = browser.text("#outcome")
    assert re.search(r"12 GPUs throttled in all, the first at [\d.]+ s.*Loop warm was starved of flow", banner)
    assert len(reasons) > 1 and all(banner.count(reason) == 1 for reason in reasons)


def test_the_hall(root, browser):
    with started(root / "scenarios" / "hall-24mw.cfg") as hall:
        visit(browser, hall, "own")
        assert browser.find('.fault[title="utility"]').get_attribute("aria-pressed") == "true"
        press(browser, '.fault[title="utility"]')
        assert "utility" not in browser.text(".results")
        press(browser, '.fault[title="utility"]')
        assert re.findall("utility.*", browser.text(".timeline")) == ["utility lost", "utility back"]
        assert {"Supply, warm, before", "Supply, cold, before"} < set(browser.plotted("Loop supply"))
        power = '[name="pods.main.gpu.power"]'
        slide(browser, power, browser.find(power).get_attribute("max"))
        assert "Cannot run" not in browser.text("#outcome") and "rack's fixed total" in browser.text("aside")


def test_the_timeline_does_not_call_a_fault_over_while_another_holds(heatsoak):
    heatsoak.write("twice.cfg", """duration = "5 min";
        loops = { cold = { supply = "18 C"; load = "1 MW"; chiller = {}; }; };
        events = ({ at = "10 s"; do = "trip"; target = "utility"; for = "50 s"; },
                  { at = "20 s"; do = "trip"; target = "utility"; for = "80 s"; });""")
    printed = heatsoak("run", "twice.cfg", "--no-output").stdout
    ends = re.findall(r"(\d+) s +(back to normal|utility back|one event ends)", printed)
    assert ends == [("60", "one event ends"), ("100", "utility back")]


def test_by_keyboard(lab, browser):
    from selenium.webdriver import ActionChains, Keys
    visit(browser, lab, "pump-failover")
    browser.find("#next").send_keys(Keys.ENTER)
    settle(browser)
    assert browser.evaluate("document.activeElement.id") == "next"

    stops = browser.evaluate('[...document.querySelectorAll(".rack button")].map(node => node.tabIndex)')
    assert stops == [0] + 143 * [-1]
    browser.find(".rack button").send_keys(Keys.ARROW_DOWN, Keys.ARROW_RIGHT)
    assert browser.evaluate("document.activeElement.dataset.target") == "pods.main[0].rack[1].node[1]"

    browser.evaluate('[...document.querySelectorAll(".timeline button")].pop().focus()')
    for _ in range(60):
        ActionChains(browser.driver, duration=0).key_down(Keys.SHIFT).send_keys(Keys.TAB).key_up(Keys.SHIFT).perform()
        assert browser.evaluate("""(({x, y, width, height}) => document.activeElement.contains(
            document.elementFromPoint(x + width / 2, y + height / 2)))(arguments[0].getBoundingClientRect())""",
                                browser.driver.switch_to.active_element), "something hides the focused control"
        if browser.evaluate("document.activeElement.id") == "next":
            return
    pytest.fail("the way back to the lesson takes too many keys")


def test_on_a_phone_a_tap_reads_a_chart_and_the_drawing_is_legible(lab, browser):
    visit(browser, lab, f"chiller-wait?{OUTAGE}", width=390)
    assert browser.evaluate("""Math.min(...[...document.querySelectorAll(".circuit text")].map(
        text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a))""") >= 11
    box = browser.evaluate("""(plot => [plot.scrollIntoView({block: "center"}), plot.getBoundingClientRect()][1])(
        document.querySelector(".plot"))""")
    for kind, points in ("touchStart", [{"x": box["x"] + 200, "y": box["y"] + 100}]), ("touchEnd", []):
        browser.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert re.search(r"Supply: [\d.]+ °C", browser.text(".readout"))


def test_the_file_needs_its_engine(heatsoak):
    assert "tools/lab-page" in heatsoak.refusal("lab", "-o", "lab.html")
