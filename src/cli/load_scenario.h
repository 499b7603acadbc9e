/* The scenario that a command was given, with its --set options applied. */
#ifndef HS_CLI_LOAD_SCENARIO_H
#define HS_CLI_LOAD_SCENARIO_H

#include "api/simulation.h"
#include "cli/call.h"
#include "io/result/result_file.h"

/* Reads SCENARIO and applies each --set in order. Refuses an output option that names any of its files. After
 * a refusal there is nothing to free. */
hs_status hs_call_load_scenario(hs_call *call, hs_scenario **scenario, hs_error *error);

/* The same scenario at time zero. */
hs_status hs_call_load_simulation(hs_call *call, hs_simulation **simulation, hs_error *error);

/* What a result of this call is made from. */
hs_provenance hs_call_provenance(hs_call *call, const hs_scenario *scenario, const hs_model *model);

/* --output, or else the scenario's name in the working folder with `ending`, such as ".h5", in place of its
   own. NULL when memory runs out. */
const char *hs_call_output_path(hs_call *call, const char *ending);

/* The same, for a command whose input is not a scenario. */
const char *hs_call_output_named_after(hs_call *call, const char *input, const char *ending);

#endif
