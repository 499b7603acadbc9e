"""heatsoak report and --report. Pages are read in headless Chromium, against closed forms and the result file."""
import calendar
import hashlib
import re
import shlex
import struct

import h5py
import numpy as np
import pytest
from browser import wait_for
from pytest import approx

MARKUP = "</script><img src=x onerror=alert(1)>"

# A die starts at 30 + 1000 x (0.020 + 0.012) = 62 C, and without flow it gains 1000 / 480 K a second.
STARVED = f"""
title = "{MARKUP}"; duration = "30 s"; solver = {{ max_step = "5 ms"; }};
pods = {{ p = {{ count = 2; coolant = "water"; facility = {{ supply = "20 C"; }}; cdu = {{ supply = "30 C"; }};
  rack = {{ count = 2; nodes = 2; gpus_per_node = 2; flow = "8 L/min"; }}; gpu = {{ power = "1000 W"; }}; }}; }};
events = ( {{ at = "5 s"; do = "block"; target = "pods.p[1].rack[0].node[0]"; }} );
require = {{ no_throttle = true; }};
"""

# The chillers are out for `restart` and the generator's 30 s, and each second takes 1 MW / 10 K of water.
PLANT = """
duration = "20 min"; power = { generator_start = "30 s"; ups_runtime = "1 h"; };
loops = { cold = { coolant = "water"; load = "1 MW"; supply = "18 C"; limit = "19 C"; delta_t = "10 K"; volume = "1 m3";
  chiller = { count = 2; capacity = "2 MW"; restart = "270 s"; ramp = "0 s"; stagger = "0 s"; };
  tank = { volume = "12 m3"; efficiency = 0.8; }; }; };
events = ( { at = "60 s"; do = "trip"; target = "utility"; } );
require = { supply_limit = true; };
output = { interval = "5 s"; };
"""
INSTANT = 'duration = "1 s"; loops = { cold = { supply = "18 C"; load = "1 MW"; chiller = { }; }; };'
FLOW_M3_S = 1e6 / 10 / 4.172e6
RESTART, VOLUME = "loops.cold.chiller.restart", "loops.cold.tank.volume"


@pytest.fixture
def show(heatsoak, browser):
    """Runs a command on a scenario with --report, opens the page, and checks what holds for every page."""
    def open_report(command, scenario, *options, status=0, width=1280):
        path = heatsoak.write("s.cfg", scenario)
        heatsoak(command, path, *options, "-o", "r.h5", "--report", "r.html", status=status)
        browser.open(heatsoak.folder / "r.html", width)
        assert browser.blank_charts() == []
        assert browser.evaluate("[document.images.length, document.documentElement.scrollWidth]") == [0, width]
        assert not re.search(r"undefined|NaN|null|Infinity|\[object|\.\.", browser.text())
        assert hashlib.sha256(scenario.encode()).hexdigest() in browser.text("#source")
    return open_report


def stored(heatsoak, name):
    with h5py.File(heatsoak.folder / "r.h5") as result:
        return result[name][()]


def rows(browser, selector):
    found = browser.evaluate("[...document.querySelectorAll(`${arguments[0]} tbody tr`)]"
                             ".map(row => [...row.cells].map(cell => cell.textContent))", selector)
    return [[cell.replace("\xa0", " ").strip() for cell in row] for row in found]


def of_figure(browser, title, expression):
    return browser.evaluate(f"(figure => {expression})(Figure.all().find(each => each.title === arguments[0]))", title)


def value_at(series, x):
    return series[1][series[0].index(x)]


# ---- Without a browser ----

def test_the_halls_page_is_small_and_needs_no_other_file(heatsoak, root):
    heatsoak("run", root / "scenarios/hall-24mw.cfg")
    heatsoak("report", "hall-24mw.h5")
    page = (heatsoak.folder / "hall-24mw.html").read_bytes()
    assert len(page) < 3e6
    assert not re.search(rb"<(script|link|img)[^>]+(src|href)=(?!\"data:)", page)


def test_the_page_of_100000_gpus_is_small(heatsoak, root):
    """Scatter would make the run slow, and changes no number's length in the page."""
    heatsoak("run", root / "tools/benchmark/large-hall.cfg", "--set", "pods.main.gpu.scatter=0",
             "--set", "pods.main.plate.scatter=0", "--report", "large.html")
    assert (heatsoak.folder / "large.html").stat().st_size < 10e6


