/* A loop through a step: its pumps and flow (flow.c), and its heat (heat.c). */
#ifndef HS_ENGINE_PLANT_LOOP_H
#define HS_ENGINE_PLANT_LOOP_H

#include "engine/actuator.h"

extern const hs_actuator_law hs_loop_pumps_law;

/* At a step's start. Returns the time by which the step must end. */
hs_time hs_loop_pumps_control(hs_engine *engine, size_t index);

void hs_loop_flow(hs_engine *engine, size_t loop);

/* Closes the loop within the step, with all that hangs on it solved inside. `plant_C` is its plant's supply.
 */
void hs_loop_solve(hs_engine *engine, size_t loop, double plant_C);

void hs_loop_commit(hs_engine *engine, size_t loop);

/* How far the step moves the water in the branches to pods that lie at a distance. */
double hs_branches_change_K(const hs_engine *engine);

#endif
