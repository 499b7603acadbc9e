/* Which equipment and sources are in use, with warnings of what a scenario says to no effect. */
#include "base/numeric.h"
#include "model/compile.h"
#include "model/equipment.h"
#include "model/wiring.h"

/* With no boards, a loop stands for the IT load whether or not it has any of its own. */
static bool is_it_load(const hs_model *model, const hs_equipment *row) {
    if (row->kind != HS_AT_LOOP) {
        return row->kind == HS_AT_RACK && model->racks[row->index].kind->spec->powered;
    }
    const hs_loop *loop = &model->loops[row->owner];
    bool loaded = model->source_count == 1 || loop->spec->load_W > 0;
    for (const hs_event *event = model->events; event < model->events + model->event_count; event++) {
        loaded = loaded || (!loop->is_plant && event->target.kind == HS_AT_SETTING &&
                            event->target.owner == loop->load);
    }
    for (size_t i = 0; i < model->drive_count; i++) {
        loaded = loaded || (!loop->is_plant && model->drives[i].input == loop->load);
    }
    return loaded;
}

/* A loop is wired for its plain load, and a tank for its valve. */
static bool draws_power(const hs_model *model, const hs_equipment *row) {
    if (row->absent || hs_wiring_spec_of(row->group) == NULL) {
        return false;
    }
    if (row->kind == HS_AT_TANK) {
        return model->tanks[row->index].spec->placement == HS_TANK_PARALLEL;
    }
    return row->is_it_load || (row->kind != HS_AT_LOOP && row->kind != HS_AT_RACK);
}

static void mark_used(hs_model *model, size_t source) {
    for (; source != HS_NONE; source = model->sources[source].fed_from) {
        model->sources[source].used = true;
    }
}

static void survey_sources(hs_model *model) {
    const hs_group *named = NULL;
    for (const hs_equipment *row = model->units;
         model->source_count > 1 && row < model->units + model->unit_count; row++) {
        if (!row->draws_power) {
            continue;
        }
        mark_used(model, row->wiring.source);
        mark_used(model, row->wiring.backup);
        if (row->wiring.source == 0 && row->group != named) {
            named = row->group;
            hs_notes_add(
                &model->warnings,
                "%s names no `board`, so it is on the site's own source, and no board's failure reaches it",
                hs_group_path(named).text);
        }
    }
    for (const hs_power_source *source = model->sources; source < model->sources + model->source_count;
         source++) {
        const bool supplied = source->used && source->fed_from == HS_NONE;
        model->units[source->board].absent = source == model->sources || !source->used;
        model->units[source->utility].absent = model->units[source->generator].absent = !supplied;
        model->units[source->ups].absent = !source->used;
        if (source > model->sources && !source->used) {
            hs_notes_add(&model->warnings, "%s: nothing is on this board",
                         hs_group_where(source->group, NULL).text);
        }
    }
}

static bool is_aimed_at(const hs_target *target, const hs_equipment *row) {
    return hs_target_is_of(target, row->owner) && hs_target_names(target, row->at);
}

/* A study takes each unit out in turn, so only what the scenario itself says is doubted. */
static bool stays_out(const hs_model *model, const hs_equipment *row) {
    hs_group *root = model->spec->root;
    const hs_setting list = {root, hs_section_parameter(root->section, "out_of_service")};
    bool out = false;
    for (const hs_event *outage = model->outages; outage < model->outages + model->outage_count; outage++) {
        out = out || (outage->target.kind == row->kind && is_aimed_at(&outage->target, row));
    }
    for (const hs_event *event = model->events; out && event < model->events + model->event_count; event++) {
        out = event->spec->verb != HS_DO_RESTORE ||
              !hs_kind_is_restored_with(row->kind, event->target.kind) || !is_aimed_at(&event->target, row);
    }
    return out && hs_setting_origin(list)->source != HS_FROM_OVERRIDE;
}

static void survey_event(hs_model *model, const hs_event *event) {
    const hs_target *target = &event->target;
    const char *why = NULL;
    for (const hs_equipment *row = model->units; row < model->units + model->unit_count; row++) {
        if (row->kind == target->kind && is_aimed_at(target, row)) {
            why = event->spec->verb == HS_DO_TRIP && stays_out(model, row)
                      ? "it is `out_of_service` already"
                      : hs_equipment_idleness(model, row, event->spec->verb);
            if (why == NULL) {
                return;
            }
        }
    }
    if (why != NULL) {
        hs_notes_add(&model->warnings, "%s: \"%s\" has no effect on %s: %s",
                     hs_group_where(event->group, "do").text, hs_verb_names[event->spec->verb],
                     event->spec->target, why);
    }
}

/* Why the group's controller drives nothing; NULL if it does. */
static const char *idle_controller(const hs_model *model, const hs_group *group) {
    if (!hs_has_controller(group)) {
        return "without a `gain` the controller is ideal";
    }
    for (size_t i = 0; i < model->controller_count; i++) {
        if (model->controllers[i].group == group) {
            return NULL;
        }
    }
    if (group->section == &hs_tank_section) {
        return "only a parallel tank has a valve";
    }
    return hs_group_number(group, "control", 0) == HS_HOLD_SPEED
               ? "the pumps hold a `speed`"
               : "CDUs on one header go by the controllers of the first";
}

static void survey_controller(hs_model *model, const hs_group *group) {
    static const char *const keys[] = {"gain", "integral_time", "dead_band", "feed_forward"};
    const char *why = idle_controller(model, group);
    for (size_t i = 0; why != NULL && i < HS_COUNT_OF(keys); i++) {
        if (hs_group_number(group, keys[i], 0) > 0) {
            hs_notes_add(&model->warnings, "%s has no effect: %s", hs_group_where(group, keys[i]).text, why);
            return;
        }
    }
}

hs_status hs_compile_doubts(hs_compiler *compiler) {
    hs_model *model = compiler->model;
    for (hs_equipment *row = model->units; row < model->units + model->unit_count; row++) {
        row->is_it_load = is_it_load(model, row);
        row->draws_power = draws_power(model, row);
    }
    survey_sources(model);
    for (const hs_group *group = compiler->root; group != NULL; group = hs_group_walk(group)) {
        if (hs_controller_spec_of(group) != NULL) {
            survey_controller(model, group);
        }
    }
    for (const hs_event *event = model->events; event < model->events + model->event_count; event++) {
        if (event->target.kind < HS_AT_JOB && event->spec->verb != HS_DO_RESTORE) {
            survey_event(model, event);
        }
    }
    return HS_OK;
}
