/* Keeping the peaks, crossings and totals that the summary is made from. */
#include "analysis/monitor.h"

#include "analysis/outage.h"
#include "engine/stages.h"

/* A whole number of the slowest job's steps, so that their ripple cancels. */
static hs_time trend_window(const hs_model *model) {
    double period_s = 0;
    for (size_t i = 0; i < model->job_count; i++) {
        period_s = model->jobs[i].plan.flows ? period_s : hs_max(period_s, model->jobs[i].plan.spec->step_s);
    }
    const double least_s = model->scenario->duration_s / 50;
    return hs_time_from(hs_min(period_s > 0 ? period_s * ceil(least_s / period_s) : least_s,
                               model->scenario->duration_s / 10));
}

static void begin_loop(hs_engine *engine, size_t index) {
    hs_loop_state *state = &engine->state.loops[index];
    const double supply_C = state->pipes.supply_side.stirred_C;
    state->watch = (hs_loop_watch){
        .supply = hs_limit_gauge_at(supply_C),
        .rise = hs_lookback_at(supply_C, engine->model->require->rise_window_s, HS_FINE_LOOKBACK),
        .outage = hs_outage_watch_begin(engine, index),
        .coldest_C = supply_C};
}

void hs_watch_begin(hs_engine *engine) {
    const hs_model *model = engine->model;
    hs_site_state *site = engine->state.site;
    site->watch = (hs_site_watch){.first_throttle = HS_NEVER,
                                  .first_shutdown = HS_NEVER,
                                  .it_power_lost = HS_NEVER,
                                  .it_lowest_W = INFINITY,
                                  .trend_window = trend_window(model)};
    site->room.gauge = hs_limit_gauge_at(site->room.air_C);
    site->room.rise = hs_lookback_at(site->room.air_C, model->require->rise_window_s, HS_FINE_LOOKBACK);
    site->ledger = (hs_ledger){.first_stored_J = hs_ledger_stored_J(engine)};
    for (size_t i = 0; i < model->circuit_count; i++) {
        const hs_pipes *pipes = &engine->state.circuits[i].pipes;
        engine->state.circuits[i].watch = (hs_circuit_watch){.supply_peak_C = pipes->supply_side.stirred_C,
                                                             .return_peak_C = pipes->return_side.stirred_C,
                                                             .gpu_peak_C = -INFINITY,
                                                             .supply_low_margin_K = INFINITY,
                                                             .coldest_C = INFINITY,
                                                             .flow_share_min = INFINITY,
                                                             .over_rack_limit_at = HS_NEVER};
    }
    for (size_t i = 0; i < model->loop_count; i++) {
        begin_loop(engine, i);
    }
}

/* A rack's own return stands to the circuit's as its rise does, at its present flow. */
static void watch_rack_limits(hs_engine *engine, size_t index) {
    const hs_model *model = engine->model;
    const hs_circuit *circuit = &model->circuits[index];
    const hs_pipes_work *work = &engine->work.circuits[index].pipes;
    hs_circuit_state *state = &engine->state.circuits[index];
    for (size_t r = circuit->first_rack;
         r < circuit->first_rack + circuit->rack_count && state->watch.over_rack_limit_at == HS_NEVER; r++) {
        const hs_rack_kind *kind = model->racks[r].kind;
        const hs_stretch supply =
            hs_watch_stretch(engine, work->supply_lump.start_C, state->pipes.supply_side.stirred_C);
        if (supply.after > kind->spec->supply_limit_C + 1e-6) {
            state->watch.over_rack_limit_at = hs_stretch_crossing(&supply, kind->spec->supply_limit_C);
        } else if (!isnan(kind->spec->return_limit_C)) {
            const double scale = hs_rack_rise_share(engine, r);
            const hs_stretch back =
                hs_watch_stretch(engine, hs_between(supply.before, work->return_lump.start_C, scale),
                                 hs_between(supply.after, state->pipes.return_side.stirred_C, scale));
            state->watch.over_rack_limit_at = back.after > kind->spec->return_limit_C
                                                  ? hs_stretch_crossing(&back, kind->spec->return_limit_C)
                                                  : HS_NEVER;
        }
    }
}

