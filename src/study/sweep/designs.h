/* Comparing the designs of a sweep of risks. */
#ifndef HS_STUDY_SWEEP_DESIGNS_H
#define HS_STUDY_SWEEP_DESIGNS_H

#include "io/result/journal.h"

/* Sets the summary's `designs`: those that no other beats on both cost and risk, and the cheapest in all with
 * those that cannot be told from it. */
hs_status hs_sweep_compare_designs(const hs_journal *journal, json_t *summary, hs_error *error);

#endif
