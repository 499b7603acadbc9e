#include "analysis/rack_outlets.h"

#include "engine/pod/circuit.h"

/* Of design flow. */
static const double SAMPLE_S = 1;

/* A rack that has not filled a sample in this time has no outlet, and the coolant standing in its plates is
 * judged. */
static const hs_time STAGNANT_AFTER = 30 * HS_SECOND;

/* The engine gives the heat of CPUs and switches straight to the return, which at a rack's outlet would be
   without bound as the flow stops. So here they are a lump with as much heat capacity for each watt as the
   GPUs' plates, which has its share of the flow and warms that by this share of its own excess. */
static const double OTHER_EFFECTIVENESS = 0.5;

static double other_share(const hs_rack_kind *kind) {
    return OTHER_EFFECTIVENESS * kind->other_liquid_W / kind->liquid_W;
}

/* What they add to the outlet, at the end of a step. */
static double other_rise_K(const hs_engine *engine, size_t index, double capacity_rate_W_K, double step_s,
                           double *other_K) {
    const hs_rack_class *rack = &engine->model->racks[index];
    if (rack->kind->other_liquid_W == 0) {
        return 0;
    }
    const hs_pod_kind *pod = engine->model->circuits[rack->circuit].kind;
    const double held_W_K = rack->kind->other_liquid_W / pod->gpu->power_W * pod->stack.plate_J_K / step_s;
    const double share = other_share(rack->kind);
    *other_K = hs_ratio(held_W_K * *other_K + engine->step.racks[index].other_liquid_W,
                        held_W_K + share * capacity_rate_W_K, 0);
    return share * *other_K;
}

void hs_rack_outlets_begin(hs_monitor *monitor, size_t circuit) {
    const hs_engine *engine = monitor->engine;
    const hs_circuit *members = &engine->model->circuits[circuit];
    for (size_t r = members->first_rack; r < members->first_rack + members->rack_count; r++) {
        monitor->racks[r] =
            (hs_rack_monitor){.outlet_C = engine->state.circuits[circuit].pipes.supply_side.stirred_C};
        if (isnan(engine->model->solver->initial_C)) {
            (void)other_rise_K(engine, r,
                               engine->step.racks[r].flow_share * hs_rack_design_W_K(engine->model, r),
                               INFINITY, &monitor->racks[r].other_K);
        }
    }
}

static double standing_C(const hs_monitor *monitor, size_t index, double supply_C) {
    const hs_rack_class *rack = &monitor->engine->model->racks[index];
    double hottest_C = supply_C + monitor->racks[index].other_K;
    for (size_t b = rack->first_batch; b < rack->first_batch + rack->batch_count; b++) {
        hottest_C = hs_max(hottest_C, monitor->engine->state.batches[b].hottest_plate_C);
    }
    return hottest_C;
}

static void sample(hs_monitor *monitor, size_t index, double supply_C) {
    const hs_engine *engine = monitor->engine;
    const double step_s = engine->step.site->step_s;
    const double flow_share = engine->step.racks[index].flow_share;
    const double capacity_rate_W_K = flow_share * hs_rack_design_W_K(engine->model, index);
    hs_rack_monitor *seen = &monitor->racks[index];
    const double rise_K = other_rise_K(engine, index, capacity_rate_W_K, step_s, &seen->other_K) +
                          hs_ratio(hs_rack_plates_W(engine, index), capacity_rate_W_K, 0);
    /* What left before a standstill is not mixed with the slug that follows it. */
    seen->filled_s = flow_share > 0 ? seen->filled_s + flow_share * step_s : 0;
    seen->filled_Cs = flow_share > 0 ? seen->filled_Cs + flow_share * step_s * (supply_C + rise_K) : 0;
    if (seen->filled_s >= SAMPLE_S * (1 - 1e-6)) {
        *seen = (hs_rack_monitor){
            .other_K = seen->other_K,
            .outlet_C = seen->filled_Cs / seen->filled_s,
            .outlet_at = (hs_later(seen->began, hs_now(engine) - hs_time_from(seen->filled_s / flow_share)) +
                          hs_now(engine)) /
                         2,
            .began = hs_now(engine)};
    } else if (hs_now(engine) - seen->began > STAGNANT_AFTER) {
        seen->outlet_C = standing_C(monitor, index, supply_C);
        seen->outlet_at = hs_now(engine);
    }
}

void hs_rack_outlets_step(hs_monitor *monitor, size_t circuit) {
    const hs_engine *engine = monitor->engine;
    const hs_circuit *members = &engine->model->circuits[circuit];
    const hs_pipes_step *pipes = &engine->step.circuits[circuit].pipes;
    const hs_stretch supply = hs_latest_stretch(engine, pipes->supply_lump.start_C,
                                                engine->state.circuits[circuit].pipes.supply_side.stirred_C);
    hs_circuit_monitor *seen = &monitor->circuits[circuit];
    for (size_t r = members->first_rack; r < members->first_rack + members->rack_count; r++) {
        const hs_rack_spec *spec = engine->model->racks[r].kind->spec;
        const hs_rack_monitor before = monitor->racks[r];
        sample(monitor, r, pipes->supply_C);
        const hs_stretch outlet = {hs_later(before.outlet_at, before.began), monitor->racks[r].outlet_at,
                                   before.outlet_C, monitor->racks[r].outlet_C};
        seen->rack_outlet_peak_C = hs_max(seen->rack_outlet_peak_C, outlet.after);
        hs_note_crossing(&seen->over_rack_limit_at, &supply, spec->supply_limit_C);
        hs_note_crossing(&seen->over_rack_limit_at, &outlet, spec->return_limit_C);
    }
}
