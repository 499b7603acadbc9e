#include "study/risk/risk.h"

#include <string.h>

#include "base/numeric.h"
#include "io/json/json.h"
#include "study/risk/cost.h"
#include "study/scoped.h"
#include "study/year/energy.h"

/* The study draws these itself. */
static const char *const CHANCES[] = {"start_failure", "restart_failure", "generator_failure", "crash_every"};

static hs_status prepare(const hs_scenario *scenario, hs_risk_result *result, hs_error *error) {
    hs_setting setting;
    HS_TRY(hs_scenario_compile(scenario, &result->given, error));
    HS_TRY(hs_scenario_copy(scenario, &result->base, error));
    hs_scenario *base = result->base;
    HS_TRY(hs_spec_find(base->spec, "risk.rates", true, HS_RISK_ORIGIN, &setting, error));
    hs_edit_remove_all(base, "events");
    hs_edit_remove_all(base, "sweep");
    for (hs_group *group = base->spec->root; group != NULL; group = hs_group_walk(group)) {
        for (size_t i = 0; i < HS_COUNT_OF(CHANCES); i++) {
            const hs_parameter *parameter = hs_section_parameter(group->section, CHANCES[i]);
            if (parameter != NULL) {
                hs_setting_reset((hs_setting){group, parameter});
            }
        }
    }
    HS_TRY(hs_scenario_remove_scatter(base, error));
    return hs_scenario_compile(base, &result->model, error);
}

static void warn_of_jobs(const hs_model *model, hs_notes *warnings) {
    if (model->job_count == 0 && model->physical[HS_OF_GPU] > 0) {
        hs_notes_add(warnings,
                     "there are no `jobs`, so only the hours for which GPUs are shut down count as lost");
    }
    for (size_t i = 0; i < model->job_count; i++) {
        const hs_job_spec *spec = model->jobs[i].plan.spec;
        const char *name = model->jobs[i].group->name;
        if (spec->kind == HS_TRAINING && isnan(spec->checkpoint.every_s)) {
            hs_notes_add(warnings,
                         "jobs.%s has no `checkpoint_every`, so a crash is taken to cost it no earlier work",
                         name);
        }
        if (spec->start_s > 0 || !isnan(spec->length_s)) {
            hs_notes_add(warnings,
                         "jobs.%s does not run all the time, and every event falls near the start of the "
                         "run; leave out its `start` and `length`",
                         name);
        }
    }
}

static bool has_scatter(const hs_model *model) {
    bool found = false;
    for (const hs_group *group = model->spec->root; group != NULL; group = hs_group_walk(group)) {
        found = found || hs_group_number(group, "scatter", 0) > 0;
    }
    return found;
}

static void warn(const hs_risk_result *result, hs_notes *warnings) {
    const hs_strata *strata = &result->strata;
    hs_notes_add_all(warnings, &result->model->warnings);
    warn_of_jobs(result->model, warnings);
    if (result->model->site.weather == NULL && result->model->loop_count > 0) {
        hs_notes_add(warnings, "there is no `site.weather`, so every event falls on the design day");
    }
    if (has_scatter(result->given)) {
        hs_notes_add(warnings, "`scatter` is left out, so the hottest GPUs would throttle a little sooner");
    }
    if (strata->harm_without_faults) {
        hs_notes_add(warnings, "in its hardest weather the plant loses work or breaks a requirement with no "
                               "fault at all. That is not counted here; see `heatsoak year`");
    }
    if (strata->unrecovered > 0) {
        hs_notes_add(warnings,
                     "in %zu of the runs, as when %s, the plant had not recovered a day after the last "
                     "repair; later losses are not counted",
                     strata->unrecovered, strata->unrecovered_from);
    }
    if (!strata->precise) {
        hs_notes_add(warnings, "`risk.precision` was not reached in %zu runs; raise `risk.most_runs`",
                     strata->runs);
    }
}

static hs_status price_energy(const hs_risk_result *result, const hs_run_control *control, double *cost,
                              hs_error *error) {
    const hs_group *year = hs_group_child(result->base->spec->root, "year");
    *cost = NAN;
    if (year == NULL || hs_group_child(year, "tariff") == NULL) {
        return HS_OK;
    }
    HS_SCOPED(hs_year_free) hs_year energy;
    hs_begin_phase(control, (hs_phase){.name = "Year"});
    HS_TRY(hs_year_run(result->base, control, &energy, error));
    *cost = energy.cost * HS_YEAR_S / energy.summary.simulated_s;
    return hs_check_interrupt(control, error);
}

