"""heatsoak: what happens in a liquid-cooled GPU hall when cooling falters.

Quantities are SI, with temperatures in degrees Celsius. The Gymnasium environment is in `heatsoak.gym`.
"""
from pathlib import Path

from ._library import BadInput, Error, Failed, version
from ._result import Result
from ._scenario import Scenario
from ._simulation import Simulation
from ._studies import check, risk, run, size, study, sweep, year

__all__ = ["SCENARIOS", "BadInput", "Error", "Failed", "Result", "Scenario", "Simulation", "check", "risk", "run",
           "size", "study", "sweep", "year"]
__version__ = version()

SCENARIOS = Path(__file__).parent / "scenarios"
"""The folder of the example scenarios."""
