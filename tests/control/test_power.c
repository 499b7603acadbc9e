#include "control/power.h"

#include "support/check.h"

static const hs_power_spec SPEC = {.generator_start_s = 30,
                                   .ups_runtime_s = 600,
                                   .ups_rating_W = NAN,
                                   .ups_recharge_s = 6000,
                                   .transfer_back_s = 100,
                                   .transfer_gap_s = 2};

/* Goes to the next change, which must fall at `at_s`. */
static hs_event_kinds next_change(hs_power *power, hs_time *now, double at_s) {
    assert_int_equal(hs_power_next_change(power, &SPEC, *now), hs_time_from(at_s));
    hs_power_advance(power, &SPEC, at_s - hs_seconds(*now));
    *now = hs_time_from(at_s);
    return hs_power_switch(power, &SPEC, NULL, 0, *now);
}

TEST(the_load_moves_to_the_generator_and_back) {
    hs_power power = hs_power_healthy();
    hs_time now = 0;
    power.utility_tripped = true;
    assert_int_equal(hs_power_switch(&power, &SPEC, NULL, 0, now), HS_EVENT_BIT(HS_UTILITY_LOST));
    assert_true(power.live[HS_FEED_UPS] && !power.live[HS_FEED_GENERATOR]);
    assert_int_equal(next_change(&power, &now, 30), HS_EVENT_BIT(HS_GENERATOR_ON));
    assert_near(power.ups_charge, 0.95, 1e-12);
    assert_true(power.live[HS_FEED_GENERATOR] && !power.live[HS_FEED_UTILITY]);
    power.utility_tripped = false;
    assert_int_equal(hs_power_switch(&power, &SPEC, NULL, 0, now), HS_EVENT_BIT(HS_UTILITY_BACK));
    assert_int_equal(next_change(&power, &now, 130), HS_EVENT_BIT(HS_GENERATOR_OFF));
    assert_near(power.ups_charge, 0.95 + 100.0 / 6000, 1e-12);
    assert_false(power.live[HS_FEED_GENERATOR]);
    assert_int_equal(next_change(&power, &now, 132), 0);
    assert_true(power.live[HS_FEED_GENERATOR]);
    assert_int_equal(hs_power_next_change(&power, &SPEC, now), HS_NEVER);
}

TEST(without_the_generator_the_ups_runs_out) {
    hs_power power = hs_power_healthy();
    hs_time now = 0;
    power.utility_tripped = power.generator_tripped = true;
    hs_power_switch(&power, &SPEC, NULL, 0, now);
    assert_int_equal(next_change(&power, &now, 600), HS_EVENT_BIT(HS_UPS_EMPTY));
    power.generator_tripped = false;
    hs_power_switch(&power, &SPEC, NULL, 0, now);
    assert_int_equal(next_change(&power, &now, 630), HS_EVENT_BIT(HS_GENERATOR_ON));
    assert_true(power.live[HS_FEED_UPS]);
}

TEST(a_sag_stops_only_compressors_that_are_not_on_the_ups) {
    hs_power power = hs_power_healthy();
    power.sagging = true;
    assert_int_equal(hs_power_switch(&power, &SPEC, NULL, 0, 0), 0);
    assert_true(power.live[HS_FEED_GENERATOR] && hs_power_runs_compressor(&power, HS_FEED_UPS));
    assert_false(hs_power_runs_compressor(&power, HS_FEED_GENERATOR));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_load_moves_to_the_generator_and_back),
        cmocka_unit_test(without_the_generator_the_ups_runs_out),
        cmocka_unit_test(a_sag_stops_only_compressors_that_are_not_on_the_ups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
