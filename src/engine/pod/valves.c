#include "engine/pod/valves.h"

#include "base/root.h"
#include "engine/pod/circuit.h"
#include "physics/valve.h"

static double exchanger_W_K(const hs_engine *engine, size_t cdu, double flow_share) {
    const hs_cdu_step *step = &engine->step.cdus[cdu];
    return hs_exchanger_conductance_W_K(&engine->model->cdus[cdu].kind->exchanger, step->hot_W_K,
                                        flow_share * step->cold_W_K, step->fouling);
}

static const hs_valve_spec *valve_of(const hs_engine *engine, size_t cdu) {
    return engine->model->cdus[cdu].kind->valve;
}

static bool is_matched(const hs_engine *engine, size_t cdu) {
    return valve_of(engine, cdu)->characteristic == HS_TRIM_MATCHED;
}

double hs_cdu_conductance_W_K(const hs_engine *engine, size_t cdu, double opening) {
    return is_matched(engine, cdu)
               ? opening * engine->step.cdus[cdu].open_W_K
               : exchanger_W_K(engine, cdu, hs_valve_flow_share(valve_of(engine, cdu), opening));
}

static bool is_blind(const hs_engine *engine, size_t circuit) {
    return hs_has_fault(engine, engine->model->circuits[circuit].sensor, HS_DO_SILENCE) ||
           engine->step.circuits[circuit].pipes.capacity_rate_W_K == 0;
}

/* Where a valve is made to stay; NaN if it follows the controller. */
static double held_opening(const hs_engine *engine, size_t index) {
    const hs_cdu *cdu = &engine->model->cdus[index];
    const bool dead = hs_has_fault(engine, cdu->valve, HS_DO_STICK) || !engine->state.powered[cdu->valve] ||
                      hs_has_fault(engine, cdu->power, HS_DO_TRIP) ||
                      hs_has_fault(engine, cdu->unit, HS_DO_TRIP);
    const double set =
        hs_pod_input_value(engine, &engine->model->circuits[cdu->circuit], cdu->kind->valve_opening);
    return dead || (isnan(set) && is_blind(engine, cdu->circuit)) ? engine->state.units[cdu->valve].opening
                                                                  : set;
}

/* With the free valves at `opening`. */
static double conductance_W_K(const hs_engine *engine, const hs_circuit *circuit, double opening) {
    double sum_W_K = 0;
    for (size_t i = circuit->first_cdu; i < circuit->first_cdu + circuit->kind->cdu_count; i++) {
        const double held = held_opening(engine, i);
        sum_W_K += hs_cdu_conductance_W_K(engine, i, isnan(held) ? opening : held);
    }
    return sum_W_K;
}

static double effectiveness(const hs_circuit_step *step, double sum_W_K) {
    return hs_min(hs_ratio(sum_W_K * step->recirculation, step->pipes.capacity_rate_W_K, 0), 1);
}

static double reading_at(hs_engine *engine, const hs_controller *controller, double output) {
    const hs_circuit_step *step = &engine->step.circuits[controller->owner];
    return hs_circuit_outlet_C(
        step,
        effectiveness(step, conductance_W_K(engine, &engine->model->circuits[controller->owner], output)));
}

/* The controller follows a valve that is set by hand, so as to take over without a bump. */
static hs_measurement measure(const hs_engine *engine, const hs_controller *controller) {
    const hs_circuit *circuit = &engine->model->circuits[controller->owner];
    const hs_circuit_step *step = &engine->step.circuits[controller->owner];
    const double by_hand = hs_pod_input_value(engine, circuit, circuit->kind->cdu[0]->valve_opening);
    const double aim_C = hs_circuit_aim_C(engine, controller->owner, hs_now(engine));
    return (hs_measurement){
        .reading = step->pipes.outlet_C,
        .target = aim_C,
        .noise = hs_circuit_noise(circuit, true, hs_now(engine)),
        .load = hs_ratio(step->gpu_W + step->other_liquid_W, circuit->share * circuit->kind->liquid_W, 0),
        .push = hs_ratio(step->gpu_W + step->other_liquid_W, step->pipes.capacity_rate_W_K, 0) +
                step->sink_C - aim_C,
        .jolt =
            hs_jolt_K(circuit->share * circuit->kind->liquid_W,
                      circuit->flow_m3_s * circuit->kind->coolant.heat_J_m3_K, step->pipes.capacity_rate_W_K),
        .least = isnan(by_hand) ? 0 : by_hand,
        .most = isnan(by_hand) ? 1 : by_hand,
        .held = is_blind(engine, controller->owner)};
}

const hs_actuator_law hs_valves_law = {measure, reading_at};

typedef struct {
    const hs_engine *engine;
    const hs_circuit *circuit;
    double needed_W_K;
} duty;

static double duty_surplus(double opening, void *context) {
    const duty *wanted = context;
    return conductance_W_K(wanted->engine, wanted->circuit, opening) / wanted->needed_W_K - 1;
}

