/* The loops over GPUs that nothing holds back. Sums run in a fixed order, so every instruction set gives the
   same bits. */
#ifndef HS_ENGINE_GPU_KERNEL_H
#define HS_ENGINE_GPU_KERNEL_H

#include <stddef.h>

#include "base/numeric.h"
#include "engine/engine.h"

/* Arrays over all GPU classes. */
typedef struct {
    size_t count;
    const double *members;
    const double *power_scale;
    const double *conductance_W_K;
    const hs_plate_responses *responses;
    const double *plate_C;
    const double *die_C;
    double *next_plate_C;
    double *next_die_C;
} hs_kernel_classes;

/* What the GPU classes of a batch share. */
typedef struct {
    double power_W;
    double leakage_per_K;
    double leakage_from_C;
    double die_K_W; /* 0 for a die with a heat capacity */
    double inlet_C;
    bool dies_lag;
} hs_kernel_load;

typedef struct {
    double power_W; /* these three summed over members */
    double plate_warming_K;
    double die_warming_K;
    double peak_die_C;
    double end_plate_C; /* the hottest */
    double change_K;    /* the largest */
} hs_kernel_sums;

/* A GPU class's power, given its plate, or a die with a heat capacity, at the step's start. */
HS_INLINED double hs_kernel_power_W(const hs_kernel_load *load, double scale, double base_C) {
    const double asked_W = load->power_W * scale;
    return asked_W *
           (1 + load->leakage_per_K * hs_max(base_C + load->die_K_W * asked_W - load->leakage_from_C, 0));
}

static inline hs_kernel_load hs_kernel_load_of(const hs_pod_kind *pod, const hs_gpu_demand *demand,
                                               double inlet_C) {
    return (hs_kernel_load){hs_gpu_unhindered_W(demand),
                            demand->leakage_per_K,
                            pod->gpu->leakage_from_C - demand->ripple_K,
                            pod->stack.die_J_K > 0 ? 0 : pod->stack.die_K_W,
                            inlet_C,
                            pod->stack.die_J_K > 0};
}

/* `single` says that each of these GPU classes is one GPU. */
void hs_kernel_advance(const hs_kernel_classes *classes, size_t first, size_t count, bool single,
                       const hs_kernel_load *load, hs_kernel_sums *sums);

/* For a supply that turned out warmer than the one that the GPU classes were advanced with. */
void hs_kernel_correct(const hs_kernel_classes *classes, size_t first, size_t count, bool dies_lag,
                       double inlet_error_K);

/* The arrays of an engine, with the responses cached in one slot. */
static inline hs_kernel_classes hs_kernel_classes_of(const hs_engine *engine, size_t slot) {
    return (hs_kernel_classes){engine->model->gpu_classes.count,
                               engine->model->gpu_classes.members,
                               engine->model->gpu_classes.power_scale,
                               engine->work.conductance_W_K,
                               &engine->work.responses[slot],
                               engine->state.plate_C,
                               engine->state.die_C,
                               engine->state.other_plate_C,
                               engine->state.other_die_C};
}

#endif
