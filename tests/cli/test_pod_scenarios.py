"""Each shipped pod scenario tells the story in its comments, and the figures in docs/pods.md hold."""
import re
import shlex

import numpy as np
import pytest
from pod_bench import Run
from pytest import approx


@pytest.fixture
def play(heatsoak):
    """Takes a template from `init`, and returns the arguments of each command in its comments."""
    def commands(name):
        heatsoak("init", name, "-o", f"{name}.cfg")
        lines = re.findall(r"^# +heatsoak \w+ (.+?)(?:    .*)?$", (heatsoak.folder / f"{name}.cfg").read_text(), re.M)
        return [shlex.split(line) for line in lines]
    return commands


def test_failover_drill(heatsoak, play):
    drill, slow, failed = play("failover-drill")
    ran = Run(heatsoak, *drill)
    assert ran.times("pump_start") == [62, 362]
    # No more than four seconds of 1,200 W into 480 J/K, and no less than the one without any flow.
    assert 2.5 < ran.summary["gpu_peak_C"] - ran.pod_gpu_temperature_max[0] < 10
    assert Run(heatsoak, *slow, status=1).summary["gpus_throttled"] == 576
    assert Run(heatsoak, *failed, status=1).times("pump_start_failed")[0] == 62


def test_pump_loss(heatsoak, play):
    loss, copper, short = play("pump-loss")
    ran = Run(heatsoak, *loss, status=1)
    in_hand_s = ran.summary["first_throttle_s"] - 60
    assert in_hand_s == approx((87 - ran.pod_gpu_temperature_max[0]) * 480 / 1200, abs=1) and in_hand_s < 10
    assert ran.summary["gpus_shut_down"] == 576 and ran.summary["first_shutdown_s"] < 120
    assert 180 < ran.time[np.argmax(ran.pod_return_temperature)] < 200
    assert Run(heatsoak, *copper, status=1).summary["first_throttle_s"] - 60 == approx(in_hand_s / 2, rel=0.1)
    assert Run(heatsoak, *short).summary["gpus_throttled"] == 0


def test_starved_node(heatsoak, play):
    starved, milder = play("starved-node")
    ran = Run(heatsoak, *starved, status=1)
    assert 1 - ran.pod_flow[-1] / ran.pod_flow[0] == approx(0.75 / 144, abs=0.001)
    assert ran.node_flow[-1, 2 * 18 + 5] / ran.node_flow[0, 2 * 18 + 5] == approx(0.25, abs=0.02)
    assert ran.summary["gpus_throttled"] == 4 and ran.summary["jobs"]["train"]["steps"] < 300
    assert [each["target"] for each in Run(heatsoak, *milder).summary["outliers"]] == ["pods.main[0].rack[2].node[5]"]


def test_cdu_loss(heatsoak, play):
    checked, one_lost, two_lost = play("cdu-loss")
    pod = heatsoak.json("check", *checked)["pods"]["main"]
    assert pod["least_approach_one_lost_K"] < pod["approach_K"]
    ran = Run(heatsoak, *one_lost)
    assert (ran.pod_flow[700], ran.pod_supply_temperature[700]) == approx((ran.pod_flow[0], 36), rel=1e-3)
    assert ran.pod_pump_speed[700] > ran.pod_pump_speed[0] and ran.pod_valve_opening[700] > ran.pod_valve_opening[0]
    ran = Run(heatsoak, *two_lost)
    assert ran.pod_flow[700] < 0.9 * ran.pod_flow[0] and ran.pod_pump_speed[700] == approx(1)


def test_leak(heatsoak, play):
    leak, larger = play("leak")
    ran = Run(heatsoak, *leak, status=1)
    assert ran.times("low_level") == approx([60 + 40 / 5 * 60])
    assert ran.summary["gpus_shut_down"] == 576 and ran.pod_it_power[-1] == approx(ran.pod_it_power[0])
    assert Run(heatsoak, *larger).times("low_level") == []


def test_eight_racks(heatsoak, play):
    fits, too_much = play("eight-racks")
    pod = heatsoak.json("check", *fits)["pods"]["main"]
    assert (pod["heat_kW"] - pod["pump_power_kW"], pod["flow_L_min"]) == approx((832, 1248), rel=0.002)
    flow, supply = heatsoak.json("check", *too_much, status=1)["design_faults"]
    assert "1584 L/min" in flow and "colder than the facility water allows" in supply


def test_flow_control_saves_what_the_manual_says(heatsoak, play):
    words, = play("flow-control")
    pods = heatsoak.json("run", *words, "--no-output")["pods"]
    saved = {name: 1 - pod["pump_energy_kWh"] / pods["pressure"]["pump_energy_kWh"] for name, pod in pods.items()}
    assert saved == approx(dict(speed=0, pressure=0, flow=0, delta_t=0.41, workload=0.44), abs=0.01)
    hotter = {name: pod["gpu_peak_C"] - pods["pressure"]["gpu_peak_C"] for name, pod in pods.items()}
    assert hotter == approx(dict(speed=0, pressure=0, flow=0, delta_t=6.9, workload=0.6), abs=0.2)


@pytest.mark.parametrize("at_s, in_hand_s", [(630, (8.5, 5.1, 8.4)), (1500, (8.2, 8.1, 8.0))])
def test_flow_control_costs_what_the_manual_says(heatsoak, play, at_s, in_hand_s):
    play("flow-control")
    heatsoak.write("trip.cfg", f'extends = "flow-control.cfg"; duration = {at_s + 20};'
                   f'events = ({{ at = {at_s}; do = "trip"; target = "utility"; }});')
    throttled = {each["target"].split("[")[0]: each["time_s"] - at_s
                 for each in heatsoak.json("run", "trip.cfg", "--no-output")["events"] if each["kind"] == "throttle"}
    assert [throttled[f"pods.{name}"] for name in ("pressure", "delta_t", "workload")] == approx(in_hand_s, abs=0.1)


def test_the_manuals_datasheet_example_is_valid(heatsoak, root):
    example = (root / "docs" / "pods.md").read_text().split("```")[1]
    assert heatsoak("check", heatsoak.write("example.cfg", example)).stderr == ""
