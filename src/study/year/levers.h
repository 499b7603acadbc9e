/* What each of the usual levers would save at this site: the year again, with one change and the same plant.
 */
#ifndef HS_STUDY_YEAR_LEVERS_H
#define HS_STUDY_YEAR_LEVERS_H

#include "study/year/energy.h"

/* Savings are for the same work done, and NaN where they do not apply. */
typedef struct {
    const char *name;   /* "supply", "capture", "ups_efficiency", "approach", "power_cap" or "deferrable" */
    const char *loop;   /* for "supply"; otherwise NULL */
    const char *change; /* for people */
    hs_verdict verdict;
    double pue;
    double work_share; /* of the unchanged year's */
    double saved_J;
    double saved_share;
    double saved_m3;
    double saved_cost;
    double gpu_peak_C;
} hs_lever;

typedef struct {
    size_t count;
    hs_lever *levers; /* the greatest saving first */
    hs_notes warnings;
    hs_arena arena;
} hs_levers;

/* The scenario names its weather, and `year` is its own. Levers with nothing to act on are left out. The
   caller frees `levers`, whatever the outcome. */
hs_status hs_levers_rank(const hs_scenario *scenario, const hs_year *year, hs_unit_system units,
                         const hs_run_control *control, hs_levers *levers, hs_error *error);
void hs_levers_free(hs_levers *levers);

#endif
