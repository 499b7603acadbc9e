/* A pod's circuit through a step: its flow (flow.c) and its heat (heat.c). */
#ifndef HS_ENGINE_POD_CIRCUIT_H
#define HS_ENGINE_POD_CIRCUIT_H

#include "base/random.h"
#include "engine/actuator.h"
#include "engine/inputs.h"

extern const hs_actuator_law hs_cdu_pumps_law;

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

static inline double hs_circuit_set_point_C(const hs_engine *engine, size_t circuit) {
    const hs_pod_kind *pod = engine->model->circuits[circuit].kind;
    const double floor_C =
        hs_input_value(engine, engine->model->room.dew_point) + pod->cdu[0]->spec->dew_point_margin_K;
    return hs_max(hs_pod_input_value(engine, &engine->model->circuits[circuit], pod->supply), floor_C);
}

/* The supply at which its sensor, drift and all, reads the set point. */
static inline double hs_circuit_aim_C(const hs_engine *engine, size_t circuit, hs_time time) {
    return hs_circuit_set_point_C(engine, circuit) -
           hs_ramp_at(&hs_faults_of(engine, engine->model->circuits[circuit].sensor)->drift_K, time);
}

/* How its supply sensor answers. */
static inline hs_response hs_circuit_sensor(const hs_engine *engine, const hs_circuit *circuit) {
    return (hs_response){circuit->kind->sensor->lag_s + hs_faults_of(engine, circuit->sensor)->amount,
                         circuit->kind->sensor->dead_time_s};
}

/* What its sensor of temperature, or else of flow, adds to a reading. */
static inline double hs_circuit_noise(const hs_circuit *circuit, bool of_temperature, hs_time time) {
    const double deviation =
        of_temperature ? circuit->kind->sensor->noise_K : circuit->kind->sensor->flow_noise;
    return deviation > 0 ? deviation * hs_random_normal(hs_key(
                                           hs_key(circuit->key, of_temperature ? 't' : 'f'), (uint64_t)time))
                         : 0;
}

/* What leaves CDUs that take their inlet this far towards the sink. */
static inline double hs_circuit_outlet_C(const hs_circuit_step *step, double effectiveness) {
    const hs_affine pipes_and_cdus =
        hs_affine_then(step->round_trip, (hs_affine){1 - effectiveness, effectiveness * step->sink_C});
    return pipes_and_cdus.offset / (1 - pipes_and_cdus.slope);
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
