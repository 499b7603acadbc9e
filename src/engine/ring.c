#include "engine/ring.h"

static hs_column plug_of(hs_pipe *pipe) {
    return (hs_column){pipe->plug, HS_PIPE_PARCELS};
}

void hs_ring_fill(hs_ring *ring, double supply_C, double return_C) {
    *ring = (hs_ring){.supply = {.stirred_C = supply_C},
                      .back = {.stirred_C = return_C},
                      .outlet_C = supply_C,
                      .inlet_C = return_C};
    hs_column_fill(plug_of(&ring->supply), supply_C);
    hs_column_fill(plug_of(&ring->back), return_C);
}

void hs_ring_even_out(hs_ring *ring) {
    hs_column_fill(plug_of(&ring->supply), hs_column_mean_C(plug_of(&ring->supply)));
    hs_column_fill(plug_of(&ring->back), hs_column_mean_C(plug_of(&ring->back)));
}

void hs_ring_offer(hs_ring *ring, const hs_pipe_design *pipe, double stream_W_K, double step_s,
                   hs_ring_work *work) {
    const hs_affine straight_through = {1, 0};
    const bool has_plug = pipe->parcel_J_K > 0;
    work->stream_W_K = stream_W_K;
    work->parcels = has_plug ? stream_W_K * step_s / pipe->parcel_J_K : 0;
    work->supply_plug =
        has_plug ? hs_column_outflow(plug_of(&ring->supply), work->parcels) : straight_through;
    work->back_plug = has_plug ? hs_column_outflow(plug_of(&ring->back), work->parcels) : straight_through;
    work->supply_lump = hs_lump_over(ring->supply.stirred_C, pipe->stirred_J_K, stream_W_K, step_s);
    work->back_lump = work->supply_lump;
    work->back_lump.start_C = ring->back.stirred_C;
    work->supply = hs_affine_then(work->supply_plug, hs_lump_mean(&work->supply_lump, 0));
}

static double supply_end_C(const hs_ring_work *work) {
    return hs_lump_end_C(&work->supply_lump, 0, hs_affine_at(work->supply_plug, work->outlet_C));
}

static double back_end_C(const hs_ring_work *work) {
    return hs_lump_end_C(&work->back_lump, work->heat_W, work->supply_C);
}

double hs_ring_change_K(const hs_ring_work *work) {
    /* Coolant that is far past boiling has been warned of, and need not be followed as finely. */
    const double coarseness = hs_max(1, hs_max(work->supply_lump.start_C, work->back_lump.start_C) - 120);
    return hs_max(fabs(supply_end_C(work) - work->supply_lump.start_C),
                  fabs(back_end_C(work) - work->back_lump.start_C)) /
           coarseness;
}

void hs_ring_commit(hs_ring *ring, const hs_ring_work *work) {
    ring->supply.stirred_C = supply_end_C(work);
    ring->back.stirred_C = back_end_C(work);
    hs_column_push(plug_of(&ring->supply), work->parcels, work->outlet_C);
    hs_column_push(plug_of(&ring->back), work->parcels,
                   hs_affine_at(hs_lump_mean(&work->back_lump, work->heat_W), work->supply_C));
    ring->outlet_C = work->outlet_C;
    ring->inlet_C = work->inlet_C;
}

double hs_ring_stored_J(hs_ring *ring, const hs_pipe_design *pipe) {
    return pipe->stirred_J_K * (ring->supply.stirred_C + ring->back.stirred_C) +
           pipe->parcel_J_K * HS_PIPE_PARCELS *
               (hs_column_mean_C(plug_of(&ring->supply)) + hs_column_mean_C(plug_of(&ring->back)));
}
