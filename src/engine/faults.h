/* What events do to equipment. */
#ifndef HS_ENGINE_FAULTS_H
#define HS_ENGINE_FAULTS_H

#include "engine/engine.h"

/* `change` is 1 to apply the event, -1 to undo it, and 0 for a `restore`. */
void hs_faults_change(hs_engine *engine, const hs_event *event, int change);

bool hs_event_came_after(const hs_engine *engine, size_t event, size_t other);

#endif
