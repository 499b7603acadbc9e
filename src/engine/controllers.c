#include "engine/controllers.h"

#include "engine/plant/chillers.h"
#include "engine/plant/loop.h"
#include "engine/plant/rejection.h"
#include "engine/plant/tank.h"
#include "engine/pod/circuit.h"
#include "engine/pod/valves.h"

/* What a nudge adds to a reading, once well clear of the dead band, and for how long. */
static const double NUDGE_K = 0.01;
static const double NUDGE_SHARE = 5e-4;
static const hs_time NUDGE_TIME = 5 * HS_SECOND;

const hs_actuator_law *hs_actuator_law_of(const hs_controller *controller) {
    static const hs_actuator_law *const laws[HS_ACTUATORS] = {
        [HS_DRIVES_VALVES] = &hs_valves_law,         [HS_DRIVES_CDU_PUMPS] = &hs_cdu_pumps_law,
        [HS_DRIVES_LOOP_PUMPS] = &hs_loop_pumps_law, [HS_DRIVES_FANS] = &hs_fans_law,
        [HS_DRIVES_CHILLER] = &hs_chiller_law,       [HS_DRIVES_TANK] = &hs_tank_valve_law};
    return laws[controller->drives];
}

void hs_controllers_begin(hs_engine *engine) {
    for (size_t i = 0; i < engine->model->controller_count; i++) {
        const hs_controller *controller = &engine->model->controllers[i];
        const hs_actuator_law *law = hs_actuator_law_of(controller);
        hs_controller_state *state = &engine->state.controllers[i];
        const hs_measurement seen = engine->step.measurements[i] = law->measure(engine, controller);
        const double output = hs_controller_ideal_output(engine, controller, law);
        state->pi = (hs_pi){output, seen.load, output};
        hs_instrument_rest(&state->sensor, seen.reading);
        hs_instrument_rest(&state->load, seen.load);
    }
}

static void scan(hs_engine *engine, size_t index) {
    const hs_controller *controller = &engine->model->controllers[index];
    hs_controller_state *state = &engine->state.controllers[index];
    const hs_measurement seen = hs_actuator_law_of(controller)->measure(engine, controller);
    const double before = state->pi.output;
    if (!seen.held) {
        const double nudge =
            2 * controller->spec->dead_band + (hs_holds_temperature(controller) ? NUDGE_K : NUDGE_SHARE);
        const double reading = hs_instrument_read(&state->sensor, controller->sensor, hs_now(engine)) +
                               seen.noise + (hs_now(engine) < state->nudged_until) * nudge;
        hs_pi_scan(&state->pi, controller->spec,
                   &(hs_pi_senses){reading - seen.target,
                                   hs_instrument_read(&state->load, controller->load, hs_now(engine)),
                                   seen.least, seen.most});
    }
    state->pace = fabs(state->pi.output - before) / controller->spec->scan_s;
    if (!hs_holds_temperature(controller) && state->pi.output != before) {
        hs_flow_step *flow = controller->drives == HS_DRIVES_CDU_PUMPS
                                 ? &engine->step.circuits[controller->owner].flow
                                 : &engine->step.loops[controller->owner].flow;
        flow->command_fresh = flow->flow_fresh = false;
    }
}

hs_time hs_controllers_scan(hs_engine *engine) {
    const hs_model *model = engine->model;
    hs_time next = HS_NEVER;
    for (size_t i = 0; i < model->controller_count && !engine->settling && !model->solver->settle_controllers;
         i++) {
        const hs_time period = hs_time_from(model->controllers[i].spec->scan_s);
        if (hs_now(engine) % period == 0) {
            scan(engine, i);
        }
        next = hs_earlier(next, hs_next_multiple(hs_now(engine), period));
    }
    return next;
}

/* A fault can make a pod's sensor slower. */
static hs_response sensor_of(const hs_engine *engine, const hs_controller *controller) {
    return controller->drives == HS_DRIVES_VALVES
               ? hs_circuit_sensor(engine, &engine->model->circuits[controller->owner])
               : controller->sensor;
}

void hs_controllers_sense(hs_engine *engine) {
    const hs_time began = engine->step.site->began;
    for (size_t i = 0; i < engine->model->controller_count; i++) {
        const hs_controller *controller = &engine->model->controllers[i];
        hs_controller_state *state = &engine->state.controllers[i];
        const hs_measurement seen = engine->step.measurements[i] =
            hs_actuator_law_of(controller)->measure(engine, controller);
        hs_instrument_take(&state->sensor, sensor_of(engine, controller), began, hs_now(engine),
                           seen.reading);
        if (controller->spec->feed_forward > 0) {
            hs_instrument_take(&state->load, controller->load, began, hs_now(engine), seen.load);
        }
    }
}

void hs_controllers_nudge(hs_engine *engine) {
    for (size_t i = 0; i < engine->model->controller_count; i++) {
        engine->state.controllers[i].nudged_until =
            hs_now(engine) + hs_later(NUDGE_TIME, hs_time_from(engine->model->controllers[i].spec->scan_s));
    }
}
