#include "study/year/changes.h"

#include <string.h>

#include "base/calendar.h"
#include "base/numeric.h"
#include "study/year/scenario.h"

typedef struct {
    hs_scenario *scenario;
    const hs_model *model;
    const hs_levers_spec *sizes;
    const hs_change *change;
    bool applies;
    hs_error *error;
} editor;

/* Each is called with every group in turn, with its twin in the model, whose automatic values are filled in.
 */
typedef hs_status edit_function(editor *self, hs_group *group, const hs_group *resolved);

static bool is_a(const hs_group *group, const char *key) {
    return group->slot != NULL && strcmp(group->slot->key, key) == 0;
}

static hs_setting setting_of(hs_group *group, const char *key) {
    return (hs_setting){group, hs_section_parameter(group->section, key)};
}

static hs_status put(editor *self, hs_group *group, const char *key, double value) {
    self->applies = true;
    return hs_edit_number(group, key, value, HS_YEAR_ORIGIN, self->error);
}

/* One that is not given follows by itself. */
static hs_status warm_if_given(editor *self, hs_group *group, const char *key) {
    return group != NULL && hs_group_has(group, key)
               ? put(self, group, key, hs_setting_number(setting_of(group, key)) + self->sizes->supply_K)
               : HS_OK;
}

static void resize_pumps(hs_group *pod) {
    HS_EACH_CHILD (cdu, pod, "cdu") {
        hs_group *pump = hs_group_child(cdu, "pump");
        for (size_t i = 0; i < pump->section->parameter_count; i++) {
            if (pump->origins[i].source == HS_FROM_AUTOMATIC) {
                hs_setting_reset((hs_setting){pump, &pump->section->parameters[i]});
            }
        }
    }
}

static hs_status warm_pod(editor *self, hs_group *pod, const hs_group *resolved) {
    const hs_cdu_spec *cdu_spec = hs_group_child(resolved, "cdu")->values;
    HS_EACH_CHILD (cdu, pod, "cdu") {
        HS_TRY(warm_if_given(self, cdu, "supply"));
    }
    HS_EACH_CHILD (rack, pod, "rack") {
        const hs_rack_spec *spec = rack->values;
        const double needed_m3_s = hs_rack_table_flow_m3_s(spec, cdu_spec->supply_C + self->sizes->supply_K);
        if (needed_m3_s > spec->flow_m3_s) {
            HS_TRY(put(self, rack, "flow", needed_m3_s));
            resize_pumps(pod);
        }
    }
    return HS_OK;
}

static hs_status warm_supply(editor *self, hs_group *group, const hs_group *resolved) {
    if (is_a(group, "pods")) {
        const char *loop = ((const hs_pod_spec *)resolved->values)->loop;
        return loop != NULL && strcmp(loop, self->change->loop) == 0 ? warm_pod(self, group, resolved)
                                                                     : HS_OK;
    }
    if (!is_a(group, "loops") || strcmp(group->name, self->change->loop) != 0) {
        return HS_OK;
    }
    HS_TRY(warm_if_given(self, group, "supply"));
    HS_TRY(warm_if_given(self, group, "limit"));
    HS_TRY(warm_if_given(self, hs_group_child(group, "reset"), "highest"));
    return warm_if_given(self, hs_group_child(group, "tank"), "charge_temperature");
}

static hs_status capture_more(editor *self, hs_group *group, const hs_group *resolved) {
    const hs_rack_spec *spec = resolved->values;
    if (!is_a(group, "rack") || spec->capture >= 1 || spec->capture <= 0) {
        return HS_OK;
    }
    HS_TRY(put(self, group, "power", spec->power_W));
    return put(self, group, "capture", hs_min(spec->capture + self->sizes->capture, 1));
}

static hs_status run_ups_in_eco_mode(editor *self, hs_group *group, const hs_group *resolved) {
    const hs_power_spec *spec = resolved->values;
    return is_a(group, "power") && spec->ups_efficiency < self->sizes->ups_efficiency
               ? put(self, group, "ups_efficiency", self->sizes->ups_efficiency)
               : HS_OK;
}

