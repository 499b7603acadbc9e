/* A loop's pumps, fans and chillers at the start of a step, and its flow through the step. */
#include "engine/hydraulics.h"
#include "engine/plant/fans.h"
#include "engine/plant/tank.h"
#include "engine/stages.h"

#include "base/random.h"

/* The flow that all loads would take with their valves open. */
static double full_m3_s(const hs_engine *engine, const hs_loop *loop) {
    return loop->is_plant
               ? loop->flow_m3_s
               : loop->flow_m3_s * loop->spec->delta_t_K / hs_input_value(engine, loop->achieved_delta_t);
}

/* How far the valves, taken together, are open. */
static double valve_share(const hs_engine *engine, size_t index) {
    const hs_pump_spec *pumps = engine->model->loops[index].pumps.spec;
    return pumps->control == HS_HOLD_PRESSURE
               ? hs_clamp(engine->state.loops[index].draw, pumps->min_flow_share, 1)
               : 1;
}

static double in_proportion(double head, void *flow_m3_s) {
    return head * *(const double *)flow_m3_s;
}

static void describe(hs_engine *engine, size_t index, double *flow_m3_s, hs_network *network) {
    const hs_loop *loop = &engine->model->loops[index];
    const double open = valve_share(engine, index);
    *flow_m3_s = open * full_m3_s(engine, loop);
    network->engine = engine;
    network->bank_count = 1;
    network->banks[0] = (hs_pump_bank){.design = &loop->pumps, .first_pump = loop->first_pump};
    network->load_m3_s = in_proportion;
    network->load = flow_m3_s;
    network->load_Pa =
        loop->pumps.spec->head_Pa * hs_between(open * open, 1, loop->pumps.spec->held_pressure);
    network->piping_Pa_s2_m6 = 0;
    network->design_m3_s = loop->flow_m3_s;
}

static hs_time control_pumps(hs_engine *engine, size_t index) {
    const hs_loop *loop = &engine->model->loops[index];
    const hs_pump_spec *spec = loop->pumps.spec;
    hs_loop_work *work = &engine->work.loops[index];
    if (hs_pumps_undisturbed(&work->flow)) {
        return HS_NEVER;
    }
    hs_pumps_sequence(engine, &loop->pumps, loop->first_pump, engine->state.site->power.live[spec->feed],
                      (hs_subject){HS_ABOUT_LOOP_PUMP, index, 0}, &work->flow);
    if (!work->flow.command_fresh) {
        double flow_m3_s = 0;
        hs_network network;
        describe(engine, index, &flow_m3_s, &network);
        const bool by_speed = spec->control == HS_HOLD_SPEED && !work->pinned_flow;
        const double share = work->pinned_flow ? 1 : hs_input_value(engine, loop->pumps.flow_share);
        work->flow.asked_m3_s = by_speed ? NAN : share * flow_m3_s;
        work->flow.command =
            by_speed ? hs_input_value(engine, loop->pumps.speed) : hs_network_speed_for(&network, share);
        work->flow.command_fresh = true;
        work->flow.flow_fresh = false;
    }
    const hs_time next = hs_pump_set_next_change(engine->state.pumps + loop->first_pump, spec,
                                                 hs_max(work->flow.command, spec->min_speed), hs_now(engine));
    hs_pumps_look_for_rest(engine, loop->first_pump, hs_pump_count(spec), next, &work->flow);
    return next;
}

void hs_loop_flow(hs_engine *engine, size_t loop) {
    const hs_loop *design = &engine->model->loops[loop];
    hs_loop_work *work = &engine->work.loops[loop];
    if (hs_pumps_undisturbed(&work->flow)) {
        return;
    }
    if (hs_pumps_move(engine, &design->pumps, design->first_pump, work->flow.command) ||
        !work->flow.flow_fresh) {
        double flow_m3_s = 0;
        hs_network network;
        describe(engine, loop, &flow_m3_s, &network);
        hs_network_flow(&network, &work->flow);
        work->availability = work->flow.flow_m3_s / flow_m3_s;
    }
}

static hs_time fan_lateness(const hs_engine *engine, size_t index) {
    return hs_what_if_delays_fans(engine, index) ? engine->what_if.lateness : 0;
}

static hs_time control_fans(hs_engine *engine, size_t index) {
    hs_time next = HS_NEVER;
    for (size_t kind = 0; kind < HS_COOLER_KINDS; kind++) {
        const hs_cooler_design *coolers = &engine->model->loops[index].coolers[kind];
        if (coolers->spec != NULL) {
            const hs_fan_bank bank = {coolers->first_fan,          coolers->spec->count,
                                      coolers->spec->feed,         coolers->spec->restart_s,
                                      fan_lateness(engine, index), {HS_ABOUT_COOLERS, index, kind}};
            next = hs_earlier(next, hs_fans_control(engine, &bank));
        }
    }
    return next;
}

