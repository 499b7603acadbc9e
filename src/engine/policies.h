/* Policies: looking at signals, and what the rules that act do to pods and jobs. */
#ifndef HS_ENGINE_POLICIES_H
#define HS_ENGINE_POLICIES_H

#include "engine/engine.h"

/* At a step's start. Returns the time by which the step must end. */
hs_time hs_policies_control(hs_engine *engine);

/* The actions, on one set of GPUs. These are bits of hs_action, and stand until some rule next starts or
 * stands down. */
void hs_set_act(hs_engine *engine, size_t set, unsigned actions, double cap);

/* And this is done once. */
void hs_set_checkpoint(hs_engine *engine, size_t set);

#endif
