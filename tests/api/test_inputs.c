/* Driven inputs, snapshots and files from memory, through the public functions. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "support/check.h"
#include "support/simulations.h"

/* Each pod draws 4 kW. The text ends with the place for further settings. */
static const char PODS[] =
    "duration = 600;"
    "pods = { main = { count = 3; loop = \"warm\"; cdu = { supply = \"32 C\"; }; rack = { nodes = 4; }; }; };"
    "loops = { warm = { supply = \"20 C\"; chiller = { count = 2; }; }; }; %s";

static hs_scenario *scenario_with(const char *more) {
    char text[1024];
    hs_error error;
    hs_scenario *scenario = NULL;
    (void)snprintf(text, sizeof text, PODS, more);
    assert_ok(hs_scenario_from_text("pods.cfg", text, &scenario, &error), &error);
    return scenario;
}

/* Frees the scenario. */
static hs_simulation *with_inputs(hs_scenario *scenario, const char *first, const char *second) {
    hs_error error;
    hs_simulation *simulation = NULL;
    assert_ok(hs_simulation_create_with_inputs(scenario, (const char *[]){first, second},
                                               second != NULL ? 2 : 1, &simulation, &error),
              &error);
    hs_scenario_free(scenario);
    return simulation;
}

static hs_simulation *driven(const char *more, const char *first, const char *second) {
    return with_inputs(scenario_with(more), first, second);
}

static hs_simulation *simulation_with_inputs(const char *text, const char *first, const char *second) {
    hs_error error;
    hs_scenario *scenario = NULL;
    assert_ok(hs_scenario_from_text("own.cfg", text, &scenario, &error), &error);
    return with_inputs(scenario, first, second);
}

static void set(hs_simulation *simulation, size_t input, double value) {
    hs_error error;
    assert_ok(hs_simulation_set(simulation, input, value, &error), &error);
}

static void release(hs_simulation *simulation, size_t input) {
    hs_error error;
    assert_ok(hs_simulation_release(simulation, input, &error), &error);
}

static void assert_pods(const hs_simulation *simulation, const char *signal, const double want[3],
                        double within) {
    hs_error error;
    size_t handle = 0;
    size_t count = 0;
    double got[3];
    assert_ok(hs_simulation_find_signal(simulation, signal, &handle, &count, &error), &error);
    assert_int_equal(hs_simulation_read_all(simulation, handle, got, count - 1, &error), HS_BAD_INPUT);
    assert_ok(hs_simulation_read_all(simulation, handle, got, count, &error), &error);
    for (size_t i = 0; i < 3; i++) {
        assert_near(got[i], want[i], within);
    }
}

TEST(one_pods_input_wins_over_the_kinds_until_it_is_handed_back) {
    hs_simulation *simulation = driven("", "pods.main[1].gpu.load", "pods.main.gpu.load");
    set(simulation, 0, 0.5);
    advance_to(simulation, 1);
    assert_pods(simulation, "pod_it_power", (double[]){4000, 2000, 4000}, 1e-6);
    set(simulation, 1, 0.75);
    advance_to(simulation, 2);
    assert_pods(simulation, "pod_it_power", (double[]){3000, 2000, 3000}, 1e-6);
    release(simulation, 0);
    advance_to(simulation, 3);
    assert_pods(simulation, "pod_it_power", (double[]){3000, 3000, 3000}, 1e-6);
    release(simulation, 1);
    advance_to(simulation, 4);
    assert_pods(simulation, "pod_it_power", (double[]){4000, 4000, 4000}, 1e-6);
    hs_simulation_free(simulation);
}

