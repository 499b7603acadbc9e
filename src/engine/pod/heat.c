/* A pod's heat: round its pipe loop, and through its CDUs to the facility. */
#include "engine/hydraulics.h"
#include "engine/pipes.h"
#include "engine/stages.h"

double hs_circuit_set_point_C(const hs_engine *engine, size_t circuit) {
    const hs_pod_kind *pod = engine->model->circuits[circuit].kind;
    const double floor_C =
        hs_input_value(engine, engine->model->room.dew_point) + pod->cdu[0]->spec->dew_point_margin_K;
    return hs_max(hs_input_value(engine, pod->supply), floor_C);
}

/* The most facility water, or air, that one of the circuit's CDUs can draw. */
static double facility_W_K(const hs_engine *engine, size_t index, size_t cdu) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    const hs_pod_kind *pod = circuit->kind;
    const hs_cdu_state *cdus = engine->state.cdus + circuit->first_cdu;
    const double opening = 1 / sqrt(hs_fault_factor(&engine->state.circuits[index].facility));
    if (cdus[cdu].trips > 0) {
        return 0;
    }
    if (pod->to_air) {
        const bool fans_turn =
            cdus[cdu].power_trips == 0 && engine->state.site->power.live[pod->cdu[cdu]->pumps.spec->feed];
        return fans_turn * opening * pod->cdu[cdu]->exchanger.rated_cold_W_K;
    }
    double in_service = 0;
    for (size_t i = 0; i < pod->cdu_count; i++) {
        in_service += cdus[i].trips == 0;
    }
    const double pod_m3_s = pod->loop != HS_NONE
                                ? pod->facility_flow_m3_s * engine->work.loops[pod->loop].availability
                                : hs_input_value(engine, pod->facility_flow);
    return opening * circuit->share * pod_m3_s * pod->facility_heat_J_m3_K / in_service;
}

static void rate_exchangers(hs_engine *engine, size_t index) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    const hs_pod_kind *pod = circuit->kind;
    hs_circuit_work *work = &engine->work.circuits[index];
    double forward_W_K = 0;
    double open_W_K = 0;
    for (size_t i = 0; i < pod->cdu_count; i++) {
        hs_cdu_work *cdu = &engine->work.cdus[circuit->first_cdu + i];
        const double hot_W_K = hs_max(cdu->flow_m3_s, 0) * pod->coolant.heat_J_m3_K;
        const double cold_W_K = facility_W_K(engine, index, i);
        const double fouling = hs_fault_factor(&engine->state.cdus[circuit->first_cdu + i].fouling);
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
    const double capacity_rate_W_K = work->pipes.capacity_rate_W_K;
    const double backflow = hs_ratio(hs_max(forward_W_K - capacity_rate_W_K, 0), forward_W_K, 0);
    work->recirculation = hs_ratio(capacity_rate_W_K, capacity_rate_W_K + open_W_K * backflow, 0);
}

/* CPUs, switches and fans go off with the GPUs of their nodes. */
static void add_other_heat(hs_engine *engine, size_t index) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    hs_circuit_work *work = &engine->work.circuits[index];
    const bool powered = engine->state.site->power.live[HS_FEED_UPS] &&
                         (engine->state.circuits[index].actions & HS_CUT_POWER) == 0;
    work->other_liquid_W = 0;
    work->air_W = 0;
    for (size_t r = circuit->first_rack; r < circuit->first_rack + circuit->rack_count; r++) {
        const hs_rack_class *rack = &engine->model->racks[r];
        double off_gpus = 0;
        for (size_t b = rack->first_batch;
             engine->state.circuits[index].slow_path && b < rack->first_batch + rack->batch_count; b++) {
            off_gpus += engine->state.batches[b].off_gpus;
        }
        const bool on = powered && rack->kind->spec->powered && engine->state.racks[r].trips == 0;
        const double share = on * (1 - hs_ratio(off_gpus, (double)rack->kind->gpus, 0)) *
                             hs_input_value(engine, rack->kind->non_gpu_load);
        engine->work.racks[r].other_liquid_W = share * rack->kind->other_liquid_W;
        work->other_liquid_W += rack->count * engine->work.racks[r].other_liquid_W;
        work->air_W += rack->count * share * rack->kind->air_W;
    }
}

