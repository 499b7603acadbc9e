/* The result file of a simulation that its caller steps. */
#include "heatsoak/studies.h"

#include <stdlib.h>

#include "api/summary.h"
#include "base/c_locale.h"
#include "io/result/run_file.h"

struct hs_result_writer {
    hs_simulation *simulation; /* NULL unless it is being recorded */
    hs_run_file file;
};

static hs_status begin(hs_result_writer *writer, hs_simulation *simulation, const char *path,
                       hs_error *error) {
    const hs_scenario *scenario = hs_simulation_scenario(simulation);
    const hs_provenance provenance = {.model = hs_simulation_model(simulation),
                                      .sources = hs_scenario_sources(scenario)};
    hs_recording recording = hs_recording_of(provenance.model);
    HS_TRY(hs_run_file_begin(&writer->file, path, &provenance, &recording, error));
    HS_TRY(hs_simulation_record(simulation, &recording, error));
    writer->simulation = simulation;
    return HS_OK;
}

hs_status hs_result_writer_begin(hs_simulation *simulation, const char *path, hs_result_writer **writer,
                                 hs_error *error) {
    HS_USE_C_LOCALE();
    *writer = calloc(1, sizeof **writer);
    const hs_status status =
        *writer != NULL ? begin(*writer, simulation, path, error) : HS_OUT_OF_MEMORY(error);
    if (status != HS_OK) {
        hs_result_writer_free(*writer);
        *writer = NULL;
    }
    return status;
}

hs_status hs_result_writer_commit(hs_result_writer *writer, hs_error *error) {
    HS_USE_C_LOCALE();
    hs_simulation *simulation = writer->simulation;
    if (simulation == NULL) {
        return HS_REFUSE(error, "the recording has ended already");
    }
    hs_simulation_stop_recording(simulation);
    writer->simulation = NULL;
    hs_summary summary;
    HS_TRY(hs_simulation_summarise_wholly(simulation, &summary, error));
    const hs_status status = hs_run_file_commit(&writer->file, &summary, error);
    hs_summary_free(&summary);
    return status;
}

void hs_result_writer_free(hs_result_writer *writer) {
    if (writer != NULL) {
        if (writer->simulation != NULL) {
            hs_simulation_stop_recording(writer->simulation);
        }
        hs_run_file_abandon(&writer->file);
        free(writer);
    }
}
