/* Which of a loop's chillers are called to run. */
#ifndef HS_CONTROL_STAGING_H
#define HS_CONTROL_STAGING_H

#include "control/chiller_sequence.h"

typedef struct {
    hs_time high_since; /* each HS_NEVER while the load is not so */
    hs_time low_since;
    hs_time next_change;
    bool recovering; /* all were called after an outage, and some have yet to start */
} hs_staging;

typedef struct {
    const hs_staging_spec *spec;
    size_t count;
    hs_chiller *chillers;
    const hs_chiller_spec *const *specs; /* one for each chiller, as is */
    const double *capacity_W;            /* at the present temperatures */
} hs_chiller_bank;

typedef struct {
    double load_W;    /* needed to reach the set point */
    double in_use_W;  /* the same, with whatever is recharging the tank */
    double flow_W;    /* the load that the loop's flow would carry at `delta_t`, while any is needed */
    bool needs_first; /* free cooling is not enough */
} hs_staging_demand;

/* Calls, at once, all that a steady load needs. */
hs_staging hs_staging_settle(const hs_chiller_bank *bank, const hs_staging_demand *demand);

/* When power has returned to the chillers. */
void hs_staging_call_all(hs_staging *staging, const hs_chiller_bank *bank, hs_time now);

void hs_staging_update(hs_staging *staging, const hs_chiller_bank *bank, const hs_staging_demand *demand,
                       hs_time now);

#endif
