/* A pod's heat: round its pipes, and through its CDUs to the facility. */
#include "engine/gpu/gpus.h"
#include "engine/inputs.h"
#include "engine/pipes.h"
#include "engine/pod/circuit.h"
#include "engine/pumps.h"

double hs_circuit_set_point_C(const hs_engine *engine, size_t circuit) {
    const hs_pod_kind *pod = engine->model->circuits[circuit].kind;
    const double floor_C =
        hs_input_value(engine, engine->model->room.dew_point) + pod->cdu[0]->spec->dew_point_margin_K;
    return hs_max(hs_input_value(engine, pod->supply), floor_C);
}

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
        const bool fans_turn =
            !hs_has_fault(engine, cdu->power, HS_DO_TRIP) && engine->state.powered[cdu->pumps.first_unit];
        return fans_turn * opening * cdu->kind->exchanger.rated_cold_W_K;
    }
    double in_service = 0;
    for (size_t i = circuit->first_cdu; i < circuit->first_cdu + pod->cdu_count; i++) {
        in_service += !hs_has_fault(engine, engine->model->cdus[i].unit, HS_DO_TRIP);
    }
    const double pod_m3_s = pod->loop != HS_NONE
                                ? pod->facility_flow_m3_s * engine->step.loops[pod->loop].availability
                                : hs_input_value(engine, pod->facility_flow);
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
        const double share = on * (1 - hs_ratio(off_gpus, (double)rack->kind->gpus, 0)) *
                             hs_input_value(engine, rack->kind->non_gpu_load);
        engine->step.racks[r].other_liquid_W = share * rack->kind->other_liquid_W;
        step->other_liquid_W += rack->count * engine->step.racks[r].other_liquid_W;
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
    step->set_point_C = hs_circuit_set_point_C(engine, circuit) -
                        hs_ramp_at(&hs_faults_of(engine, engine->model->circuits[circuit].sensor)->drift_K,
                                   hs_now(engine) + hs_time_from(engine->step.site->step_s / 2));
}

/* Where a valve is made to stay; NaN if it follows the controller. */
static double held_opening(const hs_engine *engine, size_t index, size_t local) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    const hs_cdu *cdu = &engine->model->cdus[circuit->first_cdu + local];
    const bool dead = hs_has_fault(engine, cdu->valve, HS_DO_STICK) || !engine->state.powered[cdu->valve] ||
                      hs_has_fault(engine, cdu->power, HS_DO_TRIP) ||
                      hs_has_fault(engine, cdu->unit, HS_DO_TRIP);
    const double set = hs_input_value(engine, cdu->kind->valve_opening);
    const bool blind = hs_has_fault(engine, circuit->sensor, HS_DO_SILENCE) ||
                       engine->step.circuits[index].pipes.capacity_rate_W_K == 0;
    return dead || (blind && isnan(set)) ? engine->state.units[cdu->valve].opening : set;
}

/* The opening of the free valves that would put the outlet at its set point. A valve's trim makes its CDU's
   conductance proportional to its opening. */
static double ideal_opening(const hs_engine *engine, size_t index, double sink_C) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    const hs_circuit_step *step = &engine->step.circuits[index];
    const double inlet_C = hs_affine_at(step->round_trip, step->set_point_C);
    if (inlet_C <= step->set_point_C) {
        return 0;
    }
    double needed_W_K = hs_ratio(step->pipes.capacity_rate_W_K * (inlet_C - step->set_point_C),
                                 (inlet_C - sink_C) * step->recirculation, INFINITY);
    double free_W_K = 0;
    for (size_t i = 0; i < circuit->kind->cdu_count; i++) {
        const double held = held_opening(engine, index, i);
        const double open_W_K = engine->step.cdus[circuit->first_cdu + i].open_W_K;
        needed_W_K -= isnan(held) ? 0 : held * open_W_K;
        free_W_K += isnan(held) ? open_W_K : 0;
    }
    return hs_clamp(hs_ratio(needed_W_K, free_W_K, 1), 0, 1);
}

