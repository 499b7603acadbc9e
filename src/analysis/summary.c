/* The summary's figures, from the peaks and totals that the monitor has kept. */
#include "analysis/episodes.h"
#include "analysis/regulation.h"
#include "analysis/summarise.h"
#include "base/numeric.h"
#include "engine/ledger.h"
#include "engine/step.h"
#include "model/equipment.h"

const char *hs_verdict_name(hs_verdict verdict) {
    static const char *const names[] = {"none", "pass", "fail", "inconclusive"};
    return names[verdict];
}

void hs_summary_free(hs_summary *summary) {
    hs_notes_free(&summary->reasons);
    hs_notes_free(&summary->warnings);
    hs_arena_free(&summary->arena);
    *summary = (hs_summary){0};
}

static double finite_or_nan(double value) {
    return isfinite(value) ? value : NAN;
}

static void warn_of_extremes(const hs_group *group, const hs_coolant *coolant, double coldest_C,
                             double hottest_C, hs_summary *summary) {
    if (hottest_C > coolant->fluid.boiling_C) {
        hs_notes_add(
            &summary->warnings,
            "%s: the coolant passed %.0f C, where it boils at one atmosphere; boiling is not modelled",
            hs_group_path(group).text, coolant->fluid.boiling_C);
    }
    if (coldest_C < coolant->fluid.freezing_C) {
        hs_notes_add(&summary->warnings,
                     "%s: the coolant fell under %.0f C, where it freezes; freezing is not modelled",
                     hs_group_path(group).text, coolant->fluid.freezing_C);
    }
}

/* A motor bears the overload of a changeover. */
static void warn_of_run_out(const hs_pod_kind *pod, double past_run_out_s, hs_summary *summary) {
    if (past_run_out_s > 30) {
        hs_notes_add(
            &summary->warnings,
            "pods.%s: a pump ran past the end of its curve for %s; a real one may give less, or trip",
            pod->group->name, hs_show(HS_DURATION, past_run_out_s, HS_UNITS_SI).text);
    }
}

static hs_pod_summary sum_up_pod(const hs_monitor *monitor, const hs_pod_kind *pod, hs_summary *summary) {
    const hs_model *model = monitor->engine->model;
    hs_pod_summary sums = {.supply_peak_C = NAN,
                           .return_peak_C = NAN,
                           .rack_outlet_peak_C = NAN,
                           .rise_rate_K_s = NAN,
                           .gpu_peak_C = NAN,
                           .flow_share_min = NAN,
                           .dew_point_margin_K = NAN,
                           .first_over_rack_limit_s = NAN,
                           .supply_min_C = NAN,
                           .first_out_of_band_s = NAN};
    double captured_J = 0;
    double it_J = 0;
    double past_run_out_s = 0;
    for (size_t c = 0; c < model->circuit_count; c++) {
        const hs_circuit_monitor *seen = &monitor->circuits[c];
        if (model->circuits[c].kind != pod) {
            continue;
        }
        sums.supply_peak_C = fmax(sums.supply_peak_C, seen->supply_peak_C);
        sums.return_peak_C = fmax(sums.return_peak_C, seen->return_peak_C);
        sums.rack_outlet_peak_C = fmax(sums.rack_outlet_peak_C, finite_or_nan(seen->rack_outlet_peak_C));
        if (!isnan(model->require->rise_rate_K_s)) {
            sums.rise_rate_K_s =
                fmax(sums.rise_rate_K_s, monitor->pod_rises[c].rise / model->require->rise_window_s);
        }
        sums.gpu_peak_C = fmax(sums.gpu_peak_C, finite_or_nan(seen->gpu_peak_C));
        sums.flow_share_min = fmin(sums.flow_share_min, finite_or_nan(seen->flow_share_min));
        sums.dew_point_margin_K = fmin(sums.dew_point_margin_K, finite_or_nan(seen->supply_low_margin_K));
        sums.first_over_rack_limit_s =
            fmin(sums.first_over_rack_limit_s, hs_seconds_or_nan(seen->over_rack_limit_at));
        hs_regulation_sum_up(monitor, c, &sums);
        sums.pump_energy_J += model->circuits[c].count * seen->pump_J;
        captured_J += model->circuits[c].count * seen->captured_J;
        it_J += model->circuits[c].count * seen->it_J;
        past_run_out_s = hs_max(past_run_out_s, seen->past_run_out_s);
        warn_of_extremes(pod->group, &pod->coolant, seen->coldest_C, seen->hottest_C, summary);
    }
    warn_of_run_out(pod, past_run_out_s, summary);
    sums.capture = hs_ratio(captured_J, it_J, NAN);
    if (sums.dew_point_margin_K < 0) {
        hs_notes_add(&summary->warnings,
                     "pods.%s: the supply fell %.1f K under the room's dew point, and would sweat",
                     pod->group->name, -sums.dew_point_margin_K);
    }
    if (!isnan(sums.first_over_rack_limit_s) && !model->require->rack_limits) {
        hs_notes_add(&summary->warnings,
                     "pods.%s: a rack passed its `supply_limit` or `return_limit` at %.0f s",
                     pod->group->name, sums.first_over_rack_limit_s);
    }
    summary->gpu_peak_C = fmax(summary->gpu_peak_C, sums.gpu_peak_C);
    summary->gpu_margin_K = fmin(summary->gpu_margin_K, pod->gpu->throttle_C - sums.gpu_peak_C);
    return sums;
}

