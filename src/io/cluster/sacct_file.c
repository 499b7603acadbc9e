/* The output of Slurm's `sacct`: parted by a delimiter, or in columns over a ruler of dashes. */
#include <stdlib.h>
#include <string.h>

#include "base/calendar.h"
#include "base/hostlist.h"
#include "base/numeric.h"
#include "io/cluster/job_rows.h"
#include "io/table/heading.h"
#include "io/table/number.h"
#include "io/table/timestamp.h"
#include "io/text_file.h"

#define ADVICE "save the output of `sacct -a -X -P -o JobID,Start,End,Elapsed,NodeList,AllocTRES`"

enum { ID, START, END, ELAPSED, HOSTS, NODES, RESOURCES, COLUMNS, LINES_SAMPLED = 20 };

/* A spreadsheet's numbers for 1990 and 2100. */
static const double FIRST_DAY_NUMBER = 32874;
static const double LAST_DAY_NUMBER = 73051;
/* It may also have dropped the seconds. */
static const double ROUNDING_S = 60;

static const struct {
    hs_role role;
    const char *names;
} HEADINGS[COLUMNS] = {[ID] = {HS_ROLE_JOB, "jobid jobidraw"},
                       [START] = {HS_ROLE_START, "start"},
                       [END] = {HS_ROLE_END, "end"},
                       [ELAPSED] = {HS_ROLE_ELAPSED, "elapsed elapsedraw"},
                       [HOSTS] = {HS_ROLE_HOST, "nodelist"},
                       [NODES] = {HS_ROLE_NODES, "nnodes allocnodes"},
                       [RESOURCES] = {HS_ROLE_GPUS, "alloctres"}};

typedef struct {
    hs_records *records;
    char *ruler;
    hs_record header;
    size_t width; /* of the header, with any empty cell that `sacct -p` ends it with */
    size_t columns[COLUMNS];
    double zone_s; /* the first offset that the file gives; NaN until then */
} reader;

static void close_reader(reader *self) {
    hs_records_close(self->records);
    free(self->ruler);
}

static bool is_ruler(const char *line) {
    return line[0] == '-' && line[strspn(line, "- ")] == '\0';
}

static hs_status find_ruler(const char *path, char **ruler, hs_error *error) {
    hs_text_stream *stream = NULL;
    HS_TRY(hs_text_stream_open(path, &stream, error));
    hs_status status = HS_OK;
    char *line = NULL;
    for (size_t i = 0;
         i < LINES_SAMPLED && (status = hs_text_stream_line(stream, &line, error)) == HS_OK && line != NULL;
         i++) {
        if (is_ruler(line)) {
            status = (*ruler = strdup(line)) != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
            break;
        }
    }
    hs_text_stream_close(stream);
    return status;
}

static size_t column_named(const hs_record *header, const char *names) {
    for (size_t i = 0; i < header->count; i++) {
        if (hs_heading_is(header->cells[i], names)) {
            return i;
        }
    }
    return HS_NO_COLUMN;
}

static bool has(const reader *self, size_t column) {
    return self->columns[column] != HS_NO_COLUMN;
}

static bool has_nodes(const reader *self) {
    return has(self, HOSTS) || has(self, NODES) || has(self, RESOURCES);
}

/* Reads up to the header, which may follow the command that made it. */
static hs_status open_reader(reader *self, const char *path, hs_error *error) {
    char delimiter = '|';
    HS_TRY(hs_delimiter_find(path, &delimiter, error));
    HS_TRY(find_ruler(path, &self->ruler, error));
    HS_TRY(hs_records_open(path, delimiter, &self->records, error));
    hs_records_follow_ruler(self->records, self->ruler);
    for (size_t tried = 0; tried < LINES_SAMPLED; tried++) {
        HS_TRY(hs_records_next(self->records, &self->header, error));
        for (size_t i = 0; i < COLUMNS; i++) {
            self->columns[i] = column_named(&self->header, HEADINGS[i].names);
        }
        self->width = self->header.width;
        if (strstr(hs_record_cell(&self->header, 0), "sacct") == NULL &&
            (has(self, ID) || (has(self, START) && has_nodes(self)))) {
            return HS_OK;
        }
    }
    return HS_REFUSE(
        error, "%s: this is neither the Standard Workload Format nor has it a header from sacct; " ADVICE,
        path);
}

