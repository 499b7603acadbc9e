#include "engine/pod/faults.h"

#include "engine/stages.h"

bool hs_event_came_after(const hs_engine *engine, size_t event, size_t other) {
    const hs_time at = engine->state.events[event].applied_at;
    const hs_time other_at = engine->state.events[other].applied_at;
    return at > other_at || (at == other_at && event > other);
}

static bool names(const hs_target *target, const hs_part *part) {
    bool named = true;
    for (size_t level = 0; named && level < HS_LEVELS; level++) {
        named = hs_target_has(target, level, part->at[level]);
    }
    return named;
}

static bool was_restored(const hs_engine *engine, const hs_event *event, const hs_part *part) {
    const size_t index = (size_t)(event - engine->model->events);
    for (size_t i = 0; engine->state.events[index].met_restore && i < engine->model->event_count; i++) {
        const hs_event *other = &engine->model->events[i];
        if (other->spec->verb == HS_DO_RESTORE && hs_event_came_after(engine, i, index) &&
            other->target.owner == event->target.owner &&
            hs_target_kind_within(part->kind, other->target.kind) && names(&other->target, part)) {
            return true;
        }
    }
    return false;
}

bool hs_event_changes(const hs_engine *engine, const hs_event *event, int change, hs_part part) {
    return names(&event->target, &part) && !(change < 0 && was_restored(engine, event, &part));
}

void hs_pump_change(hs_pump *pump, const hs_event_spec *event, int change) {
    if (hs_verb_is(event->verb, HS_DO_TRIP)) {
        hs_count_change(&pump->trips, change);
    }
    if (hs_verb_is(event->verb, HS_DO_FAIL_START)) {
        hs_count_change(&pump->jams, change);
    }
    if (hs_verb_is(event->verb, HS_DO_WEAR)) {
        hs_fault_change(&pump->wear, change, event->factor);
    }
}

static bool target_meets_circuit(const hs_model *model, const hs_target *target, size_t circuit) {
    const hs_circuit *members = &model->circuits[circuit];
    if (members->kind != &model->pod_kinds[target->owner] ||
        !hs_target_has(target, HS_POD_LEVEL, hs_circuit_pod(members))) {
        return false;
    }
    bool meets = target->kind < HS_AT_CDU || target->kind >= HS_AT_RACK;
    for (size_t i = 0; !meets && i < members->kind->cdu_count; i++) {
        meets = hs_target_has(target, HS_UNIT_LEVEL, hs_circuit_cdu(members, i));
    }
    return meets;
}

bool hs_target_meets_class(const hs_model *model, const hs_target *target, size_t gpu_class) {
    const hs_rack_class *rack = &model->racks[model->batches[model->gpu_classes.batch[gpu_class]].rack];
    const size_t per_node = rack->kind->spec->gpus_per_node;
    return target_meets_circuit(model, target, rack->circuit) &&
           (target->kind < HS_AT_RACK ||
            (hs_target_has(target, HS_UNIT_LEVEL, rack->member) &&
             hs_target_has(target, HS_PART_LEVEL, model->gpu_classes.member[gpu_class] / per_node) &&
             hs_target_has(target, HS_GPU_LEVEL, model->gpu_classes.member[gpu_class] % per_node)));
}

/* A `restore` also reaches the parts of its target. */
static bool reaches(const hs_event *event, hs_target_kind kind) {
    return event->spec->verb == HS_DO_RESTORE ? hs_target_kind_within(kind, event->target.kind)
                                              : kind == event->target.kind;
}

static double loss_factor(const hs_event_spec *event) {
    return isnan(event->loss_factor) ? INFINITY : event->loss_factor;
}

/* An event on its way through one class of circuits. */
typedef struct {
    hs_engine *engine;
    const hs_event *event;
    int change;
    const hs_circuit *circuit;
} visit;

static bool changes(const visit *at, hs_target_kind kind, size_t unit, size_t part, size_t gpu) {
    return hs_event_changes(at->engine, at->event, at->change,
                            (hs_part){kind, {hs_circuit_pod(at->circuit), unit, part, gpu}});
}

