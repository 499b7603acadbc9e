/* Heat round a closed circuit: outlet, supply plug, stirred supply, load, stirred return, return plug, inlet.
   The load's heat goes into the stirred return, so nothing is ever divided by the flow. */
#ifndef HS_ENGINE_RING_H
#define HS_ENGINE_RING_H

#include "engine/work.h"

void hs_ring_fill(hs_ring *ring, double supply_C, double return_C);

/* Gives each plug whole parcels at its mean temperature. */
void hs_ring_even_out(hs_ring *ring);

void hs_ring_offer(hs_ring *ring, const hs_pipe_design *pipe, double stream_W_K, double step_s,
                   hs_ring_work *work);

/* What comes back to the inlet, against the supply, for a given heat. */
static inline hs_affine hs_ring_back(const hs_ring_work *work, double heat_W) {
    return hs_affine_then(hs_lump_mean(&work->back_lump, heat_W), work->back_plug);
}

/* These need the temperatures and the heat that have been solved for. */
double hs_ring_change_K(const hs_ring_work *work);
void hs_ring_commit(hs_ring *ring, const hs_ring_work *work);

double hs_ring_stored_J(hs_ring *ring, const hs_pipe_design *pipe);

#endif