static hs_status describe_columns(const reader *self, hs_job_rows *rows, hs_error *error) {
    hs_points points = {.path = rows->path,
                        .line = self->header.line,
                        .noun = "column",
                        .at = HS_NEW(&rows->facts->arena, hs_logged_point, self->header.count),
                        .count = self->header.count};
    HS_TRY(points.at != NULL ? HS_OK : HS_OUT_OF_MEMORY(error));
    for (size_t i = 0; i < points.count; i++) {
        points.at[i] = (hs_logged_point){.heading = self->header.cells[i], .column = i};
    }
    for (size_t i = 0; i < COLUMNS; i++) {
        if (has(self, i)) {
            points.at[self->columns[i]].role = HEADINGS[i].role;
        }
    }
    if (!has(self, START) || !(has(self, END) || has(self, ELAPSED)) || !has_nodes(self)) {
        return hs_points_refuse(&points, HS_ROLE_NONE, "a job needs a start, a length and nodes, so " ADVICE,
                                error);
    }
    return hs_file_facts_add(rows->facts, &points, error);
}

/* By the cluster's clock as it stood at first, or in Unix time; NaN for "Unknown". */
static double moment_s(reader *self, const char *cell) {
    const double unix_s = hs_number_or_nan(cell, HS_DECIMAL_POINT);
    hs_timestamp stamp;
    if (!isnan(unix_s) || !hs_timestamp_parse(cell, &stamp) || !stamp.has_clock || stamp.order_open ||
        stamp.moment.year == 0 || !hs_moment_is_valid(&stamp.moment)) {
        return unix_s;
    }
    self->zone_s = stamp.has_offset && isnan(self->zone_s) ? stamp.zone_s : self->zone_s;
    return hs_moment_s(&stamp.moment) + (stamp.has_offset ? self->zone_s - stamp.zone_s : 0);
}

/* "2-03:00:00", "03:00:00", "59:00" or seconds. */
static double elapsed_s(const char *cell) {
    char *end = NULL;
    double days = 0;
    double seconds = strtod(cell, &end);
    if (*end == '-') {
        days = seconds;
        seconds = strtod(end + 1, &end);
    }
    while (*end == ':') {
        seconds = 60 * seconds + strtod(end + 1, &end);
    }
    return end > cell && *end == '\0' ? days * HS_DAY_S + seconds : NAN;
}

/* Slurm writes 1024 as 1K. */
static double count_of(const char *text) {
    char *end = NULL;
    const double count = strtod(text, &end);
    return end > text && isfinite(count) ? count * (*end == 'K' ? 1024 : 1) : NAN;
}

/* From "cpu=96,gres/gpu=8,gres/gpu:h100=8,node=1": the count of a resource, or else the sum of its types. */
static double resource(const char *list, const char *name) {
    double typed = 0;
    for (; *list != '\0'; list += strcspn(list, ","), list += *list == ',') {
        const char *after = strncmp(list, name, strlen(name)) == 0 ? list + strlen(name) : "";
        if (*after == '=') {
            return count_of(after + 1);
        }
        typed += *after == ':' && strchr(after, '=') != NULL ? count_of(strchr(after, '=') + 1) : 0;
    }
    return typed;
}

static hs_status count_host(void *count, const char *name __attribute__((unused)),
                            hs_error *error __attribute__((unused))) {
    ++*(double *)count;
    return HS_OK;
}

static double count_nodes(const reader *self, const char *const *cells) {
    double count = 0;
    hs_error ignored;
    if (has(self, HOSTS)) {
        return hs_hostlist_each(cells[HOSTS], count_host, &count, &ignored) == HS_OK ? count : NAN;
    }
    return has(self, NODES) ? count_of(cells[NODES]) : resource(cells[RESOURCES], "node");
}

/* End less Start is how long the nodes were held, which Elapsed is not across a suspension or a change of the
   clocks. A job that was still running has only the latter. */
