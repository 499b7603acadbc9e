#include "workload/trace.h"

#include "support/check.h"

/* Channel 0 draws 100 W for 1 s, 110 W for 1 s and 400 W for 2 s. Channel 1 draws 50 W throughout. */
static double edges_s[] = {0, 1, 2, 4};
static double energy_J[] = {0, 0, 100, 50, 210, 100, 1010, 200};
static const hs_trace trace = {2, 3, edges_s, .energy_J = energy_J};

TEST(a_mean_keeps_the_energy_over_any_span) {
    assert_near(hs_trace_mean_W(&trace, 0, true, 0.25, 0.5), 100, 1e-12);
    assert_near(hs_trace_mean_W(&trace, 0, true, 0.5, 3), (50 + 110 + 400) / 2.5, 1e-12);
    assert_near(hs_trace_mean_W(&trace, 0, true, 3, 4000.5), (400 + 999 * 1010 + 50) / 3997.5, 1e-9);
    assert_near(hs_trace_mean_W(&trace, 1, true, 3, 4000.5), 50, 1e-9);
}

TEST(without_a_loop_the_last_reading_holds) {
    assert_near(hs_trace_mean_W(&trace, 0, false, 1, 11), (110 + 9 * 400) / 10.0, 1e-12);
    assert_near(hs_trace_mean_W(&trace, 0, false, 50, 60), 400, 1e-12);
    assert_near(hs_trace_next_change_s(&trace, false, 3, 100, 1), 100, 0);
}

TEST(the_next_change_passes_over_small_ones) {
    assert_near(hs_trace_next_change_s(&trace, true, 0, 100, 5), 1, 0);
    assert_near(hs_trace_next_change_s(&trace, true, 0, 100, 20), 2, 0);
    assert_near(hs_trace_next_change_s(&trace, true, 0, 1.5, 20), 1.5, 0);
    assert_near(hs_trace_next_change_s(&trace, true, 6, 100, 20), 8, 0);
    assert_near(hs_trace_next_change_s(&trace, true, 0, 1e12, 500), 1e12, 0);
}

TEST(an_edge_within_a_clock_tick_has_been_reached) {
    assert_near(hs_trace_next_change_s(&trace, true, 2 - 4e-7, 100, 20), 4, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mean_keeps_the_energy_over_any_span),
        cmocka_unit_test(without_a_loop_the_last_reading_holds),
        cmocka_unit_test(the_next_change_passes_over_small_ones),
        cmocka_unit_test(an_edge_within_a_clock_tick_has_been_reached),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
