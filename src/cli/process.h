/* What belongs to the whole process: signals, libraries' global settings and standard output. */
#ifndef HS_CLI_PROCESS_H
#define HS_CLI_PROCESS_H

#include <stdatomic.h>
#include <stddef.h>

#include "base/error.h"

/* Before anything else, and before any thread starts. */
void hs_process_begin(void);

/* From now on Ctrl-C or SIGTERM sets the flag returned, for the caller to stop tidily. Repeating it ends the
   process. */
const atomic_bool *hs_process_catch_interrupt(void);

/* The cores that this process may run on, which under a batch system are fewer than the machine has. */
size_t hs_process_cores(void);

/* Fails if anything written to standard output was lost. */
hs_status hs_process_flush_output(hs_error *error);

#endif
