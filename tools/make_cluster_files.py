"""Write the made-up map of hosts and job log in scenarios/cluster/.

Usage: python3 tools/make_cluster_files.py
"""
import random
from datetime import datetime, timedelta
from itertools import groupby
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "scenarios" / "cluster"
CDUS, RACKS_ON_A_CDU, HOSTS_IN_A_RACK, GPUS = 4, 4, 8, 8
SCHEDULED_HOSTS = 124  # the rest are spares
FIRST_START = datetime(2026, 3, 2)
HOURS = 24
LONG_JOB = 48, HOURS * 60 - 1  # nodes and minutes


def hostlist(hosts: list[int]) -> str:
    runs = [[host for _, host in run] for _, run in groupby(enumerate(hosts), lambda pair: pair[1] - pair[0])]
    ranges = ",".join(f"{run[0]:03}" + (f"-{run[-1]:03}" if run[1:] else "") for run in runs)
    return f"gpu[{ranges}]" if hosts[1:] else f"gpu{ranges}"


def map_rows() -> list[str]:
    rows = ["Hostname,Model,Rack,Position,CDU"]
    for index in range(CDUS * RACKS_ON_A_CDU * HOSTS_IN_A_RACK):
        rack, place = divmod(index, HOSTS_IN_A_RACK)
        rows.append(f"gpu{index + 1:03},HGX H100,R{rack + 1:02},{2 + 4 * place},CDU-{rack // RACKS_ON_A_CDU + 1}")
    return rows


def log_rows() -> list[str]:
    """One long job, and smaller ones that take the lowest free hosts every five minutes."""
    draws = random.Random(1)
    free_from = dict.fromkeys(range(1, SCHEDULED_HOSTS + 1), 0)
    rows = ["JobID|Start|End|Elapsed|NodeList|AllocTRES"]
    for minute in range(0, HOURS * 60, 5):
        free = [host for host, since in free_from.items() if since <= minute]
        nodes, minutes = (draws.choice((1, 2, 4, 8, 16)), draws.randint(30, 360)) if minute else LONG_JOB
        if nodes <= len(free):
            free_from.update(dict.fromkeys(free[:nodes], minute + minutes))
            start, end = (FIRST_START + timedelta(minutes=at) for at in (minute, minute + minutes))
            rows.append(f"{7000 + len(rows)}|{start.isoformat()}|{end.isoformat()}|"
                        f"{minutes // 60:02}:{minutes % 60:02}:00|{hostlist(free[:nodes])}|"
                        f"cpu={96 * nodes},gres/gpu={GPUS * nodes},node={nodes}")
    return rows


if __name__ == "__main__":
    (FOLDER / "hosts.csv").write_text("\n".join(map_rows()) + "\n")
    (FOLDER / "sacct.txt").write_text("\n".join(log_rows()) + "\n")
