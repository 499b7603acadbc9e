"""heatsoak sweep --slurm, against a real cluster of one node."""
import json
import os
import subprocess

import pytest
import slurm
from study_bench import PLANT, RESTART

SWEEP = "sweep", "a.cfg", "--vary", f"{RESTART}=uniform(2 min, 8 min)", "--samples", 7, \
    "--set", "title=Ann's $HOME; `plant`"
ON_THE_CLUSTER = pytest.mark.plain_build("the cluster is slow to start")


@pytest.fixture(scope="module")
def cluster():
    with slurm.cluster() as started:
        yield started


@pytest.fixture(autouse=True)
def folder_with_an_awkward_name(heatsoak):
    heatsoak.folder /= "Ann's 100%j $sweeps"
    heatsoak.folder.mkdir()
    heatsoak.write("a.cfg", PLANT)


def submit(heatsoak, cluster, *words):
    return json.loads(cluster.run(heatsoak.path, *SWEEP, "--slurm", "--tasks", 3, *words, "--json",
                                  cwd=heatsoak.folder))


@ON_THE_CLUSTER
def test_the_jobs_give_the_whole_sweep_and_redo_only_what_is_missing(heatsoak, cluster):
    heatsoak(*SWEEP, "-o", "here.h5")
    expected = (heatsoak.folder / "here.h5").read_bytes()
    result = heatsoak.folder / "a.sweep.h5"

    jobs = submit(heatsoak, cluster, "--sbatch", "time=7", "--report", "--tasks-at-once", 2)
    assert (jobs["shards"], jobs["shards_submitted"], jobs["output"]) == (3, 3, "a.sweep.h5")
    shown = cluster.run("scontrol", "show", "job", jobs["array_job"])
    assert "TimeLimit=00:07:00" in shown and "ArrayTaskThrottle=2" in shown
    cluster.wait_for_jobs()
    folder = heatsoak.folder / jobs["folder"]
    assert "7 cases" in (folder / "merge.log").read_text()
    assert result.read_bytes() == expected and result.with_suffix(".html").exists()

    result.unlink()
    (folder / "1of3.h5").unlink()
    assert submit(heatsoak, cluster)["shards_submitted"] == 1
    cluster.wait_for_jobs()
    assert result.read_bytes() == expected


@ON_THE_CLUSTER
def test_a_scenario_changed_in_the_queue_is_not_swept(heatsoak, cluster):
    jobs = submit(heatsoak, cluster, "--sbatch", "hold")
    heatsoak.write("a.cfg", PLANT.replace("12 m3", "13 m3"))
    cluster.run("scontrol", "release", f"{jobs['array_job']},{jobs['merge_job']}")
    cluster.wait_for_jobs()
    assert "different sweep" in (heatsoak.folder / jobs["folder"] / "0.log").read_text()
    assert not (heatsoak.folder / "a.sweep.h5").exists()


@ON_THE_CLUSTER
def test_a_job_that_is_refused_is_an_error(heatsoak, cluster):
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        cluster.run(heatsoak.path, *SWEEP, "--slurm", "--sbatch", "partition=absent", cwd=heatsoak.folder,
                    stderr=subprocess.PIPE)
    assert refusal.value.returncode == 3
    assert "invalid partition" in refusal.value.stderr and "sbatch did not take the job" in refusal.value.stderr


def test_the_merge_goes_to_the_cluster_that_took_the_array(heatsoak):
    heatsoak.write("sbatch", '#!/bin/sh\necho "$@" >>calls\necho "Welcome"\necho "17;west"\n')
    (heatsoak.folder / "sbatch").chmod(0o755)
    done = heatsoak(*SWEEP, "--slurm", "--sbatch", "clusters=east,west", "--json",
                    env=os.environ | {"PATH": str(heatsoak.folder)})
    merge = (heatsoak.folder / "calls").read_text().splitlines()[1]
    assert merge.index("--clusters=east,west") < merge.index("--dependency=afterany:17 --clusters=west ")
    assert json.loads(done.stdout)["cluster"] == "west"
    assert "--tasks-at-once" in heatsoak.refusal(*SWEEP, "--slurm", "--sbatch", "array=%4")


def test_without_slurm(heatsoak):
    assert "no sbatch" in heatsoak(*SWEEP, "--slurm", status=3, env=os.environ | {"PATH": str(heatsoak.folder)}).stderr
