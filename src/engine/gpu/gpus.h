/* A circuit's GPUs through a step, and reading them afterwards. */
#ifndef HS_ENGINE_GPU_GPUS_H
#define HS_ENGINE_GPU_GPUS_H

#include "engine/engine.h"
#include "physics/branch.h"

/* At a step's start, GPUs lose power and reboot. Returns the time by which the step must end. A loss is
   logged as a shutdown of the circuit, however few of its GPUs it takes. */
hs_time hs_gpus_control(hs_engine *engine);

/* Tries the step at a guessed supply: the heat that they give the coolant, and how that hangs on the supply.
 */
void hs_gpus_linearise(hs_engine *engine, size_t circuit);

/* Corrects them for the supply that was solved for. */
void hs_gpus_commit(hs_engine *engine, size_t circuit);

/* A node's flow, as a share of design. */
static inline double hs_node_flow_share(const hs_engine *engine, size_t rack, size_t node) {
    return hs_branch_flow(engine->step.node_openings[node], engine->step.racks[rack].drive,
                          engine->model->racks[rack].kind->spec->loss_exponent);
}

/* A class's die, a share of the way through the latest step, and its power and clock. */
double hs_gpu_class_die_C(const hs_engine *engine, size_t gpu_class, double share);
double hs_gpu_class_power_W(const hs_engine *engine, size_t gpu_class);
double hs_gpu_class_clock(const hs_engine *engine, size_t gpu_class);

/* The share of that step for which it was throttled, slowed or off, and the worst of those. */
double hs_gpu_class_held_share(const hs_engine *engine, size_t gpu_class);
hs_gpu_mode hs_gpu_class_worst_mode(const hs_engine *engine, size_t gpu_class);

/* A rack's median of (die - supply) / power, and how much hotter than that a die is at its own power. */
double hs_rack_median_K_W(const hs_engine *engine, size_t rack, double share);
double hs_gpu_class_excess_K(const hs_engine *engine, size_t gpu_class, double share, double median_K_W);

#endif
