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

/* The CDU is rated for a quarter of the load, so throttling sets the heat and the heat sets the supply. */
TEST(a_pod_that_throttles_from_the_start_starts_steady) {
    hs_simulation *simulation = simulation_of(
        "duration = 900; pods = { p = { facility = { }; rack = { nodes = 4; }; cdu = { rating = {"
        " capacity = \"1 kW\"; approach = \"12 K\"; flow = \"6 L/min\"; facility_flow = \"6 L/min\"; }; }; "
        "}; };");
    const double first_C = signal_of(simulation, "pod_supply_temperature", 0);
    advance_to(simulation, 900);
    assert_near(signal_of(simulation, "gpu_temperature", 0), 87, 1e-6);
    assert_near(signal_of(simulation, "pod_supply_temperature", 0), first_C, 1e-4);
    hs_simulation_free(simulation);
}

/* Full speed cools the die to well under its fail-safe, and the flow for its load leaves it over. */
TEST(controls_that_hunt_from_the_start_are_warned_of) {
    hs_simulation *simulation =
        simulation_of("duration = 10; pods = { p = { facility = { supply = \"10 C\"; }; gpu = { load = 0.9; "
                      "}; cdu = { supply = \"30 C\"; pump = {"
                      " control = \"workload\"; workload = { power_weight = 1; fail_safe = \"58 C\"; }; "
                      "rated_flow = \"6 L/min\"; rated_head = \"1500 kPa\"; efficiency = 1; }; }; }; };");
    hs_summary summary = finish(simulation);
    assert_int_equal(summary.warnings.count, 1);
    assert_contains(summary.warnings.lines[0], "the controls hunt");
    hs_summary_free(&summary);
    hs_simulation_free(simulation);
}

TEST(a_loop_that_turns_over_within_a_second_is_warned_of) {
    hs_simulation *simulation = simulation_of("duration = 1; loops = { l = { supply = \"20 C\"; load = \"1 "
                                              "MW\"; volume = \"12 L\"; chiller = { }; }; };");
    hs_summary summary = finish(simulation);
    assert_int_equal(summary.warnings.count, 1);
    assert_contains(summary.warnings.lines[0], "loops.l.volume: this is only 0.5 s of design flow");
    hs_summary_free(&summary);
    hs_simulation_free(simulation);
}

/* Plates give a thin stream their heat in proportion to its flow, which a hasty controller would chase. */
TEST(delta_t_control_comes_to_rest_when_swings_are_averaged) {
    hs_simulation *simulation = simulation_of(
        "duration = 3600; solver = { average_swings = true; initial_temperature = \"47 C\"; };"
        "coolants = { oil = { table = ((\"10 C\", \"850 kg/m3\", \"2000 J/kgK\", \"20 mPa s\"),"
        "                              (\"80 C\", \"810 kg/m3\", \"2250 J/kgK\", \"3 mPa s\")); }; };"
        "pods = { p = { facility = { }; coolant = \"oil\"; mixed_share = 1;"
        "  rack = { gpus_per_node = 2; plates_in_series = 2; }; gpu = { power = \"400 W\"; load = 0.6; };"
        "  plate = { heat_capacity = \"200 J/K\"; };"
        "  cdu = { pump = { control = \"delta-t\"; delta_t = \"23 K\"; }; }; }; };");
    hs_summary summary = finish(simulation);
    assert_near(signal_of(simulation, "pod_return_temperature", 0) -
                    signal_of(simulation, "pod_supply_temperature", 0),
                23, 0.01);
    assert_in_range(summary.steps, 1, 2000);
    hs_summary_free(&summary);
    hs_simulation_free(simulation);
}

TEST(leakage_stops_growing_in_a_die_that_runs_away) {
    hs_simulation *simulation = simulation_of("duration = 600; pods = { p = { facility = { }; gpu = { "
                                              "protection = false; leakage = \"1 %%/K\"; }; }; };"
                                              "events = ({ do = \"block\"; target = \"pods.p.rack\"; });");
    advance_to(simulation, 600);
    assert_near(signal_of(simulation, "gpu_power", 0), 1000 * (1 + 0.01 * (200 - 75)), 1e-6);
    hs_simulation_free(simulation);
}

TEST(a_chiller_gives_up_on_a_plant_that_rejects_nothing) {
    hs_simulation *simulation =
        simulation_of("duration = 3600; plants = { hot = { supply = \"29 C\"; volume = \"100 L\"; }; };"
                      "loops = { l = { supply = \"10 C\"; load = \"100 kW\"; volume = \"100 m3\"; plant = "
                      "\"hot\"; chiller = { condenser = \"water\"; }; }; };");
    advance_to(simulation, 3600);
    assert_near(signal_of(simulation, "loop_chiller_power", 0), 0, 0);
    hs_simulation_free(simulation);
}

TEST(pauses_that_draw_more_than_the_work_make_no_die_colder) {
    hs_simulation *simulation = simulation_of(
        "duration = 10; solver = { average_swings = true; initial_temperature = \"20 C\"; };"
        "pods = { p = { facility = { }; gpu = { heat_capacity = \"20 J/K\"; }; }; };"
        "jobs = { j = { on = \"pods.p\"; load = 0.3; checkpoint_every = 30; checkpoint_power = 1; }; };");
    assert_between(lowest_over_the_run(simulation, "gpu_temperature"), 20, 20.01);
}

TEST(a_trickle_through_a_full_tank_does_not_unsettle_the_chillers) {
    hs_simulation *simulation = simulation_of(
        "duration = 300; loops = { l = { supply = \"7 C\"; load = \"100 kW\"; chiller = { };"
        " tank = { charge_temperature = \"3.3 C\"; trickle = 0.175; volume = \"50 L\"; }; }; };");
    const double first_W = signal_of(simulation, "loop_chiller_power", 0);
    for (int second = 1; second <= 300; second += second % 7 + 1) {
        advance_to(simulation, second);
        assert_near(signal_of(simulation, "loop_chiller_power", 0), first_W, 1e-3);
    }
    hs_simulation_free(simulation);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_largest_rear_doors_cool_the_room_only_to_their_water),
        cmocka_unit_test(a_trickle_into_a_cold_tank_takes_no_heat_from_a_cold_loop),
        cmocka_unit_test(a_cold_pod_takes_its_heat_from_a_fixed_room_and_not_from_the_air_loop),
        cmocka_unit_test(the_ledger_closes_when_next_to_no_heat_comes_in),
        cmocka_unit_test(the_last_digits_of_a_flow_do_not_move_a_front),
        cmocka_unit_test(a_pod_that_throttles_from_the_start_starts_steady),
        cmocka_unit_test(leakage_stops_growing_in_a_die_that_runs_away),
        cmocka_unit_test(a_chiller_gives_up_on_a_plant_that_rejects_nothing),
        cmocka_unit_test(pauses_that_draw_more_than_the_work_make_no_die_colder),
        cmocka_unit_test(a_trickle_through_a_full_tank_does_not_unsettle_the_chillers),
        cmocka_unit_test(delta_t_control_comes_to_rest_when_swings_are_averaged),
        cmocka_unit_test(controls_that_hunt_from_the_start_are_warned_of),
        cmocka_unit_test(a_loop_that_turns_over_within_a_second_is_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
