/* Probabilities, percentiles and sensitivities of a sampled sweep. */
#ifndef HS_STUDY_SWEEP_STATISTICS_H
#define HS_STUDY_SWEEP_STATISTICS_H

#include "io/result/journal.h"

/* Appends an item to `statistics` for each combination of the inputs that are not sampled. */
hs_status hs_sweep_statistics(const hs_journal *journal, json_t *statistics, hs_error *error);

#endif
