/* The result files of a sweep's shards: recognising them, and joining them. */
#ifndef HS_STUDY_SWEEP_SHARDS_H
#define HS_STUDY_SWEEP_SHARDS_H

#include "study/sweep/result.h"

typedef struct {
    const char *const *shards; /* their paths, in any order; ends in NULL */
    hs_study_output output;    /* must have a path */
} hs_merge_options;

/* Gives what the whole sweep would have given. Refuses files that are not exactly the shards of one sweep,
   naming all that are missing, duplicate or foreign. */
hs_status hs_study_merge(const hs_merge_options *options, const hs_run_control *control,
                         hs_sweep_result *result, hs_error *error);

/* If `path` holds the journal's shard, finished, copies its cases. Refuses another shard of the same sweep,
   which would be overwritten. */
hs_status hs_shard_take_up(const char *path, hs_journal *journal, hs_error *error);

/* Whether `path` holds this table's shard, finished; or with no table, any sweep or shard. */
bool hs_shard_is_at(const char *path, const hs_case_table *table);

#endif
