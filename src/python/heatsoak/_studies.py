"""The program's commands as functions."""
import ctypes
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ._library import FilePath, Handle, c, call_for_json, encode, words
from ._result import Result
from ._scenario import Scenario, Settings, Source, is_list, typed

Progress = bool | Callable[[str, float], None]

_POLL_S = 0.1
_QUIET_S = 1.0
_PAIRS = ("between", "size_between")  # the options that take two values at once


class _ProgressLine:
    """One line on standard error, for a study that lasts."""

    def __init__(self) -> None:
        self.due = time.monotonic() + _QUIET_S
        self.width = 0

    def __call__(self, phase: str, share: float) -> None:
        if time.monotonic() >= self.due:
            line = f"{phase} {int(100 * share)} %"
            self.width = max(self.width, len(line))
            print("\r" + line.ljust(self.width), end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self.width:
            print("\r" + " " * self.width, end="\r", file=sys.stderr, flush=True)


def _option(name: str, value: object) -> Iterator[str]:
    flag = "--" + name.replace("_", "-")
    if value is True:
        yield flag
    elif isinstance(value, Mapping):
        for path, values in value.items():
            yield f"{flag}={path}={','.join(map(typed, values)) if is_list(values) else typed(values)}"
    elif isinstance(value, Iterable) and is_list(value):
        yield from [flag, *map(typed, value)] if name in _PAIRS else (f"{flag}={typed(item)}" for item in value)
    elif value is not None and value is not False:
        yield f"{flag}={typed(value)}"


def study(command: str, scenario: Source, *, set: Settings | None = None, progress: Progress = True,
          **options: object) -> dict[str, Any]:
    """Do what `heatsoak COMMAND SCENARIO --json` does, and return what it prints.

    An option such as --worst-hour is `worst_hour=True`, and one that repeats takes a list. `progress` is a function
    of the phase and the share that is done; True shows a line in a terminal or a notebook. Ctrl-C stops the study.
    """
    arguments = [word for name, value in options.items() for word in _option(name, value)]
    arguments += [f"--set={path}={typed(value)}" for path, value in (set or {}).items()]
    line = _ProgressLine()
    watched = sys.stderr is not None and sys.stderr.isatty() or "ipykernel" in sys.modules
    show = progress if callable(progress) else line if progress and watched else None
    task = Handle(c.hs_task_free, c.hs_task_create)
    phase = ctypes.create_string_buffer(128)
    # The study has a thread of its own, so that this one is free to take Ctrl-C.
    with ThreadPoolExecutor(1) as pool:
        try:
            answer = pool.submit(call_for_json, c.hs_study, Scenario(scenario)._handle, encode(command),
                                 *words(arguments), task)
            while wait([answer], _POLL_S).not_done:
                share = c.hs_task_progress(task, phase, len(phase))
                if show is not None and phase.value:
                    show(phase.value.decode(errors="replace"), share)
        finally:
            c.hs_task_cancel(task)
            line.clear()
    return answer.result()


def _with_file(command: str, scenario: Source, output: FilePath | None, options: dict[str, Any]) -> Result:
    if options.get("no_output"):
        return Result(study(command, scenario, output=output, **options))
    if output is not None:
        return Result(study(command, scenario, output=output, **options), Path(output).absolute())
    folder = TemporaryDirectory(prefix="heatsoak-")
    path = Path(folder.name) / f"{command}.h5"
    return Result(study(command, scenario, output=path, **options), path, folder)


def check(scenario: Source, **options: Any) -> dict[str, Any]:
    """The steady balance, and what was assumed or auto-sized. See `study` for the options."""
    return study("check", scenario, **options)


def run(scenario: Source, *, output: FilePath | None = None, **options: Any) -> Result:
    """What happens, and when. Without an `output` the file is temporary. See `study` for the options."""
    return _with_file("run", scenario, output, options)


def size(scenario: Source, *, output: FilePath | None = None, **options: Any) -> Result:
    """The smallest tank that passes, or with `vary` and `between` the limit of one setting."""
    return _with_file("size", scenario, output, options)


def sweep(scenario: Source, *, output: FilePath | None = None, **options: Any) -> Result:
    """Many cases. `vary` maps each path to a list of values, or to text such as "2s:30s:15"."""
    return _with_file("sweep", scenario, output, options)


def year(scenario: Source, *, output: FilePath | None = None, **options: Any) -> Result:
    """Energy, water and free cooling over a year of weather."""
    return _with_file("year", scenario, output, options)


def risk(scenario: Source, *, output: FilePath | None = None, **options: Any) -> Result:
    """The GPU-hours and the money that failures cost in a year."""
    return _with_file("risk", scenario, output, options)
