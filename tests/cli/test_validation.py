"""tools/validate, on its quicker cases. It exits with 1 if a case misses its target."""
import os
import shutil
import subprocess

import pytest


def validate(root, heatsoak, *words, status=0):
    done = subprocess.run([root / "tools" / "validate", *words], env=os.environ | {"HEATSOAK": str(heatsoak.path)},
                          capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def rows_of(done):
    return done.stdout.splitlines()[2:]


def test_closed_forms_and_makers_figures_are_met(root, heatsoak):
    cases = ["starved_plate", "warming_loop", "plate", "cdu", "rack"]
    assert len(rows_of(validate(root, heatsoak, heatsoak.folder, "--only", *cases))) == 5


@pytest.mark.plain_build("slow under the sanitizers")
def test_the_other_simulator_and_the_measured_plant_are_met(root, heatsoak, reference_data):
    cases = ["exchanger", "pumps", "chiller", "tank", "pump_trip", "measured_tanks", "measured_dry_cooler",
             "measured_tower"]
    assert len(rows_of(validate(root, heatsoak, reference_data, "--only", *cases))) == 13


def test_a_miss_is_marked_and_fails(root, heatsoak):
    """Twice the flow cannot carry a hundredth of the heat."""
    (heatsoak.folder / "modelica").mkdir()
    heatsoak.write("modelica/heat_exchanger.csv", "hot_kg_s,cold_kg_s,hot_in_C,cold_in_C,hot_out_C,heat_W\n"
                                                  "20,25,45,30,33,1e6\n40,50,45,30,33,1e4\n")
    [row] = rows_of(validate(root, heatsoak, heatsoak.folder, "--only", "exchanger", status=1))
    assert "missed" in row


def test_missing_data_is_named_and_leaves_the_page_alone(root, heatsoak):
    page = shutil.copy(root / "docs" / "validation.md", heatsoak.folder)
    assert "water.csv is missing" in validate(root, heatsoak, heatsoak.folder, status=2).stderr
    assert (root / "docs" / "validation.md").read_bytes() == (heatsoak.folder / page).read_bytes()
