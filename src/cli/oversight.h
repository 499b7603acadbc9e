/* Threads, Ctrl-C and a progress bar for a command's long study. */
#ifndef HS_CLI_OVERSIGHT_H
#define HS_CLI_OVERSIGHT_H

#include "cli/call.h"
#include "present/progress.h"
#include "study/parallel.h"

/* Needs --threads among the command's options. The study reports to `progress`, which the caller clears. */
hs_oversight hs_call_oversee(const hs_call *call, const char *label, hs_progress *progress);

#endif
