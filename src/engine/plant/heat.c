/* A loop's heat: its pipes are closed within the step, with everything that hangs on it solved inside. */
#include "base/root.h"
#include "engine/pipes.h"
#include "engine/plant/loop.h"
#include "engine/plant/room.h"
#include "engine/plant/stages.h"
#include "engine/plant/tank.h"
#include "engine/pod/circuit.h"
#include "engine/pod/valves.h"
#include "engine/pumps.h"

/* So small that the ledger does not see it. */
static const double CLOSURE_TOLERANCE_K = 1e-12;
static const double CLOSURE_ACCEPTED_K = 1e-10;

static double cdus_W(hs_engine *engine, const hs_pod_kind *pod, double supply_C) {
    double heat_W = 0;
    for (size_t c = pod->first_class; c < pod->first_class + pod->class_count; c++) {
        heat_W += engine->model->circuits[c].count * hs_circuit_solve(engine, c, supply_C);
    }
    return heat_W;
}

static bool has_branch(const hs_pod_kind *pod) {
    return pod->branch.stirred_J_K > 0;
}

/* What comes back from them, along their branch if they have one. */
static double pods_W(hs_engine *engine, size_t kind, double supply_C) {
    const hs_pod_kind *pod = &engine->model->pod_kinds[kind];
    if (!has_branch(pod)) {
        return cdus_W(engine, pod, supply_C);
    }
    hs_pipes_step *pipes = &engine->step.branches[kind];
    hs_pipes_linearise(&engine->state.branches[kind], &pod->branch,
                       pod->branch_share * engine->step.loops[pod->loop].pipes.capacity_rate_W_K,
                       engine->step.site->step_s, pipes);
    pipes->outlet_C = supply_C;
    pipes->supply_C = hs_affine_at(pipes->supply, supply_C);
    pipes->heat_W = cdus_W(engine, pod, pipes->supply_C);
    pipes->inlet_C = hs_affine_at(hs_pipes_return(pipes, pipes->heat_W), pipes->supply_C);
    return pipes->capacity_rate_W_K * (pipes->inlet_C - supply_C);
}

double hs_branches_change_K(const hs_engine *engine) {
    double change_K = 0;
    for (size_t i = 0; i < engine->model->pod_kind_count; i++) {
        change_K = has_branch(&engine->model->pod_kinds[i])
                       ? hs_max(change_K, hs_pipes_change_K(&engine->step.branches[i]))
                       : change_K;
    }
    return change_K;
}

static double loads_W(hs_engine *engine, size_t index, double supply_C) {
    const hs_model *model = engine->model;
    const hs_loop *loop = &model->loops[index];
    double heat_W = engine->step.loops[index].fixed_heat_W;
    for (size_t i = 0; i < loop->pod_kind_count; i++) {
        heat_W += pods_W(engine, loop->pod_kinds[i], supply_C);
    }
    if (model->room.simulated && model->room.loop == index) {
        heat_W += hs_room_solve(engine, supply_C);
    }
    for (size_t client = 0; model->loops[index].is_plant && client < index; client++) {
        if (model->loops[client].plant == index) {
            hs_loop_solve(engine, client, supply_C);
            heat_W += engine->step.loops[client].cooling.to_plant_W +
                      engine->step.loops[client].cooling.condenser_W;
        }
    }
    return heat_W;
}

typedef struct {
    hs_engine *engine;
    size_t index;
    double mismatch_K;
} round_trip;

/* Goes once round from the plant's inlet, and returns by how much that was too warm. */
static double go_round(double inlet_C, void *context) {
    round_trip *trip = context;
    hs_loop_step *step = &trip->engine->step.loops[trip->index];
    hs_pipes_step *pipes = &step->pipes;
    hs_stages_solve(trip->engine, trip->index, inlet_C);
    pipes->inlet_C = inlet_C;
    pipes->outlet_C = step->pinned ? step->set_point_C : step->cooling.outlet_C;
    pipes->supply_C = hs_affine_at(pipes->supply, pipes->outlet_C);
    pipes->heat_W = loads_W(trip->engine, trip->index, pipes->supply_C);
    trip->mismatch_K = inlet_C - hs_affine_at(hs_pipes_return(pipes, pipes->heat_W), pipes->supply_C);
    return trip->mismatch_K;
}

void hs_loop_solve(hs_engine *engine, size_t loop, double plant_C) {
    const hs_loop *design = &engine->model->loops[loop];
    hs_loop_state *state = &engine->state.loops[loop];
    hs_loop_step *step = &engine->step.loops[loop];
    hs_pipes_linearise(&state->pipes, &design->pipe, step->flow.flow_m3_s * design->coolant.heat_J_m3_K,
                       engine->step.site->step_s, &step->pipes);
    step->plant_C = plant_C;
    step->set_point_C = hs_max(hs_input_value(engine, design->supply), state->reset_C);
    hs_tanks_prepare(engine, loop);
    /* Unless the step flushes the return plug, the inlet is known already and one trip settles it. */
    const double guess_C =
        step->pipes.return_plug.slope == 0 ? step->pipes.return_plug.offset : state->pipes.inlet_C;
    round_trip trip = {engine, loop, 0};
    (void)hs_root_near(go_round, &trip, guess_C, CLOSURE_TOLERANCE_K);
    step->converged = fabs(trip.mismatch_K) <= CLOSURE_ACCEPTED_K * hs_max(1, fabs(guess_C) / 100);
}