static void watch_circuit(hs_engine *engine, size_t index) {
    const hs_circuit *circuit = &engine->model->circuits[index];
    const hs_circuit_work *work = &engine->work.circuits[index];
    const hs_pipes *pipes = &engine->state.circuits[index].pipes;
    hs_circuit_watch *watch = &engine->state.circuits[index].watch;
    const double step_s = engine->work.site->step_s;
    const double unexplained_C = work->unexplained_C;
    watch->hottest_C = hs_max(watch->hottest_C, work->hottest_plate_C);
    watch->supply_peak_C = hs_max(watch->supply_peak_C, pipes->supply_side.stirred_C);
    watch->return_peak_C = hs_max(watch->return_peak_C, pipes->return_side.stirred_C);
    watch->gpu_peak_C = hs_max(watch->gpu_peak_C, work->peak_die_C);
    watch->hottest_C = hs_max(watch->hottest_C, pipes->return_side.stirred_C);
    watch->coldest_C = hs_min(watch->coldest_C, work->pipes.outlet_C);
    watch->supply_low_margin_K =
        hs_min(watch->supply_low_margin_K,
               pipes->supply_side.stirred_C - hs_input_value(engine, engine->model->room.dew_point));
    watch->flow_share_min = hs_min(
        watch->flow_share_min, hs_min(work->flow.flow_m3_s, work->flow.end_flow_m3_s) / circuit->flow_m3_s);
    watch->past_run_out_s += work->flow.past_run_out * step_s;
    watch->pump_J += work->flow.pump_W * step_s;
    watch->it_J += (work->gpu_W + work->other_liquid_W + work->air_W) * step_s;
    const double return_C =
        hs_affine_at(hs_lump_mean(&work->pipes.return_lump, work->pipes.heat_W), work->pipes.supply_C);
    watch->captured_J +=
        (work->pipes.capacity_rate_W_K * (return_C - work->pipes.supply_C) - work->flow.pump_W) * step_s;
    hs_watch_trend(engine, &watch->supply_trend, work->pipes.supply_lump.start_C,
                   pipes->supply_side.stirred_C);
    hs_watch_trend(engine, &watch->plate_trend,
                   engine->work.site->began > 0 ? watch->unexplained_C : unexplained_C, unexplained_C);
    watch->unexplained_C = unexplained_C;
    watch_rack_limits(engine, index);
}

static void watch_loop(hs_engine *engine, size_t index) {
    const hs_loop *loop = &engine->model->loops[index];
    const hs_loop_work *work = &engine->work.loops[index];
    const hs_pipes *pipes = &engine->state.loops[index].pipes;
    hs_loop_watch *watch = &engine->state.loops[index].watch;
    const hs_stretch supply =
        hs_watch_stretch(engine, work->pipes.supply_lump.start_C, pipes->supply_side.stirred_C);
    const hs_event_kinds crossed = hs_limit_gauge_take(&watch->supply, &supply, loop->spec->limit_C);
    hs_engine_log(engine, watch->supply.changed_at, crossed, (hs_subject){HS_ABOUT_LOOP, index, 0});
    hs_lookback_take(&watch->rise, &supply);
    hs_watch_trend(engine, &watch->trend, supply.before, supply.after);
    watch->coldest_C = hs_min(watch->coldest_C, work->pipes.outlet_C);
    watch->hottest_C = hs_max(watch->hottest_C, pipes->return_side.stirred_C);
    watch->beyond_curves = watch->beyond_curves || work->cooling.beyond_curves;
    hs_outage_watch_commit(engine, index);

    const double step_s = engine->work.site->step_s;
    const bool chilling = hs_engine_read(engine, HS_SIGNAL_loop_chillers_running, index, 1) > 0;
    watch->chiller_s += chilling * step_s;
    watch->free_cooling_s += (!chilling && work->cooling.rejected_W > 0) * step_s;
    watch->heat_J += work->pipes.heat_W * step_s;
    watch->chiller_J += work->cooling.chiller_power_W * step_s;
    watch->fan_J += work->fan_W * step_s;
    watch->pump_J += (work->flow.pump_W + work->primary_pump_W) * step_s;
    watch->exported_J += work->cooling.exported_W * step_s;
    watch->water_m3 += work->water_m3_s * step_s;
}

static void watch_room(hs_engine *engine) {
    hs_room_state *room = &engine->state.site->room;
    const hs_stretch air = hs_watch_stretch(engine, engine->work.site->room.before_C, room->air_C);
    const hs_event_kinds crossed = hs_limit_gauge_take(&room->gauge, &air, engine->model->room.spec->limit_C);
    hs_engine_log(engine, room->gauge.changed_at, crossed, (hs_subject){HS_ABOUT_ROOM, 0, 0});
    hs_lookback_take(&room->rise, &air);
    hs_watch_trend(engine, &room->trend, air.before, air.after);
}

void hs_watch_commit(hs_engine *engine) {
    const hs_model *model = engine->model;
    hs_site_watch *watch = &engine->state.site->watch;
    for (hs_end_use use = 0; use < HS_END_USES; use++) {
        watch->used_J[use] += engine->work.site->used_W[use] * engine->work.site->step_s;
    }
    const hs_stretch it = hs_watch_stretch(engine, hs_it_power_W(engine), hs_it_power_W(engine));
    if (it.from == 0) {
        watch->it_ramp = hs_lookback_at(it.after, 1, HS_COARSE_LOOKBACK);
    }
    hs_lookback_take(&watch->it_ramp, &it);
    watch->it_lowest_W = hs_min(watch->it_lowest_W, it.after);
    watch->it_highest_W = hs_max(watch->it_highest_W, it.after);
    watch->facility_peak_W = hs_max(watch->facility_peak_W, hs_facility_power_W(engine));
    hs_each_circuit(engine, watch_circuit);
    for (size_t i = 0; i < model->loop_count; i++) {
        watch_loop(engine, i);
    }
    if (model->room.simulated) {
        watch_room(engine);
    }
}
