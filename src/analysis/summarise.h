/* The parts of a summary that come from a monitor. Each adds to what those before it have filled in. */
#ifndef HS_ANALYSIS_SUMMARISE_H
#define HS_ANALYSIS_SUMMARISE_H

#include "analysis/records.h"
#include "analysis/summary.h"

hs_status hs_summarise_figures(const hs_monitor *monitor, hs_summary *summary, hs_error *error);
hs_status hs_summarise_gpus(const hs_monitor *monitor, hs_summary *summary, hs_error *error);

/* Reruns `model`, which is the engine's own or one that puts the same load on the same loops. */
hs_status hs_summarise_margins(const hs_monitor *monitor, const hs_model *model, hs_summary *summary,
                               hs_error *error);

/* Looks ahead past the end of a run that has broken no requirement. */
hs_status hs_summarise_verdict(const hs_monitor *monitor, hs_summary *summary, hs_error *error);

#endif
