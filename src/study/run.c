#include "study/run.h"

#include "api/typical.h"
#include "io/json/summary.h"
#include "io/result/row_relay.h"
#include "io/result/run_file.h"
#include "study/simulate.h"

static hs_status simulate(hs_run_result *result, bool quick, const hs_recording *recording,
                          const hs_run_control *control, hs_error *error) {
    hs_begin_phase(control, (hs_phase){.name = "Simulating"});
    const hs_stepping stepping = {quick ? HS_SUMMARY_PLAIN : HS_SUMMARY_FULL, recording,
                                  .keep_partial = true};
    HS_TRY(hs_simulate(result->simulation, &stepping, control, &result->summary, error));
    return quick ? HS_OK : hs_typical_try(result->simulation, control, &result->summary, error);
}

static hs_status simulate_to_file(hs_run_result *result, bool quick, const hs_provenance *provenance,
                                  const hs_run_control *control, hs_error *error) {
    const hs_model *model = provenance->model;
    hs_recording recording = hs_recording_of(model);
    hs_run_file file = {0};
    hs_row_relay *relay = NULL;
    hs_status status = hs_run_file_begin(&file, result->outcome.path, provenance, &recording, error);
    status = status == HS_OK ? hs_row_relay_create(model, &recording, &relay, error) : status;
    status = status == HS_OK ? simulate(result, quick, &recording, control, error) : status;
    status = status == HS_OK ? hs_row_relay_drain(relay, error) : status;
    hs_row_relay_free(relay);
    if (status != HS_OK) {
        hs_run_file_abandon(&file);
        return status;
    }
    if (!result->summary.complete) {
        hs_outcome_spare_earlier(&result->outcome, file.file);
    }
    return hs_run_file_commit(&file, &result->summary, error);
}

hs_status hs_study_run(const hs_scenario *scenario, const hs_run_options *options,
                       const hs_run_control *control, hs_run_result *result, hs_error *error) {
    *result = (hs_run_result){0};
    hs_outcome *outcome = &result->outcome;
    const hs_summary *summary = &result->summary;
    HS_TRY(hs_outcome_begin(outcome, scenario, &options->output, error));
    HS_TRY(hs_simulation_create(scenario, &result->simulation, error));
    const hs_provenance provenance =
        hs_provenance_of(scenario, hs_simulation_model(result->simulation), &options->output);
    HS_TRY(hs_outcome_check_report(outcome, &provenance, error));
    HS_TRY(outcome->path != NULL ? simulate_to_file(result, options->quick, &provenance, control, error)
                                 : simulate(result, options->quick, NULL, control, error));
    hs_notes_add_all(&outcome->warnings, &summary->warnings);
    outcome->unmet = hs_verdict_is_unmet(summary->verdict);
    HS_TRY(hs_outcome_commit(outcome, NULL, hs_summary_json(summary), summary->complete, error));
    if (summary->complete) {
        return summary->typical_cut_short
                   ? HS_FAIL(error, "interrupted before every best-case default had been tried")
                   : HS_OK;
    }
    const hs_shown reached = hs_show(HS_DURATION, summary->simulated_s, HS_UNITS_SI);
    return outcome->path == NULL
               ? HS_FAIL(error, "interrupted at %s", reached.text)
               : HS_FAIL(error, "interrupted at %s; %s holds the run so far, marked as partial", reached.text,
                         outcome->path);
}

void hs_run_result_free(hs_run_result *result) {
    hs_outcome_free(&result->outcome);
    hs_summary_free(&result->summary);
    hs_simulation_free(result->simulation);
}
