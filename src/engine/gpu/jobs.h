/* Jobs and their GPUs: what each asks of the other. */
#ifndef HS_ENGINE_GPU_JOBS_H
#define HS_ENGINE_GPU_JOBS_H

#include "engine/engine.h"

/* At a step's start. Returns the time by which the step must end. */
hs_time hs_jobs_control(hs_engine *engine);

/* Only the changes of phase that are due. */
void hs_jobs_update(hs_engine *engine);

void hs_jobs_try(hs_engine *engine);

/* What the batch is asked for in the step being tried. */
void hs_batch_demand(hs_engine *engine, size_t batch);

/* How far into its trace a job has come. */
double hs_job_trace_position_s(const hs_engine *engine, size_t job);

/* How much of a trace is repeated past the end of a run that has played it only up to `until_s`: all that
   was played if it loops, and otherwise the last minute. */
double hs_job_replayed_s(const hs_job_spec *spec, double until_s);

/* At a run's end, the period with which the job's trace will repeat; zero unless it loops. */
double hs_job_trace_cycle_s(const hs_engine *engine, size_t job);

void hs_jobs_commit(hs_engine *engine);

#endif
