#include "lab/scenario.h"

#include <string.h>

#include "base/numeric.h"
#include "io/json/json.h"
#include "physics/branch.h"
#include "study/edit.h"
#include "study/scoped.h"

/* A slider runs from `low` to `high`, widened to take in the scenario's own value. */
typedef struct {
    const char *section;
    const char *key;
    const char *label;
    enum { FIXED, TIMES_OWN, AROUND_OWN, TIMES_DURATION, WORDS } reach;
    double low;
    double high;
} control_kind;

static const control_kind CONTROL_KINDS[] = {
    {"scenario", "duration", "Length of the run", TIMES_OWN, 0.25, 4},
    {"site", "dry_bulb", "Outdoor air", AROUND_OWN, -30, 15},
    {"power", "generator_start", "Generator starts after", FIXED, 0, 180},
    {"power", "ups_runtime", "UPS lasts", FIXED, 0, 1800},
    {"pod", "volume", "Coolant volume", TIMES_OWN, 0.25, 4},
    {"facility", "supply", "Facility water", AROUND_OWN, -10, 20},
    {"cdu", "supply", "Coolant supply", AROUND_OWN, -10, 15},
    {"CDU pump", "changeover", "Standby pump starts after", FIXED, 0, 40},
    {"CDU pump", "ramp", "Pump comes up to speed in", FIXED, 0, 40},
    {"CDU pump", "coast_down", "Pump coasts down in", FIXED, 0, 20},
    {"CDU pump", "standby", "Standby pumps", FIXED, 0, 2},
    {"CDU pump", "feed", "CDU pumps are fed by", WORDS, 0, 0},
    {"gpu", "power", "GPU power", TIMES_OWN, 0.4, 1.5},
    {"plate", "heat_capacity", "Plate heat capacity", TIMES_OWN, 0.25, 4},
    {"loop", "load", "IT load", TIMES_OWN, 0.25, 1.5},
    {"loop", "supply", "Set point", AROUND_OWN, -8, 8},
    {"loop", "limit", "Supply limit", AROUND_OWN, -4, 10},
    {"loop", "volume", "Water in the pipes", TIMES_OWN, 0.2, 4},
    {"loop pump", "feed", "Loop pumps are fed by", WORDS, 0, 0},
    {"chiller", "restart", "Chiller restarts after", FIXED, 0, 900},
    {"chiller", "ramp", "Chiller loads up in", FIXED, 0, 600},
    {"tank", "volume", "Tank volume", TIMES_OWN, 0, 4},
    {"tank", "efficiency", "Tank efficiency", FIXED, 0.5, 0.95},
    {"tank", "placement", "Tank placement", WORDS, 0, 0},
    {"job", "power_cap", "Power cap", FIXED, 0.3, 1},
    {"event", "at", "Happens at", TIMES_DURATION, 0, 1},
    {"event", "for", "Lasts for", TIMES_DURATION, 0.01, 1},
};

/* A power of ten, or five times one, that cuts `span` into at least 80 parts. */
static double round_step(double span) {
    const double decade = pow(10, floor(log10(span / 80)));
    return span / 80 >= 5 * decade ? 5 * decade : decade;
}

static hs_lab_control control_for(const hs_lab_scenario *self, hs_setting setting, const control_kind *kind) {
    hs_lab_control control = {.setting = setting, .label = kind->label};
    if (kind->reach == WORDS) {
        return control;
    }
    const double own = hs_setting_number(setting);
    const double offset = kind->reach == AROUND_OWN ? own : 0;
    const double plain_scale = kind->reach == TIMES_DURATION ? self->model->scenario->duration_s : 1;
    const double scale = kind->reach == TIMES_OWN ? own : plain_scale;
    const double low = hs_min(offset + scale * kind->low, own);
    const double high = hs_max(offset + scale * kind->high, own);
    if (high > low) {
        const hs_range allowed = setting.parameter->allowed;
        control.step = setting.parameter->type == HS_TYPE_COUNT ? 1 : round_step(high - low);
        control.range = (hs_range){hs_max(floor(low / control.step + 1e-9) * control.step, allowed.low),
                                   hs_min(ceil(high / control.step - 1e-9) * control.step, allowed.high)};
    }
    return control;
}

