#include "lab/scenario.h"

#include <string.h>

#include "base/numeric.h"
#include "io/json/json.h"

/* A slider runs from `low` to `high`, widened to take in the scenario's own value. */
typedef struct {
    const char *section;
    const char *key;
    const char *label;
    enum { FIXED, TIMES_OWN, AROUND_OWN, TIMES_DURATION, WORDS } reach;
    double low;
    double high;
} offer;

static const offer OFFERS[] = {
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

static hs_control control_for(const hs_bench *bench, hs_setting setting, const offer *offered) {
    hs_control control = {.setting = setting, .label = offered->label};
    if (offered->reach == WORDS) {
        return control;
    }
    const double own = hs_setting_number(setting);
    const double offset = offered->reach == AROUND_OWN ? own : 0;
    const double plain_scale = offered->reach == TIMES_DURATION ? bench->model->scenario->duration_s : 1;
    const double scale = offered->reach == TIMES_OWN ? own : plain_scale;
    const double low = hs_min(offset + scale * offered->low, own);
    const double high = hs_max(offset + scale * offered->high, own);
    if (high > low) {
        const hs_range allowed = setting.parameter->allowed;
        control.step = setting.parameter->type == HS_TYPE_COUNT ? 1 : round_step(high - low);
        control.range = (hs_range){hs_max(floor(low / control.step + 1e-9) * control.step, allowed.low),
                                   hs_min(ceil(high / control.step - 1e-9) * control.step, allowed.high)};
    }
    return control;
}

static bool is_offered(const hs_bench *bench, const hs_group *group, const offer *offered) {
    const bool from_weather = bench->model->site.weather != NULL && group->values == bench->model->site.spec;
    return !from_weather && strcmp(group->section->name, offered->section) == 0;
}

static void list_controls(hs_bench *bench, hs_group *group) {
    for (const offer *offered = OFFERS; offered < OFFERS + HS_COUNT_OF(OFFERS); offered++) {
        const hs_setting setting = {group, hs_section_parameter(group->section, offered->key)};
        if (!is_offered(bench, group, offered) || !hs_setting_has_value(setting)) {
            continue;
        }
        const hs_control control = control_for(bench, setting, offered);
        if ((offered->reach == WORDS || control.step > 0) && bench->control_count < HS_BENCH_MOST_CONTROLS) {
            bench->controls[bench->control_count++] = control;
        }
    }
}

hs_status hs_bench_open(hs_bench *bench, const char *name, hs_scenario *scenario, hs_error *error) {
    *bench = (hs_bench){.name = name, .scenario = scenario};
    HS_TRY(hs_scenario_compile(scenario, &bench->model, error));
    for (hs_group *group = bench->model->spec->root; group != NULL; group = hs_group_walk(group)) {
        list_controls(bench, group);
    }
    return HS_OK;
}

void hs_bench_close(hs_bench *bench) {
    hs_model_free(bench->model);
    hs_scenario_free(bench->scenario);
    *bench = (hs_bench){0};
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

static json_t *control_json(const hs_control *control) {
    const hs_parameter *parameter = control->setting.parameter;
    json_t *json = json_object();
    hs_json_set_text(json, "path", hs_setting_path(control->setting).text);
    hs_json_set_text(json, "group", hs_group_path(top_group(control->setting.group)).text);
    hs_json_set_text(json, "label", control->label);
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
    add_button(faults, "Drop the utility", "trip", NULL, "utility");
    return faults;
}

json_t *hs_bench_json(const hs_bench *bench) {
    json_t *controls = json_array();
    for (size_t i = 0; i < bench->control_count; i++) {
        (void)json_array_append_new(controls, control_json(&bench->controls[i]));
    }
    json_t *json = json_object();
    hs_json_set_text(json, "name", bench->name);
    hs_json_set_text(json, "title", bench->model->scenario->title);
    hs_json_set_number(json, "duration_s", bench->model->scenario->duration_s);
    hs_json_set(json, "controls", controls);
    hs_json_set(json, "faults", buttons_json(bench->model));
    return json;
}
