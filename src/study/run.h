/* One run of a scenario: what happens, and when. */
#ifndef HS_STUDY_RUN_H
#define HS_STUDY_RUN_H

#include "api/simulation.h"
#include "study/outcome.h"

typedef struct {
    hs_study_output output;
    bool quick; /* no further runs, for margins in seconds or with typical values */
} hs_run_options;

typedef struct {
    hs_outcome outcome;
    hs_summary summary;
    hs_simulation *simulation; /* at its end */
} hs_run_result;

hs_status hs_study_run(const hs_scenario *scenario, const hs_run_options *options,
                       const hs_run_control *control, hs_run_result *result, hs_error *error);
void hs_run_result_free(hs_run_result *result);

#endif
