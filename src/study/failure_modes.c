#include "study/failure_modes.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "base/random.h"
#include "model/cluster/labels.h"
#include "model/equipment.h"
#include "model/signatures.h"
#include "study/edit.h"

static const hs_verb FAILURES[] = {HS_DO_TRIP, HS_DO_STICK, HS_DO_SILENCE, HS_DO_FAIL_TRANSFER};

/* ---- Likeness ---- */

static bool names(const hs_target *target, const hs_equipment *row) {
    return target->kind == row->kind && hs_target_is_of(target, row->owner) &&
           hs_target_names(target, row->at);
}

static bool is_out(const hs_model *model, size_t unit) {
    bool out = false;
    for (size_t i = 0; i < model->outage_count; i++) {
        out = out || names(&model->outages[i].target, &model->units[unit]);
    }
    return out || (model->units[unit].parent != HS_NONE && is_out(model, model->units[unit].parent));
}

/* Its random draws go by its index, and a chiller's own tank ties the two together. */
static bool is_like_no_other(const hs_model *model, const hs_equipment *row) {
    bool tied = false;
    for (const hs_tank *tank = model->tanks; tank < model->tanks + model->tank_count; tank++) {
        tied = tied || (tank->chiller != HS_NONE && tank->loop == row->owner &&
                        (row->kind == HS_AT_CHILLER || row->kind == HS_AT_TANK));
    }
    return tied || row->kind == HS_AT_RACK || hs_group_number(row->group, "start_failure", 0) > 0 ||
           hs_group_number(row->group, "restart_failure", 0) > 0;
}

/* Sums up its settings, its wiring and all that is aimed at it. */
static uint64_t own_signature(const hs_model *model, size_t unit) {
    const hs_equipment *row = &model->units[unit];
    uint64_t signature = hs_key_text(row->kind, hs_group_path(row->group).text);
    signature = hs_key(hs_key(signature, row->wiring.source), row->wiring.backup);
    for (size_t i = 0; i < model->event_count; i++) {
        signature = hs_key(signature, names(&model->events[i].target, row));
    }
    for (size_t i = 0; i < model->outage_count; i++) {
        signature = hs_key(signature, names(&model->outages[i].target, row));
    }
    return is_like_no_other(model, row) ? hs_key(signature, unit) : signature;
}

/* A unit that is restored takes its old place in the order again. */
static bool order_shows(const hs_model *model, hs_onset onset) {
    bool restores = false;
    for (size_t i = 0; i < model->event_count; i++) {
        restores = restores || model->events[i].spec->verb == HS_DO_RESTORE;
    }
    return restores || onset == HS_DURING_RUN;
}

/* The first of its fellows that could take its place. One that is called in order can be exchanged only with
   those that stand next to it. */
static size_t first_twin(const hs_model *model, const uint64_t *signatures, size_t unit, bool order_shown) {
    const hs_equipment *row = &model->units[unit];
    const bool in_order = hs_describe(row->kind)->called_in_order;
    size_t twin = unit;
    for (size_t i = unit - 1; row->kind != HS_AT_RACK && i > row->parent && !(in_order && order_shown); i--) {
        if (model->units[i].parent == row->parent && signatures[i] == signatures[unit]) {
            twin = i;
        } else if (in_order) {
            break;
        }
    }
    return twin;
}

/* A key for each row, which rows that are alike share. `signatures` is room to work in. */
static void key_rows(const hs_model *model, hs_onset onset, uint64_t *signatures, uint64_t *keys) {
    for (size_t unit = model->unit_count; unit-- > 0;) { /* parts follow their whole */
        const size_t parent = model->units[unit].parent;
        signatures[unit] = hs_key(signatures[unit], own_signature(model, unit));
        if (parent != HS_NONE) {
            signatures[parent] = hs_key(signatures[parent], signatures[unit]);
        }
    }
    const bool order_shown = order_shows(model, onset);
    for (size_t unit = 0; unit < model->unit_count; unit++) {
        const size_t parent = model->units[unit].parent;
        keys[unit] = parent == HS_NONE
                         ? hs_key('u', unit)
                         : hs_key(keys[parent], first_twin(model, signatures, unit, order_shown) - parent);
    }
}

/* A pod with in-rack CDUs is several circuits, which may be of different classes. */
static uint64_t pod_key(const hs_model *model, const hs_equipment *row, size_t pod_index) {
    const hs_pod_kind *pod = &model->pod_kinds[row->owner];
    uint64_t key = 0;
    for (size_t i = 0; i < pod->circuits; i++) {
        key = hs_key(key, model->circuit_of[pod->first_circuit + pod_index * pod->circuits + i]);
    }
    return key;
}

/* ---- The list ---- */

typedef struct {
    const hs_model *model;
    const uint64_t *row_keys;
    hs_verb verb;
    hs_arena *arena;
    hs_failure_mode *items; /* NULL while they are only counted */
    uint64_t *keys;
    size_t count;
    bool short_of_memory;
} census;

