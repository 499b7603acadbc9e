/* What GPUs are asked for in the step that is being tried. */
#ifndef HS_ENGINE_GPU_DEMAND_H
#define HS_ENGINE_GPU_DEMAND_H

#include "engine/engine.h"

/* Without its ripple, which is a batch's own. */
hs_gpu_demand hs_batch_demand(const hs_engine *engine, size_t batch);

/* For averaged swings: how far its dies' crests lie above where the mean power would hold them. */
double hs_batch_ripple_K(const hs_engine *engine, size_t batch, const hs_gpu_demand *demand);

/* How far into its trace a job has come. */
double hs_job_trace_position_s(const hs_engine *engine, size_t job);

/* How much of a trace is repeated past the end of a run that has played it only up to `until_s`: all that
   was played if it loops, and otherwise the last minute. */
double hs_job_replayed_s(const hs_job_spec *spec, double until_s);

/* At a run's end, the period with which the job's trace will repeat; zero unless it loops. */
double hs_job_trace_cycle_s(const hs_engine *engine, size_t job);

/* When a job's trace next moves by enough to end a step. */
hs_time hs_job_next_trace_change(const hs_engine *engine, size_t job);

/* The ripple follows from the rest. */
static inline bool hs_demands_are_same(const hs_gpu_demand *a, const hs_gpu_demand *b) {
    return a->full_W == b->full_W && a->wanted_W == b->wanted_W && a->waiting_W == b->waiting_W &&
           a->waiting_share == b->waiting_share && a->cap_W == b->cap_W && a->job_clock == b->job_clock &&
           a->leakage_per_K == b->leakage_per_K && a->pace == b->pace;
}

#endif
