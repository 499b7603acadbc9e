"""The terminal and the page show the same figures, and the page's sums multiply out. No browser is needed."""
import json
import re

import pytest
from pytest import approx

RESTART, VOLUME = "loops.cold.chiller.restart", "loops.cold.tank.volume"
QUANTITY = re.compile(r"(?<![\w.:])[-+]?\d[\d,.]* (?:%|[CFKLhs]|min|m3|gal|[kMG]?Wh?|k?J)(?!\w)")


def sheet(heatsoak, units):
    page = (heatsoak.folder / "page.html").read_text()
    return json.loads(re.search(r'id="page-data">(.*?)</script>', page)[1])["data"]["sheets"][units]


def plain(cell):
    return cell["text"].translate(str.maketrans("\xa0−³", " -3", "°"))


def rows(blocks):
    return [[plain(cell) for cell in row] for block in blocks for row in block["rows"]]


@pytest.mark.parametrize("units", ["si", "us"])
@pytest.mark.parametrize("command, status", [
    ("run hall-24mw.cfg", 0),
    ("run stalled-job.cfg", 1),
    (f"run plant.cfg --set {VOLUME}=10m3", 1),
    ("size plant.cfg", 0),
    ("year hall-year.cfg --weather hot-dry-day --levers --at hottest", 0),
    ("sweep plant.cfg --failures 1", 0),
    (f"sweep plant.cfg --samples 8 --vary {RESTART}=uniform(2min,15min)", 0),
    (f"sweep plant.cfg --vary {RESTART}=2min,12min --size", 0),
])
def test_every_figure_of_the_terminal_is_on_the_page(heatsoak, root, command, status, units):
    """The page is made in SI, so its US figures are those that the reader switches to."""
    verb, scenario, *options = command.split()
    printed = heatsoak(verb, root / "scenarios" / scenario, *options, "--units", units, "-o", "r.h5", status=status)
    heatsoak("report", "r.h5", "-o", "page.html")
    figures = set(QUANTITY.findall(printed.stdout))
    assert len(figures) > 3
    assert figures <= set(QUANTITY.findall("|".join("|".join(row) for row in rows(sheet(heatsoak, units)))))


def test_a_tank_drawn_past_empty_has_one_charge(heatsoak, root):
    summary = heatsoak.json("run", root / "scenarios/plant.cfg", "--set", f"{VOLUME}=10 m3", "--report", "page.html",
                            status=1)
    charge = summary["loops"]["cold"]["tank_charge_min"]
    tile = ["Lowest charge", f"{100 * charge:.1f} %", "0.0 % usable; tank of loop cold"]
    assert charge < 0 and tile in rows(sheet(heatsoak, "si"))


def number(text):
    """In watts, joules and seconds, with volumes and degrees as shown, and flows by the second."""
    scales = {"MW": 1e6, "kW": 1e3, "kJ": 1e3, "%": 0.01, "min": 60, "L": 1e-3 / 60, "gpm": 1 / 60}
    return sum(float(amount) * scales.get(unit, 1) for amount, unit in re.findall(r"([\d.]+) ([A-Za-z%]+)", text))


@pytest.mark.parametrize("units", ["si", "us"])
def test_the_hand_check_multiplies_out(heatsoak, root, units):
    heatsoak("run", root / "scenarios/hall-24mw.cfg", "--report", "page.html")
    blocks = sheet(heatsoak, units)

    def factors(heading):
        table = blocks[[rows([block]) for block in blocks].index([[heading]]) + 2]
        return map(number, rows([table])[1][1:])

    load, time, capacity, rise, efficiency, volume, *_ = factors("The volume of a tank")
    assert load * time / (capacity * rise * efficiency) == approx(volume, rel=2e-3)
    heat, flow, capacity, rise, _ = factors("The rise across a pod's racks")
    assert heat / (flow * capacity) == approx(rise, rel=5e-3)
    supply, power, resistance, die, _, capacity, throttle, time = factors("A cold plate with no flow")
    assert supply + power * resistance == approx(die, abs=0.1)
    assert capacity * (throttle - die) / power == approx(time, rel=5e-3)


def test_every_key_that_a_figure_names_is_made_somewhere(root):
    """A key that a result lacks shows nothing, for the sake of older files, and so would one that is misspelt."""
    texts = {path: path.read_text() for path in (root / "src").rglob("*.c")}
    patterns = " ".join(text for path, text in texts.items() if "present" in path.parts and "hs_sheet_" in text)
    patterns = re.sub(r'json_pack\(\s*".*?"', "", patterns)
    named = {part for key in re.findall(r"\{([a-z][\w.]*)[?:}]", patterns) for part in key.split(".")}
    words = set(re.findall(r"\w+", re.sub(r"\{[\w.]+[?:}]", "", " ".join(texts.values()))))
    endings = set(re.findall(r'"(?:%s)?(_\w+)"', " ".join(texts.values())))
    words |= {stem + ending for stem in re.findall(r'"(\w+)"', " ".join(texts.values())) for ending in endings}
    assert len(named) > 100 and {key for key in named - words if not key.isdigit()} == set()
