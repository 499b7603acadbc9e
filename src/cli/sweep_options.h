/* The options of `sweep` that stand for settings of the scenario's `sweep` group. */
#ifndef HS_CLI_SWEEP_OPTIONS_H
#define HS_CLI_SWEEP_OPTIONS_H

#include "api/scenario.h"
#include "cli/call.h"

/* Each that was given takes the place of its setting. */
hs_status hs_call_describe_sweep(hs_call *call, hs_scenario *scenario, hs_error *error);

#endif
