#include "io/data/data_files.h"

#include <stdlib.h>

#include "base/calendar.h"
#include "base/numeric.h"
#include "base/text.h"
#include "support/check.h"
#include "support/files.h"
#include "support/warnings.h"

#define EPW_HEADER(rows_per_hour)                                                                            \
    "LOCATION,Town,ST,USA,,0,0,0,0,0\nDESIGN CONDITIONS,0\nDATA PERIODS,1," rows_per_hour                    \
    ",Data,Sunday,1/1,12/31\n"
#define TEN_ZEROS "0000000000"
#define TMY2_ROW(date, air)                                                                                  \
    " " date TEN_ZEROS TEN_ZEROS TEN_ZEROS TEN_ZEROS TEN_ZEROS                                               \
    "00000000" air TEN_ZEROS TEN_ZEROS TEN_ZEROS TEN_ZEROS TEN_ZEROS "0000\n"

static hs_weather read_weather(const char *text, hs_notes *warnings) {
    hs_error error;
    hs_weather weather;
    assert_ok(hs_weather_read(scratch_file("weather", text), NULL, &weather, warnings, &error), &error);
    return weather;
}

static void assert_refused(const char *text, const char *message) {
    hs_error error;
    hs_weather weather;
    assert_int_equal(hs_weather_read(scratch_file("weather", text), NULL, &weather, NULL, &error),
                     HS_BAD_INPUT);
    assert_contains(error.message, message);
}

/* At sea level, air at 30 C and 50 % has a dew point of 18.4 C and a wet-bulb of 22.0 C (ASHRAE chart 1). */
TEST(every_format_gives_the_same_two_hours) {
    static const char *const forms[] = {
        EPW_HEADER("1") "1999,7,21,15,60,?,30,18.4,999,101300\n1999,7,21,16,60,?,35,99.9,40,999999\n",
        EPW_HEADER("1") "1999,7,21,15,0,?,30,99.9,50,101300\n1999,7,21,16,0,?,35,18,999,101300\n",
        "1,\"TOWN\",ST,-5,36,-80,0\nDate (MM/DD/YYYY),Time (HH:MM),ETRN (W/m^2),Dry-bulb (C),Dry-bulb source,"
        "Dew-point (C),RHum (%),Pressure "
        "(mbar)\n07/21/1988,15:00,0,30,A,-9900,50,1013\n07/21/1988,16:00,0,35,A,18,40,1013\n",
        " 00000 TOWN                   ST  -5 N 25 48 W  80 16     0\n" TMY2_ROW(
            "62072115", "0300A70184A7050A71013") TMY2_ROW("62072116", "0350A70184A7040A71013"),
        "2015 07 21 15   300   184 10130   260    67     4 -9999 -9999\n"
        "2015 07 21 16   350   184 -9999   260    67     4 -9999 -9999\n",
        "Source,Location ID,City,Elevation,Temperature Units\nNSRDB,1,-,0,c\n"
        "Year,Month,Day,Hour,Minute,Temperature,Relative "
        "Humidity,Pressure\n2020,7,21,15,0,30,50,1013\n2020,7,21,16,0,35,40,1013\n",
        "latitude,longitude,elevation,timezone\n52.5,13.4,0.0,GMT\n\ntime,temperature_2m "
        "(°F),apparent_temperature (°F),"
        "relative_humidity_2m (%)\n2023-07-21T15:00,86,90,50\n2023-07-21T16:00,95,99,40\n",
        "Trend export\nTimestamp;Supply Air Temp (°C);OA Temp (°C);Room RH;OA Wet Bulb\n"
        "21.07.2023 16:00;18,5;35,0;20;23,0\n21.07.2023 15:00;18,5;30,0;20;22,0\n",
    };
    for (size_t i = 0; i < HS_COUNT_OF(forms); i++) {
        hs_notes warnings = {0};
        hs_error error;
        hs_weather weather;
        const bool is_utc = i == 4 || i == 6; /* ISD-lite and Open-Meteo; the first gives no altitude */
        const hs_file_hints hints = {.time_zone = is_utc ? "UTC" : NULL, .has_altitude = i == 4};
        assert_ok(hs_weather_read(scratch_file("weather", forms[i]), &hints, &weather, &warnings, &error),
                  &error);
        assert_int_equal(weather.count, 2);
        assert_near(weather.interval_s, HS_HOUR_S, 0);
        assert_near(weather.first_in_year_s, 201 * HS_DAY_S + 15 * HS_HOUR_S, 0);
        assert_near(weather.air[1].dry_bulb_C, 35, 1e-9);
        assert_near(weather.air[0].wet_bulb_C, 22, 0.06);
        assert_near(weather.air[1].pressure_Pa, 101300, 30);
        assert_int_equal(warnings.count, 0);
        hs_weather_free(&weather);
    }
}

