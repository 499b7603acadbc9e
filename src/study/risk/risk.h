/* What a design loses in a year to failures, outages and sags, and what it costs. */
#ifndef HS_STUDY_RISK_RISK_H
#define HS_STUDY_RISK_RISK_H

#include "study/outcome.h"
#include "study/risk/json.h"

typedef struct {
    hs_study_output output;
} hs_risk_options;

typedef struct {
    hs_outcome outcome;
    hs_scenario *base; /* without its events, and with nothing left to chance */
    hs_model *given;
    hs_model *model;
    hs_strata strata;
    hs_risk_causes causes;
} hs_risk_result;

hs_status hs_study_risk(const hs_scenario *scenario, const hs_risk_options *options,
                        const hs_run_control *control, hs_risk_result *result, hs_error *error);
void hs_risk_result_free(hs_risk_result *result);

/* The worst incident that was met of a cause, by its rank from 1, as a scenario to run. */
hs_status hs_risk_example(const hs_risk_result *result, size_t rank, hs_scenario **scenario, hs_error *error);

#endif
