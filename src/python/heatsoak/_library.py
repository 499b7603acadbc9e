"""The C library, through ctypes, which releases the GIL during every call."""
import ctypes
import json
import os
import weakref
from collections.abc import Callable, Sequence
from ctypes import POINTER, byref, c_bool, c_char_p, c_double, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any

FilePath = str | os.PathLike[str]


class Error(Exception):
    """A message of heatsoak's."""


class BadInput(Error, ValueError):
    """A scenario, a data file or an argument needs mending. The program would exit with 2."""


class Failed(Error, RuntimeError):
    """The work could not be finished or written. The program would exit with 3."""


class _Error(ctypes.Structure):
    _fields_ = [("status", c_int), ("message", ctypes.c_char * 1024)]


_HS_BAD_INPUT = 2
_MADE = POINTER(c_void_p)
_WORDS = POINTER(c_char_p)

# Functions that return a status, each without its last argument, the error.
_FALLIBLE: dict[str, list[Any]] = {
    "hs_scenario_load": [c_char_p, _MADE],
    "hs_scenario_from_text": [c_char_p, c_char_p, _MADE],
    "hs_scenario_copy": [c_void_p, _MADE],
    "hs_scenario_set": [c_void_p, c_char_p, c_char_p],
    "hs_scenario_keep_sizes": [c_void_p],
    "hs_scenario_set_open_ended": [c_void_p],
    "hs_scenario_supply_file": [c_void_p, c_char_p, c_char_p, c_size_t],
    "hs_simulation_create_with_inputs": [c_void_p, _WORDS, c_size_t, _MADE],
    "hs_simulation_fork": [c_void_p, _MADE],
    "hs_simulation_set": [c_void_p, c_size_t, c_double],
    "hs_simulation_release": [c_void_p, c_size_t],
    "hs_simulation_step": [c_void_p],
    "hs_simulation_integrate_towards": [c_void_p, c_double, c_size_t, c_void_p, c_size_t, c_void_p, POINTER(c_bool)],
    "hs_simulation_inject": [c_void_p, c_char_p],
    "hs_simulation_find_signal": [c_void_p, c_char_p, POINTER(c_size_t), POINTER(c_size_t)],
    "hs_simulation_read_all": [c_void_p, c_size_t, c_void_p, c_size_t],
    "hs_simulation_save": [c_void_p, _MADE, POINTER(c_size_t)],
    "hs_simulation_restore": [c_void_p, c_char_p, c_size_t],
    "hs_simulation_describe_json": [c_void_p, _MADE],
    "hs_simulation_summary_json": [c_void_p, _MADE],
    "hs_task_create": [_MADE],
    "hs_study": [c_void_p, c_char_p, _WORDS, c_size_t, c_void_p, _MADE],
    "hs_result_writer_begin": [c_void_p, c_char_p, _MADE],
    "hs_result_writer_commit": [c_void_p],
}
_OTHERS: dict[str, tuple[Any, list[Any]]] = {
    "hs_version": (c_char_p, []),
    "hs_simulation_time_s": (c_double, [c_void_p]),
    "hs_simulation_is_done": (c_bool, [c_void_p]),
    "hs_task_progress": (c_double, [c_void_p, c_char_p, c_size_t]),
    **{name: (None, [c_void_p]) for name in (
        "free", "hs_scenario_free", "hs_simulation_free", "hs_task_cancel", "hs_task_free", "hs_result_writer_free")},
}

c = ctypes.CDLL(str(Path(__file__).parent / "libheatsoak.so"))
for _name, (_result, _arguments) in {
        **{name: (c_int, [*types, POINTER(_Error)]) for name, types in _FALLIBLE.items()}, **_OTHERS}.items():
    getattr(c, _name).restype = _result
    getattr(c, _name).argtypes = _arguments


def call(function: Callable[..., int], *arguments: object) -> None:
    error = _Error()
    if status := function(*arguments, error):
        raise (BadInput if status == _HS_BAD_INPUT else Failed)(error.message.decode(errors="replace"))


class Handle:
    """An object of the library's, which is freed with this one."""

    def __init__(self, free: Callable[..., None], make: Callable[..., int], *arguments: object) -> None:
        self._as_parameter_ = c_void_p()
        call(make, *arguments, byref(self._as_parameter_))
        self.free = weakref.finalize(self, free, self._as_parameter_)
        self.free.atexit = False  # another thread may still be using it

    def __reduce__(self) -> str:
        raise TypeError("an object of heatsoak's cannot be pickled or deep-copied; use copy(), fork() or save()")


def call_for_json(function: Callable[..., int], *arguments: object) -> dict[str, Any]:
    text = Handle(c.free, function, *arguments)
    answer: dict[str, Any] = json.loads(ctypes.string_at(text._as_parameter_))
    return answer


def encode(text: FilePath) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise BadInput(f"{text!r} holds a zero byte")
    return encoded


def words(texts: Sequence[str]) -> tuple[object, int]:
    return (c_char_p * len(texts))(*map(encode, texts)), len(texts)


def version() -> str:
    return str(c.hs_version().decode())
