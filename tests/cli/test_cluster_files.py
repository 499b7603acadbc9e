"""A map of hosts and the output of nvidia-smi -q: how they are read, and where their names and limits go."""
import pytest

from bench import Run, near
from cluster_bench import MAP, busy_hosts, names, run, texts, trip, write

pytestmark = pytest.mark.every_case
EXPORT = """\
Asset report
ID;Device name;Status;Cabinet;Position;Cooled by CDU;Power (W)
1;gpu10.site.example;active;R10;U1;East;10200
2;gpu9.site.example;active;R10;U5;East;10200
3;gpu[1-2];active;R9;;East;10200
4;switch1;active;R9;U40;;300
5;;planned;R9;U9;East;
6;gpu20;active;R11;U1;"West B, West A";10200
7;$(reboot);active;R11;U5;West A + West B;10200
8;GPU20;active;R11;U1;West A + West B;10200
"""
BARE = 'duration = 10; pods = { p = { map = { file = "map.csv"; }; facility = { supply = "20 C"; }; }; };'
TEXT = """
==============NVSMI LOG==============
GPU 00000000:18:00.0
    Product Name                          : Made-up 900
    Temperature
        GPU Current Temp                  : 40 C
{thresholds}
        Memory Max Operating Temp         : 60 C
    GPU Power Readings
        Current Power Limit               : 900.00 W
        Default Power Limit               : 950.00 W
        Min Power Limit                   : N/A
    Module Power Readings
        Current Power Limit               : 2700.00 W
        Min Power Limit                   : 600.00 W
"""
ABSOLUTE = TEXT.format(thresholds="GPU T.Limit Temp : N/A\nGPU Shutdown Temp : 91 C\nGPU Slowdown Temp : 85 C\n"
                                  "GPU Max Operating Temp : 83 C")
RELATIVE = TEXT.format(thresholds="GPU T.Limit Temp : 44 C\nGPU Shutdown T.Limit Temp : -7 C\n"
                                  "GPU Slowdown T.Limit Temp : -1 C\nGPU Max Operating T.Limit Temp : 1 C")
NEWEST = RELATIVE.replace("GPU T.Limit", "GPU Current T.Limit").replace("Temp : -", "Temp Specification : -")
XML = ('<?xml version="1.0" ?>\n<nvidia_smi_log><gpu id="0:18"><product_name>Made-up 900</product_name>\n'
       "<temperature><gpu_temp>40 C</gpu_temp>{}</temperature>\n"
       "<power_readings><power_limit>900.00 W</power_limit></power_readings></gpu></nvidia_smi_log>")


def tags(**values):
    return "".join(f"<gpu_temp_{name}>{value} C</gpu_temp_{name}>" for name, value in values.items())


def test_an_asset_databases_export_is_read_with_its_doubts_named(heatsoak):
    found = heatsoak.json("inspect", heatsoak.write("assets.csv", EXPORT))
    assert (found["kind"], found["hosts"], found["racks"]) == ("map", 5, 3)
    assert found["cdus"] == [{"name": "East", "racks": "R[9-10]", "hosts": "gpu[1-2,9-10]"},
                             {"name": "West A,West B", "racks": "R11", "hosts": "gpu20"}]
    guesses, flaws = found["warnings"][:2], found["warnings"][2:]
    assert '"Cooled by CDU" is guessed' in guesses[0] and '"Device name" is guessed' in guesses[1]
    assert [flaw.split(": ")[-1] for flaw in flaws] == ["line 7", "line 6", "line 9", "line 10"]


def test_the_map_gives_the_counts_and_the_order(heatsoak):
    heatsoak.write("map.csv", EXPORT.replace("East", "East A + East B"))
    done = Run(heatsoak, heatsoak.write("bare.cfg", BARE), "output.detail=gpu", "pods.p.rack.gpus_per_node=1")
    assert texts(done, "node_name") == ["gpu1", "gpu2", "gpu10", "gpu9", "gpu20", "", "", ""] == texts(done, "gpu_host")
    assert texts(done, "rack_name") == ["R9", "R10", "R11", ""]
    assert texts(done, "pod_name") == ["East A,East B", "West A,West B"]
    assert "names 5 of the 8 nodes" in done.summary["warnings"][-1]


