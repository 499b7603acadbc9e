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

/* When a job's trace next moves by enough to end a step. */
hs_time hs_job_next_trace_change(const hs_engine *engine, size_t job);

#endif
