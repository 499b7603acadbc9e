/* The parts of a summary that come from a monitor. Each adds to what those before it have filled in. */
#ifndef HS_ANALYSIS_SUMMARISE_H
#define HS_ANALYSIS_SUMMARISE_H

#include "analysis/records.h"
#include "analysis/summary.h"
#include "base/run_control.h"

hs_status hs_summarise_figures(const hs_monitor *monitor, hs_summary *summary, hs_error *error);
hs_status hs_summarise_gpus(const hs_monitor *monitor, hs_summary *summary, hs_error *error);

/* The first is a part of the figures. The second lists the costliest jobs of logs, and perhaps all of them.
 */
hs_status hs_summarise_jobs(const hs_engine *engine, hs_summary *summary, hs_error *error);
hs_status hs_summarise_logged_jobs(const hs_engine *engine, bool all, hs_summary *summary, hs_error *error);

/* The times of the monitor's `loop`, from reruns of `model`, in which it has the same name and load. Any that
 * `sums` holds already are taken for a guess. */
hs_status hs_summarise_margin(const hs_monitor *monitor, size_t loop, const hs_model *model,
                              const hs_run_control *control, hs_loop_summary *sums, hs_error *error);

/* Looks ahead past the end of a run that has broken no requirement. */
hs_status hs_summarise_verdict(const hs_monitor *monitor, hs_summary *summary, hs_error *error);

#endif
