#include "study/year/year.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "io/json/json.h"
#include "io/result/run_file.h"
#include "study/scoped.h"
#include "study/year/json.h"
#include "study/year/scenario.h"

/* A double that each of some structs holds. */
typedef struct {
    const char *name;
    const char *units;
    const char *long_name;
    size_t offset;
} column;

static hs_array *add_list(hs_array_file *file, const char *dimension, const char *name, hs_storage storage,
                          const char *long_name) {
    return hs_array_add(file, &(hs_array_spec){name, NULL, long_name, storage, {dimension}});
}

static hs_array *add_column(hs_array_file *file, const char *dimension, const column *one) {
    return hs_array_add(
        file, &(hs_array_spec){one->name, one->units, one->long_name, HS_STORE_DOUBLE, {dimension}});
}

static const double *value_in(const void *item, const column *one) {
    return (const void *)((const char *)item + one->offset);
}

static void add_hours(hs_array_file *file, const hs_year *year) {
    const hs_year_hours *hours = &year->hours;
    hs_array_file_add_dimension(file, "time", hours->count);
    hs_array_append(add_column(file, "time", &(column){"time", "s", "Simulation time", 0}), hours->time_s,
                    hours->count);
    hs_array *months =
        add_list(file, "time", "time_month", HS_STORE_INTEGER, "Month of the hour that ends here");
    for (size_t row = 0; row < hours->count; row++) {
        hs_array_append(months, &(double){hs_year_date(year, hours->time_s[row > 0 ? row - 1 : 0]).month}, 1);
    }
    hs_run_file_add_names(file, hs_simulation_model(year->simulation), HS_OF_LOOP,
                          "Facility loop or shared plant");
    for (hs_signal_id id = 0; id < HS_SIGNAL_COUNT; id++) {
        if (hours->values[id] != NULL) {
            hs_array_append(hs_run_file_add_signal(file, &hs_signals[id]), hours->values[id], hours->count);
        }
    }
}

static void add_months(hs_array_file *file, const hs_year *year) {
    static const column columns[] = {
        {"month_length", "s", "Time simulated in the month", offsetof(hs_year_month, length_s)},
        {"month_pue", "1", "Facility energy over IT energy", offsetof(hs_year_month, pue)},
        {"month_peak_demand", "W", "Mean facility power in the highest hour",
         offsetof(hs_year_month, peak_demand_W)},
        {"month_water", "m3", "Water used by evaporation and blowdown", offsetof(hs_year_month, water_m3)},
        {"month_cost", "1", "Cost, in the tariff's currency", offsetof(hs_year_month, cost)}};
    static const double missing = NAN;
    hs_array_file_add_dimension(file, "month", HS_MONTHS);
    hs_array *numbers = add_list(file, "month", "month", HS_STORE_INTEGER, "Month of the year");
    hs_array_file_add_dimension(file, "end_use", HS_END_USES);
    hs_array *uses = add_list(file, "end_use", "end_use", HS_STORE_TEXT, "End use of electricity");
    for (hs_end_use use = 0; use < HS_END_USES; use++) {
        hs_array_append_text(uses, hs_end_use_name(use));
    }
    hs_array *energy = hs_array_add(
        file,
        &(hs_array_spec){"month_energy", "J", "Energy by end use", HS_STORE_DOUBLE, {"month", "end_use"}});
    for (size_t i = 0; i < HS_MONTHS; i++) {
        double row_J[HS_END_USES];
        for (hs_end_use use = 0; use < HS_END_USES; use++) {
            row_J[use] = year->months[i].length_s > 0 ? year->months[i].energy_J[use] : missing;
        }
        hs_array_append(numbers, &(double){(double)i + 1}, 1);
        hs_array_append(energy, row_J, 1);
    }
    for (const column *one = columns; one < columns + HS_COUNT_OF(columns); one++) {
        hs_array *array = add_column(file, "month", one);
        for (const hs_year_month *month = year->months; month < year->months + HS_MONTHS; month++) {
            hs_array_append(array, month->length_s > 0 ? value_in(month, one) : &missing, 1);
        }
    }
}

