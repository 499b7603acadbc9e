/* The Standard Workload Format: a header in comments, and then 18 numbers for each job, with -1 for what is
   not known. */
#include <math.h>
#include <string.h>

#include "io/cluster/job_rows.h"
#include "io/table/heading.h"
#include "io/table/number.h"
#include "io/table/records.h"

enum { ID, SUBMIT, WAIT, RUN, ALLOCATED, REQUESTED = 7, STATUS = 10, FIELDS = 18 };
enum { FIRST_PARTIAL_STATUS = 2, LAST_PARTIAL_STATUS = 4, ROWS_SAMPLED = 5 };

typedef struct {
    double nodes;
    double processors;
    double zone_s;
} header;

static double number_at(const hs_record *record, size_t field) {
    return hs_number_or_nan(hs_record_cell(record, field), HS_DECIMAL_POINT);
}

/* "; MaxNodes: 256", with or without the first space. */
static void read_comment(hs_job_rows *rows, const hs_record *record, header *found) {
    const size_t key = record->cells[0][1] == '\0';
    const char *name = hs_record_cell(record, key);
    const double value = number_at(record, key + 1);
    found->nodes = hs_heading_is(name, "maxnodes") ? value : found->nodes;
    found->processors = hs_heading_is(name, "maxprocs") ? value : found->processors;
    found->zone_s = hs_heading_is(name, "timezone") && !isnan(value) ? value : found->zone_s;
    rows->origin_s = hs_heading_is(name, "unixstarttime") ? value : rows->origin_s;
}

/* A job that was swapped out has a row for each part, beside the one for the whole. */
static hs_status read_job(hs_job_rows *rows, const hs_record *record, hs_error *error) {
    const double status = number_at(record, STATUS);
    const double run_s = number_at(record, RUN);
    const double wait_s = number_at(record, WAIT);
    const double allocated = number_at(record, ALLOCATED);
    rows->facts->rows++;
    if (record->count != FIELDS || !(number_at(record, SUBMIT) >= 0)) {
        hs_job_rows_leave_out(rows, HS_ROW_UNREADABLE, record->line);
        return HS_OK;
    }
    const hs_logged_job job = {.id = record->cells[ID],
                               .start_s = number_at(record, SUBMIT) + (wait_s < 0 ? 0 : wait_s),
                               .elapsed_s = run_s < 0 ? 0 : run_s,
                               .nodes = allocated < 0 ? number_at(record, REQUESTED) : allocated,
                               .gpus = NAN,
                               .line = record->line};
    return status >= FIRST_PARTIAL_STATUS && status <= LAST_PARTIAL_STATUS
               ? HS_OK
               : hs_job_rows_add(rows, job, error);
}

static hs_status read_records(hs_job_rows *rows, hs_records *records, hs_error *error) {
    header found = {0};
    hs_record record;
    HS_TRY(hs_records_next(records, &record, error));
    while (record.count > 0) {
        if (record.cells[0][0] == ';') {
            read_comment(rows, &record, &found);
        } else {
            HS_TRY(read_job(rows, &record, error));
        }
        HS_TRY(hs_records_next(records, &record, error));
    }
    rows->origin_s += found.zone_s;
    if (found.nodes >= 1 && found.processors > found.nodes) {
        rows->log->processors_per_node = found.processors / found.nodes;
    }
    return HS_OK;
}

hs_status hs_swf_read(hs_job_rows *rows, hs_error *error) {
    rows->facts->format = "Standard Workload Format";
    rows->log->counts_processors = true;
    hs_records *records = NULL;
    HS_TRY(hs_records_open(rows->path, ' ', &records, error));
    const hs_status status = read_records(rows, records, error);
    hs_records_close(records);
    return status;
}

/* Without its comments or its ending, it is known by the -1 that no power log has in its last field. */
bool hs_file_is_swf(const char *path) {
    hs_error ignored;
    hs_records *records = NULL;
    if (hs_records_open(path, ' ', &records, &ignored) != HS_OK) {
        return false;
    }
    const char *ending = strrchr(path, '.');
    bool marked = ending != NULL && strcmp(ending, ".swf") == 0;
    bool found = false;
    hs_record record;
    for (size_t rows = 0; !found && rows < ROWS_SAMPLED &&
                          hs_records_next(records, &record, &ignored) == HS_OK && record.count > 0;) {
        const bool comment = record.cells[0][0] == ';';
        marked = marked || comment;
        rows += !comment;
        found = !comment && record.count == FIELDS && number_at(&record, ID) >= 0 &&
                (marked || number_at(&record, FIELDS - 1) == -1);
    }
    hs_records_close(records);
    return found;
}
