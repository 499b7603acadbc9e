/* Each study through its one function, with no command line, on scenarios that can be worked by hand. */
#include <string.h>
#include <unistd.h>

#include "io/result/reader.h"
#include "study/check.h"
#include "study/fit/fit.h"
#include "study/scoped.h"
#include "study/sweep/shards.h"
#include "study/sweep/sweep.h"
#include "support/check.h"
#include "support/files.h"

/* The tank must supply 1 MW at 10 K for 30 s + 270 s, at an efficiency of 0.8: 9.0 m3 of water. */
static const char PLANT[] =
    "duration = \"20 min\"; power = { generator_start = \"30 s\"; };"
    "loops = { a = { supply = \"18 C\"; limit = \"19 C\"; delta_t = \"10 K\"; load = \"1 MW\";"
    "  volume = \"50 L\"; pump = { head = \"1 Pa\"; };"
    "  chiller = { capacity = \"3 MW\"; restart = \"270 s\"; ramp = \"0 s\"; };"
    "  tank = { volume = \"12 m3\"; efficiency = 0.8; }; }; };"
    "events = ({ at = \"60 s\"; do = \"trip\"; target = \"utility\"; });"
    "require = { supply_limit = true; };"
    "sweep = { vary = \"loops.a.tank.volume=6 m3,8 m3,10 m3,12 m3\"; };";
static const double WATER_J_M3_K = 997.5 * 4182; /* at 23 C */

/* The die is at 30 + 800 x (0.010 + 0.020) = 54 C. With no flow it warms at 800 / 400 K/s: 15 s to 84 C. */
static const char POD[] =
    "duration = \"1 min\";"
    "pods = { a = { coolant = \"water\"; facility = { supply = \"20 C\"; flow = \"100 L/min\"; };"
    "  cdu = { supply = \"30 C\"; pump = { standby = 0; coast_down = \"0 s\"; }; };"
    "  rack = { nodes = 10; gpus_per_node = 1; flow = \"15 L/min\"; };"
    "  gpu = { power = \"800 W\"; resistance = \"0.010 K/W\"; throttle = \"84 C\"; };"
    "  plate = { heat_capacity = \"400 J/K\"; resistance = \"0.020 K/W\";"
    "            rated_flow = \"1.5 L/min\"; }; }; };"
    "events = ({ at = \"20 s\"; do = \"trip\"; target = \"pods.a[0].cdu[0].pump[0]\"; });"
    "require = { no_throttle = true; };";
/* A die at 58 C has a resistance of 0.015 K/W. */
static const char DIE_LOG[] = "time (s),pod_gpu_temperature_max (C)\n0,58\n5,58\n10,58\n15,58\n";

static const hs_run_control PLAIN = {0};

static hs_scenario *scenario_of(const char *text) {
    hs_scenario *scenario = NULL;
    hs_error error;
    assert_ok(hs_scenario_from_text("test.cfg", text, &scenario, &error), &error);
    return scenario;
}

