#include "io/table/table.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "io/table/heading.h"
#include "io/table/layout.h"
#include "io/table/timestamp.h"
#include "io/text_file.h"

enum { RECORDS_SAMPLED = 400, CELLS_SAMPLED = 1 << 20 };

static bool is_one_of(const char *hint, const char *choices) {
    return hint == NULL || (strcmp(hint, hs_heading_squeeze(hint).text) == 0 && hs_heading_is(hint, choices));
}

static hs_status check_hints(const hs_table *table, hs_error *error) {
    if (!is_one_of(table->hints.decimal, "point comma")) {
        return HS_REFUSE(error, "%s: `decimal` must be \"point\" or \"comma\"", table->path);
    }
    if (!is_one_of(table->hints.date_order, "dmy mdy ymd")) {
        return HS_REFUSE(error, "%s: `date_order` must be \"dmy\", \"mdy\" or \"ymd\"", table->path);
    }
    return HS_OK;
}

static bool keep_record(hs_arena *arena, hs_record *record) {
    const char **cells = HS_NEW(arena, const char *, record->count);
    for (size_t i = 0; cells != NULL && i < record->count; i++) {
        cells[i] = hs_arena_text(arena, record->cells[i]);
        if (cells[i] == NULL) {
            return false;
        }
    }
    record->cells = cells;
    record->label = record->label != NULL ? hs_arena_text(arena, record->label) : NULL;
    return cells != NULL;
}

static hs_status read_first_records(hs_table *table, hs_record *records, size_t *count, hs_error *error) {
    HS_TRY(hs_table_rewind(table, error));
    for (size_t cells = 0; *count < RECORDS_SAMPLED && cells < CELLS_SAMPLED; ++*count) {
        hs_record *record = &records[*count];
        HS_TRY(hs_records_next(table->records, record, error));
        if (record->count == 0) {
            break;
        }
        if (!keep_record(&table->arena, record)) {
            return HS_OUT_OF_MEMORY(error);
        }
        cells += record->count;
    }
    return *count > 0 ? HS_OK : HS_REFUSE(error, "%s: the file is empty", table->path);
}

static const char *make_heading(hs_table *table, size_t column) {
    if (table->header == NULL) {
        return "";
    }
    const char *name = hs_record_cell(table->header, column);
    /* Where spaces part the cells, a missing unit would shift the rest. */
    const bool aligned =
        table->units != NULL && (table->delimiter != ' ' || table->units->count == table->column_count);
    const char *unit = aligned ? hs_record_cell(table->units, column) : "";
    if (unit[0] == '\0' || strcmp(unit, "-") == 0 || hs_heading_has_any_unit(name)) {
        return name;
    }
    const size_t size = strlen(name) + strlen(unit) + sizeof " []";
    char *heading = HS_NEW(&table->arena, char, size);
    if (heading != NULL) {
        (void)snprintf(heading, size, strchr("[(", unit[0]) != NULL ? "%s %s" : "%s [%s]", name, unit);
    }
    return heading;
}

void hs_table_count_cell(hs_logged_point *point, const char *cell) {
    enum { HIGHEST_MISSING_CODE = -99 };
    hs_number number;
    hs_timestamp stamp;
    if (hs_number_parse(cell, HS_DECIMAL_POINT, &number) == HS_NOT_A_NUMBER ||
        (number.unit[0] != '\0' && hs_timestamp_parse(cell, &stamp))) {
        point->has_text |= cell[0] != '\0';
    } else if (number.value > HIGHEST_MISSING_CODE) {
        hs_meaning_add_unit(&point->meaning, point->readings++ == 0 ? number.unit : "");
        point->mean += (number.value - point->mean) / (double)point->readings;
    }
}

static hs_status describe_columns(hs_table *table, hs_error *error) {
    table->layout =
        hs_known_layout_find(table->titles, table->title_count + (table->header != NULL), table->delimiter);
    table->headings = HS_NEW(&table->arena, const char *, table->column_count);
    hs_logged_point *points = HS_NEW(&table->arena, hs_logged_point, table->column_count);
    table->columns = (hs_points){table->path, table->header != NULL ? table->header->line : 0,
                                 "column",    table->warnings,
                                 points,      table->column_count};
    HS_TRY(table->headings != NULL && points != NULL ? HS_OK : HS_OUT_OF_MEMORY(error));
    for (size_t i = 0; i < table->column_count; i++) {
        const char *heading = table->headings[i] = make_heading(table, i);
        const char *name = table->header != NULL ? heading : hs_arena_format(&table->arena, "#%zu", i + 1);
        HS_TRY(name != NULL ? HS_OK : HS_OUT_OF_MEMORY(error));
        points[i] =
            (hs_logged_point){name, i, HS_NO_COLUMN, .meaning = hs_heading_meaning(heading, table->layout)};
        for (size_t row = 0; row < table->sample_count; row++) {
            hs_table_count_cell(&points[i], hs_record_cell(&table->sample[row], i));
        }
    }
    return HS_OK;
}

static bool repeats(const hs_record *record, const hs_record *original) {
    if (original == NULL || record->count != original->count) {
        return false;
    }
    for (size_t i = 0; i < record->count; i++) {
        if (strcmp(record->cells[i], original->cells[i]) != 0) {
            return false;
        }
    }
    return true;
}

/* Where rows start with a label, a full one may start with "#2" or "# 2". Prose that happens to have enough
   commas has no number. */
