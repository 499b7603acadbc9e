#include "engine/plant/room.h"

#include "base/root.h"
#include "engine/bank.h"

hs_time hs_room_control(hs_engine *engine) {
    const hs_room *room = &engine->model->room;
    if (room->handlers == NULL) {
        return HS_NEVER;
    }
    return hs_bank_control(
        engine, &(hs_bank){room->handler_units, room->handlers->restart_s, HS_FAN_STOP, HS_FAN_START});
}

typedef struct {
    const hs_engine *engine;
    hs_room_step *step;
    double water_C;
    double mass_W_K; /* the mass's conductance, as it acts over the whole step */
    double most_W_K; /* no coil can take more than the lesser of its two capacity rates */
} coil_problem;

/* Returns how far under its set point the air would end the step. */
static double try_opening(double opening, void *context) {
    const coil_problem *problem = context;
    const hs_engine *engine = problem->engine;
    const hs_room_state *state = &engine->state.site->room;
    hs_room_step *step = problem->step;
    const double step_s = engine->step.site->step_s;
    step->conductance_W_K = hs_min(step->doors_W_K + opening * step->handlers_W_K, problem->most_W_K);
    const double total_W_K = step->conductance_W_K + problem->mass_W_K;
    const double outside_C = hs_between(state->mass_C, problem->water_C - step->rise_K,
                                        hs_ratio(step->conductance_W_K, total_W_K, 0));
    const hs_lump air = hs_lump_over(state->air_C, engine->model->room.air_J_K, total_W_K, step_s);
    step->mean_C = hs_affine_at(hs_lump_mean(&air, step->heat_W), outside_C);
    step->end_C = hs_lump_end_C(&air, step->heat_W, outside_C);
    step->exhaust_C = step->mean_C + step->rise_K;
    step->cooling_W = step->conductance_W_K * (step->exhaust_C - problem->water_C);
    step->mass_end_C = state->mass_C + hs_ratio(problem->mass_W_K * (step->mean_C - state->mass_C) * step_s,
                                                engine->model->room.spec->mass_J_K, 0);
    return hs_input_value(engine, engine->model->room.temperature) - step->end_C;
}

double hs_room_solve(hs_engine *engine, double water_C) {
    const hs_room *room = &engine->model->room;
    hs_room_step *step = &engine->step.site->room;
    const double flow = hs_min(engine->step.loops[room->loop].availability, 1);
    const double exhaust_W_K = room->load_W / room->spec->air_rise_K;
    const double running = hs_bank_running_share(engine, room->handler_units);
    step->doors_W_K = room->doors != NULL ? flow * room->doors->conductance_W_K : 0;
    step->handlers_W_K = flow * running * room->handlers_W_K * hs_max(1 - step->doors_W_K / exhaust_W_K, 0);
    const double mass_W_K = room->spec->mass_J_K / room->spec->mass_time_s *
                            hs_mean_decay(engine->step.site->step_s / room->spec->mass_time_s);
    coil_problem problem = {engine, step, water_C, mass_W_K,
                            hs_min(exhaust_W_K, engine->step.loops[room->loop].pipes.capacity_rate_W_K)};
    (void)hs_root_between(try_opening, &problem, 0, 1, 1e-13);
    return step->cooling_W;
}

void hs_room_commit(hs_engine *engine) {
    hs_room_state *state = &engine->state.site->room;
    hs_room_step *step = &engine->step.site->room;
    step->before_C = state->air_C;
    state->air_C =
        engine->model->room.simulated ? step->end_C : hs_input_value(engine, engine->model->room.temperature);
    state->mass_C = step->mass_end_C;
}