static double number_in(const json_t *object, const char *key) {
    assert_true(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

static void assert_saved(const hs_outcome *outcome, const char *kind, bool complete) {
    HS_SCOPED(hs_result_close) hs_result file = {0};
    hs_error error;
    assert_ok(hs_result_open(outcome->path, &file, &error), &error);
    assert_string_equal(file.kind, kind);
    assert_int_equal(file.complete, complete);
    assert_true(
        json_equal(json_object_get(file.summary, "verdict"), json_object_get(outcome->json, "verdict")) ||
        json_equal(json_object_get(file.summary, "counts"), json_object_get(outcome->json, "counts")));
}

/* A caller that interrupts once a share of the named phase is done. */
typedef struct {
    const char *stop_in;
    double stop_at;
    atomic_bool interrupted;
    hs_phase phase;
    double share;
} caller;

static void note_phase(void *context, const hs_phase *phase) {
    ((caller *)context)->phase = *phase;
}

static void note_progress(void *context, double share) {
    caller *self = context;
    self->share = share;
    if (self->stop_in != NULL && strcmp(self->phase.name, self->stop_in) == 0 && share >= self->stop_at) {
        atomic_store(&self->interrupted, true);
    }
}

#define CONTROL(self) (&(const hs_run_control){1, &(self).interrupted, note_phase, note_progress, &(self)})

TEST(a_run_gives_its_summary_and_its_file_and_outlives_the_scenario) {
    hs_scenario *pod = scenario_of(POD);
    caller watching = {0};
    hs_error error;
    HS_SCOPED(hs_run_result_free) hs_run_result result;
    assert_ok(hs_study_run(pod, &(hs_run_options){.output.path = scratch_path("run.h5")}, CONTROL(watching),
                           &result, &error),
              &error);
    hs_scenario_free(pod);
    assert_near(result.summary.first_throttle_s, 35, 0.1);
    assert_near(number_in(result.outcome.json, "first_throttle_s"), 35, 0.1);
    assert_true(result.outcome.unmet);
    assert_near(watching.share, 1, 0);
    assert_saved(&result.outcome, "run", true);
}

TEST(an_interrupted_run_fails_and_keeps_what_it_has_beside_the_earlier_file) {
    HS_SCOPED_SCENARIO *plant = scenario_of(PLANT);
    caller impatient = {"Simulating", .stop_at = 0.1};
    hs_error error;
    HS_SCOPED(hs_run_result_free) hs_run_result result;
    const hs_run_options options = {.output.path = scratch_file("cut.h5", "earlier")};
    assert_int_equal(hs_study_run(plant, &options, CONTROL(impatient), &result, &error), HS_FAILED);
    assert_contains(error.message, "interrupted at");
    assert_between(number_in(result.outcome.json, "simulated_s"), 120, 600);
    assert_contains(result.outcome.path, "cut.partial.h5");
    assert_saved(&result.outcome, "run", false);
}

TEST(a_check_gives_the_steady_balance) {
    HS_SCOPED_SCENARIO *plant = scenario_of(PLANT);
    hs_error error;
    HS_SCOPED(hs_check_result_free) hs_check_result result;
    assert_ok(hs_study_check(plant, &(hs_check_options){.resolved = true}, &PLAIN, &result, &error), &error);
    assert_near(result.review.loops[0].flow_m3_s, 1e6 / (WATER_J_M3_K * 10), 5e-5);
    assert_near(number_in(result.outcome.json, "it_power_kW"), 1000, 1e-6);
    assert_false(result.outcome.unmet);
    assert_contains(result.resolved, "efficiency = 0.8;");
}

TEST(a_sizing_finds_the_tank_and_leaves_the_scenario_alone) {
    HS_SCOPED_SCENARIO *plant = scenario_of(PLANT);
    hs_error error;
    HS_SCOPED(hs_size_result_free) hs_size_result result;
    assert_ok(hs_study_size(plant, &(hs_size_options){.output.path = scratch_path("size.h5")},
                            &(hs_run_control){.threads = 2}, &result, &error),
              &error);
    assert_near(number_in(result.outcome.json, "value"), 1e6 * 300 / (WATER_J_M3_K * 10 * 0.8), 0.2);
    assert_saved(&result.outcome, "size", true);
    hs_setting volume;
    assert_ok(hs_spec_find(plant->spec, "loops.a.tank.volume", false, (hs_origin){0}, &volume, &error),
              &error);
    assert_near(hs_setting_number(volume), 12, 0);
}

TEST(an_interrupted_sizing_has_no_answer) {
    HS_SCOPED_SCENARIO *plant = scenario_of(PLANT);
    caller impatient = {.interrupted = true};
    hs_error error;
    HS_SCOPED(hs_size_result_free) hs_size_result result;
    assert_int_equal(hs_study_size(plant, &(hs_size_options){0}, CONTROL(impatient), &result, &error),
                     HS_FAILED);
    assert_null(result.outcome.json);
}

static void assert_two_of_four_pass(const hs_sweep_result *result) {
    const json_t *counts = json_object_get(result->outcome.json, "counts");
    assert_near(number_in(counts, "fail"), 2, 0);
    assert_near(number_in(counts, "pass"), 2, 0);
    assert_saved(&result->outcome, "sweep", true);
}

TEST(an_interrupted_sweep_resumes) {
    HS_SCOPED_SCENARIO *plant = scenario_of(PLANT);
    const hs_sweep_options options = {.output.path = scratch_path("sweep.h5")};
    caller impatient = {"Sweeping", .stop_at = 0.5};
    caller patient = {0};
    hs_error error;
    hs_sweep_result result;
    assert_int_equal(hs_study_sweep(plant, &options, CONTROL(impatient), &result, &error), HS_FAILED);
    assert_contains(error.message, "2 of 4 cases are kept");
    hs_sweep_result_free(&result);
    assert_ok(hs_study_sweep(plant, &options, CONTROL(patient), &result, &error), &error);
    assert_int_equal(patient.phase.resumed, 2);
    assert_two_of_four_pass(&result);
    hs_sweep_result_free(&result);
    assert_int_not_equal(access(scratch_path("sweep.h5" HS_JOURNAL_ENDING), F_OK), 0);
}

TEST(shards_merge_in_any_order_and_a_wrong_set_leaves_nothing) {
    HS_SCOPED_SCENARIO *plant = scenario_of(PLANT);
    const char *const paths[] = {scratch_path("0.h5"), scratch_path("1.h5")};
    hs_error error;
    hs_sweep_result result;
    for (size_t i = 0; i < 2; i++) {
        assert_ok(hs_study_sweep(plant, &(hs_sweep_options){i, 2, .output.path = paths[i]}, &PLAIN, &result,
                                 &error),
                  &error);
        hs_sweep_result_free(&result);
    }
    hs_merge_options options = {(const char *const[]){paths[1], paths[1], NULL},
                                .output.path = scratch_path("whole.h5")};
    assert_int_equal(hs_study_merge(&options, &PLAIN, &result, &error), HS_BAD_INPUT);
    assert_contains(error.message, "duplicate");
    hs_sweep_result_free(&result);
    assert_int_not_equal(access(scratch_path("whole.h5" HS_JOURNAL_ENDING), F_OK), 0);

    options.shards = (const char *const[]){paths[1], paths[0], NULL};
    assert_ok(hs_study_merge(&options, &PLAIN, &result, &error), &error);
    assert_two_of_four_pass(&result);
    hs_sweep_result_free(&result);
}

TEST(one_case_runs_alone) {
    HS_SCOPED_SCENARIO *plant = scenario_of(PLANT);
    hs_error error;
    HS_SCOPED(hs_case_result_free) hs_case_result result;
    assert_ok(hs_study_case(plant, &(hs_case_options){.number = 1}, &PLAIN, &result, &error), &error);
    assert_int_equal(result.study, HS_STUDY_RUN);
    assert_string_equal(result.run.outcome.title, "Case 1: loops.a.tank.volume = 8 m3");
    assert_near(result.run.summary.loops[0].first_over_limit_s, 60 + 8 * WATER_J_M3_K * 10 * 0.8 / 1e6, 5);
}

static hs_scenario *plant_for_a_day(void) {
    hs_scenario *plant = scenario_of(PLANT);
    hs_error error;
    assert_ok(hs_scenario_set(plant, "site.weather", "hot-dry-day", &error), &error);
    assert_ok(hs_scenario_set(plant, "power.ups_efficiency", "0.9", &error), &error);
    return plant;
}

TEST(a_year_gives_its_energy_its_levers_and_its_ride_through) {
    HS_SCOPED_SCENARIO *plant = plant_for_a_day();
    const hs_year_options options = {.levers = true,
                                     .rides.starts = (const char *const[]){"hottest", "coldest", NULL},
                                     .output.path = scratch_path("year.h5")};
    hs_error error;
    HS_SCOPED(hs_year_result_free) hs_year_result result;
    assert_ok(hs_study_year(plant, &options, &(hs_run_control){.threads = 2}, &result, &error), &error);
    assert_near(number_in(result.outcome.json, "it_energy_kWh"), 24000, 1e-3);
    assert_near(number_in(json_object_get(result.outcome.json, "ride_through"), "starts"), 2, 0);
    assert_string_equal(result.levers.levers[0].name, "ups_efficiency");
    /* The loss that is saved, and the chillers' work to remove it at a COP of over 3. */
    const double loss_kWh = 24000 * (1 / 0.9 - 1 / 0.99);
    assert_between(result.levers.levers[0].saved_J / HS_KWH_J, loss_kWh, loss_kWh * (1 + 1 / 3.0));
    assert_saved(&result.outcome, "year", true);
}

TEST(an_interrupted_year_loses_only_the_phase_in_hand) {
    HS_SCOPED_SCENARIO *plant = plant_for_a_day();
    caller impatient = {.stop_in = "Ride-through"};
    const hs_year_options options = {.rides.every_s = 3600, .output.path = scratch_path("cut-year.h5")};
    hs_error error;
    HS_SCOPED(hs_year_result_free) hs_year_result result;
    assert_int_equal(hs_study_year(plant, &options, CONTROL(impatient), &result, &error), HS_FAILED);
    assert_near(number_in(result.outcome.json, "it_energy_kWh"), 24000, 1e-3);
    assert_true(json_is_null(json_object_get(result.outcome.json, "ride_through")));
    assert_saved(&result.outcome, "year", false);
}

TEST(an_interrupted_year_is_never_a_pass) {
    HS_SCOPED_SCENARIO *plant = plant_for_a_day();
    const hs_year_options options = {.levers = true, .rides.every_s = 3600};
    caller callers[] = {{0}, {"Year", .stop_at = 0.5}, {.stop_in = "Ride-through"}, {.stop_in = "Levers"}};
    for (size_t i = 0; i < HS_COUNT_OF(callers); i++) {
        hs_error error;
        HS_SCOPED(hs_year_result_free) hs_year_result result;
        assert_int_equal(hs_study_year(plant, &options, CONTROL(callers[i]), &result, &error),
                         i == 0 ? HS_OK : HS_FAILED);
        assert_string_equal(json_string_value(json_object_get(result.outcome.json, "verdict")),
                            i == 0 ? "pass" : "inconclusive");
        assert_int_equal(result.outcome.unmet, i > 0);
    }
}

TEST(a_pass_says_when_its_retries_were_interrupted) {
    HS_SCOPED_SCENARIO *plant = scenario_of(PLANT);
    caller impatient = {"Typical values", .stop_at = 0.3};
    hs_error error;
    HS_SCOPED(hs_run_result_free) hs_run_result result;
    assert_int_equal(hs_study_run(plant, &(hs_run_options){0}, CONTROL(impatient), &result, &error),
                     HS_FAILED);
    assert_contains(error.message, "interrupted before every best-case default");
    assert_int_equal(result.summary.verdict, HS_VERDICT_PASS);
    assert_int_equal(result.summary.typical_tried, 0);
}

TEST(a_comparison_gives_the_bias_and_a_fit_removes_it) {
    HS_SCOPED_SCENARIO *pod = scenario_of(POD);
    const hs_fit_options options = {hs_trend_log_defaults(scratch_file("die.csv", DIE_LOG)),
                                    &(hs_fit_bounds){"pods.a.gpu.resistance", "0.005 K/W", "0.03 K/W"}, 1,
                                    .output.path = scratch_path("fitted.cfg")};
    hs_error error;
    hs_fit_result result;
    assert_ok(hs_study_compare(pod, &options, &PLAIN, &result, &error), &error);
    assert_near(number_in(json_array_get(json_object_get(result.outcome.json, "signals"), 0), "bias"), -4,
                0.02);
    hs_fit_result_free(&result);

    assert_ok(hs_study_fit(pod, &options, &PLAIN, &result, &error), &error);
    assert_near(result.calibration.unknowns[0].value, 0.015, 5e-5);
    hs_fit_result_free(&result);

    HS_SCOPED_SCENARIO *fitted = NULL;
    assert_ok(hs_scenario_load(options.output.path, &fitted, &error), &error);
    assert_ok(hs_study_compare(fitted, &options, &PLAIN, &result, &error), &error);
    assert_near(result.calibration.before.misfits[0].rmse, 0, 0.02);
    hs_fit_result_free(&result);
}

TEST(options_that_the_command_line_cannot_give_are_refused_too) {
    HS_SCOPED_SCENARIO *plant = plant_for_a_day();
    const hs_sweep_options sweeps[] = {{0}, {2, 2, .output.path = scratch_path("none.h5")}};
    hs_error error;
    hs_sweep_result swept;
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(hs_study_sweep(plant, &sweeps[i], &PLAIN, &swept, &error), HS_BAD_INPUT);
        hs_sweep_result_free(&swept);
    }
    assert_int_equal(hs_study_merge(&(hs_merge_options){0}, &PLAIN, &swept, &error), HS_BAD_INPUT);
    hs_sweep_result_free(&swept);
    HS_SCOPED(hs_year_result_free) hs_year_result year;
    assert_int_equal(hs_study_year(plant, &(hs_year_options){.rides.every_s = 1}, &PLAIN, &year, &error),
                     HS_BAD_INPUT);
    assert_contains(error.message, "at least 600 s apart");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_gives_its_summary_and_its_file_and_outlives_the_scenario),
        cmocka_unit_test(an_interrupted_run_fails_and_keeps_what_it_has_beside_the_earlier_file),
        cmocka_unit_test(a_check_gives_the_steady_balance),
        cmocka_unit_test(a_sizing_finds_the_tank_and_leaves_the_scenario_alone),
        cmocka_unit_test(an_interrupted_sizing_has_no_answer),
        cmocka_unit_test(an_interrupted_sweep_resumes),
        cmocka_unit_test(shards_merge_in_any_order_and_a_wrong_set_leaves_nothing),
        cmocka_unit_test(one_case_runs_alone),
        cmocka_unit_test(a_year_gives_its_energy_its_levers_and_its_ride_through),
        cmocka_unit_test(an_interrupted_year_loses_only_the_phase_in_hand),
        cmocka_unit_test(an_interrupted_year_is_never_a_pass),
        cmocka_unit_test(a_pass_says_when_its_retries_were_interrupted),
        cmocka_unit_test(a_comparison_gives_the_bias_and_a_fit_removes_it),
        cmocka_unit_test(options_that_the_command_line_cannot_give_are_refused_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