/* Returns the conductance that the valves give. A sensor's lag delays them, and their stroke limits them. */
static double move_valves(hs_engine *engine, size_t index, double ideal) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    const double step_s = engine->step.site->step_s;
    const double lag_s = hs_circuit_sensor_lag_s(engine, circuit);
    const double mean_left = lag_s > 0 ? hs_mean_decay(step_s / lag_s) : 0;
    const double end_left = lag_s > 0 ? 1 - mean_left * step_s / lag_s : 0;
    double conductance_W_K = 0;
    for (size_t i = 0; i < circuit->kind->cdu_count; i++) {
        hs_cdu_step *cdu = &engine->step.cdus[circuit->first_cdu + i];
        const double start = engine->state.units[engine->model->cdus[circuit->first_cdu + i].valve].opening;
        const double held = held_opening(engine, index, i);
        const double reach = hs_ratio(step_s, circuit->kind->cdu[i]->valve->stroke_s, 2);
        cdu->start_opening = start;
        cdu->mean_opening = hs_clamp(isnan(held) ? hs_between(ideal, start, mean_left) : held,
                                     start - reach / 2, start + reach / 2);
        cdu->end_opening =
            hs_clamp(isnan(held) ? hs_between(ideal, start, end_left) : held, start - reach, start + reach);
        conductance_W_K += cdu->mean_opening * cdu->open_W_K;
    }
    return conductance_W_K * engine->step.circuits[index].recirculation;
}

static double valve_travel_W_K(const hs_engine *engine, const hs_circuit *circuit) {
    double travel_W_K = 0;
    for (size_t i = circuit->first_cdu; i < circuit->first_cdu + circuit->kind->cdu_count; i++) {
        const hs_cdu_step *cdu = &engine->step.cdus[i];
        travel_W_K += fabs(cdu->end_opening - cdu->start_opening) * cdu->open_W_K;
    }
    return travel_W_K;
}

double hs_circuit_solve(hs_engine *engine, size_t circuit, double sink_C) {
    hs_circuit_step *step = &engine->step.circuits[circuit];
    hs_pipes_step *pipes = &step->pipes;
    const double effectiveness =
        hs_min(hs_ratio(move_valves(engine, circuit, ideal_opening(engine, circuit, sink_C)),
                        pipes->capacity_rate_W_K, 0),
               1);
    const hs_affine pipes_and_cdus =
        hs_affine_then(step->round_trip, (hs_affine){1 - effectiveness, effectiveness * sink_C});
    pipes->outlet_C = step->pinned ? step->set_point_C : pipes_and_cdus.offset / (1 - pipes_and_cdus.slope);
    pipes->supply_C = hs_affine_at(pipes->supply, pipes->outlet_C);
    pipes->heat_W = heat_at_W(step, pipes->supply_C);
    pipes->inlet_C = hs_affine_at(step->round_trip, pipes->outlet_C);
    step->cdu_W = pipes->capacity_rate_W_K * (step->pinned ? pipes->inlet_C - pipes->outlet_C
                                                           : effectiveness * (pipes->inlet_C - sink_C));
    step->valve_travel_K =
        hs_ratio(valve_travel_W_K(engine, &engine->model->circuits[circuit]), pipes->capacity_rate_W_K, 0) *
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

typedef struct {
    const hs_exchanger *exchanger;
    const hs_cdu_step *cdu;
} valve_question;

static double conductance_surplus(double share, void *context) {
    const valve_question *question = context;
    const hs_cdu_step *cdu = question->cdu;
    return hs_exchanger_conductance_W_K(question->exchanger, cdu->hot_W_K, share * cdu->cold_W_K,
                                        cdu->fouling) /
               cdu->open_W_K -
           cdu->end_opening;
}

/* The facility flow that the valves pass, as a share of what they could. */
static double facility_draw(const hs_engine *engine, const hs_circuit *circuit) {
    double drawn_W_K = 0;
    double most_W_K = 0;
    for (size_t i = 0; i < circuit->kind->cdu_count; i++) {
        const hs_cdu_step *cdu = &engine->step.cdus[circuit->first_cdu + i];
        valve_question question = {&circuit->kind->cdu[i]->exchanger, cdu};
        drawn_W_K +=
            cdu->cold_W_K * (cdu->open_W_K > 0 ? hs_root_between(conductance_surplus, &question, 0, 1, 1e-9)
                                               : cdu->end_opening);
        most_W_K += cdu->cold_W_K;
    }
    return hs_ratio(drawn_W_K, most_W_K, 1);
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
        state->facility_draw = facility_draw(engine, members) * facility_opening(engine, members);
    }
    const double lag_s = hs_circuit_sensor_lag_s(engine, members);
    state->sensor_C = lag_s > 0 ? hs_between(step->pipes.supply_C, state->sensor_C, exp(-step_s / lag_s))
                                : state->pipes.supply_side.stirred_C;
    state->leaked_m3 += state->low_level ? 0 : hs_faults_of(engine, members->unit)->amount * step_s;
}