static hs_chiller_bank bank_of(const hs_engine *engine, const hs_loop *loop) {
    return (hs_chiller_bank){loop->staging, loop->chiller_count, engine->state.chillers + loop->first_chiller,
                             engine->model->chillers + loop->first_chiller,
                             engine->work.chiller_capacity_W + loop->first_chiller};
}

/* From the latest step. */
static hs_staging_demand staging_demand(const hs_engine *engine, size_t index) {
    const hs_loop *loop = &engine->model->loops[index];
    const hs_loop_work *work = &engine->work.loops[index];
    const hs_cooling *cooling = &work->cooling;
    const double excess_K = cooling->precooled_C - work->set_point_C;
    double load_W = excess_K > 1e-6 ? work->pipes.capacity_rate_W_K * excess_K : 0;
    if (loop->spec->pumping == HS_PRIMARY_SECONDARY && load_W > 0) {
        /* The chillers must also match the loop's flow, or warm return crosses the decoupler. */
        load_W = hs_max(load_W, loop->staging->up * (1 - 1e-6) * work->pipes.capacity_rate_W_K *
                                    loop->spec->delta_t_K);
    }
    const bool tank_starves = hs_tank_wants_chiller(engine, index);
    return (hs_staging_demand){load_W, hs_max(load_W, cooling->chiller_W),
                               (load_W > 0 && excess_K > loop->staging->start_offset_K) || tank_starves};
}

void hs_loop_settle_staging(hs_engine *engine, size_t loop) {
    if (engine->model->loops[loop].chiller_count > 0) {
        const hs_chiller_bank bank = bank_of(engine, &engine->model->loops[loop]);
        const hs_staging_demand demand = staging_demand(engine, loop);
        engine->state.loops[loop].staging = hs_staging_settle(&bank, &demand);
    }
}

static hs_time control_chillers(hs_engine *engine, size_t index) {
    const hs_loop *loop = &engine->model->loops[index];
    hs_loop_state *state = &engine->state.loops[index];
    const hs_chiller_bank bank = bank_of(engine, loop);
    const hs_staging_demand demand = staging_demand(engine, index);
    const hs_time now = hs_now(engine);
    hs_staging_update(&state->staging, &bank, &demand, now);
    hs_time next = hs_sooner_after(now, HS_NEVER, state->staging.next_change);
    const hs_what_if *what_if = &engine->what_if;
    const hs_time lateness = what_if->loop == index && what_if->of_chillers ? what_if->lateness : 0;
    double running_W = 0;
    for (size_t i = 0; i < bank.count; i++) {
        running_W += bank.chillers[i].running ? bank.specs[i]->capacity_W : 0;
    }
    const double flow_W =
        engine->work.loops[index].flow.end_flow_m3_s * loop->coolant.heat_J_m3_K * loop->spec->delta_t_K;
    for (size_t i = 0; i < bank.count; i++) {
        hs_chiller *chiller = &bank.chillers[i];
        const hs_chiller_spec *spec = bank.specs[i];
        /* A standby that lost its power with the others is not late twice over. */
        const bool restarts_late =
            chiller->restarting && chiller->down_since >= state->watch.outage.gap.began;
        hs_chiller_senses senses = {
            .powered = hs_power_runs_compressor(&engine->state.site->power, spec->feed),
            .lateness = lateness,
            .call_lateness = restarts_late ? 0 : hs_later(lateness, 0),
            .flow_share = loop->spec->pumping == HS_PRIMARY_SECONDARY
                              ? 1
                              : flow_W / (running_W + (chiller->running ? 0 : spec->capacity_W)),
            .condenser_C = hs_condenser_C(engine, index, loop->first_chiller + i),
            .latest_start = state->latest_start,
            .key = chiller->restarting && chiller->called ? hs_key(loop->chiller_key, i) : 0};
        const bool was_sound = hs_chiller_is_sound(chiller);
        const hs_event_kinds happened = hs_chiller_sequence(chiller, spec, &senses, now);
        if (happened & HS_EVENT_BIT(HS_CHILLER_START)) {
            state->latest_start = senses.latest_start = now;
            state->watch.chiller_starts++;
            running_W += spec->capacity_W;
        }
        hs_engine_log(engine, now, happened, (hs_subject){HS_ABOUT_CHILLER, index, i});
        next = hs_earlier(next, hs_chiller_next_change(chiller, spec, &senses, now));
        /* Staging is to see a chiller that has just failed, whatever the step would have been. */
        next = was_sound != hs_chiller_is_sound(chiller) ? hs_earlier(next, now + HS_SECOND / 64) : next;
    }
    return next;
}

hs_time hs_loop_control(hs_engine *engine, size_t loop) {
    hs_time next = hs_earlier(control_pumps(engine, loop), control_fans(engine, loop));
    if (engine->model->loops[loop].chiller_count > 0 && !engine->settling) {
        next = hs_earlier(next, control_chillers(engine, loop));
    }
    return hs_earlier(next, hs_tank_next_change(engine, loop));
}