static hs_risk_figures sum_up(const hs_risk_result *result, double energy_cost) {
    const hs_model *model = result->model;
    const hs_strata *strata = &result->strata;
    const bool has_gpus = model->physical[HS_OF_GPU] > 0;
    bool priced = false;
    for (size_t i = 0; i < model->job_count; i++) {
        priced = priced || !isnan(model->jobs[i].plan.spec->price);
    }
    const bool applies[HS_FIRST_REQUIREMENT] = {has_gpus, priced, has_gpus, has_gpus,
                                                hs_has_requirements(model->require)};
    hs_risk_figures figures = {.left_out_rate =
                                   hs_strata_untried_rate(strata) + hs_strata_triples_rate(strata),
                               .capital = hs_capital(model),
                               .energy_per_year = energy_cost,
                               .runs = strata->runs,
                               .precise = strata->precise};
    for (size_t i = 0; i < HS_FIRST_REQUIREMENT; i++) {
        const hs_estimate estimate = hs_strata_estimate(strata, i);
        figures.of[i] = applies[i] ? hs_max(estimate.mean, 0) : NAN;
        figures.margin[i] = applies[i] ? hs_estimate_margin(estimate) : NAN;
    }
    figures.left_out_gpu_hours = has_gpus ? figures.left_out_rate * strata->worst_gpu_hours : NAN;
    figures.capital_per_year =
        figures.capital * hs_annuity(hs_group_child(model->spec->root, "risk")->values);
    figures.total_per_year =
        isnan(figures.capital) && isnan(energy_cost) && !priced
            ? NAN
            : fmax(figures.capital_per_year, 0) + fmax(energy_cost, 0) + fmax(figures.of[HS_MONEY], 0);
    return figures;
}

/* A list of the answer becomes a dimension, with an array for each of its keys that is a number or a text. */
static void add_list(hs_array_file *file, const char *dimension, json_t *list) {
    const char *key = NULL;
    const json_t *first = NULL;
    hs_array_file_add_dimension(file, dimension, json_array_size(list));
    json_object_foreach (json_array_get(list, 0), key, first) {
        hs_path name;
        hs_text text = hs_text_in(name.text, sizeof name.text);
        hs_text_add(&text, strcmp(key, dimension) == 0 ? "%s" : "%s_%s", dimension, key);
        if (!json_is_string(first) && !json_is_number(first)) {
            continue;
        }
        hs_array *array =
            hs_array_add(file, &(hs_array_spec){name.text,
                                                json_is_string(first) ? NULL : "1",
                                                key,
                                                json_is_string(first) ? HS_STORE_TEXT : HS_STORE_DOUBLE,
                                                {dimension}});
        for (size_t i = 0; i < json_array_size(list); i++) {
            const json_t *value = json_object_get(json_array_get(list, i), key);
            if (json_is_string(first)) {
                hs_array_append_text(array, json_string_value(value));
            } else {
                hs_array_append(array, &(double){json_number_value(value)}, 1);
            }
        }
    }
}

static hs_status conclude(const hs_scenario *scenario, const hs_risk_options *options, double energy_cost,
                          hs_risk_result *result, hs_error *error) {
    hs_outcome *outcome = &result->outcome;
    const hs_provenance provenance = hs_provenance_of(scenario, result->given, &options->output);
    const hs_risk_figures figures = sum_up(result, energy_cost);
    hs_array_file *file = NULL;
    HS_TRY(outcome->path != NULL ? hs_result_file_begin(outcome->path, "risk", &provenance, &file, error)
                                 : HS_OK);
    json_t *json = hs_risk_json(&figures, &result->strata, &result->causes);
    for (size_t i = 0; file != NULL && i < 2; i++) {
        json_t *list = json_object_get(json, i == 0 ? "causes" : "exceedance");
        if (json_array_size(list) > 0) {
            add_list(file, i == 0 ? "cause" : "exceedance", list);
        }
    }
    return hs_outcome_commit(outcome, file, json, true, error);
}

hs_status hs_study_risk(const hs_scenario *scenario, const hs_risk_options *options,
                        const hs_run_control *control, hs_risk_result *result, hs_error *error) {
    *result = (hs_risk_result){0};
    double energy_cost = NAN;
    HS_TRY(hs_outcome_begin(&result->outcome, scenario, &options->output, error));
    HS_TRY(prepare(scenario, result, error));
    const hs_provenance provenance = hs_provenance_of(scenario, result->given, &options->output);
    HS_TRY(hs_outcome_check_report(&result->outcome, &provenance, error));
    result->strata = (hs_strata){.given = result->given, .base = result->base, .model = result->model};
    hs_begin_phase(control, (hs_phase){.name = "Incidents"});
    HS_TRY(hs_strata_sample(&result->strata, control, error));
    HS_TRY(hs_causes_rank(&result->strata, &result->causes, error));
    HS_TRY(price_energy(result, control, &energy_cost, error));
    warn(result, &result->outcome.warnings);
    return conclude(scenario, options, energy_cost, result, error);
}

void hs_risk_result_free(hs_risk_result *result) {
    hs_outcome_free(&result->outcome);
    hs_strata_free(&result->strata);
    hs_model_free(result->model);
    hs_model_free(result->given);
    hs_scenario_free(result->base);
}

hs_status hs_risk_example(const hs_risk_result *result, size_t rank, hs_scenario **scenario,
                          hs_error *error) {
    if (rank < 1 || rank > result->causes.count) {
        return HS_REFUSE(error, "there is no cause %zu; %zu were found to do harm", rank,
                         result->causes.count);
    }
    const hs_risk_cause *cause = &result->causes.items[rank - 1];
    const double end_s = ceil(cause->example->example_end_s);
    HS_TRY(hs_incident_write(result->base, &cause->example->example, end_s, scenario, error));
    HS_TRY(hs_edit_text((*scenario)->spec->root, "title", cause->words, HS_RISK_ORIGIN, error));
    const double interval_s =
        hs_group_number(hs_group_child(result->model->spec->root, "output"), "interval", 1);
    return hs_edit_path(*scenario, "output.interval", hs_max(interval_s, ceil(end_s / 1e4)), HS_RISK_ORIGIN,
                        error);
}
