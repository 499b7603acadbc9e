"""A dry cooler and a tower against steady measured points. Every third point is a rating, and the rest are judged."""
from typing import Iterator

import numpy as np

from bench import SCENARIOS, Bench, Row, rms, rows_of

SOURCE = "Plataforma Solar de Almería"
KIND = "measurement"
ALTITUDE_M = 500
WATER_J_M3_K = 4.153e6  # at the mean of the bench's design supply and return
Point = dict[str, float]


def vapour_kg_kg(temperature_C: float, humidity: float = 1) -> float:
    """By the Magnus formula."""
    vapour_Pa = humidity * 611.2 * float(np.exp(17.62 * temperature_C / (243.12 + temperature_C)))
    return 0.622 * vapour_Pa / (101325 * float((1 - 2.25577e-5 * ALTITUDE_M) ** 5.2559) - vapour_Pa)


def wet_bulb_C(point: Point) -> float:
    """Of adiabatic saturation."""
    dry_C = point["Tamb"]
    tried_C = np.linspace(dry_C - 35, dry_C, 351)
    held = [((2501 - 2.326 * wet_C) * vapour_kg_kg(wet_C) - 1.006 * (dry_C - wet_C))
            / (2501 + 1.86 * dry_C - 4.186 * wet_C)
            for wet_C in tried_C]
    return float(np.interp(vapour_kg_kg(dry_C, point.get("HR", 100) / 100), held, tried_C))


def predict(bench: Bench, kind: str, rated: list[Point], points: list[Point]) -> list[list[float]]:
    """Return each point's leaving water, and the water used with next to no blowdown."""
    def rating(point: Point) -> str:
        air = f'wet_bulb = "{wet_bulb_C(point)} C"' if kind == "tower" else f'dry_bulb = "{point["Tamb"]} C"'
        return (f'{{ entering = "{point["Tin"]} C"; leaving = "{point["Tout"]} C"; {air}; flow = "{point["q"]} m3/h"; '
                f'fan_speed = {point["w_fan"] / 100}; }}')

    unit = f"loops.bench.{kind}"
    scenario = bench.scratch / "rated.cfg"
    scenario.write_text((SCENARIOS / "outdoors.cfg").read_text().replace(
        "export =", f"{kind} = {{ rating = ({', '.join(map(rating, rated))}); }}; export ="))
    settings: dict[str, object] = {f"{unit}.cycles": 50, "site.altitude": f"{ALTITUDE_M} m"}
    settings |= {f"{unit}.exchanger_approach": "0 K"} if kind == "tower" else {}
    predictions = []
    for point in points:
        stream_W_K = point["q"] / 3600 * WATER_J_M3_K
        loop = bench.call("run", scenario, "--no-output", settings=settings | {
            "site.dry_bulb": f"{point['Tamb']} C", "site.wet_bulb": f"{wet_bulb_C(point)} C",
            "loops.bench.design_load": f"{60 * stream_W_K} W", "loops.bench.load": f"{30 * stream_W_K} W",
            "loops.bench.export.temperature": f"{point['Tin']} C",
            f"{unit}.max_speed": point["w_fan"] / 100})["loops"]["bench"]
        predictions.append([loop["supply_peak_C"], 3.6e6 * loop["water_m3"]])
    return predictions


def split(bench: Bench, kind: str) -> tuple[list[Point], list[Point]]:
    points = rows_of(bench.read(f"measured/{kind}_points.csv"))
    return points[::3], [point for i, point in enumerate(points) if i % 3]


def measured_dry_cooler(bench: Bench) -> Iterator[Row]:
    rated, judged = split(bench, "dry_cooler")
    errors_K = [leaving_C - point["Tout"]
                for (leaving_C, _), point in zip(predict(bench, "dry_cooler", rated, judged), judged)]
    yield Row(f"Dry cooler: RMSE of the leaving water at {len(judged)} points, from {len(rated)} others", SOURCE, KIND,
              rms(errors_K), "K", 0.6)


def measured_tower(bench: Bench) -> Iterator[Row]:
    """The water lost includes drift and bleed, whose share, which `cycles` gives, is taken from the rating points."""
    rated, judged = split(bench, "tower")
    known, predicted = (np.array(predict(bench, "tower", rated, points)) for points in (rated, judged))
    more = max(sum(point["m_w_lost"] for point in rated) / known[:, 1].sum(), 1)
    yield Row(f"Tower: RMSE of the leaving water at {len(judged)} points, from {len(rated)} others", SOURCE, KIND,
              rms(predicted[:, 0] - [point["Tout"] for point in judged]), "K", 1)
    yield Row(f"The same: RMS error of the water used, with `cycles` fitted to {1 / (1 - 0.98 / more):.0f}", SOURCE,
              KIND,
              100 * rms(more * predicted[:, 1] / [point["m_w_lost"] for point in judged] - 1), "%", 15)


CASES = [measured_dry_cooler, measured_tower]
