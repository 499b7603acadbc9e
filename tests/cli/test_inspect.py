"""heatsoak inspect, on weather files and power traces."""
import csv

import pytest

TRACE = "time_s,gpu,power_W\n0,0,100\n0,1,200\n2,0,300\n2,1,[N/A]\n4,0,500\n4,1,500\n"


def test_sums_up_a_trace(heatsoak):
    found = heatsoak.json("inspect", heatsoak.write("trace.csv", TRACE))
    assert (found["kind"], found["gpus"], found["duration_s"]) == ("trace", 2, 6)
    assert (found["min_power_W"], found["mean_power_W"], found["max_power_W"]) == (100, 300, 500)
    assert "line 5" in found["warnings"][0]
    assert "mean 300 W" in heatsoak("inspect", "trace.csv").stdout


def test_options_settle_an_ambiguous_weather_file(heatsoak):
    heatsoak.write("log.csv", "Logged;Sensor 7\n01/02/2024 10:00;50,000\n01/02/2024 11:00;68,000\n")
    words = ["inspect", "log.csv", "--as", "weather"]
    for key, value in ("column", "Sensor 7"), ("date_order", "dmy"), ("decimal", "comma"), ("unit", "F"):
        assert f"`{key}`" in heatsoak.refusal(*words)
        words += ["--" + key.replace("_", "-"), value]
    found = heatsoak.json(*words)
    assert (found["hottest"], found["wet_bulb_max_C"]) == ("02-01 11:00", None)
    assert found["dry_bulb_mean_C"] == pytest.approx(15)
    assert "68 F" in heatsoak(*words, "--units", "us").stdout


def test_a_named_column_of_temperatures_makes_a_file_weather(heatsoak):
    heatsoak.write("log.csv", "Datum;Aussen [°C]\n13.02.2024 10:00;4,5\n13.02.2024 11:00;5,5\n")
    assert heatsoak.json("inspect", "log.csv", "--column", "Aussen")["dry_bulb_mean_C"] == pytest.approx(5)


def test_options_settle_an_ambiguous_trace(heatsoak):
    heatsoak.write("log.csv", "tick,power_W\n0,1\n3,2\n6,3\n9,4\n")
    assert heatsoak.json("inspect", "log.csv", "--time-column", "tick")["duration_s"] == 12
    found = heatsoak.json("inspect", "log.csv", "--interval", "100ms", "--channels", "2")
    assert (found["gpus"], found["duration_s"]) == (2, pytest.approx(0.2))


@pytest.mark.parametrize("name", ["greensboro", "miami", "sand-point"])
def test_shipped_years_are_whole_and_clean(heatsoak, root, name):
    found = heatsoak.json("inspect", root / "weather" / f"{name}.csv")
    assert (found["rows"], found["whole_year"], found["warnings"]) == (8760, True, [])
    assert found["wet_bulb_mean_C"] < found["dry_bulb_mean_C"]


def test_the_design_day_says_that_it_is_synthetic(heatsoak, root):
    found = heatsoak.json("inspect", root / "weather/hot-dry-day.csv")
    assert "synthetic" in found["place"]
    assert (found["dry_bulb_max_C"], found["hottest"]) == (45, "07-21 15:00")


def test_real_weather_files(heatsoak, reference_data):
    with open(reference_data / "weather/expected.csv") as table:
        for row in csv.DictReader(table):
            found = heatsoak.json("inspect", reference_data / "weather" / row["file"])
            assert found["rows"] == int(row["rows"])
            for key in "min_C", "mean_C", "max_C":
                assert found[f"dry_bulb_{key}"] == pytest.approx(float(row[key]), abs=0.01)


@pytest.mark.parametrize("name, channels", [("power/h100x8_gpt_nvsmi_units_100ms.csv", 8),
                                            ("power/h100x8_llm_700W_dcgm_10hz.csv", 8),
                                            ("power/a100_step_nvsmi_nounits.csv", 1),
                                            ("power/nvsmi_dmon.log", 1),
                                            ("measured/frontier_cdu_power_15s.csv", 25)])
def test_real_traces(heatsoak, reference_data, name, channels):
    assert heatsoak.json("inspect", reference_data / name)["gpus"] == channels