/* The hand formula, for the cooling that was drawn and the return that the loop really had. */
static double tank_used_m3(const hs_model *model, const hs_loop *loop, const hs_outage_monitor *outage) {
    double used_m3 = loop->cold_volume_m3 > 0 ? 0 : NAN;
    for (size_t i = loop->first_tank; i < loop->first_tank + loop->tank_count; i++) {
        const hs_tank_spec *tank = model->tanks[i].spec;
        const double design_rise_K = loop->spec->supply_C + loop->spec->delta_t_K - tank->charge_C;
        const double rise_K = outage->first_return_C - tank->charge_C;
        used_m3 += (tank->placement != HS_TANK_IN_RETURN) * (outage->first_charge - outage->charge_min) *
                   tank->volume_m3 / model->tanks[i].efficiency *
                   (rise_K > 0.1 * design_rise_K ? design_rise_K / rise_K : 1);
    }
    return used_m3;
}

static void warn_of_frost(const hs_monitor *monitor, const hs_loop *loop, hs_summary *summary) {
    const hs_model *model = monitor->engine->model;
    const char *outdoors = hs_loop_outdoor_equipment(model, loop);
    if (outdoors != NULL && monitor->site->coldest_air_C < loop->coolant.fluid.freezing_C) {
        hs_notes_add(&summary->warnings,
                     "%s: %s freezes at %s, and stands in %s outdoors, where the air fell to %.1f C; "
                     "freezing is not modelled",
                     hs_group_path(loop->group).text, loop->spec->coolant,
                     hs_show(HS_TEMPERATURE, loop->coolant.fluid.freezing_C, HS_UNITS_SI).text, outdoors,
                     monitor->site->coldest_air_C);
    }
}

static hs_loop_summary sum_up_loop(const hs_monitor *monitor, size_t index, hs_summary *summary) {
    const hs_engine *engine = monitor->engine;
    const hs_loop *loop = &engine->model->loops[index];
    const hs_loop_monitor *seen = &monitor->loops[index];
    const hs_outage_monitor *outage = &seen->outage;

    warn_of_extremes(loop->group, &loop->coolant, seen->coldest_C, seen->hottest_C, summary);
    if (seen->beyond_curves) {
        hs_notes_add(
            &summary->warnings,
            "%s: a chiller ran outside the range of its curves, which were held at their edge, or of "
            "its capacity table",
            hs_group_path(loop->group).text);
    }
    warn_of_frost(monitor, loop, summary);
    const bool lost_cooling = hs_deficit_is_notable(&outage->worst_deficit, loop);
    const bool kept_load = monitor->site->it_power_lost == HS_NEVER;
    return (hs_loop_summary){
        .is_plant = loop->is_plant,
        .supply_peak_C = seen->supply.peak,
        .return_peak_C = seen->hottest_C,
        .flow_share_min = finite_or_nan(seen->flow_share_min),
        .limit_C = loop->spec->limit_C,
        .margin_K = loop->spec->limit_C - seen->supply.peak,
        .first_over_limit_s = hs_seconds_or_nan(seen->supply.first_over),
        .over_limit_s = seen->supply.over_s,
        .first_starved_s = hs_seconds_or_nan(outage->starved_at),
        .rise_rate_K_s = seen->rise.rise / engine->model->require->rise_window_s,
        .cooling_lost_s = lost_cooling ? hs_seconds(outage->worst_deficit.began) : NAN,
        .cooling_back_s = lost_cooling && kept_load ? hs_seconds_or_nan(outage->worst_deficit.ended) : NAN,
        .ride_through_s = NAN,
        .margin_s = NAN,
        .ready_s = lost_cooling && kept_load ? hs_seconds_or_nan(outage->ready_at) : NAN,
        .tank_volume_m3 = loop->tank_volume_m3,
        .tank_charge_min = outage->charge_min,
        .tank_usable_min = outage->usable_min,
        .tank_used_m3 = tank_used_m3(engine->model, loop, outage),
        .hand_volume_m3 = loop->hand_volume_m3,
        .hand_time_s = loop->hand_time_s,
        .chiller_starts = seen->chiller_starts,
        .chiller_s = seen->chiller_s,
        .free_cooling_s = seen->free_cooling_s,
        .frost_s = hs_loop_outdoor_equipment(engine->model, loop) != NULL ? seen->frost_s : NAN,
        .heat_J = seen->heat_J,
        .chiller_energy_J = seen->chiller_J,
        .fan_energy_J = seen->fan_J,
        .pump_energy_J = seen->pump_J,
        .exported_J = seen->exported_J,
        .water_m3 = seen->water_m3};
}

