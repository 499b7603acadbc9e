/* The data files that a sweep's cases read. */
#ifndef HS_STUDY_SWEEP_FILES_H
#define HS_STUDY_SWEEP_FILES_H

#include "study/sweep/plan.h"

typedef hs_status hs_path_visitor(void *context, const char *path, hs_error *error);

/* Those of the scenario, the list of cases, and any that are values of a varied setting. They need not exist.
 */
hs_status hs_sweep_visit_files(const hs_sweep_plan *plan, hs_path_visitor *visit, void *context,
                               hs_error *error);

#endif
