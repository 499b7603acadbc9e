#include "study/year/scenario.h"

#include "base/calendar.h"
#include "base/numeric.h"
#include "schema/year.h"
#include "study/scoped.h"

static const char DEFAULT_WEATHER[] = "greensboro";
static const double LOOSEST_TOLERANCE_K = 0.5;
static const double CHILLED_TOLERANCE_K = 0.2;
static const double TIGHTEST_TOLERANCE_K = 0.05;

hs_status hs_year_ensure_weather(hs_scenario *scenario, hs_notes *warnings, hs_error *error) {
    const hs_group *site = hs_group_child(scenario->spec->root, "site");
    if (site != NULL && hs_group_has(site, "weather")) {
        return HS_OK;
    }
    hs_notes_add(warnings, "no weather was given, so the typical year of Greensboro, North Carolina is used");
    return hs_scenario_override(scenario, "site.weather", DEFAULT_WEATHER, HS_YEAR_ORIGIN, error);
}

void hs_year_remove_faults(hs_scenario *scenario) {
    hs_group *root = scenario->spec->root;
    ((hs_scenario_spec *)root->values)->may_end_unsettled = true;
    for (hs_group *event = hs_group_child(root, "events"), *next = NULL; event != NULL; event = next) {
        const hs_verb verb = ((const hs_event_spec *)event->values)->verb;
        next = hs_group_sibling(event);
        if (verb != HS_DO_SET && verb != HS_DO_FOLLOW) {
            hs_group_remove(event);
        }
    }
}

/* A typical year's first reading is at 01:00. Starting an hour before it makes an event's `at` a time of day.
 */
static double usual_start_s(const hs_weather *weather) {
    const double past_midnight_s = fmod(weather->first_in_year_s, HS_DAY_S);
    return weather->whole_year && weather->first_year == 0 && past_midnight_s > 0
               ? (double)weather->count * weather->interval_s - past_midnight_s
               : 0;
}

/* Each reading stands for one interval, unless the last only closes a record of whole days. */
static double record_length_s(const hs_weather *weather) {
    const double last_s = (double)(weather->count - 1) * weather->interval_s;
    return !weather->whole_year && fmod(last_s, HS_DAY_S) == 0 ? last_s : last_s + weather->interval_s;
}

static hs_status set_span(hs_scenario *scenario, const hs_group *year, const hs_weather *weather,
                          hs_error *error) {
    const hs_year_spec *spec = year->values;
    double start_s = usual_start_s(weather);
    if (spec->start != NULL && hs_weather_find(weather, spec->start, &start_s, error) != HS_OK) {
        return hs_error_prefix(error, "%s: ", hs_group_where(year, "start").text);
    }
    const double covered_s =
        hs_max(record_length_s(weather) - (weather->whole_year ? 0 : start_s), HS_HOUR_S);
    HS_TRY(hs_scenario_override(scenario, "site.start", hs_show_exactly(HS_DURATION, start_s).text,
                                HS_YEAR_ORIGIN, error));
    return hs_edit_path(scenario, "duration", isnan(spec->duration_s) ? covered_s : spec->duration_s,
                        HS_YEAR_ORIGIN, error);
}

/* Staging sees the air a step late. It must not miss a peak that would call a chiller, nor let through warmth
 * that breaks a limit. */
static double usual_tolerance_K(const hs_model *model) {
    double tolerance_K = LOOSEST_TOLERANCE_K;
    for (const hs_loop *loop = model->loops; loop < model->loops + model->loop_count; loop++) {
        const double warmest_C = loop->reset != NULL ? loop->reset->highest_C : loop->spec->supply_C;
        tolerance_K = loop->chiller_count > 0 ? hs_min(tolerance_K, CHILLED_TOLERANCE_K) : tolerance_K;
        if (loop->chiller_count > 0 && loop->spec->limit_C > warmest_C) {
            tolerance_K = hs_min(tolerance_K, (loop->spec->limit_C - warmest_C) / 2);
        }
    }
    return hs_max(tolerance_K, TIGHTEST_TOLERANCE_K);
}

static hs_status set_solver(hs_scenario *scenario, const hs_year_spec *spec, double usual_K,
                            hs_error *error) {
    const double tolerance_K = isnan(spec->tolerance_K) ? usual_K : spec->tolerance_K;
    HS_TRY(hs_edit_path(scenario, "solver.average_swings", true, HS_YEAR_ORIGIN, error));
    HS_TRY(hs_edit_path(scenario, "solver.settle_controllers", true, HS_YEAR_ORIGIN, error));
    HS_TRY(hs_edit_path(scenario, "output.interval", HS_HOUR_S, HS_YEAR_ORIGIN, error));
    HS_TRY(hs_edit_path(scenario, "solver.max_step", spec->max_step_s, HS_YEAR_ORIGIN, error));
    return hs_edit_path(scenario, "solver.tolerance", tolerance_K, HS_YEAR_ORIGIN, error);
}

hs_status hs_year_adapt(hs_scenario *scenario, hs_notes *warnings, hs_error *error) {
    HS_TRY(hs_year_ensure_weather(scenario, warnings, error));
    HS_TRY(hs_scenario_override(scenario, "site.start", "first", HS_YEAR_ORIGIN, error));
    hs_setting in_year;
    HS_TRY(hs_spec_find(scenario->spec, "year.duration", true, HS_YEAR_ORIGIN, &in_year, error));

    /* Compiling reads the weather, and refuses a mistake in the faults before they go. */
    HS_SCOPED_MODEL *model = NULL;
    HS_TRY(hs_scenario_compile(scenario, &model, error));
    HS_TRY(set_span(scenario, in_year.group, model->site.weather, error));
    hs_year_remove_faults(scenario);
    return set_solver(scenario, in_year.group->values, usual_tolerance_K(model), error);
}
