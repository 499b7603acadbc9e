/* Inputs that are varied and move no result, as when a weather file takes the place of `site.dry_bulb`. Such
   a sweep would seem to show that the plant is indifferent to them. Neither check is made of one shard alone.
 */
#ifndef HS_STUDY_SWEEP_IDLE_INPUTS_H
#define HS_STUDY_SWEEP_IDLE_INPUTS_H

#include "io/result/journal.h"
#include "study/sweep/plan.h"

/* Of a grid or a list, from the cases that differ in nothing else. */
hs_status hs_warn_of_idle_grid(const hs_journal *journal, hs_notes *warnings, hs_error *error);

/* No two samples differ in one input alone, so a few are run again with another draw of it. */
hs_status hs_warn_of_idle_draws(const hs_sweep_plan *plan, const hs_journal *journal,
                                const hs_run_control *control, hs_notes *warnings, hs_error *error);

#endif
