#include "study/tune.h"

#include <string.h>

#include "analysis/run.h"
#include "analysis/tuning.h"
#include "engine/controllers.h"
#include "io/json/json.h"
#include "study/edit.h"
#include "study/scoped.h"

#define ORIGIN HS_SET_BY("tune")

/* The plant is settled at this share of its load, and then at all of it. */
static const double LOW_LOAD = 0.25;
static const double SETTLING_S = 7200;
static const double LEAST_CHANGE_OF_LOAD = 0.1;

static hs_setting setting_of(hs_group *group, const char *key) {
    return (hs_setting){group, hs_section_parameter(group->section, key)};
}

static hs_status set_at(hs_scenario *scenario, hs_setting setting, double time_s, double value,
                        hs_error *error) {
    hs_group *event = NULL;
    HS_TRY(hs_edit_add_event(scenario, HS_DO_SET, hs_setting_path(setting).text, ORIGIN, &event, error));
    HS_TRY(hs_edit_number(event, "at", time_s, ORIGIN, error));
    return hs_edit_text(event, "value", hs_show_exactly(setting.parameter->quantity, value).text, ORIGIN,
                        error);
}

static hs_status prepare_group(hs_scenario *scenario, const hs_model *model, hs_group *group,
                               hs_error *error) {
    if (hs_controller_spec_of(group) != NULL) {
        HS_TRY(hs_edit_path(scenario, hs_setting_path(setting_of(group, "gain")).text, 0.01, ORIGIN, error));
        HS_TRY(hs_edit_path(scenario, hs_setting_path(setting_of(group, "integral_time")).text, 60, ORIGIN,
                            error));
    }
    const char *key = group->slot != NULL ? group->slot->key : "";
    const bool is_loop = strcmp(key, "loops") == 0;
    if (!is_loop && strcmp(key, model->job_count > 0 ? "jobs" : "gpu") != 0) {
        return HS_OK;
    }
    const hs_setting load = setting_of(group, "load");
    const double full = is_loop ? hs_group_number(group, "load", 0) : 1;
    HS_TRY(set_at(scenario, load, 0, LOW_LOAD * full, error));
    return set_at(scenario, load, SETTLING_S, full, error);
}

/* Everything gets a controller, taken as settled, and the load's two levels take the place of the events. */
static hs_status prepare(hs_scenario *scenario, const hs_model *given, hs_error *error) {
    hs_edit_remove_all(scenario, "events");
    for (hs_group *group = given->spec->root; group != NULL; group = hs_group_walk(group)) {
        HS_TRY(prepare_group(scenario, given, group, error));
    }
    HS_TRY(hs_edit_path(scenario, "solver.average_swings", true, ORIGIN, error));
    HS_TRY(hs_edit_path(scenario, "solver.settle_controllers", true, ORIGIN, error));
    return hs_edit_path(scenario, "duration", 2 * SETTLING_S, ORIGIN, error);
}

static hs_status run_until(hs_run *run, double time_s, const hs_run_control *control, hs_error *error) {
    while (hs_now(&run->engine) < hs_time_from(time_s)) {
        HS_TRY(hs_check_interrupt(control, error));
        HS_TRY(hs_run_step(run, hs_time_from(time_s), error));
    }
    return HS_OK;
}

typedef struct {
    double load;
    double output;
} level;

static level level_of(hs_engine *engine, const hs_controller *controller) {
    const hs_actuator_law *law = hs_actuator_law_of(controller);
    return (level){law->measure(engine, controller).load,
                   hs_controller_ideal_output(engine, controller, law)};
}

static json_t *suggestion(hs_engine *engine, const hs_controller *controller, level low) {
    const hs_tuning tuning = hs_tuning_of(engine, controller);
    const level high = level_of(engine, controller);
    const bool of_temperature = hs_holds_temperature(controller);
    const bool feeds = hs_section_parameter(controller->group->section, "feed_forward") != NULL &&
                       high.load - low.load > LEAST_CHANGE_OF_LOAD && high.output > low.output;
    json_t *json = json_object();
    hs_json_set_text(json, "path", hs_group_path(controller->group).text);
    hs_json_set_text(json, "gain_unit", of_temperature ? "1/K" : "1");
    hs_json_set_number(json, "gain", hs_round_figures(tuning.gain, 2));
    hs_json_set_number(json, "integral_time_s",
                       isnan(tuning.gain) ? NAN : hs_round_figures(tuning.integral_s, 2));
    hs_json_set_number(json, "feed_forward",
                       feeds ? hs_round_figures((high.output - low.output) / (high.load - low.load), 2)
                             : NAN);
    hs_json_set_number(json, "ultimate_gain", tuning.ultimate_gain);
    hs_json_set_number(json, "slope", tuning.slope);
    hs_json_set_number(json, "lag_s", tuning.lag_s);
    hs_json_set_number(json, "delay_s", tuning.delay_s);
    return json;
}

