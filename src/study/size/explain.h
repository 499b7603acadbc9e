/* Why the smallest tank that passes is not the hand formula's. */
#ifndef HS_STUDY_SIZE_EXPLAIN_H
#define HS_STUDY_SIZE_EXPLAIN_H

#include "study/size/sizing.h"

/* Runs the scenario, whose tanks have the sizes found, and fills in this one's `ready_s` and `differences`.
 */
hs_status hs_size_explain(hs_size *size, const hs_scenario *scenario, const hs_run_control *control,
                          hs_error *error);

#endif
