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

void hs_jobs_commit(hs_engine *engine);

#endif
