/* The strata gathered by what failed, and ranked. */
#ifndef HS_STUDY_RISK_CAUSES_H
#define HS_STUDY_RISK_CAUSES_H

#include "study/risk/strata.h"

typedef struct {
    const char *words; /* "utility is lost, and generator fails to start" */
    double rate;       /* of its incidents in a year, harmful or not, before idle units are left out */
    hs_estimate of[HS_MEASURES];
    const hs_stratum *example; /* whose own is the worst */
} hs_risk_cause;

typedef struct {
    size_t count;
    hs_risk_cause *items; /* those that add harm: by GPU-hours, and then by broken requirements */
} hs_risk_causes;

hs_status hs_causes_rank(hs_strata *strata, hs_risk_causes *causes, hs_error *error);

#endif
