#include <gsl/gsl_errno.h>
#include <gsl/gsl_sf_log.h>
#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "support/check.h"
#include "support/simulations.h"
#include "support/warnings.h"

/* Three pods with a job, a policy and a tank, so that every kind of State is in use. The last text is its
 * events. */
static const char SMALL_HALL[] =
    "duration = 600;"
    "pods = { main = { count = 3; loop = \"warm\"; cdu = { pump = { standby = 1; changeover = 20; }; };"
    "  rack = { count = 2; nodes = 4; gpus_per_node = 2; manifold_loss = 0.1; }; }; };"
    "loops = { warm = { supply = \"30 C\"; limit = \"35 C\"; chiller = { count = 2; restart = 60; }; tank = "
    "{ }; }; };"
    "jobs = { train = { on = \"pods.main\"; }; };"
    "policies = { guard = { rule = { signal = \"pod_flow_share\"; below = 0.5; action = \"cap-power\"; }; }; "
    "};"
    "events = ( { at = 50; do = \"trip\"; target = \"utility\"; } %s );";

static const char PUMP_TRIP[] = "do = \"trip\"; target = \"pods.main[1].cdu[0].pump[0]\";";
static const char BLOCKAGE[] = "do = \"block\"; target = \"pods.main[2].rack[1].node[3]\"; loss_factor = 50;";

static void inject(hs_simulation *simulation, const char *event) {
    hs_error error;
    assert_ok(hs_simulation_inject(simulation, event, &error), &error);
}

static void assert_same_signals(const hs_simulation *got, const hs_simulation *want, double within) {
    for (hs_signal_id signal = 0; signal < HS_SIGNAL_COUNT; signal++) {
        for (size_t i = 0; i < hs_simulation_model(want)->physical[hs_signals[signal].owner]; i++) {
            const double wanted = hs_simulation_value(want, signal, i);
            const double value = hs_simulation_value(got, signal, i);
            if (!isnan(wanted) || !isnan(value)) {
                check_near(hs_signals[signal].name, value, wanted, within * (1 + fabs(wanted)), __FILE__,
                           __LINE__);
            }
        }
    }
}

TEST(a_starved_plate_can_be_stepped_and_read) {
    hs_simulation *simulation =
        simulation_of("pods = { bench = { cdu = { supply = \"30 C\"; }; rack = { nodes = 4; }; }; };");
    assert_near(signal_of(simulation, "gpu_temperature", 2), 30 + 1000 * 0.032, 1e-6);
    advance_to(simulation, 7.25);
    assert_near(hs_simulation_time_s(simulation), 7.25, 0);
    inject(simulation, "do = \"block\"; target = \"pods.bench.rack.node[2]\";");
    advance_to(simulation, 12.25);
    assert_near(signal_of(simulation, "gpu_temperature", 2), 62 + 5 * 1000.0 / 480, 1e-6);
    assert_near(signal_of(simulation, "node_flow", 2), 0, 0);
    assert_near(signal_of(simulation, "gpu_temperature", 1), 62, 0.01);
    assert_false(hs_simulation_is_done(simulation));
    hs_simulation_free(simulation);
}

TEST(an_injected_event_does_what_a_scheduled_one_does) {
    char events[512];
    hs_text text = hs_text_in(events, sizeof events);
    hs_text_add(&text, ", { at = 100; %s }, { at = 112; %s }", PUMP_TRIP, BLOCKAGE);
    hs_simulation *scheduled = simulation_of(SMALL_HALL, events);
    hs_simulation *injected = simulation_of(SMALL_HALL, "");
    assert_int_equal(hs_simulation_model(injected)->circuit_count, 1);
    advance_to(injected, 100);
    inject(injected, PUMP_TRIP);
    advance_to(injected, 112);
    inject(injected, BLOCKAGE);
    assert_int_equal(hs_simulation_model(injected)->circuit_count, 3);

    hs_summary got = finish(injected);
    hs_summary want = finish(scheduled);
    assert_same_signals(injected, scheduled, 1e-6);
    assert_true(want.gpus_throttled > 0);
    assert_near(got.gpus_throttled, want.gpus_throttled, 0);
    assert_near(got.first_throttle_s, want.first_throttle_s, 1e-5);
    assert_near(got.energy_residual, 0, 1e-9);
    assert_int_equal(got.event_count, want.event_count);
    hs_summary_free(&got);
    hs_summary_free(&want);
    hs_simulation_free(injected);
    hs_simulation_free(scheduled);
}

