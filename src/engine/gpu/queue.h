/* The jobs that a step visits, and who holds each set of GPUs. A job is active from its start until it
   finishes, but not while it waits behind another, so a step's cost follows the jobs that run at once. */
#ifndef HS_ENGINE_GPU_QUEUE_H
#define HS_ENGINE_GPU_QUEUE_H

#include "engine/engine.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): `job` is declared here, as a pointer to each row's index in turn
 */
#define HS_EACH_ACTIVE(job, engine)                                                                          \
    for (const uint32_t *job = (engine)->state.active;                                                       \
         job < (engine)->state.active + (engine)->state.site->queue.active_count; job++)
/* NOLINTEND(bugprone-macro-parentheses) */

void hs_queue_begin(hs_engine *engine);

/* Makes active those whose start has come. Returns the next start. */
hs_time hs_queue_admit(hs_engine *engine);

/* Whether another job holds some of its GPUs, or has been queued for them for longer. */
bool hs_queue_blocks(const hs_engine *engine, size_t job);

/* The GPU-seconds for which those that were free for a job have idled, while it waited for others. */
double hs_queue_stranded_gpu_s(const hs_engine *engine, size_t job);

/* Once it has finished, or is blocked. One that is blocked comes back when that may have changed. */
void hs_queue_drop(hs_engine *engine, size_t job);

/* Once it has started, and holds what it will run on. */
void hs_queue_leave(hs_engine *engine, size_t job);

/* Brings the list up to date, in the order of the rows. Returns whether any job has come onto it. */
bool hs_queue_tidy(hs_engine *engine);

void hs_queue_take(hs_engine *engine, size_t set, size_t job);

/* `for_good` is false for a set that a job does without, and so counts in its own loss until it ends. */
void hs_queue_release(hs_engine *engine, size_t set, bool for_good);

#endif
