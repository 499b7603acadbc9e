/* Stepping a simulation to its end and summing it up, under a run control. */
#ifndef HS_STUDY_SIMULATE_H
#define HS_STUDY_SIMULATE_H

#include "api/simulation.h"
#include "base/run_control.h"

typedef struct {
    hs_summary_depth depth;
    const hs_recording *recording; /* may be NULL */
    bool stop_at_failure;          /* as soon as a requirement is broken */
    bool keep_partial;             /* an interruption gives an incomplete summary, in place of failing */
    double most_wall_s;            /* a run that takes longer gives one too; 0 for no limit */
} hs_stepping;

/* From time zero. */
hs_status hs_simulate(hs_simulation *simulation, const hs_stepping *stepping, const hs_run_control *control,
                      hs_summary *summary, hs_error *error);
hs_status hs_simulate_scenario(const hs_scenario *scenario, const hs_stepping *stepping,
                               const hs_run_control *control, hs_summary *summary, hs_error *error);

#endif
