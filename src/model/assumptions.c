#include "model/assumptions.h"

#include <string.h>

#include "base/numeric.h"

typedef bool condition(const hs_model *model, const hs_group *group);

static bool has_pods(const hs_model *model, const hs_group *group) {
    (void)group;
    return model->pod_kind_count > 0;
}

static bool has_jobs(const hs_model *model, const hs_group *group) {
    (void)group;
    return model->job_count > 0;
}

static bool has_loops(const hs_model *model, const hs_group *group) {
    (void)group;
    return model->loop_count > 0;
}

static bool has_coolers(const hs_model *model, const hs_group *group) {
    (void)group;
    for (size_t i = 0; i < model->stage_count; i++) {
        const hs_rejection *rejection = model->stages[i].rejection;
        if (rejection != NULL && (rejection->sink == HS_TO_DRY_AIR || rejection->sink == HS_TO_WET_AIR)) {
            return true;
        }
    }
    return false;
}

static bool has_room_air(const hs_model *model, const hs_group *group) {
    (void)group;
    bool to_air = false;
    for (size_t i = 0; i < model->pod_kind_count; i++) {
        to_air = to_air || model->pod_kinds[i].to_air;
    }
    return to_air || model->room.simulated;
}

static bool simulates_room(const hs_model *model, const hs_group *group) {
    (void)group;
    return model->room.simulated;
}

static bool loses_utility(const hs_model *model, const hs_group *group) {
    (void)group;
    for (size_t i = 0; i < model->event_count; i++) {
        if (model->events[i].target.kind == HS_AT_UTILITY) {
            return true;
        }
    }
    return false;
}

static bool serves_chillers(const hs_model *model, const hs_group *group) {
    (void)model;
    return hs_group_child(group->parent, "chiller") != NULL;
}

static bool has_primary_pumps(const hs_model *model, const hs_group *group) {
    (void)model;
    return ((const hs_loop_spec *)group->parent->values)->pumping == HS_PRIMARY_SECONDARY;
}

static bool holds_pressure(const hs_model *model, const hs_group *group) {
    (void)model;
    return ((const hs_pump_spec *)group->values)->control == HS_HOLD_PRESSURE;
}

static bool holds_delta_t(const hs_model *model, const hs_group *group) {
    (void)model;
    return ((const hs_pump_spec *)group->values)->control == HS_HOLD_DELTA_T;
}

static bool follows_pattern(const hs_model *model, const hs_group *group) {
    (void)model;
    return !hs_group_has(group, "trace");
}

/* The first row that matches a setting says when it matters: under a condition, or while another setting of
   its group is above zero. A key matches every key that starts with it. */
// clang-format off
static const struct {
    const char *section;
    const char *key;
    condition *holds;
    const char *switched_by;
} relevance[] = {
    {"site", "dry_bulb", .holds = has_loops},
    {"site", "", .holds = has_coolers},
    {"power", "ups_capacity", .switched_by = "ups_no_load_loss"},
    {"power", "", .holds = loses_utility},
    {"require", "rise_window", .switched_by = "rise_rate"},
    {"room", "dew_point", .holds = has_pods},
    {"room", "temperature", .holds = has_room_air},
    {"room", "air_rise", .holds = has_room_air},
    {"room", "", .holds = simulates_room},
    {"cdu", "fan_power", .switched_by = "fan_power"},
    {"CDU pump", "changeover", .switched_by = "standby"},
    {"CDU pump", "delta_t", .holds = holds_delta_t},
    {"gpu", "idle_power", .holds = has_jobs},
    {"gpu", "leakage_from", .switched_by = "leakage"},
    {"loop pump", "changeover", .switched_by = "standby"},
    {"loop pump", "held_pressure", .holds = holds_pressure},
    {"loop pump", "min_flow", .holds = holds_pressure},
    {"dry cooler", "adiabatic_above", .switched_by = "adiabatic"},
    {"dry cooler", "cycles", .switched_by = "adiabatic"},
    {"chiller", "rapid_within", .switched_by = "rapid_restart"},
    {"chiller", "low_flow_delay", .switched_by = "min_flow"},
    {"chiller", "primary_head", .holds = has_primary_pumps},
    {"staging", "", .holds = serves_chillers},
    {"job", "step", .holds = follows_pattern},
    {"job", "compute_fraction", .holds = follows_pattern},
    {"job", "checkpoint_", .switched_by = "checkpoint_every"},
    {"job", "evaluation_", .switched_by = "evaluation_every"},
};
// clang-format on

static bool matters(const hs_model *model, hs_setting setting) {
    const hs_section *section = setting.group->section;
    for (size_t i = 0; i < HS_COUNT_OF(relevance); i++) {
        if (strcmp(relevance[i].section, section->name) != 0 ||
            strncmp(relevance[i].key, setting.parameter->key, strlen(relevance[i].key)) != 0) {
            continue;
        }
        if (relevance[i].holds != NULL) {
            return relevance[i].holds(model, setting.group);
        }
        return hs_group_number(setting.group, relevance[i].switched_by, 0) > 0;
    }
    return true;
}

static bool is_assumption(const hs_model *model, hs_assumption_scope scope, hs_setting setting) {
    const hs_origin *origin = hs_setting_origin(setting);
    return origin->source < HS_FROM_FILE && hs_setting_has_value(setting) &&
           (scope == HS_ALL_ASSUMPTIONS || (origin->basis != HS_NEUTRAL && matters(model, setting)));
}

bool hs_assumption_next(const hs_model *model, hs_assumption_scope scope, hs_setting *setting) {
    hs_group *group = setting->group != NULL ? setting->group : model->spec->root;
    size_t index = setting->group != NULL ? (size_t)(setting->parameter - group->section->parameters) + 1 : 0;
    for (; group != NULL; group = hs_group_walk(group), index = 0) {
        for (; index < group->section->parameter_count; index++) {
            *setting = (hs_setting){group, &group->section->parameters[index]};
            if (is_assumption(model, scope, *setting)) {
                return true;
            }
        }
    }
    return false;
}

bool hs_setting_is_auto_sized(hs_setting setting) {
    const hs_origin *origin = hs_setting_origin(setting);
    return origin->source == HS_FROM_AUTOMATIC && setting.parameter->size && origin->basis == HS_DERIVED;
}