def test_refusals_lose_nothing(heatsoak):
    scenario = heatsoak.write("s.cfg", PLANT)
    heatsoak("run", scenario)
    heatsoak("size", scenario)
    before = {path: path.read_bytes() for path in heatsoak.folder.iterdir()}
    for words, message in [
        (["report", "s.cfg"], "s.cfg"),
        (["report", "s.h5", "-o", "s.h5"], "s.h5"),
        (["report", "s.h5", "s.h5"], "--output"),
        (["report", "s.h5", "s.size.h5", "-o", "x.html"], "only runs can be overlaid"),
        (["report", *8 * ["s.h5"], "-o", "x.html"], "at most 7"),
        (["run", "s.cfg", "--report", "s.cfg"], "s.cfg"),
        (["run", "s.cfg", "--report", "s.h5"], "both the result and the report"),
        (["size", "s.cfg", "--no-output", "--report", "x.html"], "one must be written"),
    ]:
        assert message in heatsoak.refusal(*words)
    assert {path: path.read_bytes() for path in heatsoak.folder.iterdir()} == before


# ---- A run ----

def test_a_starved_node(show, browser):
    show("run", STARVED, status=1)
    assert browser.text("h1") == browser.driver.title == MARKUP
    assert re.search("Fail.*throttled at 17 s.*Required: no GPU throttles", browser.text(".banner"), re.S)
    dies = browser.plotted("Hottest GPU die")
    assert value_at(dies["p, highest"], 11) == approx(62 + 6 * 1000 / 480, abs=0.02)
    assert value_at(dies["p, lowest"], 11) == approx(62, abs=0.02)
    assert value_at(browser.plotted("GPUs held back")["throttled"], 20) == 2
    assert ["17 s", "pods.p[1].rack[0].node[0]"] in [row[1::2] for row in rows(browser, "#timeline")]
    assert rows(browser, "#hand-check")[-1][4:] == ["62 °C", "62 °C", "480 J/K", "87 °C", "12 s"]

    rack_map = "Hottest die in each rack"
    assert of_figure(browser, rack_map, "figure.content.read(11, 2)") == ["p[1].rack[0]", "11\xa0s: 74.5\xa0°C"]
    assert of_figure(browser, rack_map, "figure.content.read(20, 2)")[-1] == "2 throttled"
    throttled = [0, 114, 178]
    assert [rack for rack in range(4) if browser.colour(rack_map, 20.5, rack) == throttled] == [2]

    browser.find("#units-us").click()
    assert value_at(browser.plotted("Hottest GPU die")["p, highest"], 11) == approx(74.5 * 1.8 + 32, abs=0.04)
    assert "°C" not in browser.text("#plant")


def test_a_tank_zoomed_saved_and_printed(show, browser, heatsoak):
    from selenium.webdriver import ActionChains
    show("run", PLANT)
    assert value_at(browser.plotted("Tank charge")["cold"], 160) == approx(100 - 100 * 100 * FLOW_M3_S / 12, abs=1)
    assert float(rows(browser, "#hand-check")[0][6].removesuffix(" m³")) == approx(300 * FLOW_M3_S / 0.8, rel=5e-4)
    top, bottom = (of_figure(browser, "Tank of loop cold", f"figure.cells.at(60, {band})") for band in (0, 19))
    assert (top, bottom) == approx((28, 18), abs=0.2)
    assert "auto-sized" in browser.text("#assumptions")

    plot = of_figure(browser, "Power", "figure.plot")
    browser.evaluate('arguments[0].scrollIntoView({block: "center"})', plot)
    ActionChains(browser.driver, duration=0).click_and_hold(plot).move_by_offset(100, 0).release().perform()
    views = browser.evaluate("Figure.all().map(({chart}) => [chart.scales.x.min, chart.scales.x.max])")
    assert all(view == views[0] for view in views) and 500 < views[0][0] < 600 < views[0][1] < 900

    scrolled = browser.evaluate("scrollY")
    browser.evaluate('document.getElementById("units-us").click()')
    assert browser.evaluate("[Figure.all()[0].axis.view, scrollY]") == [views[0], scrolled]
    assert browser.driver.current_url.endswith("units=us")

    of_figure(browser, "Power", "figure.element.querySelector('[title]')").click()
    saved = browser.downloads / "power.png"
    wait_for(lambda: saved.exists() and saved.stat().st_size > 0)
    assert saved.read_bytes()[1:4] == b"PNG" and struct.unpack(">I", saved.read_bytes()[16:20])[0] > 1000

    browser.evaluate('window.dispatchEvent(new Event("beforeprint"))')
    assert 'restart = "270 s"' in browser.text("#source") and browser.blank_charts() == []


