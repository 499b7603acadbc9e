"""Fixtures for black-box tests of the program that the HEATSOAK environment variable names."""
import json
import os
import subprocess
from pathlib import Path

import pytest
from browser import Browser

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("HEATSOAK", ROOT / "build" / "heatsoak")).resolve()
SKIPPED_STATUS = 77  # as in tests/CMakeLists.txt


def pytest_configure(config):
    config.addinivalue_line("markers", "plain_build(reason): left out of the build with ASan and UBSan")
    config.addinivalue_line("markers", "every_case: the cases take different paths, so that build runs them all")


def pytest_collection_modifyitems(config, items):
    """Under the sanitizers, deselect the tests that are marked for the plain build or that drive a page, and all but
    the last case of a test whose cases put other numbers through the same code."""
    if os.environ.get("HEATSOAK_SANITIZE") == "1":
        last_cases = {item.function: item for item in items}.values()
        left_out = [item for item in items if item.get_closest_marker("plain_build") or "chromium" in item.fixturenames
                    or not (item in last_cases or item.get_closest_marker("every_case"))]
        config.hook.pytest_deselected(items=left_out)
        items[:] = [item for item in items if item not in left_out]


def pytest_sessionfinish(session, exitstatus):
    """Tell ctest of a file that fails no test, but skips one or has none left to run."""
    counts = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if (exitstatus == pytest.ExitCode.OK and counts.get("skipped")
            or exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and counts.get("deselected")):
        session.exitstatus = SKIPPED_STATUS


class Program:
    """Calls heatsoak in an empty folder and checks its exit status."""

    def __init__(self, folder):
        self.path = PROGRAM
        self.folder = folder

    def __call__(self, *words, status=0, **options):
        """Return the finished process. Options go to subprocess.run."""
        defaults = dict(cwd=self.folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                        encoding="utf-8", timeout=120)
        done = subprocess.run([self.path, *map(str, words)], **(defaults | options))
        assert done.returncode == status, f"exit status {done.returncode}, not {status}:\n{done.stderr}"
        return done

    def json(self, *words, status=0):
        """Return the object that the command prints with --json."""
        return json.loads(self(*words, "--json", status=status).stdout, parse_constant=pytest.fail)

    def refusal(self, *words):
        """Return the message with which the command refuses bad input."""
        done = self(*words, status=2)
        assert done.stdout == ""
        return done.stderr

    def write(self, name, content):
        """Save text or bytes in the working folder and return the path."""
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path


@pytest.fixture
def heatsoak(tmp_path):
    return Program(tmp_path)


@pytest.fixture(scope="session")
def root():
    """The project's top folder."""
    return ROOT


@pytest.fixture(scope="session")
def reference_data():
    """Public data that is kept outside the project. A test that asks for it is skipped where it is absent."""
    folder = Path(os.environ.get("HEATSOAK_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the reference data is absent")
    return folder


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    started = Browser(tmp_path_factory.mktemp("downloads"))
    yield started
    started.driver.quit()


@pytest.fixture
def browser(chromium):
    """Headless Chromium. The test fails if a page leaves an error or a warning on the console."""
    yield chromium
    assert chromium.complaints() == []
