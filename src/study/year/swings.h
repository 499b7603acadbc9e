/* A year averages the jobs' swings and pauses and settles the controllers, so its pass is checked by a run
 * that follows them. */
#ifndef HS_STUDY_YEAR_SWINGS_H
#define HS_STUDY_YEAR_SWINGS_H

#include "api/simulation.h"
#include "base/run_control.h"
#include "study/year/moments.h"

/* Makes a pass inconclusive if, at the year's hottest or coldest hour or at one of its tightest moments, only
 * averaging keeps the requirements. `model` and `summary` are the year's. */
hs_status hs_year_check_swings(const hs_scenario *scenario, const hs_model *model,
                               const hs_tight_moments *tightest, const hs_run_control *control,
                               hs_summary *summary, hs_error *error);

#endif
