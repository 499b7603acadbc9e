/* A job log, in whichever format it has. */
#include <math.h>

#include "io/cluster/cluster_files.h"
#include "io/cluster/job_rows.h"

bool hs_file_is_job_log(const char *path, const hs_file_hints *hints __attribute__((unused))) {
    return hs_file_is_swf(path) || hs_file_is_sacct(path);
}

hs_status hs_job_log_read(const char *path, hs_job_log *log, hs_file_facts *facts, hs_notes *warnings,
                          hs_error *error) {
    HS_SCOPED(hs_file_facts_free) hs_file_facts unwanted = {0};
    *log = (hs_job_log){.processors_per_node = 1};
    hs_job_rows rows = {
        .path = path, .log = log, .facts = facts != NULL ? facts : &unwanted, .origin_s = NAN};
    hs_status status = hs_file_is_swf(path) ? hs_swf_read(&rows, error) : hs_sacct_read(&rows, error);
    status = status == HS_OK ? hs_job_rows_finish(&rows, warnings, error) : status;
    if (status != HS_OK) {
        hs_arena_free(&log->arena);
    }
    return status;
}