/* The engine must read each of a pod's settings through its circuit, or it would miss the pod's own value. */
TEST(every_setting_of_a_pod_does_the_same_whether_driven_for_each_or_for_all) {
    static const char *const controls[] = {"pressure", "speed", "delta-t", "workload"};
    for (size_t c = 0; c < HS_COUNT_OF(controls); c++) {
        hs_simulation *plain = simulation_of("pods = { main = { count = 2; cdu = { pump = { control = "
                                             "\"%s\"; }; filter = { drop = \"30 kPa\"; }; };"
                                             "  rack = { nodes = 4; power = \"6 kW\"; }; }; };",
                                             controls[c]);
        const hs_model *model = hs_simulation_model(plain);
        for (size_t i = 0; i < model->input_count; i++) {
            const hs_path path = hs_setting_path(model->inputs[i]);
            if (strncmp(path.text, "pods.main.", strlen("pods.main.")) != 0) {
                continue;
            }
            char one[600];
            (void)snprintf(one, sizeof one, "pods.main[1]%s", path.text + strlen("pods.main"));
            const double given = hs_setting_number(model->inputs[i]);
            hs_simulation *pair[2];
            for (size_t k = 0; k < 2; k++) {
                hs_error error;
                assert_ok(hs_simulation_create_with_inputs(hs_simulation_scenario(plain),
                                                           &(const char *){k ? one : path.text}, 1, &pair[k],
                                                           &error),
                          &error);
                set(pair[k], 0, isnan(given) ? 0.1 : given * (strstr(one, "loading") ? 40 : 0.6));
                for (int tenth = 1; tenth <= 200; tenth++) {
                    advance_to(pair[k], tenth / 10.0);
                }
            }
            for (hs_signal_id signal = 0; signal < HS_SIGNAL_COUNT; signal++) {
                const double want =
                    hs_signals[signal].owner == HS_OF_POD ? hs_simulation_value(pair[0], signal, 1) : NAN;
                if (!isnan(want)) {
                    check_near(one, hs_simulation_value(pair[1], signal, 1), want, 1e-6 * (1 + fabs(want)),
                               __FILE__, __LINE__);
                }
            }
            hs_simulation_free(pair[0]);
            hs_simulation_free(pair[1]);
        }
        hs_simulation_free(plain);
    }
}

TEST(actions_reach_only_their_pods_and_are_in_the_timeline) {
    hs_error error;
    hs_simulation *simulation = driven("", "pods.main[0].cap-power", "pods.main[2].cut-power");
    set(simulation, 0, 0.6);
    set(simulation, 1, 1);
    advance_to(simulation, 5);
    assert_pods(simulation, "pod_it_power", (double[]){2400, 4000, 0}, 1e-6);
    assert_ok(hs_simulation_inject(simulation, "do = \"foul\"; target = \"pods.main[1].rack\"; factor = 1.1;",
                                   &error),
              &error);
    set(simulation, 0, 0.8);
    advance_to(simulation, 6);
    assert_pods(simulation, "pod_it_power", (double[]){3200, 4000, 0}, 1e-6);
    set(simulation, 0, 1);
    advance_to(simulation, 7);
    assert_pods(simulation, "pod_it_power", (double[]){4000, 4000, 0}, 1e-6);

    char *json = NULL;
    assert_ok(hs_simulation_summary_json(simulation, &json, &error), &error);
    assert_contains(json, "pods.main[0].cap-power on pods.main[0]");
    assert_contains(json, "policy stands down");
    assert_contains(json, "no best-case default was tried");
    free(json);
    hs_simulation_free(simulation);
}

TEST(a_pump_stays_off_through_a_restore_and_an_enable_ends_no_trip) {
    hs_simulation *simulation =
        driven("events = ( { at = 10; do = \"restore\"; target = \"pods.main\"; },"
               "           { at = 30; do = \"trip\"; target = \"pods.main[1].cdu.pump\"; } );",
               "pods.main[1].cdu[0].pump[0].enable", NULL);
    static const double script[][3] = {{0, 20, 0}, {1, 29, 1}, {0, 35, 0}, {1, 45, 0}};
    for (size_t i = 0; i < HS_COUNT_OF(script); i++) {
        set(simulation, 0, script[i][0]);
        advance_to(simulation, script[i][1]);
        assert_pods(simulation, "pod_pumps_running", (double[]){1, script[i][2], 1}, 0);
    }
    hs_simulation_free(simulation);
}

TEST(a_job_is_checkpointed_and_drained_on_command) {
    hs_simulation *simulation =
        driven("jobs = { train = { on = \"pods.main\"; }; };", "pods.main.checkpoint", "pods.main.drain");
    advance_to(simulation, 20);
    set(simulation, 0, 1);
    advance_to(simulation, 300);
    set(simulation, 1, 1);
    advance_to(simulation, 400);
    assert_pods(simulation, "pod_it_power", (double[]){400, 400, 400}, 1e-6); /* idle, at a tenth */
    hs_summary summary = finish(simulation);
    size_t checkpoints = 0;
    for (size_t i = 0; i < summary.event_count; i++) {
        checkpoints += summary.events[i].time_s < 300 && strstr(summary.events[i].kind, "checkpoint") != NULL;
    }
    assert_true(checkpoints > 0);
    hs_summary_free(&summary);
    hs_simulation_free(simulation);
}

