/* The whole summary, for the C API. */
#include "io/json/summary.h"
#include "api/typical.h"
#include "base/c_locale.h"
#include "io/json/json.h"

hs_status hs_simulation_summary_json(const hs_simulation *simulation, char **json, hs_error *error) {
    HS_USE_C_LOCALE();
    *json = NULL;
    hs_summary summary;
    HS_TRY(hs_simulation_summarise(simulation, HS_SUMMARY_FULL, &summary, error));
    if (hs_typical_try(simulation, &(hs_run_control){0}, &summary, error) != HS_OK) {
        hs_summary_free(&summary);
        return error->status;
    }
    json_t *document = hs_summary_json(&summary);
    *json = document != NULL ? hs_json_write(document, JSON_INDENT(2)) : NULL;
    json_decref(document);
    hs_summary_free(&summary);
    return *json != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
}
