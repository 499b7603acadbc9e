/* What events do to equipment. `change` is 1 to apply one, -1 to undo it, and 0 for a `restore`. */
#ifndef HS_ENGINE_POD_FAULTS_H
#define HS_ENGINE_POD_FAULTS_H

#include "engine/engine.h"

/* A `restore` clears every kind of fault on its target. */
static inline bool hs_verb_is(hs_verb verb, hs_verb fault) {
    return verb == fault || verb == HS_DO_RESTORE;
}

/* One piece of equipment under an event's owner, by its index at each level of a target. */
typedef struct {
    hs_target_kind kind;
    size_t at[HS_LEVELS];
} hs_part;

bool hs_event_came_after(const hs_engine *engine, size_t event, size_t other);

/* Whether the event names the part. Its end passes over one that has been restored meanwhile. */
bool hs_event_changes(const hs_engine *engine, const hs_event *event, int change, hs_part part);

void hs_pump_change(hs_pump *pump, const hs_event_spec *event, int change);
void hs_pods_change(hs_engine *engine, const hs_event *event, int change);

/* Whether a target in a pod takes in, or lies within, a class. Its first member speaks for all. */
bool hs_target_meets_class(const hs_model *model, const hs_target *target, size_t gpu_class);

#endif
