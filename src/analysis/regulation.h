/* How well set points are held: a pod's supply against its own, and each real controller for hunting. */
#ifndef HS_ANALYSIS_REGULATION_H
#define HS_ANALYSIS_REGULATION_H

#include "analysis/records.h"
#include "analysis/summary.h"

void hs_regulation_begin(hs_monitor *monitor);
void hs_regulation_step_circuit(hs_monitor *monitor, size_t circuit);
void hs_regulation_step_controllers(hs_monitor *monitor);

/* The supply less its set point. */
double hs_supply_error_K(const hs_engine *engine, size_t circuit);

/* Whether any controller hunts at present. */
bool hs_hunting_goes_on(const hs_monitor *monitor);

/* Takes one of its circuits into a pod's figures. */
void hs_regulation_sum_up(const hs_monitor *monitor, size_t circuit, hs_pod_summary *sums);

/* The widest hunt of each group's controllers, with a warning. */
hs_status hs_summarise_hunts(const hs_monitor *monitor, hs_summary *summary, hs_error *error);

/* What qualifies a pass. `ahead` has looked past the end. */
void hs_regulation_note(const hs_monitor *monitor, const hs_monitor *ahead, hs_notes *reasons);

#endif
