/* Why the smallest tank that passes is not the hand formula's. */
#ifndef HS_STUDY_SIZE_EXPLAIN_H
#define HS_STUDY_SIZE_EXPLAIN_H

#include "study/size.h"

/* Runs `scenario`, which has the tanks that were found, once more while following each loop's heat. Fills in
   each size's `ready_s` and `differences`, and adds the run's warnings. */
hs_status hs_sizing_explain(hs_sizing *sizing, const hs_scenario *scenario, const hs_oversight *oversight,
                            hs_error *error);

#endif
