#include "study/year_ride.h"

#include "support/check.h"

/* Dry coolers alone, whose supply is 6 K above the air: 51 C at the design day's peak. */
static const char DRY[] =
    "duration = \"10 min\"; site = { weather = \"hot-dry-day\"; dry_bulb = \"45 C\"; };"
    "loops = { warm = { supply = \"30 C\"; limit = \"55 C\"; load = \"1 MW\"; dry_cooler = {}; }; };";

TEST(the_scenario_is_left_starting_at_its_worst_hour) {
    hs_error error;
    hs_scenario *scenario = NULL;
    assert_ok(hs_scenario_from_text("test.cfg", DRY, &scenario, &error), &error);
    hs_ride worst;
    assert_ok(hs_year_start_at_worst(scenario, &(hs_oversight){.threads = 2}, &worst, &error), &error);
    assert_near(worst.margin_K, 4, 0.2);

    hs_simulation *simulation = NULL;
    assert_ok(hs_simulation_create(scenario, &simulation, &error), &error);
    assert_near(hs_simulation_value(simulation, HS_SIGNAL_dry_bulb, 0), 45, 0.05);
    hs_simulation_free(simulation);
    hs_scenario_free(scenario);
}

TEST(an_interrupted_search_fails) {
    hs_error error;
    hs_scenario *scenario = NULL;
    assert_ok(hs_scenario_from_text("test.cfg", DRY, &scenario, &error), &error);
    const atomic_bool interrupted = true;
    hs_ride worst;
    assert_int_equal(
        hs_year_start_at_worst(scenario, &(hs_oversight){.interrupted = &interrupted}, &worst, &error),
        HS_FAILED);
    assert_contains(error.message, "interrupted");
    hs_scenario_free(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scenario_is_left_starting_at_its_worst_hour),
        cmocka_unit_test(an_interrupted_search_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
