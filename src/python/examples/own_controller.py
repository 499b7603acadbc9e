"""A cap that follows the flow, against the scenario's own rule, while a standby pump takes 45 s to start."""
import heatsoak
import numpy

SCENARIO = heatsoak.SCENARIOS / "power-cap.cfg"

built_in = heatsoak.run(SCENARIO, quick=True).summary

caps = [f"pods.main[{pod}].cap-power" for pod in range(4)]
simulation = heatsoak.Simulation(SCENARIO, set={"policies": []}, inputs=caps)
while not simulation.done:
    for name, cap in zip(caps, numpy.clip(2 * simulation.read("pod_flow_share") - 0.8, 0.2, 1)):
        simulation.set(name, cap)
    simulation.advance_to(simulation.time + 0.5)

for name, summary in (("built-in rule", built_in), ("own controller", simulation.summary())):
    lost = summary["jobs"]["train"]["gpu_hours_lost"]
    print(f"{name}: {summary['verdict']}, {summary['gpu_peak_C']:.1f} C at most, {lost:.1f} GPU-hours lost")
