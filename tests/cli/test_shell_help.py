"""The man page and the bash completion that the build makes agree with --help."""
import re
import subprocess

import pytest
from conftest import PROGRAM

MADE = PROGRAM.parent / "installed"


def helps(heatsoak, *command):
    """Yield each command that takes arguments, with the long options in its help."""
    text = heatsoak(*command, "--help").stdout
    if members := re.search(r"\nCommands\n(.*?)\n\n", text, re.DOTALL):
        for member in re.findall(r"(?m)^  (\S+)", members.group(1)):
            yield from helps(heatsoak, *command, member)
    else:
        arguments = re.search(r"\nArguments\n(.*?)(\n\n|$)", text, re.DOTALL).group(1)
        yield " ".join(command), set(re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)", arguments))


def complete(line):
    """What bash is offered for the last word. "FILES" stands for its own completion of file names."""
    script = """source "$1"; compopt() { echo FILES; }
        COMP_WORDS=("${@:2}") COMP_CWORD=$(($# - 2))
        _heatsoak heatsoak "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    done = subprocess.run(["bash", "-euc", script, "-", MADE / "heatsoak.bash", "heatsoak", *line.split(" ")],
                          capture_output=True, text=True, check=True)
    return set(done.stdout.split())


def test_every_option_is_in_both(heatsoak):
    shown = subprocess.run(["groff", "-k", "-man", "-Tutf8", "-ww", "-P-cbou", "-rLL=400n", MADE / "heatsoak.1"],
                           capture_output=True, encoding="utf-8", check=True)
    assert shown.stderr == ""
    sections = re.split(r"(?m)^   heatsoak ", shown.stdout)
    commands = dict(helps(heatsoak))
    assert "--load" in commands["calc tank"]
    for command, options in commands.items():
        assert complete(f"{command} --") == options | {"--version"}
        section, = (text for text in sections if text.startswith(command + " "))
        assert set(re.findall(r"(?m)^ {7}(?:-\w, )?(--[\w-]+)", section)) == options - {"--help"}


@pytest.mark.parametrize("line, offered", [
    ("ch", {"check"}),
    ("calc ta", {"tank"}),
    ("reference u", {"units"}),
    ("run ", {"FILES"}),
    ("run --json ", {"FILES"}),
    ("run hall.cfg -o ", {"FILES"}),
    ("run hall.cfg --units ", {"si", "us"}),
    ("run hall.cfg --units = u", {"us"}),
    ("run hall.cfg --set ", set()),
])
def test_completion(line, offered):
    assert complete(line) == offered
