/* Heat round a closed circuit: outlet, supply plug, stirred supply, load, stirred return, return plug, inlet.
   The load's heat goes into the stirred return, so nothing is ever divided by the flow. */
#ifndef HS_ENGINE_PIPES_H
#define HS_ENGINE_PIPES_H

#include "engine/step_record.h"

static inline hs_column hs_pipe_plug(hs_pipe *pipe) {
    return (hs_column){pipe->plug, HS_PIPE_PARCELS};
}

void hs_pipes_fill(hs_pipes *pipes, double supply_C, double return_C);

/* Gives each plug whole parcels at its mean temperature. */
void hs_pipes_even_out(hs_pipes *pipes);

void hs_pipes_linearise(hs_pipes *pipes, const hs_pipe_design *pipe, double capacity_rate_W_K, double step_s,
                        hs_pipes_step *step);

/* What comes back to the inlet, against the supply, for a given heat. */
static inline hs_affine hs_pipes_return(const hs_pipes_step *step, double heat_W) {
    return hs_affine_then(hs_lump_mean(&step->return_lump, heat_W), step->return_plug);
}

/* These need the temperatures and the heat that have been solved for. */
double hs_pipes_change_K(const hs_pipes_step *step);
double hs_pipes_supply_change_K(const hs_pipes_step *step);

/* The longest step that does not mix a warm slug with the water on both sides of it, and so hide its peak.
 * A run that is `averaged` throughout passes over the return's, which its long steps could not afford. */
double hs_pipes_longest_step_s(hs_pipes *pipes, const hs_pipes_step *step, double step_s, bool averaged);

/* How long a warm slug in either plug may take to come round to the load. Zero with no slug, or no flow. */
double hs_pipes_slug_transit_s(hs_pipes *pipes, const hs_pipe_design *pipe, const hs_pipes_step *step);

void hs_pipes_commit(hs_pipes *pipes, const hs_pipes_step *step);

double hs_pipes_stored_J(hs_pipes *pipes, const hs_pipe_design *pipe);

#endif