static bool applies_to(const hs_lab_scenario *self, const hs_group *group, const control_kind *kind) {
    const bool from_weather = self->model->site.weather != NULL && group->values == self->model->site.spec;
    return !from_weather && strcmp(group->section->name, kind->section) == 0;
}

static void list_controls(hs_lab_scenario *self, hs_group *group) {
    for (const control_kind *kind = CONTROL_KINDS; kind < CONTROL_KINDS + HS_COUNT_OF(CONTROL_KINDS);
         kind++) {
        const hs_setting setting = {group, hs_section_parameter(group->section, kind->key)};
        if (!applies_to(self, group, kind) || !hs_setting_has_value(setting)) {
            continue;
        }
        const hs_lab_control control = control_for(self, setting, kind);
        if ((kind->reach == WORDS || control.step > 0) && self->control_count < HS_LAB_MOST_CONTROLS) {
            self->controls[self->control_count++] = control;
        }
    }
}

hs_status hs_lab_scenario_open(hs_lab_scenario *self, const char *name, const hs_scenario *scenario,
                               hs_error *error) {
    *self = (hs_lab_scenario){.name = name};
    HS_TRY(hs_scenario_copy(scenario, &self->scenario, error));
    HS_TRY(hs_scenario_compile(scenario, &self->model, error));
    for (hs_group *group = self->model->spec->root; group != NULL; group = hs_group_walk(group)) {
        list_controls(self, group);
    }
    return HS_OK;
}

void hs_lab_scenario_close(hs_lab_scenario *self) {
    hs_model_free(self->model);
    hs_scenario_free(self->scenario);
}

/* The pod, loop, job or event that a setting belongs to. */
static const hs_group *top_group(const hs_group *group) {
    while (group->parent != NULL && group->parent->parent != NULL) {
        group = group->parent;
    }
    return group;
}

static void add_choices(json_t *json, hs_setting setting) {
    json_t *choices = json_array();
    for (const char *const *choice = setting.parameter->choices; *choice != NULL; choice++) {
        (void)json_array_append_new(choices, json_string(*choice));
    }
    hs_json_set(json, "choices", choices);
    char quoted[64];
    hs_text text = hs_text_in(quoted, sizeof quoted);
    hs_setting_write(setting, true, HS_UNITS_SI, &text);
    hs_json_set(json, "value", json_loads(quoted, JSON_DECODE_ANY, NULL));
}

/* Then more of it goes to the GPUs, and less to the rest of the rack. */
static bool is_within_racks_power(hs_setting setting) {
    hs_group *rack = setting.group->parent != NULL ? hs_group_child(setting.group->parent, "rack") : NULL;
    return rack != NULL && strcmp(setting.group->slot->key, "gpu") == 0 &&
           strcmp(setting.parameter->key, "power") == 0 &&
           hs_setting_origin((hs_setting){rack, hs_section_parameter(rack->section, "power")})->source >=
               HS_FROM_PRESET;
}

static json_t *control_json(const hs_lab_control *control) {
    const hs_parameter *parameter = control->setting.parameter;
    json_t *json = json_object();
    hs_json_set_text(json, "path", hs_setting_path(control->setting).text);
    hs_json_set_text(json, "group", hs_group_path(top_group(control->setting.group)).text);
    hs_json_set_text(json, "label",
                     is_within_racks_power(control->setting) ? "GPU power, of the rack's fixed total"
                                                             : control->label);
    hs_json_set_text(json, "help", parameter->help);
    if (parameter->type == HS_TYPE_CHOICE) {
        add_choices(json, control->setting);
        return json;
    }
    hs_json_set_text(json, "unit",
                     parameter->quantity == HS_FRACTION ? "%" : hs_quantity_unit(parameter->quantity));
    hs_json_set_number(json, "value", hs_setting_number(control->setting));
    hs_json_set_number(json, "least", control->range.low);
    hs_json_set_number(json, "most", control->range.high);
    hs_json_set_number(json, "step", control->step);
    return json;
}

