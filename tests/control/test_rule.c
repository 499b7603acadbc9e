#include "control/rule.h"

#include "base/random.h"
#include "support/check.h"

static int changes_on_noise(hs_threshold threshold) {
    const hs_rule_spec spec = {0};
    hs_rule_state state = {0};
    int changes = 0;
    for (hs_time i = 0; i < 1000; i++) {
        state.met[0] = hs_threshold_met(&threshold, 35 + 0.3 * hs_random_normal((uint64_t)i), state.met[0]);
        hs_rule_decide(&state, &spec, state.met[0], i * HS_SECOND);
        changes += hs_rule_act(&state, i * HS_SECOND) != 0;
    }
    return changes;
}

TEST(hysteresis_stops_a_rule_flapping) {
    assert_near(changes_on_noise((hs_threshold){35, NAN, 0}), 500, 64);
    assert_int_equal(changes_on_noise((hs_threshold){35, NAN, 1.5}), 1); /* five deviations */
    assert_int_equal(changes_on_noise((hs_threshold){NAN, 35, 1.5}), 1);
}

TEST(a_silent_sensor_changes_nothing) {
    const hs_threshold threshold = {35, NAN, 1};
    assert_true(hs_threshold_met(&threshold, NAN, true));
    assert_false(hs_threshold_met(&threshold, NAN, false));
}

TEST(an_action_waits_for_its_latency_and_lasts_its_hold) {
    const hs_rule_spec spec = {.latency_s = 2, .hold_s = 10};
    hs_rule_state state = {0};
    for (hs_time second = 0; second < 20; second++) {
        hs_rule_decide(&state, &spec, second == 0, second * HS_SECOND);
        hs_rule_act(&state, second * HS_SECOND);
        assert_int_equal(state.acting, second >= 2 && second < 12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hysteresis_stops_a_rule_flapping),
        cmocka_unit_test(a_silent_sensor_changes_nothing),
        cmocka_unit_test(an_action_waits_for_its_latency_and_lasts_its_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
