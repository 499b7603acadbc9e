/* When an incident falls: the hour of the weather, the point between checkpoints, and the times of its
 * events. */
#ifndef HS_STUDY_RISK_DRAWS_H
#define HS_STUDY_RISK_DRAWS_H

#include "study/risk/strata.h"

typedef struct {
    uint64_t key;
    double cycle_s; /* the longest from one checkpoint to the next */
    size_t hour_count;
    double *hours_s; /* the weather's readings, from the coldest; NULL without weather */
    size_t trying_count;
    double trying_s[2]; /* the hottest, and for towers the most humid; NaN without weather */
} hs_calendar;

hs_status hs_calendar_make(const hs_model *model, hs_arena *arena, hs_calendar *calendar, hs_error *error);

/* The incidents that are taken for a stratum's worst. */
size_t hs_probe_count(const hs_calendar *calendar, const hs_stratum *stratum);
hs_incident hs_probe(const hs_calendar *calendar, const hs_stratum *stratum, size_t index);

/* Hot hours and long outages are drawn more often than they come, which `weight` makes up for. A draw depends
   only on the seed, the names of the events and its index, so that designs meet the same ones. */
hs_incident hs_draw(const hs_calendar *calendar, const hs_stratum *stratum, size_t index, double *weight);

#endif