double hs_rack_rise_share(const hs_engine *engine, size_t rack) {
    const hs_rack_class *members = &engine->model->racks[rack];
    const hs_circuit_work *circuit = &engine->work.circuits[members->circuit];
    const hs_rack_work *work = &engine->work.racks[rack];
    double heat_W = work->other_liquid_W;
    for (size_t b = members->first_batch; b < members->first_batch + members->batch_count; b++) {
        heat_W += engine->work.batches[b].power_W;
    }
    const double flow_m3_s = members->kind->spec->flow_m3_s * work->total_opening * work->drive;
    return hs_ratio(heat_W * circuit->flow.flow_m3_s, (circuit->gpu_W + circuit->other_liquid_W) * flow_m3_s,
                    1);
}

static double heat_at_W(const hs_circuit_work *work, double supply_C) {
    return work->plates_W + work->plates_W_K * (supply_C - work->guessed_supply_C) + work->other_liquid_W +
           work->flow.pump_W;
}

void hs_circuit_linearise(hs_engine *engine, size_t circuit) {
    const hs_pod_kind *pod = engine->model->circuits[circuit].kind;
    hs_circuit_state *state = &engine->state.circuits[circuit];
    hs_circuit_work *work = &engine->work.circuits[circuit];
    hs_pipes_linearise(&state->pipes, &pod->pipe, work->flow.flow_m3_s * pod->coolant.heat_J_m3_K,
                       engine->work.site->step_s, &work->pipes);
    /* Exact, unless the step flushes the supply plug. */
    work->guessed_supply_C = hs_affine_at(work->pipes.supply, state->pipes.outlet_C);
    work->sensor_start_C = state->sensor.lagged_C;
    hs_gpus_linearise(engine, circuit);
    add_other_heat(engine, circuit);
    rate_exchangers(engine, circuit);

    hs_affine back = hs_pipes_return(&work->pipes, heat_at_W(work, 0));
    back.slope += work->plates_W_K * work->pipes.return_lump.mean_K_W * work->pipes.return_plug.slope;
    work->round_trip = hs_affine_then(work->pipes.supply, back);
    work->set_point_C =
        hs_circuit_set_point_C(engine, circuit) -
        hs_ramp_at(&state->sensor.drift_K, hs_now(engine) + hs_time_from(engine->work.site->step_s / 2));
}

/* Where a valve is made to stay; NaN if it follows the controller. */
static double held_opening(const hs_engine *engine, size_t index, size_t local) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    const hs_cdu_kind *kind = circuit->kind->cdu[local];
    const hs_cdu_state *cdu = &engine->state.cdus[circuit->first_cdu + local];
    const bool dead =
        cdu->sticks + cdu->power_trips + cdu->trips > 0 || !engine->state.site->power.live[kind->valve->feed];
    const double set = hs_input_value(engine, kind->valve_opening);
    const bool blind = engine->state.circuits[index].sensor.silences > 0 ||
                       engine->work.circuits[index].pipes.capacity_rate_W_K == 0;
    return dead || (blind && isnan(set)) ? cdu->opening : set;
}

/* The opening of the free valves that would put the outlet at its set point. A valve's trim makes its CDU's
   conductance proportional to its opening. */
static double ideal_opening(const hs_engine *engine, size_t index, double sink_C) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    const hs_circuit_work *work = &engine->work.circuits[index];
    const double inlet_C = hs_affine_at(work->round_trip, work->set_point_C);
    if (inlet_C <= work->set_point_C) {
        return 0;
    }
    double needed_W_K = hs_ratio(work->pipes.capacity_rate_W_K * (inlet_C - work->set_point_C),
                                 (inlet_C - sink_C) * work->recirculation, INFINITY);
    double free_W_K = 0;
    for (size_t i = 0; i < circuit->kind->cdu_count; i++) {
        const double held = held_opening(engine, index, i);
        const double open_W_K = engine->work.cdus[circuit->first_cdu + i].open_W_K;
        needed_W_K -= isnan(held) ? 0 : held * open_W_K;
        free_W_K += isnan(held) ? open_W_K : 0;
    }
    return hs_clamp(hs_ratio(needed_W_K, free_W_K, 1), 0, 1);
}

