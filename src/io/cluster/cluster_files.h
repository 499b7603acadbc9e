/* Readers of a platform team's own files. `facts` may be NULL, and is to be freed whether or not they
   succeed. After a failure there is nothing else to free. */
#ifndef HS_IO_CLUSTER_CLUSTER_FILES_H
#define HS_IO_CLUSTER_CLUSTER_FILES_H

#include "io/data/file_facts.h"
#include "schema/file_hints.h"
#include "workload/cluster.h"

/* A table of CDU, rack and hostname. */
hs_status hs_host_map_read(const char *path, const hs_file_hints *hints, hs_host_map *map,
                           hs_file_facts *facts, hs_notes *warnings, hs_error *error);

/* The output of `nvidia-smi -q`, as text or XML. Of several GPUs it takes the most power and the lowest
   thresholds. */
hs_status hs_gpu_limits_read(const char *path, hs_gpu_limits *limits, hs_notes *warnings, hs_error *error);

/* The output of `sacct`, or the Standard Workload Format. */
hs_status hs_job_log_read(const char *path, hs_job_log *log, hs_file_facts *facts, hs_notes *warnings,
                          hs_error *error);

/* Whether a file looks like one of those. */
bool hs_file_is_host_map(const char *path, const hs_file_hints *hints);
bool hs_file_is_gpu_report(const char *path, const hs_file_hints *hints);
bool hs_file_is_job_log(const char *path, const hs_file_hints *hints);

#endif
