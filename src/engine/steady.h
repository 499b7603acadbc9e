/* The steady start: the ordinary step, made so long that nothing of its start is left, and repeated until the
   controls stop moving. */
#ifndef HS_ENGINE_STEADY_H
#define HS_ENGINE_STEADY_H

#include "engine/engine.h"

/* Whatever has no balance is pinned at its design values, as the step's record shows. Returns how far the
   last round still moved a temperature. */
double hs_steady_find(hs_engine *engine);

/* Then unpins it, and makes that state time zero. */
void hs_steady_release(hs_engine *engine);

#endif
