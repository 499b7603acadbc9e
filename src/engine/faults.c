#include "engine/faults.h"

bool hs_event_came_after(const hs_engine *engine, size_t event, size_t other) {
    const hs_time at = engine->state.events[event].applied_at;
    const hs_time other_at = engine->state.events[other].applied_at;
    return at > other_at || (at == other_at && event > other);
}

typedef struct {
    hs_engine *engine;
    const hs_event *event;
    hs_verb verb;
    int change;
    size_t owner; /* of the unit in hand */
} action;

static bool was_restored(const action *act, hs_kind kind, const size_t at[HS_LEVELS]) {
    const hs_model *model = act->engine->model;
    if (act->event->group ==
        NULL) { /* the command of a driven input, which is none of the scenario's events */
        return false;
    }
    const size_t index = (size_t)(act->event - model->events);
    for (size_t i = 0; act->engine->state.events[index].met_restore && i < model->event_count; i++) {
        const hs_target *restored = &model->events[i].target;
        if (model->events[i].spec->verb == HS_DO_RESTORE && hs_event_came_after(act->engine, i, index) &&
            hs_target_is_of(restored, act->owner) && hs_kind_is_restored_with(kind, restored->kind) &&
            hs_target_names(restored, at)) {
            return true;
        }
    }
    return false;
}

/* An event's end passes over equipment that has been restored meanwhile, but a sag always runs its time. */
static bool changes(const action *act, hs_kind kind, const size_t at[HS_LEVELS]) {
    return hs_target_names(&act->event->target, at) &&
           !(act->change < 0 && act->verb != HS_DO_SAG && was_restored(act, kind, at));
}

static bool reaches(const action *act, hs_kind kind) {
    return act->verb == HS_DO_RESTORE ? hs_kind_is_restored_with(kind, act->event->target.kind)
                                      : kind == act->event->target.kind;
}

static bool does(const action *act, hs_verb verb) {
    return act->verb == verb || act->verb == HS_DO_RESTORE;
}

static double loss_factor(const hs_event_spec *event) {
    return isnan(event->loss_factor) ? INFINITY : event->loss_factor;
}

/* A tank's valve is reckoned in shares of the loop's flow, of which it has its own part. */
static double full_opening(const hs_model *model, size_t unit) {
    const hs_equipment *row = &model->units[unit];
    return row->kind == HS_AT_TANK && !row->absent ? model->tanks[row->index].flow_share : 1;
}

static void change_unit(const action *act, size_t index) {
    hs_unit_state *unit = &act->engine->state.units[index];
    const hs_event_spec *event = act->event->spec;
    const hs_time now = hs_now(act->engine);
    const int change = act->change;
    hs_faults *faults = &unit->faults;
    if (act->verb == HS_DO_RESTORE) {
        *faults = (hs_faults){.count[HS_DO_SAG] = faults->count[HS_DO_SAG]};
        return;
    }
    hs_count_change(&faults->count[act->verb], change);
    const bool lasts = faults->count[act->verb] > 0;
    switch (act->verb) {
    case HS_DO_BLOCK:
    case HS_DO_WEAR:
        hs_factor_change(&faults->factor, change,
                         act->verb == HS_DO_WEAR ? event->factor : loss_factor(event));
        break;
    case HS_DO_FOUL:
        hs_factor_change(&faults->fouling, change, event->factor);
        break;
    case HS_DO_LEAK:
    case HS_DO_LAG:
        faults->amount =
            lasts ? faults->amount + change * (act->verb == HS_DO_LEAK ? event->rate_m3_s : event->lag_s) : 0;
        break;
    case HS_DO_DRIFT:
        faults->drift_K = (hs_ramp){hs_ramp_at(&faults->drift_K, now),
                                    lasts ? faults->drift_K.to + change * event->offset_K : 0, now,
                                    now + (change > 0 ? hs_time_from(event->over_s) : 0), 0};
        break;
    case HS_DO_STICK:
        unit->opening = change > 0 && !isnan(event->opening)
                            ? event->opening * full_opening(act->engine->model, index)
                            : unit->opening;
        break;
    default:
        break;
    }
}

/* At once, because policies read whether a chiller is sound before its own controller next runs. */
static void tell_chiller(const action *act, size_t unit) {
    hs_chiller *chiller = &act->engine->state.chillers[act->engine->model->units[unit].index];
    chiller->tripped = hs_has_fault(act->engine, unit, HS_DO_TRIP);
    chiller->jammed = hs_has_fault(act->engine, unit, HS_DO_FAIL_START);
    if (act->verb == HS_DO_RESTORE) {
        chiller->locked_out = false;
        chiller->failures = 0;
    }
}

