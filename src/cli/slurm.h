/* A sweep as a Slurm job array of its shards, and a job that merges them. */
#ifndef HS_CLI_SLURM_H
#define HS_CLI_SLURM_H

#include "cli/call.h"
#include "io/result/case_table.h"

/* Submits the shards that are not finished yet, and returns without waiting for `output`. `passed_on` names
   the options, besides --set, that another process needs to make the same sweep; it ends in NULL. */
hs_status hs_slurm_submit(hs_call *call, const hs_case_table *table, const char *const *passed_on,
                          const char *output, hs_error *error);

#endif
