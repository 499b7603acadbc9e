#include "study/size/size.h"

#include "study/scoped.h"
#include "study/size/explain.h"
#include "study/size/result.h"
#include "study/size/solve.h"
#include "study/size/typical.h"

static hs_status answer(const hs_scenario *scenario, const hs_size_options *options,
                        const hs_run_control *control, hs_size_result *result, hs_error *error) {
    hs_sizing *sizing = &result->sizing;
    hs_begin_phase(control, (hs_phase){.name = "Sizing"});
    HS_TRY(hs_sizing_solve(scenario, &options->question, control, sizing, error));
    for (hs_size *size = sizing->sizes; size < sizing->sizes + sizing->count; size++) {
        HS_TRY(size->loop != HS_NONE && size->pass != NULL
                   ? hs_size_explain(size, sizing->scenario, control, error)
                   : HS_OK);
        hs_notes_add_all(&sizing->warnings, &size->warnings);
    }
    return options->quick || !hs_sizing_passes(sizing)
               ? HS_OK
               : hs_size_typically(scenario, &options->question, sizing, control, &result->typical, error);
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
    return hs_outcome_commit(outcome, file, hs_sizing_json(&result->sizing, &result->typical), true, error);
}

void hs_size_result_free(hs_size_result *result) {
    hs_outcome_free(&result->outcome);
    hs_sizing_free(&result->sizing);
    hs_typical_sizing_free(&result->typical);
}
