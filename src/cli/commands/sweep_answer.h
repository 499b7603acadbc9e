/* The end that `sweep` and `merge` share. */
#ifndef HS_CLI_COMMANDS_SWEEP_ANSWER_H
#define HS_CLI_COMMANDS_SWEEP_ANSWER_H

#include "cli/call.h"
#include "study/sweep/result.h"

/* Prints a result that has been written to `path`, and writes any report. */
hs_status hs_call_answer_sweep(hs_call *call, hs_sweep_result *result, const char *title, const char *path,
                               hs_error *error);

#endif
