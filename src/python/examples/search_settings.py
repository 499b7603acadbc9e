"""Searches for the supply temperature and flow that cost a pod the least energy, with 5 K of margin left."""
import heatsoak
from scipy import optimize

MARGIN_K = 5.0
WORTH_KWH_PER_K = 0.02  # assumed: what a warmer supply saves the chillers

pod = heatsoak.Scenario(heatsoak.SCENARIOS / "pod.cfg", set={"duration": "3 min"})
pod.keep_sizes()


def trial(supply_C: float, flow_share: float) -> tuple[float, float]:
    """The pumps' energy and the GPUs' margin, through the scenario's pump trip."""
    settings = {"pods.main.cdu.supply": f"{supply_C} C", "pods.main.cdu.pump.flow_share": flow_share}
    summary = heatsoak.run(pod, set=settings, quick=True, no_output=True).summary
    return summary["cdu_pump_energy_kWh"], summary["gpu_margin_K"]


best = optimize.minimize(lambda x: trial(*x)[0] - WORTH_KWH_PER_K * x[0], x0=(32, 1), method="SLSQP",
                         bounds=((30, 45), (0.4, 1)), options={"eps": 0.01, "ftol": 1e-4},
                         constraints={"type": "ineq", "fun": lambda x: trial(*x)[1] - MARGIN_K})
print(f"{best.x[0]:.1f} C at {best.x[1]:.0%} of design flow leaves {trial(*best.x)[1]:.1f} K")
