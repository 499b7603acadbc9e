/* Events that overlap, or that meet at one moment. */
#include "base/numeric.h"
#include "support/check.h"
#include "support/simulations.h"

#define PODS                                                                                                 \
    "duration = 200; pods = { p = { count = 2; facility = { }; rack = { count = 3; nodes = 2; }; }; };"
#define LOOP "duration = 200; loops = { l = { supply = \"20 C\"; load = \"100 kW\"; "

static double signal_at(hs_simulation *simulation, double time_s, const char *signal, size_t index) {
    advance_to(simulation, time_s);
    return signal_of(simulation, signal, index);
}

TEST(the_end_of_a_fault_passes_over_equipment_that_was_restored) {
    static const struct {
        const char *fault;
        const char *part;
        const char *signal;
        size_t in_second_pod;
        double faulty;
    } cases[] = {{"do = \"trip\";", ".cdu.pump", "pod_flow", 1, 0},
                 {"do = \"trip\";", ".cdu", "pod_flow", 1, 0},
                 {"do = \"block\";", ".rack", "pod_flow", 1, 0},
                 {"do = \"block\";", ".rack.node", "pod_flow", 1, 0},
                 {"do = \"trip\";", ".rack.node.gpu", "gpu_power", 6, 0},
                 {"do = \"silence\";", ".sensor", "pod_sensor_silent", 1, 1},
                 {"do = \"leak\"; rate = \"0.001 L/min\";", "", "pod_leak", 1, 1}};
    for (size_t i = 0; i < HS_COUNT_OF(cases); i++) {
        hs_simulation *simulation =
            simulation_of("duration = 200;"
                          "pods = { p = { count = 2; facility = { }; rack = { count = 3; nodes = 2; }; gpu = "
                          "{ reboot = 1; }; }; };"
                          "events = ({ at = 1; for = 5; %s target = \"pods.p%s\"; },"
                          "          { at = 2; do = \"restore\"; target = \"pods.p[0]\"; },"
                          "          { at = 3; %s target = \"pods.p[0]%s\"; });",
                          cases[i].fault, cases[i].part, cases[i].fault, cases[i].part);
        const double healthy = signal_of(simulation, cases[i].signal, 0);
        assert_near(signal_at(simulation, 12, cases[i].signal, 0), cases[i].faulty, 0);
        assert_near(signal_of(simulation, cases[i].signal, cases[i].in_second_pod), healthy, 1e-3 * healthy);
        hs_simulation_free(simulation);
    }
}

TEST(a_chiller_that_was_restored_and_tripped_again_stays_off) {
    hs_simulation *simulation =
        simulation_of(LOOP "chiller = { count = 2; restart = 1; }; staging = { up_delay = 1; }; }; };"
                           "events = ({ at = 1; for = 5; do = \"trip\"; target = \"loops.l.chiller\"; },"
                           "          { at = 2; do = \"restore\"; target = \"loops.l.chiller[0]\"; },"
                           "          { at = 4; do = \"trip\"; target = \"loops.l.chiller[0]\"; });");
    assert_near(signal_at(simulation, 60, "loop_chillers_running", 0), 1, 0);
    hs_simulation_free(simulation);
}

TEST(a_setting_has_the_value_of_the_latest_change_that_still_stands) {
    static const struct {
        const char *second_for;
        double at_40_s_C;
        double at_70_s_C;
        double at_150_s_C;
    } cases[] = {{"for = 80;", 24, 24, 20}, {"for = 10;", 22, 20, 20}, {"", 24, 24, 24}};
    for (size_t i = 0; i < HS_COUNT_OF(cases); i++) {
        hs_simulation *simulation = simulation_of(
            LOOP
            "chiller = { }; }; };"
            "events = ({ at = 10; for = 50; do = \"set\"; target = \"loops.l.supply\"; value = \"22 C\"; },"
            "          { at = 20; %s do = \"set\"; target = \"loops.l.supply\"; value = \"24 C\"; });",
            cases[i].second_for);
        assert_near(signal_at(simulation, 40, "loop_set_point", 0), cases[i].at_40_s_C, 0);
        assert_near(signal_at(simulation, 70, "loop_set_point", 0), cases[i].at_70_s_C, 0);
        assert_near(signal_at(simulation, 150, "loop_set_point", 0), cases[i].at_150_s_C, 0);
        hs_simulation_free(simulation);
    }
}

TEST(an_event_on_a_tank_of_no_volume_changes_nothing) {
    hs_simulation *simulation =
        simulation_of(LOOP "chiller = { }; tank = { volume = \"0 L\"; }; }; };"
                           "events = ({ at = 1; do = \"stick\"; opening = 1; target = \"loops.l.tank\"; },"
                           "          { at = 9; for = 5; do = \"trip\"; target = \"loops.l.tank\"; });");
    assert_near(signal_at(simulation, 200, "loop_supply_temperature", 0), 20, 1e-9);
    hs_simulation_free(simulation);
}

TEST(a_throttle_event_takes_in_all_that_cross_at_its_moment) {
    static const char *const cases[][3] = {{"rack[0].node[0]", "false", "pods.p[0].rack[0].node[0]"},

                                           {"rack[0]", "false", "pods.p[0].rack[0]"},
                                           {"rack", "false", "pods.p[0]"}};
    for (size_t i = 0; i < HS_COUNT_OF(cases); i++) {
        hs_simulation *simulation = simulation_of(
            PODS "events = ({ do = \"block\"; target = \"pods.p[0].%s\"; }); solver = { symmetry = %s; };",
            cases[i][0], cases[i][1]);
        hs_summary summary = finish(simulation);
        assert_string_equal(summary.events[1].kind, "throttle");
        assert_string_equal(summary.events[1].target, cases[i][2]);
        hs_summary_free(&summary);
        hs_simulation_free(simulation);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_end_of_a_fault_passes_over_equipment_that_was_restored),
        cmocka_unit_test(a_chiller_that_was_restored_and_tripped_again_stays_off),
        cmocka_unit_test(a_setting_has_the_value_of_the_latest_change_that_still_stands),
        cmocka_unit_test(an_event_on_a_tank_of_no_volume_changes_nothing),
        cmocka_unit_test(a_throttle_event_takes_in_all_that_cross_at_its_moment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
