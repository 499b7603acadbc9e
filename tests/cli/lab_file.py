"""The lab as one file, opened from a disk in two browsers. .ci/lab runs these, once tools/lab-page has built it."""
import json
import sys

import pytest
from browser import settle
from conftest import PROGRAM, ROOT, Program
from firefox import Firefox
from test_lab import started

sys.path.append(str(ROOT / "tools"))
from compare_runs import differences  # noqa: E402

PAGE, ENGINE = PROGRAM.with_name("lab.html"), PROGRAM.parent / "wasm" / "lab.wasm"


@pytest.fixture(scope="module", autouse=True)
def firefox(tmp_path_factory):
    """It starts while Chromium is at work."""
    launched = Firefox(tmp_path_factory.mktemp("profile"))
    yield launched
    launched.quit()


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def each_browser(request, firefox):
    if request.param == "firefox":
        firefox.connect()
        yield firefox
        return
    try:
        chromium = request.getfixturevalue("chromium")
    except pytest.skip.Exception as absent:
        pytest.fail(str(absent))
    chromium.set_motion("reduce")
    yield chromium
    assert chromium.complaints() == []


@pytest.fixture(scope="module")
def teachers(tmp_path_factory):
    """The hall under a file of weather, which is gone by the time that the page opens. Gives its summary too."""
    heatsoak = Program(tmp_path_factory.mktemp("teacher"))
    weather = heatsoak.write("day.csv", (ROOT / "weather" / "hot-dry-day.csv").read_bytes())
    words = [ROOT / "scenarios" / "hall-24mw.cfg", "--set", f"site.weather={weather}"]
    heatsoak("lab", *words, "--engine", ENGINE, "-o", "own.html")
    with started(*words) as lab:
        summary = lab.run("own")["summary"]
    weather.unlink()
    return heatsoak.folder / "own.html", summary


def visit(browser, page):
    browser.open("about:blank")
    browser.open(page.as_uri())
    settle(browser)


def run_in(browser, name, edits):
    return json.loads(browser.evaluate("""Engine.post(`/run/${arguments[0]}`, arguments[1]).then(JSON.parse).then(
        ({summary, guide}) => JSON.stringify({summary, guide}))""", name, edits))


def test_the_file_is_small_and_names_no_folder(teachers):
    for page in PAGE, teachers[0]:
        assert page.stat().st_size < 3e6
        assert str(ROOT) not in page.read_text() and str(teachers[0].parent) not in page.read_text()


def test_a_student_blocks_a_node(each_browser):
    """25 K x 480 J/K / 1000 W"""
    visit(each_browser, PAGE)
    each_browser.evaluate('document.querySelector(".fault").click()')
    settle(each_browser)
    assert "It throttled after 12\xa0s." in each_browser.evaluate('document.getElementById("learnt").textContent')
    points = each_browser.evaluate("Figure.all().map(({chart}) => chart.data.datasets[0].data.length)")
    assert len(points) == 4 and min(points) > 100


def test_every_step_has_the_programs_answer(each_browser):
    visit(each_browser, PAGE)
    with started() as lab:
        steps = [(bench["name"], step["answer"] | {"step": index})
                 for bench in lab.benches() for index, step in enumerate(bench["lesson"]["steps"])]
        assert len(steps) == 12
        for name, edits in steps:
            there, here = run_in(each_browser, name, edits), lab.run(name, **edits)
            assert there["guide"] == here["guide"] and there["guide"]["met"]
            assert list(differences(name, there["summary"], here["summary"])) == []


def test_a_teachers_hall_runs_without_freezing_the_page(each_browser, teachers):
    page, summary = teachers
    visit(each_browser, page)
    assert list(differences("hall", run_in(each_browser, "own", {})["summary"], summary)) == []
    assert each_browser.evaluate("""Promise.race([Engine.post("/run/own", {}).then(() => "the engine"),
        new Promise(resolve => setTimeout(resolve, 0, "the page"))])""") == "the page"