def test_thinning_keeps_a_peak_of_one_row(show, browser, heatsoak):
    show("run", """duration = "6 h"; loops = { cold = { supply = "18 C"; load = "1 MW"; chiller = { }; }; };
        events = ( { at = "12345 s"; do = "set"; target = "loops.cold.load"; value = "3 MW"; for = "1 s"; } );
        output = { interval = "1 s"; };""", width=390)
    times, powers = browser.plotted("Power")["IT"]
    assert len(times) < len(stored(heatsoak, "time")) / 4
    assert (times[np.argmax(powers)], max(powers)) == (12346, approx(3))


def test_the_worst_news_comes_first(show, browser):
    show("run", STARVED, "--set=power.ups_runtime=2 s", "--set=events[0].do=trip", "--set=events[0].target=utility",
         "--set=require.no_shutdown=true", status=1)
    assert re.match(r"GPUs shut down\s+16\s+of 16; the first at 7 s\s+IT power lost at\s+7 s", browser.text(".tiles"))
    assert not re.search("Time to spare|GPUs throttled", browser.text(".tiles"))


def test_a_spent_tank_beside_a_warmer_loop(show, browser):
    warm = 'warm = { load = "1 MW"; supply = "60 C"; chiller = { }; };'
    show("run", PLANT.replace("0.8; }; };", f"0.8; }}; }}; {warm}"), "--set", f"{VOLUME}=2 m3", status=1)
    browser.evaluate('Object.assign(arguments[0], {value: 300}).dispatchEvent(new Event("input"))',
                     browser.find("#plant input"))
    assert re.search(r"−[\d.]+ % charged", browser.text("#plant")) and re.search(r"charge\s+−", browser.text(".tiles"))
    fills = browser.evaluate('[...document.querySelectorAll("[shape-rendering]")].map(band => band.style.fill)')
    assert fills and all(red > blue for red, _, blue in (map(int, re.findall(r"\d+", fill)) for fill in fills))


def test_a_near_miss_keeps_its_figures(show, browser, heatsoak):
    from selenium.webdriver.support.select import Select
    peak = heatsoak.json("run", heatsoak.write("s.cfg", PLANT), "--no-output")["loops"]["cold"]["supply_peak_C"]
    show("sweep", PLANT, "--vary", f"loops.cold.limit={peak - 0.004}C,30C")
    Select(browser.find("#map select")).select_by_visible_text("Margin, loop cold")
    assert "✕ −0.004 K" in browser.text("#map")


def test_an_unlimited_time_is_a_word(show, browser):
    free = ["--set=loops.cold.dry_cooler.approach=3 K", "--set=site.dry_bulb=16 C", "--set=loops.cold.limit=25 C"]
    show("run", PLANT, *free)
    assert re.match(r"Time to spare\s+unlimited", browser.text(".tiles"))
    assert rows(browser, "main")[0].count("unlimited") == 2
    show("sweep", PLANT, *free, "--vary", f"{RESTART}=1min,2min", "--full")
    assert browser.text("#cases").count("unlimited") == 2
    show("year", PLANT, "--set=loops.cold.dry_cooler.approach=3 K", "--set=loops.cold.limit=60 C",
         "--weather=hot-dry-day", "--at=hottest")
    assert "unlimited" in browser.text("#ride-through")


def test_messages_follow_the_units(show, browser, heatsoak):
    """Water boils at 212 F, and 0.1 K/min is 0.18 F/min."""
    words = ["--set=require.rise_rate=0.1 K/min", f"--set={VOLUME}=1 m3", "--set=loops.cold.delta_t=50 K", "--units=us"]
    show("run", PLANT, *words, status=1)
    printed = heatsoak("run", "s.cfg", *words, "--no-output", status=1)
    for text in browser.text("main").split("Loops")[0], printed.stdout + printed.stderr:
        assert "0.18 F/min is allowed" in text and "the coolant passed 212 F" in text


