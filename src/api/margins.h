/* The margins in time of all a run's loops, each from the smallest model that gives the same answer. */
#ifndef HS_API_MARGINS_H
#define HS_API_MARGINS_H

#include "analysis/summarise.h"
#include "api/scenario.h"

/* A loop whose search is interrupted goes without, and a warning says so. */
hs_status hs_margins_find(const hs_scenario *scenario, const hs_monitor *monitor,
                          const hs_run_control *control, hs_summary *summary, hs_error *error);

/* Whether it has thousands of distinct GPUs that have all run freely, and that together draw what they would
 * without scatter. Leaving that out then lets symmetry make further runs cheap. */
bool hs_can_spare_scatter(const hs_model *model, const hs_monitor *monitor);

#endif
