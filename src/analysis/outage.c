#include "analysis/outage.h"

#include "engine/pipes.h"
#include "engine/plant/tank.h"

/* Shares of a loop's design load. */
static const double NOTABLE = 0.02; /* less is neither a loss of cooling nor a tank at work */
static const double RECHARGE_NOTABLE = 0.005;
static const double DRAINING = 0.002;
static const double PLAIN_LOSS = 0.5; /* more is no swing of the load, however brief */

/* Shares of the flow that the loads ask for. */
static const double SHORT_OF_FLOW = 0.999;
static const double STOPPED = 0.02;

static const double READY_CHARGE = 0.95;
static const double READY_WITHIN_K = 0.5;

/* A warm slug can come round again within this many turns of the loop. */
static const double TURNS_OF_A_SLUG = 3;

static const hs_deficit NO_DEFICIT = {.began = HS_NEVER, .ended = HS_NEVER};

hs_outage_monitor hs_outage_begin(const hs_engine *engine, size_t loop) {
    const hs_loop_state *state = &engine->state.loops[loop];
    const double charge = hs_tanks_charge(engine, loop, 1);
    return (hs_outage_monitor){.deficit = NO_DEFICIT,
                               .worst_deficit = NO_DEFICIT,
                               .first_deficit_at = HS_NEVER,
                               .starved_at = HS_NEVER,
                               .first_supply_C = state->pipes.supply_side.stirred_C,
                               .first_return_C = state->pipes.return_side.stirred_C,
                               .first_charge = charge,
                               .charge_min = charge,
                               .usable_min = hs_tanks_usable(engine, loop),
                               .unready_since = HS_NEVER,
                               .was_unready_since = HS_NEVER,
                               .ready_too_late_at = HS_NEVER,
                               .tank_news = HS_TANK_READY,
                               .ready_at = HS_NEVER};
}

double hs_outage_shortfall_W(const hs_engine *engine, size_t loop) {
    return engine->step.loops[loop].pipes.heat_W - engine->step.loops[loop].cooling.rejected_W;
}

static bool calls_a_chiller(const hs_engine *engine, const hs_loop *loop) {
    bool called = loop->has_coils || (loop->chiller_count == 0 && loop->plant != HS_NONE &&
                                      calls_a_chiller(engine, &engine->model->loops[loop->plant]));
    for (size_t i = loop->first_chiller; i < loop->first_chiller + loop->chiller_count; i++) {
        called = called || engine->state.chillers[i].called;
    }
    return called;
}

static void widen_deficit(hs_monitor *monitor, size_t index) {
    const hs_engine *engine = monitor->engine;
    const hs_loop *loop = &engine->model->loops[index];
    hs_outage_monitor *seen = &monitor->loops[index].outage;
    hs_deficit *deficit = &seen->deficit;
    deficit->began = hs_earlier(deficit->began, engine->step.site->began);
    deficit->shortfall_J += hs_outage_shortfall_W(engine, index) * engine->step.site->step_s;
    deficit->awaits_chillers = deficit->awaits_chillers || calls_a_chiller(engine, loop);
    if (deficit->shortfall_J >= seen->worst_deficit.shortfall_J) {
        seen->worst_deficit = *deficit;
    }
    if (hs_deficit_is_notable(deficit, loop)) {
        seen->first_deficit_at = hs_earlier(seen->first_deficit_at, deficit->began);
        seen->unready_since = hs_earlier(seen->unready_since, deficit->began);
        seen->ready_at = HS_NEVER;
    }
}

static void close_deficit(hs_monitor *monitor, size_t index) {
    const hs_engine *engine = monitor->engine;
    hs_outage_monitor *seen = &monitor->loops[index].outage;
    const hs_time ended = engine->step.site->began;
    if (seen->worst_deficit.began == seen->deficit.began) {
        seen->worst_deficit.ended = ended;
    }
    if (hs_deficit_is_notable(&seen->deficit, &engine->model->loops[index])) {
        seen->last_deficit_ended = ended;
        /* It is no feat to carry a load that has gone. */
        hs_monitor_log(monitor, ended,
                       monitor->site->it_power_lost == HS_NEVER ? HS_EVENT_BIT(HS_COOLING_BACK) : 0,
                       engine->model->loops[index].unit);
    }
    seen->deficit = NO_DEFICIT;
}

static void observe_deficit(hs_monitor *monitor, size_t index) {
    const hs_engine *engine = monitor->engine;
    const hs_loop_step *step = &engine->step.loops[index];
    const bool open = monitor->loops[index].outage.deficit.began != HS_NEVER;
    const double least_W = engine->model->loops[index].spec->design_load_W * (open ? 1e-6 : NOTABLE);
    const bool flat_out =
        step->cooling.need_W - step->cooling.rejected_W - step->cooling.withheld_W > least_W ||
        step->pipes.capacity_rate_W_K == 0;
    if (flat_out && hs_outage_shortfall_W(engine, index) > least_W) {
        widen_deficit(monitor, index);
    } else if (open) {
        close_deficit(monitor, index);
    }
}

