/* Jobs on their GPUs: starting, stopping, changing nodes and booking their progress. A `job` is the index of
 * a row. */
#ifndef HS_ENGINE_GPU_JOBS_H
#define HS_ENGINE_GPU_JOBS_H

#include "engine/engine.h"

/* At a step's start. Returns the time by which the step must end. */
hs_time hs_jobs_control(hs_engine *engine);

/* Only the changes of phase that are due. */
void hs_jobs_update(hs_engine *engine);

void hs_jobs_try(hs_engine *engine);
void hs_jobs_commit(hs_engine *engine);

/* Has each running job of a member of `jobs` crash, or checkpoint. */
void hs_jobs_ask(hs_engine *engine, size_t design, hs_verb verb);

#endif
