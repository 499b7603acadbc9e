"""A simulation that its caller steps."""
import ctypes
import math
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy
from numpy.typing import NDArray

from ._library import BadInput, FilePath, Handle, c, call, call_for_json, encode, words
from ._scenario import Scenario, Settings, Source, members

_STEPS_BETWEEN_INTERRUPTS = 64


class Simulation:
    """At first at time zero, in steady state.

    `inputs` names what `set` may change: a setting ("loops.cold.supply"), the same for some pods
    ("pods.main[2].cdu.supply"), a policy's action ("pods.main[0-3].cap-power"), or a command to equipment
    ("loops.cold.chiller[1].enable"). `means` names the signals that `mean` gives. An open-ended simulation ignores the
    scenario's `duration`.
    """

    def __init__(self, scenario: Source, *, set: Settings | None = None, inputs: Sequence[str] = (),
                 means: Sequence[str] = (), open_ended: bool = False) -> None:
        own = Scenario(scenario, set=set)
        if open_ended:
            call(c.hs_scenario_set_open_ended, own._handle)
        names = [inputs] if isinstance(inputs, str) else list(inputs)
        self._adopt(Handle(c.hs_simulation_free, c.hs_simulation_create_with_inputs, own._handle, *words(names)),
                    {name: place for place, name in enumerate(names)}, [means] if isinstance(means, str) else means)

    def _adopt(self, handle: Handle, places: dict[str, int], means: Sequence[str]) -> None:
        self._handle = handle
        self._places = places
        self._signals: dict[str, tuple[int, int]] = {}
        self._lock = threading.Lock()  # the GIL is released during a call, and so guards nothing
        self._means: dict[str, slice] = {}
        count = 0
        for signal in dict.fromkeys(means):
            self._means[signal] = slice(count, count := count + self._find(signal)[1])
        self._mean_handles = (ctypes.c_size_t * len(self._means))(*(self._find(signal)[0] for signal in self._means))
        self._integrals = (ctypes.c_double * count)()
        self._integrated_s = 0.0

    def _find(self, signal: str) -> tuple[int, int]:
        """Its handle, and how many values it has."""
        if signal not in self._signals:
            found = ctypes.c_size_t(), ctypes.c_size_t()
            call(c.hs_simulation_find_signal, self._handle, encode(signal), *found)
            self._signals[signal] = found[0].value, found[1].value
        return self._signals[signal]

    @property
    def time(self) -> float:
        """In seconds from the start."""
        with self._lock:
            return float(c.hs_simulation_time_s(self._handle))

    @property
    def done(self) -> bool:
        with self._lock:
            return bool(c.hs_simulation_is_done(self._handle))

    def step(self) -> None:
        """Take one step, of the length that the solver chooses."""
        with self._lock:
            self._integrated_s = 0
            call(c.hs_simulation_step, self._handle)

    def advance_to(self, time: float = math.inf) -> None:
        """Step until exactly this many seconds from the start, or the scenario's end. Ctrl-C stops between steps."""
        arrived = ctypes.c_bool()
        began = self.time if self._means else 0
        self._integrated_s = 0
        self._integrals = type(self._integrals)()
        while not arrived:
            with self._lock:
                call(c.hs_simulation_integrate_towards, self._handle, float(time), _STEPS_BETWEEN_INTERRUPTS,
                     self._mean_handles, len(self._means), self._integrals, arrived)
        self._integrated_s = self.time - began if self._means else 0

    def set(self, name: str, value: float | None) -> None:
        """Hold one of the `inputs` at a value in SI, or in C. None hands it back to the scenario."""
        if name not in self._places:
            raise BadInput(f"{name} is not among the simulation's `inputs`: {', '.join(self._places) or 'none'}")
        if isinstance(value, str) or value is not None and math.isnan(value):
            raise BadInput(f"input {name}: {value!r} is not a number; give one in SI, or None to hand the input back")
        with self._lock:
            if value is None:
                call(c.hs_simulation_release, self._handle, self._places[name])
            else:
                call(c.hs_simulation_set, self._handle, self._places[name], value)

    def read(self, signal: str) -> NDArray[numpy.float64]:
        """A signal now, for every loop, pod, rack or whatever has it. For a power that swings, see `mean`."""
        with self._lock:
            handle, count = self._find(signal)
            values = (ctypes.c_double * count)()
            call(c.hs_simulation_read_all, self._handle, handle, values, count)
        return numpy.frombuffer(memoryview(values), numpy.float64)

    def mean(self, signal: str) -> NDArray[numpy.float64]:
        """One of the `means`, over the latest `advance_to`; if that is not the latest move, as `read` gives it."""
        if signal not in self._means:
            raise BadInput(f"{signal} is not among the simulation's `means`: {', '.join(self._means) or 'none'}")
        if self._integrated_s == 0:
            return self.read(signal)
        return numpy.array(self._integrals[self._means[signal]], numpy.float64) / self._integrated_s

    def inject(self, event: Settings) -> None:
        """Add an event with a scenario's keys, for now unless it has an `at`. Each one compiles the model again."""
        with self._lock:
            call(c.hs_simulation_inject, self._handle, encode(members(event, " ")))

    def trip(self, target: str, duration: float | str | None = None) -> None:
        """Inject a trip, for good or for a duration."""
        self.inject({"do": "trip", "target": target, **({} if duration is None else {"for": duration})})

    def fork(self) -> "Simulation":
        """A copy that goes on exactly as this one would."""
        copy = object.__new__(Simulation)
        with self._lock:
            copy._adopt(Handle(c.hs_simulation_free, c.hs_simulation_fork, self._handle), self._places,
                        list(self._means))
            copy._integrals, copy._integrated_s = self._integrals, self._integrated_s
        return copy

    def save(self) -> bytes:
        """A snapshot, for a simulation with the same scenario, inputs and injected events."""
        snapshot, size = ctypes.c_void_p(), ctypes.c_size_t()
        with self._lock:
            call(c.hs_simulation_save, self._handle, snapshot, size)
        try:
            return ctypes.string_at(snapshot, size.value)
        finally:
            c.free(snapshot)

    def restore(self, snapshot: bytes) -> None:
        with self._lock:
            call(c.hs_simulation_restore, self._handle, bytes(snapshot), len(snapshot))
            self._integrated_s = 0

    @contextmanager
    def record(self, path: FilePath) -> Iterator[None]:
        """Write the result file of the steps within a `with` block, which starts before the first of them."""
        with self._lock:
            writer = Handle(c.hs_result_writer_free, c.hs_result_writer_begin, self._handle, encode(path))
        try:
            yield
            with self._lock:
                call(c.hs_result_writer_commit, writer)
        finally:
            with self._lock:
                writer.free()

    def summary(self) -> dict[str, Any]:
        """The summary so far, as `heatsoak run --json` prints it."""
        with self._lock:
            return call_for_json(c.hs_simulation_summary_json, self._handle)

    @cached_property
    def _description(self) -> dict[str, Any]:
        with self._lock:
            return call_for_json(c.hs_simulation_describe_json, self._handle)

    def _by_name(self, key: str) -> dict[str, dict[str, Any]]:
        return {item["name"]: item for item in self._description[key]}

    @property
    def settings(self) -> dict[str, dict[str, Any]]:
        """By path: unit, value at the start, low, high, may_change and description."""
        return self._by_name("settings")

    @property
    def signals(self) -> dict[str, dict[str, Any]]:
        """By name: unit, of, count, is_mean and description."""
        return self._by_name("signals")

    @property
    def inputs(self) -> dict[str, dict[str, Any]]:
        """By name: unit, value at the start, low and high."""
        return self._by_name("inputs")

    @property
    def names(self) -> dict[str, list[str]]:
        """The loops, tanks, boards, pods, jobs and racks, in the order of `read`."""
        return dict(self._description["names"])
