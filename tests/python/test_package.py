"""The package, with the modules that Debian has. `.ci/python` runs these."""
import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import heatsoak
import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "src/python/examples"
HALL = heatsoak.SCENARIOS / "hall-24mw.cfg"
PLANT = heatsoak.SCENARIOS / "plant.cfg"
POD = {"duration": 60, "title": 'a "b" \\ c', "pods": {"main": {"count": 3, "rack": {"nodes": 4}}}}


def test_a_run_is_the_programs(tmp_path):
    printed = subprocess.run([os.environ["HEATSOAK"], "run", HALL, "--json", "--quick", "--no-output"],
                             cwd=tmp_path, capture_output=True, check=True).stdout
    result = heatsoak.run(HALL, quick=True)
    assert result.summary == json.loads(printed) == json.loads(result.data.attrs["summary"])
    assert len(result.table) == result.data.sizes["time"] and len(result.events) == len(result.summary["events"]) > 0
    assert result.verdict.upper() in result._repr_html_() and result.events.target[0] in result._repr_html_()
    path = result.path
    del result
    assert not path.exists()


def test_a_dict_is_a_scenario_and_errors_are_the_programs():
    result = heatsoak.run(POD, set={"pods.main.gpu.load": 0.5})
    assert result.data.it_power.values == pytest.approx(6000)
    assert result.data.attrs["title"] == POD["title"]
    assert "warnings" in heatsoak.check(POD)
    with pytest.raises(heatsoak.BadInput, match="did you mean `duration`"):
        heatsoak.run({**POD, "duraton": 5})
    with pytest.raises(heatsoak.BadInput, match="--quik"):
        heatsoak.run(POD, quik=True)
    with pytest.raises(heatsoak.BadInput, match="no study `lab`"):
        heatsoak.study("lab", POD)
    with pytest.raises(heatsoak.Error, match="absent"):
        heatsoak.run(POD, output="/absent/folder/run.h5")
    assert "<b>" not in heatsoak.Result({"warnings": ["<b>"]})._repr_html_()


def test_the_other_studies():
    table = heatsoak.sweep(POD, vary={"pods.main.gpu.load": [0.5, 1], "duration": "1h:2h:2"}).table
    assert list(table.it_energy_kWh) == pytest.approx([6, 12, 12, 24])
    sized = heatsoak.size(PLANT, vary="loops.cold.chiller.restart", between=("1 min", "60 min"), quick=True)
    assert sized.summary["answer"] == "largest" and {"pass", "fail"} <= set(sized.table.trial_verdict)
    year = heatsoak.year(heatsoak.SCENARIOS / "warm-water.cfg", set={"year.duration": "2 d"})
    assert year.data.attrs["kind"] == "year"


def test_risk_grows_with_the_failure_rate():
    pod = {**POD, "duration": "10 min", "jobs": {"train": {"on": "pods.main"}}}
    results = [heatsoak.risk(pod, set={"pods.main.cdu.pump.failure_rate": rate, "pods.main.cdu.pump.repair": "1 h"})
               for rate in ("0.1 /yr", "0.2 /yr")]
    low, high = (result.summary["gpu_hours_lost_per_year"] for result in results)
    assert low > 0 and high == pytest.approx(2 * low, rel=0.02) and results[0].data.attrs["kind"] == "risk"


def test_ctrl_c_stops_a_study_which_shows_its_progress():
    shares = []

    def watch(phase, share):
        shares.append(share)
        if len(shares) == 2:
            threading.Thread(target=os.kill, args=(os.getpid(), signal.SIGINT)).start()

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell ignores it for a job in the background
    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        heatsoak.run(HALL, set={"duration": "10 d"}, no_output=True, progress=watch)
    assert 0 <= shares[0] <= shares[1] < 1 and time.monotonic() - started < 30


