"""Which column plays which role: what is known, what is guessed and said, and how each hint overrules it."""
import json
from datetime import datetime, timedelta

import pytest

from bench import run

pytestmark = pytest.mark.every_case
# At sea level, air at 30 C and 50 % has a dew point of 18.4 C and a wet-bulb of 22.0 C (ASHRAE chart 1).
WET_BULB_C = pytest.approx(22.0, abs=0.06)
LOOP = 'loops = { a = { load = "1 kW"; supply = "20 C"; chiller = { count = 1; }; }; };'
START = datetime(2024, 7, 21)


def table(header, *rows, count=4, step_s=1):
    """Repeats the rows, in which {t} is the time in seconds and {d} the same as a date."""
    moments = [(i * step_s, START + timedelta(seconds=i * step_s)) for i in range(count)]
    return "\n".join([header, *(row.format(t=t, d=d, u=1700000000 + t) for t, d in moments for row in rows), ""])


def hours(header, *rows, count=4):
    return table(header, *rows, count=count, step_s=3600)


def inspect(heatsoak, text, *options):
    return heatsoak.json("inspect", heatsoak.write("file.csv", text), *options)


def refusal(heatsoak, text, *options):
    return heatsoak.refusal("inspect", heatsoak.write("file.csv", text), *options)


def said(found):
    return "\n".join(found["warnings"])


def flags(hints):
    return [word for key, value in hints.items() for word in ("--" + key.replace("_", "-"), value)]


def keys(hints):
    return " ".join(f"{key} = {json.dumps(value)};" for key, value in hints.items())


def answer(*series, **more):
    """Prometheus's JSON, from the labels, first second, count and watts of each series."""
    result = [{"metric": {"__name__": "DCGM_FI_DEV_POWER_USAGE", **labels},
               "values": [[1700000000 + first + i, str(watts)] for i in range(count)]}
              for labels, first, count, watts in series]
    return json.dumps({"status": "success", "data": {"resultType": "matrix", "result": result}, **more})


TWO_GPUS = {
    "several metrics": table("time_s,metric,gpu,value", "{t},util_pct,0,90", "{t},power_w,0,400",
                             "{t},power_limit_w,0,700",
                             "{t},power_w,1,600", "{t},temp_c,1,65"),
    "metric and GPU in one name": table("Series;Time;Value", "GPU 0 power;{d};400 W", "GPU 0 temp;{d};60 °C",
                                        "GPU 1 power;{d};600 W", "Total power;{d};1000 W"),
    "a column of units": table("time_s,point,value,unit", "{t},gpu0,0.4,kW", "{t},gpu1,0.6,kW", "{t},fan,80,%"),
    "InfluxDB": table("_start,_time,_value,_field,_measurement,index", "2024-07-20,{d},400,power_draw,nvidia_smi,0",
                      "2024-07-20,{d},600,power_draw,nvidia_smi,1", "2024-07-20,{d},50,temperature_gpu,nvidia_smi,1"),
    "summaries": table("time_s,gpu0_W,gpu1_W,mean_W,min_W,Max_W,total_W", "{t},400,600,500,400,600,1000"),
    "summaries of each": table("time_s,gpu0 avg (W),gpu0 max (W),gpu1 avg (W),gpu1 max (W),all avg (W)",
                               "{t},400,700,600,700,500"),
    "Weights & Biases": table("Relative Time (Process),a - system/gpu.0.powerWatts,a - system/gpu.0.powerWatts__MAX,"
                              "a - system/gpu.1.powerWatts,a - system/gpu.1.powerPercent", "{t},400,700,600,85"),
    "instant before mean": table("timestamp, index, power.draw [W], power.draw.instant [W], power.draw.average [W]",
                                 "{d}, 0, 1 W, 400 W, 1 W", "{d}, 1, 1 W, 600 W, 1 W"),
    "a GPU without instant power": table("timestamp, index, power.draw.instant [W], power.draw [W]",
                                         "{d}, 0, [N/A], 400 W", "{d}, 1, [N/A], 600 W"),
    "dcgmi with times added": table("2024-07-21T00:00:00 #Entity POWER POWINST", "{d:%FT%T} GPU 0 1 400",
                                    "{d:%FT%T} GPU 1 1 600"),
    "rocm-smi": table("timestamp,device,Temperature (Sensor edge) (C),Average Graphics Package Power (W),"
                      "Max Graphics Package Power (W),GPU use (%)", "{u},card0,45,400,750,90",
                      "{u},card1,45,600,750,90"),
    "amd-smi": table("Timestamp,gpu,socket_power,power_management,gfx_0_clk", "{u},0,400,ENABLED,2100",
                     "{u},1,600,ENABLED,2100"),
    "microseconds": table("GPUId,TimeStampUs,Watts", "0,{t}000000,400", "1,{t}000000,600"),
    "a time beside each": "Time (s),gpu0_W,Time (s),gpu1_W\n" + "".join(f"{i},400,{3 - i},600\n" for i in range(4)),
    "an exporter that restarts": table("time_s,instance,UUID,power_W", "{t},10.0.0.{t},GPU-aaaaaaaa-aaaa-aaaa,400",
                                       "{t},10.0.0.{t},GPU-bbbbbbbb-bbbb-bbbb,600"),
    "labels that change": answer(({"gpu": "0", "UUID": "a", "instance": "x"}, 0, 2, 400),
                                 ({"gpu": "1", "UUID": "b"}, 0, 4, 600),
                                 ({"gpu": "0", "UUID": "a", "instance": "y", "pod": "train"}, 2, 2, 400)),
    "labels that change, without a UUID": answer(({"gpu": "0"}, 0, 2, 400), ({"gpu": "0", "pod": "a"}, 2, 2, 400),
                                                 ({"gpu": "1"}, 0, 4, 600)),
    "an exporter that moves": answer(({"Hostname": "a", "instance": "x"}, 0, 2, 400), ({"Hostname": "b"}, 0, 4, 600),
                                     ({"Hostname": "a", "instance": "y"}, 2, 2, 400)),
    "one GPU in slices": answer(({"UUID": "a", "GPU_I_ID": "1"}, 0, 4, 400),
                                ({"UUID": "a", "GPU_I_ID": "2"}, 0, 4, 400),
                                ({"UUID": "b"}, 0, 4, 600)),
    "two things of one host": answer(({"instance": "x", "psu": "1"}, 0, 4, 400),
                                     ({"instance": "x", "psu": "2"}, 0, 4, 600)),
    "several metrics from Prometheus": answer(({"gpu": "0"}, 0, 4, 400), ({"gpu": "1"}, 0, 4, 600),
                                              ({"gpu": "1", "__name__": "DCGM_FI_DEV_GPU_TEMP"}, 0, 4, 60)),
}


