/* What a reviewer should know of a pass: how it was earned, and what it was not tried against. */
#ifndef HS_ANALYSIS_PROVISOS_H
#define HS_ANALYSIS_PROVISOS_H

#include "analysis/records.h"

/* `ahead` has looked past the end. */
void hs_qualify_pass(const hs_monitor *monitor, const hs_monitor *ahead, hs_notes *reasons);

#endif