def test_a_simulation_sets_reads_trips_forks_and_records(tmp_path):
    load = "pods.main[2].gpu.load"
    simulation = heatsoak.Simulation(POD, inputs=[load])
    assert simulation.inputs[load]["high"] == 2 and simulation.signals["pod_flow"]["unit"] == "m3/s"
    assert simulation.settings["pods.main.gpu.power"]["value"] == 1000 and simulation.names["pod"][2] == "main[2]"
    start = simulation.save()
    with simulation.record(tmp_path / "own.h5"):
        simulation.set(load, 0.25)
        simulation.advance_to()
    recorded = heatsoak.Result({}, tmp_path / "own.h5").data
    assert list(recorded.pod_it_power[-1]) == pytest.approx([4000, 4000, 1000]) and simulation.done

    simulation.restore(start)
    fork = simulation.fork()
    fork.trip("pods.main[0].cdu.pump", "1 min")
    for each in (simulation, fork):
        each.advance_to(5)
    assert list(fork.read("pod_pumps_running")) == [0, 1, 1] and list(simulation.read("pod_pumps_running")) == [1, 1, 1]
    assert simulation.time == simulation.summary()["simulated_s"] == 5 and simulation.read("job_power").size == 0
    with pytest.raises(heatsoak.BadInput, match="not among"):
        simulation.set("duration", 1)


def test_a_file_from_memory_is_read_and_has_its_digest():
    follow = {"do": "follow", "target": "pods.main.gpu.load", "file": "load.csv"}
    scenario = heatsoak.Scenario({**POD, "events": [follow]}, files={"load.csv": "time (s),load\n0,0.5\n60,0.5\n"})
    data = heatsoak.run(scenario).data
    assert data.it_power.values == pytest.approx(6000) and len(data.input_sha256.values[-1]) == 64


def test_the_examples(tmp_path):
    running = [subprocess.Popen([sys.executable, EXAMPLES / f"{name}.py"], cwd=tmp_path, text=True,
                                stdout=subprocess.PIPE)
               for name in ("throttling_timeline", "own_controller", "search_settings")]
    timeline, controllers, search = (each.communicate()[0] for each in running)
    assert [each.returncode for each in running] == [0, 0, 0]
    assert (tmp_path / "throttling.png").stat().st_size > 0 and 60 < float(timeline.split()[-2]) < 70
    assert re.findall(r": (\w+),", controllers) == ["pass", "pass"]
    assert search.endswith("leaves 5.0 K\n")


FOLLOWER = {"duration": 5, "pods": {"main": {"rack": {"nodes": 4}}},
            "events": [{"do": "follow", "target": "pods.main.gpu.load", "file": "load.csv"}]}


def load_file(load):
    return {"load.csv": f"time (s),load\n0,{load}\n9,{load}\n"}


def test_a_file_supplied_to_a_copy_leaves_the_original_alone():
    base = heatsoak.Scenario(FOLLOWER, files=load_file(1))
    copies = [heatsoak.Scenario(base, files=load_file(load)) for load in (0.25, 0.5)]
    assert [heatsoak.Simulation(each).read("it_power")[0] for each in (*copies, base)] == [1000, 2000, 4000]
    [warning] = heatsoak.check(heatsoak.Scenario(base, files={"./load.csv": "0,1"}))["warnings"]
    assert "./load.csv was supplied from memory, but is not read" in warning


def test_the_mean_of_a_power_that_swings_is_not_a_sample_of_it():
    job = {"on": "pods.main", "step": 2, "compute_fraction": 0.75, "comm_power": 0.2, "jitter": 0}
    simulation = heatsoak.Simulation({"duration": 60, "pods": FOLLOWER["pods"], "jobs": {"j": job}},
                                     means=["pod_flow", "it_power"])
    for time_s in 10, 20:
        simulation.advance_to(time_s)
        assert simulation.read("it_power") == pytest.approx([800])
        assert simulation.fork().mean("it_power") == pytest.approx([4000 * (0.75 + 0.25 * 0.2)])
    with pytest.raises(heatsoak.BadInput, match="not among"):
        simulation.mean("pod_it_power")


def test_a_result_knows_its_own_file_and_what_was_set(tmp_path):
    changed = heatsoak.Scenario(FOLLOWER, set={"pods.main.gpu.power": "800 W"}, files=load_file(1))
    first, second = (heatsoak.run(changed, output=tmp_path / "same.h5") for _ in range(2))
    assert "pods.main.gpu.power=" in second.data.attrs["overrides"]
    with pytest.raises(heatsoak.BadInput, match="has been replaced"):
        first.data
