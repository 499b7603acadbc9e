/* Trying a pass again with what real plant has, in place of each best-case default that applies to the
   scenario. A setting is changed on all like equipment at once, so the number of runs does not grow with the
   plant. */
#ifndef HS_API_TYPICAL_H
#define HS_API_TYPICAL_H

#include "api/simulation.h"

/* Gives `scenario`, of which `model` was compiled, every typical value that it can take. A rack whose GPUs
   draw all its `power`, for one, cannot have a lower `capture`. */
hs_status hs_typical_apply(hs_scenario *scenario, const hs_model *model, hs_error *error);

/* Fills in what overturns the summary's verdict, if that is a pass. If it is interrupted, the summary says
 * so. */
hs_status hs_typical_try(const hs_simulation *simulation, const hs_run_control *control, hs_summary *summary,
                         hs_error *error);

#endif
