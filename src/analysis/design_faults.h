/* What the steady state shows to be impossible about a design. */
#ifndef HS_ANALYSIS_DESIGN_FAULTS_H
#define HS_ANALYSIS_DESIGN_FAULTS_H

#include "analysis/records.h"

/* While whatever had no balance is still pinned. `swing_K` is how far the controls were still moving it. */
void hs_design_faults_find(const hs_engine *engine, double swing_K, hs_notes *faults);

/* At time zero: what may be possible in other weather, but is not in this. */
void hs_design_doubts_find(const hs_monitor *monitor, hs_notes *warnings);

#endif
