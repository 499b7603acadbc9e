/* Applying a visitor's edits. Nothing from the visitor is ever parsed as scenario text. */
#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "lab/scenario.h"
#include "physics/branch.h"

enum { LONGEST_TARGET = 200 };

static const hs_origin FROM_LAB = {.source = HS_FROM_OVERRIDE, .file = "the lab"};

/* A slider's sums leave dust in the last digits, which has no place in a saved scenario. */
static hs_shown spell(hs_quantity kind, double value) {
    hs_shown rounded;
    (void)snprintf(rounded.text, sizeof rounded.text, "%.9g", value);
    return hs_show_exactly(kind, strtod(rounded.text, NULL));
}

static const hs_control *find_control(const hs_bench *bench, const char *path) {
    for (size_t i = 0; i < bench->control_count; i++) {
        if (strcmp(hs_setting_path(bench->controls[i].setting).text, path) == 0) {
            return &bench->controls[i];
        }
    }
    return NULL;
}

static hs_status move_control(const hs_bench *bench, hs_scenario *scenario, const char *path,
                              const json_t *value, hs_error *error) {
    const hs_control *control = find_control(bench, path);
    if (control == NULL) {
        return HS_REFUSE(error, "%s has no control in the lab; change it in the scenario, or with --set",
                         path);
    }
    const hs_parameter *parameter = control->setting.parameter;
    if (parameter->type == HS_TYPE_CHOICE) {
        return json_is_string(value)
                   ? hs_scenario_override(scenario, path, json_string_value(value), FROM_LAB, error)
                   : HS_REFUSE(error, "%s takes a word", path);
    }
    const double number = json_number_value(value);
    const double slack = 1e-6 * control->step;
    if (!json_is_number(value) || number < control->range.low - slack ||
        number > control->range.high + slack) {
        return HS_REFUSE(error, "%s takes a number from %g to %g", path, control->range.low,
                         control->range.high);
    }
    return hs_scenario_override(scenario, path, spell(parameter->quantity, number).text, FROM_LAB, error);
}

static hs_status set_key(hs_group *event, const char *key, const char *value, hs_error *error) {
    return hs_setting_set((hs_setting){event, hs_section_parameter(event->section, key)}, value, FROM_LAB,
                          error);
}

static hs_status add_fault(hs_scenario *scenario, json_t *fault, hs_error *error) {
    const char *verb = NULL;
    const char *target = NULL;
    double at_s = 0;
    double flow_share = 0;
    json_error_t problem;
    if (json_unpack_ex(fault, &problem, JSON_STRICT, "{sssssFs?F}", "do", &verb, "target", &target, "at_s",
                       &at_s, "flow_share", &flow_share) != 0) {
        return HS_REFUSE(error, "a fault has `do`, `target`, `at_s` and perhaps `flow_share`: %s",
                         problem.text);
    }
    if (strcmp(verb, "trip") != 0 && strcmp(verb, "block") != 0) {
        return HS_REFUSE(error, "a fault in the lab is a \"trip\" or a \"block\"");
    }
    if (strlen(target) > LONGEST_TARGET || flow_share < 0 || flow_share > 1) {
        return HS_REFUSE(error, "a fault's target has at most %d letters, and its flow_share is from 0 to 1",
                         LONGEST_TARGET);
    }
    hs_group *event = NULL;
    HS_TRY(hs_group_add(scenario->spec->root, "events", NULL, FROM_LAB, &event, error));
    HS_TRY(set_key(event, "at", spell(HS_DURATION, at_s).text, error));
    HS_TRY(set_key(event, "do", verb, error));
    HS_TRY(set_key(event, "target", target, error));
    return flow_share > 0
               ? set_key(event, "loss_factor", spell(HS_PLAIN, hs_branch_loss_for(flow_share)).text, error)
               : HS_OK;
}

static hs_status apply_edits(const hs_bench *bench, json_t *edits, hs_scenario *scenario, hs_error *error) {
    json_t *settings = NULL;
    json_t *faults = NULL;
    if (json_unpack(edits, "{s?os?o!}", "settings", &settings, "faults", &faults) != 0 ||
        (settings != NULL && !json_is_object(settings)) || (faults != NULL && !json_is_array(faults))) {
        return HS_REFUSE(error, "edits are an object of `settings` and a list of `faults`, and nothing else");
    }
    if (json_array_size(faults) > HS_BENCH_MOST_FAULTS) {
        return HS_REFUSE(error, "the lab takes at most %d faults at a time", HS_BENCH_MOST_FAULTS);
    }
    for (void *item = json_object_iter(settings); item != NULL;
         item = json_object_iter_next(settings, item)) {
        HS_TRY(
            move_control(bench, scenario, json_object_iter_key(item), json_object_iter_value(item), error));
    }
    for (size_t i = 0; i < json_array_size(faults); i++) {
        HS_TRY(add_fault(scenario, json_array_get(faults, i), error));
    }
    return HS_OK;
}

hs_status hs_bench_edit(const hs_bench *bench, json_t *edits, hs_scenario **edited, hs_error *error) {
    HS_TRY(hs_scenario_copy(bench->scenario, edited, error));
    const hs_status status = apply_edits(bench, edits, *edited, error);
    if (status != HS_OK) {
        hs_scenario_free(*edited);
        *edited = NULL;
    }
    return status;
}