def test_runs_overlaid(heatsoak, browser):
    scenario = heatsoak.write("s.cfg", PLANT)
    heatsoak("run", scenario, "-o", "large.h5")
    heatsoak("run", scenario, "--set", f"{VOLUME}=6 m3", "-o", "small.h5", status=1)
    heatsoak("report", "large.h5", "small.h5", "-o", "both.html")
    browser.open(heatsoak.folder / "both.html")
    used = {name: 100 - value_at(line, 160) for name, line in browser.plotted("Loop cold: tank charge").items()}
    assert used == approx({"large.h5": 1e4 * FLOW_M3_S / 12, "small.h5": 1e4 * FLOW_M3_S / 6}, rel=0.03)
    verdicts = "".join(rows(browser, "main")[0])
    assert re.fullmatch("Verdict✓ PassThe tank of loops.cold had not recharged[^✕]*✕ FailThe supply.*", verdicts)


# ---- Studies ----

def test_a_sizing(show, browser):
    show("size", PLANT)
    answer = float(re.match(r"At least ([\d.]+) m³", browser.text(".banner"))[1])
    assert 300 * FLOW_M3_S - 1 < answer < 300 * FLOW_M3_S / 0.8
    assert re.search("passed its limit.*The limit of loop cold is 19 °C", browser.text(".banner"), re.S)
    trials = browser.plotted("How long each trial lasted")
    assert max(trials["fail"][0]) < min(trials["pass"][0]) == approx(answer, rel=1e-3)
    volumes = [row[1].replace("−", "-").split() for row in rows(browser, "#search > .scroll")]
    steps = [float(amount) * {"m³": 1, "L": 1e-3}[unit] for amount, unit in volumes]
    assert steps[0] == approx(300 * FLOW_M3_S / 0.8, rel=1e-3) and sum(steps[:-1]) == approx(answer, abs=0.01)


def test_volume_against_restart_time(show, browser, heatsoak):
    show("sweep", PLANT, "--vary", f"{RESTART}=90s,270s", "--size", width=390)
    lines = browser.plotted("Tank needed, loop cold")
    assert lines["by hand"] == ([90, 270], approx([120 * FLOW_M3_S / 0.8, 300 * FLOW_M3_S / 0.8], rel=1e-3))
    assert lines["simulated"][1] == approx(stored(heatsoak, f"sizes.{VOLUME}.value"), rel=1e-6)


def test_sizings_are_judged_against_the_tank_that_is_there(show, browser):
    """Ten minutes take 14.4 m3 of water."""
    show("sweep", PLANT, "--vary", f"{RESTART}=90s,570s", "--size")
    assert browser.text(".banner.bad").startswith("1 of 2")
    assert [row[1] for row in rows(browser, "#cases")[-2:]] == ["✓ Pass", "✕ Fail"]
    assert [cell.text[0] for cell in browser.driver.find_elements("css selector", ".cell")] == ["✓", "✕"]
    across = [browser.colour("Tank needed, loop cold", restart, 12) for restart in range(100, 160, 2)]
    assert any(red > 2 * blue + 20 for red, _, blue in across), "a line marks the tank's size"


def test_a_sweep_of_years_says_that_it_has_no_faults(show, browser):
    show("sweep", PLANT, "--vary", "loops.cold.load=0.5MW,1MW", "--year", "--weather", "hot-dry-day")
    assert "leave out every fault" in browser.text(".banner")


def test_a_cell_opens_its_case_and_the_command_reruns_it(show, browser, heatsoak):
    show("sweep", PLANT, "--vary", f"{RESTART}=90s,270s", "--vary", f"{VOLUME}=1 m3,5 m3",
         "--record", "loop_tank_charge")
    browser.find('.cell[data-case="3"]').click()
    assert re.search(r"Case 3.*Fail\s+The supply of loops.cold passed its limit.*4 min 30 s.*5 m³",
                     browser.text("#case"), re.S)
    assert value_at(browser.plotted("loop_tank_charge")["cold"], 160) == approx(100 - 1e4 * FLOW_M3_S / 5, abs=2)
    browser.driver.refresh()
    command = shlex.split(browser.text("#case pre"))
    assert heatsoak(*command[1:], status=1).stdout.startswith(f"Case 3: {RESTART} = 4 min 30 s, {VOLUME} = 5 m3")
    browser.driver.back()
    wait_for(lambda: not browser.find("#case").is_displayed())

    page = (heatsoak.folder / "r.html").read_bytes()
    heatsoak(*command[1:], "r.html", status=1)
    assert (heatsoak.folder / "r.html").read_bytes() == page and (heatsoak.folder / "r.case3.html").exists()


