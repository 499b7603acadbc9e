/* One run of a scenario, for no more than its verdict. */
#ifndef HS_STUDY_SIZE_TRIAL_H
#define HS_STUDY_SIZE_TRIAL_H

#include "analysis/summary.h"
#include "api/scenario.h"
#include "study/parallel.h"

typedef struct {
    double value;
    hs_verdict verdict;
    double simulated_s; /* a run stops at its first failure, and is lengthened while inconclusive */
    const char *reason; /* "" for a pass */
    const char *start;  /* of the weather; NULL for the scenario's own */
} hs_trial;

/* Runs a copy of the scenario from the trial's `start`, and fills in the outcome, whose text goes in the
 * arena. */
hs_status hs_trial_run(const hs_scenario *scenario, const hs_run_control *control, hs_arena *arena,
                       hs_trial *trial, hs_error *error);

/* Gives the scenario the start and the length of a trial that passed. */
hs_status hs_trial_restage(const hs_trial *trial, hs_scenario *scenario, hs_error *error);

static inline bool hs_trial_passes(const hs_trial *trial) {
    return trial->verdict == HS_VERDICT_PASS;
}

#endif
