/* A job log while it is read: what the readers of its two formats share. */
#ifndef HS_IO_CLUSTER_JOB_ROWS_H
#define HS_IO_CLUSTER_JOB_ROWS_H

#include "base/line_list.h"
#include "io/data/file_facts.h"
#include "workload/cluster.h"

/* Why a row is left out. */
typedef enum { HS_ROW_UNREADABLE, HS_ROW_NEVER_RAN, HS_ROW_WITHOUT_GPUS, HS_ROW_FLAWS } hs_row_flaw;

typedef struct {
    const char *path;
    hs_job_log *log;
    hs_file_facts *facts;
    double origin_s; /* what its jobs' starts count from, since 1970; NaN if the log has no dates */
    size_t flaw_counts[HS_ROW_FLAWS];
    hs_line_list flaws[HS_ROW_FLAWS];
    hs_line_list two_lengths; /* rows whose end and length disagree */
} hs_job_rows;

/* Copies the job's texts. */
hs_status hs_job_rows_add(hs_job_rows *rows, hs_logged_job job, hs_error *error);
void hs_job_rows_leave_out(hs_job_rows *rows, hs_row_flaw flaw, size_t line);

/* Puts the jobs in order, counts time from the first, and warns of the rows left out. */
hs_status hs_job_rows_finish(hs_job_rows *rows, hs_notes *warnings, hs_error *error);

bool hs_file_is_sacct(const char *path);
hs_status hs_sacct_read(hs_job_rows *rows, hs_error *error);

bool hs_file_is_swf(const char *path);
hs_status hs_swf_read(hs_job_rows *rows, hs_error *error);

#endif
