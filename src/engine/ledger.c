#include "engine/ledger.h"

#include "base/numeric.h"
#include "engine/pipes.h"
#include "engine/plant/tank.h"

static double plates_J(const hs_engine *engine, const hs_circuit *circuit) {
    const hs_model *model = engine->model;
    const hs_plate_stack *stack = &circuit->kind->stack;
    double sum_J = 0;
    for (const hs_batch *batch = model->batches + circuit->first_batch;
         batch < model->batches + circuit->first_batch + circuit->batch_count; batch++) {
        for (size_t i = batch->first_class; i < batch->first_class + batch->class_count; i++) {
            const double die_J = stack->die_J_K > 0 ? stack->die_J_K * engine->state.die_C[i] : 0;
            sum_J += model->racks[batch->rack].count * model->gpu_classes.members[i] *
                     (stack->plate_J_K * engine->state.plate_C[i] + die_J);
        }
    }
    return sum_J;
}

static double pod_J(const hs_engine *engine, const hs_equipment *unit) {
    const hs_circuit *circuit = &engine->model->circuits[unit->index];
    return circuit->count *
           (hs_pipes_stored_J(&engine->state.circuits[unit->index].pipes, &circuit->kind->pipe) +
            plates_J(engine, circuit));
}

static double loop_J(const hs_engine *engine, const hs_equipment *unit) {
    const hs_loop *loop = &engine->model->loops[unit->owner];
    double sum_J = hs_pipes_stored_J(&engine->state.loops[unit->owner].pipes, &loop->pipe);
    for (size_t i = 0; i < loop->pod_kind_count; i++) {
        sum_J += hs_pipes_stored_J(&engine->state.branches[loop->pod_kinds[i]],
                                   &engine->model->pod_kinds[loop->pod_kinds[i]].branch);
    }
    return sum_J;
}

static double tank_J(const hs_engine *engine, const hs_equipment *unit) {
    const hs_column column = hs_tank_column(engine, unit->index);
    return engine->model->tanks[unit->index].parcel_J_K * (double)column.count * hs_column_mean_C(column);
}

static double room_J(const hs_engine *engine, const hs_equipment *unit) {
    (void)unit;
    const hs_room *room = &engine->model->room;
    const hs_room_state *state = &engine->state.site->room;
    return room->simulated ? room->air_J_K * state->air_C + room->spec->mass_J_K * state->mass_C : 0;
}

static double stored_J(const hs_engine *engine) {
    static double (*const holds[HS_KINDS])(const hs_engine *, const hs_equipment *) = {
        [HS_AT_POD] = pod_J, [HS_AT_LOOP] = loop_J, [HS_AT_TANK] = tank_J, [HS_AT_ROOM] = room_J};
    double sum_J = 0;
    for (const hs_equipment *unit = engine->model->units;
         unit < engine->model->units + engine->model->unit_count; unit++) {
        sum_J += holds[unit->kind] != NULL && !unit->absent ? holds[unit->kind](engine, unit) : 0;
    }
    return sum_J;
}

void hs_ledger_begin(hs_engine *engine) {
    engine->state.site->ledger = (hs_ledger){.first_stored_J = stored_J(engine)};
}

void hs_ledger_commit(hs_engine *engine) {
    const hs_site_step *site = engine->step.site;
    double in_W = site->heat_in_W;
    double out_W = site->unrouted_W;
    for (size_t i = 0; i < engine->model->loop_count; i++) {
        /* What goes to a plant stays in the model, and the compressor's work goes with it. */
        const hs_cooling *cooling = &engine->step.loops[i].cooling;
        in_W += cooling->condenser_W - cooling->water_cooled_W;
        out_W += cooling->rejected_W - cooling->to_plant_W - cooling->water_cooled_W;
    }
    engine->state.site->ledger.in_J += in_W * site->step_s;
    engine->state.site->ledger.out_J += out_W * site->step_s;
}

double hs_ledger_residual(const hs_engine *engine) {
    const hs_ledger *ledger = &engine->state.site->ledger;
    /* Next to no heat may have come in, and the rounding of what is stored is no leak. */
    const double scale_J = hs_max(ledger->in_J, 1e-3 * fabs(ledger->first_stored_J));
    return hs_ratio(fabs(ledger->in_J - ledger->out_J - (stored_J(engine) - ledger->first_stored_J)), scale_J,
                    0);
}