/* The last nodes never get a job, and are one class that has long been at rest. */
TEST(an_injected_event_wakes_the_plates_of_a_replay) {
    hs_simulation *simulation =
        simulation_of("duration = 1500; solver = { average_swings = true; };"
                      "pods = { main = { rack = { nodes = 8; gpus_per_node = 2; }; }; };"
                      "jobs = { j = { log = \"%s/tests/engine/data/jobs.swf\"; }; };",
                      HS_SOURCE_DIR);
    const size_t last_gpu = 15;
    advance_to(simulation, 1100);
    const double idle_C = hs_simulation_value(simulation, HS_SIGNAL_gpu_temperature, last_gpu);
    inject(simulation, "do = \"block\"; target = \"pods.main[0].rack[0].node[7]\"; loss_factor = 1e6;");
    advance_to(simulation, 1148);
    /* 100 W for 48 s into 480 J/K, less the little that a thousandth of the flow takes away. */
    assert_near(hs_simulation_value(simulation, HS_SIGNAL_gpu_temperature, last_gpu) - idle_C, 10, 0.2);
    hs_simulation_free(simulation);
}

TEST(a_refused_injection_changes_nothing) {
    hs_simulation *simulation = simulation_of(SMALL_HALL, "");
    hs_simulation *untouched = simulation_of(SMALL_HALL, "");
    hs_error error;
    advance_to(simulation, 100);
    assert_int_equal(
        hs_simulation_inject(simulation, "at = 5; do = \"trip\"; target = \"generator\";", &error),
        HS_BAD_INPUT);
    assert_contains(error.message, "in the past");
    assert_int_equal(
        hs_simulation_inject(simulation, "do = \"trip\"; target = \"pods.main[3].cdu\";", &error),
        HS_BAD_INPUT);
    assert_contains(error.message, "allowed: 0 to 2");
    advance_to(simulation, 200);
    advance_to(untouched, 200);
    assert_same_signals(simulation, untouched, 0);
    hs_simulation_free(simulation);
    hs_simulation_free(untouched);
}

TEST(a_fork_is_equal_and_outlives_its_original) {
    hs_simulation *original = simulation_of(SMALL_HALL, "");
    hs_simulation *twin = simulation_of(SMALL_HALL, "");
    hs_simulation *fork = NULL;
    hs_error error;
    hs_simulation *const both[] = {original, twin};
    for (size_t i = 0; i < HS_COUNT_OF(both); i++) {
        advance_to(both[i], 100);
        inject(both[i], PUMP_TRIP);
        advance_to(both[i], 110);
    }
    assert_ok(hs_simulation_fork(original, &fork, &error), &error);
    hs_simulation_free(original);
    advance_to(fork, 600);
    advance_to(twin, 600);
    assert_same_signals(fork, twin, 0);

    char *got = NULL;
    char *want = NULL;
    assert_ok(hs_simulation_summary_json(fork, &got, &error), &error);
    assert_ok(hs_simulation_summary_json(twin, &want, &error), &error);
    assert_contains(want, "pump_start");
    assert_string_equal(got, want);
    free(got);
    free(want);
    hs_simulation_free(fork);
    hs_simulation_free(twin);
}

