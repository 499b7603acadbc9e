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

static bool has_spares(const hs_model *model, const hs_group *group) {
    (void)model;
    return ((const hs_job_spec *)group->values)->spares.count > 0;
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
        if (model->events[i].target.kind == HS_AT_UTILITY || model->events[i].target.kind == HS_AT_BOARD) {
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

static bool has_events(const hs_model *model, const hs_group *group) {
    (void)group;
    return model->event_count > 0;
}

static bool load_may_change(const hs_model *model, const hs_group *group) {
    return has_events(model, group) || has_jobs(model, group) || model->site.weather != NULL;
}

static bool has_rules(const hs_model *model, const hs_group *group) {
    (void)group;
    return model->rule_count > 0;
}

static bool takes_losses(const hs_model *model, const hs_group *group) {
    (void)group;
    return model->electrical.it_W > 0 && model->loop_count > 0;
}

/* All heat to the coolant is the harshest case, unless the air is cooled too. */
static bool may_heat_air(const hs_model *model, const hs_group *group) {
    return hs_group_number(group, "capture", 1) < 1 || model->room.simulated ||
           ((const hs_pod_spec *)group->parent->values)->air_loop != NULL;
}

static bool has_several_nodes(const hs_model *model, const hs_group *group) {
    (void)model;
    return hs_group_number(group, "nodes", 0) > 1;
}

static bool has_fellows(const hs_model *model, const hs_group *group) {
    return has_events(model, group) &&
           (hs_group_number(group, "count", 1) > 1 || hs_group_count(group->parent, group->slot->key) > 1);
}

static bool goes_by_lift(const hs_model *model, const hs_group *group) {
    (void)model;
    return !hs_group_has(group, "capacity_curve") && !hs_group_has(group, "capacity_table");
}

static bool is_air_cooled(const hs_model *model, const hs_group *group) {
    (void)model;
    return ((const hs_chiller_spec *)group->values)->condenser == HS_AIR_COOLED;
}

static bool has_variable_flow(const hs_model *model, const hs_group *group) {
    return !has_primary_pumps(model, group);
}

static bool has_a_valve(const hs_model *model, const hs_group *group) {
    (void)model;
    const hs_tank_spec *tank = group->values;
    return tank->volume_m3 > 0 && tank->placement == HS_TANK_PARALLEL;
}

static bool needs_backup(const hs_model *model, const hs_group *group) {
    return loses_utility(model, group) && (group->section != &hs_tank_section || has_a_valve(model, group));
}

static bool has_backup(const hs_model *model, const hs_group *group) {
    return has_events(model, group) && hs_group_has(group, "backup");
}

static bool waits_for_generator(const hs_model *model, const hs_group *group) {
    return loses_utility(model, group) && hs_group_number(group, "feed", 0) == HS_FEED_GENERATOR;
}

static bool is_stratified(const hs_model *model, const hs_group *group) {
    (void)model;
    const hs_tank_spec *tank = group->values;
    return tank->volume_m3 > 0 && !tank->mixed;
}

static bool holds_cold(const hs_model *model, const hs_group *group) {
    (void)model;
    const hs_tank_spec *tank = group->values;
    return tank->volume_m3 > 0 && tank->placement != HS_TANK_IN_RETURN;
}

static bool has_gain(const hs_model *model, const hs_group *group) {
    (void)model;
    return hs_has_controller(group);
}

static bool feeds_controller(const hs_model *model, const hs_group *sensor, bool of_temperature) {
    bool found = false;
    for (const hs_controller *controller = model->controllers;
         controller < model->controllers + model->controller_count; controller++) {
        const hs_group *owner = controller->drives <= HS_DRIVES_CDU_PUMPS
                                    ? model->circuits[controller->owner].kind->group
                                    : model->loops[controller->owner].group;
        found = found || (owner == sensor->parent && hs_holds_temperature(controller) == of_temperature);
    }
    return found;
}

static bool controls_temperature(const hs_model *model, const hs_group *group) {
    return feeds_controller(model, group, true);
}

static bool controls_flow(const hs_model *model, const hs_group *group) {
    return feeds_controller(model, group, false);
}

static bool has_equal_percentage_trim(const hs_model *model, const hs_group *group) {
    (void)model;
    return ((const hs_valve_spec *)group->values)->characteristic == HS_TRIM_EQUAL_PERCENTAGE;
}

/* The first row that matches a setting says when it matters: under a condition, or while another setting of
   its group is above zero. A key matches every key that starts with it, and no section matches any. */
// clang-format off
static const struct {
    const char *section;
    const char *key;
    condition *holds;
    const char *switched_by;
} relevance[] = {
    {NULL, "feed", .holds = needs_backup},
    {NULL, "scan", .holds = has_gain},
    {NULL, "flow_lag", .holds = controls_flow},
    {NULL, "dead_time", .holds = controls_temperature},
    {"loop sensor", "lag", .holds = controls_temperature},
    {"valve", "characteristic", .holds = has_gain},
    {"valve", "authority", .switched_by = "characteristic"},
    {"valve", "rangeability", .holds = has_equal_percentage_trim},
    {"pod", "branch_volume", .switched_by = "distance"},
    {"chiller", "start_delay", .holds = load_may_change},
    {"chiller", "restart_limit", .holds = has_events},
    {"chiller", "max_flow", .holds = has_variable_flow},
    {"tank", "efficiency", .holds = is_stratified},
    {"tank", "diffuser_", .holds = is_stratified},
    {"tank", "charge", .holds = holds_cold},
    {"site", "dry_bulb", .holds = has_loops},
    {"site", "", .holds = has_coolers},
    {"power", "outage_", .switched_by = "outage_rate"},
    {"power", "sag_", .switched_by = "sag_rate"},
    {"power", "ups_capacity", .switched_by = "ups_no_load_loss"},
    {"power", "ups_efficiency", .holds = takes_losses},
    {"power", "ups_no_load_loss", .holds = takes_losses},
    {"power", "distribution_loss", .holds = takes_losses},
    {"power", "fixed_load", .holds = takes_losses},
    {"power", "", .holds = loses_utility},
    {NULL, "transfer", .holds = has_backup},
    {NULL, "load_step", .holds = waits_for_generator},
    {"filter", "loading", .switched_by = "drop"},
    {"sensor", "noise", .holds = has_rules},
    {"sensor", "flow_noise", .holds = has_rules},
    {"rack", "capture", .holds = may_heat_air},
    {"rack", "manifold_loss", .holds = has_several_nodes},
    {"rack", "loss_spread", .holds = has_several_nodes},
    {"CDU pump", "start_failure", .switched_by = "standby"},
    {"loop pump", "start_failure", .switched_by = "standby"},
    {"dry cooler", "restart", .holds = has_events},
    {"tower", "restart", .holds = has_events},
    {"air handler", "restart", .holds = has_events},
    {"chiller", "derating", .holds = goes_by_lift},
    {"chiller", "recirculation", .holds = is_air_cooled},
    {"chiller", "stagger", .holds = has_fellows},
    {"chiller", "restart_failure", .holds = has_events},
    {"chiller", "min_flow", .holds = has_variable_flow},
    {"tank", "valve_time", .holds = has_a_valve},
    {"tank", "", .switched_by = "volume"},
    {"require", "rise_window", .switched_by = "rise_rate"},
    {"room", "dew_point", .holds = has_pods},
    {"room", "temperature", .holds = has_room_air},
    {"room", "air_rise", .holds = has_room_air},
    {"room", "", .holds = simulates_room},
    {"cdu", "fan_power", .switched_by = "fan_power"},
    {"CDU pump", "changeover", .switched_by = "standby"},
    {"CDU pump", "delta_t", .holds = holds_delta_t},
    {"gpu", "idle_power", .holds = has_jobs},
    {"gpu", "min_power_limit", .holds = has_jobs},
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
    {"job", "replace_time", .holds = has_spares},
    {"job", "step", .holds = follows_pattern},
    {"job", "compute_fraction", .holds = follows_pattern},
    {"job", "checkpoint_", .switched_by = "checkpoint_every"},
    {"job", "evaluation_", .switched_by = "evaluation_every"},
};
// clang-format on

static bool matters(const hs_model *model, hs_setting setting) {
    const hs_section *section = setting.group->section;
    for (size_t i = 0; i < HS_COUNT_OF(relevance); i++) {
        if ((relevance[i].section != NULL && strcmp(relevance[i].section, section->name) != 0) ||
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
    return origin->source < HS_FROM_FILE &&
           (hs_setting_has_value(setting) || setting.parameter->typical != NULL) &&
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

double hs_setting_typical(hs_setting setting) {
    const hs_parameter *parameter = setting.parameter;
    double value = NAN;
    hs_error impossible; /* a test reads every typical value */
    if (parameter->typical != NULL && hs_setting_origin(setting)->source < HS_FROM_PRESET) {
        (void)hs_quantity_parse(parameter->typical_of != NULL ? HS_PLAIN : parameter->quantity,
                                parameter->typical, &value, &impossible);
    }
    value *= parameter->typical_of != NULL ? hs_group_number(setting.group, parameter->typical_of, NAN) : 1;
    return hs_setting_has_value(setting) && value == hs_setting_number(setting) ? NAN : value;
}

bool hs_setting_is_auto_sized(hs_setting setting) {
    const hs_origin *origin = hs_setting_origin(setting);
    return origin->source == HS_FROM_AUTOMATIC && setting.parameter->size && origin->basis == HS_DERIVED;
}
