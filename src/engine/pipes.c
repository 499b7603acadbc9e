#include "engine/pipes.h"

static const double SLUG_K = 0.1;
static const double SLUG_PARCELS_IN_A_STEP = 1;

void hs_pipes_fill(hs_pipes *pipes, double supply_C, double return_C) {
    *pipes = (hs_pipes){.supply_side = {.stirred_C = supply_C},
                        .return_side = {.stirred_C = return_C},
                        .outlet_C = supply_C,
                        .inlet_C = return_C};
    hs_column_fill(hs_pipe_plug(&pipes->supply_side), supply_C);
    hs_column_fill(hs_pipe_plug(&pipes->return_side), return_C);
}

void hs_pipes_even_out(hs_pipes *pipes) {
    hs_column_fill(hs_pipe_plug(&pipes->supply_side), hs_column_mean_C(hs_pipe_plug(&pipes->supply_side)));
    hs_column_fill(hs_pipe_plug(&pipes->return_side), hs_column_mean_C(hs_pipe_plug(&pipes->return_side)));
}

void hs_pipes_linearise(hs_pipes *pipes, const hs_pipe_design *pipe, double capacity_rate_W_K, double step_s,
                        hs_pipes_step *step) {
    const hs_affine straight_through = {1, 0};
    const bool has_plug = pipe->parcel_J_K > 0;
    step->capacity_rate_W_K = capacity_rate_W_K;
    step->parcels = has_plug ? capacity_rate_W_K * step_s / pipe->parcel_J_K : 0;
    step->supply_plug =
        has_plug ? hs_column_outflow(hs_pipe_plug(&pipes->supply_side), step->parcels) : straight_through;
    step->return_plug =
        has_plug ? hs_column_outflow(hs_pipe_plug(&pipes->return_side), step->parcels) : straight_through;
    step->supply_lump =
        hs_lump_over(pipes->supply_side.stirred_C, pipe->stirred_J_K, capacity_rate_W_K, step_s);
    step->return_lump = step->supply_lump;
    step->return_lump.start_C = pipes->return_side.stirred_C;
    step->supply = hs_affine_then(step->supply_plug, hs_lump_mean(&step->supply_lump, 0));
}

static double supply_end_C(const hs_pipes_step *step) {
    return hs_lump_end_C(&step->supply_lump, 0, hs_affine_at(step->supply_plug, step->outlet_C));
}

static double return_end_C(const hs_pipes_step *step) {
    return hs_lump_end_C(&step->return_lump, step->heat_W, step->supply_C);
}

double hs_pipes_supply_change_K(const hs_pipes_step *step) {
    return fabs(supply_end_C(step) - step->supply_lump.start_C);
}

double hs_pipes_change_K(const hs_pipes_step *step) {
    /* Coolant that is far past boiling has been warned of, and need not be followed as finely. */
    const double coarseness = hs_max(1, hs_max(step->supply_lump.start_C, step->return_lump.start_C) - 120);
    return hs_max(fabs(supply_end_C(step) - step->supply_lump.start_C),
                  fabs(return_end_C(step) - step->return_lump.start_C)) /
           coarseness;
}

static bool holds_slug(hs_pipe *pipe, double ahead_C, double behind_C) {
    return hs_column_warmest_C(hs_pipe_plug(pipe)) > hs_max(ahead_C, behind_C) + SLUG_K;
}

double hs_pipes_longest_step_s(hs_pipes *pipes, const hs_pipes_step *step, double step_s, bool averaged) {
    if (step->parcels <= SLUG_PARCELS_IN_A_STEP) {
        return INFINITY;
    }
    const bool in_return = !averaged && holds_slug(&pipes->return_side, pipes->inlet_C,
                                                   hs_max(pipes->return_side.stirred_C, return_end_C(step)));
    return in_return || holds_slug(&pipes->supply_side, pipes->supply_side.stirred_C, step->outlet_C)
               ? step_s * SLUG_PARCELS_IN_A_STEP / step->parcels
               : INFINITY;
}

double hs_pipes_slug_transit_s(hs_pipes *pipes, const hs_pipe_design *pipe, const hs_pipes_step *step) {
    const bool holds = holds_slug(&pipes->supply_side, pipes->supply_side.stirred_C, -INFINITY) ||
                       holds_slug(&pipes->return_side, pipes->inlet_C, -INFINITY);
    return holds ? hs_ratio(2 * HS_PIPE_PARCELS * pipe->parcel_J_K, step->capacity_rate_W_K, 0) : 0;
}

void hs_pipes_commit(hs_pipes *pipes, const hs_pipes_step *step) {
    pipes->supply_side.stirred_C = supply_end_C(step);
    pipes->return_side.stirred_C = return_end_C(step);
    hs_column_push(hs_pipe_plug(&pipes->supply_side), step->parcels, step->outlet_C);
    hs_column_push(hs_pipe_plug(&pipes->return_side), step->parcels,
                   hs_affine_at(hs_lump_mean(&step->return_lump, step->heat_W), step->supply_C));
    pipes->outlet_C = step->outlet_C;
    pipes->inlet_C = step->inlet_C;
}

double hs_pipes_stored_J(hs_pipes *pipes, const hs_pipe_design *pipe) {
    return pipe->stirred_J_K * (pipes->supply_side.stirred_C + pipes->return_side.stirred_C) +
           pipe->parcel_J_K * HS_PIPE_PARCELS *
               (hs_column_mean_C(hs_pipe_plug(&pipes->supply_side)) +
                hs_column_mean_C(hs_pipe_plug(&pipes->return_side)));
}