static bool can_fail(const hs_model *model, const hs_equipment *row, hs_verb verb) {
    const bool listed = verb == HS_DO_FAIL_TRANSFER ? row->draws_power : hs_describe(row->kind)->fails;
    return listed && !row->absent && hs_kind_takes(row->kind, verb) &&
           hs_equipment_idleness(model, row, verb) == NULL;
}

static void count_in(void *context, size_t unit, const size_t at[HS_LEVELS]) {
    census *self = context;
    const hs_model *model = self->model;
    const hs_equipment *row = &model->units[unit];
    if (!can_fail(model, row, self->verb)) {
        return;
    }
    if (self->items != NULL) {
        const char *target = hs_arena_text(self->arena, hs_equipment_target(model, unit, at).text);
        self->short_of_memory = self->short_of_memory || target == NULL;
        self->items[self->count] = (hs_failure_mode){target, self->verb, unit, is_out(model, unit), 0};
        self->keys[self->count] =
            hs_key(hs_key(self->row_keys[unit], self->verb),
                   hs_kind_is_within(row->kind, HS_AT_POD) ? pod_key(model, row, at[HS_POD_LEVEL]) : 0);
    }
    self->count++;
}

static void take_census(census *self) {
    self->count = 0;
    for (size_t i = 0; i < HS_COUNT_OF(FAILURES); i++) {
        self->verb = FAILURES[i];
        hs_each_physical_unit(self->model, count_in, self);
    }
}

hs_status hs_failure_modes_list(const hs_model *model, hs_onset onset, hs_arena *arena,
                                hs_failure_modes *modes, hs_error *error) {
    HS_SCOPED(hs_arena_free) hs_arena scratch = {0};
    uint64_t *signatures = HS_NEW(&scratch, uint64_t, model->unit_count);
    uint64_t *row_keys = HS_NEW(&scratch, uint64_t, model->unit_count);
    census self = {.model = model, .row_keys = row_keys, .arena = arena};
    take_census(&self);
    self.items = HS_NEW(arena, hs_failure_mode, self.count);
    self.keys = HS_NEW(&scratch, uint64_t, self.count);
    uint32_t *class_of = HS_NEW(&scratch, uint32_t, self.count);
    size_t *firsts = HS_NEW(&scratch, size_t, self.count);
    if (signatures == NULL || row_keys == NULL || self.items == NULL || self.keys == NULL ||
        class_of == NULL || firsts == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    key_rows(model, onset, signatures, row_keys);
    take_census(&self);
    if (self.short_of_memory ||
        (self.count > 0 && hs_signatures_classify(&scratch, self.keys, self.count, class_of) == 0)) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0, classes = 0; i < self.count; i++) {
        if (class_of[i] == classes) {
            firsts[classes++] = i;
        }
        self.items[i].first_alike = firsts[class_of[i]];
    }
    *modes = (hs_failure_modes){self.count, self.items};
    return HS_OK;
}

void hs_failure_mode_name(const hs_model *model, const hs_failure_mode *mode, hs_text *text) {
    HS_SCOPED(hs_arena_free) hs_arena scratch = {0};
    hs_event event = {.spec = &(hs_event_spec){.target = ""}}; /* so that the label has no part */
    hs_text label = {0};
    if (model->names.alias_count > 0 &&
        hs_target_parse(model, &scratch, mode->target, &event.target, &(hs_error){0}) == HS_OK) {
        hs_label_event(model, &event, &label);
    }
    hs_text_add(text, "%s%s%s", mode->target, label.length > 0 ? " at " : "",
                label.length > 0 ? label.data : "");
    free(label.data);
    if (mode->verb != HS_DO_TRIP) {
        hs_text_add(text, " (%s)", hs_verb_names[mode->verb]);
    }
}

hs_status hs_failure_mode_schedule(const hs_failure_mode *mode, double at_s, hs_scenario *scenario,
                                   hs_error *error) {
    const hs_origin origin = {.source = HS_FROM_OVERRIDE, .file = "failure", .line = 1};
    hs_group *event = NULL;
    HS_TRY(hs_edit_add_event(scenario, mode->verb, mode->target, origin, &event, error));
    return hs_edit_number(event, "at", at_s, origin, error);
}

hs_status hs_failure_mode_take_out(const hs_failure_mode *mode, hs_scenario *scenario, hs_error *error) {
    hs_setting setting;
    HS_TRY(
        hs_group_setting(scenario->spec->root, "out_of_service", HS_SET_BY("maintenance"), &setting, error));
    const hs_texts already = ((const hs_scenario_spec *)scenario->spec->root->values)->out_of_service;
    hs_text list = {0};
    for (size_t i = 0; i <= already.count; i++) {
        hs_text_add(&list, "%s", i == 0 ? "(" : ", ");
        hs_text_add_quoted(&list, i < already.count ? already.items[i] : mode->target);
    }
    hs_text_add(&list, ")");
    const hs_status status = list.cut ? HS_OUT_OF_MEMORY(error)
                                      : hs_setting_set(setting, list.data, HS_SET_BY("maintenance"), error);
    free(list.data);
    return status;
}
