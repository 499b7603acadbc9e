/* The finished cases of a sweep, on disk from the moment that each is done, so that nothing is lost when the
   process ends and memory does not grow with the cases. HDF5 cannot do this: a killed writer leaves a file
   that is unreadable or only looks whole. */
#ifndef HS_IO_RESULT_JOURNAL_H
#define HS_IO_RESULT_JOURNAL_H

#include "io/result/case_row.h"

#define HS_JOURNAL_ENDING ".journal"

typedef struct hs_journal hs_journal;

/* Takes up the journal that belongs to the result at `output`, as far as it is whole, or starts one. Refuses
   one that is in use, and unless `fresh` discards it, one of another sweep. `table` must outlive it. */
hs_status hs_journal_open(const char *output, const hs_case_table *table, bool fresh, hs_journal **journal,
                          hs_error *error);

/* Removes the file if the work is `finished`, or if it holds nothing. Accepts NULL. */
void hs_journal_close(hs_journal *journal, bool finished);

const hs_case_table *hs_journal_table(const hs_journal *journal);

/* How many cases it holds. Not while they are being put. */
size_t hs_journal_count(const hs_journal *journal);

/* Cases may be put in any order, and by several threads at once. */
bool hs_journal_has(const hs_journal *journal, size_t number);
hs_status hs_journal_put(hs_journal *journal, const hs_case_row *row, hs_error *error);

/* Several threads may do this, once none is putting. The row is to be freed even after a failure. */
hs_status hs_journal_get(const hs_journal *journal, size_t number, hs_case_row *row, hs_error *error);

/* Every case of the table's shard, in order. */
hs_status hs_journal_visit(const hs_journal *journal, hs_row_visitor *visit, void *context, hs_error *error);

#endif
