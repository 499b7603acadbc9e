#include "engine/pipes.h"

static hs_column plug_of(hs_pipe *pipe) {
    return (hs_column){pipe->plug, HS_PIPE_PARCELS};
}

void hs_pipes_fill(hs_pipes *pipes, double supply_C, double return_C) {
    *pipes = (hs_pipes){.supply_side = {.stirred_C = supply_C},
                        .return_side = {.stirred_C = return_C},
                        .outlet_C = supply_C,
                        .inlet_C = return_C};
    hs_column_fill(plug_of(&pipes->supply_side), supply_C);
    hs_column_fill(plug_of(&pipes->return_side), return_C);
}

void hs_pipes_even_out(hs_pipes *pipes) {
    hs_column_fill(plug_of(&pipes->supply_side), hs_column_mean_C(plug_of(&pipes->supply_side)));
    hs_column_fill(plug_of(&pipes->return_side), hs_column_mean_C(plug_of(&pipes->return_side)));
}

void hs_pipes_linearise(hs_pipes *pipes, const hs_pipe_design *pipe, double capacity_rate_W_K, double step_s,
                        hs_pipes_work *work) {
    const hs_affine straight_through = {1, 0};
    const bool has_plug = pipe->parcel_J_K > 0;
    work->capacity_rate_W_K = capacity_rate_W_K;
    work->parcels = has_plug ? capacity_rate_W_K * step_s / pipe->parcel_J_K : 0;
    work->supply_plug =
        has_plug ? hs_column_outflow(plug_of(&pipes->supply_side), work->parcels) : straight_through;
    work->return_plug =
        has_plug ? hs_column_outflow(plug_of(&pipes->return_side), work->parcels) : straight_through;
    work->supply_lump =
        hs_lump_over(pipes->supply_side.stirred_C, pipe->stirred_J_K, capacity_rate_W_K, step_s);
    work->return_lump = work->supply_lump;
    work->return_lump.start_C = pipes->return_side.stirred_C;
    work->supply = hs_affine_then(work->supply_plug, hs_lump_mean(&work->supply_lump, 0));
}

static double supply_end_C(const hs_pipes_work *work) {
    return hs_lump_end_C(&work->supply_lump, 0, hs_affine_at(work->supply_plug, work->outlet_C));
}

static double return_end_C(const hs_pipes_work *work) {
    return hs_lump_end_C(&work->return_lump, work->heat_W, work->supply_C);
}

double hs_pipes_change_K(const hs_pipes_work *work) {
    /* Coolant that is far past boiling has been warned of, and need not be followed as finely. */
    const double coarseness = hs_max(1, hs_max(work->supply_lump.start_C, work->return_lump.start_C) - 120);
    return hs_max(fabs(supply_end_C(work) - work->supply_lump.start_C),
                  fabs(return_end_C(work) - work->return_lump.start_C)) /
           coarseness;
}

void hs_pipes_commit(hs_pipes *pipes, const hs_pipes_work *work) {
    pipes->supply_side.stirred_C = supply_end_C(work);
    pipes->return_side.stirred_C = return_end_C(work);
    hs_column_push(plug_of(&pipes->supply_side), work->parcels, work->outlet_C);
    hs_column_push(plug_of(&pipes->return_side), work->parcels,
                   hs_affine_at(hs_lump_mean(&work->return_lump, work->heat_W), work->supply_C));
    pipes->outlet_C = work->outlet_C;
    pipes->inlet_C = work->inlet_C;
}

double hs_pipes_stored_J(hs_pipes *pipes, const hs_pipe_design *pipe) {
    return pipe->stirred_J_K * (pipes->supply_side.stirred_C + pipes->return_side.stirred_C) +
           pipe->parcel_J_K * HS_PIPE_PARCELS *
               (hs_column_mean_C(plug_of(&pipes->supply_side)) +
                hs_column_mean_C(plug_of(&pipes->return_side)));
}
