"""Scenarios, from files and from dicts."""
import numbers
import os
import re
from collections.abc import Iterable, Mapping
from typing import Union

from ._library import BadInput, FilePath, Handle, c, call, encode

Settings = Mapping[str, object]
Source = Union["Scenario", FilePath, Settings]


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping))


def typed(value: object) -> str:
    """A value as it would be typed after --set."""
    return os.fspath(value) if isinstance(value, (str, os.PathLike)) else written(value)


def written(value: object) -> str:
    """A value in scenario syntax."""
    value = value.tolist() if hasattr(value, "tolist") else value  # NumPy's arrays and scalars
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, numbers.Real):
        return str(value) if isinstance(value, int) else repr(float(value))
    if isinstance(value, (str, os.PathLike)):
        return '"' + re.sub(r'["\\]', r"\\\g<0>", os.fspath(value)).replace("\n", "\\n") + '"'
    if isinstance(value, Mapping):
        return "{ " + members(value, " ") + " }"
    if isinstance(value, Iterable) and is_list(value):
        return "(" + ", ".join(map(written, value)) + ")"
    raise BadInput(f"{value!r} cannot be in a scenario; allowed: text, a number, a flag, a list or a dict")


def members(group: Settings, joint: str) -> str:
    for key in group:
        if not re.fullmatch(r"[A-Za-z][\w-]*", str(key)):
            raise BadInput(f"{key!r} is not a key; nest dicts, or give a path to `set`")
    return joint.join(f"{key} = {written(value)};" for key, value in group.items())


class Scenario:
    """A scenario, from a file, from a dict with the same keys, or as a copy of another.

    `files` gives the contents of data files under the names by which the settings call them. Any other file that a
    dict names is found from the working folder.
    """

    def __init__(self, source: Source, *, set: Settings | None = None,
                 files: Mapping[str, str | bytes] | None = None) -> None:
        self._handle: Handle
        if isinstance(source, Scenario):
            self._handle = Handle(c.hs_scenario_free, c.hs_scenario_copy, source._handle)
        elif isinstance(source, Mapping):
            self._handle = Handle(c.hs_scenario_free, c.hs_scenario_from_text, b"scenario",
                                  encode(members(source, "\n")))
        else:
            self._handle = Handle(c.hs_scenario_free, c.hs_scenario_load, encode(source))
        for name, contents in (files or {}).items():
            data = contents.encode() if isinstance(contents, str) else contents
            call(c.hs_scenario_supply_file, self._handle, encode(name), data, len(data))
        for path, value in (set or {}).items():
            self.set(path, value)

    def set(self, path: str, value: object) -> None:
        """Change a setting, as --set does. A quantity is text with its unit, such as "20 m3"."""
        call(c.hs_scenario_set, self._handle, encode(path), encode(typed(value)))

    def keep_sizes(self) -> None:
        """Fix all that was left to be auto-sized at its present size, so that later changes do not resize it."""
        call(c.hs_scenario_keep_sizes, self._handle)

    def copy(self) -> "Scenario":
        return Scenario(self)
