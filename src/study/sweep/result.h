/* What a finished journal comes to. Only the journal is read, so a merged sweep gives what a whole one does.
 */
#ifndef HS_STUDY_SWEEP_RESULT_H
#define HS_STUDY_SWEEP_RESULT_H

#include <stdio.h>

#include "io/result/journal.h"
#include "study/outcome.h"
#include "study/sweep/plan.h"

/* The journal points to the table, so the result stays where it is. */
typedef struct {
    hs_outcome outcome;   /* whose JSON has all but the cases; a shard has no ranking or statistics */
    hs_sweep_plan plan;   /* of which a merge has only the table */
    hs_journal *journal;  /* of the cases; a finished one is removed when the result is freed */
    uint32_t *harm_ranks; /* NULL unless the cases are ranked */
} hs_sweep_result;

/* Sums up the journal, and fills and commits a result file that has been begun, or else abandons it. */
hs_status hs_sweep_result_commit(hs_sweep_result *result, hs_array_file *file, hs_error *error);
void hs_sweep_result_free(hs_sweep_result *result);

/* The outcome's JSON and then `cases`, one to a line and none held in memory. */
hs_status hs_sweep_result_stream(hs_sweep_result *result, size_t threads, FILE *stream, hs_error *error);

#endif