static void sum_up_site(const hs_monitor *monitor, hs_summary *summary) {
    const hs_engine *engine = monitor->engine;
    const hs_model *model = engine->model;
    const hs_site_state *site = engine->state.site;
    const hs_site_monitor *seen = monitor->site;
    const bool room = model->room.simulated;
    summary->breach_ahead_s = NAN;
    summary->complete = site->now >= model->duration;
    summary->simulated_s = hs_seconds(site->now);
    summary->steps = site->steps;
    summary->coarse_steps = seen->coarse_steps;
    summary->energy_residual = hs_ledger_residual(engine);
    summary->gpus = (double)model->physical[HS_OF_GPU];
    summary->gpu_peak_C = NAN;
    summary->gpu_margin_K = NAN;
    summary->first_throttle_s = hs_seconds_or_nan(seen->first_throttle);
    summary->first_shutdown_s = hs_seconds_or_nan(seen->first_shutdown);
    summary->first_power_loss_s = hs_seconds_or_nan(seen->it_power_lost);
    summary->room_peak_C = room ? seen->room.peak : NAN;
    summary->room_first_over_limit_s = hs_seconds_or_nan(seen->room.first_over);
    summary->room_rise_rate_K_s = room ? seen->room_rise.rise / model->require->rise_window_s : NAN;
    for (hs_end_use use = 0; use < HS_END_USES; use++) {
        summary->energy_J[use] = seen->used_J[use];
        summary->facility_energy_J += seen->used_J[use];
    }
    summary->it_energy_J = summary->energy_J[HS_USE_GPUS] + summary->energy_J[HS_USE_OTHER_IT];
    summary->facility_peak_W = seen->facility_peak_W;
    summary->power_swing_W = finite_or_nan(seen->it_highest_W - seen->it_lowest_W);
    summary->power_ramp_W_s = hs_max(seen->it_ramp.rise, seen->it_ramp.fall);
    for (size_t i = 0;
         hs_earlier(seen->first_throttle, seen->first_shutdown) != HS_NEVER && i < model->gpu_classes.count;
         i++) {
        const hs_episode history = hs_gpu_class_history(monitor, i, 0);
        summary->gpus_throttled += history.throttled ? hs_gpu_class_gpus(model, i) : 0;
        summary->gpus_shut_down += history.worst == HS_GPU_OFF ? hs_gpu_class_gpus(model, i) : 0;
    }
}

static void warn_of_coarse_steps(const hs_site_monitor *seen, hs_summary *summary) {
    if (seen->coarse_steps > 0) {
        hs_notes_add(
            &summary->warnings,
            "%zu of the steps, the first at %s, missed `solver.tolerance` even at the shortest length of "
            "1/%d s, so peaks may be off; look for a volume or a heat capacity that is too small",
            seen->coarse_steps, hs_show(HS_DURATION, hs_seconds(seen->first_coarse_step), HS_UNITS_SI).text,
            (int)(HS_SECOND / HS_SHORTEST_STEP));
    }
}

hs_status hs_summarise_figures(const hs_monitor *monitor, hs_summary *summary, hs_error *error) {
    const hs_engine *engine = monitor->engine;
    const hs_model *model = engine->model;
    hs_arena *arena = &summary->arena;
    sum_up_site(monitor, summary);
    summary->pods = HS_NEW(arena, hs_pod_summary, model->pod_kind_count);
    summary->loops = HS_NEW(arena, hs_loop_summary, model->loop_count);
    bool whole = summary->pods != NULL && summary->loops != NULL;
    for (size_t i = 0; whole && i < model->pod_kind_count; i++) {
        summary->pods[summary->pod_count++] = sum_up_pod(monitor, &model->pod_kinds[i], summary);
        whole = (summary->pods[i].name = hs_arena_text(arena, model->pod_kinds[i].group->name)) != NULL;
    }
    for (size_t i = 0; whole && i < model->loop_count; i++) {
        summary->loops[summary->loop_count++] = sum_up_loop(monitor, i, summary);
        whole = (summary->loops[i].name = hs_arena_text(arena, model->loops[i].group->name)) != NULL;
    }
    HS_TRY(whole ? hs_summarise_jobs(engine, summary, error) : HS_OUT_OF_MEMORY(error));
    HS_TRY(hs_summarise_hunts(monitor, summary, error));
    warn_of_coarse_steps(monitor->site, summary); /* last, since a sweep shows only the first warning */
    return HS_OK;
}