TEST(chillers_can_be_held_off) {
    hs_simulation *simulation = driven("", "loops.warm.chiller.enable", NULL);
    assert_between(signal_of(simulation, "loop_chillers_running", 0), 1, 2);
    set(simulation, 0, 0);
    advance_to(simulation, 5);
    assert_near(signal_of(simulation, "loop_chillers_running", 0), 0, 0);
    hs_simulation_free(simulation);
}

TEST(chillers_run_on_command_and_are_staged_off_afterwards) {
    hs_simulation *simulation =
        simulation_with_inputs("duration = 9000; loops = { warm = { supply = \"20 C\"; load = \"1 MW\"; "
                               "chiller = { count = 3; capacity = \"0.9 MW\"; min_flow = 0; }; }; };",
                               "loops.warm.chiller.run", "loops.warm.chiller[2].enable");
    const double needed = signal_of(simulation, "loop_chillers_running", 0);
    static const double script[][4] = {{1, 1, 3000, 1}, {1, 0, 3100, 0}, {1, 1, 5000, 1}, {0, 1, 9000, 0}};
    for (size_t i = 0; i < HS_COUNT_OF(script); i++) {
        set(simulation, 0, script[i][0]);
        set(simulation, 1, script[i][1]);
        advance_to(simulation, script[i][2]);
        assert_near(signal_of(simulation, "loop_chillers_running", 0), needed + script[i][3], 0);
    }
    hs_simulation_free(simulation);
}

TEST(a_standby_pump_runs_on_command_and_stays_if_it_is_needed) {
    hs_simulation *simulation =
        simulation_with_inputs("pods = { main = { count = 3; cdu = { pump = { standby = 1; }; }; }; };",
                               "pods.main[1].cdu.pump[1].run", "pods.main[1].cdu.pump[0].enable");
    static const double script[][3] = {{1, 1, 2}, {0, 1, 1}, {1, 1, 2}, {1, 0, 1}, {0, 0, 1}, {0, 1, 1}};
    for (size_t i = 0; i < HS_COUNT_OF(script); i++) {
        set(simulation, 0, script[i][0]);
        set(simulation, 1, script[i][1]);
        advance_to(simulation, 20 * (double)i + 0.01);
        assert_pods(simulation, "pod_pumps_running", (double[]){1, script[i][2], 1}, 0);
        advance_to(simulation, 20 * (double)(i + 1));
        assert_pods(simulation, "pod_pumps_running", (double[]){1, script[i][2], 1}, 0);
    }
    hs_simulation_free(simulation);
}

TEST(an_action_reaches_one_rack_or_node) {
    hs_simulation *simulation =
        simulation_with_inputs("pods = { main = { count = 3; rack = { count = 2; nodes = 4; }; }; };",
                               "pods.main[0].rack[1].cap-power", "pods.main[2].rack[0].node[1-3].cut-power");
    set(simulation, 0, 0.6);
    set(simulation, 1, 1);
    advance_to(simulation, 5);
    assert_pods(simulation, "pod_it_power", (double[]){6400, 8000, 5000}, 1e-6);
    release(simulation, 0);
    advance_to(simulation, 6);
    assert_pods(simulation, "pod_it_power", (double[]){8000, 8000, 5000}, 1e-6);
    hs_simulation_free(simulation);
}

TEST(bad_inputs_are_refused_by_name) {
    static const char *const cases[][3] = {
        {"pods.main[3].gpu.load", "site.dry_bulb", "allowed: 0 to 2"},
        {"pods.main.count", "site.dry_bulb", "is fixed before the run starts"},
        {"loops.warm.cap-power", "site.dry_bulb", "an action is taken on pods"},
        {"pods.main[0].rack[0].non_gpu_load", "site.dry_bulb", "is one for all the units"},
        {"pods.main.cdu.run", "site.dry_bulb", "for pumps and chillers"},
        {"pods.main.sensor.enable", "site.dry_bulb", "what can be tripped"},
        {"pods.main[0-1].gpu.load", "pods.main[1-2].gpu.load", "sets this too"}};
    hs_error error;
    hs_simulation *simulation = NULL;
    hs_scenario *scenario = scenario_with("");
    for (size_t i = 0; i < HS_COUNT_OF(cases); i++) {
        assert_int_equal(hs_simulation_create_with_inputs(scenario, cases[i], 2, &simulation, &error),
                         HS_BAD_INPUT);
        assert_contains(error.message, cases[i][0]);
        assert_contains(error.message, cases[i][2]);
    }
    hs_scenario_free(scenario);
    simulation = driven("", "pods.main.gpu.load", NULL);
    assert_int_equal(hs_simulation_set(simulation, 0, 2.5, &error), HS_BAD_INPUT);
    assert_int_equal(hs_simulation_set(simulation, 0, NAN, &error), HS_BAD_INPUT);
    assert_int_equal(hs_simulation_set(simulation, 1, 1, &error), HS_BAD_INPUT);
    hs_simulation_free(simulation);
}