def test_columns_and_hosts_can_be_chosen(heatsoak):
    heatsoak.write("map.csv", MAP.replace("Host,Rack,CDU", "a,b,c") + "login1,r1,CDU-A\n")
    path = heatsoak.write("bare.cfg", BARE)
    assert "set `cdu_column`" in heatsoak.refusal("check", path)
    columns = [f"pods.p.map.{key}_column={heading}" for key, heading in (("host", "a"), ("rack", "b"), ("cdu", "c"))]
    for hosts, racks in (("n*", ["r1", "r2", "r3", "r4"]), ("n[5-8]", ["r3", "r4"])):
        assert texts(Run(heatsoak, path, *columns, f"pods.p.map.hosts={hosts}"), "rack_name") == racks
    found = heatsoak.json("inspect", "map.csv", "--host-column", "a", "--rack-column", 2, "--cdu-column", "c",
                          "--hosts", "log*")
    assert found["hosts"] == 1


@pytest.mark.parametrize("rows, words", [
    ("n1,r3,CDU-B\n", "map.csv:10: n1 is in r3 on CDU-B here, but in r1 on CDU-A at line 2"),
    ("n9,r4,CDU-B\n", "map.csv:10: n9, in r4 on CDU-B, does not fit: its rack has more hosts"),
    ("n9,r5,CDU-B\n", "its CDU has more racks"), ("n9,r5,CDU-C\n", "more CDUs than the scenario")])
def test_a_map_that_does_not_fit_is_refused_by_line(heatsoak, rows, words):
    path = write(heatsoak)
    heatsoak.write("map.csv", MAP + rows)
    assert words in heatsoak.refusal("check", path)


@pytest.mark.parametrize("cdus, words", [
    (("A", "B1 + B2"), "map.csv:3: n2 is on B1,B2, but n1 at line 2 is on A"),
    (("A + B", "B + C"), "B is in two groups")])
def test_a_map_that_would_gain_a_cdu_is_refused(heatsoak, cdus, words):
    heatsoak.write("map.csv", "Host,Rack,CDU\nn1,r1,{}\nn2,r2,{}\n".format(*cdus))
    assert words in heatsoak.refusal("check", heatsoak.write("bare.cfg", BARE))


def test_a_first_row_without_a_position_is_not_the_header(heatsoak):
    text = "Host,Rack,Position,CDU\nn0,R1,top,A\n" + "".join(f"n{i},R1,{i},A\n" for i in range(1, 5))
    assert heatsoak.json("inspect", heatsoak.write("map.csv", text))["hosts"] == 5


def test_a_power_log_that_names_racks_and_hosts_is_still_a_trace(heatsoak):
    log = "time,cdu,rack,host,power (W)\n" + "".join(f"{i},A,r1,n1,700\n" for i in range(5))
    assert heatsoak.json("inspect", heatsoak.write("log.csv", log))["kind"] == "trace"


@pytest.mark.parametrize("target, left", [
    ("n[2-3,8]", [1, 4, 5, 6, 7]), ("N2.site.example", [1, 3, 4, 5, 6, 7, 8]), ("r2,r3", [1, 2, 7, 8])])
def test_names_and_hostlists_are_targets(heatsoak, target, left):
    assert busy_hosts(run(heatsoak, None, [trip(target)]), 40) == left


def test_a_cdu_stands_for_its_racks_in_a_job_and_for_its_pod_in_a_policy(heatsoak):
    rule = 'signal = "pod_flow_share"; above = 0.5; action = "drain";'
    done = run(heatsoak, {"j": 'on = "CDU-B"; start = 50;'},
               more=f'policies = {{ g = {{ on = "CDU-A"; rule = {{ {rule} }}; }}; }};')
    assert (busy_hosts(done, 40), busy_hosts(done, 60)) == ([], [5, 6, 7, 8])


def test_a_fault_is_told_by_name_and_its_reach_as_a_hostlist(heatsoak):
    path = write(heatsoak, {"j": 'on = "n[1-8]";', "idle": 'on = "n7"; start = 1000;'},
                 [trip("pods.p[1].cdu[0].pump[0]")])
    done = Run(heatsoak, path, "jobs.j.on=n[1-6,8]")
    (fault,) = done.summary["faults"]
    assert (fault["name"], fault["hosts_exposed"], fault["hosts_reached"]) == ("CDU-B.pump[0]", "n[5-8]", "n[5-6,8]")
    assert done.summary["throttling"][0]["hosts"] == "n[5-6,8]" and names(done, "trip") == ["CDU-B.pump[0]"]
    assert texts(done, "event_name")[0] == "CDU-B.pump[0]"
    printed = heatsoak("run", path, "--set", "jobs.j.on=n[1-6,8]", "--report", "r.html").stdout
    assert "pods.p" not in printed and "shut down, in n[5-6,8]" in printed
    assert "n[5-6,8]" in (heatsoak.folder / "r.html").read_text()


