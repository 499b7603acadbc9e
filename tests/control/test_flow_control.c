#include "control/flow_control.h"

#include "support/check.h"

static const hs_workload_control_spec SPEC = {.power_weight = 0.7,
                                              .idle_C = 30,
                                              .hot_C = 80,
                                              .slew_per_s = 0.02,
                                              .dead_band = 0.005,
                                              .fail_safe_C = 83,
                                              .period_s = 1};

static double asked(hs_flow_request before, hs_workload_senses senses, bool settled) {
    return hs_workload_flow(&SPEC, before, &senses, settled).asked;
}

TEST(delta_t_control_settles_on_the_flow_that_carries_the_heat) {
    double flow = 1;
    for (int i = 0; i < 300; i++) {
        flow = hs_delta_t_flow(flow, flow, 6 / flow, 10, HS_DELTA_T_PERIOD_S);
    }
    assert_near(flow, 0.6, 1e-6);
    assert_near(hs_delta_t_flow(1, 1, 6, 10, 3600), 0.6, 1e-12);
}

TEST(flow_follows_the_cube_root_of_heat_within_slew_and_dead_band) {
    const hs_flow_request full = {1, false};
    assert_near(hs_heat_index(&SPEC, 0.5, 70), 0.35 + 0.24, 1e-12);
    assert_near(asked(full, (hs_workload_senses){0.125, 0, 60}, true), 0.5, 1e-12);
    assert_near(asked(full, (hs_workload_senses){0.125, 0.512, 60}, true), 0.8, 1e-12);
    assert_near(asked(full, (hs_workload_senses){0.125, 0, 60}, false), 0.98, 1e-12);
    assert_near(asked(full, (hs_workload_senses){0.99, 0, 60}, false), 1, 0);
}

TEST(a_hot_die_sends_the_flow_to_full_until_it_has_cooled) {
    assert_near(asked((hs_flow_request){0.5, false}, (hs_workload_senses){0.125, 0, 83}, false), 1, 0);
    assert_near(asked((hs_flow_request){1, true}, (hs_workload_senses){0.125, 0, 82}, false), 1, 0);
    assert_near(asked((hs_flow_request){1, true}, (hs_workload_senses){0.125, 0, 80}, false), 0.98, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(delta_t_control_settles_on_the_flow_that_carries_the_heat),
        cmocka_unit_test(flow_follows_the_cube_root_of_heat_within_slew_and_dead_band),
        cmocka_unit_test(a_hot_die_sends_the_flow_to_full_until_it_has_cooled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
