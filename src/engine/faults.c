#include "engine/faults.h"

#include "engine/stages.h"

void hs_pumps_change(hs_pump *pumps, size_t count, const hs_event *event, size_t level, int change) {
    const hs_verb verb = event->spec->verb;
    for (size_t i = 0; i < count; i++) {
        if (!hs_target_has(&event->target, level, i)) {
            continue;
        }
        if (hs_verb_is(verb, HS_DO_TRIP)) {
            hs_count_change(&pumps[i].trips, change);
        }
        if (hs_verb_is(verb, HS_DO_FAIL_START)) {
            hs_count_change(&pumps[i].jams, change);
        }
        if (hs_verb_is(verb, HS_DO_WEAR)) {
            hs_fault_change(&pumps[i].wear, change, event->spec->factor);
        }
    }
}

bool hs_target_meets_circuit(const hs_model *model, const hs_target *target, size_t circuit) {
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

bool hs_target_meets_lane(const hs_model *model, const hs_target *target, size_t lane) {
    const hs_rack_class *rack = &model->racks[model->blocks[model->lanes.block[lane]].rack];
    const size_t per_node = rack->kind->spec->gpus_per_node;
    return hs_target_meets_circuit(model, target, rack->circuit) &&
           (target->kind < HS_AT_RACK ||
            (hs_target_has(target, HS_UNIT_LEVEL, rack->member) &&
             hs_target_has(target, HS_PART_LEVEL, model->lanes.member[lane] / per_node) &&
             hs_target_has(target, HS_GPU_LEVEL, model->lanes.member[lane] % per_node)));
}

/* A `restore` also reaches the parts of its target. */
static bool reaches(const hs_event *event, hs_target_kind kind) {
    return event->spec->verb == HS_DO_RESTORE ? hs_target_kind_within(kind, event->target.kind)
                                              : kind == event->target.kind;
}

static bool does(const hs_event *event, hs_verb fault, hs_target_kind kind) {
    return hs_verb_is(event->spec->verb, fault) && reaches(event, kind);
}

static double loss_factor(const hs_event_spec *event) {
    return isnan(event->loss_factor) ? INFINITY : event->loss_factor;
}

static void change_lanes(hs_engine *engine, const hs_rack_class *rack, const hs_event *event, int change) {
    const hs_model *model = engine->model;
    for (size_t b = rack->first_block; b < rack->first_block + rack->block_count; b++) {
        for (size_t i = model->blocks[b].first_lane;
             i < model->blocks[b].first_lane + model->blocks[b].lane_count; i++) {
            if (!hs_target_meets_lane(model, &event->target, i)) {
                continue;
            }
            if (hs_verb_is(event->spec->verb, HS_DO_TRIP)) {
                hs_count_change(&engine->state.lanes[i].trips, change);
                engine->state.blocks[b].special = true;
                engine->state.circuits[rack->circuit].special = true;
            }
            if (hs_verb_is(event->spec->verb, HS_DO_FOUL)) {
                hs_fault_change(&engine->state.lanes[i].fouling, change, event->spec->factor);
                engine->state.blocks[b].ever_fouled = true;
            }
        }
    }
}

static void change_rack(hs_engine *engine, size_t index, const hs_event *event, int change) {
    const hs_rack_class *rack = &engine->model->racks[index];
    if (does(event, HS_DO_TRIP, HS_AT_RACK)) {
        hs_count_change(&engine->state.racks[index].trips, change);
    }
    if (does(event, HS_DO_BLOCK, HS_AT_RACK)) {
        hs_fault_change(&engine->state.racks[index].blockage, change, loss_factor(event->spec));
    }
    for (size_t i = rack->first_node; i < rack->first_node + rack->node_count; i++) {
        if (does(event, HS_DO_BLOCK, HS_AT_NODE) &&
            hs_target_has(&event->target, HS_PART_LEVEL, engine->model->nodes[i].member)) {
            hs_fault_change(&engine->state.nodes[i], change, loss_factor(event->spec));
        }
    }
    change_lanes(engine, rack, event, change);
}

static void change_racks(hs_engine *engine, const hs_circuit *circuit, const hs_event *event, int change) {
    for (size_t i = circuit->first_rack; i < circuit->first_rack + circuit->rack_count; i++) {
        if (hs_target_has(&event->target, HS_UNIT_LEVEL, engine->model->racks[i].member)) {
            change_rack(engine, i, event, change);
        }
    }
}

static void change_cdu(hs_cdu_state *cdu, const hs_event *event, int change) {
    if (does(event, HS_DO_TRIP, HS_AT_CDU)) {
        hs_count_change(&cdu->trips, change);
    }
    if (does(event, HS_DO_FOUL, HS_AT_CDU)) {
        hs_fault_change(&cdu->fouling, change, event->spec->factor);
    }
    if (does(event, HS_DO_TRIP, HS_AT_CDU_POWER)) {
        hs_count_change(&cdu->power_trips, change);
    }
    if (does(event, HS_DO_STICK, HS_AT_CDU_VALVE)) {
        hs_count_change(&cdu->sticks, change);
        cdu->opening = change > 0 && !isnan(event->spec->opening) ? event->spec->opening : cdu->opening;
    }
}

static void change_cdus(hs_engine *engine, const hs_circuit *circuit, const hs_event *event, int change) {
    hs_pump *pumps = engine->state.pumps + circuit->first_pump;
    for (size_t i = 0; i < circuit->kind->cdu_count; i++) {
        const size_t pump_count = hs_pump_count(circuit->kind->cdu[i]->pumps.spec);
        if (hs_target_has(&event->target, HS_UNIT_LEVEL, hs_circuit_cdu(circuit, i))) {
            change_cdu(&engine->state.cdus[circuit->first_cdu + i], event, change);
            if (reaches(event, HS_AT_CDU_PUMP)) {
                hs_pumps_change(pumps, pump_count, event, HS_PART_LEVEL, change);
            }
        }
        pumps += pump_count;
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

static void change_circuit(hs_engine *engine, size_t index, const hs_event *event, int change) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    hs_circuit_state *state = &engine->state.circuits[index];
    if (does(event, HS_DO_LEAK, HS_AT_POD) || does(event, HS_DO_LEAK, HS_AT_CDU)) {
        change_leak(state, event->spec, change);
    }
    if (reaches(event, HS_AT_FACILITY)) {
        hs_fault_change(&state->facility, change, loss_factor(event->spec));
    }
    if (reaches(event, HS_AT_SENSOR)) {
        change_sensor(&state->sensor, event->spec, change, hs_now(engine));
    }
    if (hs_target_kind_within(event->target.kind, HS_AT_CDU) || reaches(event, HS_AT_CDU)) {
        change_cdus(engine, circuit, event, change);
    }
    if (hs_target_kind_within(event->target.kind, HS_AT_RACK) || reaches(event, HS_AT_RACK)) {
        change_racks(engine, circuit, event, change);
        engine->work.circuits[index].openings_fresh = false;
    }
}

void hs_pods_change(hs_engine *engine, const hs_event *event, int change) {
    for (size_t i = 0; i < engine->model->circuit_count; i++) {
        if (hs_target_meets_circuit(engine->model, &event->target, i)) {
            change_circuit(engine, i, event, change);
        }
    }
}
