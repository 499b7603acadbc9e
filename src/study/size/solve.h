/* Answering every size of a question, at every hour that it asks about. */
#ifndef HS_STUDY_SIZE_SOLVE_H
#define HS_STUDY_SIZE_SOLVE_H

#include "study/size/sizing.h"

/* `sizing` is as for hs_sizing_pose. */
hs_status hs_sizing_solve(const hs_scenario *scenario, const hs_size_question *question,
                          const hs_run_control *control, hs_sizing *sizing, hs_error *error);

#endif
