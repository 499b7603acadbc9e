/* Whether a scenario is valid, what its steady balance is, and what was assumed. */
#ifndef HS_STUDY_CHECK_H
#define HS_STUDY_CHECK_H

#include "model/assumptions.h"
#include "study/design_review.h"
#include "study/outcome.h"

typedef struct {
    hs_assumption_scope scope;
    bool resolved; /* write the scenario out, and list its design faults among the warnings */
} hs_check_options;

typedef struct {
    hs_outcome outcome;
    hs_design_review review;
    char *resolved;            /* the scenario with every value filled in, if that was asked for */
    hs_simulation *simulation; /* at time zero */
} hs_check_result;

hs_status hs_study_check(const hs_scenario *scenario, const hs_check_options *options,
                         const hs_run_control *control, hs_check_result *result, hs_error *error);
void hs_check_result_free(hs_check_result *result);

#endif
