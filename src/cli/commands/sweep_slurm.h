/* A sweep as a Slurm job array of its shards, and a job that merges them. */
#ifndef HS_CLI_COMMANDS_SWEEP_SLURM_H
#define HS_CLI_COMMANDS_SWEEP_SLURM_H

#include "cli/call.h"
#include "io/result/case_table.h"

/* Submits the shards that are not finished yet, and returns without waiting for `output`. */
hs_status hs_call_submit_sweep(hs_call *call, const hs_case_table *table, const char *output,
                               hs_error *error);

#endif
