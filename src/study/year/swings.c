#include "study/year/swings.h"

#include "base/calendar.h"
#include "study/scoped.h"
#include "study/simulate.h"
#include "study/year/hours.h"
#include "study/year/scenario.h"

/* The look past its end goes on through the pauses. */
static const double DURATION_S = 300;

/* The hottest hour, or with a `sign` of -1 the coldest. */
static hs_shown extreme_start(const hs_model *model, double sign) {
    const hs_weather *weather = model->site.weather;
    double best_s = model->site.weather_start_s;
    double best_C = -INFINITY;
    for (size_t hour = 0; (double)hour * HS_HOUR_S < model->scenario->duration_s; hour++) {
        const double time_s = fmod(model->site.weather_start_s + (double)hour * HS_HOUR_S,
                                   (double)weather->count * weather->interval_s);
        const double air_C = sign * hs_weather_at(weather, time_s).dry_bulb_C;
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

static hs_status check_at(const hs_scenario *scenario, const hs_model *model, hs_shown start,
                          const hs_run_control *control, hs_summary *summary, hs_error *error) {

    HS_SCOPED_SCENARIO *copy = NULL;
    HS_SCOPED(hs_summary_free) hs_summary followed = {0};
    HS_SCOPED(hs_summary_free) hs_summary averaged = {0};
    HS_TRY(hs_scenario_copy(scenario, &copy, error));
    HS_TRY(hs_year_ensure_weather(copy, NULL, error));
    hs_year_remove_faults(copy);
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

/* Fans hunt first in cold air. */
hs_status hs_year_check_swings(const hs_scenario *scenario, const hs_model *model,
                               const hs_run_control *control, hs_summary *summary, hs_error *error) {
    if (summary->verdict == HS_VERDICT_PASS && model->job_count + model->controller_count > 0) {
        HS_TRY(check_at(scenario, model, extreme_start(model, 1), control, summary, error));
    }
    return summary->verdict == HS_VERDICT_PASS && model->controller_count > 0
               ? check_at(scenario, model, extreme_start(model, -1), control, summary, error)
               : HS_OK;
}