@pytest.mark.parametrize("name", TWO_GPUS)
@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_two_gpus_are_two_gpus_without_a_hint(heatsoak, name, case):
    header, rows = (TWO_GPUS[name] + "\n").split("\n", 1)
    is_verbatim = header.startswith("{") or "#Entity" in header
    found = inspect(heatsoak, (header if is_verbatim else case(header)) + "\n" + rows)
    assert (found["gpus"], found["mean_power_W"], found["duration_s"], found["warnings"]) == (2, 500, 4, [])


def test_a_column_may_start_after_the_rows_that_are_looked_at(heatsoak):
    rows = "".join(f"{t},{400 + t % 2} W,{'600 W' if t >= 500 else ''}\n" for t in range(600))
    found = inspect(heatsoak, "Time,GPU 0,GPU 1\n" + rows)
    assert (found["gpus"], found["max_power_W"]) == (2, 600)
    assert "starts late" in said(found)


def test_grafana_headings_whose_labels_change_are_one_gpu(heatsoak):
    found = inspect(heatsoak, 'Time,"watts{gpu=""0""}","watts{gpu=""0"", pod=""a""}"\n0,100,\n1,100,\n2,,700\n3,,700\n')
    assert (found["gpus"], found["mean_power_W"]) == (1, 400)


def test_the_newer_of_two_series_is_the_live_one(heatsoak):
    found = inspect(heatsoak, answer(({"UUID": "a", "pod": "new"}, 2, 2, 700), ({"UUID": "a"}, 0, 4, 100)))
    assert found["mean_power_W"] == 400


def test_a_row_of_totals_is_no_gpu(heatsoak):
    found = inspect(heatsoak, table("time,gpu,power_W", "{t},0,400", "{t},1,600", "{t},Total,1000", "{t},mean,500"))
    assert (found["gpus"], found["max_power_W"]) == (2, 600)
    assert '"Total"' in said(found)


def test_a_server_is_heard(heatsoak):
    assert "store 2 is down" in said(inspect(heatsoak, answer(({}, 0, 4, 400), warnings=["store 2 is down"])))
    assert "partial" in said(inspect(heatsoak, answer(({}, 0, 4, 400), isPartial=True)))
    assert "too many points" in refusal(heatsoak, '{"status": "error", "error": "too many points"}')
    assert "no series" in refusal(heatsoak, answer())
    assert inspect(heatsoak, json.dumps(json.loads(answer(({}, 0, 4, 400)))["data"]["result"]))["mean_power_W"] == 400


@pytest.mark.parametrize("text, hint", [
    (table("time,wall_power_W,cpu_power_W", "{t},500,100"), "column"),
    (table("time,power_max_W", "{t},500"), "column"),
    (table("time,GPU 0,Total power", "{t},500,900"), "column"),
    (table("time,series,value", "{t},alpha,400", "{t},beta,600"), "column"),
    (table("time,kind,value", "{t},power,500", "{t},temp,60"), "metric_column"),
    (table("time,field_id,value", "{t},155,400", "{t},150,600"), "column"),
    (table("time,gpu0_W,gpu1_W,gpu_W", "{t},300,450,750"), "column"),
    (table("save_time,power_W", "{t},500"), "time_column"),
    (table("begun,ended,power_W", "{d},{d},500"), "time_column"),
    ("time,plug,power_W\n" + "".join(f"{t},{'ab'[t % 2]},{400 + 200 * (t % 2)}\n" for t in range(8)), "channel_column"),
    (table("time,power_W", "00:0{t},500"), "time_unit"),
    (table("time,power_W", "{t},500"), "time_unit")])
def test_a_guess_that_could_change_a_trace_is_a_warning(heatsoak, text, hint):
    found = inspect(heatsoak, text)
    assert found["mean_power_W"] == 500
    assert f"`{hint}`" in said(found)
    heatsoak.write("t.csv", text)
    assert f"`{hint}`" in said(run(heatsoak, 'trace = "t.csv";').summary)


STEP = ["{t},x,a,1,300", "{t},x,b,2,700", "{t},y,a,3,10", "{t},y,b,4,10"]