static bool does(const visit *at, hs_verb fault, hs_target_kind kind, size_t unit) {
    return hs_verb_is(at->event->spec->verb, fault) && reaches(at->event, kind) &&
           changes(at, kind, unit, 0, 0);
}

static void change_classes(const visit *at, const hs_rack_class *rack) {
    const hs_model *model = at->engine->model;
    const hs_state *state = &at->engine->state;
    const size_t per_node = rack->kind->spec->gpus_per_node;
    for (size_t b = rack->first_batch; b < rack->first_batch + rack->batch_count; b++) {
        for (size_t i = model->batches[b].first_class;
             i < model->batches[b].first_class + model->batches[b].class_count; i++) {
            const size_t member = model->gpu_classes.member[i];
            if (!changes(at, HS_AT_GPU, rack->member, member / per_node, member % per_node)) {
                continue;
            }
            if (hs_verb_is(at->event->spec->verb, HS_DO_TRIP)) {
                hs_count_change(&state->gpu_classes[i].trips, at->change);
                state->batches[b].slow_path = true;
                state->circuits[rack->circuit].slow_path = true;
            }
            if (hs_verb_is(at->event->spec->verb, HS_DO_FOUL)) {
                hs_fault_change(&state->gpu_classes[i].fouling, at->change, at->event->spec->factor);
                state->batches[b].ever_fouled = true;
            }
        }
    }
}

static void change_rack(const visit *at, size_t index) {
    const hs_rack_class *rack = &at->engine->model->racks[index];
    const hs_state *state = &at->engine->state;
    const hs_event_spec *event = at->event->spec;
    if (does(at, HS_DO_TRIP, HS_AT_RACK, rack->member)) {
        hs_count_change(&state->racks[index].trips, at->change);
    }
    if (does(at, HS_DO_BLOCK, HS_AT_RACK, rack->member)) {
        hs_fault_change(&state->racks[index].blockage, at->change, loss_factor(event));
    }
    for (size_t i = rack->first_node; i < rack->first_node + rack->node_count; i++) {
        if (hs_verb_is(event->verb, HS_DO_BLOCK) && reaches(at->event, HS_AT_NODE) &&
            changes(at, HS_AT_NODE, rack->member, at->engine->model->nodes[i].member, 0)) {
            hs_fault_change(&state->nodes[i], at->change, loss_factor(event));
        }
    }
    change_classes(at, rack);
}

static void change_racks(const visit *at) {
    for (size_t i = at->circuit->first_rack; i < at->circuit->first_rack + at->circuit->rack_count; i++) {
        if (hs_target_has(&at->event->target, HS_UNIT_LEVEL, at->engine->model->racks[i].member)) {
            change_rack(at, i);
        }
    }
}

static void change_cdu(const visit *at, size_t unit, hs_cdu_state *cdu) {
    const hs_event_spec *event = at->event->spec;
    if (does(at, HS_DO_TRIP, HS_AT_CDU, unit)) {
        hs_count_change(&cdu->trips, at->change);
    }
    if (does(at, HS_DO_FOUL, HS_AT_CDU, unit)) {
        hs_fault_change(&cdu->fouling, at->change, event->factor);
    }
    if (does(at, HS_DO_TRIP, HS_AT_CDU_POWER, unit)) {
        hs_count_change(&cdu->power_trips, at->change);
    }
    if (does(at, HS_DO_STICK, HS_AT_CDU_VALVE, unit)) {
        hs_count_change(&cdu->sticks, at->change);
        cdu->opening = at->change > 0 && !isnan(event->opening) ? event->opening : cdu->opening;
    }
}

