/* The vector loops over a batch's GPU classes. Sums run in a fixed order, so every instruction set gives the
 * same bits. */
#ifndef HS_ENGINE_GPU_KERNEL_H
#define HS_ENGINE_GPU_KERNEL_H

#include <stddef.h>

#include "base/numeric.h"
#include "engine/engine.h"

/* One batch in the step that is being tried. */
typedef struct {
    const hs_engine *engine;
    const hs_pod_kind *pod;
    const hs_batch *batch;
    const hs_gpu_demand *demand;
    const hs_plate_responses *responses;
    double supply_C;
    double step_s;
    double settled_share; /* of a die that lags */
    double held_decay;    /* of a plate over the step, through a die that is held */
    bool any_forced;      /* some GPU may be slowed or off */
} hs_kernel_batch;

typedef struct {
    double power_W; /* these two summed over members */
    double warming_J;
    double peak_die_C;  /* with the ripple */
    double end_plate_C; /* the hottest */
    double change_K;    /* the largest of a plate */
} hs_kernel_sums;

/* What the GPU classes of a batch draw while nothing holds them back. */
typedef struct {
    double power_W;
    double leakage_per_K;
    double leakage_from_C;
    double die_K_W;
    double settled_share;
} hs_kernel_load;

static inline hs_kernel_load hs_kernel_load_of(const hs_pod_kind *pod, const hs_gpu_demand *demand,
                                               double settled_share) {
    return (hs_kernel_load){hs_gpu_unhindered_W(demand), demand->leakage_per_K,
                            pod->gpu->leakage_from_C - demand->ripple_K, pod->stack.die_K_W, settled_share};
}

/* From the temperatures at the step's start, of which the die's counts only if it `lags`. */
HS_INLINED double hs_kernel_power_W(const hs_kernel_load *load, bool lags, double scale, double plate_C,
                                    double die_C) {
    const double asked_W = load->power_W * scale;
    const double settled_C = plate_C + load->die_K_W * asked_W;
    const double leaking_C = lags ? hs_leaking_die_C(die_C, settled_C, load->settled_share) : settled_C;
    return asked_W * (1 + load->leakage_per_K * hs_max(leaking_C - load->leakage_from_C, 0));
}

/* The fast path, for GPUs that nothing holds back. It writes their temperatures, and the outlets of plates in
 * series. */
void hs_kernel_advance(const hs_kernel_batch *batch, hs_kernel_sums *sums);

/* For any GPUs. It also writes each class's part of the step's record. */
void hs_kernel_hold(const hs_kernel_batch *batch, hs_kernel_sums *sums, hs_held_sums *held);

/* Fills a slot with a batch's responses to this step. Returns how its heat then goes with the supply, in W/K
 * for one rack. */
double hs_kernel_respond(const hs_engine *engine, const hs_batch *batch, const hs_plate_stack *stack,
                         size_t slot);

/* For a supply that turned out warmer than the one that a batch was advanced with. */
void hs_kernel_correct(const hs_engine *engine, size_t batch, const hs_plate_stack *stack,
                       double supply_error_K);

#endif
