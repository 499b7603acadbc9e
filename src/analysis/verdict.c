/* The verdict, and the reasons for it. */
#include "analysis/outage.h"
#include "analysis/outlook.h"
#include "analysis/provisos.h"
#include "analysis/regulation.h"
#include "analysis/requirements.h"
#include "analysis/summarise.h"
#include "base/numeric.h"

/* Water this far over the supply's peak is more than the load's ripple. */
static const double SLUG_K = 2;
static const double HIGHER_K = 0.1;

/* A hunt moves any mean up and down, and then only a higher peak to come shows a climb. */
static bool climbs(const hs_monitor *monitor, const hs_drift *drift, double peak_C, double peak_ahead_C) {
    return hs_drift_climbs(drift) && (peak_ahead_C > peak_C + HIGHER_K || !hs_hunting_goes_on(monitor));
}

/* NULL if the loop has come to rest. Pipes and tanks delay, so a flat supply alone does not show that. */
static const char *loop_trouble(const hs_monitor *monitor, const hs_monitor *ahead, size_t index) {
    const hs_engine *engine = monitor->engine;
    const hs_loop_monitor *seen = &monitor->loops[index];
    if (hs_outage_drains_tank(monitor, index)) {
        return "the tank was still draining";
    }
    if (climbs(monitor, &seen->drift, seen->supply.peak, ahead->loops[index].supply.peak)) {
        return "the supply was still climbing";
    }
    if (hs_outage_stops_flow(engine, index)) {
        return "nothing flowed";
    }
    if (hs_outage_goes_on(monitor, index)) {
        return "the plant was not carrying the load";
    }
    if (hs_outage_overload_looms(monitor, index)) {
        return "a load that the plant may not carry had yet to reach it";
    }
    const double limit_C =
        seen->supply.first_over == HS_NEVER ? engine->model->loops[index].spec->limit_C : NAN;
    const double harmless_C = fmin(limit_C, seen->supply.peak + SLUG_K);
    return hs_outage_oncoming_C(engine, index) > harmless_C + 1e-6
               ? "warm water was still on its way to the load"
               : NULL;
}

static void find_unfinished_business(const hs_monitor *monitor, const hs_monitor *ahead, hs_notes *reasons) {
    const hs_engine *engine = monitor->engine;
    const hs_model *model = engine->model;
    for (size_t i = 0; i < model->loop_count; i++) {
        const char *trouble = loop_trouble(monitor, ahead, i);
        if (trouble != NULL) {
            hs_notes_add(reasons, "In %s, %s at the end; run for longer.",
                         hs_group_path(model->loops[i].group).text, trouble);
        }
    }
    for (size_t i = 0; i < model->circuit_count; i++) {
        const hs_circuit_monitor *seen = &monitor->circuits[i];
        if (climbs(monitor, &seen->supply_drift, seen->supply_peak_C, ahead->circuits[i].supply_peak_C) ||
            climbs(monitor, &seen->plate_drift, seen->gpu_peak_C, ahead->circuits[i].gpu_peak_C)) {
            hs_notes_add(reasons, "Temperatures in pods.%s were still climbing at the end; run for longer.",
                         model->circuits[i].kind->group->name);
        }
    }
    if (climbs(monitor, &monitor->site->room_drift, monitor->site->room.peak, ahead->site->room.peak)) {
        hs_notes_add(reasons, "The room was still warming at the end; run for longer.");
    }
    for (size_t i = 0; i < model->source_count; i++) {
        if (model->sources[i].used && hs_power_is_on_battery(&engine->state.sources[i])) {
            hs_notes_add(reasons, "The UPS was still draining at the end; run for longer.");
        }
    }
}

static double first_breach_s(const hs_loop_summary *loop) {
    return fmin(loop->first_over_limit_s, loop->first_starved_s);
}

/* The first to pass its limit; failing that, the one with least time in hand, or else with the fewest kelvin.
 */
static const char *limiting_loop(const hs_summary *summary) {
    const hs_loop_summary *worst = NULL;
    double worst_rank = INFINITY;
    for (const hs_loop_summary *loop = summary->loops; loop < summary->loops + summary->loop_count; loop++) {
        const double in_hand = isfinite(loop->margin_s) ? loop->margin_s : 1e9 + loop->margin_K;
        const double rank = isnan(first_breach_s(loop)) ? in_hand : first_breach_s(loop) - 1e9;
        if (rank < worst_rank) {
            worst = loop;
            worst_rank = rank;
        }
    }
    return worst != NULL ? worst->name : NULL;
}

/* A run that ends in mid-transient is inconclusive even if nothing would come of it: its peaks are still to
 * come. */
static hs_status judge_the_end(const hs_monitor *monitor, hs_run *ahead, hs_summary *summary,
                               hs_error *error) {
    const hs_model *model = monitor->engine->model;
    hs_notes *reasons = &summary->reasons;
    hs_outlook outlook;
    hs_engine_use_threads(&ahead->engine, monitor->engine->threads);
    HS_TRY(hs_look_ahead(monitor, ahead, &outlook, reasons, error));
    summary->breach_ahead_s = hs_seconds_or_nan(outlook.breach_at);
    summary->load_shed = summary->load_shed || hs_load_was_shed(ahead->monitor.site);
    if (ahead->monitor.site->ups_load_peak > 1 && !(summary->ups_load_peak > 1)) {
        summary->ups_load_peak = ahead->monitor.site->ups_load_peak;
        hs_notes_add(&summary->warnings, "past the end a UPS would carry %.1f %% of its `ups_rating`",
                     100 * summary->ups_load_peak);
    }
    if (!outlook.known) {
        hs_notes_add(reasons, "What would follow the end is known only up to %s; a longer run looks further.",
                     hs_show_moment(model, outlook.until).text);
    }
    if (!model->scenario->may_end_unsettled) {
        find_unfinished_business(monitor, &ahead->monitor, reasons);
    }
    if (reasons->count == 0) {
        summary->verdict = HS_VERDICT_PASS;
        hs_qualify_pass(monitor, &ahead->monitor, reasons);
    } else if (outlook.known && outlook.breach_at == HS_NEVER) {
        hs_notes_add(reasons, "No requirement would be broken later.");
    }
    return HS_OK;
}

hs_status hs_summarise_verdict(const hs_monitor *monitor, hs_summary *summary, hs_error *error) {
    const hs_engine *engine = monitor->engine;
    summary->limiting_loop = limiting_loop(summary);
    if (!hs_has_requirements(engine->model->require)) {
        summary->verdict = HS_VERDICT_NONE;
        return HS_OK;
    }
    if (hs_requirements_breach(monitor, &summary->reasons) != HS_NEVER) {
        summary->verdict = HS_VERDICT_FAIL;
        return HS_OK;
    }
    summary->verdict = HS_VERDICT_INCONCLUSIVE;
    if (hs_now(engine) < engine->model->duration) {
        hs_notes_add(&summary->reasons, "The run stopped at %s, before its end.",
                     hs_show_moment(engine->model, hs_now(engine)).text);
        return HS_OK;
    }
    hs_run ahead;
    hs_status status = hs_run_create(engine->model, &ahead, error);
    status = status == HS_OK ? judge_the_end(monitor, &ahead, summary, error) : status;
    hs_run_free(&ahead);
    return status;
}