def test_the_matrix_of_a_tier_review_opens_its_cases(show, browser):
    show("sweep", PLANT, "--maintenance", 1, "--failures", 1, "--failures-of", "loops.cold.chiller")
    browser.find(".matrix .cell.fail").click()
    assert re.search(r"Fail.*maintenance\s+loops.cold.chiller.*--maintenance=1", browser.text("#case"), re.S)


THIN = PLANT.replace('"12 m3"', '"9.5 m3"')


def test_no_page_hides_that_typical_values_overturn_a_pass_or_were_not_tried(show, browser, heatsoak):
    path = heatsoak.write("thin.cfg", THIN)
    assert heatsoak.json("run", path, "-o", "full.h5")["overturned_by"]
    heatsoak("run", path, "--quick", "-o", "quick.h5")
    heatsoak("report", "full.h5", "quick.h5", "-o", "both.html")
    browser.open(heatsoak.folder / "both.html")
    full, quick = rows(browser, "main")[0][1:]
    assert "Overturned" in full and "Required" in full and "No pass here was tried" in quick
    for words in ("sweep", "--vary", f"{RESTART}=90s,270s"), ("year", "--weather", "hot-dry-day"):
        printed = heatsoak(words[0], path, *words[1:], "--report", "other.html").stdout
        browser.open(heatsoak.folder / "other.html")
        assert "No pass here was tried" in printed and "No pass here was tried" in browser.text(".banner")


def test_the_terminal_leads_with_a_ride_through_that_fails(heatsoak):
    printed = heatsoak("year", heatsoak.write("a.cfg", PLANT), "--set", f"{VOLUME}=1 m3", "--weather", "hot-dry-day",
                       "--worst-hour", "--levers", "--no-output", status=1).stdout
    assert re.findall(r"^(?:PASS|FAIL).*", printed, re.M) == ["FAIL on ride-through", "PASS"]
    assert "may still lose a ride-through" in " ".join(printed.split())


def test_a_band_that_was_left_is_a_headline_and_is_drawn(heatsoak, browser, root):
    heatsoak("run", root / "scenarios/load-step.cfg", "--set", "pods.main.cdu.valve.feed_forward=0",
             "--report", "r.html", status=1)
    browser.open(heatsoak.folder / "r.html")
    assert "Out of its band" in browser.text(".tile")
    lines = browser.plotted("Pod main: coolant")
    assert max(lines["supply"][1]) > max(lines["band"][1]) == approx(32 + 2)


def test_a_wide_table_is_shrunk_to_the_paper(show, browser):
    show("sweep", PLANT, "--vary", f"{RESTART}=90s,270s")
    fits = browser.evaluate("""(table => [table.rows[0].cells[0].append("x".repeat(300)),
        dispatchEvent(new Event("beforeprint")), table.offsetWidth * table.style.getPropertyValue("--fit")][2])(
        document.querySelector("#cases table"))""")
    assert 700 < fits < 900


def test_a_pass_that_counts_against_a_claim_is_marked_in_the_matrix(show, browser):
    show("sweep", STARVED, "--maintenance", 1, "--failures", 1, "--failures-of", "pods.p[0].cdu[0].pump", "--set",
         "pods.p.cdu.pump.standby=1", "--set", "require.no_throttle=false", "--set", "require.gpu_limit=150 C",
         "--set", "duration=20 min", "--set", "solver.max_step=1 s")
    assert "counts against the claim" in browser.find(".matrix .cell.inconclusive").get_attribute("title")


def test_the_list_of_a_long_sweep_has_the_worst_cases(show, browser):
    show("sweep", INSTANT, "--vary", "loops.cold.supply=8C:33C:2100")
    numbers = browser.evaluate('[...document.querySelectorAll("#cases [data-case]")].map(each => +each.dataset.case)')
    assert numbers == list(range(2099, 1099, -1))


