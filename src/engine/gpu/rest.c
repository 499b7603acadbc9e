#include "engine/gpu/rest.h"

#include "engine/gpu/demand.h"

/* Longer than a plate takes to follow its power. */
static const double SETTLING_S = 30;

/* Less than this counts as no change. */
static double still_K(const hs_engine *engine) {
    return engine->fidelity.tolerance_K / 100;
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
    const hs_slice *batches = &engine->model->sets[set].batches;
    hs_set_step *step = &engine->step.sets[set];
    for (size_t i = 0; rests != step->rests && i < batches->count; i++) {
        const size_t b = batches->first + i;
        engine->step.batches[b].rests = rests;
        if (rests) {
            lay_down(engine, b);
        }
    }
    step->settled = step->rests = rests;
}

static bool is_asked_the_same(const hs_engine *engine, size_t set) {
    const size_t batch = engine->model->sets[set].batches.first;
    const hs_gpu_demand asked = hs_batch_demand(engine, batch);
    return hs_demands_are_same(&asked, &engine->step.batches[batch].demand);
}

static bool is_held_back(const hs_engine *engine, size_t set) {
    const hs_slice batches = engine->model->sets[set].batches;
    bool held = false;
    for (size_t b = batches.first; b < batches.first + batches.count; b++) {
        held = held || engine->state.batches[b].slow_path;
    }
    return held;
}

/* Most sets follow one that is like them, and are decided without a look at their batches. */
void hs_rest_choose(hs_engine *engine, size_t circuit) {
    const hs_circuit *members = &engine->model->circuits[circuit];
    const hs_circuit_step *sums = &engine->step.circuits[circuit];
    const bool slow_path = engine->state.circuits[circuit].slow_path;
    const double most_change_K = engine->fidelity.averaged ? still_K(engine) : 0;
    bool rests = false;
    for (size_t s = members->first_set; s < members->first_set + members->set_count; s++) {
        const hs_set_step *set = &engine->step.sets[s];
        rests = set->settled && set->flow_version == sums->flow_version &&
                fabs(set->supply_C - sums->guessed_supply_C) < most_change_K &&
                hs_orders_are_same(&set->orders, &engine->state.sets[s].orders) &&
                !(slow_path && is_held_back(engine, s)) &&
                ((rests && set->asks_as_before && hs_orders_are_same(&set->orders, &set[-1].orders)) ||
                 is_asked_the_same(engine, s));
        if (set->settled || set->rests) {
            set_resting(engine, s, rests);
        }
    }
}

bool hs_rest_was_broken(hs_engine *engine) {
    bool broken = false;
    for (size_t c = 0; c < engine->model->circuit_count; c++) {
        const hs_circuit *circuit = &engine->model->circuits[c];
        const hs_circuit_step *step = &engine->step.circuits[c];
        if (!circuit->replays || fabs(step->pipes.supply_C - step->guessed_supply_C) < still_K(engine)) {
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
        settled = step->fast_path &&
                  step->plate_change_K < still_K(engine) * engine->step.site->step_s / SETTLING_S &&
                  !batch->has_channel && !(batch->in_series && set->fellows.count > 1);
    }
    return settled;
}

void hs_rest_note(hs_engine *engine, size_t circuit) {
    const hs_circuit *members = &engine->model->circuits[circuit];
    const hs_circuit_step *sums = &engine->step.circuits[circuit];
    const bool still =
        engine->fidelity.averaged && fabs(sums->pipes.supply_C - sums->guessed_supply_C) < still_K(engine);
    for (size_t s = members->first_set; still && s < members->first_set + members->set_count; s++) {
        hs_set_step *set = &engine->step.sets[s];
        if (!set->rests && has_settled(engine, &engine->model->sets[s])) {
            const hs_batch *first = &engine->model->batches[engine->model->sets[s].batches.first];
            *set = (hs_set_step){.settled = true,
                                 .asks_as_before = first->asks_as_before,
                                 .orders = engine->state.sets[s].orders,
                                 .supply_C = sums->guessed_supply_C,
                                 .flow_version = sums->flow_version};
        }
    }
}

/* A rack's outlet is judged on its mean over a step, which would hide the peak of a short job. */
bool hs_circuit_coasts(const hs_engine *engine, size_t circuit) {
    const hs_circuit_step *step = &engine->step.circuits[circuit];
    return engine->model->circuits[circuit].replays && engine->fidelity.averaged &&
           engine->fidelity.settled && !engine->model->require->rack_limits && step->fast_path &&
           step->flow.at_rest && step->pipes.capacity_rate_W_K > 0 &&
           fabs(step->pipes.outlet_C - step->set_point_C) < still_K(engine);
}
