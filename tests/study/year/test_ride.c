#include "study/year/ride.h"

#include <stdlib.h>

#include "support/check.h"

/* Dry coolers alone, whose supply is 6 K above the air: 51 C at the design day's peak. */
static const char DRY[] =
    "duration = \"10 min\"; site = { weather = \"hot-dry-day\"; dry_bulb = \"45 C\"; };"
    "loops = { warm = { supply = \"30 C\"; limit = \"55 C\"; load = \"1 MW\"; dry_cooler = {}; }; };";

TEST(the_worst_hour_for_dry_coolers_is_the_hottest) {
    hs_error error;
    hs_scenario *scenario = NULL;
    assert_ok(hs_scenario_from_text("test.cfg", DRY, &scenario, &error), &error);
    hs_rides rides;
    assert_ok(hs_year_ride(scenario, &(hs_ride_plan){0}, &(hs_run_control){.threads = 2}, &rides, &error),
              &error);
    assert_near(rides.rides[rides.worst].margin_K, 4, 0.2);
    assert_near(rides.rides[rides.worst].air.dry_bulb_C, 45, 0.05);
    free(rides.rides);
    hs_scenario_free(scenario);
}

TEST(an_interrupted_search_fails) {
    hs_error error;
    hs_scenario *scenario = NULL;
    assert_ok(hs_scenario_from_text("test.cfg", DRY, &scenario, &error), &error);
    const atomic_bool interrupted = true;
    hs_rides rides;
    assert_int_equal(hs_year_ride(scenario, &(hs_ride_plan){0},
                                  &(hs_run_control){.interrupted = &interrupted}, &rides, &error),
                     HS_FAILED);
    assert_contains(error.message, "interrupted");
    assert_int_equal(rides.count, 0);
    free(rides.rides);
    hs_scenario_free(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_worst_hour_for_dry_coolers_is_the_hottest),
        cmocka_unit_test(an_interrupted_search_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
