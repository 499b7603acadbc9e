"""What the validation cases share: the program, the data, and the rows of the table."""
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Mapping, Optional

import h5py
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Columns = Mapping[str, Array]
Settings = Mapping[str, object]

SCENARIOS = Path(__file__).resolve().parent

# The water of fixed-water.cfg.
DENSITY_KG_M3 = 995.586
SPECIFIC_HEAT_J_KG_K = 4184.0


class BenchError(Exception):
    """A case cannot be run."""


@dataclass(frozen=True)
class Row:
    what: str
    source: str
    kind: str
    error: float
    unit: str
    target: Optional[float] = None
    target_is: str = ""  # where the target is another method's error

    @property
    def missed(self) -> bool:
        return self.target is not None and not self.error <= self.target


class Bench:
    """Calls the program in a scratch folder, on the scenarios that lie beside this file."""

    def __init__(self, program: Path, data: Path, scratch: Path) -> None:
        self.program = program
        self.data = data
        self.scratch = scratch

    def call(self, *words: object, settings: Optional[Settings] = None) -> Any:
        """Return what the command prints with --json. A failed verdict or an inconclusive fit is an answer too."""
        overrides = [f"--set={path}={value}" for path, value in (settings or {}).items()]
        command = [str(word) for word in (self.program, *words, *overrides, "--json")]
        done = subprocess.run(command, cwd=self.scratch, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1) or not done.stdout:
            raise BenchError(f"{' '.join(command)}\n{done.stderr}")
        return json.loads(done.stdout)

    def run(self, scenario: str, settings: Settings, *signals: str) -> list[Array]:
        """Return the signals, with a row for each time."""
        self.call("run", SCENARIOS / scenario, "-o", "run.h5", settings=settings)
        with h5py.File(self.scratch / "run.h5") as result:
            return [np.array(result[signal], dtype=float) for signal in signals]

    def settle(self, scenario: str, settings: Settings, *signals: str) -> list[float]:
        """Return the signals at the end of the run."""
        return [float(values[-1].flat[0]) for values in self.run(scenario, settings, *signals)]

    def find(self, name: str) -> Path:
        if not (self.data / name).is_file():
            raise BenchError(f"{self.data / name} is missing; docs/validation.md lists the files and their origins")
        return self.data / name

    def read(self, name: str) -> Columns:
        """Return a table of the data folder. Text becomes NaN."""
        table: Any = np.genfromtxt(self.find(name), delimiter=",", names=True)
        return {heading: table[heading] for heading in table.dtype.names or ()}

    def write(self, name: str, columns: Columns) -> Path:
        path = self.scratch / name
        np.savetxt(path, np.column_stack(list(columns.values())), "%.9g", ",", header=",".join(columns), comments="")
        return path


def rows_of(columns: Columns) -> list[dict[str, float]]:
    return [dict(zip(columns, map(float, cells))) for cells in zip(*columns.values())]


def worst_percent(pairs: list[tuple[float, float]]) -> float:
    """The largest difference between a model's value and the reference beside it."""
    return 100 * float(np.max([abs(model / reference - 1) for model, reference in pairs]))


def rms(errors: Any) -> float:
    return float(np.sqrt(np.mean(np.square(errors))))


def volume_flow(mass_flow_kg_s: float) -> str:
    return f"{mass_flow_kg_s / DENSITY_KG_M3} m3/s"
