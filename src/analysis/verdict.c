/* The verdict, and the reasons for it. */
#include "analysis/outage.h"
#include "analysis/summarise.h"
#include "base/calendar.h"
#include "base/numeric.h"

/* Water this far over the supply's peak is more than the load's ripple. */
static const double SLUG_K = 2;

/* Days into a weather file, the date says more than the time that has passed. */
static hs_shown at_time(const hs_engine *engine, hs_time time) {
    const hs_site *site = &engine->model->site;
    return site->weather != NULL && hs_seconds(time) > HS_DAY_S
               ? hs_date_show(hs_weather_date(site->weather, site->weather_start_s + hs_seconds(time)))
               : hs_show(HS_DURATION, hs_seconds(time), HS_UNITS_SI);
}

static bool rises_too_fast(const hs_require_spec *require, const hs_lookback *rise, const char *what,
                           hs_notes *reasons) {
    const double rate_K_s = rise->rise / require->rise_window_s;
    if (rate_K_s > require->rise_rate_K_s) {
        hs_notes_add(reasons, "%s warmed at %.2f K/min, and %.2f K/min is allowed.", what, 60 * rate_K_s,
                     60 * require->rise_rate_K_s);
    }
    return rate_K_s > require->rise_rate_K_s;
}

static bool loops_fail(const hs_monitor *monitor, hs_notes *reasons) {
    const hs_engine *engine = monitor->engine;
    const hs_require_spec *require = engine->model->require;
    bool broken = false;
    for (size_t i = 0; i < engine->model->loop_count; i++) {
        const hs_loop *loop = &engine->model->loops[i];
        const hs_loop_monitor *seen = &monitor->loops[i];
        if (require->supply_limit && seen->supply.first_over != HS_NEVER) {
            hs_notes_add(reasons, "The supply of %s passed its limit at %s.", hs_group_path(loop->group).text,
                         at_time(engine, seen->supply.first_over).text);
            broken = true;
        }
        if (require->supply_limit && seen->outage.starved_at != HS_NEVER) {
            hs_notes_add(
                reasons,
                "The load of %s was starved of flow: at %s its return passed the limit plus the design rise.",
                hs_group_path(loop->group).text, at_time(engine, seen->outage.starved_at).text);
            broken = true;
        }
        if (!isnan(require->rise_rate_K_s) && !loop->is_plant) {
            broken = rises_too_fast(require, &seen->rise, hs_group_path(loop->group).text, reasons) || broken;
        }
    }
    return broken;
}

static bool pods_fail(const hs_monitor *monitor, hs_notes *reasons) {
    const hs_engine *engine = monitor->engine;
    const hs_require_spec *require = engine->model->require;
    bool broken = false;
    for (size_t i = 0; i < engine->model->circuit_count; i++) {
        const char *name = engine->model->circuits[i].kind->group->name;
        const hs_circuit_monitor *seen = &monitor->circuits[i];
        if (require->rack_limits && seen->over_rack_limit_at != HS_NEVER) {
            hs_notes_add(reasons, "A rack of pods.%s passed its supply or return limit.", name);
            broken = true;
        }
        const hs_gpu_spec *gpu = engine->model->circuits[i].kind->gpu;
        if (require->no_throttle && !gpu->protection && seen->gpu_peak_C > gpu->throttle_C + 1e-6) {
            hs_notes_add(reasons, "A die of pods.%s passed `throttle`, with its protection switched off.",
                         name);
            broken = true;
        }
        if (seen->gpu_peak_C > require->gpu_limit_C + 1e-6) {
            hs_notes_add(reasons, "A die of pods.%s passed the limit on GPU temperature.", name);
            broken = true;
        }
    }
    return broken;
}

static bool fails_at(const hs_engine *engine, bool required, hs_time time, const char *what,
                     hs_notes *reasons) {
    if (required && time != HS_NEVER) {
        hs_notes_add(reasons, "%s at %s.", what, at_time(engine, time).text);
    }
    return required && time != HS_NEVER;
}

bool hs_requirements_broken(const hs_monitor *monitor, hs_notes *reasons) {
    const hs_engine *engine = monitor->engine;
    const hs_require_spec *require = engine->model->require;
    const hs_site_monitor *site = monitor->site;
    bool broken = loops_fail(monitor, reasons);
    broken =
        fails_at(engine, require->no_throttle, site->first_throttle, "GPUs throttled", reasons) || broken;
    broken =
        fails_at(engine, require->no_shutdown, site->first_shutdown, "GPUs shut down", reasons) || broken;
    broken =
        fails_at(engine, require->no_shutdown, site->it_power_lost, "The IT load lost its power", reasons) ||
        broken;
    broken =
        fails_at(engine, require->room_limit, site->room.first_over, "The room passed its limit", reasons) ||
        broken;
    broken = rises_too_fast(require, &site->room_rise, "The room", reasons) || broken;
    return pods_fail(monitor, reasons) || broken;
}

