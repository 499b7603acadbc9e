/* One run of a scenario, for no more than its verdict. */
#ifndef HS_STUDY_SIZE_TRIAL_H
#define HS_STUDY_SIZE_TRIAL_H

#include "study/simulate.h"

typedef struct {
    double value;
    hs_verdict verdict;
    double simulated_s; /* a run stops at its first failure, and is lengthened while inconclusive */
    double lasts_s;     /* until a requirement is broken, even after the end; otherwise `simulated_s` */
    const char *reason; /* "" for a pass */
    const char *start;  /* of the weather; NULL for the scenario's own */
} hs_size_trial;

/* Runs a copy of the scenario from the trial's `start`, and fills in the outcome, whose text goes in the
 * arena. */
hs_status hs_size_trial_run(const hs_scenario *scenario, const hs_run_control *control, hs_arena *arena,
                            hs_size_trial *trial, hs_error *error);

/* The simulation of one such run. With no `start`, the scenario's own stands. Beyond its `duration` it meets
   no further events, and the weather stays as it was. */
hs_status hs_size_trial_begin(const hs_scenario *scenario, const char *start, double least_s,
                              hs_simulation **simulation, hs_error *error);

static inline bool hs_size_trial_passes(const hs_size_trial *trial) {
    return trial->verdict == HS_VERDICT_PASS;
}

#endif
