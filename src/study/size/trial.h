/* One run of a scenario, for no more than its verdict. */
#ifndef HS_STUDY_SIZE_TRIAL_H
#define HS_STUDY_SIZE_TRIAL_H

#include "study/simulate.h"

typedef struct {
    double value;
    hs_verdict verdict;
    double simulated_s; /* a run stops at its first failure, and is lengthened while inconclusive */
    const char *reason; /* "" for a pass */
    const char *start;  /* of the weather; NULL for the scenario's own */
} hs_size_trial;

/* Runs a copy of the scenario from the trial's `start`, and fills in the outcome, whose text goes in the
 * arena. */
hs_status hs_size_trial_run(const hs_scenario *scenario, const hs_run_control *control, hs_arena *arena,
                            hs_size_trial *trial, hs_error *error);

/* One such run. With no `start` or a `duration_s` of 0, the scenario's own stands. */
hs_status hs_size_trial_simulate(const hs_scenario *scenario, const char *start, double duration_s,
                                 const hs_stepping *stepping, const hs_run_control *control,
                                 hs_summary *summary, hs_error *error);

static inline bool hs_size_trial_passes(const hs_size_trial *trial) {
    return trial->verdict == HS_VERDICT_PASS;
}

#endif
