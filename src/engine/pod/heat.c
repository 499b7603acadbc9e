/* A pod's heat: round its pipes, and through its CDUs to the facility. */
#include "engine/gpu/gpus.h"
#include "engine/pipes.h"
#include "engine/pod/circuit.h"
#include "engine/pod/valves.h"
#include "engine/pumps.h"

/* The share of the facility's flow that a blockage or a trip leaves to the pod. */
static double facility_opening(const hs_engine *engine, const hs_circuit *circuit) {
    return hs_has_fault(engine, circuit->facility, HS_DO_TRIP)
               ? 0
               : 1 / sqrt(hs_factor_value(&hs_faults_of(engine, circuit->facility)->factor));
}

/* The most facility water, or air, that one of the circuit's CDUs can draw. */
static double facility_W_K(const hs_engine *engine, const hs_cdu *cdu) {
    const hs_circuit *circuit = &engine->model->circuits[cdu->circuit];
    const hs_pod_kind *pod = circuit->kind;
    const double opening = facility_opening(engine, circuit);
    if (hs_has_fault(engine, cdu->unit, HS_DO_TRIP)) {
        return 0;
    }
    if (pod->to_air) {
        bool fans_turn = false;
        for (size_t i = 0; i < cdu->pumps.count && !hs_has_fault(engine, cdu->power, HS_DO_TRIP); i++) {
            fans_turn = fans_turn || engine->state.powered[cdu->pumps.first_unit + i];
        }
        return fans_turn * opening * cdu->kind->exchanger.rated_cold_W_K;
    }
    double in_service = 0;
    for (size_t i = circuit->first_cdu; i < circuit->first_cdu + pod->cdu_count; i++) {
        in_service += !hs_has_fault(engine, engine->model->cdus[i].unit, HS_DO_TRIP);
    }
    const double pod_m3_s = pod->loop != HS_NONE
                                ? pod->facility_flow_m3_s * engine->step.loops[pod->loop].availability
                                : hs_pod_input_value(engine, circuit, pod->facility_flow);
    return opening * circuit->share * pod_m3_s * pod->facility_heat_J_m3_K / in_service;
}

static void rate_exchangers(hs_engine *engine, size_t index) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    const hs_pod_kind *pod = circuit->kind;
    hs_circuit_step *step = &engine->step.circuits[index];
    double forward_W_K = 0;
    double open_W_K = 0;
    for (size_t i = 0; i < pod->cdu_count; i++) {
        hs_cdu_step *cdu = &engine->step.cdus[circuit->first_cdu + i];
        const hs_cdu *design = &engine->model->cdus[circuit->first_cdu + i];
        const double hot_W_K = hs_max(cdu->flow_m3_s, 0) * pod->coolant.heat_J_m3_K;
        const double cold_W_K = facility_W_K(engine, design);
        const double fouling = hs_factor_value(&hs_faults_of(engine, design->unit)->fouling);
        if (hot_W_K != cdu->hot_W_K || cold_W_K != cdu->cold_W_K || fouling != cdu->fouling) {
            cdu->hot_W_K = hot_W_K;
            cdu->cold_W_K = cold_W_K;
            cdu->fouling = fouling;
            cdu->open_W_K = hs_exchanger_conductance_W_K(&pod->cdu[i]->exchanger, hot_W_K, cold_W_K, fouling);
        }
        forward_W_K += hot_W_K;
        open_W_K += cdu->open_W_K;
    }
    /* Supply that runs back through an idle CDU dilutes the return that the others see. */
    const double capacity_rate_W_K = step->pipes.capacity_rate_W_K;
    const double backflow = hs_ratio(hs_max(forward_W_K - capacity_rate_W_K, 0), forward_W_K, 0);
    step->recirculation = hs_ratio(capacity_rate_W_K, capacity_rate_W_K + open_W_K * backflow, 0);
}

/* CPUs, switches and fans go off with the GPUs of their nodes. */
static void add_other_heat(hs_engine *engine, size_t index) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    hs_circuit_step *step = &engine->step.circuits[index];
    const bool powered = (engine->state.circuits[index].actions & HS_CUT_POWER) == 0;
    step->other_liquid_W = 0;
    step->air_W = 0;
    for (size_t r = circuit->first_rack; r < circuit->first_rack + circuit->rack_count; r++) {
        const hs_rack_class *rack = &engine->model->racks[r];
        double off_gpus = 0;
        for (size_t b = rack->first_batch;
             engine->state.circuits[index].slow_path && b < rack->first_batch + rack->batch_count; b++) {
            off_gpus += engine->state.batches[b].off_gpus;
        }
        const bool on = powered && rack->kind->spec->powered && engine->state.available[rack->unit];
        const double share =
            on * (1 - hs_ratio(off_gpus, (double)rack->kind->gpus, 0)) *
            hs_pod_input_value(engine, &engine->model->circuits[index], rack->kind->non_gpu_load);
        engine->step.racks[r].other_liquid_W = share * rack->kind->other_liquid_W;
        step->other_liquid_W += rack->count * engine->step.racks[r].other_liquid_W;
        engine->step.racks[r].air_W = share * rack->kind->air_W;
        step->air_W += rack->count * share * rack->kind->air_W;
    }
}