bool hs_has_requirements(const hs_require_spec *require) {
    return require->no_throttle || require->no_shutdown || require->supply_limit || require->room_limit ||
           require->rack_limits || !isnan(require->gpu_limit_C) || !isnan(require->rise_rate_K_s);
}

/* NULL if the loop has come to rest. Pipes and tanks delay, so a flat supply alone does not show that. */
static const char *loop_trouble(const hs_monitor *monitor, size_t index) {
    const hs_engine *engine = monitor->engine;
    const hs_loop_monitor *seen = &monitor->loops[index];
    if (hs_outage_drains_tank(monitor, index)) {
        return "the tank was still draining";
    }
    if (hs_drift_climbs(&seen->drift)) {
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

static void find_unfinished_business(const hs_monitor *monitor, hs_notes *reasons) {
    const hs_engine *engine = monitor->engine;
    const hs_model *model = engine->model;
    if (hs_now(engine) < model->duration) {
        hs_notes_add(reasons, "The run stopped at %s, before its end.", at_time(engine, hs_now(engine)).text);
        return;
    }
    for (size_t i = 0; i < model->loop_count; i++) {
        const char *trouble = loop_trouble(monitor, i);
        if (trouble != NULL) {
            hs_notes_add(reasons, "In %s, %s at the end; run for longer.",
                         hs_group_path(model->loops[i].group).text, trouble);
        }
    }
    for (size_t i = 0; i < model->circuit_count; i++) {
        const hs_circuit_monitor *seen = &monitor->circuits[i];
        if (hs_drift_climbs(&seen->supply_drift) || hs_drift_climbs(&seen->plate_drift)) {
            hs_notes_add(reasons, "Temperatures in pods.%s were still climbing at the end; run for longer.",
                         model->circuits[i].kind->group->name);
        }
    }
    if (hs_drift_climbs(&monitor->site->room_drift)) {
        hs_notes_add(reasons, "The room was still warming at the end; run for longer.");
    }
    for (const hs_power *power = engine->state.sources; power < engine->state.sources + model->source_count;
         power++) {
        if (hs_power_is_on_battery(power)) {
            hs_notes_add(reasons, "The UPS was still draining at the end; run for longer.");
        }
    }
}

static double first_breach_s(const hs_loop_summary *loop) {
    return fmin(loop->first_over_limit_s, loop->first_starved_s);
}

/* Less heat helps every limit, so a limit that held while load was being shed says little about the plant. */
static void note_shed_load(const hs_monitor *monitor, hs_summary *summary) {
    const hs_require_spec *require = monitor->engine->model->require;
    bool plant_fell_short = false;
    bool limit_passed = !isnan(summary->room_first_over_limit_s);
    for (size_t i = 0; i < summary->loop_count; i++) {
        const hs_loop_summary *loop = &summary->loops[i];
        plant_fell_short =
            plant_fell_short || !isnan(loop->cooling_lost_s) || monitor->loops[i].outage.stalled;
        limit_passed = limit_passed || !isnan(first_breach_s(loop));
    }
    const char *how = summary->gpus_throttled > 0 ? "GPUs throttled" : NULL;
    how = monitor->site->load_was_capped && how == NULL ? "a policy cut the load" : how;
    how = summary->gpus_shut_down > 0 ? "GPUs shut down" : how;
    how = !isnan(summary->first_power_loss_s) ? "the IT load lost its power" : how;
    if (how != NULL && !limit_passed &&
        ((require->supply_limit && plant_fell_short) || require->room_limit)) {
        hs_notes_add(&summary->reasons, "The limits held only with less heat to carry, because %s.", how);
    }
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

void hs_summarise_verdict(const hs_monitor *monitor, hs_summary *summary) {
    summary->limiting_loop = limiting_loop(summary);
    if (!hs_has_requirements(monitor->engine->model->require)) {
        summary->verdict = HS_VERDICT_NONE;
        return;
    }
    if (hs_requirements_broken(monitor, &summary->reasons)) {
        summary->verdict = HS_VERDICT_FAIL;
    } else {
        find_unfinished_business(monitor, &summary->reasons);
        summary->verdict = summary->reasons.count > 0 ? HS_VERDICT_INCONCLUSIVE : HS_VERDICT_PASS;
    }
    note_shed_load(monitor, summary);
}