def test_a_fit_gives_its_sources(heatsoak, browser, root):
    log = root / "scenarios/logs/full-load.csv"
    heatsoak("fit", root / "scenarios/plant.cfg", log, "--set", f"{RESTART}=9 min", "--match",
             "loop_supply_temperature=CHW supply", "--vary", "loops.cold.volume=10 m3:100 m3", "--report", "fit.html")
    browser.open(heatsoak.folder / "fit.html")
    assert f"With {RESTART}=9 min" in browser.text() and "auto-sized" in browser.text("#assumptions")
    for path in log, root / "scenarios/plant.cfg":
        assert hashlib.sha256(path.read_bytes()).hexdigest() in browser.text("#source")


@pytest.mark.parametrize("units", ["si", "us"])
def test_the_handouts_sums_check_on_a_calculator(heatsoak, browser, units):
    heatsoak("starve", "--units", units, "-o", "handout.html")
    browser.open(heatsoak.folder / "handout.html")
    steps = browser.evaluate('[...document.querySelectorAll(".steps > div")]'
                             ".map(row => [...row.children].map(cell => cell.textContent))")
    assert len(steps) == 7
    for _, working, result in steps:
        bare = re.sub(r"[^\d.()*/+-]", "", re.sub(r"/\(.*?\)|/", "", working).translate(str.maketrans("×÷−", "*/-")))
        assert eval(bare) == approx(float(re.search(r"[\d.]+", result)[0]), rel=3e-3), working
    assert units == "si" or not re.search(r"\d\s(K|°C|kg|mL|L/min)\b|/K\b", browser.text())


def test_the_map_of_passes(show, browser):
    """Two minutes take 2.9 m3 of water, and five take 7.2."""
    show("sweep", PLANT, "--vary", f"{RESTART}=90s,270s", "--vary", f"{VOLUME}=1m3,5m3,12m3")
    assert [[row[0], row[1][0], row[2][0]] for row in rows(browser, ".map")] == [
        ["1 m³", "✕", "✕"], ["5 m³", "✓", "✕"], ["12 m³", "✓", "✓"]]
    assert re.match(r"3 of 6\s+cases meet every requirement.\s+6 cases: 3 pass, 3 fail", browser.text(".banner"))


def test_samples(show, browser, heatsoak):
    show("sweep", PLANT, "--vary", f"{RESTART}=uniform(1min,12min)", "--vary", "site.dry_bulb=uniform(20C,21C)",
         "--samples", 32)
    peaks = stored(heatsoak, "loops.cold.supply_peak_C")
    [(_, counts)] = browser.plotted("Supply peak, loop cold").values()
    assert counts == list(np.histogram(peaks, len(counts))[0])
    assert f"{(peaks > 19).sum()} of 32" in browser.text("#samples .tile")
    points = browser.plotted("Supply peak, loop cold, by its main driver")
    assert max(points["pass"][0]) < min(points["fail"][0]) and min(points["fail"][1]) > 19
    assert ["Failing", RESTART] in [row[:2] for row in rows(browser, "#samples")]


def test_ranked_failures(show, browser):
    show("sweep", PLANT, "--failures", 1, "--failures-of", "loops.cold", "--failures-of", "ups")
    table = rows(browser, "#failures")
    verdicts = {re.match(r"\d+\. ([a-z.\d[\]]+)", lead)[1]: f"{figures[1]} {lead}"
                for [lead], figures in zip(table[::2], table[1::2])}
    assert list(verdicts)[0] == "ups" and "lost its power at 60 s" in verdicts.pop("ups")
    assert "passed its limit" in verdicts["loops.cold.tank"]
    browser.find("#failures [data-case]").click()
    assert re.match(rf"Case {table[1][0]}\b.*lost its power at 60 s.*failure\s+ups", browser.text("#case"), re.S)
    assert "".join(verdict[0] for verdict in verdicts.values()).lstrip("✕") == "✓" * sum(
        "Pass" in verdict for verdict in verdicts.values()) != ""


