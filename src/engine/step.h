/* The step: controls, a trial that is shortened until it is good enough, and the commit. */
#ifndef HS_ENGINE_STEP_H
#define HS_ENGINE_STEP_H

#include "engine/engine.h"

/* Below this a step is taken whatever it changes. */
#define HS_SHORTEST_STEP (HS_SECOND / 64)

/* One step, which ends at `until` at the latest. What the controls did in it is in work.log. */
hs_status hs_engine_step(hs_engine *engine, hs_time until, hs_error *error);

/* ---- Its parts, for the steady start ---- */

/* Returns the time by which the step must end. */
hs_time hs_step_control(hs_engine *engine);

/* Writes only the step's record and Work, so it may be thrown away and tried again shorter. */
void hs_step_try(hs_engine *engine, double step_s);

void hs_step_commit_heat(hs_engine *engine);

#endif
