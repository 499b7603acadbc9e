/* A simulation as the rest of the program sees it, beyond the public functions. */
#ifndef HS_API_SIMULATION_H
#define HS_API_SIMULATION_H

#include <stdatomic.h>

#include "analysis/recorder.h"
#include "analysis/summary.h"
#include "api/scenario.h"
#include "base/run_control.h"

/* As hs_simulation_create_with_inputs, where each input may have a command from before the steady start. */
hs_status hs_simulation_create_driven(const hs_scenario *scenario, const hs_drive_requests *drives,
                                      hs_simulation **simulation, hs_error *error);

const hs_model *hs_simulation_model(const hs_simulation *simulation);
const hs_engine *hs_simulation_engine(const hs_simulation *simulation);
const hs_monitor *hs_simulation_monitor(const hs_simulation *simulation);

/* The scenario as it was given, with any injected events. */
const hs_scenario *hs_simulation_scenario(const hs_simulation *simulation);

size_t hs_simulation_threads(const hs_simulation *simulation);

/* The further runs behind a summary show their progress. Once interrupted they stop, and it goes without what
 * they would have found. */
void hs_simulation_heed(hs_simulation *simulation, const hs_run_control *control);

/* Before the first step. Writes the first row at once, and the others as the steps pass them. A simulation
   that is being recorded takes no injected events. */
hs_status hs_simulation_record(hs_simulation *simulation, const hs_recording *recording, hs_error *error);
void hs_simulation_stop_recording(hs_simulation *simulation);

/* As hs_simulation_read, for an index that is in range. */
double hs_simulation_value(const hs_simulation *simulation, hs_signal_id signal, size_t index);

/* Adds a sentence for each way in which the steady start falls short of the design: a pump that cannot reach
   its flow, a supply colder than the facility water allows, a plant too small for its load. These are among
   the summary's warnings too. */
void hs_simulation_design_faults(const hs_simulation *simulation, hs_notes *faults);

/* Whether a requirement has been broken already, so that a study may stop the run. */
bool hs_simulation_has_failed(const hs_simulation *simulation);

/* See hs_can_spare_scatter. */
bool hs_simulation_can_spare_scatter(const hs_simulation *simulation);

typedef enum {
    HS_SUMMARY_BRIEF, /* no events, episodes, faults or outliers, and no margins in seconds */
    HS_SUMMARY_PLAIN, /* no margins in seconds */
    HS_SUMMARY_FULL   /* those take a further run for each loop that lost its cooling */
} hs_summary_depth;

/* The summary owns all its text, and outlives the simulation. */
hs_status hs_simulation_summarise(const hs_simulation *simulation, hs_summary_depth depth,
                                  hs_summary *summary, hs_error *error);

#endif
