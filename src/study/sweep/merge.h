/* Joining the shards of a sweep. */
#ifndef HS_STUDY_SWEEP_MERGE_H
#define HS_STUDY_SWEEP_MERGE_H

#include "io/result/journal.h"

typedef struct {
    hs_case_table table; /* of the whole sweep */
    size_t count;
    const char **paths; /* by shard */
} hs_shard_set;

/* Refuses files that are not exactly the shards of one sweep, naming all that are missing, duplicate or
   foreign. `paths` ends in NULL, and must outlive the set, whose table is to be freed either way. */
hs_status hs_shards_gather(const char *const *paths, hs_shard_set *set, hs_error *error);

/* Copies every case into a journal of the set's table. */
hs_status hs_shards_read(const hs_shard_set *set, hs_journal *journal, hs_error *error);

/* If `path` holds the journal's shard, finished, copies its cases. Refuses another shard of the same sweep,
   which would be overwritten. */
hs_status hs_shard_take_up(const char *path, hs_journal *journal, hs_error *error);

/* Whether `path` holds this table's shard, finished. */
bool hs_shard_is_at(const char *path, const hs_case_table *table);

bool hs_file_is_sweep(const char *path);

#endif
