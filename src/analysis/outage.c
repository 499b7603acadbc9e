#include "analysis/outage.h"

#include "analysis/monitor.h"
#include "engine/plant/tank.h"

/* Shares of a loop's design load. */
static const double NOTABLE = 0.02; /* less is neither a loss of cooling nor a tank at work */
static const double RECHARGE_NOTABLE = 0.005;
static const double DRAINING = 0.002;
static const double PLAIN_LOSS = 0.5; /* more is no swing of the load, however brief */

/* Shares of the flow that the loads ask for. */
static const double STALLED = 0.5;
static const double STOPPED = 0.02;

static const double READY_CHARGE = 0.95;
static const double READY_WITHIN_K = 0.5;

static const hs_gap NO_GAP = {.began = HS_NEVER, .ended = HS_NEVER};

hs_outage_watch hs_outage_watch_begin(const hs_engine *engine, size_t loop) {
    const hs_loop_state *state = &engine->state.loops[loop];
    const double charge = hs_tank_charge(&engine->model->loops[loop], state->tank.mean_C);
    return (hs_outage_watch){.gap = NO_GAP,
                             .worst_gap = NO_GAP,
                             .first_gap_at = HS_NEVER,
                             .starved_at = HS_NEVER,
                             .first_supply_C = state->pipes.supply_side.stirred_C,
                             .first_return_C = state->pipes.return_side.stirred_C,
                             .first_charge = charge,
                             .charge_min = charge,
                             .tank_report = HS_TANK_READY,
                             .ready_at = HS_NEVER};
}

double hs_outage_shortfall_W(const hs_engine *engine, size_t loop) {
    return engine->work.loops[loop].pipes.heat_W - engine->work.loops[loop].cooling.rejected_W;
}

static bool calls_a_chiller(const hs_engine *engine, const hs_loop *loop) {
    bool called = false;
    for (size_t i = loop->first_chiller; i < loop->first_chiller + loop->chiller_count; i++) {
        called = called || engine->state.chillers[i].called;
    }
    return called;
}

static void widen_gap(hs_engine *engine, size_t index) {
    const hs_loop *loop = &engine->model->loops[index];
    hs_outage_watch *watch = &engine->state.loops[index].watch.outage;
    hs_gap *gap = &watch->gap;
    gap->began = hs_earlier(gap->began, engine->work.site->began);
    gap->shortfall_J += hs_outage_shortfall_W(engine, index) * engine->work.site->step_s;
    gap->awaits_chillers = gap->awaits_chillers || calls_a_chiller(engine, loop);
    if (gap->shortfall_J >= watch->worst_gap.shortfall_J) {
        watch->worst_gap = *gap;
    }
    if (hs_gap_is_notable(gap, loop)) {
        watch->first_gap_at = hs_earlier(watch->first_gap_at, gap->began);
        watch->ready_at = HS_NEVER;
    }
}

static void close_gap(hs_engine *engine, size_t index) {
    hs_outage_watch *watch = &engine->state.loops[index].watch.outage;
    const hs_time ended = engine->work.site->began;
    if (watch->worst_gap.began == watch->gap.began) {
        watch->worst_gap.ended = ended;
    }
    if (hs_gap_is_notable(&watch->gap, &engine->model->loops[index])) {
        watch->last_gap_ended = ended;
        hs_engine_log(engine, ended, HS_EVENT_BIT(HS_COOLING_BACK), (hs_subject){HS_ABOUT_LOOP, index, 0});
    }
    watch->gap = NO_GAP;
}

static void watch_gap(hs_engine *engine, size_t index) {
    const hs_loop_work *work = &engine->work.loops[index];
    const bool open = engine->state.loops[index].watch.outage.gap.began != HS_NEVER;
    const double least_W = engine->model->loops[index].spec->design_load_W * (open ? 1e-6 : NOTABLE);
    const bool flat_out =
        work->cooling.need_W - work->cooling.rejected_W > least_W || work->pipes.capacity_rate_W_K == 0;
    if (flat_out && hs_outage_shortfall_W(engine, index) > least_W) {
        widen_gap(engine, index);
    } else if (open) {
        close_gap(engine, index);
    }
}

static void watch_load(hs_engine *engine, size_t index) {
    const hs_loop_work *work = &engine->work.loops[index];
    hs_outage_watch *watch = &engine->state.loops[index].watch.outage;
    hs_watch_trend(engine, &watch->load_W, work->pipes.heat_W, work->pipes.heat_W);
    watch->most_rejected_W = hs_max(watch->most_rejected_W, work->cooling.rejected_W);
}

/* A supply that does not move stays cold while the load overheats, so the load's own water is judged in its
   place: it may be as warm as it would be at design flow with the supply at its limit. */
static void watch_flow(hs_engine *engine, size_t index) {
    const hs_loop_spec *spec = engine->model->loops[index].spec;
    const hs_loop_work *work = &engine->work.loops[index];
    hs_loop_state *state = &engine->state.loops[index];
    if (work->availability >= STALLED) {
        return;
    }
    hs_outage_watch *watch = &state->watch.outage;
    const hs_stretch back =
        hs_watch_stretch(engine, work->pipes.return_lump.start_C, state->pipes.return_side.stirred_C);
    const double limit_C = spec->limit_C + spec->delta_t_K;
    watch->stalled = true;
    if (back.after > limit_C) {
        watch->starved_at = hs_earlier(watch->starved_at, hs_stretch_crossing(&back, limit_C));
    }
}

