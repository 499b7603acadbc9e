/* Facilities at the edges of what a scenario may say, each the smallest of its kind. */
#include "base/numeric.h"
#include "support/check.h"
#include "support/simulations.h"

static double lowest_over_the_run(hs_simulation *simulation, const char *signal) {
    double lowest = signal_of(simulation, signal, 0);
    while (!hs_simulation_is_done(simulation)) {
        advance_to(simulation, hs_simulation_time_s(simulation) + 1);
        lowest = hs_min(lowest, signal_of(simulation, signal, 0));
    }
    hs_simulation_free(simulation);
    return lowest;
}

TEST(the_largest_rear_doors_cool_the_room_only_to_their_water) {
    hs_simulation *simulation =
        simulation_of("duration = 60; pods = { p = { facility = { }; rack = { capture = 0.5; }; }; };"
                      "loops = { l = { supply = \"18 C\"; delta_t = \"3 K\"; chiller = { }; }; };"
                      "room = { loop = \"l\"; rear_door = { conductance = \"1 MW/K\"; }; };");
    assert_near(lowest_over_the_run(simulation, "room_temperature"), 18, 1e-6);
}

TEST(a_trickle_into_a_cold_tank_takes_no_heat_from_a_cold_loop) {
    hs_simulation *simulation = simulation_of("duration = 120; solver = { initial_temperature = \"10 C\"; };"
                                              "loops = { l = { supply = \"25 C\"; load = \"10 kW\"; chiller "
                                              "= { }; tank = { trickle = 0.2; }; }; };");
    assert_near(lowest_over_the_run(simulation, "loop_supply_temperature"), 10, 1e-9);
}

TEST(a_cold_pod_takes_its_heat_from_a_fixed_room_and_not_from_the_air_loop) {
    hs_simulation *simulation = simulation_of(
        "duration = 20; solver = { initial_temperature = \"5 C\"; };"
        "pods = { p = { air_loop = \"l\"; cdu = { rejects_to = \"air\"; valve = { opening = 1; }; }; }; };"
        "loops = { l = { supply = \"20 C\"; chiller = { }; }; };");
    assert_near(lowest_over_the_run(simulation, "loop_return_temperature"), 5, 1e-9);
}

TEST(the_ledger_closes_when_next_to_no_heat_comes_in) {
    hs_simulation *simulation =
        simulation_of("duration = 300; site = { dry_bulb = \"5 C\"; };"
                      "loops = { l = { supply = \"13 C\"; design_load = \"90 kW\"; tower = { }; tank = { "
                      "placement = \"series\"; }; }; };"
                      "events = ({ at = 0.000001; do = \"trip\"; target = \"loops.l.pump\"; });");
    hs_summary summary = finish(simulation);
    assert_between(summary.energy_residual, 0, 1e-9);
    hs_summary_free(&summary);
    hs_simulation_free(simulation);
}

/* The steady start's step would move the plug 10^8 times its length, and any rounding with it. */
TEST(the_last_digits_of_a_flow_do_not_move_a_front) {
    static const char *const shares[] = {"1", "1.00000000007", "1.00000000019"};
    double seen_C[HS_COUNT_OF(shares)];
    for (size_t i = 0; i < HS_COUNT_OF(shares); i++) {
        hs_simulation *simulation =
            simulation_of("loops = { l = { supply = \"20 C\"; load = \"1 MW\"; chiller = { }; pump = { "
                          "flow_share = %s; }; }; };"
                          "events = ({ at = 1; do = \"trip\"; target = \"loops.l.chiller\"; });",
                          shares[i]);
        advance_to(simulation, 74);
        seen_C[i] = signal_of(simulation, "loop_supply_temperature", 0);
        assert_between(seen_C[i], 20.1, 21);
        assert_near(seen_C[i], seen_C[0], 1e-6);
        hs_simulation_free(simulation);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_largest_rear_doors_cool_the_room_only_to_their_water),
        cmocka_unit_test(a_trickle_into_a_cold_tank_takes_no_heat_from_a_cold_loop),
        cmocka_unit_test(a_cold_pod_takes_its_heat_from_a_fixed_room_and_not_from_the_air_loop),
        cmocka_unit_test(the_ledger_closes_when_next_to_no_heat_comes_in),
        cmocka_unit_test(the_last_digits_of_a_flow_do_not_move_a_front),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
