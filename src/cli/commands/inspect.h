/* The kinds of file that `inspect` can describe. Each prints JSON or text, as the call asks. */
#ifndef HS_CLI_COMMANDS_INSPECT_H
#define HS_CLI_COMMANDS_INSPECT_H

#include "cli/call.h"
#include "io/data/data_files.h"

hs_status hs_inspect_weather(hs_call *call, const char *path, const hs_file_hints *hints, hs_error *error);
hs_status hs_inspect_trace(hs_call *call, const char *path, const hs_file_hints *hints, hs_error *error);
hs_status hs_inspect_map(hs_call *call, const char *path, const hs_file_hints *hints, hs_error *error);
hs_status hs_inspect_gpu(hs_call *call, const char *path, const hs_file_hints *hints, hs_error *error);
hs_status hs_inspect_job_log(hs_call *call, const char *path, const hs_file_hints *hints, hs_error *error);
hs_status hs_inspect_result(hs_call *call, const char *path, const hs_file_hints *hints, hs_error *error);

/* The role of each column of a data file. */
void hs_inspect_set_roles(json_t *json, const hs_file_facts *facts);
void hs_inspect_print_roles(const hs_terminal *out, const hs_file_facts *facts);

#endif
