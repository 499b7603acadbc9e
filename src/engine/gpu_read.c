/* Reading single GPUs back, whichever way their block was advanced. */
#include "engine/gpu_kernel.h"
#include "engine/stages.h"

static const hs_block_work *block_of(const hs_engine *engine, size_t lane) {
    return &engine->work.blocks[engine->model->lanes.block[lane]];
}

static const hs_rack_class *rack_of(const hs_model *model, size_t lane) {
    return &model->racks[model->blocks[model->lanes.block[lane]].rack];
}

static const hs_pod_kind *pod_of(const hs_model *model, size_t lane) {
    return model->circuits[rack_of(model, lane)->circuit].kind;
}

double hs_lane_power_W(const hs_engine *engine, size_t lane) {
    const hs_block_work *block = block_of(engine, lane);
    if (!block->plain) {
        return engine->work.lanes[lane].step.mean_W;
    }
    const hs_pod_kind *pod = pod_of(engine->model, lane);
    const hs_kernel_load load = hs_plain_load(pod, &block->demand, NAN);
    return hs_kernel_power_W(
        &load, engine->model->lanes.power_scale[lane],
        (pod->stack.die_J_K > 0 ? engine->state.other_die_C : engine->state.other_plate_C)[lane]);
}

double hs_lane_clock(const hs_engine *engine, size_t lane) {
    const hs_block_work *block = block_of(engine, lane);
    return block->job_clock * (block->plain ? 1 : engine->work.lanes[lane].step.end_clock);
}

double hs_lane_die_C(const hs_engine *engine, size_t lane, double share) {
    const hs_block_work *block = block_of(engine, lane);
    if (!block->plain) {
        const hs_gpu_step *step = &engine->work.lanes[lane].step;
        return hs_between(step->start_die_C, step->end.die_C, share) +
               (step->end.mode == HS_GPU_OFF ? 0 : block->demand.ripple_K);
    }
    const hs_state *state = &engine->state;
    const hs_plate_stack *stack = &pod_of(engine->model, lane)->stack;
    return block->demand.ripple_K +
           (stack->die_J_K > 0 ? hs_between(state->other_die_C[lane], state->die_C[lane], share)
                               : hs_between(state->other_plate_C[lane], state->plate_C[lane], share) +
                                     stack->die_K_W * hs_lane_power_W(engine, lane));
}

/* (Die - supply) / power; NaN for a GPU that draws nothing. */
static double resistance_K_W(const hs_engine *engine, size_t lane, double share) {
    const size_t circuit = rack_of(engine->model, lane)->circuit;
    const double supply_C = hs_between(engine->work.circuits[circuit].ring.supply_lump.start_C,
                                       engine->state.circuits[circuit].ring.supply.stirred_C, share);
    return hs_ratio(hs_lane_die_C(engine, lane, share) - supply_C, hs_lane_power_W(engine, lane), NAN);
}

/* A weighted median by repeated partition about a member, which needs no room of its own. */
double hs_rack_median_K_W(const hs_engine *engine, size_t rack, double share) {
    const hs_model *model = engine->model;
    const hs_block *last_block =
        &model->blocks[model->racks[rack].first_block + model->racks[rack].block_count - 1];
    const size_t first = model->blocks[model->racks[rack].first_block].first_lane;
    const size_t count = last_block->first_lane + last_block->lane_count - first;
    double low = -INFINITY;
    double high = INFINITY;
    for (size_t tried = 0; tried < count; tried++) {
        /* A stride, because lanes in their own order tend to be sorted already. */
        const double pivot = resistance_K_W(engine, first + (count / 2 + tried * 1000003) % count, share);
        if (!(pivot > low && pivot < high)) {
            continue;
        }
        double balance = 0;
        double equal = 0;
        for (size_t i = first; i < first + count; i++) {
            const double other = resistance_K_W(engine, i, share);
            balance += model->lanes.members[i] * ((other > pivot) - (other < pivot));
            equal += model->lanes.members[i] * (other == pivot);
        }
        if (balance <= equal && balance > -equal) {
            return pivot;
        }
        *(balance > 0 ? &low : &high) = pivot;
    }
    return NAN;
}

double hs_lane_excess_K(const hs_engine *engine, size_t lane, double share, double median_K_W) {
    return (resistance_K_W(engine, lane, share) - median_K_W) * hs_lane_power_W(engine, lane);
}