@pytest.mark.parametrize("text, hints, gpus, duration_s", [
    (table("when,what,whose,n,how much", *STEP),
     dict(time_column="when", metric_column="what", channel_column="whose", value_column="how much", column="x",
          unit="W", time_unit="s"), 2, 4),
    (table("", *STEP),
     dict(time_column="1", metric_column="2", channel_column="3", value_column="5", column="x", unit="W",
          time_unit="s"), 2, 4),
    (table("time_s,a,b,power_W", "{t},0,0,300", "{t},0,1,500", "{t},1,0,700"), dict(channel_column="a,b"), 3, 4),
    (table("time_s,gpu,power_W", "{t},{t},500"), dict(channel_column="none"), 1, 4),
    (table("", "{t},9,400,600,9"), dict(time_column="1", column="3-4", unit="W", time_unit="s"), 2, 4),
    (table("Logged on node 7", "{d},0,400,9,", "{d},1,600,9,").replace(",\n", ",5\n", 1),
     dict(channel_column="2", column="3", unit="W"), 2, 4),
    (table("time_s,p3,p2,p1", "{t},1,500,1"), dict(column="#3", unit="W"), 1, 4),
    (table("time_s,power.draw,power.draw.instant", "{t},500,700"), dict(column="power.draw"), 1, 4),
    (table("time,power_W", "{t}00,500"), dict(time_unit="ms"), 1, 0.4),
    (table("time,power_W", "75:0{t}.5,500"), dict(time_unit="mm:ss"), 1, 4),
    (table("time,power_W", "00:0{t},500"), dict(time_unit="hh:mm"), 1, 240)])
def test_each_role_of_a_trace_can_be_given(heatsoak, text, hints, gpus, duration_s):
    found = inspect(heatsoak, text, *flags(hints))
    assert (found["gpus"], found["mean_power_W"], found["warnings"]) == (gpus, pytest.approx(500), [])
    assert found["duration_s"] == pytest.approx(duration_s)
    done = run(heatsoak, f'trace = "file.csv"; trace_per = "mean"; {keys(hints)}')
    assert (done["gpu_power"], done.summary["warnings"]) == (pytest.approx(500), [])


def test_inspect_shows_the_role_of_every_column(heatsoak):
    found = inspect(heatsoak, table("save_time,gpu,power_W,temp_C", "{t},0,500,60"), "--channel-column", "2")
    assert [tuple(role.values()) for role in found["roles"]] == [
        (1, "save_time", "time", "guessed"), (2, "gpu", "channel", "given"), (3, "power_W", "power", "known"),
        (4, "temp_C", None, None)]
    lines = [" ".join(line.split()) for line in heatsoak("inspect", "file.csv").stdout.splitlines()]
    assert lines[-4:] == ["1 time (guessed) save_time", "2 channel gpu", "3 power power_W", "4 left out temp_C"]


def test_a_power_that_no_gpu_draws_is_a_warning(heatsoak):
    spike = "time,power_W\n" + "".join(f"{t},{65535 if t == 7 else 100 + t % 2}\n" for t in range(200))
    assert "65.53 kW, 7 s in" in said(inspect(heatsoak, spike))
    assert "no GPU" in said(run(heatsoak, 'trace = "file.csv";').summary)
    assert "no GPU" not in said(run(heatsoak, 'trace = "file.csv"; trace_per = "pod";').summary)
    assert "no GPU" in said(inspect(heatsoak, table("time,power_W", "{t},0.7")))
    assert inspect(heatsoak, table("time_s,rack,power_kW", "{t},a,120"))["warnings"] == []


def test_runs_are_sorted_unless_they_cover_the_same_time(heatsoak):
    def runs(second_start):
        return "time,power_W\n" + "".join(f"{start + t},{watts}\n" for start,
                                          watts in ((10, 100), (second_start, 700)) for t in range(10))

    found = inspect(heatsoak, runs(0))
    assert (found["mean_power_W"], found["duration_s"]) == (400, 20)
    assert "sorted" in said(found)
    assert "`channel_column`" in refusal(heatsoak, runs(10.5).replace(".5,", ".25,"))


OUTDOORS = {
    "indoor dew point": hours("Time,OA Temp (C),Data hall dew point (C),OA RH (%)", "{d},30,5,50"),
    "a dew point from who knows where": hours("Time,OA Temp (C),Suite 4 dew point (C),OA Hum (%)", "{d},30,5,50"),
    "absolute humidity": hours("Time,Temp (C),Absolute humidity,Humidity (g/kg),RH (%)", "{d},30,15,13,50"),
    "an air handler": hours("Timestamp,AHU_1_RA_H(%RH),AHU_1_OA_T(°F),AHU_1_RA_T(°F),AHU_1_OA_H(%RH),OAT SP",
                            "{d},20,86,72,50,55"),
    "extremes": hours("Time,Temp max (C),Temp (C),Temp min (C),RH_max,RH", "{d},35,30,25,90,50"),
    "an empty column first": hours("Time,Dry bulb (C),Temp (C),Wet bulb (C),Dew point (C)", "{d},,30,-9999,18.4"),
    "humidity as a fraction": hours("Time,Temp (C),Relative humidity", "{d},30,0.5"),
    "a row for each value": hours("Timestamp,Point name,Value,Units", "{d},OA Temp,86,°F", "{d},Zone Temp,72,°F",
                                  "{d},OA RH,50,%"),
    "EnergyPlus": hours("Date/Time,Environment:Site Outdoor Air Drybulb Temperature [C](Hourly),"
                        "Environment:Site Outdoor Air Wetbulb Temperature [C](Hourly)", " {d:%m/%d  %T},30,22"),
    "Open-Meteo in local time": hours("elevation,utc_offset_seconds,timezone\n0,-25200,America/Denver\n"
                                      "time,temperature_2m (°C),dew_point_2m (°C),pressure_msl (hPa)",
                                      "{d},30,18.4,1013"),
    "packed hours from a spreadsheet": hours("time,temp_C,RH", "{d:%Y%m%d%H}.0,30,50"),
    "a date and an hour": "Date,Hour,temp_C,RH\n" + "".join(f"2024-07-21,{i},30,50\n" for i in range(4)),
    "packed hours": hours("time,temp_C,RH", "{d:%Y%m%d%H},30,50"),
    "packed minutes": hours("time,temp_C,RH", "{d:%Y%m%d%H%M},30,50"),
    "as `date` prints it": hours("time,temp_C,RH", "{d:%a %b %e %T} EDT 2024,30,50"),
}


