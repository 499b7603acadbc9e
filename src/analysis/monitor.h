/* Keeping a run's records. */
#ifndef HS_ANALYSIS_MONITOR_H
#define HS_ANALYSIS_MONITOR_H

#include "analysis/records.h"

/* At time zero. */
void hs_monitor_begin(hs_monitor *monitor);

/* Takes in the step that the engine has just committed. */
void hs_monitor_step(hs_monitor *monitor);

#endif
