/* Gains for every controller that a scenario could have. */
#ifndef HS_STUDY_TUNE_H
#define HS_STUDY_TUNE_H

#include "study/outcome.h"

typedef struct {
    hs_outcome outcome;
} hs_tune_result;

hs_status hs_study_tune(const hs_scenario *scenario, const hs_run_control *control, hs_tune_result *result,
                        hs_error *error);
void hs_tune_result_free(hs_tune_result *result);

#endif
