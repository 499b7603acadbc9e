"""A scenario that has passed through Windows, a word processor or a web page means the same, or is refused by name."""
import pytest

pytestmark = pytest.mark.every_case
PLAIN = """# A hall
duration = "30 s"; # a comment
site = { dry_bulb = "-5 C"; };
pods = { main = { loop = "warm"; rack = { nodes = 4; flow = "8.5 L/min"; }; gpu = { power = "1200 W"; }; }; };
loops = { warm = { supply = "25 C"; delta_t = "10 K"; volume = "1.5 m3"; chiller = { count = 2; }; }; };
"""
TYPESET = PLAIN.replace("25 C", "25\u00a0°C").replace("m3", "m³").replace("-5", "–5")

SAME = {
    **{encoding: TYPESET.replace("\n", "\r\n").encode(encoding)
       for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")},
    **{f"line end {ord(end):x}": PLAIN.replace("\n", end) for end in "\r\v\f\x85\u2028\u2029"},
    **{f"space {ord(space):x}": PLAIN.replace(" ", space) for space in "\t\u00a0\u2002\u2009\u202f\u3000"},
    **{f"invisible {ord(mark):x}": PLAIN.replace("site", mark + "site").replace("25 C", f"{mark}25 C{mark}")
       for mark in "\u00ad\u200b\u200e\u202a\u2060\ufeff"},
    "Ctrl-Z": PLAIN + "\x1a",
    "no-break hyphen and division slash": PLAIN.replace("-5", "\u20115").replace("L/min", "L\u2215min"),
}

REFUSED = {
    "5: a curly (smart) quote": PLAIN.replace('"25 C"', "“25 C”"),
    "5: a curly quote does not close a string": PLAIN.replace('"25 C"', '"25 C”'),
    "2: found ； (U+FF1B)": PLAIN.replace(";", "；"),
    "an invisible character (U+200B)": PLAIN.replace('"warm"', '"warm\u200b"'),
    "could mean two things": PLAIN.replace("1200", "1\u2007200"),
    "write a path with /": PLAIN.replace("site = {", r'site = { weather = "data\\air.csv";'),
    "rich text": "{\\rtf1\\ansi\n" + PLAIN + "}",
    "UTF-32": PLAIN.encode("utf-32"),
    "cut short": PLAIN.encode("utf-16")[:-1],
}


@pytest.mark.parametrize("form", SAME)
def test_the_same_design(heatsoak, form):
    heatsoak.write("hall.cfg", PLAIN)
    expected = heatsoak.json("check", "hall.cfg")
    heatsoak.write("hall.cfg", SAME[form])
    assert heatsoak.json("check", "hall.cfg") == expected


@pytest.mark.parametrize("message", REFUSED)
def test_refused_by_name(heatsoak, message):
    assert message in heatsoak.refusal("check", heatsoak.write("hall.cfg", REFUSED[message]))
