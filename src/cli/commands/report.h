/* --report, for the commands that write a result file. */
#ifndef HS_CLI_COMMANDS_REPORT_H
#define HS_CLI_COMMANDS_REPORT_H

#include "cli/call.h"
#include "io/result/result_file.h"

extern const hs_option hs_option_report;

/* Before the work: refuses a report that could not be written, or would replace the result or an input.
   `result` is NULL if none is kept, and `provenance` if no scenario was read. */
hs_status hs_call_check_report(const hs_call *call, const char *result, const hs_provenance *provenance,
                               hs_error *error);

/* Once the result is written. Both do nothing without --report. */
hs_status hs_call_write_report(const hs_call *call, const char *result, hs_error *error);

#endif
