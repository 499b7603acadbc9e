/* Threads, Ctrl-C and a progress bar for a command's long study. */
#ifndef HS_CLI_RUN_CONTROL_H
#define HS_CLI_RUN_CONTROL_H

#include "cli/call.h"
#include "present/terminal/progress.h"
#include "study/parallel.h"

/* Needs --threads among the command's options. The study reports to `progress`, which the caller clears. */
hs_run_control hs_call_run_control(const hs_call *call, const char *label, hs_progress *progress);

#endif
