/* The controllers that have a gain: their scans, and their sensors. */
#ifndef HS_ENGINE_CONTROLLERS_H
#define HS_ENGINE_CONTROLLERS_H

#include "engine/actuator.h"

const hs_actuator_law *hs_actuator_law_of(const hs_controller *controller);

/* At the steady start, each with the output that holds it. */
void hs_controllers_begin(hs_engine *engine);

/* At a step's start, before the equipment's own controls. Returns the time by which the step must end. */
hs_time hs_controllers_scan(hs_engine *engine);

/* Once the step has been committed. */
void hs_controllers_sense(hs_engine *engine);

/* Gives each a slight knock, which grows only in a loop that is unstable. */
void hs_controllers_nudge(hs_engine *engine);

#endif
