/* Settings that change during a run, and the outdoor air. */
#ifndef HS_ENGINE_INPUTS_H
#define HS_ENGINE_INPUTS_H

#include "engine/engine.h"

/* Gives every input its value at `time`. Past the run's end, one that follows a file stays as it was then. */
void hs_inputs_read(hs_engine *engine, hs_time time);
hs_time hs_inputs_next_change(const hs_engine *engine);

/* Past the run's end, a weather file's air stays as it was then. */
hs_air hs_air_at(const hs_engine *engine, double time_s);

#endif
