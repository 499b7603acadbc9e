#include "control/pump_set.h"

#include "control/fault.h"
#include "support/check.h"

static const hs_pump_spec SPEC = {.duty = 1, .standby = 2, .changeover_s = 2, .ramp_s = 4, .coast_down_s = 1};

static void begin(hs_pump *pumps) {
    pumps[0] = pumps[1] = pumps[2] = (hs_pump){.powered = true};
    hs_pump_set_begin(pumps, &SPEC);
}

static hs_event_kinds sequence(hs_pump *pumps, bool powered, double now_s) {
    pumps[0].powered = pumps[1].powered = pumps[2].powered = powered;
    return hs_pump_set_sequence(pumps, &SPEC, hs_time_from(now_s));
}

TEST(a_standby_ramps_up_after_the_changeover) {
    hs_pump pumps[3];
    begin(pumps);
    pumps[0].speed = 0.8;
    pumps[0].tripped = true;
    assert_int_equal(sequence(pumps, true, 10), HS_EVENT_BIT(HS_PUMP_STOP));
    assert_near(hs_pump_speed_after(&pumps[0], &SPEC, 0.8, 10 * HS_SECOND, 0.25), 0.6, 1e-12);
    assert_near(hs_pump_speed_after(&pumps[0], &SPEC, 0.8, 10 * HS_SECOND, 1), 0, 0);
    pumps[0].speed = 0;
    assert_int_equal(hs_pump_set_next_change(pumps, &SPEC, 0.8, 11 * HS_SECOND), 12 * HS_SECOND);
    assert_int_equal(sequence(pumps, true, 11.9), 0);
    assert_int_equal(sequence(pumps, true, 12), HS_EVENT_BIT(HS_PUMP_START));
    assert_near(hs_pump_speed_after(&pumps[1], &SPEC, 0.8, 12 * HS_SECOND, 1), 0.2, 1e-12);
    pumps[0].tripped = false;
    assert_int_equal(sequence(pumps, true, 30), 0);
    assert_true(!pumps[0].running && pumps[1].running && !pumps[2].running);
}

TEST(a_failed_start_costs_another_changeover) {
    hs_pump pumps[3];
    begin(pumps);
    pumps[0].tripped = true;
    pumps[1].jammed = true;
    sequence(pumps, true, 10);
    assert_int_equal(sequence(pumps, true, 12), HS_EVENT_BIT(HS_PUMP_START_FAILED));
    assert_int_equal(sequence(pumps, true, 13), 0);
    assert_int_equal(sequence(pumps, true, 14), HS_EVENT_BIT(HS_PUMP_START));
    assert_true(pumps[2].running);
}

TEST(with_no_pump_left_the_first_one_restored_starts_at_once) {
    hs_pump pumps[3];
    begin(pumps);
    pumps[0].tripped = pumps[1].tripped = pumps[2].tripped = true;
    sequence(pumps, true, 10);
    assert_int_equal(hs_pump_set_next_change(pumps, &SPEC, 1, 10 * HS_SECOND), HS_NEVER);
    pumps[2].tripped = false;
    assert_int_equal(sequence(pumps, true, 50), HS_EVENT_BIT(HS_PUMP_START));
}

TEST(the_duty_pump_returns_with_the_power) {
    hs_pump pumps[3];
    begin(pumps);
    assert_int_equal(sequence(pumps, false, 10), HS_EVENT_BIT(HS_PUMP_STOP));
    assert_int_equal(sequence(pumps, false, 20), 0);
    assert_int_equal(sequence(pumps, true, 40), HS_EVENT_BIT(HS_PUMP_START));
    assert_true(pumps[0].running);
}

TEST(standbys_are_doomed_as_often_as_stated) {
    hs_pump_spec spec = SPEC;
    spec.start_failure = 0.2;
    int doomed = 0;
    for (uint64_t key = 0; key < 10000; key++) {
        assert_false(hs_pump_is_doomed(&spec, key, 0));
        doomed += hs_pump_is_doomed(&spec, key, 1);
    }
    assert_near(doomed, 2000, 4 * 40);
}

TEST(overlapping_faults_are_undone_in_any_order) {
    hs_factor fault = {0};
    hs_factor_change(&fault, 1, 2);
    hs_factor_change(&fault, 1, INFINITY);
    hs_factor_change(&fault, 1, 3);
    hs_factor_change(&fault, -1, 2);
    assert_true(isinf(hs_factor_value(&fault)));
    hs_factor_change(&fault, -1, INFINITY);
    assert_near(hs_factor_value(&fault), 3, 1e-14);
    hs_factor_change(&fault, 0, 1);
    assert_near(hs_factor_value(&fault), 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_standby_ramps_up_after_the_changeover),
        cmocka_unit_test(a_failed_start_costs_another_changeover),
        cmocka_unit_test(with_no_pump_left_the_first_one_restored_starts_at_once),
        cmocka_unit_test(the_duty_pump_returns_with_the_power),
        cmocka_unit_test(standbys_are_doomed_as_often_as_stated),
        cmocka_unit_test(overlapping_faults_are_undone_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
