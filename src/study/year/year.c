#include "study/year/year.h"

#include "io/json/json.h"
#include "study/year/file.h"
#include "study/year/json.h"
#include "study/year/scenario.h"

static bool names_starts(const hs_ride_plan *plan) {
    return plan->every_s != 0 || (plan->starts != NULL && plan->starts[0] != NULL);
}

static hs_status study_further(const hs_scenario *scenario, const hs_year_options *options,
                               const hs_run_control *control, hs_year_result *result, hs_error *error) {
    if (options->worst_hour || names_starts(&options->rides)) {
        if (hs_group_count(scenario->spec->root, "events") == 0) {
            hs_notes_add(&result->outcome.warnings,
                         "the scenario has no events, so there is nothing to ride through");
        }
        hs_begin_phase(control, (hs_phase){.name = "Ride-through"});
        HS_TRY(hs_year_ride(scenario, &options->rides, control, &result->rides, error));
    }
    if (options->levers) {
        hs_begin_phase(control, (hs_phase){.name = "Levers"});
        HS_TRY(hs_levers_rank(scenario, &result->year, options->units, control, &result->levers, error));
        result->ranked = true;
    }
    return HS_OK;
}

/* `file` may be NULL. */
static hs_status conclude(hs_year_result *result, hs_array_file *file, hs_error *error) {
    hs_outcome *outcome = &result->outcome;
    const hs_summary *summary = &result->year.summary;
    const hs_rides *rides = &result->rides;
    const hs_verdict worst = rides->count > 0 ? rides->rides[rides->worst].verdict : HS_VERDICT_NONE;
    outcome->unmet =
        summary->verdict == HS_VERDICT_FAIL || worst == HS_VERDICT_FAIL || worst == HS_VERDICT_INCONCLUSIVE;
    hs_notes_add_all(&outcome->warnings, &summary->warnings);
    hs_notes_add_all(&outcome->warnings, &result->levers.warnings);
    if (file != NULL) {
        if (!summary->complete) {
            hs_outcome_spare_earlier(outcome, file);
        }
        hs_year_file_fill(file, &result->year, rides);
    }
    json_t *json = hs_year_json(&result->year);
    hs_json_set(json, "levers", result->ranked ? hs_levers_json(&result->levers) : json_null());
    hs_json_set(json, "ride_through", rides->count > 0 ? hs_rides_json(rides, &result->year) : json_null());
    hs_json_set(json, "warnings", hs_json_notes(&outcome->warnings));
    HS_TRY(hs_outcome_commit(outcome, file, json, summary->complete, error));
    if (summary->complete) {
        return HS_OK;
    }
    return outcome->path == NULL
               ? HS_FAIL(error, "interrupted")
               : HS_FAIL(error, "interrupted; %s holds the work so far, marked as partial", outcome->path);
}

static hs_status study(hs_scenario *scenario, const hs_year_options *options, const hs_run_control *control,
                       hs_year_result *result, hs_error *error) {
    hs_outcome *outcome = &result->outcome;
    hs_year *year = &result->year;
    HS_TRY(hs_year_ensure_weather(scenario, &outcome->warnings, error));
    hs_begin_phase(control, (hs_phase){.name = "Year"});
    HS_TRY(hs_year_run(scenario, control, year, error));
    hs_array_file *file = NULL;
    const hs_provenance provenance =
        hs_provenance_of(scenario, hs_simulation_model(year->simulation), &options->output);
    HS_TRY(hs_outcome_check_report(outcome, &provenance, error));
    HS_TRY(outcome->path != NULL ? hs_result_file_begin(outcome->path, "year", &provenance, &file, error)
                                 : HS_OK);
    const hs_status status =
        year->summary.complete ? study_further(scenario, options, control, result, error) : HS_OK;
    if (status == HS_FAILED && hs_is_interrupted(control)) {
        year->summary.complete = false;
    } else if (status != HS_OK) {
        hs_array_file_abandon(file);
        return status;
    }
    return conclude(result, file, error);
}

hs_status hs_study_year(const hs_scenario *scenario, const hs_year_options *options,
                        const hs_run_control *control, hs_year_result *result, hs_error *error) {
    *result = (hs_year_result){0};
    if (options->worst_hour && names_starts(&options->rides)) {
        return HS_REFUSE(error, "--worst-hour chooses its own hours; give it without --every and --at");
    }
    hs_scenario *copy = NULL;
    HS_TRY(hs_outcome_begin(&result->outcome, scenario, &options->output, error));
    HS_TRY(hs_scenario_copy(scenario, &copy, error));
    const hs_status status = study(copy, options, control, result, error);
    hs_scenario_free(copy);
    return status;
}

void hs_year_result_free(hs_year_result *result) {
    hs_outcome_free(&result->outcome);
    hs_rides_free(&result->rides);
    hs_levers_free(&result->levers);
    hs_year_free(&result->year);
}