/* A group's units share its settings, so the lowest of their gains stands for it. */
static void keep_lowest(json_t *list, json_t *taken) {
    size_t i = 0;
    while (i < json_array_size(list) &&
           !json_equal(json_object_get(json_array_get(list, i), "path"), json_object_get(taken, "path"))) {
        i++;
    }
    const json_t *kept = json_object_get(json_array_get(list, i), "gain");
    const json_t *gain = json_object_get(taken, "gain");
    if (kept == NULL) {
        (void)json_array_append(list, taken);
    } else if (json_is_number(gain) &&
               !(json_is_number(kept) && json_number_value(kept) <= json_number_value(gain))) {
        (void)json_array_set(list, i, taken);
    }
    json_decref(taken);
}

static hs_status suggest(hs_run *run, level *lows, const hs_run_control *control, json_t *list,
                         hs_error *error) {
    const hs_model *model = run->engine.model;
    HS_SCOPED(hs_notes_free) hs_notes faults = {0};
    hs_run_start(run, &faults);
    HS_TRY(run_until(run, SETTLING_S, control, error));
    for (size_t i = 0; i < model->controller_count; i++) {
        lows[i] = level_of(&run->engine, &model->controllers[i]);
    }
    /* A short last step gives the answer that a controller sees before the water has come round. */
    HS_TRY(run_until(run, 2 * SETTLING_S - 0.1, control, error));
    HS_TRY(run_until(run, 2 * SETTLING_S, control, error));
    for (size_t i = 0; i < model->controller_count; i++) {
        keep_lowest(list, suggestion(&run->engine, &model->controllers[i], lows[i]));
    }
    return HS_OK;
}

static hs_status suggest_for(const hs_scenario *scenario, const hs_run_control *control, json_t *list,
                             hs_error *error) {
    HS_SCOPED_MODEL *model = NULL;
    HS_SCOPED(hs_arena_free) hs_arena arena = {0};
    HS_SCOPED(hs_run_free) hs_run run = {0};
    HS_TRY(hs_scenario_compile(scenario, &model, error));
    level *lows = HS_NEW(&arena, level, model->controller_count);
    HS_TRY(lows != NULL ? hs_run_create(model, &run, error) : HS_OUT_OF_MEMORY(error));
    return suggest(&run, lows, control, list, error);
}

/* Fans have most hold in cold air, and chillers may run only in warm. */
hs_status hs_study_tune(const hs_scenario *scenario, const hs_run_control *control, hs_tune_result *result,
                        hs_error *error) {
    *result = (hs_tune_result){0};
    HS_SCOPED_SCENARIO *copy = NULL;
    HS_SCOPED_MODEL *given = NULL;
    json_auto_t *list = json_array();
    HS_TRY(hs_outcome_begin(&result->outcome, scenario, &(hs_study_output){0}, error));
    HS_TRY(hs_scenario_compile(scenario, &given, error));
    hs_notes_add_all(&result->outcome.warnings, &given->warnings);
    HS_TRY(hs_scenario_copy(scenario, &copy, error));
    HS_TRY(prepare(copy, given, error));
    HS_TRY(given->site.weather == NULL ? suggest_for(copy, control, list, error) : HS_OK);
    for (size_t i = 0; given->site.weather != NULL && i < 2; i++) {
        HS_TRY(hs_scenario_override(copy, "site.start", i == 0 ? "hottest" : "coldest", ORIGIN, error));
        HS_TRY(suggest_for(copy, control, list, error));
    }
    bool has_fans = false;
    for (size_t i = 0; i < given->stage_count; i++) {
        has_fans = has_fans || (given->stages[i].role == HS_REJECTS_HEAT &&
                                hs_controller_spec_of(given->stages[i].group) != NULL);
    }
    if (given->site.weather == NULL && has_fans) {
        hs_notes_add(&result->outcome.warnings, "there is no `site.weather`, so gains for fans hold on the "
                                                "design day only; in cold air they must be far lower");
    }
    return hs_outcome_commit(&result->outcome, NULL, json_pack("{sO}", "controllers", list), true, error);
}

void hs_tune_result_free(hs_tune_result *result) {
    hs_outcome_free(&result->outcome);
}
