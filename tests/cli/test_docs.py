"""The manual's commands work and its links lead somewhere. test_reference.py checks the generated pages."""
import os
import re
import shlex
import shutil
import subprocess
from urllib.parse import unquote

import pytest
from conftest import ROOT

PAGES = [ROOT / "README.md", ROOT / "weather" / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^( *)```(.*)\n((?:.*\n)*?) *```$", re.MULTILINE)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*\n)", re.MULTILINE)
NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
# These work on the checkout, and CI runs them itself.
PROJECT_SCRIPT = re.compile(r"^(tools/(?!heatsoak )|\.ci/).*\n", re.MULTILINE)


def name_of(page):
    return str(page.relative_to(ROOT))


def script_of(markdown):
    """Every `sh` block, and the `$` lines of every `console` block, in order."""
    script = ""
    for indent, label, body in FENCE.findall(markdown):
        body = re.sub(rf"(?m)^{indent}", "", body)
        if label == "sh":
            script += body
        elif label == "console":
            script += "".join(COMMAND.findall(body))
    return PROJECT_SCRIPT.sub("", script)


def run_script(heatsoak, script):
    """Run it in a folder that looks like the project's root, and stop at the first command that fails."""
    for examples in "scenarios", "weather":
        shutil.copytree(ROOT / examples, heatsoak.folder / examples)
    for folder in "tools", "build":
        (heatsoak.folder / folder).mkdir()
        # Exit status 1 is an answer: the scenario ran, and did not pass.
        wrapper = f'#!/bin/sh\n{shlex.quote(str(heatsoak.path))} "$@" || test $? = 1\n'
        heatsoak.write(f"{folder}/heatsoak", wrapper).chmod(0o755)
    path = os.pathsep.join([str(heatsoak.folder / "build"), "/usr/bin", os.environ["PATH"]])
    return subprocess.run(["timeout", "120", "bash", "-eux", "-o", "pipefail", "-c", script], cwd=heatsoak.folder,
                          env=os.environ | {"PATH": path}, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, encoding="utf-8")


def says_the_same(quoted, printed):
    """Figures may differ by a thousandth, or by one in the last digit, as they do between processors."""
    def agree(old, new):
        last_digit = 10 ** -len(old.partition(".")[2])
        return float(new.replace(",", "")) == pytest.approx(float(old.replace(",", "")), 1e-3, 1.01 * last_digit)
    return (NUMBER.sub("#", quoted).split() == NUMBER.sub("#", printed).split()
            and all(map(agree, NUMBER.findall(quoted), NUMBER.findall(printed))))


def misquoted(markdown, output):
    """The lines that `console` blocks show as output, and that were not printed."""
    quoted = [line for _, label, body in FENCE.findall(markdown) if label == "console"
              for line in COMMAND.sub("", body).splitlines() if line.strip() not in ("", "...")]
    return [line for line in quoted if not any(says_the_same(line, printed) for printed in output.splitlines())]


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", FENCE.sub("", page.read_text()))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text()))
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)", prose):
        file, _, anchor = unquote(link).partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    return broken


@pytest.mark.plain_build("slow under the sanitizers")
@pytest.mark.parametrize("page", [page for page in PAGES if script_of(page.read_text())], ids=name_of)
def test_commands_work(heatsoak, page):
    done = run_script(heatsoak, script_of(page.read_text()))
    assert done.returncode == 0, done.stderr[-2000:]
    assert not misquoted(page.read_text(), done.stdout)


def test_links_lead_somewhere():
    broken = [f"{name_of(page)}: {link}" for page in PAGES for link in broken_links(page)]
    assert not broken, "\n".join(broken)


def test_a_command_that_fails_is_noticed(heatsoak):
    page = ("```sh not-run\nheatsoak lab\n```\n"
            "```console\n$ heatsoak init pod \\\n  -o pod.cfg\nnot a command\n```\n"
            "```sh\nheatsoak check pod.cfg\nheatsoak check absent.cfg | cat\ntrue\n```\n")
    done = run_script(heatsoak, script_of(page))
    assert done.returncode != 0 and "absent.cfg" in done.stderr.splitlines()[-1]


def test_a_stale_figure_is_noticed():
    page = "```console\n$ heatsoak run a.cfg\npeak 23.4 C\n...\ncost  1,000,000\nPUE 1.101\n```\n"
    assert misquoted(page, "peak  23.5 C\ncost 1,000,400\nPUE 1.104\n") == ["PUE 1.101"]


def test_a_broken_link_is_noticed(heatsoak):
    page = heatsoak.write("page.md", "# A `title`\n[a](#a-title) [b](page.md#other) ![c](absent.png) `[d](code)`\n")
    assert broken_links(page) == ["page.md#other", "absent.png"]
