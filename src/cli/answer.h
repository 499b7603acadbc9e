/* Printing what a study came to, and writing any report of it. */
#ifndef HS_CLI_ANSWER_H
#define HS_CLI_ANSWER_H

#include "cli/call.h"
#include "study/sweep/sweep.h"

/* Clears the progress bar, and takes over the warnings and the verdict. Returns whether there is an answer.
 */
bool hs_call_take_outcome(hs_call *call, const hs_outcome *outcome);

/* Each takes the status of its study, and returns that of the command. */
hs_status hs_call_answer_run(hs_call *call, const hs_run_result *result, hs_status status, hs_error *error);
hs_status hs_call_answer_size(hs_call *call, const hs_size_result *result, hs_status status, hs_error *error);
hs_status hs_call_answer_year(hs_call *call, const hs_year_result *result, hs_status status, hs_error *error);
hs_status hs_call_answer_risk(hs_call *call, const hs_risk_result *result, hs_status status, hs_error *error);
hs_status hs_call_answer_sweep(hs_call *call, hs_sweep_result *result, hs_status status, hs_error *error);

/* After a blank line. Prints nothing if `path` is NULL. */
void hs_call_mention_file(const hs_call *call, const char *path);

/* `results` ends in NULL. */
hs_status hs_call_write_report(const hs_call *call, const char *const *results, const char *path,
                               hs_error *error);

#endif