/* The opening of the free valves that would put the outlet at its set point. */
static double ideal_opening(const hs_engine *engine, size_t index) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    const hs_circuit_step *step = &engine->step.circuits[index];
    const double inlet_C = hs_affine_at(step->round_trip, step->set_point_C);
    if (inlet_C <= step->set_point_C) {
        return 0;
    }
    duty wanted = {engine, circuit,
                   hs_ratio(step->pipes.capacity_rate_W_K * (inlet_C - step->set_point_C),
                            (inlet_C - step->sink_C) * step->recirculation, INFINITY)};
    double needed_W_K = wanted.needed_W_K;
    double free_W_K = 0;
    for (size_t i = circuit->first_cdu; i < circuit->first_cdu + circuit->kind->cdu_count; i++) {
        if (!is_matched(engine, i) && wanted.needed_W_K > 0) {
            return hs_root_between(duty_surplus, &wanted, 0, 1, 1e-14);
        }
        const double held = held_opening(engine, i);
        needed_W_K -= isnan(held) ? 0 : held * engine->step.cdus[i].open_W_K;
        free_W_K += isnan(held) ? engine->step.cdus[i].open_W_K : 0;
    }
    return hs_clamp(hs_ratio(needed_W_K, free_W_K, 1), 0, 1);
}

/* Their stroke limits them. An ideal controller has no sensor, so the sensor's delay is put on the valves. */
double hs_valves_move(hs_engine *engine, size_t circuit) {
    const hs_circuit *members = &engine->model->circuits[circuit];
    const double step_s = engine->step.site->step_s;
    const double output = hs_controller_output(engine, members->valve_controller, &hs_valves_law);
    const double asked = isnan(output) ? ideal_opening(engine, circuit) : output;
    const hs_response sensor = hs_circuit_sensor(engine, members);
    const double lag_s = members->valve_controller == HS_NONE ? sensor.lag_s + sensor.dead_time_s : 0;
    const double mean_left = lag_s > 0 ? hs_mean_decay(step_s / lag_s) : 0;
    const double end_left = lag_s > 0 ? 1 - mean_left * step_s / lag_s : 0;
    double sum_W_K = 0;
    for (size_t i = members->first_cdu; i < members->first_cdu + members->kind->cdu_count; i++) {
        hs_cdu_step *cdu = &engine->step.cdus[i];
        const double start = engine->state.units[engine->model->cdus[i].valve].opening;
        const double held = held_opening(engine, i);
        const double reach = hs_ratio(step_s, valve_of(engine, i)->stroke_s, 2);
        cdu->start_opening = start;
        cdu->mean_opening = hs_clamp(isnan(held) ? hs_between(asked, start, mean_left) : held,
                                     start - reach / 2, start + reach / 2);
        cdu->end_opening =
            hs_clamp(isnan(held) ? hs_between(asked, start, end_left) : held, start - reach, start + reach);
        sum_W_K += hs_cdu_conductance_W_K(engine, i, cdu->mean_opening);
    }
    return effectiveness(&engine->step.circuits[circuit], sum_W_K);
}

double hs_valves_travel_W_K(const hs_engine *engine, size_t circuit) {
    const hs_circuit *members = &engine->model->circuits[circuit];
    double travel_W_K = 0;
    for (size_t i = members->first_cdu; i < members->first_cdu + members->kind->cdu_count; i++) {
        const hs_cdu_step *cdu = &engine->step.cdus[i];
        travel_W_K += is_matched(engine, i) ? fabs(cdu->end_opening - cdu->start_opening) * cdu->open_W_K
                                            : fabs(hs_cdu_conductance_W_K(engine, i, cdu->end_opening) -
                                                   hs_cdu_conductance_W_K(engine, i, cdu->start_opening));
    }
    return travel_W_K;
}

typedef struct {
    const hs_engine *engine;
    size_t cdu;
} matched_valve;

static double conductance_surplus(double flow_share, void *context) {
    const matched_valve *valve = context;
    const hs_cdu_step *cdu = &valve->engine->step.cdus[valve->cdu];
    return exchanger_W_K(valve->engine, valve->cdu, flow_share) / cdu->open_W_K - cdu->end_opening;
}

static double flow_share(const hs_engine *engine, size_t cdu) {
    const hs_cdu_step *step = &engine->step.cdus[cdu];
    if (!is_matched(engine, cdu)) {
        return hs_valve_flow_share(valve_of(engine, cdu), step->end_opening);
    }
    return step->open_W_K > 0
               ? hs_root_between(conductance_surplus, &(matched_valve){engine, cdu}, 0, 1, 1e-9)
               : step->end_opening;
}

double hs_valves_draw(const hs_engine *engine, size_t circuit) {
    const hs_circuit *members = &engine->model->circuits[circuit];
    double drawn_W_K = 0;
    double most_W_K = 0;
    for (size_t i = members->first_cdu; i < members->first_cdu + members->kind->cdu_count; i++) {
        drawn_W_K += engine->step.cdus[i].cold_W_K * flow_share(engine, i);
        most_W_K += engine->step.cdus[i].cold_W_K;
    }
    return hs_ratio(drawn_W_K, most_W_K, 1);
}
