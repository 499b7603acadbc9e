/* The values that only `risk` reads. */
#ifndef HS_SCHEMA_RISK_H
#define HS_SCHEMA_RISK_H

#include "schema/section.h"

/* Of each unit of a group of equipment. What is not given is NaN. */
typedef struct {
    double failure_rate;
    double repair_s;
    double maintenance_s;
    double cost;
    double cost_per_size;
} hs_upkeep_spec;

typedef enum { HS_RATES_GIVEN, HS_RATES_PUBLISHED } hs_rates;

typedef struct {
    hs_rates rates;
    double precision;
    size_t most_runs;
    double life_years;
    double discount_rate;
    double capital;
} hs_risk_spec;

extern const hs_section hs_risk_section;

#endif
