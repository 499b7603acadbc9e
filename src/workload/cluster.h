/* What a platform team's own files say: its map of hosts, its GPU's limits and its scheduler's log. */
#ifndef HS_WORKLOAD_CLUSTER_H
#define HS_WORKLOAD_CLUSTER_H

#include <stdbool.h>

#include "base/arena.h"

typedef struct {
    const char *cdu; /* those that share a header are parted by commas */
    const char *rack;
    const char *host;
    double position; /* in the rack; NaN if not given */
    size_t line;
} hs_mapped_host;

/* In order of CDU, rack, position and name. */
typedef struct {
    hs_arena arena;
    size_t count;
    hs_mapped_host *hosts;
} hs_host_map;

/* What is not reported is NaN. */
typedef struct {
    char product[96];
    size_t gpus;
    bool relative; /* the thresholds were worked out from T.Limit values */
    double power_limit_W;
    double default_power_limit_W;
    double min_power_limit_W;
    double throttle_C;
    double slowdown_C;
    double shutdown_C;
} hs_gpu_limits;

typedef struct {
    const char *id;
    const char *hosts; /* a hostlist, or NULL */
    double start_s;    /* from the log's first start */
    double elapsed_s;
    double nodes; /* in the Standard Workload Format, processors */
    double gpus;  /* in all; NaN if the log does not say */
    size_t line;
    bool still_running; /* when the log was saved */
} hs_logged_job;

/* In order of start. */
typedef struct {
    hs_arena arena;
    bool counts_processors;
    double processors_per_node; /* by its header, or else 1 */
    double first_start_s;       /* from 1970, by the log's own clock; NaN if it has no dates */
    size_t count;
    hs_logged_job *jobs;
} hs_job_log;

#endif
