/* Placing the jobs of a log on nodes, as they would run with nothing going wrong. */
#ifndef HS_MODEL_CLUSTER_PLACEMENT_H
#define HS_MODEL_CLUSTER_PLACEMENT_H

#include "model/compile.h"

typedef struct {
    const hs_logged_job *logged;
    double start_s; /* these two from the log's first start */
    double end_s;
    double gpus;
    size_t parts; /* rows of the log: more than one for a heterogeneous job */
    hs_nodes nodes;
    const uint64_t *shares; /* as a row's */
} hs_placed_job;

typedef struct {
    size_t count;
    hs_placed_job *jobs;
} hs_placed_jobs;

/* No two of them have a GPU at once. They live in `arena`. Those that are left out or changed are warned of.
 */
hs_status hs_place_jobs(const hs_compiler *compiler, const hs_job_design *design, const char *path,
                        hs_arena *arena, hs_placed_jobs *placed);

#endif
