#include "study/year/swings.h"

#include "base/calendar.h"
#include "study/scoped.h"
#include "study/simulate.h"
#include "study/year/hours.h"
#include "study/year/scenario.h"

/* The look past its end goes on through the pauses. */
static const double DURATION_S = 300;

enum { MOST_LATE_SCHEDULES = 8 };

typedef enum { HOTTEST, MOST_HUMID, COLDEST } extreme;

static hs_shown extreme_start(const hs_model *model, extreme wanted) {
    const hs_weather *weather = model->site.weather;
    double best_s = model->site.weather_start_s;
    double best_C = -INFINITY;
    for (size_t hour = 0; (double)hour * HS_HOUR_S < model->scenario->duration_s; hour++) {
        const double time_s = fmod(model->site.weather_start_s + (double)hour * HS_HOUR_S,
                                   (double)weather->count * weather->interval_s);
        const hs_air air = hs_weather_at(weather, time_s);
        const double air_C = (const double[]){air.dry_bulb_C, air.wet_bulb_C, -air.dry_bulb_C}[wanted];
        best_s = air_C > best_C ? time_s : best_s;
        best_C = fmax(best_C, air_C);
    }
    return hs_start_text(weather, best_s);
}

static hs_status run(hs_scenario *scenario, bool averaged, const hs_run_control *control, hs_summary *summary,
                     hs_error *error) {
    HS_TRY(hs_edit_path(scenario, "solver.average_swings", averaged, HS_YEAR_ORIGIN, error));
    HS_TRY(hs_edit_path(scenario, "solver.settle_controllers", averaged, HS_YEAR_ORIGIN, error));
    return hs_simulate_scenario(scenario, &(hs_stepping){.depth = HS_SUMMARY_PLAIN, .stop_at_failure = true},
                                control, summary, error);
}

/* Until each setting that follows a schedule has begun to. */
static double duration_s(const hs_model *model) {
    double latest_s = 0;
    for (size_t i = 0; i < model->event_count; i++) {
        latest_s =
            model->events[i].spec->at_s < HS_DAY_S ? fmax(latest_s, model->events[i].spec->at_s) : latest_s;
    }
    return latest_s + DURATION_S;
}

/* `early` is an event of the model to bring forward to the start, or HS_NONE. */
static hs_status check_at(const hs_scenario *scenario, const hs_model *model, hs_shown start, size_t early,
                          const hs_run_control *control, hs_summary *summary, hs_error *error) {

    HS_SCOPED_SCENARIO *copy = NULL;
    HS_SCOPED(hs_summary_free) hs_summary followed = {0};
    HS_SCOPED(hs_summary_free) hs_summary averaged = {0};
    HS_TRY(hs_scenario_copy(scenario, &copy, error));
    HS_TRY(hs_year_ensure_weather(copy, NULL, error));
    hs_year_remove_faults(copy);
    size_t index = 0;
    HS_EACH_CHILD (event, copy->spec->root, "events") {
        HS_TRY(index++ == early
                   ? hs_edit_number(event, "at", duration_s(model) - DURATION_S, HS_YEAR_ORIGIN, error)
                   : HS_OK);
    }
    HS_TRY(hs_scenario_override(copy, "site.start", start.text, HS_YEAR_ORIGIN, error));
    HS_TRY(hs_edit_path(copy, "duration", duration_s(model), HS_YEAR_ORIGIN, error));
    HS_TRY(run(copy, false, HS_INNER_CONTROL(control), &followed, error));
    if (!hs_summary_foresees_failure(&followed)) {
        hs_notes_add_all(&summary->reasons, &followed.reasons);
        return HS_OK;
    }
    /* A plant may ride through its hottest hour on a tank, and not bear that air for good. */
    HS_TRY(run(copy, true, HS_INNER_CONTROL(control), &averaged, error));
    if (!hs_summary_foresees_failure(&averaged)) {
        summary->verdict = HS_VERDICT_INCONCLUSIVE;
        hs_notes_free(&summary->reasons);
        hs_notes_add(&summary->reasons,
                     "The limits hold only while swings, pauses and controllers are averaged. In a run from "
                     "%s that follows them:",
                     start.text);
        hs_notes_add_all(&summary->reasons, &followed.reasons);
    }
    return HS_OK;
}

static bool evaporates(const hs_model *model) {
    bool found = false;
    for (const hs_stage *stage = model->stages; stage < model->stages + model->stage_count; stage++) {
        found = found || (stage->rejection != NULL && (stage->rejection->sink == HS_TO_WET_AIR ||
                                                       hs_group_number(stage->group, "adiabatic", 0) > 0));
    }
    return found;
}

/* As the year begins, and then with each schedule that begins later. */
static hs_status check_schedules(const hs_scenario *scenario, const hs_model *model, hs_shown start,
                                 const hs_run_control *control, hs_summary *summary, hs_error *error) {
    HS_TRY(check_at(scenario, model, start, HS_NONE, control, summary, error));
    size_t late = 0;
    for (size_t i = 0; summary->verdict == HS_VERDICT_PASS && i < model->event_count; i++) {
        const double at_s = model->events[i].spec->at_s;
        if (at_s >= HS_DAY_S && at_s < model->scenario->duration_s && late++ < MOST_LATE_SCHEDULES) {
            HS_TRY(check_at(scenario, model, start, i, control, summary, error));
        }
    }
    if (summary->verdict == HS_VERDICT_PASS && late > MOST_LATE_SCHEDULES) {
        hs_notes_add(&summary->reasons,
                     "Of the %zu changes of a setting after the first day, only %d were checked with the "
                     "jobs' real swings.",
                     late, MOST_LATE_SCHEDULES);
    }
    return HS_OK;
}

/* Fans hunt first in cold air. */
hs_status hs_year_check_swings(const hs_scenario *scenario, const hs_model *model,
                               const hs_run_control *control, hs_summary *summary, hs_error *error) {
    const bool swings = model->job_count + model->controller_count > 0;
    const bool matters[] = {[HOTTEST] = swings,
                            [MOST_HUMID] = swings && evaporates(model),
                            [COLDEST] = model->controller_count > 0};
    for (extreme each = HOTTEST; each <= COLDEST && summary->verdict == HS_VERDICT_PASS; each++) {
        HS_TRY(matters[each]
                   ? check_schedules(scenario, model, extreme_start(model, each), control, summary, error)
                   : HS_OK);
    }
    return HS_OK;
}
