/* A map of hosts, a GPU's limits and a job log: each input goes to all three readers. */
#include <math.h>

#include "fuzz/harness.h"
#include "io/cluster/cluster_files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = input_file(data, size);
    hs_error error = {0};
    hs_notes warnings = {0};
    hs_host_map map;
    if (accepted(hs_host_map_read(path, NULL, &map, NULL, &warnings, &error), &error)) {
        REQUIRE(map.count > 0 && map.hosts[0].host[0] != '\0');
        hs_arena_free(&map.arena);
    }
    hs_gpu_limits limits;
    if (accepted(hs_gpu_limits_read(path, &limits, &warnings, &error), &error)) {
        REQUIRE(limits.gpus > 0 && !isinf(limits.power_limit_W) && !isinf(limits.shutdown_C));
    }
    hs_job_log log;
    if (accepted(hs_job_log_read(path, &log, NULL, &warnings, &error), &error)) {
        for (const hs_logged_job *job = log.jobs; job < log.jobs + log.count; job++) {
            REQUIRE(isfinite(job->start_s + job->elapsed_s + job->nodes) && job->start_s >= 0);
            REQUIRE(job->elapsed_s > 0 && job->nodes >= 1);
        }
        hs_arena_free(&log.arena);
    }
    hs_notes_free(&warnings);
    return 0;
}
