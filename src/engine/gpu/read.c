/* Reading single GPUs back, whichever way their batch was advanced. */
#include "engine/gpu/gpus.h"
#include "engine/gpu/kernel.h"
#include "engine/gpu/swings.h"

static const hs_batch_step *batch_of(const hs_engine *engine, size_t gpu_class) {
    return &engine->step.batches[engine->model->gpu_classes.batch[gpu_class]];
}

static const hs_rack_class *rack_of(const hs_model *model, size_t gpu_class) {
    return &model->racks[model->batches[model->gpu_classes.batch[gpu_class]].rack];
}

static const hs_pod_kind *pod_of(const hs_model *model, size_t gpu_class) {
    return model->circuits[rack_of(model, gpu_class)->circuit].kind;
}

double hs_gpu_class_power_W(const hs_engine *engine, size_t gpu_class) {
    const hs_batch_step *batch = batch_of(engine, gpu_class);
    if (!batch->fast_path) {
        return engine->step.gpu_power_W[gpu_class];
    }
    const hs_pod_kind *pod = pod_of(engine->model, gpu_class);
    const hs_kernel_load load =
        hs_kernel_load_of(pod, &batch->demand, hs_die_settled_share(&pod->stack, engine->step.site->step_s));
    return hs_kernel_power_W(&load, pod->stack.die_J_K > 0, engine->model->gpu_classes.power_scale[gpu_class],
                             engine->state.other_plate_C[gpu_class], engine->state.other_die_C[gpu_class]);
}

double hs_gpu_class_clock(const hs_engine *engine, size_t gpu_class) {
    const hs_batch_step *batch = batch_of(engine, gpu_class);
    return rack_of(engine->model, gpu_class)->kind->spec->powered * batch->demand.job_clock *
           (batch->fast_path ? 1 : engine->step.end_clocks[gpu_class]);
}

double hs_gpu_class_held_share(const hs_engine *engine, size_t gpu_class) {
    return batch_of(engine, gpu_class)->fast_path
               ? 0
               : engine->step.held_back_s[gpu_class] / engine->step.site->step_s;
}

hs_gpu_mode hs_gpu_class_worst_mode(const hs_engine *engine, size_t gpu_class) {
    return hs_gpu_class_held_share(engine, gpu_class) > 0 ? engine->step.worst_modes[gpu_class]
                                                          : HS_GPU_NORMAL;
}

/* The die and its plate warm together at an even pace, while the gap between them settles. */
static double lagging_die_C(const hs_engine *engine, size_t gpu_class, const hs_plate_stack *stack,
                            double share) {
    const hs_state *state = &engine->state;
    const double plate_share = stack->plate_J_K / (stack->plate_J_K + stack->die_J_K);
    const double settling = engine->step.site->step_s / (stack->die_K_W * stack->die_J_K * plate_share);
    const double widening_K = (state->die_C[gpu_class] - state->plate_C[gpu_class]) -
                              (state->other_die_C[gpu_class] - state->other_plate_C[gpu_class]);
    return hs_between(state->other_die_C[gpu_class], state->die_C[gpu_class], share) +
           plate_share * widening_K * (hs_decayed(share * settling) / hs_decayed(settling) - share);
}

double hs_gpu_class_die_C(const hs_engine *engine, size_t gpu_class, double share) {
    const hs_batch_step *batch = batch_of(engine, gpu_class);
    const hs_state *state = &engine->state;
    const hs_plate_stack *stack = &pod_of(engine->model, gpu_class)->stack;
    const double ripple_K = state->modes[gpu_class] == HS_GPU_OFF ? 0 : batch->demand.ripple_K;
    if (stack->die_J_K > 0) {
        return ripple_K + lagging_die_C(engine, gpu_class, stack, share);
    }
    return ripple_K +
           (batch->fast_path
                ? hs_between(state->other_plate_C[gpu_class], state->plate_C[gpu_class], share) +
                      stack->die_K_W * hs_gpu_class_power_W(engine, gpu_class) +
                      engine->model->gpu_classes.power_scale[gpu_class] *
                          hs_swings_die_K(engine, engine->model->gpu_classes.batch[gpu_class], share)
                : hs_between(engine->step.start_die_C[gpu_class], state->die_C[gpu_class], share));
}

/* (Die - supply) / power; NaN for a GPU that draws nothing. */
static double resistance_K_W(const hs_engine *engine, size_t gpu_class, double share) {
    const size_t circuit = rack_of(engine->model, gpu_class)->circuit;
    const double supply_C = hs_between(engine->step.circuits[circuit].pipes.supply_lump.start_C,
                                       engine->state.circuits[circuit].pipes.supply_side.stirred_C, share);
    return hs_ratio(hs_gpu_class_die_C(engine, gpu_class, share) - supply_C,
                    hs_gpu_class_power_W(engine, gpu_class), NAN);
}

/* A weighted median by repeated partition about a member, which needs no room of its own. */
double hs_rack_median_K_W(const hs_engine *engine, size_t rack, double share) {
    const hs_model *model = engine->model;
    const hs_batch *last_batch =
        &model->batches[model->racks[rack].first_batch + model->racks[rack].batch_count - 1];
    const size_t first = model->batches[model->racks[rack].first_batch].first_class;
    const size_t count = last_batch->first_class + last_batch->class_count - first;
    double low = -INFINITY;
    double high = INFINITY;
    for (size_t tried = 0; tried < count; tried++) {
        /* A stride, because GPU classes in their own order tend to be sorted already. */
        const double pivot = resistance_K_W(engine, first + (count / 2 + tried * 1000003) % count, share);
        if (!(pivot > low && pivot < high)) {
            continue;
        }
        double balance = 0;
        double equal = 0;
        for (size_t i = first; i < first + count; i++) {
            const double other = resistance_K_W(engine, i, share);
            balance += model->gpu_classes.members[i] * ((other > pivot) - (other < pivot));
            equal += model->gpu_classes.members[i] * (other == pivot);
        }
        if (balance <= equal && balance > -equal) {
            return pivot;
        }
        *(balance > 0 ? &low : &high) = pivot;
    }
    return NAN;
}

double hs_gpu_class_excess_K(const hs_engine *engine, size_t gpu_class, double share, double median_K_W) {
    return (resistance_K_W(engine, gpu_class, share) - median_K_W) * hs_gpu_class_power_W(engine, gpu_class);
}
