#include "study/size/size.h"

#include "study/scoped.h"
#include "study/size/explain.h"
#include "study/size/result.h"
#include "study/size/solve.h"
#include "study/size/typical.h"

static hs_status say_how_far(const hs_sizing *sizing, hs_error *error) {
    char words[sizeof error->message];
    hs_text text = hs_text_in(words, sizeof words);
    hs_text_add(&text, "interrupted");
    for (const hs_size *size = sizing->sizes; size < sizing->sizes + sizing->count; size++) {
        const hs_size_trial *const ends[] = {size->pass, size->failure};
        for (size_t i = 0; i < 2; i++) {
            if (ends[i] != NULL) {
                hs_text_add(&text, "; %s %s at %s", size->variable.path, i == 0 ? "passed" : "did not pass",
                            hs_show(size->variable.parameter->quantity, ends[i]->value, HS_UNITS_SI).text);
            }
        }
    }
    return HS_FAIL(error, "%s", words);
}

static hs_status answer(const hs_scenario *scenario, const hs_size_options *options,
                        const hs_run_control *control, hs_size_result *result, hs_error *error) {
    hs_sizing *sizing = &result->sizing;
    hs_begin_phase(control, (hs_phase){.name = "Sizing"});
    if (hs_sizing_solve(scenario, &options->question, control, sizing, error) != HS_OK) {
        return hs_is_interrupted(control) ? say_how_far(sizing, error) : error->status;
    }
    for (hs_size *size = sizing->sizes; size < sizing->sizes + sizing->count; size++) {
        if (size->loop != HS_NONE && size->pass != NULL &&
            hs_size_explain(size, sizing->scenario, control, error) != HS_OK) {
            return hs_is_interrupted(control) ? say_how_far(sizing, error) : error->status;
        }
        hs_notes_add_all(&sizing->warnings, &size->warnings);
    }
    if (options->quick || !hs_sizing_passes(sizing)) {
        return HS_OK;
    }
    const hs_status status =
        hs_size_typically(scenario, &options->question, sizing, control, &result->typical, error);
    if (status != HS_OK && hs_is_interrupted(control)) {
        hs_typical_sizing_free(&result->typical);
        result->typical = (hs_typical_sizing){.retried.typical_cut_short = true};
        hs_notes_add(&sizing->warnings, "the answer was not tried with typical values");
        return HS_OK;
    }
    return status;
}

hs_status hs_study_size(const hs_scenario *scenario, const hs_size_options *options,
                        const hs_run_control *control, hs_size_result *result, hs_error *error) {
    *result = (hs_size_result){0};
    hs_outcome *outcome = &result->outcome;
    HS_SCOPED_MODEL *model = NULL;
    HS_TRY(hs_outcome_begin(outcome, scenario, &options->output, error));
    HS_TRY(hs_scenario_compile(scenario, &model, error));
    const hs_provenance provenance = hs_provenance_of(scenario, model, &options->output);
    HS_TRY(hs_outcome_check_report(outcome, &provenance, error));
    HS_TRY(outcome->path != NULL ? hs_result_file_check(outcome->path, &provenance, error) : HS_OK);
    HS_TRY(answer(scenario, options, control, result, error));
    hs_array_file *file = NULL;
    if (outcome->path != NULL) {
        HS_TRY(hs_result_file_begin(outcome->path, "size", &provenance, &file, error));
        hs_sizing_fill_file(file, &result->sizing);
    }
    hs_notes_add_all(&outcome->warnings, &result->sizing.warnings);
    outcome->unmet = !hs_sizing_passes(&result->sizing);
    HS_TRY(hs_outcome_commit(outcome, file, hs_sizing_json(&result->sizing, &result->typical), true, error));
    return result->typical.retried.typical_cut_short
               ? HS_FAIL(error, "interrupted before every best-case default had been tried")
               : HS_OK;
}

void hs_size_result_free(hs_size_result *result) {
    hs_outcome_free(&result->outcome);
    hs_sizing_free(&result->sizing);
    hs_typical_sizing_free(&result->typical);
}
