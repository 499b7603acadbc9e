/* Ranking the cases of a sweep by harm. */
#ifndef HS_STUDY_SWEEP_RANKING_H
#define HS_STUDY_SWEEP_RANKING_H

#include "io/result/journal.h"
#include "io/result/reader.h"

/* Gives each case that ran its place in `ranks`, from 1, with equal harm sharing a place. Appends the worst
   to the summary's `ranking`, one for each degree of harm, and counts the rest as `ranks_unlisted`. */
hs_status hs_sweep_rank(const hs_journal *journal, uint32_t *ranks, json_t *summary, hs_error *error);

/* Appends the `most` worst cases of a stored sweep to `numbers`, after any that did not run to their end. */
hs_status hs_sweep_find_worst(const hs_result *result, const hs_case_table *table, size_t most,
                              json_t *numbers, hs_error *error);

#endif