@pytest.mark.parametrize("name", OUTDOORS)
@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_the_outdoor_air_is_found_without_a_hint(heatsoak, name, case):
    header, rows = OUTDOORS[name].split("\n", 1)
    found = inspect(heatsoak, case(header) + "\n" + rows)
    assert (found["dry_bulb_mean_C"], found["wet_bulb_mean_C"]) == (pytest.approx(30), WET_BULB_C)
    assert (found["first"], found["last"], found["warnings"]) == ("07-21 00:00", "07-21 03:00", [])


def test_a_point_with_times_of_its_own_keeps_them(heatsoak):
    rows = "".join(f"2024-07-21 0{i}:00,30,2024-07-21 0{3 - i}:00,{(22, 21, 20, 19)[i]}\n" for i in range(4))
    assert inspect(heatsoak, "Time,OA Temp (C),Time,OA wet bulb (C)\n" + rows)["most_humid"] == "07-21 03:00"


ISD_LINE = "0000999999999992024072{:03d}004+40000-105000FM-12+160099999V020" + "9" * 27 + "+0300{}+01841101325"


@pytest.mark.parametrize("name, text", [
    ("NOAA ISD", "\n".join(ISD_LINE.format(100 + hour, 1) for hour in range(4))),
    ("NOAA ISD",
     hours("STATION,DATE,ELEVATION,WND,TMP,DEW,SLP", '1,{d:%FT%T},1600,"999,9","+0300,1","+0184,1","10132,1"')),
    ("ERA5", hours("valid_time,d2m,t2m,msl,sp", "{d},291.55,303.15,101300,83520")),
    ("DWD", hours("STATIONS_ID;MESS_DATUM;P;P0;TT_TU;RF_TU;eor", "1;{d:%Y%m%d%H};1013;835.2;30;50;eor")),
    ("NASA POWER",
     hours("Dates: 07/21/2024 in UTC\nElevation for 0.5 x 0.6 degree region = 1600 meters\nYEAR,MO,DY,HR,T2M,RH2M",
           "{d:%Y,%m,%d,%H},30,50")),
    ("PVGIS", hours("Elevation (m): 1600\nmonth,year\n" + "".join(f"{month},2007\n" for month in range(1, 13))
                    + "time(UTC),T2m,RH,WS10m", "{d:%Y%m%d:%H%M},30,50,2", count=24))])
def test_a_known_layout_gives_units_pressure_and_zone(heatsoak, name, text):
    found = inspect(heatsoak, text)
    assert (found["format"], found["dry_bulb_mean_C"], found["first"]) == (name, pytest.approx(30), "07-21 00:00")
    assert found["pressure_mean_Pa"] == pytest.approx(83520, abs=10)  # the standard atmosphere at 1,600 m
    assert len(found["warnings"]) == 1 and "`time_zone`" in said(found)
    moved = inspect(heatsoak, text, "--time-zone", "UTC-7")
    assert (moved["first"], moved["warnings"]) == ("07-20 17:00", [])


def test_a_reading_that_noaa_marks_as_wrong_is_missing(heatsoak):
    text = "\n".join(ISD_LINE.format(100 + hour, 1).replace("+03001",
                                                            "+05907" if hour == 1 else "+03001") for hour in range(4))
    assert inspect(heatsoak, text)["dry_bulb_max_C"] == 30


@pytest.mark.parametrize("text, hint", [
    (hours("Time,Roof temp (C)", "{d},30"), "column"),
    (hours("Time,Temp (C),Return temp (C)", "{d},30,20"), "column"),
    (hours("Time,OA temp (C),Return temp (C),RH (%)", "{d},30,20,50"), "humidity_column"),
    (hours("Time,Temp (C),RH_1,RH_2", "{d},30,50,20"), "humidity_column"),
    (hours("Time,Temp (C),Moisture (%)", "{d},30,50"), "humidity_column"),
    (hours("Time,Temp (C),Roof dew point (C)", "{d},30,5"), "dew_point_column"),
    (hours("Time,Temp (C),Pressure", "{d},30,1013"), "altitude"),
    (hours("Time,Temp (C),Sea level pressure", "{d},30,980"), "altitude"),
    (hours("Date (UTC),Time,Temp (C)", "{d:%F,%H:%M},30"), "time_zone"),
    (hours("Time,Temp (C)", "{u},30"), "time_zone"),
    (hours("Time,Temp (C)", "{d:%FT%TZ},30"), "time_zone"),
    (table("Time,Temp (C)", "{t},30"), "time_unit")])
