/* A loop's stages, in the order that its return passes them. Each takes what is needed to reach the set
   point, as far as it can, and then what the tanks want. Every choice is continuous in the inlet, so that the
   loop has a root. */
#ifndef HS_ENGINE_PLANT_STAGES_H
#define HS_ENGINE_PLANT_STAGES_H

#include "engine/engine.h"

/* At a step's start. Returns the time by which the step must end. */
hs_time hs_stages_control(hs_engine *engine, size_t loop);

/* Fills in the loop's `cooling`, for a given return. */
void hs_stages_solve(hs_engine *engine, size_t loop, double inlet_C);

/* How far that moves them, as a change of temperature that the tolerance can be held against. */
double hs_stages_change_K(const hs_engine *engine, size_t loop);

void hs_stages_commit(hs_engine *engine, size_t loop);

#endif
