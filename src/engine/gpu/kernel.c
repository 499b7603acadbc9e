#include "engine/gpu/kernel.h"

/* Class i adds to partial sum i % WIDTH, which suits any vector up to that width. */
enum { WIDTH = 8 };

HS_INLINED double total(const double x[WIDTH]) {
    return ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]));
}

enum { CLASSES_AHEAD = 72 };

typedef struct {
    double power_W[WIDTH];
    double warming[WIDTH]; /* in kelvin of the plate */
    double peak_die_C[WIDTH];
    double end_plate_C[WIDTH];
    double change_K[WIDTH];
} partial_sums;

/* Copies on the stack, which tell the compiler that writing a temperature changes none of them. */
typedef struct {
    size_t class_count; /* in the Model */
    const double *members;
    const double *power_scale;
    const double *conductance_W_K;
    const double *rise_K_W;
    const double *inlet_C;
    const double *plate_C;
    const double *die_C;
    double *outlet_C;
    double *next_plate_C;
    double *next_die_C;
    hs_plate_responses responses;
    hs_kernel_load load;
    double supply_C;
    double die_weight; /* its heat capacity over the plate's */
    double plate_W_K;  /* the plate's over the step */
} inputs;

/* Each is a constant wherever it is used, so that every combination has a loop of its own. */
typedef struct {
    bool lags;
    bool in_series;
    bool single; /* each class is one GPU */
} variant;

HS_INLINED void advance_class(const inputs *in, variant kind, size_t i, partial_sums *sums, size_t j) {
    const hs_plate_responses *to = &in->responses;
    const double members = kind.single ? 1 : in->members[i];
    const double inlet_C = kind.in_series ? in->inlet_C[i] : in->supply_C;
    const double plate_C = in->plate_C[i];
    const double die_C = kind.lags ? in->die_C[i] : 0;
    const double power_W = hs_kernel_power_W(&in->load, kind.lags, in->power_scale[i], plate_C, die_C);
    const double plate_K = plate_C - inlet_C;
    const double die_K = die_C - inlet_C;
    const double change_K = kind.lags
                                ? (to->plate.from_plate[i] - 1) * plate_K + to->plate.from_die[i] * die_K +
                                      to->plate.from_power_K_W[i] * power_W
                                : to->plate.from_power_K_W[i] * (power_W - in->conductance_W_K[i] * plate_K);
    const double next_C = plate_C + change_K;
    double warming_K = change_K;
    double peak_C = hs_max(plate_C, next_C) + in->load.die_K_W * power_W;
    if (kind.lags) {
        const double next_die_C = inlet_C + (to->die.from_plate[i] * plate_K + to->die.from_die[i] * die_K +
                                             to->die.from_power_K_W[i] * power_W);
        in->next_die_C[i] = next_die_C;
        warming_K += in->die_weight * (next_die_C - die_C);
        peak_C = hs_max(die_C, next_die_C);
    }
    if (kind.in_series) {
        in->outlet_C[i] = inlet_C + (power_W - in->plate_W_K * warming_K) * in->rise_K_W[i];
    }
    in->next_plate_C[i] = next_C;
    sums->power_W[j] += members * power_W;
    sums->warming[j] += members * warming_K;
    sums->peak_die_C[j] = hs_max(sums->peak_die_C[j], peak_C);
    sums->end_plate_C[j] = hs_max(sums->end_plate_C[j], next_C);
    sums->change_K[j] = hs_max(sums->change_K[j], fabs(warming_K));
}

HS_INLINED double largest(const double x[WIDTH]) {
    return hs_max(hs_max(hs_max(x[0], x[4]), hs_max(x[2], x[6])),
                  hs_max(hs_max(x[1], x[5]), hs_max(x[3], x[7])));
}

