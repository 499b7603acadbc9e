/* The coolant that leaves each rack, before any pipework dilutes it. */
#ifndef HS_ANALYSIS_RACK_OUTLETS_H
#define HS_ANALYSIS_RACK_OUTLETS_H

#include "analysis/records.h"

void hs_rack_outlets_begin(hs_monitor *monitor, size_t circuit);

/* Takes in the latest step, and judges the racks' limits. */
void hs_rack_outlets_step(hs_monitor *monitor, size_t circuit);

#endif