/* More coil or fill, with the same fans and the same air. */
static hs_status approach_closer(editor *self, hs_group *group, const hs_group *resolved) {
    if ((!is_a(group, "dry_cooler") && !is_a(group, "tower")) || hs_group_count(group, "rating") > 0) {
        return HS_OK;
    }
    const hs_cooler_spec *spec = resolved->values;
    HS_TRY(is_a(group, "dry_cooler") ? put(self, group, "air_rise", spec->air_rise_K) : HS_OK);
    hs_setting_reset(setting_of(group, "leaving"));
    return put(self, group, "approach",
               hs_max(spec->approach_K - self->sizes->approach_K, spec->approach_K / 2));
}

static hs_status cap_power(editor *self, hs_group *group, const hs_group *resolved) {
    const hs_job_spec *spec = resolved->values;
    return is_a(group, "jobs") && spec->kind == HS_TRAINING && spec->trace == NULL &&
                   !(spec->power_cap <= self->sizes->power_cap)
               ? put(self, group, "power_cap", self->sizes->power_cap)
               : HS_OK;
}

static bool has_schedule(const hs_model *model, const hs_group *resolved) {
    for (const hs_event *event = model->events; event < model->events + model->event_count; event++) {
        if (event->target.kind == HS_AT_SETTING && model->inputs[event->target.owner].group == resolved &&
            strcmp(model->inputs[event->target.owner].parameter->key, "load") == 0) {
            return true;
        }
    }
    return false;
}

/* A load that follows a schedule already is left to it. */
static hs_status pause_daily(editor *self, hs_group *group, const hs_group *resolved) {
    const bool can_wait =
        is_a(group, "jobs") || is_a(group, "loops") || (is_a(group, "gpu") && self->model->job_count == 0);
    if (!can_wait || has_schedule(self->model, resolved)) {
        return HS_OK;
    }
    const hs_setting load = setting_of(group, "load");
    const double kept = hs_setting_number(load) * (1 - self->sizes->deferrable);
    if (hs_setting_number(load) <= 0) {
        return HS_OK;
    }
    const hs_origin origin = {.source = HS_FROM_OVERRIDE, .file = "year", .line = 1};
    hs_group *event = NULL;
    HS_TRY(hs_edit_add_event(self->scenario, HS_DO_SET, hs_setting_path(load).text, origin, &event,
                             self->error));
    HS_TRY(put(self, event, "every", HS_DAY_S));
    HS_TRY(put(self, event, "at", self->change->pause_at_s));
    HS_TRY(put(self, event, "for", HS_HOUR_S * (double)self->sizes->deferred_hours));
    return hs_edit_text(event, "value", hs_show_exactly(load.parameter->quantity, kept).text, origin,
                        self->error);
}

hs_status hs_change_make(hs_scenario *scenario, const hs_model *model, const hs_levers_spec *sizes,
                         const hs_change *change, bool *applies, hs_error *error) {
    static edit_function *const edits[HS_CHANGE_KINDS] = {
        [HS_WARMER_SUPPLY] = warm_supply,   [HS_MORE_CAPTURE] = capture_more,
        [HS_ECO_UPS] = run_ups_in_eco_mode, [HS_CLOSER_APPROACH] = approach_closer,
        [HS_POWER_CAP] = cap_power,         [HS_PAUSE_WHEN_HOT] = pause_daily,
        [HS_PAUSE_WHEN_COOL] = pause_daily};
    editor self = {scenario, model, sizes, change, false, error};
    hs_group *group = scenario->spec->root;
    for (const hs_group *resolved = model->spec->root; resolved != NULL; resolved = hs_group_walk(resolved)) {
        HS_TRY(edits[change->kind](&self, group, resolved));
        group = hs_group_walk(group);
    }
    *applies = self.applies;
    return HS_OK;
}
