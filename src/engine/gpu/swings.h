/* Steps that pass over a job's swings of power. Landing on every swing of many jobs would take time in
 * proportion to the square of their number. So, among many, a job whose GPUs all run freely draws its mean
 * over a short step, and what its swings add to that is worked out beside it. */
#ifndef HS_ENGINE_GPU_SWINGS_H
#define HS_ENGINE_GPU_SWINGS_H

#include "engine/engine.h"

/* Whether so many jobs swing apart. */
bool hs_swings_are_many(const hs_engine *engine);

/* Lists the job's next swings in the step's record. Returns the time by which the step must end. */
hs_time hs_swings_plan(hs_engine *engine, size_t job);

static inline bool hs_swings_within_step(const hs_engine *engine, size_t job) {
    const hs_swings *swings = &engine->step.jobs[job].swings;
    return swings->count > 0 &&
           swings->at[0] < engine->step.site->began + hs_time_from(engine->step.site->step_s);
}

/* For a job with swings within the step: its mean power as a share of full, and how far above that it is a
 * share of the way through. */
double hs_swings_mean(const hs_engine *engine, size_t job);
double hs_swings_excess(const hs_engine *engine, size_t job, double share);

/* What they add to a die of a batch at that moment, and to the peak of one whose plate rises by `rise_K` in
 * the step. */
double hs_swings_die_K(const hs_engine *engine, size_t batch, double share);
double hs_swings_crest_K(const hs_engine *engine, size_t batch, double rise_K);

/* The first swing that the trial passed over although some GPU of that job did not run freely; HS_NEVER if
 * none. */
hs_time hs_swings_missed(const hs_engine *engine);

/* Takes the job through those within the step, and returns the time that is left of it. */
double hs_swings_commit(hs_engine *engine, size_t job);

#endif