static char *summary_at_end(hs_simulation *simulation) {
    hs_error error;
    char *json = NULL;
    advance_to(simulation, INFINITY);
    assert_ok(hs_simulation_summary_json(simulation, &json, &error), &error);
    return json;
}

TEST(a_snapshot_goes_on_exactly_in_another_simulation_of_the_same_kind) {
    static const char TRIP[] = "events = ( { at = 10; do = \"trip\"; target = \"utility\"; } );";
    hs_error error;
    hs_simulation *first = driven(TRIP, "pods.main[1].gpu.load", NULL);
    hs_simulation *second = driven(TRIP, "pods.main[1].gpu.load", NULL);
    hs_simulation *other = driven(TRIP, "pods.main[2].gpu.load", NULL);
    advance_to(first, 20);
    set(first, 0, 0.5);
    void *snapshot = NULL;
    size_t size = 0;
    assert_ok(hs_simulation_save(first, &snapshot, &size, &error), &error);
    advance_to(second, 100);
    assert_ok(hs_simulation_restore(second, snapshot, size, &error), &error);
    char *want = summary_at_end(first);
    char *got = summary_at_end(second);
    assert_string_equal(got, want);

    assert_int_equal(hs_simulation_restore(other, snapshot, size, &error), HS_BAD_INPUT);
    assert_contains(error.message, "another simulation");
    ((char *)snapshot)[size / 2] ^= 1;
    assert_int_equal(hs_simulation_restore(second, snapshot, size, &error), HS_BAD_INPUT);
    assert_int_equal(hs_simulation_restore(second, snapshot, 3, &error), HS_BAD_INPUT);
    assert_true(hs_simulation_is_done(second));
    free(snapshot);
    free(want);
    free(got);
    hs_simulation_free(first);
    hs_simulation_free(second);
    hs_simulation_free(other);
}

TEST(a_chiller_feels_a_changed_setting_at_once) {
    hs_simulation *simulation =
        simulation_with_inputs("duration = 900; loops = { warm = { load = \"1 MW\"; supply = \"20 C\"; "
                               "chiller = { count = 1; condenser_limit = \"45 C\"; }; }; };",
                               "site.dry_bulb", NULL);
    advance_to(simulation, 600);
    set(simulation, 0, 48);
    hs_summary summary = finish(simulation);
    assert_string_equal(summary.events[0].kind, "chiller_hot_condenser");
    assert_near(summary.events[0].time_s, 600, 0.1);
    hs_summary_free(&summary);
    hs_simulation_free(simulation);
}

TEST(the_summary_tells_what_the_inputs_did) {
    hs_simulation *simulation =
        driven("require = { no_shutdown = true; };"
               "events = ( { at = 10; do = \"set\"; target = \"pods.main.gpu.load\"; value = 1.5; } );",
               "pods.main.gpu.load", "loops.warm.chiller[1].enable");
    set(simulation, 0, 0.25);
    set(simulation, 1, 0);
    char *json = summary_at_end(simulation);
    assert_contains(json, "set to 1.5, but an input overrides that");
    assert_contains(json, "held off by an input");
    assert_contains(json, "The input pods.main.gpu.load was set from outside, last to 0.25");
    free(json);
    hs_simulation_free(simulation);
}

TEST(a_snapshot_holds_the_timeline_from_before_an_injection) {
    static const char TRIP[] = "events = ( { at = 10; do = \"trip\"; target = \"utility\"; } );";
    static const char LATER[] = "at = 100; do = \"trip\"; target = \"pods.main[0].cdu.pump\";";
    hs_error error;
    hs_simulation *pair[] = {driven(TRIP, "site.dry_bulb", NULL), driven(TRIP, "site.dry_bulb", NULL)};
    advance_to(pair[0], 50);
    assert_ok(hs_simulation_inject(pair[0], LATER, &error), &error);
    assert_ok(hs_simulation_inject(pair[1], LATER, &error), &error);
    void *snapshot = NULL;
    size_t size = 0;
    assert_ok(hs_simulation_save(pair[0], &snapshot, &size, &error), &error);
    assert_ok(hs_simulation_restore(pair[1], snapshot, size, &error), &error);
    char *summaries[] = {summary_at_end(pair[0]), summary_at_end(pair[1])};
    assert_contains(summaries[1], "utility lost");
    assert_string_equal(summaries[1], summaries[0]);
    free(snapshot);
    for (size_t i = 0; i < 2; i++) {
        free(summaries[i]);
        hs_simulation_free(pair[i]);
    }
}

