/* A stirred volume over one step: C dT/dt = heat + conductance x (outside - T), solved exactly for constant
   heat and outside temperature. A stream that flows through is a conductance of mass flow x specific heat. */
#ifndef HS_PHYSICS_LUMP_H
#define HS_PHYSICS_LUMP_H

#include "base/numeric.h"

/* An element, linearised: its step-mean outlet temperature is slope x inlet + offset. */
typedef struct {
    double slope;
    double offset;
} hs_affine;

static inline double hs_affine_at(hs_affine map, double x) {
    return map.slope * x + map.offset;
}

/* `first`, then `second`. */
static inline hs_affine hs_affine_then(hs_affine first, hs_affine second) {
    return (hs_affine){second.slope * first.slope, hs_affine_at(second, first.offset)};
}

typedef struct {
    double start_C;
    double conductance_W_K;
    double mean_K_W; /* how far the step's mean moves for each watt gained at the start */
    double end_K_W;  /* and its end */
} hs_lump;

static inline hs_lump hs_lump_over(double start_C, double capacity_J_K, double conductance_W_K,
                                   double step_s) {
    const double span_K_W = step_s / capacity_J_K;
    const double x = conductance_W_K * span_K_W;
    const double decay = hs_mean_decay(x);
    const double lag = x > 1e-4 ? (1 - decay) / x : 0.5 - x / 6 + x * x / 24;
    return (hs_lump){start_C, conductance_W_K, lag * span_K_W, decay * span_K_W};
}

/* The step-mean temperature against the outside temperature. */
static inline hs_affine hs_lump_mean(const hs_lump *lump, double heat_W) {
    const double slope = lump->conductance_W_K * lump->mean_K_W;
    return (hs_affine){slope, (1 - slope) * lump->start_C + heat_W * lump->mean_K_W};
}

static inline double hs_lump_end_C(const hs_lump *lump, double heat_W, double outside_C) {
    return lump->start_C + (heat_W + lump->conductance_W_K * (outside_C - lump->start_C)) * lump->end_K_W;
}

#endif
