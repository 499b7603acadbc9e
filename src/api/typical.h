/* Trying a pass again with what real plant has, in place of each best-case default that applies to the
   scenario. A setting is changed on all like equipment at once, so the number of runs does not grow with the
   plant. */
#ifndef HS_API_TYPICAL_H
#define HS_API_TYPICAL_H

#include "api/simulation.h"

/* Gives `scenario`, of which `model` was compiled, every typical value that it can take. A rack whose GPUs
   draw all its `power`, for one, cannot have a lower `capture`. */
hs_status hs_typical_apply(hs_scenario *scenario, const hs_model *model, hs_error *error);

/* Zeroed, there is no progress and no interruption. */
typedef struct {
    const atomic_bool *interrupted; /* once it is set, the summary says that the search was cut short */
    void (*progress)(void *context, double share);
    void *context;
} hs_typical_control;

/* Fills in what overturns the summary's verdict, if that is a pass. */
hs_status hs_typical_try(const hs_simulation *simulation, hs_typical_control control, hs_summary *summary,
                         hs_error *error);

#endif
