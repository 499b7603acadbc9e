"""Scenarios whose limits can be worked by hand, for the tests of size and sweep."""
import h5py
import numpy as np
from plant_bench import WATER_J_M3_K

# The limit is a tenth of the rise, where a tank's efficiency is defined, and the loop holds next to no water.
PLANT = """
duration = "20 min";
power = { generator_start = "30 s"; };
loops = { a = { supply = "18 C"; limit = "19 C"; delta_t = "10 K"; load = "1 MW"; volume = "50 L";
                pump = { head = "1 Pa"; };
                chiller = { capacity = "3 MW"; restart = "270 s"; ramp = "0 s"; };
                tank = { volume = "12 m3"; efficiency = 0.8; }; }; };
events = ( { name = "outage"; at = "60 s"; do = "trip"; target = "utility"; } );
require = { supply_limit = true; };
"""
# Without flow a plate warms at 800 W / 400 J/K, from a die at 30 + 800 x (0.010 + 0.020) = 54 C: 15 s to 84 C.
POD = """
duration = "4 min";
pods = { a = { coolant = "water"; volume = "200 L"; facility = { supply = "20 C"; flow = "100 L/min"; };
               cdu = { supply = "30 C";
                       pump = { standby = 1; changeover = "5 s"; ramp = "0 s"; coast_down = "0 s"; }; };
               rack = { nodes = 10; gpus_per_node = 1; flow = "15 L/min"; };
               gpu = { power = "800 W"; resistance = "0.010 K/W"; throttle = "84 C"; };
               plate = { heat_capacity = "400 J/K"; resistance = "0.020 K/W"; rated_flow = "1.5 L/min"; }; }; };
events = ( { at = "20 s"; do = "trip"; target = "pods.a[0].cdu[0].pump[0]"; } );
require = { no_throttle = true; };
"""
RESTART = "loops.a.chiller.restart"
VOLUME = "loops.a.tank.volume"


def tank_m3(restart_s, load_W=1e6, efficiency=0.8):
    return load_W * (30 + restart_s) / (WATER_J_M3_K * 10 * efficiency)


def longest_restart_s(volume_m3):
    return volume_m3 * WATER_J_M3_K * 10 * 0.8 / 1e6 - 30


def column(path, name):
    with h5py.File(path) as file:
        data = file[name]
        return list(data.asstr()[()]) if h5py.check_string_dtype(data.dtype) else np.array(data)
