/* A pod's circuit through a step: its flow (flow.c) and its heat (heat.c). */
#ifndef HS_ENGINE_POD_CIRCUIT_H
#define HS_ENGINE_POD_CIRCUIT_H

#include "engine/engine.h"

/* At a step's start. Returns the time by which the step must end. */
hs_time hs_circuit_control(hs_engine *engine, size_t circuit);

/* ---- Trying a step, in this order ---- */

void hs_circuit_flow(hs_engine *engine, size_t circuit);

/* Finds what returns to the CDUs as a straight line in what leaves them. */
void hs_circuit_linearise(hs_engine *engine, size_t circuit);

/* Closes the circuit against facility water, or air, at `sink_C`. Returns the heat that the CDUs move. */
double hs_circuit_solve(hs_engine *engine, size_t circuit, double sink_C);

/* How far that moves what leaves the CDUs, which the supply plug hides from the racks for a while. */
double hs_circuit_outlet_change_K(const hs_engine *engine, size_t circuit);

void hs_circuit_commit(hs_engine *engine, size_t circuit);

/* ---- Readings ---- */

double hs_circuit_set_point_C(const hs_engine *engine, size_t circuit);

/* The time constant of its supply sensor. */
static inline double hs_circuit_sensor_lag_s(const hs_engine *engine, const hs_circuit *circuit) {
    return circuit->kind->sensor->lag_s + hs_faults_of(engine, circuit->sensor)->amount;
}

/* What the plates of one rack of the class gave the coolant in the latest step. */
static inline double hs_rack_plates_W(const hs_engine *engine, size_t rack) {
    const hs_rack_class *members = &engine->model->racks[rack];
    const hs_circuit_step *circuit = &engine->step.circuits[members->circuit];
    double heat_W = 0;
    for (const hs_batch_step *batch = engine->step.batches + members->first_batch;
         batch < engine->step.batches + members->first_batch + members->batch_count; batch++) {
        heat_W += batch->heat_W + batch->heat_W_K * (circuit->pipes.supply_C - circuit->guessed_supply_C);
    }
    return heat_W;
}

/* The capacity rate of one such rack's design flow. */
static inline double hs_rack_design_W_K(const hs_model *model, size_t rack) {
    return model->racks[rack].kind->spec->flow_m3_s *
           model->circuits[model->racks[rack].circuit].kind->coolant.heat_J_m3_K;
}

#endif