TEST(threads_change_no_bit) {
    hs_simulation *runs[2];
    for (size_t i = 0; i < HS_COUNT_OF(runs); i++) {
        runs[i] = simulation_of(
            "pods = { main = { count = 32; rack = { count = 8; nodes = 18; gpus_per_node = 4; };"
            "  plate = { scatter = 0.05; }; }; };"
            "jobs = { train = { on = \"pods.main\"; }; };"
            "events = ( { at = 2; do = \"trip\"; target = \"pods.main[3,20].cdu.pump\"; } );");
        hs_simulation_use_threads(runs[i], i + 1);
        advance_to(runs[i], 20);
    }
    assert_true(signal_of(runs[0], "rack_gpus_throttled", 20 * (size_t)8) > 0);
    for (size_t gpu = 0; gpu < hs_simulation_model(runs[0])->physical[HS_OF_GPU]; gpu++) {
        assert_near(signal_of(runs[1], "gpu_temperature", gpu), signal_of(runs[0], "gpu_temperature", gpu),
                    0);
    }
    hs_simulation_free(runs[0]);
    hs_simulation_free(runs[1]);
}

TEST(a_signal_is_refused_by_name_and_by_index) {
    hs_simulation *simulation = simulation_of(SMALL_HALL, "");
    hs_error error;
    double value = 0;
    size_t count = 0;
    assert_ok(hs_simulation_signal_count(simulation, "gpu_power", &count, &error), &error);
    assert_int_equal(count, 3 * 2 * 4 * 2);
    assert_int_equal(hs_simulation_read(simulation, "gpu_power", count, &value, &error), HS_BAD_INPUT);
    assert_int_equal(hs_simulation_read(simulation, "gpu_powr", 0, &value, &error), HS_BAD_INPUT);
    assert_contains(error.message, "did you mean `gpu_power`");
    hs_simulation_free(simulation);
}

TEST(what_could_not_be_made_is_null) {
    hs_error error;
    hs_scenario *valid = NULL;
    assert_ok(hs_scenario_from_text("valid", "pods = { main = { loop = \"absent\"; }; };", &valid, &error),
              &error);
    hs_scenario *scenario = valid;
    assert_int_equal(hs_scenario_load("absent.cfg", &scenario, &error), HS_BAD_INPUT);
    assert_null(scenario);
    scenario = valid;
    assert_int_equal(hs_scenario_from_text("broken", "{", &scenario, &error), HS_BAD_INPUT);
    assert_null(scenario);

    hs_simulation *earlier = simulation_of(SMALL_HALL, "");
    hs_simulation *simulation = earlier;
    assert_int_equal(hs_simulation_create(valid, &simulation, &error), HS_BAD_INPUT);
    assert_null(simulation);
    hs_simulation_free(earlier);
    hs_scenario_free(valid);
}

TEST(the_callers_strings_are_not_kept) {
    char name[] = "mine.cfg";
    char text[] = "pods = { main = { loop = \"absent\"; }; };";
    char value[] = "missing";
    hs_error error;
    hs_scenario *scenario = NULL;
    hs_simulation *simulation = NULL;
    assert_ok(hs_scenario_from_text(name, text, &scenario, &error), &error);
    memset(name, 'x', strlen(name));
    memset(text, 'x', strlen(text));
    assert_int_equal(hs_simulation_create(scenario, &simulation, &error), HS_BAD_INPUT);
    assert_contains(error.message, "mine.cfg");
    assert_contains(error.message, "absent");
    assert_ok(hs_scenario_set(scenario, "pods.main.loop", value, &error), &error);
    memset(value, 'x', strlen(value));
    assert_int_equal(hs_simulation_create(scenario, &simulation, &error), HS_BAD_INPUT);
    assert_contains(error.message, "missing");
    hs_scenario_free(scenario);
}

TEST(advancing_stops_at_the_end_and_never_goes_back) {
    hs_simulation *simulation = simulation_of(SMALL_HALL, "");
    hs_error error;
    advance_to(simulation, 20);
    advance_to(simulation, 10);
    assert_int_equal(hs_simulation_advance_to(simulation, NAN, &error), HS_BAD_INPUT);
    assert_near(hs_simulation_time_s(simulation), 20, 0);
    advance_to(simulation, INFINITY);
    assert_near(hs_simulation_time_s(simulation), 600, 0);
    assert_true(hs_simulation_is_done(simulation));
    hs_simulation_free(simulation);
}

