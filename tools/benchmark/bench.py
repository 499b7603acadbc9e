"""What the parts of the benchmark share: calling the programs, and the rows of the table."""
import json
import resource
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Union

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
HALL = ROOT / "scenarios" / "hall-24mw.cfg"
LARGE_HALL = HERE / "large-hall.cfg"

Word = Union[str, int, Path]


@dataclass(frozen=True)
class Row:
    what: str
    value: float
    unit: str
    at_most: Optional[float] = None
    at_least: Optional[float] = None

    @property
    def holds(self) -> bool:
        return ((self.at_most is None or self.value <= self.at_most)
                and (self.at_least is None or self.value >= self.at_least))

    def __str__(self) -> str:
        bounds = (("at most", self.at_most), ("at least", self.at_least))
        target = " ".join(f"{words} {bound:,g}" for words, bound in bounds if bound is not None)
        figure = f"{self.value:,.0f}" if self.value >= 1000 else f"{self.value:.3g}"
        return f"| {self.what} | {figure} {self.unit} | {target}{'' if self.holds else ': **missed**'} |"


@dataclass(frozen=True)
class Usage:
    seconds: float
    processor_s: float
    megabytes: float
    output: str


def children_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass(frozen=True)
class Bench:
    build: Path
    scratch: Path
    tank: Path
    omc: Optional[Path]
    data: Optional[Path]

    def call(self, *words: Word) -> Usage:
        """Run a command once, and return its wall and processor times, peak memory and standard output."""
        # GNU time starts it, because a child of Python inherits Python's own peak memory.
        peak = self.scratch / "peak"
        started, used = time.perf_counter(), children_s()
        done = subprocess.run(["time", "--quiet", "--format=%M", f"--output={peak}", *map(str, words)],
                              cwd=self.scratch, capture_output=True, text=True)
        seconds = time.perf_counter() - started
        # A run may fail its requirements, but a sweep that exits 1 has cases that were not simulated.
        if done.returncode not in ((0, 1) if words[1] == "run" else (0,)):
            raise RuntimeError(f"{words[0]} exited {done.returncode}: {done.stderr}")
        return Usage(seconds, children_s() - used, int(peak.read_text()) / 1024, done.stdout)

    def heatsoak(self, *words: Word, repeats: int = 3) -> Usage:
        """The quickest of several runs, each of which starts without the results of the one before."""
        runs = []
        for _ in range(repeats):
            runs.append(self.call(self.build / "heatsoak", *words))
            for result in self.scratch.glob("*.h5"):
                result.unlink()
        return min(runs, key=lambda run: run.seconds)

    def stopwatch(self, *words: Word) -> dict[str, float]:
        """What stopwatch.c prints, and its peak memory."""
        usage = self.call(self.build / "heatsoak_stopwatch", *words)
        return {**json.loads(usage.output), "megabytes": usage.megabytes}

    def engine(self, scenario: Path, *settings: str, repeats: int = 3, threads: int = 1) -> dict[str, float]:
        """The engine alone: the quickest start and stepping of several runs, without output."""
        figures = self.stopwatch("run", scenario, repeats, threads, *settings)
        return {**figures, "seconds": figures["start_s"] + figures["stepping_s"]}

    def seconds_per_case(self, scenario: Path, vary: str, cases: int, threads: int = 1) -> float:
        """For a whole sweep, start-up and result file included. `vary` is PATH=FROM:TO."""
        return self.heatsoak("sweep", scenario, "--vary", f"{vary}:{cases}", "-j", threads).seconds / cases
