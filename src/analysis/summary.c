/* The summary's figures, from the peaks and totals that State has kept. */
#include "analysis/summarise.h"
#include "base/numeric.h"
#include "engine/stages.h"

const char *hs_verdict_name(hs_verdict verdict) {
    static const char *const names[] = {"none", "pass", "fail", "inconclusive"};
    return names[verdict];
}

const char *hs_end_use_name(hs_end_use use) {
    static const char *const names[HS_END_USES] = {"gpus",         "other_it", "cdu_pumps", "loop_pumps",
                                                   "outdoor_fans", "chillers", "room_fans", "ups",
                                                   "distribution", "fixed"};
    return names[use];
}

void hs_summary_free(hs_summary *summary) {
    hs_notes_free(&summary->reasons);
    hs_notes_free(&summary->warnings);
    hs_arena_free(&summary->arena);
    *summary = (hs_summary){0};
}

double hs_gpu_class_gpus(const hs_model *model, size_t gpu_class) {
    const hs_rack_class *rack = &model->racks[model->batches[model->gpu_classes.batch[gpu_class]].rack];
    return model->circuits[rack->circuit].count * rack->count * model->gpu_classes.members[gpu_class];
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

static hs_pod_summary sum_up_pod(const hs_engine *engine, const hs_pod_kind *pod, hs_summary *summary) {
    const hs_model *model = engine->model;
    hs_pod_summary sums = {.supply_peak_C = NAN,
                           .return_peak_C = NAN,
                           .gpu_peak_C = NAN,
                           .flow_share_min = NAN,
                           .dew_point_margin_K = NAN,
                           .first_over_rack_limit_s = NAN};
    double captured_J = 0;
    double it_J = 0;
    double past_run_out_s = 0;
    for (size_t c = 0; c < model->circuit_count; c++) {
        const hs_circuit_watch *watch = &engine->state.circuits[c].watch;
        if (model->circuits[c].kind != pod) {
            continue;
        }
        sums.supply_peak_C = fmax(sums.supply_peak_C, watch->supply_peak_C);
        sums.return_peak_C = fmax(sums.return_peak_C, watch->return_peak_C);
        sums.gpu_peak_C = fmax(sums.gpu_peak_C, finite_or_nan(watch->gpu_peak_C));
        sums.flow_share_min = fmin(sums.flow_share_min, finite_or_nan(watch->flow_share_min));
        sums.dew_point_margin_K = fmin(sums.dew_point_margin_K, finite_or_nan(watch->supply_low_margin_K));
        sums.first_over_rack_limit_s =
            fmin(sums.first_over_rack_limit_s, hs_seconds_or_nan(watch->over_rack_limit_at));
        sums.pump_energy_J += model->circuits[c].count * watch->pump_J;
        captured_J += model->circuits[c].count * watch->captured_J;
        it_J += model->circuits[c].count * watch->it_J;
        past_run_out_s = hs_max(past_run_out_s, watch->past_run_out_s);
        warn_of_extremes(pod->group, &pod->coolant, watch->coldest_C, watch->hottest_C, summary);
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
static double tank_used_m3(const hs_loop *loop, const hs_outage_watch *outage) {
    const hs_tank_spec *tank = loop->tank.spec;
    const double design_rise_K = loop->spec->supply_C + loop->spec->delta_t_K - tank->charge_C;
    const double rise_K = outage->first_return_C - tank->charge_C;
    return (outage->first_charge - outage->charge_min) * tank->volume_m3 / tank->efficiency *
           (rise_K > 0.1 * design_rise_K ? design_rise_K / rise_K : 1);
}

static hs_loop_summary sum_up_loop(const hs_engine *engine, size_t index, hs_summary *summary) {
    const hs_loop *loop = &engine->model->loops[index];
    const hs_loop_watch *watch = &engine->state.loops[index].watch;
    const hs_outage_watch *outage = &watch->outage;
    const hs_tank_spec *tank = loop->tank.spec;
    warn_of_extremes(loop->group, &loop->coolant, watch->coldest_C, watch->hottest_C, summary);
    if (watch->beyond_curves) {
        hs_notes_add(&summary->warnings,
                     "loops.%s: a chiller ran outside the range of its curves, which were held at their edge",
                     loop->group->name);
    }
    const bool lost_cooling = hs_gap_is_notable(&outage->worst_gap, loop);
    return (hs_loop_summary){.is_plant = loop->is_plant,
                             .supply_peak_C = watch->supply.peak,
                             .limit_C = loop->spec->limit_C,
                             .margin_K = loop->spec->limit_C - watch->supply.peak,
                             .first_over_limit_s = hs_seconds_or_nan(watch->supply.first_over),
                             .over_limit_s = watch->supply.over_s,
                             .first_starved_s = hs_seconds_or_nan(outage->starved_at),
                             .rise_rate_K_s = watch->rise.rise / engine->model->require->rise_window_s,
                             .cooling_lost_s = lost_cooling ? hs_seconds(outage->worst_gap.began) : NAN,
                             .cooling_back_s =
                                 lost_cooling ? hs_seconds_or_nan(outage->worst_gap.ended) : NAN,
                             .ride_through_s = NAN,
                             .margin_s = NAN,
                             .ready_s = lost_cooling ? hs_seconds_or_nan(outage->ready_at) : NAN,
                             .tank_volume_m3 = tank != NULL ? tank->volume_m3 : NAN,
                             .tank_charge_min = outage->charge_min,
                             .tank_used_m3 = tank != NULL ? tank_used_m3(loop, outage) : NAN,
                             .hand_volume_m3 = loop->hand_volume_m3,
                             .hand_time_s = loop->hand_time_s,
                             .chiller_starts = watch->chiller_starts,
                             .chiller_s = watch->chiller_s,
                             .free_cooling_s = watch->free_cooling_s,
                             .heat_J = watch->heat_J,
                             .chiller_energy_J = watch->chiller_J,
                             .fan_energy_J = watch->fan_J,
                             .pump_energy_J = watch->pump_J,
                             .exported_J = watch->exported_J,
                             .water_m3 = watch->water_m3};
}

/* Sums of steps that should cancel leave a few ulps, which are not time lost. */
static double gpu_hours(double gpus, double seconds) {
    return fabs(seconds) > 1e-6 ? gpus * seconds / 3600 : 0;
}

static hs_job_summary sum_up_job(const hs_job_design *design, const hs_job *job) {
    const hs_job_spec *spec = design->plan.spec;
    hs_job_summary sums = {
        .gpus = design->gpus,
        .steps = spec->kind == HS_TRAINING && spec->trace == NULL ? floor(job->done.steps + 1e-6) : NAN,
        .started_s = hs_seconds_or_nan(job->started_at),
        .finished_s = hs_seconds_or_nan(job->finished_at),
        .energy_J = job->energy_J,
        .rollbacks = job->rollbacks,
        .gpu_hours_lost = gpu_hours(design->gpus, hs_job_lost_s(job))};
    for (int account = HS_LOST_SLOWDOWN; account < HS_JOB_ACCOUNTS; account++) {
        sums.gpu_hours_lost_to[account] = gpu_hours(design->gpus, job->lost_s[account]);
    }
    sums.energy_per_step_J = hs_ratio(job->energy_J, sums.steps, NAN);
    sums.money_lost = sums.gpu_hours_lost * spec->price;
    return sums;
}

static void sum_up_site(const hs_engine *engine, hs_summary *summary) {
    const hs_model *model = engine->model;
    const hs_site_state *site = engine->state.site;
    const bool room = model->room.simulated;
    summary->complete = site->now >= model->duration;
    summary->simulated_s = hs_seconds(site->now);
    summary->steps = site->steps;
    summary->energy_residual = hs_engine_energy_residual(engine);
    summary->gpus = (double)model->physical[HS_OF_GPU];
    summary->gpu_peak_C = NAN;
    summary->gpu_margin_K = NAN;
    summary->first_throttle_s = hs_seconds_or_nan(site->watch.first_throttle);
    summary->first_shutdown_s = hs_seconds_or_nan(site->watch.first_shutdown);
    summary->first_power_loss_s = hs_seconds_or_nan(site->watch.it_power_lost);
    summary->room_peak_C = room ? site->room.gauge.peak : NAN;
    summary->room_first_over_limit_s = hs_seconds_or_nan(site->room.gauge.first_over);
    summary->room_rise_rate_K_s = room ? site->room.rise.rise / model->require->rise_window_s : NAN;
    for (hs_end_use use = 0; use < HS_END_USES; use++) {
        summary->energy_J[use] = site->watch.used_J[use];
        summary->facility_energy_J += site->watch.used_J[use];
    }
    summary->it_energy_J = summary->energy_J[HS_USE_GPUS] + summary->energy_J[HS_USE_OTHER_IT];
    summary->facility_peak_W = site->watch.facility_peak_W;
    summary->power_swing_W = finite_or_nan(site->watch.it_highest_W - site->watch.it_lowest_W);
    summary->power_ramp_W_s = hs_max(site->watch.it_ramp.rise, site->watch.it_ramp.fall);
    for (size_t i = 0; hs_earlier(site->watch.first_throttle, site->watch.first_shutdown) != HS_NEVER &&
                       i < model->gpu_classes.count;
         i++) {
        const hs_episode history = hs_gpu_class_history(&engine->state.gpu_classes[i], 0);
        summary->gpus_throttled += history.throttled ? hs_gpu_class_gpus(model, i) : 0;
        summary->gpus_shut_down += history.worst == HS_GPU_OFF ? hs_gpu_class_gpus(model, i) : 0;
    }
}

hs_status hs_summarise_figures(const hs_engine *engine, hs_summary *summary, hs_error *error) {
    const hs_model *model = engine->model;
    hs_arena *arena = &summary->arena;
    sum_up_site(engine, summary);
    summary->pods = HS_NEW(arena, hs_pod_summary, model->pod_kind_count);
    summary->loops = HS_NEW(arena, hs_loop_summary, model->loop_count);
    summary->jobs = HS_NEW(arena, hs_job_summary, model->job_count);
    bool whole = summary->pods != NULL && summary->loops != NULL && summary->jobs != NULL;
    for (size_t i = 0; whole && i < model->pod_kind_count; i++) {
        summary->pods[summary->pod_count++] = sum_up_pod(engine, &model->pod_kinds[i], summary);
        whole = (summary->pods[i].name = hs_arena_text(arena, model->pod_kinds[i].group->name)) != NULL;
    }
    for (size_t i = 0; whole && i < model->loop_count; i++) {
        summary->loops[summary->loop_count++] = sum_up_loop(engine, i, summary);
        whole = (summary->loops[i].name = hs_arena_text(arena, model->loops[i].group->name)) != NULL;
    }
    for (size_t i = 0; whole && i < model->job_count; i++) {
        summary->jobs[summary->job_count++] = sum_up_job(&model->jobs[i], &engine->state.jobs[i]);
        const hs_job_phase phase = engine->state.jobs[i].phase;
        if (summary->complete && (phase == HS_JOB_DOWN || phase == HS_JOB_RESTARTING)) {
            hs_notes_add(&summary->warnings,
                         "jobs.%s was still down at the end, so its loss is counted only up to then",
                         model->jobs[i].group->name);
        }
        whole = (summary->jobs[i].name = hs_arena_text(arena, model->jobs[i].group->name)) != NULL;
    }
    return whole ? HS_OK : HS_OUT_OF_MEMORY(error);
}