def test_a_guess_that_could_change_the_weather_is_a_warning(heatsoak, text, hint):
    assert f"`{hint}`" in said(inspect(heatsoak, text))
    assert f"`{hint}`" in said(outdoors(heatsoak, {}))


def outdoors(heatsoak, hints):
    """The summary of a run in file.csv's weather, whose result is s.h5."""
    heatsoak.write("s.cfg", f'duration = 1; site = {{ weather = "file.csv"; {keys(hints)} }}; {LOOP}')
    return heatsoak.json("run", "s.cfg", "-o", "s.h5")


def first_air_C(heatsoak):
    rows = heatsoak("export", "s.h5", "--column", "*dry_bulb", "--column", "*wet_bulb").stdout.splitlines()
    return [float(cell) for cell in rows[1].split(",")[1:]]


CRYPTIC = hours("a,b,c,d,e,f", "{d},30,22,18.4,50,83.52")
THIN_AIR_C = pytest.approx(21.6, abs=0.1)  # 30 C and 50 % at 83.5 kPa, by equation 33 of the ASHRAE Handbook


@pytest.mark.parametrize("text, hints, wet_bulb_C", [
    (CRYPTIC, dict(column="b", unit="C", wet_bulb_column="c"), WET_BULB_C),
    (CRYPTIC, dict(column="2", unit="C", dew_point_column="4"), WET_BULB_C),
    (CRYPTIC, dict(column="b", unit="C", humidity_column="e"), WET_BULB_C),
    (CRYPTIC, dict(column="b", unit="C", humidity_column="e", pressure_column="f"), THIN_AIR_C),
    (CRYPTIC, dict(column="b", unit="C", humidity_column="e", altitude="1600 m"), THIN_AIR_C),
    (hours("Time,Temp (C),Dew point (C),Roof (%)", "{d},30,5,50"), dict(humidity_column="Roof"), WET_BULB_C),
    (hours("Time,Temp (C),Dew point (C),RH", "{d},30,5,50"), dict(dew_point_column="none"), WET_BULB_C),
    (hours("Time,Temp (C),RH,Station pressure", "{d},30,50,835"), dict(pressure_column="none"), WET_BULB_C),
    (hours("Time,what,much", "{d},x,30", "{d},y,50"),
     dict(metric_column="what", value_column="much", column="x", humidity_column="y", unit="C"), WET_BULB_C),
    (hours("Time,Temp (C),RH", "{d},30,50", count=2) + "2024-07-21 02:00,30,50\n2024-07-21 12:00,30,50\n",
     dict(longest_gap="9 h"), WET_BULB_C)])
def test_each_role_of_weather_can_be_given(heatsoak, text, hints, wet_bulb_C):
    found = inspect(heatsoak, text, *flags(hints))
    assert (found["dry_bulb_mean_C"], found["wet_bulb_mean_C"]) == (pytest.approx(30), wet_bulb_C)
    assert "set `" not in said(found)
    outdoors(heatsoak, hints)
    assert first_air_C(heatsoak) == [pytest.approx(30), wet_bulb_C]


def test_a_scenario_starts_in_the_site_s_own_time(heatsoak):
    heatsoak.write("file.csv", "time (UTC),temp_C\n" + "".join(f"2024-07-21 {hour}:00,{hour}\n" for hour in range(24)))
    outdoors(heatsoak, dict(time_zone="UTC+05:30", start="07-21 15:30"))
    assert first_air_C(heatsoak)[0] == 10
    assert "UTC-7" in heatsoak.refusal("inspect", "file.csv", "--time-zone", "America/Denver")


def test_a_whole_year_in_utc_still_starts_on_new_year_s_day(heatsoak):
    titles = "Source,Location ID,Time Zone,Elevation,Local Time Zone\nNSRDB,1,0,0,-7\n"
    titles += "Year,Month,Day,Hour,Minute,Temperature\n"
    moments = (datetime(2023, 1, 1, 0, 30) + timedelta(hours=hour) for hour in range(8760))
    found = inspect(heatsoak,
                    titles + "".join(f"{d:%Y,%m,%d,%H,%M},{40 if i == 2 else 10}\n" for i, d in enumerate(moments)))
    assert (found["whole_year"], found["first"], found["hottest"], found["warnings"]) == (True, "01-01 00:30",
                                                                                          "12-31 19:30", [])


def test_several_years_need_no_29_february(heatsoak):
    days = (datetime(2023, 1, 1) + timedelta(days=day) for day in range(731))
    found = inspect(heatsoak, "date,temp_C\n" + "".join(
        f"{d:%F},{30 if d == datetime(2024, 3, 1) else 10}\n" for d in days if (d.month, d.day) != (2, 29)))
    assert (found["readings"], found["hottest"], found["warnings"]) == (730, "03-01 00:00", [])


def test_an_airport_s_odd_minutes_give_whole_hours(heatsoak):
    minutes = [180 * turn + minute for turn in range(8) for minute in (0, 53, 113, 173)]
    text = "time,temp_C\n" + "".join(f"{START + timedelta(minutes=minute)},30\n" for minute in minutes)
    assert inspect(heatsoak, text)["interval_s"] == 3600


