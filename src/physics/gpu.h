/* One GPU through one step, with the firmware that protects it. */
#ifndef HS_PHYSICS_GPU_H
#define HS_PHYSICS_GPU_H

#include <stdbool.h>

#include "base/numeric.h"
#include "physics/clock.h"
#include "physics/plate.h"

typedef enum { HS_GPU_NORMAL, HS_GPU_THROTTLED, HS_GPU_SLOWED, HS_GPU_OFF, HS_GPU_MODES } hs_gpu_mode;

/* Leakage grows no further, or a die without protection would run away without bound. */
#define HS_LEAKIEST_DIE_C 200.0

typedef struct {
    const hs_gpu_spec *spec;
    hs_clock_curve curve;
    double slowed_share; /* of the power above idle at `min_power`, that hardware slowdown leaves */
} hs_firmware;

hs_firmware hs_firmware_of(const hs_gpu_spec *spec);

/* The power above idle that is allowed, as a share of what is wanted: 1 or more if nothing is withheld. */
HS_INLINED double hs_allowed_share(double idle_W, double wanted_W, double allowed_W) {
    return allowed_W >= wanted_W || wanted_W <= idle_W ? 1 : (allowed_W - idle_W) / (wanted_W - idle_W);
}

typedef enum { HS_NOT_TIMED, HS_KEEPING_PACE, HS_CATCHING_UP } hs_gpu_pace;

/* What is asked of the GPU. Once it has made up the work that it is behind by, it waits. */
typedef struct {
    double full_W;
    double wanted_W;
    double waiting_W;
    double waiting_share; /* of the time, in a job without steps, for a GPU that nothing holds back */
    double cap_W;
    double job_share; /* these two are the power and the clock to which the job's own cap has brought it
                         already */
    double job_clock;
    double leakage_per_K;
    double ripple_K; /* of an averaged load, which the die's thresholds must allow for */
    hs_gpu_pace pace;
    bool may_escalate; /* beyond throttling */
} hs_gpu_demand;

/* GPUs that nothing holds back are never behind, so they wait whenever their job does. */
static inline double hs_gpu_unhindered_W(const hs_gpu_demand *demand) {
    return demand->pace == HS_CATCHING_UP
               ? demand->waiting_W
               : hs_between(demand->wanted_W, demand->waiting_W, demand->waiting_share);
}

/* Leakage goes by the die in the step: one that lags is on its way from where it starts to where the power
 * would hold it. */
HS_INLINED double hs_leaking_die_C(double die_C, double settled_C, double settled_share) {
    return settled_C + (die_C - settled_C) * (1 - settled_share);
}

static inline double hs_die_settled_share(const hs_plate_stack *stack, double step_s) {
    return stack->die_J_K > 0 ? 1 - hs_mean_decay(step_s / (stack->die_J_K * stack->die_K_W)) : 1;
}

typedef struct {
    double plate_C;
    double die_C;
    double behind_s; /* work owed, at full clock */
    hs_gpu_mode mode;
} hs_gpu;

typedef struct {
    hs_gpu end;
    double start_die_C; /* once the step's power has taken effect */
    double peak_die_C;
    double mean_W;
    double mean_clock; /* these two as shares of the job's */
    double end_clock;
    double limited_s;               /* spent throttled or slowed */
    double entered_s[HS_GPU_MODES]; /* when a mode was first reached from a milder one; NaN if it was not */
} hs_gpu_step;

typedef struct {
    const hs_firmware *firmware;
    hs_plate_stack stack;
    double conductance_W_K;
    hs_plate_response response; /* over the whole step */
    double inlet_C;
    double step_s;
} hs_gpu_cooling;

void hs_gpu_advance(const hs_gpu_cooling *cooling, const hs_gpu_demand *demand, const hs_gpu *start,
                    hs_gpu_step *step);

#endif