static void add_rides(hs_array_file *file, const hs_year *year, const hs_rides *rides) {
    static const column columns[] = {
        {"start", "s", "Start of the run, from the weather's first reading", offsetof(hs_ride, start_s)},
        {"start_dry_bulb", "degC", "Outdoor dry-bulb at the start", offsetof(hs_ride, air.dry_bulb_C)},
        {"start_wet_bulb", "degC", "Outdoor wet-bulb at the start", offsetof(hs_ride, air.wet_bulb_C)},
        {"start_margin_time", "s", "Least time to spare of any loop", offsetof(hs_ride, margin_s)},
        {"start_margin_unlimited", "1", "1 if that time is unlimited", offsetof(hs_ride, margin_unlimited)},
        {"start_margin_temperature", "K", "Least margin of any loop to its limit",
         offsetof(hs_ride, margin_K)},
        {"start_tank_charge_min", "1", "Lowest charge of any tank", offsetof(hs_ride, tank_charge_min)},
        {"start_gpu_margin", "K", "Least margin of a die to throttling", offsetof(hs_ride, gpu_margin_K)}};
    const hs_ride *end = rides->rides + rides->count;
    hs_array_file_add_dimension(file, "start", rides->count);
    for (const column *one = columns; one < columns + HS_COUNT_OF(columns); one++) {
        hs_array *array = add_column(file, "start", one);
        for (const hs_ride *ride = rides->rides; ride < end; ride++) {
            hs_array_append(array, value_in(ride, one), 1);
        }
    }
    hs_array *dates =
        add_list(file, "start", "start_date", HS_STORE_TEXT, "The start, as site.start takes it");
    hs_array *verdicts = add_list(file, "start", "start_verdict", HS_STORE_TEXT, "Verdict of the run");
    hs_array *loops =
        add_list(file, "start", "start_limiting_loop", HS_STORE_TEXT, "The loop with the least margin");
    for (const hs_ride *ride = rides->rides; ride < end; ride++) {
        hs_array_append_text(dates, ride->start.text);
        hs_array_append_text(verdicts, hs_verdict_name(ride->verdict));
        hs_array_append_text(loops, ride->loop != HS_NONE ? year->summary.loops[ride->loop].name : NULL);
    }
}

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
    outcome->unmet = hs_verdict_is_unmet(summary->verdict) || hs_verdict_is_unmet(worst);
    hs_notes_add_all(&outcome->warnings, &summary->warnings);
    hs_notes_add_all(&outcome->warnings, &result->levers.warnings);
    if (file != NULL) {
        if (!summary->complete) {
            hs_outcome_spare_earlier(outcome, file);
        }
        add_hours(file, &result->year);
        add_months(file, &result->year);
        if (rides->count > 0) {
            add_rides(file, &result->year, rides);
        }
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

hs_status hs_study_year(const hs_scenario *scenario, const hs_year_options *options,
                        const hs_run_control *control, hs_year_result *result, hs_error *error) {
    *result = (hs_year_result){0};
    if (options->worst_hour && names_starts(&options->rides)) {
        return HS_REFUSE(error, "--worst-hour chooses its own hours; give it without --every and --at");
    }
    hs_outcome *outcome = &result->outcome;
    hs_year *year = &result->year;
    HS_SCOPED_SCENARIO *copy = NULL;
    HS_TRY(hs_outcome_begin(outcome, scenario, &options->output, error));
    HS_TRY(hs_scenario_copy(scenario, &copy, error));
    HS_TRY(hs_year_ensure_weather(copy, &outcome->warnings, error));
    hs_begin_phase(control, (hs_phase){.name = "Year"});
    HS_TRY(hs_year_run(copy, control, year, error));
    hs_array_file *file = NULL;
    const hs_provenance provenance =
        hs_provenance_of(scenario, hs_simulation_model(year->simulation), &options->output);
    HS_TRY(hs_outcome_check_report(outcome, &provenance, error));
    HS_TRY(outcome->path != NULL ? hs_result_file_begin(outcome->path, "year", &provenance, &file, error)
                                 : HS_OK);
    const hs_status status =
        year->summary.complete ? study_further(copy, options, control, result, error) : HS_OK;
    if (status == HS_FAILED && hs_is_interrupted(control)) {
        hs_year_cut_short(year);
    } else if (status != HS_OK) {
        hs_array_file_abandon(file);
        return status;
    }
    return conclude(result, file, error);
}

void hs_year_result_free(hs_year_result *result) {
    hs_outcome_free(&result->outcome);
    free(result->rides.rides);
    hs_levers_free(&result->levers);
    hs_year_free(&result->year);
}