def test_an_altitude_that_has_no_effect_says_so(heatsoak):
    found = heatsoak.json("inspect", "miami", "--altitude", "1600 m")
    assert found["pressure_mean_Pa"] > 100e3 and "`pressure_column`" in said(found)
    found = heatsoak.json("inspect", "miami", "--altitude", "1600 m", "--pressure-column", "none")
    assert (found["pressure_mean_Pa"], found["warnings"]) == (pytest.approx(83520, abs=10), [])


def test_json_weather_is_refused_as_json(heatsoak):
    assert "JSON" in refusal(heatsoak, '{"data": [{"time": "2024-07-21", "temp": 25.0}]}', "--as", "weather")


def test_a_followed_point_can_be_found_in_any_long_log(heatsoak):
    text = table("", "{t}000,load,{t}", "{t}000,other,9")
    hints = dict(time_column="1", time_unit="ms", metric_column="2", value_column="3", unit="kW")
    heatsoak.write("log.csv", text)
    heatsoak.write("s.cfg", "duration = 3; " + LOOP)
    heatsoak.write("followed.cfg", '@include "s.cfg"\n'
                   f'events = ({{ at = 0; do = "follow"; target = "loops.a.load"; file = "log.csv"; '
                   f'column = "load"; {keys(hints)} }});')
    heatsoak("run", "followed.cfg", "-o", "s.h5")
    row = heatsoak("export", "s.h5", "--column", "loop_heat").stdout.splitlines()[3].split(",")
    assert (float(row[0]), float(row[1])) == (2, pytest.approx(1500, rel=0.01))  # the mean of the second before
    found = heatsoak.json("compare", "s.cfg", "log.csv", "--drive", "loops.a.load=load", "--match", "loop_heat=load",
                          *flags(hints))
    assert found["signals"][0]["rmse"] < 600  # against 7,000 for the other point


def test_an_indoor_temperature_does_not_make_a_file_weather(heatsoak):
    assert inspect(heatsoak, table("time,reading,inlet_temp", "{t},500,25"))["mean_power_W"] == 500


def turns(header, *rows, count=8):
    """Each row comes a fraction of a second after the one before."""
    lines = (row.format(t=t + place / 8) for t in range(count) for place, row in enumerate(rows))
    return "\n".join([header, *lines, ""])


INSTANT = {"__name__": "DCGM_FI_DEV_POWER_USAGE_INSTANT"}
VM = "12345678-aaaa-bbbb-cccc"
EVERY_GPU = {  # a file whose two GPUs draw 400 W and 600 W, and the hint that a warning names, if any
    "a model that sounds like a temperature": (table("Time,Tesla T4 0,A100 1", "{d},400 W,600 W"), "column"),
    "a host that does": (table("Time,s01,t01", "{d},400 W,600 W"), "column"),
    "a rack that does": (table("Time,Rack T0 power (W),Rack T1 power (W)", "{d},400,600"), None),
    "a model that sounds like a maximum": (table("Time,RTX 6000,RTX 6000 Max-Q", "{d},400 W,600 W"), "column"),
    "a host that sounds like a percentile": (table("Time,node-p49,node-p50", "{d},400 W,600 W"), "column"),
    "words run together": (table("TimeStampUs,Gpu0PowerW,Gpu1PowerW,MaxPowerW", "{t}000000,400,600,600"), None),
    "hosts beside their total": (table("Time,dgx01,dgx02,Total power (W)", "{d},400,600,1000"), "unit"),
    "GPUs beside their mean": (table("Time,GPU 0 (dgx01),GPU 1 (dgx01),Average power", "{d},400,600,500"), "unit"),
    "series beside their total": (table("Series;Time;Value", "a;{d};400", "b;{d};600", "Total power;{d};1000"),
                                  "column"),
    "one has only the mean": (table("time_s,gpu0_power_instant_W,gpu0_power_W,gpu1_power_W", "{t},400,1,600"),
                              "column"),
    "one series has only the mean": (answer(({"UUID": "a"}, 0, 4, 1), ({"UUID": "a", **INSTANT}, 0, 4, 400),
                                            ({"UUID": "b"}, 0, 4, 600)), "column"),
    "two makers": (answer(({"Hostname": "a"}, 0, 4, 400),
                          ({"Hostname": "b", "__name__": "amd_gpu_power_watts"}, 0, 4, 600)), "column"),
    "a unit that changes": (table("time_s,point,value,unit", "{t},gpu0,400,W", "{t},gpu1,600,W")
                            + "4,gpu0,0.4,kW\n4,gpu1,0.6,kW\n", None),
    "workers in turn": (turns("time_s,worker,power_W", "{t},0,400", "{t},1,600"), None),
    "numbers in turn": (turns("time_s,slot,power_W", "{t},0,400", "{t},1,600"), "channel_column"),
    "hosts in turn": (turns("time_s,ip,index,power_W", "{t},10.0.0.1,0,400", "{t},10.0.0.2,0,600"), "channel_column"),
    "a node's UUID": (turns("time_s,node_uuid,gpu,power_W", f"{{t}},{VM},0,400", f"{{t}},{VM},1,600"), None),
    "a UUID that two share": (turns("time_s,uuid,gpu,power_W", f"{{t}},{VM},0,400", f"{{t}},{VM},1,600"),
                              "channel_column"),
    "an instance's UUID as a label": (answer(({"instance_uuid": VM, "gpu": "0"}, 0, 4, 400),
                                             ({"instance_uuid": VM, "gpu": "1"}, 0, 4, 600)), None),
    "series that share a UUID and a time": (answer(({"uuid": VM, "psu": "0"}, 0, 4, 400),
                                                   ({"uuid": VM, "psu": "1"}, 0, 4, 600)), None),
}