static void add_button(json_t *faults, const char *label, const char *verb, const hs_group *owner,
                       const char *part) {
    hs_path target;
    hs_text text = hs_text_in(target.text, sizeof target.text);
    hs_text_add(&text, "%s%s", owner != NULL ? hs_group_path(owner).text : "", part);
    json_t *button = json_pack("{ssss}", "label", label, "do", verb);
    hs_json_set_text(button, "target", target.text);
    hs_json_set_text(button, "owner", owner != NULL ? owner->name : NULL);
    (void)json_array_append_new(faults, button);
}

static json_t *buttons_json(const hs_model *model) {
    json_t *faults = json_array();
    for (const hs_pod_kind *pod = model->pod_kinds; pod < model->pod_kinds + model->pod_kind_count; pod++) {
        add_button(faults, "Trip the pump", "trip", pod->group, "[0].cdu[0].pump[0]");
        add_button(faults, "Block a node", "block", pod->group, "[0].rack[0].node[0]");
    }
    for (const hs_loop *loop = model->loops; loop < model->loops + model->loop_count; loop++) {
        add_button(faults, "Trip a loop pump", "trip", loop->group, ".pump[0]");
        if (loop->chiller_count > 0) {
            add_button(faults, "Trip a chiller", "trip", loop->group, ".chiller[0]");
        }
    }
    for (size_t i = 1; i < model->source_count; i++) {
        add_button(faults, "Lose the board", "trip", model->sources[i].group, "");
    }
    add_button(faults, "Drop the utility", "trip", NULL, "utility");
    return faults;
}

static json_t *events_json(const hs_model *model) {
    json_t *events = json_array();
    for (const hs_event *event = model->events; event < model->events + model->event_count; event++) {
        (void)json_array_append_new(events, json_pack("{ss ss so}", "group", hs_group_path(event->group).text,
                                                      "do", hs_verb_names[event->spec->verb], "target",
                                                      hs_json_text(event->spec->target)));
    }
    return events;
}

json_t *hs_lab_scenario_json(const hs_lab_scenario *self) {
    json_t *controls = json_array();
    for (size_t i = 0; i < self->control_count; i++) {
        (void)json_array_append_new(controls, control_json(&self->controls[i]));
    }
    json_t *json = json_object();
    hs_json_set_text(json, "name", self->name);
    hs_json_set_text(json, "title", self->model->scenario->title);
    hs_json_set_number(json, "duration_s", self->model->scenario->duration_s);
    hs_json_set(json, "controls", controls);
    hs_json_set(json, "faults", buttons_json(self->model));
    hs_json_set(json, "events", events_json(self->model));
    return json;
}

enum { LONGEST_TARGET = 200 };
/* A slider's sums leave dust in the last digits, which has no place in a saved scenario. */
enum { FIGURES = 9 };

static const hs_origin FROM_LAB = {.source = HS_FROM_OVERRIDE, .file = "the lab"};

static const hs_lab_control *find_control(const hs_lab_scenario *self, const char *path) {
    for (size_t i = 0; i < self->control_count; i++) {
        if (strcmp(hs_setting_path(self->controls[i].setting).text, path) == 0) {
            return &self->controls[i];
        }
    }
    return NULL;
}

static hs_status move_control(const hs_lab_scenario *self, hs_scenario *scenario, const char *path,
                              const json_t *value, hs_error *error) {
    const hs_lab_control *control = find_control(self, path);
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
    return hs_edit_path(scenario, path, hs_round_figures(number, FIGURES), FROM_LAB, error);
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
    const bool trips = strcmp(verb, "trip") == 0;
    if (!trips && strcmp(verb, "block") != 0) {
        return HS_REFUSE(error, "a fault in the lab is a \"trip\" or a \"block\"");
    }
    if (strlen(target) > LONGEST_TARGET || flow_share < 0 || flow_share > 1) {
        return HS_REFUSE(error, "a fault's target has at most %d letters, and its flow_share is from 0 to 1",
                         LONGEST_TARGET);
    }
    hs_group *event = NULL;
    HS_TRY(hs_edit_add_event(scenario, trips ? HS_DO_TRIP : HS_DO_BLOCK, NULL, FROM_LAB, &event, error));
    HS_TRY(hs_setting_set((hs_setting){event, hs_section_parameter(event->section, "target")}, target,
                          FROM_LAB, error));
    HS_TRY(hs_edit_number(event, "at", hs_round_figures(at_s, FIGURES), FROM_LAB, error));
    return flow_share > 0
               ? hs_edit_number(event, "loss_factor",
                                hs_round_figures(hs_branch_loss_for(flow_share), FIGURES), FROM_LAB, error)
               : HS_OK;
}

