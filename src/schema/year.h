/* The values of the settings that only `year` reads. */
#ifndef HS_SCHEMA_YEAR_H
#define HS_SCHEMA_YEAR_H

#include "schema/section.h"

typedef struct {
    const char *start;
    double duration_s;
    double max_step_s;
    double tolerance_K;
} hs_year_spec;

/* Money is in any one currency. */
typedef struct {
    double per_kWh;
    hs_rows per_kWh_by_time;
    double per_peak_kW;
    double per_m3;
} hs_tariff_spec;

typedef struct {
    double supply_K;
    double capture;
    double ups_efficiency;
    double approach_K;
    double power_cap;
    double deferrable;
    size_t deferred_hours;
} hs_levers_spec;

extern const hs_section hs_year_section;

#endif
