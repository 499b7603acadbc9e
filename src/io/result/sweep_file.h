/* The result file of a sweep or of one of its shards. */
#ifndef HS_IO_RESULT_SWEEP_FILE_H
#define HS_IO_RESULT_SWEEP_FILE_H

#include "io/result/journal.h"
#include "io/result/reader.h"

/* Adds the journal's cases to a result file that has been begun. `amend` sees each row first. */
hs_status hs_sweep_file_write(hs_array_file *file, const hs_journal *journal, hs_row_visitor *amend,
                              void *context, hs_error *error);

/* Refuses a result that is not a sweep's. The table is to be freed either way. */
hs_status hs_sweep_file_table(const hs_result *result, hs_case_table *table, hs_error *error);

/* Every row of a file whose table that is, in order. */
hs_status hs_sweep_file_visit(const hs_result *result, const hs_case_table *table, hs_row_visitor *visit,
                              void *context, hs_error *error);

/* Begins a result at `path` with the scenario and input files that `shard` names. */
hs_status hs_sweep_file_begin_like(const char *path, const hs_result *shard, hs_array_file **file,
                                   hs_error *error);

#endif
