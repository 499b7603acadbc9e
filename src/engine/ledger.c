/* The energy ledger. Heat in and out is what the equipment reports; stored heat is counted afresh from State,
   so any leak between the two shows in the residual. */
#include "engine/pipes.h"
#include "engine/plant/tank.h"
#include "engine/stages.h"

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

double hs_ledger_stored_J(const hs_engine *engine) {
    const hs_model *model = engine->model;
    const hs_room_state *room = &engine->state.site->room;
    double sum_J = model->room.simulated
                       ? model->room.air_J_K * room->air_C + model->room.spec->mass_J_K * room->mass_C
                       : 0;
    for (size_t i = 0; i < model->circuit_count; i++) {
        const hs_circuit *circuit = &model->circuits[i];
        sum_J += circuit->count * (hs_pipes_stored_J(&engine->state.circuits[i].pipes, &circuit->kind->pipe) +
                                   plates_J(engine, circuit));
    }
    for (size_t i = 0; i < model->loop_count; i++) {
        const hs_tank_design *tank = &model->loops[i].tank;
        sum_J += hs_pipes_stored_J(&engine->state.loops[i].pipes, &model->loops[i].pipe);
        sum_J += tank->spec != NULL ? tank->parcel_J_K * (double)tank->spec->cells *
                                          hs_column_mean_C(hs_tank_column(engine, i))
                                    : 0;
    }
    return sum_J;
}

void hs_ledger_commit(hs_engine *engine) {
    const hs_site_work *site = engine->work.site;
    double in_W = site->heat_in_W;
    double out_W = site->unrouted_W;
    for (size_t i = 0; i < engine->model->loop_count; i++) {
        /* What goes to a plant stays in the model, and the compressor's work goes with it. */
        const hs_cooling *cooling = &engine->work.loops[i].cooling;
        in_W += cooling->condenser_W - cooling->water_cooled_W;
        out_W += cooling->rejected_W - cooling->economiser_W - cooling->water_cooled_W;
    }
    engine->state.site->ledger.in_J += in_W * site->step_s;
    engine->state.site->ledger.out_J += out_W * site->step_s;
}

double hs_engine_energy_residual(const hs_engine *engine) {
    const hs_ledger *ledger = &engine->state.site->ledger;
    /* Next to no heat may have come in, and the rounding of what is stored is no leak. */
    const double scale_J = hs_max(ledger->in_J, 1e-3 * fabs(ledger->first_stored_J));
    return hs_ratio(
        fabs(ledger->in_J - ledger->out_J - (hs_ledger_stored_J(engine) - ledger->first_stored_J)), scale_J,
        0);
}
