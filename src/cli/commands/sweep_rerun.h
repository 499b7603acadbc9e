/* One case of a sweep, alone and in full detail. */
#ifndef HS_CLI_COMMANDS_SWEEP_RERUN_H
#define HS_CLI_COMMANDS_SWEEP_RERUN_H

#include "cli/call.h"
#include "study/sweep/plan.h"

/* Turns the call into one of `run`, `size` or `year` on the case that --case names, and carries that out. */
hs_status hs_call_rerun_case(hs_call *call, const hs_sweep_plan *plan, hs_error *error);

#endif
