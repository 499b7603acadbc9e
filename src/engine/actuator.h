/* What equipment with a real controller gives it, and gets from it. */
#ifndef HS_ENGINE_ACTUATOR_H
#define HS_ENGINE_ACTUATOR_H

#include "engine/engine.h"

/* Both go by the latest step, or by the one being tried. */
typedef struct {
    hs_measurement (*measure)(const hs_engine *engine, const hs_controller *controller);

    /* What the reading would have been at another output, had the equipment got there at once. */
    double (*reading_at)(hs_engine *engine, const hs_controller *controller, double output);
} hs_actuator_law;

/* The output in force through the step being tried; NaN if the equipment is to go to its ideal position. */
double hs_controller_output(hs_engine *engine, size_t controller, const hs_actuator_law *law);

/* The output at which there would be no error, or the nearer stop. */
double hs_controller_ideal_output(hs_engine *engine, const hs_controller *controller,
                                  const hs_actuator_law *law);

/* A hundredth more flow leaves a hundredth of the design fall warmer. */
static inline double hs_jolt_K(double design_W, double design_W_K, double capacity_rate_W_K) {
    return design_W / design_W_K * log(capacity_rate_W_K / design_W_K + 0.01);
}

/* IT power that a loop cools, or that a plant's loops do, as a share of its design load. */
double hs_loop_it_share(const hs_engine *engine, size_t loop);

#endif