static void change_cdus(const visit *at) {
    const hs_circuit *circuit = at->circuit;
    hs_pump *pump = at->engine->state.pumps + circuit->first_pump;
    for (size_t i = 0; i < circuit->kind->cdu_count; i++) {
        const size_t unit = hs_circuit_cdu(circuit, i);
        change_cdu(at, unit, &at->engine->state.cdus[circuit->first_cdu + i]);
        for (size_t k = 0; k < hs_pump_count(circuit->kind->cdu[i]->pumps.spec); k++, pump++) {
            if (reaches(at->event, HS_AT_CDU_PUMP) && changes(at, HS_AT_CDU_PUMP, unit, k, 0)) {
                hs_pump_change(pump, at->event->spec, at->change);
            }
        }
    }
}

/* Adds up the amounts of the events in force. */
static double change_sum(int *count, double sum, double amount, int change) {
    hs_count_change(count, change);
    return *count > 0 ? sum + change * amount : 0;
}

static void change_sensor(hs_sensor_state *sensor, const hs_event_spec *event, int change, hs_time now) {
    if (hs_verb_is(event->verb, HS_DO_SILENCE)) {
        hs_count_change(&sensor->silences, change);
    }
    if (hs_verb_is(event->verb, HS_DO_LAG)) {
        sensor->added_lag_s = change_sum(&sensor->lags, sensor->added_lag_s, event->lag_s, change);
    }
    if (hs_verb_is(event->verb, HS_DO_DRIFT)) {
        sensor->drift_K = (hs_ramp){hs_ramp_at(&sensor->drift_K, now),
                                    change_sum(&sensor->drifts, sensor->drift_K.to, event->offset_K, change),
                                    now, now + (change > 0 ? hs_time_from(event->over_s) : 0), 0};
    }
}

/* Once the last leak is mended, the reservoir is filled again. */
static void change_leak(hs_circuit_state *circuit, const hs_event_spec *event, int change) {
    circuit->leak_m3_s = change_sum(&circuit->leaks, circuit->leak_m3_s, event->rate_m3_s, change);
    if (circuit->leaks == 0) {
        circuit->leaked_m3 = 0;
        circuit->low_level = false;
    }
}

/* A leak is the whole circuit's, so restoring any of its CDUs mends it. */
static bool changes_leak(const visit *at) {
    bool changed = hs_verb_is(at->event->spec->verb, HS_DO_LEAK) &&
                   (reaches(at->event, HS_AT_POD) || reaches(at->event, HS_AT_CDU));
    for (size_t i = 0; changed && at->change < 0 && i < at->circuit->kind->cdu_count; i++) {
        const hs_part cdu = {HS_AT_CDU, {hs_circuit_pod(at->circuit), hs_circuit_cdu(at->circuit, i)}};
        changed = !was_restored(at->engine, at->event, &cdu);
    }
    return changed;
}

static void change_circuit(hs_engine *engine, size_t index, const hs_event *event, int change) {
    const visit at = {engine, event, change, &engine->model->circuits[index]};
    hs_circuit_state *state = &engine->state.circuits[index];
    if (changes_leak(&at)) {
        change_leak(state, event->spec, change);
    }
    if (reaches(event, HS_AT_FACILITY) && changes(&at, HS_AT_FACILITY, 0, 0, 0)) {
        hs_fault_change(&state->facility, change, loss_factor(event->spec));
    }
    if (reaches(event, HS_AT_SENSOR) && changes(&at, HS_AT_SENSOR, 0, 0, 0)) {
        change_sensor(&state->sensor, event->spec, change, hs_now(engine));
    }
    if (hs_target_kind_within(event->target.kind, HS_AT_CDU) || reaches(event, HS_AT_CDU)) {
        change_cdus(&at);
    }
    if (hs_target_kind_within(event->target.kind, HS_AT_RACK) || reaches(event, HS_AT_RACK)) {
        change_racks(&at);
        engine->work.circuits[index].openings_fresh = false;
    }
}

void hs_pods_change(hs_engine *engine, const hs_event *event, int change) {
    for (size_t i = 0; i < engine->model->circuit_count; i++) {
        if (target_meets_circuit(engine->model, &event->target, i)) {
            change_circuit(engine, i, event, change);
        }
    }
}