/* From the last, so that the paths of the others still hold. */
static hs_status remove_events(const hs_lab_scenario *self, hs_scenario *scenario, const json_t *paths,
                               hs_error *error) {
    size_t removed = 0;
    for (size_t i = self->model->event_count; i-- > 0;) {
        const hs_path path = hs_group_path(self->model->events[i].group);
        bool listed = false;
        for (size_t k = 0; k < json_array_size(paths); k++) {
            const char *text = json_string_value(json_array_get(paths, k));
            listed = listed || (text != NULL && strcmp(text, path.text) == 0);
        }
        removed += listed && hs_spec_remove(scenario->spec, path.text);
    }
    return removed == json_array_size(paths)
               ? HS_OK
               : HS_REFUSE(error, "`without` lists the scenario's own events, each once");
}

hs_status hs_lab_scenario_edit(const hs_lab_scenario *self, json_t *edits, hs_scenario **edited,
                               hs_error *error) {
    HS_TRY(hs_scenario_copy(self->scenario, edited, error));
    json_t *settings = NULL;
    json_t *faults = NULL;
    json_t *without = NULL;
    if (json_unpack(edits, "{s?o s?o s?o s?i !}", "settings", &settings, "faults", &faults, "without",
                    &without, "step", &(int){0}) != 0 ||
        (without != NULL && !json_is_array(without)) || (settings != NULL && !json_is_object(settings)) ||
        (faults != NULL && !json_is_array(faults))) {
        return HS_REFUSE(
            error,
            "edits are an object of `settings`, lists of `faults` and `without`, a `step`, and nothing else");
    }
    if (json_array_size(faults) > HS_LAB_MOST_FAULTS) {
        return HS_REFUSE(error, "the lab takes at most %d faults at a time", HS_LAB_MOST_FAULTS);
    }
    for (void *item = json_object_iter(settings); item != NULL;
         item = json_object_iter_next(settings, item)) {
        HS_TRY(move_control(self, *edited, json_object_iter_key(item), json_object_iter_value(item), error));
    }
    HS_TRY(remove_events(self, *edited, without, error));
    for (size_t i = 0; i < json_array_size(faults); i++) {
        HS_TRY(add_fault(*edited, json_array_get(faults, i), error));
    }
    return HS_OK;
}

static bool can_start(const hs_lab_scenario *self, const hs_lab_control *control, double value) {
    json_auto_t *edits = json_pack("{s{sf}}", "settings", hs_setting_path(control->setting).text, value);
    HS_SCOPED_SCENARIO *edited = NULL;
    HS_SCOPED_SIMULATION *simulation = NULL;
    hs_error error;
    return hs_lab_scenario_edit(self, edits, &edited, &error) == HS_OK &&
           hs_simulation_create(edited, &simulation, &error) == HS_OK;
}

/* By bisection, on the slider's own steps. */
static double farthest_start(const hs_lab_scenario *self, const hs_lab_control *control, double end) {
    double good = hs_setting_number(control->setting);
    if (can_start(self, control, end)) {
        return end;
    }
    for (double bad = end; fabs(bad - good) > 1.5 * control->step;) {
        const double middle = control->step * round((good + bad) / 2 / control->step);
        *(can_start(self, control, middle) ? &good : &bad) = middle;
    }
    return good;
}

void hs_lab_scenario_narrow(hs_lab_scenario *self) {
    for (hs_lab_control *each = self->controls; each < self->controls + self->control_count; each++) {
        if (each->step > 0) {
            each->range = (hs_range){farthest_start(self, each, each->range.low),
                                     farthest_start(self, each, each->range.high)};
        }
    }
}
