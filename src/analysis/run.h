/* A run: an engine, and the monitor that follows it. It must stay where it was made. */
#ifndef HS_ANALYSIS_RUN_H
#define HS_ANALYSIS_RUN_H

#include "analysis/records.h"

typedef struct {
    hs_engine engine;
    hs_monitor monitor;
} hs_run;

/* Follow with hs_run_start, hs_run_copy or hs_run_carry. Free it whatever the status. */
hs_status hs_run_create(const hs_model *model, hs_run *run, hs_error *error);
void hs_run_free(hs_run *run);

/* The steady state at time zero. Adds to `faults`, which may be NULL, each way in which it falls short of the
 * design. */
void hs_run_start(hs_run *run, hs_notes *faults);

/* From copies of the bytes of an engine's snapshot and of its monitor's block, with the same Model. */
void hs_run_restore(hs_run *run, const void *snapshot, const void *records);

/* Of the monitor's run, which has the same Model. */
void hs_run_copy(hs_run *run, const hs_monitor *original);

/* The Model is the original's with more events. */
hs_status hs_run_carry(hs_run *run, const hs_run *original, hs_error *error);

/* One step, which ends at `until` at the latest. What happened in it is in monitor.log. */
hs_status hs_run_step(hs_run *run, hs_time until, hs_error *error);

#endif