static void observe_load(hs_monitor *monitor, size_t index) {
    const hs_loop_step *step = &monitor->engine->step.loops[index];
    hs_outage_monitor *seen = &monitor->loops[index].outage;
    hs_monitor_drift(monitor, &seen->load_W, step->pipes.heat_W, step->pipes.heat_W);
    seen->most_rejected_W = hs_max(seen->most_rejected_W, step->cooling.rejected_W);
}

/* A load that gets too little flow overheats while the supply stays cold, so its own water is judged too: it
 * may be as warm as it would be at design flow with the supply at its limit. */
static void observe_flow(hs_monitor *monitor, size_t index) {
    const hs_engine *engine = monitor->engine;
    const hs_loop_spec *spec = engine->model->loops[index].spec;
    const hs_loop_step *step = &engine->step.loops[index];
    const hs_loop_state *state = &engine->state.loops[index];
    if (step->availability >= SHORT_OF_FLOW) {
        return;
    }
    hs_outage_monitor *seen = &monitor->loops[index].outage;
    const hs_stretch back =
        hs_latest_stretch(engine, step->pipes.return_lump.start_C, state->pipes.return_side.stirred_C);
    const double limit_C = spec->limit_C + spec->delta_t_K;

    if (back.after > limit_C) {
        seen->starved_at = hs_earlier(seen->starved_at, hs_stretch_crossing(&back, limit_C));
    }
}

static void report_tank(hs_monitor *monitor, size_t index, hs_event_kind news, hs_time time) {
    const hs_model *model = monitor->engine->model;
    hs_outage_monitor *seen = &monitor->loops[index].outage;
    if (seen->tank_news != news && model->loops[index].cold_volume_m3 > 0) {
        seen->tank_news = news;
        hs_step_log_add(&monitor->log, time, HS_EVENT_BIT(news),
                        (hs_subject){HS_ABOUT_BANK, model->tanks[model->loops[index].first_tank].unit, 0});
    }
}

static void observe_tank(hs_monitor *monitor, size_t index, const hs_stretch *charge) {
    hs_outage_monitor *seen = &monitor->loops[index].outage;
    const double draw = (monitor->engine->step.loops[index].cooling.tank_W -
                         monitor->engine->step.loops[index].cooling.buffered_W) /
                        monitor->engine->model->loops[index].spec->design_load_W;
    seen->charge_min = hs_min(seen->charge_min, charge->after);
    /* A tank in series mixes its warm slug with the cold water that follows, even as its charge rises. */
    const double loss = charge->before - charge->after;
    if (seen->usable_min > 0 &&
        (loss > 1e-12 || (loss < -1e-12 && !hs_tanks_can_bypass(monitor->engine, index)))) {
        seen->usable_min = hs_min(seen->usable_min, hs_tanks_usable(monitor->engine, index));
    }
    hs_monitor_drift(monitor, &seen->tank_draw, draw, draw);
    if (draw > NOTABLE && seen->deficit.began != HS_NEVER) {
        report_tank(monitor, index, HS_TANK_DISCHARGE, charge->from);
    } else if (draw < -RECHARGE_NOTABLE && seen->tank_news == HS_TANK_DISCHARGE) {
        report_tank(monitor, index, HS_TANK_RECHARGE, charge->from);
    }
}

static bool is_the_same_slug(const hs_monitor *monitor, size_t index) {
    const hs_engine *engine = monitor->engine;
    const hs_loop *loop = &engine->model->loops[index];
    const hs_outage_monitor *seen = &monitor->loops[index].outage;
    const double turn_s = hs_ratio(loop->spec->volume_m3 + fmax(loop->tank_volume_m3, 0),
                                   engine->step.loops[index].flow.flow_m3_s, 0);
    return seen->ready_at != HS_NEVER && seen->deficit.began == HS_NEVER &&
           hs_seconds(hs_now(engine) - seen->ready_at) < TURNS_OF_A_SLUG * turn_s;
}

/* Without a tank the charge is NaN, and only the supply counts. */
static void observe_readiness(hs_monitor *monitor, size_t index, const hs_stretch *charge) {
    const hs_engine *engine = monitor->engine;
    const hs_loop_state *state = &engine->state.loops[index];
    hs_outage_monitor *seen = &monitor->loops[index].outage;
    const double ready_charge = READY_CHARGE * hs_min(seen->first_charge, 1);
    const double cool_C =
        hs_max(engine->step.loops[index].set_point_C, seen->first_supply_C) + READY_WITHIN_K;
    if (state->pipes.supply_side.stirred_C > cool_C || charge->after < ready_charge) {
        seen->unready_since =
            is_the_same_slug(monitor, index) ? seen->was_unready_since : seen->unready_since;
        seen->ready_at = HS_NEVER;
    } else if (seen->ready_at == HS_NEVER && seen->deficit.began == HS_NEVER &&
               seen->worst_deficit.began != HS_NEVER && hs_outage_oncoming_C(engine, index) <= cool_C) {
        seen->ready_at = hs_stretch_crossing(charge, ready_charge);
        seen->was_unready_since = seen->unready_since;
        report_tank(monitor, index, HS_TANK_READY, seen->ready_at);
    }
    const hs_time deadline = seen->unready_since + hs_time_from(engine->model->require->ready_within_s);
    if (hs_earlier(seen->ready_at, hs_now(engine)) > deadline) {
        seen->ready_too_late_at = hs_earlier(seen->ready_too_late_at, deadline);
    }
    seen->unready_since = seen->ready_at != HS_NEVER ? HS_NEVER : seen->unready_since;
}