/* A large hall is bound by memory, and the processor's own prefetching stops between batches. */
HS_INLINED void fetch_ahead(const inputs *in, size_t gpu_class) {
    const size_t i = hs_min_size(gpu_class + CLASSES_AHEAD, in->class_count);
    __builtin_prefetch(in->power_scale + i);
    __builtin_prefetch(in->conductance_W_K + i);
    __builtin_prefetch(in->responses.plate.from_power_K_W + i);
    __builtin_prefetch(in->plate_C + i);
    __builtin_prefetch(in->next_plate_C + i, 1);
}

HS_INLINED void advance_some(const inputs *in, variant kind, size_t first, size_t count, partial_sums *sums) {
#pragma omp simd
    for (size_t j = 0; j < count; j++) {
        advance_class(in, kind, first + j, sums, j);
    }
}

HS_INLINED hs_kernel_sums advance(const inputs *in, variant kind, size_t first, size_t count) {
    partial_sums parts;
    for (size_t j = 0; j < WIDTH; j++) {
        parts.power_W[j] = parts.warming[j] = parts.change_K[j] = 0;
        parts.peak_die_C[j] = parts.end_plate_C[j] = -INFINITY;
    }
    size_t i = first;
    for (; i + WIDTH <= first + count; i += WIDTH) {
        fetch_ahead(in, i);
        advance_some(in, kind, i, WIDTH, &parts);
    }
    if (i + WIDTH / 2 <= first + count) {
        advance_some(in, kind, i, WIDTH / 2, &parts);
        i += WIDTH / 2;
    }
    partial_sums all = {{total(parts.power_W)},
                        {total(parts.warming)},
                        {largest(parts.peak_die_C)},
                        {largest(parts.end_plate_C)},
                        {largest(parts.change_K)}};
    for (; i < first + count; i++) {
        advance_class(in, kind, i, &all, 0);
    }
    return (hs_kernel_sums){all.power_W[0], all.warming[0], all.peak_die_C[0], all.end_plate_C[0],
                            all.change_K[0]};
}

HS_VECTORISED void hs_kernel_advance(const hs_kernel_batch *batch, hs_kernel_sums *sums) {
    const hs_engine *engine = batch->engine;
    const hs_plate_stack *stack = &batch->pod->stack;
    const inputs in = {engine->model->gpu_classes.count,
                       engine->model->gpu_classes.members,
                       engine->model->gpu_classes.power_scale,
                       engine->work.conductance_W_K,
                       engine->work.rise_K_W,
                       engine->work.inlet_C,
                       engine->state.plate_C,
                       engine->state.die_C,
                       engine->work.outlet_C,
                       engine->state.other_plate_C,
                       engine->state.other_die_C,
                       *batch->responses,
                       hs_kernel_load_of(batch->pod, batch->demand, batch->settled_share),
                       batch->supply_C,
                       stack->die_J_K / stack->plate_J_K,
                       stack->plate_J_K / batch->step_s};
    const size_t first = batch->batch->first_class;
    const size_t count = batch->batch->class_count;
    if (stack->die_J_K > 0) {
        *sums = batch->batch->in_series ? advance(&in, (variant){true, true, false}, first, count)
                                        : advance(&in, (variant){.lags = true}, first, count);
    } else if (batch->batch->in_series) {
        *sums = advance(&in, (variant){.in_series = true}, first, count);
    } else {
        *sums = batch->batch->gpus == (double)count ? advance(&in, (variant){.single = true}, first, count)
                                                    : advance(&in, (variant){0}, first, count);
    }
    sums->warming_J *= stack->plate_J_K;
    sums->peak_die_C += batch->demand->ripple_K;
}

HS_INLINED double kept_J_K(const hs_engine *engine, const hs_plate_stack *stack, size_t slot, variant kind,
                           size_t i) {
    const hs_plate_responses *to = &engine->work.responses[slot];
    const double own_J_K =
        kind.lags ? stack->plate_J_K * (1 - to->plate.from_plate[i] - to->plate.from_die[i]) +
                        stack->die_J_K * (1 - to->die.from_plate[i] - to->die.from_die[i])
                  : stack->plate_J_K * engine->work.conductance_W_K[i] * to->plate.from_power_K_W[i];
    return kind.in_series ? own_J_K * engine->work.inlet_slopes[slot][i] : own_J_K;
}

