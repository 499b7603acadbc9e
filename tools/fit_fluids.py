#!/usr/bin/env python3
"""Fit the coolant polynomials to CoolProp, and print src/physics/fluid_fits.c.

Usage: tools/fit_fluids.py | clang-format > src/physics/fluid_fits.c

It needs the Python modules CoolProp and numpy. The largest errors go to standard error.
"""
import sys
from typing import Any

import CoolProp
import numpy as np
from CoolProp.CoolProp import PropsSI

KELVIN = 273.15
PRESSURE_PA = 2e5  # keeps water liquid at 100 C
WATER_KG_M3 = 998.2  # this and the glycols' densities below are at 20 C, as in fluid.c
SHARE_TERMS, WARMTH_TERMS = 5, 5
PROPERTIES = {"density": "D", "specific_heat": "C", "log_viscosity": "V"}

# The fit's name, CoolProp's name, and the glycol's density where CoolProp counts by volume.
MIXTURES = [("propylene_glycol", "MPG", None), ("ethylene_glycol", "MEG", None),
            ("inhibited_propylene_glycol", "APG", 1036.1), ("inhibited_ethylene_glycol", "AEG", 1113.4)]

Sample = tuple[str, float, float]  # CoolProp's fluid, share by mass, temperature in C


def braces(numbers: Any) -> str:
    if np.ndim(numbers) == 0:
        return f"{numbers:.8g}"
    return "{" + ", ".join(map(braces, numbers)) + "}"


def fit_property(name: str, samples: list[Sample], share_terms: int) -> str:
    values = np.array([PropsSI(PROPERTIES[name], "T", celsius + KELVIN, "P", PRESSURE_PA, fluid)
                       for fluid, _, celsius in samples])
    terms = np.array([[share**i * ((celsius - 40) / (celsius + 260))**j
                       for i in range(share_terms) for j in range(WARMTH_TERMS)] for _, share, celsius in samples])
    logarithmic = name.startswith("log")
    target = np.log(values) if logarithmic else values
    coefficients = np.linalg.lstsq(terms, target, rcond=None)[0]
    errors = (terms @ coefficients - target) / (1 if logarithmic else values)
    print(f"  {name}: {100 * abs(errors).max():.3f} %", file=sys.stderr)
    return f".{name} = {braces(coefficients.reshape(share_terms, WARMTH_TERMS))},\n"


def water_samples() -> list[Sample]:
    return [("Water", 0.0, float(celsius)) for celsius in np.linspace(0.01, 100, 41)]


def fit_mixture(coolprop_name: str, glycol_kg_m3: float | None) -> str:
    samples, shares, freezing = water_samples(), [], []
    for fraction in np.linspace(0.1, 0.6, 21):
        fluid = f"INCOMP::{coolprop_name}[{fraction:.3f}]"
        glycol = fraction * (glycol_kg_m3 or WATER_KG_M3)
        shares.append(float(glycol / (glycol + (1 - fraction) * WATER_KG_M3)))
        freezing.append(PropsSI("T_freeze", fluid) - KELVIN)
        coldest = max(freezing[-1], -35) + 0.01
        samples += [(fluid, shares[-1], float(celsius)) for celsius in np.linspace(coldest, 99.99, 41)]
    terms = np.array([[share**i for i in range(1, SHARE_TERMS)] for share in shares])
    coefficients = np.linalg.lstsq(terms, np.array(freezing), rcond=None)[0]
    print(f"  freezing: {abs(terms @ coefficients - freezing).max():.2f} K", file=sys.stderr)
    return (f".freezing_C = {braces([0, *coefficients])},\n"
            + "".join(fit_property(name, samples, SHARE_TERMS) for name in PROPERTIES))


def main() -> None:
    print(f"/* Written by tools/fit_fluids.py from CoolProp {CoolProp.__version__}. */")
    print('#include "physics/fluid_fits.h"\n')
    print("water", file=sys.stderr)
    water = "".join(fit_property(name, water_samples(), 1) for name in PROPERTIES)
    print(f"const hs_fluid_fit hs_fit_water = {{\n{water}}};")
    for name, coolprop_name, glycol_kg_m3 in MIXTURES:
        print(name, file=sys.stderr)
        print(f"\nconst hs_fluid_fit hs_fit_{name} = {{\n{fit_mixture(coolprop_name, glycol_kg_m3)}}};")


if __name__ == "__main__":
    main()
