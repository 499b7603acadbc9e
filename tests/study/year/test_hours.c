#include "study/year/hours.h"

#include <math.h>

#include "support/check.h"

enum { HOURS = 48 };

/* Two days that peak at 14:30, the second a little warmer. */
static hs_weather two_days(hs_air air[HOURS]) {
    for (int i = 0; i < HOURS; i++) {
        const double dry_bulb_C = 20 + 0.001 * i + 8 * cos((i - 14.5) * M_PI / 12);
        air[i] = (hs_air){dry_bulb_C, 10, 101325};
    }
    return (hs_weather){.count = HOURS, .interval_s = 3600, .air = air};
}

static bool is_telling(const hs_weather *weather, int hour) {
    double times_s[HS_MOST_TELLING_HOURS];
    const size_t count = hs_telling_hours(weather, times_s);
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        found = found || times_s[i] == 3600.0 * hour;
    }
    return found;
}

TEST(the_extreme_hours_lie_round_the_peak_and_the_trough) {
    hs_air air[HOURS];
    const hs_weather weather = two_days(air);
    assert_int_equal(hs_daily_extreme_hour(&weather, 6, true), 12);
    assert_int_equal(hs_daily_extreme_hour(&weather, 4, false), 1);
}

TEST(the_hottest_the_most_humid_and_the_coldest_are_telling) {
    hs_air air[HOURS];
    const hs_weather weather = two_days(air);
    assert_true(is_telling(&weather, 24 + 15));
    assert_false(is_telling(&weather, 30));
    air[30].wet_bulb_C = 12;
    air[26].dry_bulb_C = -5;
    assert_true(is_telling(&weather, 30));
    assert_true(is_telling(&weather, 26));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_extreme_hours_lie_round_the_peak_and_the_trough),
        cmocka_unit_test(the_hottest_the_most_humid_and_the_coldest_are_telling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