def assert_says(found, hint):
    assert f"`{hint}`" in said(found) if hint else found["warnings"] == []


@pytest.mark.parametrize("name", EVERY_GPU)
def test_no_gpu_is_lost_or_merged(heatsoak, name):
    text, hint = EVERY_GPU[name]
    found = inspect(heatsoak, text)
    assert (found["gpus"], found["mean_power_W"], found["min_power_W"]) == (2, pytest.approx(500), pytest.approx(400))
    assert_says(found, hint)


@pytest.mark.parametrize("text", [
    table("Time,node-01,max-node-02", "{d},400 W,600 W"),
    table("Time,gpu01,mem01", "{d},400 W,600 W"),
    table("time_s,gpu0_power_W,gpu1_power_max_W", "{t},400,600"),
    table("Time,s01,t01", "{d},400,600"),
    table("Time,dgx01,dgx02,Total power (kW)", "{d},400,600,1"),
    table("time_s,metric,gpu,value", "{t},power_draw_instant,0,400", "{t},power_draw,0,400", "{t},power_draw,1,600")])
def test_what_might_be_a_gpu_is_not_left_out_in_silence(heatsoak, text):
    assert_says(inspect(heatsoak, text, "--as", "trace"), "column")


def test_a_list_of_headings_overrules_the_words_in_them(heatsoak):
    found = inspect(heatsoak, table("Time,node-01,max-node-02", "{d},400 W,600 W"), "--column", "node-01,max-node-02")
    assert (found["gpus"], found["warnings"]) == (2, [])


def test_a_reading_that_wanders_among_few_values_is_no_owner(heatsoak):
    rows = "".join(f"{t},{digit},500\n" for t, digit in enumerate("31415926535897932384626433832795028841971"))
    found = inspect(heatsoak, "time_s,sm,power_W\n" + rows)
    assert (found["gpus"], found["warnings"]) == (1, [])


def test_a_whole_label_goes_before_a_part_of_one(heatsoak):
    text = answer(({"Hostname": "node1"}, 0, 4, 400), ({"Hostname": "node10"}, 0, 4, 600))
    assert [inspect(heatsoak, text, "--column", name)["mean_power_W"] for name in ("node1", "node")] == [400, 500]
    assert "only `column` and `unit`" in said(inspect(heatsoak, text, "--channel-column", "gpu"))


def test_unit_tells_milliwatts_from_megawatts_and_overrules_no_other_heading(heatsoak):
    found = inspect(heatsoak, table("TIME_S,POWER_MW", "{t},500000"), "--unit", "mW")
    assert (found["mean_power_W"], found["warnings"]) == (500, [])
    found = inspect(heatsoak, table("time_s,power_W", "{t},500"), "--unit", "kW")
    assert found["mean_power_W"] == 500 and "not `unit`" in said(found)


def test_steps_are_no_frozen_sensor(heatsoak):
    def trace(*watts):
        return inspect(heatsoak, "time_s,power_W\n" + "".join(f"{t},{each}\n" for t, each in enumerate(watts)))

    assert trace(*[1000] * 120, *[300] * 240)["warnings"] == []
    assert "lines 4-123, 125-363;" in said(trace(990, 995, *[1000] * 120, *[300] * 240))


@pytest.mark.parametrize("text, wet_bulb_C, words", [
    (hours("Time,OA Temp (C),OA RH (%),Dew Point (C)", "{d},30,50,5"), WET_BULB_C, None),
    (hours("Time,Temp (C),Humidity g/m³,RH", "{d},30,15,50"), WET_BULB_C, None),
    (hours("Time,Temp (C),Dew point (C),RH", "{d},30,18.4,90"), WET_BULB_C, "disagree"),
    (hours("Time,Temp (C),Wet bulb (C),RH", "{d},30,0,50"), WET_BULB_C, "always 0"),
    (hours("Time,Temp (C),Dew point (F),RH", "{d},30,0,50"), WET_BULB_C, "always 0"),
    (hours("Time,Temp (C),Wet bulb (C),RH", "{d},30,3,50"), WET_BULB_C, "no air has"),
    (hours("Time,OA Temp (C),OA Dewpoint", "{d},30,55"), 30, "no air has"),
    (hours("Time,Point,Value,Units", "{d},OA Temp,30,C", "{d},OA RH,50,%")
     + "2024-07-21 04:00,OA Temp,86,F\n2024-07-21 04:00,OA RH,50,%\n", WET_BULB_C, None),
    (hours("Time,Equipment,Point,Value", "{d},Weather,Temp,30 C", "{d},Hall,Temp,20 C", "{d},Weather,RH,50 %"),
     WET_BULB_C, None)])
def test_moisture_is_held_against_the_rest_of_the_air(heatsoak, text, wet_bulb_C, words):
    found = inspect(heatsoak, text)
    assert (found["dry_bulb_mean_C"], found["wet_bulb_mean_C"]) == (pytest.approx(30), wet_bulb_C)
    assert words in said(found) if words else found["warnings"] == []


