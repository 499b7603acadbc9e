#include "engine/actuator.h"

#include "base/root.h"

static const double TOLERANCE = 1e-13;

typedef struct {
    hs_engine *engine;
    const hs_controller *controller;
    const hs_actuator_law *law;
    hs_measurement seen;
} loop_closure;

static double surplus(double output, void *context) {
    const loop_closure *loop = context;
    return loop->seen.target - loop->law->reading_at(loop->engine, loop->controller, output);
}

double hs_controller_ideal_output(hs_engine *engine, const hs_controller *controller,
                                  const hs_actuator_law *law) {
    loop_closure loop = {engine, controller, law, law->measure(engine, controller)};
    return hs_clamp(hs_root_between(surplus, &loop, 0, 1, TOLERANCE), loop.seen.least, loop.seen.most);
}

static double beyond_law(double output, void *context) {
    const loop_closure *loop = context;
    const hs_pi *pi =
        &loop->engine->state.controllers[loop->controller - loop->engine->model->controllers].pi;
    return output - hs_pi_output(pi, loop->controller->spec, -surplus(output, context), loop->seen.load);
}

/* Settled, integral action leaves no error, and proportional action leaves its droop. */
double hs_controller_output(hs_engine *engine, size_t controller, const hs_actuator_law *law) {
    if (controller == HS_NONE || engine->settling) {
        return NAN;
    }
    if (!engine->model->solver->settle_controllers) {
        return engine->state.controllers[controller].pi.output;
    }
    const hs_controller *design = &engine->model->controllers[controller];
    if (!isnan(design->spec->integral_s) && design->spec->gain > 0) {
        return NAN;
    }
    loop_closure loop = {engine, design, law, law->measure(engine, design)};
    return hs_root_between(beyond_law, &loop, 0, 1, TOLERANCE);
}

static bool serves(const hs_model *model, size_t loop, size_t client) {
    return client != HS_NONE && (client == loop || model->loops[client].plant == loop);
}

double hs_loop_it_share(const hs_engine *engine, size_t loop) {
    const hs_model *model = engine->model;
    double power_W = 0;
    for (size_t i = 0; i < model->circuit_count; i++) {
        const hs_pod_kind *pod = model->circuits[i].kind;
        const hs_circuit_step *step = &engine->step.circuits[i];
        const bool takes_air = serves(model, loop, model->room.simulated ? model->room.loop : pod->air_loop);
        const bool takes_liquid = pod->to_air ? takes_air : serves(model, loop, pod->loop);
        power_W += model->circuits[i].count *
                   (takes_liquid * (step->gpu_W + step->other_liquid_W) + takes_air * step->air_W);
    }
    for (size_t i = 0; i < model->loop_count; i++) {
        const hs_loop *client = &model->loops[i];
        power_W += serves(model, loop, i) && !client->is_plant && engine->state.powered[client->unit]
                       ? hs_input_value(engine, client->load)
                       : 0;
    }
    return power_W / model->loops[loop].spec->design_load_W;
}
