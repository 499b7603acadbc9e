/* What a finished journal comes to. Only the journal is read, so a merged sweep gives what a whole one does.
 */
#ifndef HS_STUDY_SWEEP_RESULT_H
#define HS_STUDY_SWEEP_RESULT_H

#include <stdio.h>

#include "base/notes.h"
#include "io/result/array_file.h"
#include "io/result/journal.h"

typedef struct {
    const hs_journal *journal;
    json_t *summary; /* all but the cases; a shard has no ranking or statistics */
    hs_notes warnings;
    size_t setbacks;      /* cases that are invalid or unfinished */
    uint32_t *harm_ranks; /* NULL unless the cases are ranked */
} hs_sweep_result;

/* The result is to be freed either way. */
hs_status hs_sweep_sum_up(const hs_journal *journal, hs_sweep_result *result, hs_error *error);
void hs_sweep_result_free(hs_sweep_result *result);

/* Fills and commits a result file that has been begun, or else abandons it. */
hs_status hs_sweep_result_write(hs_sweep_result *result, hs_array_file *file, hs_error *error);

/* The summary with `warnings` in place of its own, and then `cases`, one to a line and none held in memory.
 */
hs_status hs_sweep_result_stream(hs_sweep_result *result, const hs_notes *warnings, size_t threads,
                                 FILE *stream, hs_error *error);

#endif
