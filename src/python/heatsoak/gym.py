"""A Gymnasium environment. It needs the `gymnasium` package."""
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import gymnasium
import numpy
from numpy.typing import NDArray

from ._library import BadInput
from ._scenario import Scenario, Settings, Source
from ._simulation import Simulation

__all__ = ["Environment"]

Vector = NDArray[numpy.float32]
_LARGEST = float(numpy.finfo(numpy.float32).max) / 2


class Environment(gymnasium.Env):  # type: ignore[misc]
    """Each step sets the inputs, simulates `step` seconds, and reads the observations.

    `inputs` maps each input to the two values that actions of -1 and 1 stand for. An observation is the signals end
    to end, with a power as its mean over the step, and 0 for a value that does not apply. `reward` and `terminate` are
    functions of the Simulation, whose `mean` gives those powers and any other `means`. An episode is truncated at the
    scenario's `duration`, and draws the scenario's `seed` from the environment's unless `set` gives one.
    """

    def __init__(self, scenario: Source, *, inputs: Mapping[str, tuple[float, float]], observations: Sequence[str],
                 reward: Callable[[Simulation], float], terminate: Callable[[Simulation], bool] | None = None,
                 step: float = 1.0, means: Sequence[str] = (), set: Settings | None = None) -> None:
        if not step >= 1e-6:
            raise BadInput(f"a step of {step} s is too short; the least is a microsecond")
        self._scenario = Scenario(scenario, set=set)
        self._ranges = dict(inputs)
        self._observations = list(observations)
        self._reward = reward
        self._terminate = terminate
        self._step = step
        self._draws_seeds = "seed" not in (set or {})
        signals = Simulation(self._scenario).signals
        for signal in observations:
            if signal not in signals:
                raise BadInput(f"the scenario has no {signal} to observe; see Simulation.signals")
        self._powers = [signal for signal in observations if signals[signal]["is_mean"]]
        self._means = [*self._powers, *means]
        self.simulation = Simulation(self._scenario, inputs=list(inputs), means=self._means)
        for name, ends in self._ranges.items():
            for value in (*ends, None):  # so that a range is refused now, and not in mid-episode
                self.simulation.set(name, value)
        self.action_space = gymnasium.spaces.Box(-1, 1, (len(inputs),), numpy.float32)
        self.observation_space = gymnasium.spaces.Box(-_LARGEST, _LARGEST, self._observe().shape, numpy.float32)

    def _observe(self) -> Vector:
        values = numpy.concatenate([(self.simulation.mean if signal in self._powers else self.simulation.read)(signal)
                                    for signal in self._observations])
        observation: Vector = numpy.nan_to_num(values).clip(-_LARGEST, _LARGEST).astype(numpy.float32)
        return observation

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Vector, dict[str, Any]]:
        """`options` may hold a `set`, for this episode alone."""
        super().reset(seed=seed)
        if (options or {}).keys() - {"set"}:
            raise BadInput(f"the options are {', '.join(options or {})}; allowed: set")
        settings = {"seed": int(self.np_random.integers(10**9))} if self._draws_seeds else {}
        self.simulation = Simulation(self._scenario, set=settings | (options or {}).get("set", {}),
                                     inputs=list(self._ranges), means=self._means)
        observation = self._observe()
        if observation.shape != self.observation_space.shape:
            raise BadInput("these settings change how many values an observation has")
        return observation, {"time_s": 0.0}

    def step(self, action: Vector) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        if not numpy.isfinite(action).all():
            raise BadInput(f"the action is {action}; each part must be a number from -1 to 1")
        simulation = self.simulation
        for (name, ends), share in zip(self._ranges.items(), action, strict=True):
            simulation.set(name, float(numpy.interp(share, (-1, 1), ends)))
        simulation.advance_to(simulation.time + self._step)
        terminated = self._terminate is not None and bool(self._terminate(simulation))
        reward = float(self._reward(simulation))
        return self._observe(), reward, terminated, simulation.done, {"time_s": simulation.time}
