/* Replaying a log with averaged swings. Nearly every node is then a set of its own, and some job starts or
   ends every minute, but most plates have long since settled. So a set at rest is passed over until something
   about it changes, and a pod that holds its supply does not shorten the step: its plates follow exact
   exponentials from a constant inlet. */
#ifndef HS_ENGINE_GPU_REST_H
#define HS_ENGINE_GPU_REST_H

#include "engine/engine.h"

static inline bool hs_circuit_may_rest(const hs_engine *engine, const hs_circuit *circuit) {
    return circuit->replays && !engine->settling;
}

/* In trying a step, marks the batches that rest through it. */
void hs_rest_choose(hs_engine *engine, size_t circuit);

/* Wakes the sets whose supply has turned out to move. Returns whether the step must be tried again. */
bool hs_rest_was_broken(hs_engine *engine);

/* In committing a step, finds the sets that have settled. */
void hs_rest_note(hs_engine *engine, size_t circuit);

/* Whether only its supply need be followed closely in the step that has been tried. */
bool hs_circuit_coasts(const hs_engine *engine, size_t circuit);

#endif