static void report_tank(hs_engine *engine, size_t index, hs_event_kind news, hs_time time) {
    hs_outage_watch *watch = &engine->state.loops[index].watch.outage;
    if (watch->tank_report != news && engine->model->loops[index].tank.spec != NULL) {
        watch->tank_report = news;
        hs_engine_log(engine, time, HS_EVENT_BIT(news), (hs_subject){HS_ABOUT_TANK, index, 0});
    }
}

static void watch_tank(hs_engine *engine, size_t index, const hs_stretch *charge) {
    hs_outage_watch *watch = &engine->state.loops[index].watch.outage;
    const double draw =
        engine->work.loops[index].cooling.tank_W / engine->model->loops[index].spec->design_load_W;
    watch->charge_min = hs_min(watch->charge_min, charge->after);
    hs_watch_trend(engine, &watch->tank_draw, draw, draw);
    if (draw > NOTABLE && watch->gap.began != HS_NEVER) {
        report_tank(engine, index, HS_TANK_DISCHARGE, charge->from);
    } else if (draw < -RECHARGE_NOTABLE && watch->tank_report == HS_TANK_DISCHARGE) {
        report_tank(engine, index, HS_TANK_RECHARGE, charge->from);
    }
}

/* Without a tank the charge is NaN, and only the supply counts. */
static void watch_readiness(hs_engine *engine, size_t index, const hs_stretch *charge) {
    hs_loop_state *state = &engine->state.loops[index];
    hs_outage_watch *watch = &state->watch.outage;
    const double ready_charge = READY_CHARGE * hs_min(watch->first_charge, 1);
    const double cool_C =
        hs_max(engine->work.loops[index].set_point_C, watch->first_supply_C) + READY_WITHIN_K;
    if (state->pipes.supply_side.stirred_C > cool_C || charge->after < ready_charge) {
        watch->ready_at = HS_NEVER;
    } else if (watch->ready_at == HS_NEVER && watch->gap.began == HS_NEVER &&
               watch->worst_gap.began != HS_NEVER && hs_outage_oncoming_C(engine, index) <= cool_C) {
        watch->ready_at = hs_stretch_crossing(charge, ready_charge);
        report_tank(engine, index, HS_TANK_READY, watch->ready_at);
    }
}

void hs_outage_watch_commit(hs_engine *engine, size_t loop) {
    const hs_loop *design = &engine->model->loops[loop];
    const hs_stretch charge =
        hs_watch_stretch(engine, hs_tank_charge(design, engine->work.loops[loop].tank_mean_before_C),
                         hs_tank_charge(design, engine->state.loops[loop].tank.mean_C));
    watch_gap(engine, loop);
    watch_load(engine, loop);
    watch_flow(engine, loop);
    watch_tank(engine, loop, &charge);
    watch_readiness(engine, loop, &charge);
}

bool hs_outage_goes_on(const hs_engine *engine, size_t loop) {
    const hs_loop *design = &engine->model->loops[loop];
    const hs_gap *gap = &engine->state.loops[loop].watch.outage.gap;
    const double least = hs_gap_is_notable(gap, design) ? NOTABLE : PLAIN_LOSS;
    return gap->began != HS_NEVER &&
           hs_outage_shortfall_W(engine, loop) > least * design->spec->design_load_W;
}

bool hs_outage_stops_flow(const hs_engine *engine, size_t loop) {
    return engine->work.loops[loop].availability < STOPPED;
}

/* The mean over the run's last moments finds a drain that is too slow, or too unsteady, to count as a gap. */
bool hs_outage_drains_tank(const hs_engine *engine, size_t loop) {
    const hs_trend *draw = &engine->state.loops[loop].watch.outage.tank_draw;
    return draw->late > DRAINING || (draw->latest > DRAINING && hs_outage_goes_on(engine, loop));
}

/* A load that has grown fills the return pipe before the plant, or the supply, shows anything. */
bool hs_outage_overload_looms(const hs_engine *engine, size_t loop) {
    const hs_loop *design = &engine->model->loops[loop];
    const hs_cooling *cooling = &engine->work.loops[loop].cooling;
    const hs_outage_watch *watch = &engine->state.loops[loop].watch.outage;
    double able_W = cooling->rejected_W - cooling->chiller_W;
    for (size_t i = design->first_chiller; i < design->first_chiller + design->chiller_count; i++) {
        able_W += hs_chiller_is_sound(&engine->state.chillers[i]) ? engine->work.chiller_capacity_W[i] : 0;
    }
    return watch->load_W.late >
           hs_max(able_W, watch->most_rejected_W) + NOTABLE * design->spec->design_load_W;
}

static double warmest_C(const double *cells, size_t parcels) {
    double found_C = cells[0];
    for (size_t i = 1; i <= parcels; i++) {
        found_C = hs_max(found_C, cells[i]);
    }
    return found_C;
}

double hs_outage_oncoming_C(const hs_engine *engine, size_t loop) {
    const hs_loop *design = &engine->model->loops[loop];
    const hs_loop_state *state = &engine->state.loops[loop];
    const double pipe_C =
        design->pipe.parcel_J_K > 0 ? warmest_C(state->pipes.supply_side.plug, HS_PIPE_PARCELS) : -INFINITY;
    if (design->tank.spec == NULL || design->tank.spec->placement != HS_TANK_SERIES ||
        state->tank.trips > 0) {
        return pipe_C;
    }
    const hs_column column = hs_tank_column(engine, loop);
    return hs_max(pipe_C, warmest_C(column.cells, column.count));
}
