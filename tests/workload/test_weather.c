#include "workload/weather.h"

#include "base/calendar.h"
#include "support/check.h"

static hs_air air[] = {{10, 8, 1e5}, {30, 15, 9e4}, {25, 20, 1e5}, {-5, -6, 1e5}};

/* Daily readings from noon on 30 December. */
static const hs_weather new_year = {.count = 4,
                                    .interval_s = HS_DAY_S,
                                    .air = air,
                                    .first_in_year_s = 363.5 * HS_DAY_S,
                                    .has_humidity = true};

static double find_s(const hs_weather *weather, const char *start) {
    hs_error error;
    double time_s = -1;
    assert_ok(hs_weather_find(weather, start, &time_s, &error), &error);
    return time_s;
}

TEST(a_short_record_is_level_beyond_its_ends) {
    assert_near(hs_weather_at(&new_year, 0.25 * HS_DAY_S).dry_bulb_C, 15, 1e-12);
    assert_near(hs_weather_at(&new_year, 0.5 * HS_DAY_S).pressure_Pa, 95e3, 1e-9);
    assert_near(hs_weather_at(&new_year, -100).dry_bulb_C, 10, 0);
    assert_near(hs_weather_at(&new_year, 9 * HS_DAY_S).wet_bulb_C, -6, 0);
}

TEST(a_whole_year_wraps_round) {
    const hs_weather year = {.count = 4, .interval_s = 91.25 * HS_DAY_S, .air = air, .whole_year = true};
    assert_near(hs_weather_at(&year, 3.5 * year.interval_s).dry_bulb_C, 2.5, 1e-12);
    assert_near(hs_weather_at(&year, 5 * year.interval_s).dry_bulb_C, 30, 1e-12);
    assert_near(hs_weather_at(&year, -year.interval_s).dry_bulb_C, -5, 1e-12);
}

TEST(finds_every_kind_of_start) {
    assert_near(find_s(&new_year, "first"), 0, 0);
    assert_near(find_s(&new_year, "hottest"), HS_DAY_S, 0);
    assert_near(find_s(&new_year, "most-humid"), 2 * HS_DAY_S, 0);
    assert_near(find_s(&new_year, "coldest"), 3 * HS_DAY_S, 0);
    assert_near(find_s(&new_year, "01-01 15:30"), 51.5 * HS_HOUR_S, 0);
    assert_near(find_s(&new_year, "12-31"), 12 * HS_HOUR_S, 0);
    assert_near(find_s(&new_year, "30 h"), 30 * HS_HOUR_S, 0);
}

TEST(refuses_a_start_outside_the_record) {
    hs_error error;
    double time_s = 0;
    assert_int_equal(hs_weather_find(&new_year, "07-21 15:00", &time_s, &error), HS_BAD_INPUT);
    assert_contains(error.message, "from 12-30 12:00 to 01-02 12:00");
    assert_int_equal(hs_weather_find(&new_year, "warmest", &time_s, &error), HS_BAD_INPUT);
    assert_contains(error.message, "\"hottest\"");
}

TEST(dates_follow_leap_years) {
    hs_weather weather = {.leap_year = true};
    assert_int_equal(hs_weather_date(&weather, 59 * HS_DAY_S).day, 29);
    weather = (hs_weather){.first_year = 2023};
    assert_int_equal(hs_weather_date(&weather, 59 * HS_DAY_S).month, 3);
    assert_int_equal(hs_weather_date(&weather, (365 + 59) * HS_DAY_S).day, 29);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_record_is_level_beyond_its_ends),
        cmocka_unit_test(a_whole_year_wraps_round),
        cmocka_unit_test(finds_every_kind_of_start),
        cmocka_unit_test(refuses_a_start_outside_the_record),
        cmocka_unit_test(dates_follow_leap_years),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