static hs_status read_job(reader *self, hs_job_rows *rows, const hs_record *record, hs_error *error) {
    const char *cells[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++) {
        cells[i] = hs_record_cell(record, self->columns[i]);
    }
    const bool is_step = strchr(cells[ID], '.') != NULL;
    if (record->comment || is_step || is_ruler(record->cells[0]) || hs_heading_is(cells[START], "start")) {
        return HS_OK;
    }
    rows->facts->rows++;
    for (size_t i = 0; self->ruler != NULL && i < COLUMNS; i++) {
        if (cells[i][0] != '\0' && strchr(cells[i], '\0')[-1] == '+') {
            return HS_REFUSE(error, "%s:%zu: sacct has cut \"%s\" short; " ADVICE, rows->path, record->line,
                             cells[i]);
        }
    }
    if (hs_heading_is(cells[START], "none unknown") || hs_heading_is(cells[HOSTS], "noneassigned")) {
        hs_job_rows_leave_out(rows, HS_ROW_NEVER_RAN, record->line);
        return HS_OK;
    }
    char number[32];
    hs_text line = hs_text_in(number, sizeof number);
    hs_text_add(&line, "%zu", record->line);
    const bool aligned = self->ruler != NULL || record->width == self->width;
    const double start_s = aligned ? moment_s(self, cells[START]) : NAN;
    const double held_s = moment_s(self, cells[END]) - start_s;
    const bool still_running = hs_heading_is(cells[END], "unknown");
    const double so_far_s = has(self, ELAPSED) ? elapsed_s(cells[ELAPSED]) : 1;
    if (start_s > FIRST_DAY_NUMBER && start_s < LAST_DAY_NUMBER) {
        return HS_REFUSE(error, "%s:%zu: the start, %s, looks like a spreadsheet's number for a day; " ADVICE,
                         rows->path, record->line, cells[START]);
    }
    if (fabs(held_s - elapsed_s(cells[ELAPSED])) > ROUNDING_S && held_s > 0) {
        hs_line_list_add(&rows->two_lengths, record->line, record->line);
    }
    return hs_job_rows_add(
        rows,
        (hs_logged_job){.id = has(self, ID) ? cells[ID] : number,
                        .hosts = has(self, HOSTS) ? cells[HOSTS] : NULL,
                        .start_s = start_s,
                        .elapsed_s = held_s > 0 || !(has(self, ELAPSED) || still_running) ? held_s : so_far_s,
                        .nodes = aligned ? count_nodes(self, cells) : NAN,
                        .gpus = cells[RESOURCES][0] != '\0' ? resource(cells[RESOURCES], "gres/gpu") : NAN,
                        .line = record->line,
                        .still_running = still_running},
        error);
}

/* A cluster that does not account for its GPUs shows none for any job. */
static void drop_jobs_without_gpus(hs_job_rows *rows) {
    hs_job_log *log = rows->log;
    bool accounted = false;
    for (size_t i = 0; i < log->count; i++) {
        accounted = accounted || log->jobs[i].gpus > 0;
    }
    size_t kept = 0;
    for (size_t i = 0; i < log->count; i++) {
        hs_logged_job job = log->jobs[i];
        job.gpus = accounted ? job.gpus : NAN;
        if (job.gpus == 0) {
            hs_job_rows_leave_out(rows, HS_ROW_WITHOUT_GPUS, job.line);
        } else {
            log->jobs[kept++] = job;
        }
    }
    log->count = kept;
}

hs_status hs_sacct_read(hs_job_rows *rows, hs_error *error) {
    HS_SCOPED(close_reader) reader self = {.zone_s = NAN};
    rows->facts->format = "sacct";
    rows->origin_s = 0;
    HS_TRY(open_reader(&self, rows->path, error));
    HS_TRY(describe_columns(&self, rows, error));
    hs_record record;
    HS_TRY(hs_records_next(self.records, &record, error));
    while (record.count > 0) {
        HS_TRY(read_job(&self, rows, &record, error));
        HS_TRY(hs_records_next(self.records, &record, error));
    }
    drop_jobs_without_gpus(rows);
    return HS_OK;
}

/* A power log may have a job's id too. */
bool hs_file_is_sacct(const char *path) {
    HS_SCOPED(close_reader) reader self = {0};
    hs_error ignored;
    return open_reader(&self, path, &ignored) == HS_OK &&
           column_named(&self.header, "start nodelist nnodes alloctres alloccpus exitcode") != HS_NO_COLUMN;
}