def test_ambient_air_may_be_indoors(heatsoak):
    assert "`column`" in refusal(heatsoak, hours("Time,Ambient Temp (C),Dry Bulb (C)", "{d},22,30"))
    assert_says(inspect(heatsoak, hours("Time,Ambient Temp (C),Rack Inlet Temp (C)", "{d},22,23")), "column")
    assert_says(inspect(heatsoak, hours("Time,Ambient Temp (C)", "{d},22")), None)


def test_rows_of_two_things_are_not_one_series_in_silence(heatsoak):
    text = hours("station,time,temp_C", "PHX,{d:%F %H}:00,30", "FLG,{d:%F %H}:30,10")
    assert 'take turns by "station"' in said(inspect(heatsoak, text))
    assert inspect(heatsoak, text, "--metric-column", "none")["warnings"] == []

    def compare(command, log, point):
        return command("compare", heatsoak.write("s.cfg", "duration = 8; " + LOOP), heatsoak.write("log.csv", log),
                       "--match", f"loop_supply_temperature={point}")

    assert "take turns" in said(compare(heatsoak.json, turns("time_s,unit no,CHW (C)", "{t},1,20", "{t},2,7"), "CHW"))
    log = turns("time_s,Equipment,Point,Value,Units", "{t},CH-1,CHW,20,C", "{t},CH-2,CHW,7,C") + "8,CH-1,CHW,68,F\n"
    assert '"CH-1 CHW [C]", "CH-2 CHW [C]"' in compare(heatsoak.refusal, log, "CHW")
    assert compare(heatsoak.json, log, "CH-1 CHW")["signals"][0]["rmse"] < 0.01


AIR = "Time,OA Temp (C)"


@pytest.mark.parametrize("text, options", [  # all at 1,600 m or 5,249 ft
    (hours(AIR + ",Stn Press (kPa)", "{d},30,83.52"), []),
    (hours(AIR + ",Station level pressure in hPa", "{d},30,835.2"), []),
    (hours(AIR + ",Pressure", "{d},30,626.5"), ["--altitude", "1600 m"]),
    (hours("Elevation,5249,ft\n" + AIR + ",RH", "{d},30,50"), []),
    (hours("Site,Elevation\n,ft\nDenver,5249\n" + AIR + ",RH", "{d},30,50"), []),
    (hours("Elevation (m):\t1600\n" + AIR + ",RH", "{d},30,50"), []),
    (hours(AIR + ",Elevation (ft)", "{d},30,5249").replace("5249", "", 1), [])])
def test_thin_air_is_noticed(heatsoak, text, options):
    found = inspect(heatsoak, text, *options)
    assert (found["pressure_mean_Pa"], found["warnings"]) == (pytest.approx(83520, abs=10), [])


@pytest.mark.parametrize("text, hint", [
    (hours(AIR + ",Roof pressure (hPa)", "{d},30,835"), "pressure_column"),
    (hours(AIR + ",Pressure", "{d},30,760"), "altitude"),
    (hours("Elevation,5249\n" + AIR + ",RH", "{d},30,50"), "altitude"),
    (hours("time,T2m,WS10m", "{d:%Y%m%d:%H%M},30,2"), "time_zone"),
    (hours("DATE|temperature|temperature_Quality_Code|station_level_pressure", "{d}|30|1|835"), "time_zone"),
    (hours(AIR + ",Time Zone", "{d},30,UTC"), "time_zone")])
def test_a_doubt_about_pressure_or_zone_is_a_warning(heatsoak, text, hint):
    assert_says(inspect(heatsoak, text), hint)


@pytest.mark.parametrize("text", [
    hours("latitude,utc_offset_seconds\n39.7,-25200\n" + AIR, "{u},30"),
    hours("Time zone,-7\n" + AIR + ",RH", "{u},30,50"),
    *(hours(AIR + ",utc_offset", "{u},30," + offset) for offset in ("-7", "-0700", "-07:00", "-420", "UTC-7"))])
def test_an_offset_that_the_file_states_is_applied(heatsoak, text):
    found = inspect(heatsoak, text)  # Unix time 1700000000 is 22:13 UTC on 14 November
    assert (found["first"], found["warnings"]) == ("11-14 15:13", [])


@pytest.mark.parametrize("header, row, options", [
    ("Year,Month,Day,Hour,Min", "{d:%Y,%m,%d,%H,%M}", []),
    ("Date,Time", "{d:%F,%H%M}", []),
    ("Date,Hour", "{d:%F,%-H%M}", []),
    ("Date,Time,AM/PM", "{d:%m/%d/%Y,%I:%M,%p}", []),
    ("Time", "{d:%y/%m/%d %H:%M}", ["--date-order", "ymd"]),
    ("Time", "{d:%y.%m.%d %H:%M}", ["--date-order", "ymd"])])
def test_times_in_parts_keep_their_dates(heatsoak, header, row, options):
    found = inspect(heatsoak, table(header + ",temp_C", row + ",30", count=60, step_s=1800), *options)
    assert (found["first"], found["last"], found["readings"]) == ("07-21 00:00", "07-22 05:30", 60)
    assert found["warnings"] == []


def test_advice_on_times_can_be_followed(heatsoak):
    assert '"ymd"' in refusal(heatsoak, hours("Time,temp_C", "{d:%y/%m/%d %H:%M},30", count=30))
    assert "1 January" in said(inspect(heatsoak, hours(AIR, "{d},30"), "--interval", "1 h"))