def test_a_long_sweep_is_drawn_from_a_spread_of_its_cases(show, browser, heatsoak):
    show("sweep", INSTANT, "--vary", "loops.cold.load=0.1MW:1MW:20500")
    assert "20,500 of 20,500" in browser.text(".banner") and "draw 20,000 of the cases" in browser.text()
    loads = np.array(browser.evaluate('new Result(JSON.parse(document.getElementById("page-data").text).data.runs[0])'
                                      '.values("loops.cold.load")'))
    assert len(loads) == 20000 and loads[0] == approx(1e5) and loads[-1] == approx(1e6, rel=1e-4)
    assert set(np.round(np.diff(loads) / (9e5 / 20499))) <= {1, 2, 3}


def test_the_margin_by_hour_tells_failing_from_passing(show, browser, heatsoak):
    """Dry coolers carry the load on a cool night, so only the warm afternoons wait for the chillers."""
    hours = [f"2001-03-{1 + i // 24:02} {i % 24:02}:00,{30 if i % 24 >= 12 else 0},0" for i in range(15 * 24)]
    heatsoak.write("w.csv", "\n".join(["time,dry_bulb_C,wet_bulb_C", *hours]))
    show("year", PLANT, "--weather", "w.csv", "--every", "1h", "--set", f"{VOLUME}=3 m3",
         "--set", "loops.cold.dry_cooler.approach=6 K", status=1)
    assert browser.text(".banner").startswith("✕ Ride-through")
    night, afternoon = (browser.colour("Time to spare, by day and hour", 7.5 * 86400, hour) for hour in (4.5, 16.5))
    assert night[0] <= night[2] and afternoon[0] > 2 * afternoon[2]


def test_a_year(show, browser, heatsoak):
    show("year", PLANT + 'site = { weather = "miami"; };', "--at", "01-05 04:00", "--at", "07-09 15:00")
    hours = [24 * calendar.monthrange(2001, month)[1] for month in range(1, 13)]
    assert [row[2] for row in rows(browser, "#months")[1:12]] == [f"{each} MWh" for each in hours[1:]]
    overheads = np.sum([ys for _, ys in browser.plotted("Energy beyond the IT load").values()], axis=0)
    [(_, pue)] = browser.plotted("PUE").values()
    assert 1 + overheads / hours == approx(pue, rel=1e-3)
    assert max(browser.plotted("Outdoor air")["dry-bulb"][1]) == approx(stored(heatsoak, "dry_bulb").max())
    [(_, spare)] = browser.plotted("Time to spare, by date").values()
    assert spare == approx(stored(heatsoak, "start_margin_time"))
    assert {row[0] for row in rows(browser, "#ride-through")} == {"5 Jan 04:00", "9 Jul 15:00"}


def test_the_plant_is_drawn_in_the_order_that_the_water_passes_it(show, browser):
    """The return runs from right to left."""
    wired = ' board = "A"; backup = "B"; }'
    scenario = PLANT.replace('ups_runtime = "1 h";', "boards = { A = { }; B = { }; };").replace(
        'tank = { volume = "12 m3"; efficiency = 0.8; };',
        f'dry_cooler = {{ rated_dry_bulb = "10 C";{wired}; tank = ( {{ count = 2; volume = "6 m3";{wired},'
        ' { placement = "return"; mixed = true; volume = "1 m3"; } );')
    show("run", scenario, "--quick")
    places = dict(browser.evaluate("[...document.querySelectorAll('.circuit text.name')]"
                                   ".map(name => [name.textContent, name.getBoundingClientRect().x])"))
    assert places["Buffer"] > places["Dry coolers"] > places["Tanks"] > places["Chillers"]
    assert "loops.cold.tank[0] × 2" in browser.text() and "loops.cold.tank[0] backs up 2" in browser.text()


def test_a_tier_review_draws_its_matrix(show, browser):
    """Either chiller carries the load, so only the loss of both fails."""
    scenario = PLANT.replace("tank =", "staging = { up_delay = 0; }; tank =")
    show("sweep", scenario, "--maintenance", 1, "--failures", 1, "--failures-of", "loops.cold.chiller")
    rows = browser.evaluate("[...document.querySelectorAll('.matrix tr')].map(row => [...row.children]"
                            ".map(cell => cell.querySelector('.cell')?.classList[1] ?? cell.textContent))")
    assert rows == [["", "none", "loops.cold.chiller[1]"], ["none", "pass", "pass"],
                    ["loops.cold.chiller[0]", "pass", "fail"]]
    assert "Fault tolerant within loops.cold.chiller" in browser.text()
