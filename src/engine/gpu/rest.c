#include "engine/gpu/rest.h"

#include "engine/gpu/demand.h"

/* A plate that is moving slower than this has less than a microkelvin to go. */
static const double SETTLED_K_S = 1e-9;
static const double STILL_K = 1e-7;

/* The ripple follows from the rest. */
static bool same_demand(const hs_gpu_demand *a, const hs_gpu_demand *b) {
    return a->full_W == b->full_W && a->wanted_W == b->wanted_W && a->waiting_W == b->waiting_W &&
           a->waiting_share == b->waiting_share && a->cap_W == b->cap_W && a->job_clock == b->job_clock &&
           a->leakage_per_K == b->leakage_per_K && a->pace == b->pace;
}

/* Both pairs of temperatures are made the same, since each step swaps them. */
static void lay_down(hs_engine *engine, size_t index) {
    const hs_batch *batch = &engine->model->batches[index];
    hs_batch_step *step = &engine->step.batches[index];
    for (size_t i = batch->first_class; i < batch->first_class + batch->class_count; i++) {
        engine->state.other_plate_C[i] = engine->state.plate_C[i];
        engine->state.other_die_C[i] = engine->state.die_C[i];
    }
    step->heat_W = step->power_W;
    step->heat_W_K = step->plate_change_K = 0;
}

static void set_resting(hs_engine *engine, size_t set, bool rests) {
    const hs_slice batches = engine->model->sets[set].batches;
    hs_set_step *step = &engine->step.sets[set];
    for (size_t b = batches.first; rests != step->rests && b < batches.first + batches.count; b++) {
        engine->step.batches[b].rests = rests;
        if (rests) {
            lay_down(engine, b);
        }
    }
    step->settled = step->rests = rests;
}

void hs_rest_choose(hs_engine *engine, size_t circuit) {
    const hs_model *model = engine->model;
    const hs_circuit *members = &model->circuits[circuit];
    const hs_circuit_step *sums = &engine->step.circuits[circuit];
    const hs_orders *asked_under = NULL;
    hs_gpu_demand asked;
    for (size_t s = members->first_set; s < members->first_set + members->set_count; s++) {
        const hs_set_step *set = &engine->step.sets[s];
        const hs_orders *orders = &engine->state.sets[s].orders;
        const size_t b = model->sets[s].batches.first;
        asked_under = model->batches[b].asks_as_before ? asked_under : NULL;
        bool rests = set->settled && engine->fidelity.averaged && set->flow_version == sums->flow_version &&
                     fabs(set->supply_C - sums->guessed_supply_C) < STILL_K &&
                     engine->step.batches[b].job == orders->holder;
        for (size_t i = b;
             rests && engine->state.circuits[circuit].slow_path && i < b + model->sets[s].batches.count;
             i++) {
            rests = !engine->state.batches[i].slow_path;
        }
        if (rests && (asked_under == NULL || !hs_orders_are_same(orders, asked_under))) {
            asked = hs_batch_demand(engine, b);
            asked_under = orders;
        }
        set_resting(engine, s, rests && same_demand(&asked, &engine->step.batches[b].demand));
    }
}

bool hs_rest_was_broken(hs_engine *engine) {
    bool broken = false;
    for (size_t c = 0; c < engine->model->circuit_count; c++) {
        const hs_circuit *circuit = &engine->model->circuits[c];
        const hs_circuit_step *step = &engine->step.circuits[c];
        if (!circuit->replays || fabs(step->pipes.supply_C - step->guessed_supply_C) < STILL_K) {
            continue;
        }
        for (size_t s = circuit->first_set; s < circuit->first_set + circuit->set_count; s++) {
            broken = broken || engine->step.sets[s].rests;
            set_resting(engine, s, false);
        }
    }
    return broken;
}

static bool has_settled(const hs_engine *engine, const hs_gpu_set *set) {
    bool settled = true;
    for (size_t b = set->batches.first; settled && b < set->batches.first + set->batches.count; b++) {
        const hs_batch *batch = &engine->model->batches[b];
        const hs_batch_step *step = &engine->step.batches[b];
        /* Where jobs share a node, a plate may be downstream of another set's. */
        settled = step->fast_path && step->plate_change_K < SETTLED_K_S * engine->step.site->step_s &&
                  !batch->has_channel && !(batch->in_series && set->fellows.count > 1);
    }
    return settled;
}

void hs_rest_note(hs_engine *engine, size_t circuit) {
    const hs_circuit *members = &engine->model->circuits[circuit];
    const hs_circuit_step *sums = &engine->step.circuits[circuit];
    const bool still =
        engine->fidelity.averaged && fabs(sums->pipes.supply_C - sums->guessed_supply_C) < STILL_K;
    for (size_t s = members->first_set; still && s < members->first_set + members->set_count; s++) {
        hs_set_step *set = &engine->step.sets[s];
        if (!set->rests && has_settled(engine, &engine->model->sets[s])) {
            *set = (hs_set_step){
                .settled = true, .supply_C = sums->guessed_supply_C, .flow_version = sums->flow_version};
        }
    }
}

/* A rack's outlet is judged on its mean over a step, which would hide the peak of a short job. */
bool hs_circuit_coasts(const hs_engine *engine, size_t circuit) {
    const hs_circuit_step *step = &engine->step.circuits[circuit];
    return engine->model->circuits[circuit].replays && engine->fidelity.averaged &&
           engine->fidelity.settled && !engine->model->require->rack_limits && step->fast_path &&
           step->flow.at_rest && step->pipes.capacity_rate_W_K > 0 &&
           fabs(step->pipes.outlet_C - step->set_point_C) < STILL_K;
}
