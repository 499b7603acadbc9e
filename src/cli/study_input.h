/* What a command hands to its study: the scenario, where the result goes, and a run control. */
#ifndef HS_CLI_STUDY_INPUT_H
#define HS_CLI_STUDY_INPUT_H

#include "cli/call.h"
#include "study/edit.h"
#include "study/outcome.h"
#include "study/scoped.h"

/* Reads SCENARIO into the call and applies each --set in order. Refuses an output option that names any of
 * its files. */
hs_status hs_call_load_scenario(hs_call *call, hs_error *error);

/* The same, for a study whose result is by default named after the scenario, with `ending`. */
hs_status hs_call_prepare_study(hs_call *call, const char *ending, hs_study_output *output, hs_error *error);

/* --threads, Ctrl-C and a progress bar. */
hs_run_control hs_call_run_control(hs_call *call);

#endif