TEST(reads_a_sub_hourly_epw) {
    hs_weather weather =
        read_weather(EPW_HEADER("2") "1999,1,1,1,30,?,1\n1999,1,1,1,60,?,2\n1999,1,1,2,30,?,3\n", NULL);
    assert_near(weather.first_in_year_s, 1800, 0);
    assert_near(hs_weather_at(&weather, 3600).dry_bulb_C, 3, 0);
    assert_false(weather.has_humidity);
    hs_weather_free(&weather);
}

TEST(joins_months_from_different_years_and_runs_over_new_year) {
    static const char *const forms[] = {
        EPW_HEADER("1") "1988,2,28,23,0,?,1\n1988,2,28,24,0,?,2\n1975,3,1,1,0,?,3\n",
        "time,temp_C\n2024-02-28 23:00,1\n2024-02-29 00:00,2\n2024-02-29 01:00,3\n",
        "time,temp_C\n2023-12-31 23:00,1\n2024-01-01 00:00,2\n2024-01-01 01:00,3\n",
    };
    for (size_t i = 0; i < HS_COUNT_OF(forms); i++) {
        hs_weather weather = read_weather(forms[i], NULL);
        assert_int_equal(weather.count, 3);
        assert_near(weather.air[2].dry_bulb_C, 3, 0);
        assert_int_equal(weather.leap_year, i == 1);
        hs_weather_free(&weather);
    }
}

TEST(keeps_the_calendar_of_several_years) {
    hs_text text = {0};
    hs_text_add(&text, "time,temp_C\n");
    for (int day = 0; day < 800; day++) {
        hs_text_add(&text, "%.0f,%d\n", 1672531200 + day * HS_DAY_S,
                    day == 365 + 59 ? 30 : 10); /* from 2023 */
    }
    hs_weather weather = read_weather(text.data, NULL);
    hs_error error;
    double time_s = 0;
    assert_ok(hs_weather_find(&weather, "02-29", &time_s, &error), &error);
    assert_near(hs_weather_at(&weather, time_s).dry_bulb_C, 30, 0);
    assert_false(weather.whole_year);
    hs_weather_free(&weather);
    free(text.data);
}

TEST(fills_short_gaps_and_drops_a_repeated_hour) {
    hs_notes warnings = {0};
    hs_weather weather = read_weather("hour,temp_C\n0,10\n1,11\n1,50\n2,-999\n4,14\n5,15\n", &warnings);
    assert_int_equal(weather.count, 6);
    assert_near(weather.air[2].dry_bulb_C, 12, 1e-12);
    assert_warned(&warnings, "filled in 2 h of missing temperature at lines 3-6");
    assert_warned(&warnings, "left out line 4");
    hs_weather_free(&weather);
    hs_notes_free(&warnings);
}

TEST(pressure_follows_the_altitude_when_the_file_has_it_for_sea_level) {
    hs_notes warnings = {0};
    hs_weather weather =
        read_weather("altitude,1500 m\nhour,temp_C,pressure\n0,10,29.9\n1,11,29.9\n", &warnings);
    assert_near(weather.air[0].pressure_Pa, 84556, 2);
    assert_warned(&warnings, "standard atmosphere");
    hs_weather_free(&weather);
    hs_notes_free(&warnings);
}

TEST(refuses_by_line_what_cannot_be_mended) {
    assert_refused("hour,temp_C\n0,10\n1,11\n2,11\n10,12\n", "weather:4: 7 h of temperature are missing");
    assert_refused("hour,temp_C,rh\n0,10,50\n4,11,\n8,11,\n12,12,50\n",
                   "weather:2: 8 h of humidity are missing");
    assert_refused("hour,temp_C\n0,10\n1,11\n5,11\n2,12\n", "weather:5: time runs back");
    assert_refused("hour,temperature\n0,50\n1,51\n", "`unit`");
    assert_refused("hour,temp_C\n0,80\n1,81\n", "is the unit right?");
    assert_refused("time,temp_C\n01/02/2024 10:00,5\n01/02/2024 11:00,6\n", "`date_order`");
    assert_refused(EPW_HEADER("1") "1999,1,1,1,0,?,1\n1999,13,1,2,0,?,2\n", "weather:5:");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_gives_the_same_two_hours),
        cmocka_unit_test(reads_a_sub_hourly_epw),
        cmocka_unit_test(joins_months_from_different_years_and_runs_over_new_year),
        cmocka_unit_test(keeps_the_calendar_of_several_years),
        cmocka_unit_test(fills_short_gaps_and_drops_a_repeated_hour),
        cmocka_unit_test(pressure_follows_the_altitude_when_the_file_has_it_for_sea_level),
        cmocka_unit_test(refuses_by_line_what_cannot_be_mended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
