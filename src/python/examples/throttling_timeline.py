"""Draws who throttles, and when, as a pod loses all its pumps. Writes throttling.png."""
import heatsoak
from matplotlib import pyplot

result = heatsoak.run(heatsoak.SCENARIOS / "pump-loss.cfg", set={"duration": "10 min"})
data = result.data

figure, (above, below) = pyplot.subplots(2, sharex=True)
above.plot(data.time, data.pod_gpu_temperature_max)
above.set(ylabel="Hottest die (°C)", title=f"Total pump loss: {result.verdict}")
below.plot(data.time, data.rack_gpus_throttled.sum("rack"), label="throttled")
below.plot(data.time, data.rack_gpus_shut_down.sum("rack"), label="shut down")
below.set(xlabel="Time (s)", ylabel="GPUs")
below.legend()
figure.savefig("throttling.png")

print(f"The first GPU throttles at {result.summary['first_throttle_s']:.1f} s")
