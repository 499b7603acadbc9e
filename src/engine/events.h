/* The queue of scheduled events. */
#ifndef HS_ENGINE_EVENTS_H
#define HS_ENGINE_EVENTS_H

#include "engine/engine.h"

/* Queues the events from this one on. */
void hs_events_begin(hs_engine *engine, size_t first_event);

/* Carries out those that are due, and returns the time by which the step must end. */
hs_time hs_events_apply(hs_engine *engine);

#endif