static bool is_comment(const hs_table *table, const hs_record *record) {
    if (!table->starts_with_label || record->label == NULL || record->width < table->column_count ||
        record->count > table->column_count || record->count < 2) {
        return record->comment;
    }
    bool has_value = record->label[1] != ' ';
    for (size_t i = 1; i < record->count; i++) {
        has_value |= hs_is_number_or_time(record->cells[i]);
    }
    return !has_value;
}

static bool take_as_row(const hs_table *table, hs_record *record) {
    if (record->line <= table->last_header_line || is_comment(table, record) ||
        repeats(record, table->header) || repeats(record, table->units)) {
        return false;
    }
    record->cells[0] = record->comment ? record->label : record->cells[0];
    return true;
}

static bool starts_with_label(const hs_record *header, const hs_record *rows, size_t count) {
    bool has_values = false;
    for (size_t i = 0; i < count; i++) {
        hs_timestamp stamp;
        has_values |= !rows[i].comment && (!isnan(hs_number_or_nan(rows[i].cells[0], HS_DECIMAL_POINT)) ||
                                           hs_timestamp_parse(rows[i].cells[0], &stamp));
    }
    return header != NULL && (!has_values || hs_heading_is(header->cells[0], "label name case"));
}

static void adopt_layout(hs_table *table, hs_record *records, size_t count) {
    const hs_layout layout = hs_layout_find(records, count);
    table->header = layout.header;
    table->units = layout.units;
    table->column_count = layout.header != NULL ? layout.header->count : layout.width;
    table->last_header_line = layout.first_row > 0 ? records[layout.first_row - 1].line : 0;
    table->titles = records;
    table->title_count = layout.title_count;

    hs_record *sample = records + layout.first_row;
    table->starts_with_label = starts_with_label(layout.header, sample, count - layout.first_row);
    for (size_t i = layout.first_row; i < count; i++) {
        if (take_as_row(table, &records[i])) {
            sample[table->sample_count++] = records[i];
        }
    }
    table->sample = sample;
}

static hs_status understand(hs_table *table, hs_error *error) {
    HS_TRY(check_hints(table, error));
    HS_TRY(hs_delimiter_find(table->path, &table->delimiter, error));
    if (hs_text_file_is_json(table->path)) {
        return HS_REFUSE(
            error, "%s: this is JSON, which is read only as a power trace from Prometheus; save it as CSV",
            table->path);
    }
    hs_record *records = HS_NEW(&table->arena, hs_record, RECORDS_SAMPLED);
    if (records == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    size_t count = 0;
    HS_TRY(read_first_records(table, records, &count, error));
    adopt_layout(table, records, count);
    if (table->sample_count == 0) {
        return HS_REFUSE(error, "%s: there are no rows under the header", table->path);
    }
    if (table->hints.decimal != NULL) {
        table->decimal = strcmp(table->hints.decimal, "point") == 0 ? HS_DECIMAL_POINT : HS_DECIMAL_COMMA;
    } else {
        table->decimal = hs_decimal_mark_find(table->sample, table->sample_count, table->delimiter);
    }
    HS_TRY(describe_columns(table, error));
    return hs_table_rewind(table, error);
}

hs_status hs_table_open(hs_table *table, const char *path, const hs_file_hints *hints, hs_notes *warnings,
                        hs_error *error) {
    *table = (hs_table){.path = path, .warnings = warnings};
    if (hints != NULL) {
        table->hints = *hints;
        table->hints.interval_s = hints->interval_s > 0 ? hints->interval_s : 0; /* an unset one may be NaN */
    }
    const hs_status status = understand(table, error);
    if (status != HS_OK) {
        hs_table_close(table);
    }
    return status;
}

void hs_table_close(hs_table *table) {
    hs_records_close(table->records);
    json_decref(table->places);
    hs_arena_free(&table->arena);
    *table = (hs_table){0};
}

hs_status hs_table_rewind(hs_table *table, hs_error *error) {
    hs_records_close(table->records);
    table->records = NULL;
    table->has_row = false;
    table->row = (hs_record){0};
    return hs_records_open(table->path, table->delimiter, &table->records, error);
}

hs_status hs_table_next(hs_table *table, hs_error *error) {
    do {
        HS_TRY(hs_records_next(table->records, &table->row, error));
        table->has_row = table->row.count > 0;
    } while (table->has_row && !take_as_row(table, &table->row));

    /* A line of prose among cells parted by spaces is a logger's message, which the caller reports. */
    if (table->row.count > table->column_count && table->delimiter != ' ') {
        return HS_REFUSE(error, "%s:%zu: the row has %zu cells, but the table has %zu columns%s", table->path,
                         table->row.line, table->row.count, table->column_count,
                         table->delimiter == ',' ? "; put quotes round any cell that holds a comma" : "");
    }
    return HS_OK;
}

hs_status hs_table_refuse_columns(const hs_table *table, const char *problem, hs_error *error) {
    return hs_points_refuse(&table->columns, HS_ROLE_NONE, problem, error);
}

hs_status hs_table_refuse_ambiguous(const hs_table *table, size_t line, const char *cell, hs_error *error) {
    return HS_REFUSE(error,
                     "%s:%zu: \"%s\" could have a decimal mark or a mark between thousands; set `decimal` to "
                     "\"point\" or \"comma\"",
                     table->path, line, cell);
}

size_t hs_table_named(const hs_table *table, const char *names) {
    for (size_t i = 0; i < table->column_count; i++) {
        if (hs_heading_is(table->headings[i], names)) {
            return i;
        }
    }
    return HS_NO_COLUMN;
}
