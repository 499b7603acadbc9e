/* What events do to equipment. `change` is 1 to apply one, -1 to undo it, and 0 for a `restore`. */
#ifndef HS_ENGINE_FAULTS_H
#define HS_ENGINE_FAULTS_H

#include "engine/engine.h"

/* A `restore` clears every kind of fault on its target. */
static inline bool hs_verb_is(hs_verb verb, hs_verb fault) {
    return verb == fault || verb == HS_DO_RESTORE;
}

void hs_pumps_change(hs_pump *pumps, size_t count, const hs_event *event, size_t level, int change);
void hs_pods_change(hs_engine *engine, const hs_event *event, int change);

/* Whether a target in a pod takes in, or lies within, a class. Its first member speaks for all. */
bool hs_target_meets_circuit(const hs_model *model, const hs_target *target, size_t circuit);
bool hs_target_meets_lane(const hs_model *model, const hs_target *target, size_t lane);

#endif