HS_INLINED double sum_kept_J_K(const hs_engine *engine, const hs_batch *batch, const hs_plate_stack *stack,
                               size_t slot, variant kind) {
    const double *members = engine->model->gpu_classes.members;
    const size_t end = batch->first_class + batch->class_count;
    double parts[WIDTH] = {0};
    size_t i = batch->first_class;
    for (; i + WIDTH <= end; i += WIDTH) {
#pragma omp simd
        for (size_t j = 0; j < WIDTH; j++) {
            parts[j] += members[i + j] * kept_J_K(engine, stack, slot, kind, i + j);
        }
    }
    double sum_J_K = total(parts);
    for (; i < end; i++) {
        sum_J_K += members[i] * kept_J_K(engine, stack, slot, kind, i);
    }
    return sum_J_K;
}

/* The batch upstream has been given its slot for this step already. */
static double inlet_slope(const hs_engine *engine, const hs_plate_stack *stack, size_t gpu_class) {
    const size_t upstream = engine->model->gpu_classes.upstream[gpu_class];
    const size_t batch = engine->model->gpu_classes.batch[upstream];
    const size_t slot = engine->work.batches[batch].slot;
    const variant kind = {stack->die_J_K > 0, engine->model->batches[batch].follows, false};
    return (kind.in_series ? engine->work.inlet_slopes[slot][upstream] : 1) -
           kept_J_K(engine, stack, slot, kind, upstream) / engine->step.site->step_s *
               engine->work.rise_K_W[upstream];
}

HS_VECTORISED double hs_kernel_respond(const hs_engine *engine, const hs_batch *batch,
                                       const hs_plate_stack *stack, size_t slot) {
    const double step_s = engine->step.site->step_s;
    hs_plates_respond(stack, engine->work.conductance_W_K, batch->first_class, batch->class_count, step_s,
                      &engine->work.responses[slot]);
    for (size_t i = 0; batch->follows && i < batch->class_count; i++) {
        engine->work.inlet_slopes[slot][batch->first_class + i] =
            inlet_slope(engine, stack, batch->first_class + i);
    }
    const variant kind = {stack->die_J_K > 0, batch->follows, false};
    return -(kind.lags || kind.in_series ? sum_kept_J_K(engine, batch, stack, slot, kind)
                                         : sum_kept_J_K(engine, batch, stack, slot, (variant){0})) /
           step_s;
}

HS_VECTORISED void hs_kernel_correct(const hs_engine *engine, size_t batch, const hs_plate_stack *stack,
                                     double supply_error_K) {
    const hs_batch members = engine->model->batches[batch];
    const size_t slot = engine->work.batches[batch].slot;
    const hs_plate_responses to = engine->work.responses[slot];
    const double *slopes = engine->work.inlet_slopes[slot];
    const double *conductance_W_K = engine->work.conductance_W_K;
    double *plate_C = engine->state.other_plate_C;
    double *die_C = engine->state.other_die_C;
    const bool lags = stack->die_J_K > 0;
    const bool keeps_dies = lags || !engine->step.batches[batch].fast_path;
#pragma omp simd
    for (size_t i = members.first_class; i < members.first_class + members.class_count; i++) {
        const double error_K = (members.follows ? slopes[i] : 1) * supply_error_K;
        const double plate_K = (lags ? 1 - to.plate.from_plate[i] - to.plate.from_die[i]
                                     : conductance_W_K[i] * to.plate.from_power_K_W[i]) *
                               error_K;
        plate_C[i] += plate_K;
        if (keeps_dies) {
            die_C[i] += lags ? (1 - to.die.from_plate[i] - to.die.from_die[i]) * error_K : plate_K;
        }
    }
}
