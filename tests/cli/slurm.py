"""A Slurm cluster of one node, which listens on loopback only."""
import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
MailProg=/bin/true
NodeName={host} NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=ALL Default=YES State=UP
"""
# Slurm binds to the address of the host's name, and resolves nothing where 127.0.0.1 is the only address.
ISOLATE = "hostname localhost && ip link set lo up && ip addr add 127.0.0.2/8 dev lo && echo ready && exec cat"
PATH = os.environ["PATH"] + ":/usr/sbin:/sbin"


def wait_until(condition, what, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.1)


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        return one.getsockname()[1], other.getsockname()[1]


class Cluster:
    def __init__(self, stack):
        self.stack = stack
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.folder.chmod(0o755)
        inherited = {key: value for key, value in os.environ.items() if not key.startswith(("SLURM_", "SBATCH_"))}
        self.environment = inherited | {"PATH": PATH, "SLURM_CONF": str(self.folder / "slurm.conf")}
        self.prefix = []
        host = self.find_private_host()
        (self.folder / "slurm.conf").write_text(CONFIGURATION.format(host=host, ports=free_ports(), folder=self.folder))
        self.start_daemons()

    def find_private_host(self):
        """In a network of its own where that is allowed, and otherwise only if the host's name is loopback."""
        holder = self.start("unshare", "--net", "--uts", "sh", "-c", ISOLATE, stdin=subprocess.PIPE,
                            stdout=subprocess.PIPE)
        if holder.stdout.readline():
            self.prefix = ["nsenter", f"--target={holder.pid}", "--net", "--uts"]
            return "localhost"
        host = socket.gethostname().split(".")[0]
        if socket.gethostbyname(host) != "127.0.0.1":
            pytest.skip("Slurm cannot be kept to loopback on this host")
        return host

    def start_daemons(self):
        folder = self.folder
        for name in "state", "spool":
            (folder / name).mkdir()
        self.run("mungekey", "--create", "--keyfile", folder / "munge.key")
        self.start("munged", "--foreground", f"--socket={folder}/munge.socket", f"--key-file={folder}/munge.key",
                   f"--pid-file={folder}/munge.pid", f"--seed-file={folder}/munge.seed", "--origin=127.0.0.1")
        wait_until((folder / "munge.pid").exists, "munged is up")
        self.start("slurmctld", "-D", "-c")
        self.start("slurmd", "-D")
        wait_until(lambda: self.run("sinfo", "--noheader", "--format=%t", check=False) == "idle\n", "the node is up")

    def start(self, *words, **options):
        process = self.stack.enter_context(subprocess.Popen([*self.prefix, *words], env=self.environment, **options))
        self.stack.callback(process.kill)
        return process

    def run(self, *words, check=True, **options):
        return subprocess.run([*self.prefix, *map(str, words)], env=self.environment, stdout=subprocess.PIPE,
                              encoding="utf-8", timeout=120, check=check, **options).stdout

    def wait_for_jobs(self):
        wait_until(lambda: self.run("squeue", "--noheader") == "", "the queue is empty")


@contextlib.contextmanager
def cluster():
    if not all(shutil.which(name, path=PATH) for name in ("munged", "slurmctld", "slurmd", "sbatch", "unshare")):
        pytest.skip("Slurm is not installed")
    if os.geteuid() != 0:
        pytest.skip("Slurm's daemons need root")
    with contextlib.ExitStack() as stack:
        yield Cluster(stack)
