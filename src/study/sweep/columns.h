/* The table that a sweep's plan fills. */
#ifndef HS_STUDY_SWEEP_COLUMNS_H
#define HS_STUDY_SWEEP_COLUMNS_H

#include "study/sweep/plan.h"

/* Inputs come first, in the order that hs_sweep_case_make fills them: the failure, the label, the listed
   settings, the axes, the sample and its seed. `sizing` has been posed, if the cases are sized. */
hs_status hs_sweep_add_columns(hs_sweep_plan *plan, const hs_sizing *sizing, hs_error *error);

#endif