/* The warmest supply at which no CDU or air handler would be open wider than wanted. */
static double supply_for_valves_C(const hs_engine *engine, size_t index) {
    const hs_model *model = engine->model;
    const double wanted = model->loops[index].reset->opening;
    const double supply_C = engine->step.loops[index].pipes.supply_C;
    double warmest_C = INFINITY;
    for (size_t c = 0; c < model->circuit_count; c++) {
        const hs_circuit *circuit = &model->circuits[c];
        const hs_circuit_step *step = &engine->step.circuits[c];
        double wanted_W_K = 0;
        for (size_t i = circuit->first_cdu;
             circuit->kind->loop == index && i < circuit->first_cdu + circuit->kind->cdu_count; i++) {
            wanted_W_K += hs_cdu_conductance_W_K(engine, i, wanted) * step->recirculation;
        }
        const double rise_K = hs_ratio(step->cdu_W, step->pipes.capacity_rate_W_K, 0);
        warmest_C = wanted_W_K > 0 ? hs_min(warmest_C, step->set_point_C + rise_K - step->cdu_W / wanted_W_K)
                                   : warmest_C;
    }
    if (model->room.handlers != NULL && model->room.loop == index) {
        const hs_room_step *room = &engine->step.site->room;
        const double drive_K = room->exhaust_C - supply_C;
        const double needed_K = drive_K * hs_ratio(room->conductance_W_K,
                                                   room->doors_W_K + wanted * room->handlers_W_K, INFINITY);
        warmest_C = hs_min(warmest_C, room->exhaust_C -
                                          (room->mean_C - hs_input_value(engine, model->room.temperature)) -
                                          needed_K);
    }
    return warmest_C;
}

static void reset_set_point(hs_engine *engine, size_t index) {
    const hs_loop *loop = &engine->model->loops[index];
    const hs_reset_spec *reset = loop->reset;
    const double aim_C = reset->by == HS_RESET_BY_VALVES
                             ? supply_for_valves_C(engine, index)
                             : engine->step.site->air.wet_bulb_C + reset->approach_K;
    const double bounded_C = hs_clamp(aim_C, hs_input_value(engine, loop->supply), reset->highest_C);
    engine->state.loops[index].reset_C = hs_between(bounded_C, engine->step.loops[index].set_point_C,
                                                    exp(-engine->step.site->step_s / reset->time_s));
}

/* Plain loads and condensers take their whole share of the flow; CDUs and air handlers what their valves
 * pass. */
static void follow_valves(hs_engine *engine, size_t index) {
    const hs_model *model = engine->model;
    const hs_loop *loop = &model->loops[index];
    double spared_W = 0;
    for (size_t c = 0; c < model->circuit_count; c++) {
        const hs_circuit *circuit = &model->circuits[c];
        spared_W += circuit->kind->loop == index ? circuit->count * circuit->share * circuit->kind->liquid_W *
                                                       (1 - engine->state.circuits[c].facility_draw)
                                                 : 0;
    }
    if (model->room.handlers != NULL && model->room.loop == index) {
        const hs_room_step *room = &engine->step.site->room;
        spared_W += model->room.load_W *
                    (1 - hs_ratio(room->conductance_W_K, room->doors_W_K + room->handlers_W_K, 1));
    }
    const double draw = 1 - spared_W / loop->connected_W;
    if (fabs(draw - engine->state.loops[index].draw) > (engine->settling ? 0 : 1e-4)) {
        engine->state.loops[index].draw = draw;
        engine->step.loops[index].flow.command_fresh = false;
    }
}

void hs_loop_commit(hs_engine *engine, size_t loop) {
    const hs_loop *design = &engine->model->loops[loop];
    hs_pipes_commit(&engine->state.loops[loop].pipes, &engine->step.loops[loop].pipes);
    for (const size_t *kind = design->pod_kinds; kind < design->pod_kinds + design->pod_kind_count; kind++) {
        if (has_branch(&engine->model->pod_kinds[*kind])) {
            hs_pipes_commit(&engine->state.branches[*kind], &engine->step.branches[*kind]);
        }
    }
    hs_pumps_commit(engine, design->pumps.first, design->pumps.count);
    hs_stages_commit(engine, loop);
    if (design->reset != NULL) {
        reset_set_point(engine, loop);
    }
    if (design->pumps.spec->control == HS_HOLD_PRESSURE) {
        follow_valves(engine, loop);
    }
}
