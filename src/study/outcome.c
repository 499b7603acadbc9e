#include "study/outcome.h"

#include <string.h>

#include "base/file_path.h"
#include "io/json/json.h"
#include "io/output_file.h"

static bool keep(hs_outcome *outcome, const char **kept, const char *text) {
    return text == NULL || (*kept = hs_arena_text(&outcome->arena, text)) != NULL;
}

hs_status hs_outcome_begin(hs_outcome *outcome, const hs_scenario *scenario, const hs_study_output *output,
                           hs_error *error) {
    if (output->warnings != NULL) {
        hs_notes_add_all(&outcome->warnings, output->warnings);
    }
    const char *path = output->path;

    const hs_scenario_spec *spec = scenario != NULL ? scenario->spec->root->values : NULL;
    bool kept = keep(outcome, &outcome->title, spec != NULL ? spec->title : NULL) &&
                keep(outcome, &outcome->path, path) && keep(outcome, &outcome->report, output->report);
    if (kept && path != NULL && output->report != NULL && output->report[0] == '\0') {
        outcome->report = hs_arena_format(&outcome->arena, "%.*s.html", (int)hs_stem_length(path), path);
        kept = outcome->report != NULL;
    }
    return kept ? HS_OK : HS_OUT_OF_MEMORY(error);
}

hs_status hs_outcome_check_report(const hs_outcome *outcome, const hs_provenance *provenance,
                                  hs_error *error) {
    if (outcome->report == NULL) {
        return HS_OK;
    }
    if (outcome->path == NULL) {
        return HS_REFUSE(error, "--report is made from the result file, so one must be written");
    }
    if (strcmp(outcome->report, outcome->path) == 0) {
        return HS_REFUSE(error, "%s is named as both the result and the report", outcome->path);
    }
    HS_TRY(provenance != NULL ? hs_provenance_protect(provenance, outcome->report, error) : HS_OK);
    hs_output_file probe;
    HS_TRY(hs_output_begin(outcome->report, &probe, error));
    hs_output_abandon(&probe);
    return HS_OK;
}

void hs_outcome_spare_earlier(hs_outcome *outcome, hs_array_file *file) {
    (void)keep(outcome, &outcome->path, hs_array_file_spare_earlier(file, "partial"));
}

hs_status hs_outcome_commit(hs_outcome *outcome, hs_array_file *file, json_t *taken, bool complete,
                            hs_error *error) {
    if (json_object_get(taken, "warnings") == NULL) {
        hs_json_set(taken, "warnings", hs_json_notes(&outcome->warnings));
    }
    const hs_status status = file != NULL ? hs_result_file_commit(file, taken, complete, error) : HS_OK;
    if (status != HS_OK) {
        json_decref(taken);
        return status;
    }
    outcome->json = taken;
    return taken != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
}

void hs_outcome_free(hs_outcome *outcome) {
    json_decref(outcome->json);
    hs_notes_free(&outcome->warnings);
    hs_arena_free(&outcome->arena);
}