TEST(a_snapshot_is_refused_where_a_data_file_differs) {
    static const char *const loads[] = {"time (s),load\n0,1\n1000,0.5\n", "time (s),load\n0,1\n1000,0.6\n"};
    hs_error error;
    hs_simulation *pair[2];
    for (size_t i = 0; i < 2; i++) {
        hs_scenario *scenario = scenario_with(
            "events = ( { do = \"follow\"; target = \"pods.main.gpu.load\"; file = \"load.csv\"; } );");
        assert_ok(hs_scenario_supply_file(scenario, "load.csv", loads[i], strlen(loads[i]), &error), &error);
        pair[i] = with_inputs(scenario, "site.dry_bulb", NULL);
    }
    void *snapshot = NULL;
    size_t size = 0;
    assert_ok(hs_simulation_save(pair[0], &snapshot, &size, &error), &error);
    assert_ok(hs_simulation_restore(pair[0], snapshot, size, &error), &error);
    assert_int_equal(hs_simulation_restore(pair[1], snapshot, size, &error), HS_BAD_INPUT);
    free(snapshot);
    hs_simulation_free(pair[0]);
    hs_simulation_free(pair[1]);
}

TEST(an_open_ended_run_follows_a_file_from_memory_past_the_duration) {
    static const char LOAD[] = "time (s),load\n0,1\n1000,0.5\n";
    hs_error error;
    hs_simulation *simulation = NULL;
    hs_scenario *scenario = scenario_with(
        "events = ( { do = \"follow\"; target = \"pods.main.gpu.load\"; file = \"absent.csv\"; },"
        "           { every = 60; do = \"set\"; target = \"room.dew_point\"; value = \"10 C\"; } );");
    assert_ok(hs_scenario_supply_file(scenario, "absent.csv", LOAD, strlen(LOAD), &error), &error);

    assert_ok(hs_scenario_set_open_ended(scenario, &error), &error);
    assert_ok(hs_simulation_create(scenario, &simulation, &error), &error);
    bool arrived = true;
    assert_ok(hs_simulation_step_towards(simulation, 1200, 2, &arrived, &error), &error);
    assert_false(arrived);
    advance_to(simulation, 1200);
    assert_false(hs_simulation_is_done(simulation));
    assert_near(signal_of(simulation, "it_power", 0), 6000, 1e-6);
    hs_simulation_free(simulation);
    hs_scenario_free(scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_pods_input_wins_over_the_kinds_until_it_is_handed_back),
        cmocka_unit_test(every_setting_of_a_pod_does_the_same_whether_driven_for_each_or_for_all),
        cmocka_unit_test(actions_reach_only_their_pods_and_are_in_the_timeline),
        cmocka_unit_test(a_pump_stays_off_through_a_restore_and_an_enable_ends_no_trip),
        cmocka_unit_test(a_job_is_checkpointed_and_drained_on_command),
        cmocka_unit_test(chillers_can_be_held_off),
        cmocka_unit_test(chillers_run_on_command_and_are_staged_off_afterwards),
        cmocka_unit_test(a_standby_pump_runs_on_command_and_stays_if_it_is_needed),
        cmocka_unit_test(an_action_reaches_one_rack_or_node),
        cmocka_unit_test(a_snapshot_is_refused_where_a_data_file_differs),
        cmocka_unit_test(a_chiller_feels_a_changed_setting_at_once),
        cmocka_unit_test(the_summary_tells_what_the_inputs_did),
        cmocka_unit_test(a_snapshot_holds_the_timeline_from_before_an_injection),
        cmocka_unit_test(bad_inputs_are_refused_by_name),
        cmocka_unit_test(a_snapshot_goes_on_exactly_in_another_simulation_of_the_same_kind),
        cmocka_unit_test(an_open_ended_run_follows_a_file_from_memory_past_the_duration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