/* A leak is the whole circuit's, so restoring any of its CDUs mends it. The reservoir is then filled again.
 */
static void change_leak(const action *act, const hs_equipment *row) {
    const hs_model *model = act->engine->model;
    const hs_circuit *circuit = &model->circuits[row->index];
    bool named = false;
    for (const hs_cdu *cdu = model->cdus + circuit->first_cdu;
         cdu < model->cdus + circuit->first_cdu + circuit->kind->cdu_count; cdu++) {
        named = named || hs_target_names(&act->event->target, model->units[cdu->unit].at);
        if (act->change < 0 && was_restored(act, HS_AT_CDU, model->units[cdu->unit].at)) {
            return;
        }
    }
    if (named) {
        change_unit(act, circuit->unit);
    }
    if (!hs_has_fault(act->engine, circuit->unit, HS_DO_LEAK)) {
        act->engine->state.circuits[row->index].leaked_m3 = 0;
        act->engine->state.circuits[row->index].low_level = false;
    }
}

static void change_gpus(const action *act, const hs_equipment *row, size_t batch) {
    const hs_model *model = act->engine->model;
    const hs_state *state = &act->engine->state;
    const size_t per_node = model->racks[row->index].kind->spec->gpus_per_node;
    for (size_t i = model->batches[batch].first_class;
         i < model->batches[batch].first_class + model->batches[batch].class_count; i++) {
        const size_t member = model->gpu_classes.member[i];
        if (!changes(act, HS_AT_GPU,
                     (const size_t[]){row->at[HS_POD_LEVEL], row->at[HS_UNIT_LEVEL], member / per_node,
                                      member % per_node})) {
            continue;
        }
        if (does(act, HS_DO_TRIP)) {
            hs_count_change(&state->gpu_classes[i].trips, act->change);
            state->batches[batch].ever_tripped = true;
            state->circuits[model->racks[row->index].circuit].slow_path = true;
        }
        if (does(act, HS_DO_FOUL)) {
            hs_factor_change(&state->gpu_classes[i].fouling, act->change, act->event->spec->factor);
            state->batches[batch].ever_fouled = true;
        }
    }
}

/* A trip or fouling of a rack or node is that of its GPUs. */
static void change_within_rack(const action *act, const hs_equipment *row) {
    const hs_model *model = act->engine->model;
    const hs_rack_class *rack = &model->racks[row->index];
    if (!hs_target_has(&act->event->target, HS_POD_LEVEL, row->at[HS_POD_LEVEL]) ||
        !hs_target_has(&act->event->target, HS_UNIT_LEVEL, rack->member)) {
        return;
    }
    for (size_t i = rack->first_node; i < rack->first_node + rack->node_count; i++) {
        if (does(act, HS_DO_BLOCK) && reaches(act, HS_AT_NODE) &&
            changes(act, HS_AT_NODE,
                    (const size_t[HS_LEVELS]){row->at[HS_POD_LEVEL], rack->member, model->nodes[i].member})) {
            hs_factor_change(&act->engine->state.blockages[i], act->change, loss_factor(act->event->spec));
        }
    }
    for (size_t b = rack->first_batch; b < rack->first_batch + rack->batch_count; b++) {
        change_gpus(act, row, b);
    }
    act->engine->step.circuits[rack->circuit].openings_fresh = false;
}

void hs_faults_change(hs_engine *engine, const hs_event *event, int change) {
    action act = {engine, event, event->spec->verb, change, 0};
    const bool of_leaks = does(&act, HS_DO_LEAK) && (reaches(&act, HS_AT_POD) || reaches(&act, HS_AT_CDU));
    const bool of_racks = hs_kind_is_within(event->target.kind, HS_AT_RACK) || reaches(&act, HS_AT_RACK);
    for (size_t i = 0; i < engine->model->unit_count; i++) {
        const hs_equipment *row = &engine->model->units[i];
        if (!hs_target_is_of(&event->target, row->owner)) {
            continue;
        }
        act.owner = row->owner;
        if (row->kind == HS_AT_POD && of_leaks) {
            change_leak(&act, row);
        } else if (act.verb != HS_DO_LEAK && reaches(&act, row->kind) && changes(&act, row->kind, row->at)) {
            change_unit(&act, i);
            if (row->kind == HS_AT_CHILLER) {
                tell_chiller(&act, i);
            }
        }
        if (row->kind == HS_AT_RACK && of_racks) {
            change_within_rack(&act, row);
        }
    }
}
