/* Compiling a job log: a row for each of its jobs that the run meets. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/calendar.h"
#include "base/numeric.h"
#include "base/random.h"
#include "model/cluster/nodes.h"
#include "model/cluster/placement.h"

/* A start or an end. */
typedef struct {
    double time_s;
    double gpus;
} edge;

static int by_time(const void *left, const void *right) {
    const edge *a = left;
    const edge *b = right;
    return a->time_s != b->time_s ? (a->time_s > b->time_s) - (a->time_s < b->time_s)
                                  : (a->gpus > b->gpus) - (a->gpus < b->gpus);
}

/* The first moment between two times at which most GPUs are at work, and how many. */
static edge busiest(const edge *edges, size_t count, double from_s, double to_s) {
    edge most = {from_s, 0};
    double gpus = 0;
    for (size_t i = 0; i + 1 < count && edges[i].time_s < to_s; i++) {
        gpus += edges[i].gpus;
        most = edges[i + 1].time_s > from_s && gpus > most.gpus ? (edge){edges[i].time_s, gpus} : most;
    }
    return most;
}

/* From 1970; NaN if the text is no date. */
static double date_s(const char *text) {
    static const char *const forms[] = {"%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M",
                                        "%Y-%m-%d %H:%M", "%Y-%m-%d"};
    for (size_t i = 0; i < HS_COUNT_OF(forms); i++) {
        struct tm parts = {0};
        const char *rest = strptime(text, forms[i], &parts);
        const int year = parts.tm_year + 1900;
        if (rest != NULL && *rest == '\0' && year > 0 &&
            parts.tm_mday <= hs_days_in_month(parts.tm_mon + 1, hs_is_leap_year(year))) {
            return hs_year_start_s(year) +
                   HS_DAY_S *
                       (hs_days_before_month(parts.tm_mon + 1, hs_is_leap_year(year)) + parts.tm_mday - 1) +
                   HS_HOUR_S * parts.tm_hour + 60.0 * parts.tm_min + parts.tm_sec;
        }
    }
    return NAN;
}

static hs_status find_start(const hs_compiler *compiler, hs_job_design *design) {
    const char *start = design->plan.spec->log_start;
    if (strcmp(start, "first") == 0 || strcmp(start, "busiest") == 0) {
        design->log_start_s = start[0] == 'b' ? design->busiest_s : 0;
    } else if (!isnan(date_s(start))) {
        design->log_start_s = date_s(start) - design->log->first_start_s;
    } else if (hs_quantity_parse(HS_DURATION, start, &design->log_start_s, compiler->error) != HS_OK) {
        return HS_REFUSE_AT(
            compiler->error, design->group, "log_start",
            "\"%s\" is not a start; write \"first\", \"busiest\", a date such as \"2026-03-02 08:00\", or "
            "a duration such as \"36 h\"",
            start);
    }
    return isnan(design->log_start_s) ? HS_REFUSE_AT(compiler->error, design->group, "log_start",
                                                     "the log has no dates; give a duration")
                                      : HS_OK;
}

static bool copy_nodes(hs_arena *arena, const hs_placed_job *job, hs_job_row *row) {
    row->nodes = (hs_nodes){job->nodes.count,
                            hs_arena_copy(arena, job->nodes.spans, job->nodes.count, sizeof(hs_span))};
    if (job->shares != NULL) {
        row->shares = hs_arena_copy(arena, job->shares, hs_nodes_count(job->nodes), sizeof *job->shares);
    }
    return row->nodes.spans != NULL && (job->shares == NULL || row->shares != NULL);
}

static hs_status add_rows(const hs_compiler *compiler, hs_job_design *design, const hs_placed_jobs *placed,
                          double to_s) {
    const double from_s = design->log_start_s;
    double last_s = 0;
    for (const hs_placed_job *job = placed->jobs; job < placed->jobs + placed->count; job++) {
        last_s =
            hs_max(last_s, job->logged->still_running ? job->start_s + job->logged->elapsed_s : job->end_s);
        if (job->end_s <= from_s || job->start_s >= to_s) {
            continue;
        }
        hs_job_row row = {.design = design, .logged = job->logged, .plan = design->plan, .gpus = job->gpus};
        row.plan.key = hs_key(design->plan.key, job->logged->line);
        row.plan.start_s += hs_max(job->start_s - from_s, 0);
        row.plan.ran_s = hs_max(from_s - job->start_s, 0);
        design->replayed += job->parts;
        row.plan.logged_s = job->end_s - hs_max(job->start_s, from_s);
        HS_TRY(copy_nodes(&compiler->model->arena, job, &row) ? hs_compile_add_row(compiler, design, &row)
                                                              : HS_OUT_OF_MEMORY(compiler->error));
    }
    if (design->rows.count == 0 || from_s >= last_s) {
        return HS_REFUSE_AT(compiler->error, design->group, "log_start",
                            "the run meets no job of the log, which lasts %s; this is %s %s its first start",
                            hs_show(HS_DURATION, last_s, HS_UNITS_SI).text,
                            hs_show(HS_DURATION, fabs(from_s), HS_UNITS_SI).text,
                            from_s < 0 ? "before" : "after");
    }
    if (to_s > last_s + HS_DAY_S) {
        hs_notes_add(&compiler->model->warnings,
                     "%s: the log ends %s before the run does, and no job starts from then on",
                     hs_group_where(design->group, "log").text,
                     hs_show(HS_DURATION, to_s - last_s, HS_UNITS_SI).text);
    }
    return HS_OK;
}

static hs_status replay(const hs_compiler *compiler, hs_job_design *design, const char *path,
                        hs_arena *scratch) {
    hs_placed_jobs placed;
    HS_TRY(hs_place_jobs(compiler, design, path, scratch, &placed));
    const size_t count = 2 * placed.count;
    edge *edges = HS_NEW(scratch, edge, count);
    if (edges == NULL) {
        return HS_OUT_OF_MEMORY(compiler->error);
    }
    for (size_t i = 0; i < placed.count; i++) {
        edges[2 * i] = (edge){placed.jobs[i].start_s, placed.jobs[i].gpus};
        edges[2 * i + 1] = (edge){placed.jobs[i].end_s, -placed.jobs[i].gpus};
    }
    qsort(edges, count, sizeof *edges, by_time);
    const edge most = busiest(edges, count, 0, INFINITY);
    design->busiest_s = most.time_s;
    design->busiest_gpus = most.gpus;
    HS_TRY(find_start(compiler, design));
    const double to_s = design->log_start_s + compiler->model->scenario->duration_s - design->plan.start_s;
    design->busiest_in_run = busiest(edges, count, design->log_start_s, to_s).gpus;
    return add_rows(compiler, design, &placed, to_s);
}

hs_status hs_compile_job_log(const hs_compiler *compiler, hs_job_design *design) {
    hs_job_spec *spec = design->group->values;
    if (!isnan(spec->length_s)) {
        return HS_REFUSE_AT(compiler->error, design->group, "length", "the `log` gives each job its length");
    }
    const hs_data_file *file = NULL;
    HS_TRY(hs_compile_open(compiler, design->group, "log",
                           (hs_file_request){.kind = HS_FILE_JOB_LOG, .hints = &(hs_file_hints){0}}, &file));
    design->log = &file->log;
    if (design->log->counts_processors) {
        hs_group_settle(design->group, &spec->processors_per_node, design->log->processors_per_node);
    }
    HS_SCOPED(hs_arena_free) hs_arena scratch = {0};
    return replay(compiler, design, file->path, &scratch);
}