def test_names_narrow_a_sweep_of_failures_and_take_things_out_of_service(heatsoak):
    cases = heatsoak.json("sweep", write(heatsoak), "--failures", 1, "--failures-of", "CDU-B")["cases"]
    failures = {case["inputs"]["failure"] for case in cases} - {"none"}
    assert "pods.p[1].cdu[0].pump[0] at CDU-B" in failures
    assert all("pods.p[1].cdu[0]" in each for each in failures)
    assert busy_hosts(run(heatsoak, settings=["out_of_service=n[1,4-8]"]), 10) == [2, 3]


def test_the_timeline_joins_the_hosts_of_alike_events(heatsoak):
    printed = heatsoak("run", write(heatsoak, None, [trip(f"pods.p[0].rack[0].node[{i}]", 30 + i) for i in (0, 1)]))
    assert "n[1-2], 2 times until 31 s" in printed.stdout


@pytest.mark.parametrize("target, words", [
    ("n11", "did you mean `n1`"), ("n1,r2", "name one kind of thing at a time"), ("n[3-1]", "write a range of hosts")])
def test_a_wrong_name_is_refused(heatsoak, target, words):
    assert words in heatsoak.refusal("check", write(heatsoak, None, [trip(target)]))


@pytest.mark.parametrize("text, relative", [
    (ABSOLUTE, False), (RELATIVE, True), (NEWEST, True),
    (XML.format(tags(max_threshold=91, slow_threshold=85, max_gpu_threshold=83)), False),
    (XML.format(tags(tlimit=44, max_tlimit_threshold=-7, slow_tlimit_threshold=-1, max_gpu_tlimit_threshold=1)), True)])
def test_each_form_of_nvidia_smi_gives_the_same_limits(heatsoak, text, relative):
    found = heatsoak.json("inspect", heatsoak.write("smi", text))
    assert (found["kind"], found["product"], found["relative"]) == ("gpu", "Made-up 900", relative)
    assert found["warnings"] == []
    keys = ("power_limit_W", "min_power_limit_W", "throttle_C", "slowdown_C", "shutdown_C")
    assert [found[key] for key in keys] == [900, None, 83, 85, 91]


def test_of_unlike_gpus_the_worst_is_taken(heatsoak):
    other = ABSOLUTE.replace("900.00", "700.00").replace("83 C", "80 C")
    found = heatsoak.json("inspect", heatsoak.write("smi", ABSOLUTE + other))
    assert (found["gpus"], found["power_limit_W"], found["throttle_C"]) == (2, 900, 80)
    assert "smi:24: this GPU's limits differ" in found["warnings"][0]


def test_the_file_outranks_a_preset_but_not_the_scenario(heatsoak):
    heatsoak.write("smi", RELATIVE)
    heatsoak.write("map.csv", MAP)
    path, settings = heatsoak.write("bare.cfg", BARE), ["pods.p.gpu.preset=a100", "pods.p.gpu.nvidia_smi=smi"]
    done = Run(heatsoak, path, *settings, "pods.p.gpu.leakage=0 /K", "output.detail=gpu")
    assert done["gpu_power"].max() == near(900, 1e-3)
    assert done.summary["gpu_peak_C"] + done.summary["gpu_margin_K"] == near(83)
    stated = Run(heatsoak, path, *settings, "pods.p.gpu.throttle=84 C").summary
    assert stated["gpu_peak_C"] + stated["gpu_margin_K"] == near(84)
    assert "although smi gives 83 C" in stated["warnings"][0]


@pytest.mark.parametrize("text, words", [
    ("==NVSMI LOG==\nAttached GPUs : 0\n", "no power limit or temperature threshold"),
    (ABSOLUTE.replace("91 C", "-5 C"), "smi:6: a GPU's thresholds must rise")])
def test_a_report_without_sound_limits_is_refused(heatsoak, text, words):
    assert words in heatsoak.refusal("inspect", heatsoak.write("smi", text))