/* Returns the conductance that the valves give. A sensor's lag delays them, and their stroke limits them. */
static double move_valves(hs_engine *engine, size_t index, double ideal) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    const double step_s = engine->work.site->step_s;
    const double lag_s = circuit->kind->sensor->lag_s + engine->state.circuits[index].sensor.added_lag_s;
    const double mean_left = lag_s > 0 ? hs_mean_decay(step_s / lag_s) : 0;
    const double end_left = lag_s > 0 ? 1 - mean_left * step_s / lag_s : 0;
    double conductance_W_K = 0;
    for (size_t i = 0; i < circuit->kind->cdu_count; i++) {
        hs_cdu_work *cdu = &engine->work.cdus[circuit->first_cdu + i];
        const double start = engine->state.cdus[circuit->first_cdu + i].opening;
        const double held = held_opening(engine, index, i);
        const double reach = hs_ratio(step_s, circuit->kind->cdu[i]->valve->stroke_s, 2);
        cdu->start_opening = start;
        cdu->mean_opening = hs_clamp(isnan(held) ? hs_between(ideal, start, mean_left) : held,
                                     start - reach / 2, start + reach / 2);
        cdu->end_opening =
            hs_clamp(isnan(held) ? hs_between(ideal, start, end_left) : held, start - reach, start + reach);
        conductance_W_K += cdu->mean_opening * cdu->open_W_K;
    }
    return conductance_W_K * engine->work.circuits[index].recirculation;
}

static double valve_travel_W_K(const hs_engine *engine, const hs_circuit *circuit) {
    double travel_W_K = 0;
    for (size_t i = circuit->first_cdu; i < circuit->first_cdu + circuit->kind->cdu_count; i++) {
        const hs_cdu_work *cdu = &engine->work.cdus[i];
        travel_W_K += fabs(cdu->end_opening - cdu->start_opening) * cdu->open_W_K;
    }
    return travel_W_K;
}

double hs_circuit_solve(hs_engine *engine, size_t circuit, double sink_C) {
    hs_circuit_work *work = &engine->work.circuits[circuit];
    hs_pipes_work *pipes = &work->pipes;
    const double effectiveness =
        hs_min(hs_ratio(move_valves(engine, circuit, ideal_opening(engine, circuit, sink_C)),
                        pipes->capacity_rate_W_K, 0),
               1);
    const hs_affine pipes_and_cdus =
        hs_affine_then(work->round_trip, (hs_affine){1 - effectiveness, effectiveness * sink_C});
    pipes->outlet_C = work->pinned ? work->set_point_C : pipes_and_cdus.offset / (1 - pipes_and_cdus.slope);
    pipes->supply_C = hs_affine_at(pipes->supply, pipes->outlet_C);
    pipes->heat_W = heat_at_W(work, pipes->supply_C);
    pipes->inlet_C = hs_affine_at(work->round_trip, pipes->outlet_C);
    work->cdu_W = pipes->capacity_rate_W_K * (work->pinned ? pipes->inlet_C - pipes->outlet_C
                                                           : effectiveness * (pipes->inlet_C - sink_C));
    work->valve_travel_K =
        hs_ratio(valve_travel_W_K(engine, &engine->model->circuits[circuit]), pipes->capacity_rate_W_K, 0) *
        fabs(pipes->inlet_C - sink_C);
    return work->cdu_W;
}

double hs_circuit_outlet_change_K(const hs_engine *engine, size_t circuit) {
    const hs_circuit_work *work = &engine->work.circuits[circuit];
    if (hs_controls_settled(engine) || work->pipes.capacity_rate_W_K == 0) {
        return 0;
    }
    return hs_max(work->valve_travel_K,
                  fabs(work->pipes.outlet_C - engine->state.circuits[circuit].pipes.outlet_C));
}

typedef struct {
    const hs_exchanger *exchanger;
    const hs_cdu_work *cdu;
} valve_question;

static double conductance_surplus(double share, void *context) {
    const valve_question *question = context;
    const hs_cdu_work *cdu = question->cdu;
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
        const hs_cdu_work *cdu = &engine->work.cdus[circuit->first_cdu + i];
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
    const hs_circuit_work *work = &engine->work.circuits[circuit];
    hs_circuit_state *state = &engine->state.circuits[circuit];
    const double step_s = engine->work.site->step_s;
    hs_pipes_commit(&state->pipes, &work->pipes);
    hs_pumps_commit(engine, members->first_pump, pod->pump_count);
    for (size_t i = members->first_cdu; i < members->first_cdu + pod->cdu_count; i++) {
        engine->state.cdus[i].opening = engine->work.cdus[i].end_opening;
    }
    if (pod->loop != HS_NONE && engine->model->loops[pod->loop].pumps.spec->control == HS_HOLD_PRESSURE) {
        state->facility_draw = facility_draw(engine, members) / sqrt(hs_fault_factor(&state->facility));
    }
    const double lag_s = pod->sensor->lag_s + state->sensor.added_lag_s;
    state->sensor.lagged_C =
        lag_s > 0 ? hs_between(work->pipes.supply_C, state->sensor.lagged_C, exp(-step_s / lag_s))
                  : state->pipes.supply_side.stirred_C;
    state->leaked_m3 += state->low_level ? 0 : state->leak_m3_s * step_s;
}