static double design_flow_m3_s(const hs_scenario *scenario) {
    hs_error error;
    hs_simulation *simulation = NULL;
    assert_ok(hs_simulation_create(scenario, &simulation, &error), &error);
    const double flow_m3_s = signal_of(simulation, "loop_flow", 0);
    hs_simulation_free(simulation);
    return flow_m3_s;
}

TEST(kept_sizes_do_not_follow_the_load) {
    hs_error error;
    hs_scenario *resized = NULL;
    hs_scenario *kept = NULL;
    assert_ok(hs_scenario_from_text(
                  "test.cfg", "loops = { a = { supply = \"18 C\"; load = \"1 MW\"; chiller = { }; }; };",
                  &resized, &error),
              &error);
    assert_ok(hs_scenario_copy(resized, &kept, &error), &error);
    assert_ok(hs_scenario_keep_sizes(kept, &error), &error);
    assert_ok(hs_scenario_set(resized, "loops.a.load", "2 MW", &error), &error);
    assert_ok(hs_scenario_set(kept, "loops.a.load", "2 MW", &error), &error);
    assert_near(design_flow_m3_s(kept), 1e6 / 4.172e7, 1e-4);
    assert_near(design_flow_m3_s(resized), 2e6 / 4.172e7, 1e-4);

    assert_int_equal(hs_scenario_set(kept, "loops.a.tank.volume", "3 kW", &error), HS_BAD_INPUT);
    assert_null(hs_group_child(hs_group_named(kept->spec->root, "loops", "a"), "tank"));
    hs_scenario_free(resized);
    hs_scenario_free(kept);
}

/* With GSL's own handler this would abort. */
TEST(an_error_in_gsl_does_not_end_the_program) {
    gsl_sf_result result;
    assert_int_equal(gsl_sf_log_e(-1, &result), GSL_EDOM);
}

/* 1 kW into 1 J/K with no flow is 16 K in the shortest step. */
TEST(steps_that_miss_the_tolerance_are_counted_and_warned_of) {
    for (int small = 0; small <= 1; small++) {
        hs_simulation *simulation =
            simulation_of("duration = \"2 s\"; pods = { a = { plate = { heat_capacity = \"%s\"; }; gpu = { "
                          "protection = false; }; }; };"
                          "events = ({ at = \"1 s\"; do = \"block\"; target = \"pods.a.rack\"; });",
                          small ? "1 J/K" : "480 J/K");
        hs_summary summary = finish(simulation);
        assert_int_equal(summary.coarse_steps > 0, small);
        if (small) {
            assert_warned(&summary.warnings, "the first at 1 s, missed `solver.tolerance`");
        }
        hs_summary_free(&summary);
        hs_simulation_free(simulation);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_error_in_gsl_does_not_end_the_program),
        cmocka_unit_test(steps_that_miss_the_tolerance_are_counted_and_warned_of),
        cmocka_unit_test(a_starved_plate_can_be_stepped_and_read),
        cmocka_unit_test(an_injected_event_does_what_a_scheduled_one_does),
        cmocka_unit_test(an_injected_event_wakes_the_plates_of_a_replay),
        cmocka_unit_test(a_refused_injection_changes_nothing),
        cmocka_unit_test(a_fork_is_equal_and_outlives_its_original),
        cmocka_unit_test(threads_change_no_bit),
        cmocka_unit_test(a_signal_is_refused_by_name_and_by_index),
        cmocka_unit_test(what_could_not_be_made_is_null),
        cmocka_unit_test(the_callers_strings_are_not_kept),
        cmocka_unit_test(advancing_stops_at_the_end_and_never_goes_back),
        cmocka_unit_test(kept_sizes_do_not_follow_the_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
