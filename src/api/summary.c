#include "api/summary.h"

#include "api/typical.h"
#include "base/c_locale.h"
#include "io/json/json.h"
#include "io/json/summary.h"

/* The further runs could not repeat what was done to a driven simulation's inputs. */
hs_status hs_simulation_summarise_wholly(const hs_simulation *simulation, hs_summary *summary,
                                         hs_error *error) {
    if (hs_simulation_model(simulation)->drive_count > 0) {
        HS_TRY(hs_simulation_summarise(simulation, HS_SUMMARY_PLAIN, summary, error));
        hs_notes_add(&summary->warnings,
                     "a run with inputs that are set from outside cannot be repeated, so no time to "
                     "spare was found, and no best-case default was tried at its typical value");
        return HS_OK;
    }
    HS_TRY(hs_simulation_summarise(simulation, HS_SUMMARY_FULL, summary, error));
    if (hs_typical_try(simulation, &(hs_run_control){0}, summary, error) != HS_OK) {
        hs_summary_free(summary);
        return error->status;
    }
    return HS_OK;
}

hs_status hs_simulation_summary_json(const hs_simulation *simulation, char **json, hs_error *error) {
    HS_USE_C_LOCALE();
    *json = NULL;
    hs_summary summary;
    HS_TRY(hs_simulation_summarise_wholly(simulation, &summary, error));
    json_t *document = hs_summary_json(&summary);
    *json = document != NULL ? hs_json_write(document, JSON_INDENT(2)) : NULL;
    json_decref(document);
    hs_summary_free(&summary);
    return *json != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
}
