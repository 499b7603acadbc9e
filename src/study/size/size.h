/* The smallest tanks, or the limit of one setting, that still pass. */
#ifndef HS_STUDY_SIZE_SIZE_H
#define HS_STUDY_SIZE_SIZE_H

#include "study/outcome.h"
#include "study/size/typical.h"

typedef struct {
    hs_size_question question;
    hs_study_output output;
    bool quick; /* try no typical values */
} hs_size_options;

typedef struct {
    hs_outcome outcome;
    hs_sizing sizing;
    hs_typical_sizing typical;
} hs_size_result;

hs_status hs_study_size(const hs_scenario *scenario, const hs_size_options *options,
                        const hs_run_control *control, hs_size_result *result, hs_error *error);
void hs_size_result_free(hs_size_result *result);

#endif
