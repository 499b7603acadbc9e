/* Policies: looking at signals, and what the rules that act do to pods and jobs. */
#ifndef HS_ENGINE_POLICIES_H
#define HS_ENGINE_POLICIES_H

#include "engine/engine.h"

/* At a step's start. Returns the time by which the step must end. */
hs_time hs_policies_control(hs_engine *engine);

#endif
