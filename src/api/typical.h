/* Trying a pass again with what real plant has, in place of each best-case default that applies to the
   scenario. A setting is changed on all like equipment at once, so the number of runs does not grow with the
   plant. */
#ifndef HS_API_TYPICAL_H
#define HS_API_TYPICAL_H

#include "api/simulation.h"

/* Gives `scenario`, of which `model` was compiled, the typical values of one parameter, or with NULL of all.
 */
hs_status hs_typical_apply(hs_scenario *scenario, const hs_model *model, const hs_parameter *only,
                           hs_error *error);

/* Fills in what overturns the summary's verdict, if that is a pass. `interrupted` may be NULL; once it is
   set, the summary says that the search was cut short. */
hs_status hs_typical_try(const hs_simulation *simulation, const atomic_bool *interrupted, hs_summary *summary,
                         hs_error *error);

#endif
