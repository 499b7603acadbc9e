"""A week of a scheduler's log on the shipped hall."""
import json
import random
from typing import Iterator

from .bench import HALL, Bench, Row

JOBS, WEEK_S, NODES = 5000, 7 * 86400, 3600


def write_log(bench: Bench) -> str:
    """Jobs of 1 to 256 nodes and of 10 min to 2 h, which keep about half of the hall busy."""
    draws = random.Random(1)
    rows = [f"; MaxNodes: {NODES}"]
    for job, start_s in enumerate(sorted(draws.randrange(WEEK_S) for _ in range(JOBS))):
        rows.append(f"{job + 1} {start_s} 0 {draws.randint(600, 2 * 3600)} {2 ** draws.randint(0, 8)}" + " -1" * 13)
    (bench.scratch / "week.swf").write_text("\n".join(rows) + "\n")
    return "week.swf"


def measure(bench: Bench) -> Iterator[Row]:
    settings = (f"jobs.train.log={write_log(bench)}", "duration=7 d", "solver.average_swings=true",
                "solver.max_step=10 min", "output.interval=10 min")
    options = (word for setting in settings for word in ("--set", setting))
    quick = bench.heatsoak("run", HALL, "--quick", "--json", "-j", 1, *options)
    what = f"A week of {json.loads(quick.output)['jobs']['train']['jobs']:,} jobs on the shipped hall"
    yield Row(f"{what}: `run --quick`", quick.processor_s, "s", at_most=10)
    yield Row(f"{what}: memory", quick.megabytes, "MB", at_most=300)
