#include "io/cluster/job_rows.h"

#include <math.h>
#include <stdlib.h>

#include "base/limits.h"
#include "base/text.h"

/* Longer than any cluster lives, and short enough for the engine's clock. */
static const double LONGEST_S = 3e9;

static const char *const FLAW_WORDS[HS_ROW_FLAWS] = {
    [HS_ROW_UNREADABLE] = "for want of a readable start (with the year first), length or nodes",
    [HS_ROW_NEVER_RAN] = "having never run",
    [HS_ROW_WITHOUT_GPUS] = "having no GPUs"};

void hs_job_rows_leave_out(hs_job_rows *rows, hs_row_flaw flaw, size_t line) {
    rows->flaw_counts[flaw]++;
    hs_line_list_add(&rows->flaws[flaw], line, line);
}

hs_status hs_job_rows_add(hs_job_rows *rows, hs_logged_job job, hs_error *error) {
    hs_job_log *log = rows->log;
    if (job.elapsed_s == 0 || job.nodes == 0) {
        hs_job_rows_leave_out(rows, HS_ROW_NEVER_RAN, job.line);
        return HS_OK;
    }
    if (!(job.start_s >= 0 && job.start_s < 2 * LONGEST_S && job.elapsed_s > 0 && job.elapsed_s < LONGEST_S &&
          job.nodes >= 1 && isfinite(job.nodes)) ||
        job.gpus < 0) {
        hs_job_rows_leave_out(rows, HS_ROW_UNREADABLE, job.line);
        return HS_OK;
    }
    if (log->count == HS_MOST_LOGGED_JOBS) {
        return HS_REFUSE(error, "%s:%zu: there are over %d jobs", rows->path, job.line, HS_MOST_LOGGED_JOBS);
    }
    const bool has_hosts = job.hosts != NULL;
    job.id = hs_arena_text(&log->arena, job.id);
    job.hosts = has_hosts ? hs_arena_text(&log->arena, job.hosts) : NULL;
    log->jobs = hs_arena_extend(&log->arena, log->jobs, log->count, sizeof job);
    if (log->jobs == NULL || job.id == NULL || (has_hosts && job.hosts == NULL)) {
        return HS_OUT_OF_MEMORY(error);
    }
    log->jobs[log->count++] = job;
    return HS_OK;
}

static int by_start(const void *left, const void *right) {
    const hs_logged_job *a = left;
    const hs_logged_job *b = right;
    return a->start_s != b->start_s ? (a->start_s > b->start_s) - (a->start_s < b->start_s)
                                    : (a->line > b->line) - (a->line < b->line);
}

hs_status hs_job_rows_finish(hs_job_rows *rows, hs_notes *warnings, hs_error *error) {
    hs_job_log *log = rows->log;
    for (hs_row_flaw flaw = 0; flaw < HS_ROW_FLAWS; flaw++) {
        const size_t count = rows->flaw_counts[flaw];
        const hs_lines_shown lines = hs_line_list_show(&rows->flaws[flaw], "line");
        if (count > 0 && log->count == 0) {
            return HS_REFUSE(error, "%s: no job can be replayed; rows are left out, %s: %s", rows->path,
                             FLAW_WORDS[flaw], lines.text);
        }
        if (count > 0) {
            hs_notes_add(warnings, "%s: %zu %s left out, %s: %s", rows->path, count,
                         count == 1 ? "row is" : "rows are", FLAW_WORDS[flaw], lines.text);
        }
    }
    if (log->count == 0) {
        return HS_REFUSE(error, "%s: there are no jobs in it; a row whose ID has a dot is a step of one",
                         rows->path);
    }
    if (rows->two_lengths.span_count > 0) {
        hs_notes_add(warnings,
                     "%s: End less Start is taken as a job's length, though Elapsed differs, as it does "
                     "across a suspension or a change of the clocks: %s",
                     rows->path, hs_line_list_show(&rows->two_lengths, "line").text);
    }
    qsort(log->jobs, log->count, sizeof *log->jobs, by_start);
    const double first_s = log->jobs[0].start_s;
    log->first_start_s = rows->origin_s + first_s;
    for (size_t i = 0; i < log->count; i++) {
        log->jobs[i].start_s -= first_s;
    }
    return HS_OK;
}
