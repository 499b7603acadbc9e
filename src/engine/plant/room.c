/* The room: its air and its mass as two lumps, cooled through the racks' exhaust by rear doors and air
 * handlers. */
#include "base/root.h"
#include "engine/plant/fans.h"
#include "engine/stages.h"

hs_time hs_room_control(hs_engine *engine) {
    const hs_room *room = &engine->model->room;
    if (room->handlers == NULL) {
        return HS_NEVER;
    }
    const hs_fan_bank bank = {room->first_fan,
                              room->handlers->count,
                              room->handlers->feed,
                              room->handlers->restart_s,
                              0,
                              {HS_ABOUT_AIR_HANDLERS, 0, 0}};
    return hs_fans_control(engine, &bank);
}

typedef struct {
    const hs_engine *engine;
    hs_room_work *work;
    double water_C;
    double mass_W_K; /* the mass's conductance, as it acts over the whole step */
    double most_W_K; /* no coil can take more than the lesser of its two streams */
} room_trial;

/* Returns how far under its set point the air would end the step. */
static double try_opening(double opening, void *context) {
    const room_trial *trial = context;
    const hs_engine *engine = trial->engine;
    const hs_room_state *state = &engine->state.site->room;
    hs_room_work *work = trial->work;
    const double step_s = engine->work.site->step_s;
    work->conductance_W_K = hs_min(work->doors_W_K + opening * work->handlers_W_K, trial->most_W_K);
    const double total_W_K = work->conductance_W_K + trial->mass_W_K;
    const double outside_C = hs_between(state->mass_C, trial->water_C - work->rise_K,
                                        hs_ratio(work->conductance_W_K, total_W_K, 0));
    const hs_lump air = hs_lump_over(state->air_C, engine->model->room.air_J_K, total_W_K, step_s);
    work->mean_C = hs_affine_at(hs_lump_mean(&air, work->heat_W), outside_C);
    work->end_C = hs_lump_end_C(&air, work->heat_W, outside_C);
    work->exhaust_C = work->mean_C + work->rise_K;
    work->cooling_W = work->conductance_W_K * (work->exhaust_C - trial->water_C);
    work->mass_end_C = state->mass_C + hs_ratio(trial->mass_W_K * (work->mean_C - state->mass_C) * step_s,
                                                engine->model->room.spec->mass_J_K, 0);
    return hs_input_value(engine, engine->model->room.temperature) - work->end_C;
}

double hs_room_solve(hs_engine *engine, double water_C) {
    const hs_room *room = &engine->model->room;
    hs_room_work *work = &engine->work.site->room;
    const double flow = hs_min(engine->work.loops[room->loop].availability, 1);
    const double exhaust_W_K = room->load_W / room->spec->air_rise_K;
    const double running =
        room->handlers != NULL ? hs_fans_running_share(engine, room->first_fan, room->handlers->count) : 0;
    work->doors_W_K = room->doors != NULL ? flow * room->doors->conductance_W_K : 0;
    work->handlers_W_K = flow * running * room->handlers_W_K * hs_max(1 - work->doors_W_K / exhaust_W_K, 0);
    const double mass_W_K = room->spec->mass_J_K / room->spec->mass_time_s *
                            hs_mean_decay(engine->work.site->step_s / room->spec->mass_time_s);
    room_trial trial = {engine, work, water_C, mass_W_K,
                        hs_min(exhaust_W_K, engine->work.loops[room->loop].pipes.capacity_rate_W_K)};
    (void)hs_root_between(try_opening, &trial, 0, 1, 1e-13);
    return work->cooling_W;
}

void hs_room_commit(hs_engine *engine) {
    hs_room_state *state = &engine->state.site->room;
    hs_room_work *work = &engine->work.site->room;
    work->before_C = state->air_C;
    state->air_C =
        engine->model->room.simulated ? work->end_C : hs_input_value(engine, engine->model->room.temperature);
    state->mass_C = work->mass_end_C;
}