void hs_outage_step(hs_monitor *monitor, size_t loop) {
    const hs_engine *engine = monitor->engine;
    const hs_stretch charge =
        hs_latest_stretch(engine, hs_tanks_charge(engine, loop, 0), hs_tanks_charge(engine, loop, 1));
    observe_deficit(monitor, loop);
    observe_load(monitor, loop);
    observe_flow(monitor, loop);
    observe_tank(monitor, loop, &charge);
    observe_readiness(monitor, loop, &charge);
}

bool hs_outage_goes_on(const hs_monitor *monitor, size_t loop) {
    const hs_loop *design = &monitor->engine->model->loops[loop];
    const hs_deficit *deficit = &monitor->loops[loop].outage.deficit;
    const double least = hs_deficit_is_notable(deficit, design) ? NOTABLE : PLAIN_LOSS;
    return deficit->began != HS_NEVER &&
           hs_outage_shortfall_W(monitor->engine, loop) > least * design->spec->design_load_W;
}

bool hs_outage_is_recharged(const hs_monitor *monitor, size_t loop) {
    return hs_tanks_charge(monitor->engine, loop, 1) >=
           READY_CHARGE * hs_min(monitor->loops[loop].outage.first_charge, 1);
}

bool hs_outage_charge_is_out_of_reach(const hs_engine *engine, size_t loop) {
    const hs_loop *design = &engine->model->loops[loop];
    const hs_loop_step *step = &engine->step.loops[loop];
    if (!hs_tanks_can_bypass(engine, loop)) {
        return false;
    }
    if (design->chiller_count > 0) {
        return step->charge_C < design->coolant.fluid.freezing_C;
    }
    double coldest_C = step->pipes.inlet_C;
    for (size_t i = design->first_stage; i < design->first_stage + design->stage_count; i++) {
        const hs_stage_step *stage = &engine->step.stages[i];
        if (engine->model->stages[i].rejection != NULL) {
            coldest_C = hs_min(coldest_C,
                               stage->entering_C - hs_ratio(stage->most_W, step->pipes.capacity_rate_W_K, 0));
        }
    }
    return coldest_C > step->charge_C + READY_WITHIN_K;
}

bool hs_outage_stops_flow(const hs_engine *engine, size_t loop) {
    return engine->step.loops[loop].availability < STOPPED;
}

/* The mean over the run's last moments finds a drain that is too slow, or too unsteady, to count as a
 * deficit. */
bool hs_outage_drains_tank(const hs_monitor *monitor, size_t loop) {
    const hs_drift *draw = &monitor->loops[loop].outage.tank_draw;
    return draw->late > DRAINING || (draw->latest > DRAINING && hs_outage_goes_on(monitor, loop));
}

/* A load that has grown fills the return pipe before the plant, or the supply, shows anything. */
bool hs_outage_overload_looms(const hs_monitor *monitor, size_t loop) {
    const hs_engine *engine = monitor->engine;
    const hs_loop *design = &engine->model->loops[loop];
    const hs_cooling *cooling = &engine->step.loops[loop].cooling;
    const hs_outage_monitor *seen = &monitor->loops[loop].outage;
    double able_W = cooling->rejected_W - cooling->chiller_W;
    for (size_t i = design->first_chiller; i < design->first_chiller + design->chiller_count; i++) {
        able_W += hs_chiller_is_sound(&engine->state.chillers[i]) ? engine->step.chiller_capacity_W[i] : 0;
    }
    return seen->load_W.late > hs_max(able_W, seen->most_rejected_W) + NOTABLE * design->spec->design_load_W;
}

double hs_outage_oncoming_C(const hs_engine *engine, size_t loop) {
    const hs_loop *design = &engine->model->loops[loop];
    hs_pipe *supply = &engine->state.loops[loop].pipes.supply_side;
    double found_C = design->pipe.parcel_J_K > 0 ? hs_column_warmest_C(hs_pipe_plug(supply)) : -INFINITY;
    for (size_t i = design->first_tank; i < design->first_tank + design->tank_count; i++) {
        const hs_tank *tank = &engine->model->tanks[i];
        if ((tank->spec->placement == HS_TANK_SERIES || hs_tank_goes_with_called_chiller(engine, i)) &&
            !hs_has_fault(engine, tank->unit, HS_DO_TRIP)) {
            found_C = hs_max(found_C, hs_column_warmest_C(hs_tank_column(engine, i)));
        }
    }
    return found_C;
}
