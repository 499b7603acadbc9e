"""What every command shares: arguments, help, exit statuses and the terminal."""
import os
import pty
import re

import pytest

pytestmark = pytest.mark.every_case
TANK = ["calc", "tank", "--load", "1MW", "--delta-t", "10K", "--time", "10min"]


def commands(heatsoak, words=()):
    """Yield every command, with its help."""
    text = heatsoak(*words, "--help").stdout
    yield words, text
    listed = re.search(r"^Commands\n(.*?)\n\n", text, re.MULTILINE | re.DOTALL)
    for name in re.findall(r"^  (\S+)", listed[1], re.MULTILINE) if listed else ():
        yield from commands(heatsoak, (*words, name))


def test_every_command_has_help(heatsoak):
    found = dict(commands(heatsoak))
    assert ("calc", "flow") in found
    for words, text in found.items():
        assert "Usage: " + " ".join(("heatsoak", *words)) in text
        assert "(null)" not in text and not re.search(r" $", text, re.MULTILINE)


def test_help_shows_requirements_choices_and_defaults(heatsoak):
    text = heatsoak("help", "calc", "tank").stdout
    assert "heatsoak calc tank --load POWER --delta-t DIFFERENCE [OPTIONS]" in text
    assert "si or us (default si)" in text
    assert heatsoak("calc", "tank", "--nonsense", "-h").stdout == text


def test_version(heatsoak):
    assert re.fullmatch(r"heatsoak \d+\.\d+\.\d+\n", heatsoak("--version").stdout)


def test_spellings_of_a_value_agree(heatsoak):
    assert heatsoak.json("calc", "tank", "--time=600", "--delta-t", "18 F", "--load=1000 kW") == heatsoak.json(*TANK)


@pytest.mark.parametrize("words, message", [
    ([], "name a command"),
    (["--json", "calc"], "name a command before --json"),
    (["calk"], 'did you mean "heatsoak calc"?'),
    (["calc", "tnk"], 'did you mean "heatsoak calc tank"?'),
    (["xyzzy"], '"heatsoak --help" lists the commands'),
    (["calc", "tank"], "missing --load, --delta-t"),
    ([*TANK, "--efficency", "1"], "did you mean --efficiency?"),
    ([*TANK, "--eff", "1"], "did you mean --efficiency?"),
    ([*TANK, "-json"], "did you mean --json?"),
    ([*TANK, "--json=no"], "--json takes no value"),
    ([*TANK, "--efficiency"], "--efficiency must be followed by SHARE"),
    ([*TANK, "--efficiency", "--json"], "--efficiency must be followed by SHARE"),
    ([*TANK, "--efficiency", "80"], "the most allowed is 1"),
    ([*TANK, "--efficiency", "0"], "more than zero"),
    ([*TANK, "--supply", "-70C"], "the least allowed is -60 C"),
    ([*TANK, "--supply", "18kW"], "--supply: "),
    ([*TANK, "--load", "2MW"], "--load is given twice"),
    ([*TANK, "--units", "metric"], "use si or us"),
    ([*TANK, "extra"], 'unexpected "extra"'),
    ([*TANK, "--", "--help"], 'unexpected "--help"'),
    ([*TANK[:-1], "10", "min"], "write 10min"),
    (["calc", "plant", "--standby", "1.5"], "give a whole number"),
])
def test_mistakes_are_named(heatsoak, words, message):
    assert message in heatsoak.refusal(*words)


def test_users_text_cannot_carry_control_characters(heatsoak):
    message = heatsoak.refusal("\x1b[2J\x9b\r\udcff\nerror: forged")
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", message)
    assert len(re.findall(r"^error:", message, re.MULTILINE)) == 1


def test_lost_output_is_a_failure(heatsoak):
    with open("/dev/full", "w") as full:
        assert "cannot write to standard output" in heatsoak(*TANK, status=3, stdout=full).stderr


@pytest.mark.parametrize("environment, coloured", [
    ({"TERM": "xterm"}, True),
    ({"TERM": "xterm", "NO_COLOR": ""}, True),
    ({"TERM": "xterm", "NO_COLOR": "1"}, False),
    ({"TERM": "dumb"}, False),
])
def test_colour_is_for_terminals_that_want_it(heatsoak, environment, coloured):
    screen, terminal = pty.openpty()
    heatsoak(*TANK, stdout=terminal, env=environment)
    shown = os.read(screen, 4096)
    os.close(terminal)
    os.close(screen)
    assert (b"\x1b[" in shown) == coloured
    assert "\x1b" not in heatsoak(*TANK, env=environment).stdout