static double heat_at_W(const hs_circuit_step *step, double supply_C) {
    return step->plates_W + step->plates_W_K * (supply_C - step->guessed_supply_C) + step->other_liquid_W +
           step->flow.pump_W;
}

void hs_circuit_linearise(hs_engine *engine, size_t circuit) {
    const hs_pod_kind *pod = engine->model->circuits[circuit].kind;
    hs_circuit_state *state = &engine->state.circuits[circuit];
    hs_circuit_step *step = &engine->step.circuits[circuit];
    hs_pipes_linearise(&state->pipes, &pod->pipe, step->flow.flow_m3_s * pod->coolant.heat_J_m3_K,
                       engine->step.site->step_s, &step->pipes);
    /* Exact, unless the step flushes the supply plug. */
    step->guessed_supply_C = hs_affine_at(step->pipes.supply, state->pipes.outlet_C);
    step->sensor_start_C = state->sensor_C;
    hs_gpus_linearise(engine, circuit);
    add_other_heat(engine, circuit);
    rate_exchangers(engine, circuit);

    hs_affine back = hs_pipes_return(&step->pipes, heat_at_W(step, 0));
    back.slope += step->plates_W_K * step->pipes.return_lump.mean_K_W * step->pipes.return_plug.slope;
    step->round_trip = hs_affine_then(step->pipes.supply, back);
    step->set_point_C =
        hs_circuit_aim_C(engine, circuit, hs_now(engine) + hs_time_from(engine->step.site->step_s / 2));
}

double hs_circuit_solve(hs_engine *engine, size_t circuit, double sink_C) {
    hs_circuit_step *step = &engine->step.circuits[circuit];
    hs_pipes_step *pipes = &step->pipes;
    step->sink_C = sink_C;
    const double effectiveness = hs_valves_move(engine, circuit);
    pipes->outlet_C = step->pinned ? step->set_point_C : hs_circuit_outlet_C(step, effectiveness);
    pipes->supply_C = hs_affine_at(pipes->supply, pipes->outlet_C);
    pipes->heat_W = heat_at_W(step, pipes->supply_C);
    pipes->inlet_C = hs_affine_at(step->round_trip, pipes->outlet_C);
    step->cdu_W = pipes->capacity_rate_W_K * (step->pinned ? pipes->inlet_C - pipes->outlet_C
                                                           : effectiveness * (pipes->inlet_C - sink_C));
    step->valve_travel_K = hs_ratio(hs_valves_travel_W_K(engine, circuit), pipes->capacity_rate_W_K, 0) *
                           fabs(pipes->inlet_C - sink_C);
    return step->cdu_W;
}

double hs_circuit_outlet_change_K(const hs_engine *engine, size_t circuit) {
    const hs_circuit_step *step = &engine->step.circuits[circuit];
    if (hs_controls_settled(engine) || step->pipes.capacity_rate_W_K == 0) {
        return 0;
    }
    return hs_max(step->valve_travel_K,
                  fabs(step->pipes.outlet_C - engine->state.circuits[circuit].pipes.outlet_C));
}

static void sense_supply(hs_engine *engine, size_t circuit) {
    hs_circuit_state *state = &engine->state.circuits[circuit];
    const hs_response response = hs_circuit_sensor(engine, &engine->model->circuits[circuit]);
    if (response.lag_s + response.dead_time_s == 0) {
        state->sensor_C = state->supply_sensor.lagged = state->pipes.supply_side.stirred_C;
    } else if (engine->settling) {
        state->sensor_C = engine->step.circuits[circuit].pipes.supply_C;
        hs_instrument_rest(&state->supply_sensor, state->sensor_C);
    } else {
        const hs_time ends = hs_now(engine) + hs_time_from(engine->step.site->step_s);
        hs_instrument_take(&state->supply_sensor, response, hs_now(engine), ends,
                           engine->step.circuits[circuit].pipes.supply_C);
        state->sensor_C = hs_instrument_read(&state->supply_sensor, response, ends);
    }
}

void hs_circuit_commit(hs_engine *engine, size_t circuit) {
    const hs_circuit *members = &engine->model->circuits[circuit];
    const hs_pod_kind *pod = members->kind;
    const hs_circuit_step *step = &engine->step.circuits[circuit];
    hs_circuit_state *state = &engine->state.circuits[circuit];
    const double step_s = engine->step.site->step_s;
    hs_pipes_commit(&state->pipes, &step->pipes);
    hs_pumps_commit(engine, members->first_pump, pod->pump_count);
    for (size_t i = members->first_cdu; i < members->first_cdu + pod->cdu_count; i++) {
        engine->state.units[engine->model->cdus[i].valve].opening = engine->step.cdus[i].end_opening;
    }
    if (pod->loop != HS_NONE && engine->model->loops[pod->loop].pumps.spec->control == HS_HOLD_PRESSURE) {
        state->facility_draw = hs_valves_draw(engine, circuit) * facility_opening(engine, members);
    }
    sense_supply(engine, circuit);
    state->leaked_m3 += state->low_level ? 0 : hs_faults_of(engine, members->unit)->amount * step_s;
}
