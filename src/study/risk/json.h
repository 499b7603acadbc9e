/* A risk study's figures as JSON. */
#ifndef HS_STUDY_RISK_JSON_H
#define HS_STUDY_RISK_JSON_H

#include <jansson.h>

#include "io/json/summary_fields.h"
#include "study/risk/causes.h"

/* NaN where it does not apply. */
typedef struct {
    double of[HS_FIRST_REQUIREMENT];
    double margin[HS_FIRST_REQUIREMENT];
    double left_out_rate;
    double left_out_gpu_hours;
    double capital;
    double capital_per_year;
    double energy_per_year;
    double total_per_year;
    size_t runs;
    bool precise;
} hs_risk_figures;

/* Read from an hs_risk_figures. */
extern const hs_summary_part hs_risk_part;

/* NULL when memory runs out. */
json_t *hs_risk_json(const hs_risk_figures *figures, const hs_strata *strata, const hs_risk_causes *causes);

#endif
