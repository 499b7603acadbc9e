#include "io/table/table.h"

#include <stdio.h>
#include <string.h>

#include "io/table/heading.h"
#include "io/table/layout.h"

enum { RECORDS_SAMPLED = 400, CELLS_SAMPLED = 1 << 20, HEADINGS_LISTED = 12 };

static bool is_one_of(const char *hint, const char *a, const char *b) {
    return hint == NULL || strcmp(hint, a) == 0 || strcmp(hint, b) == 0;
}

static hs_status check_hints(const hs_table *table, hs_error *error) {
    if (!is_one_of(table->hints.decimal, "point", "comma")) {
        return HS_REFUSE(error, "%s: `decimal` must be \"point\" or \"comma\"", table->path);
    }
    if (!is_one_of(table->hints.date_order, "dmy", "mdy")) {
        return HS_REFUSE(error, "%s: `date_order` must be \"dmy\" or \"mdy\"", table->path);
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

static hs_status make_headings(hs_table *table, hs_error *error) {
    table->headings = HS_NEW(&table->arena, const char *, table->column_count);
    for (size_t i = 0; table->headings != NULL && i < table->column_count; i++) {
        table->headings[i] = make_heading(table, i);
        if (table->headings[i] == NULL) {
            return HS_OUT_OF_MEMORY(error);
        }
    }
    return table->headings != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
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

static bool is_row(const hs_table *table, const hs_record *record) {
    return record->line > table->last_header_line && !record->comment && !repeats(record, table->header) &&
           !repeats(record, table->units);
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
    for (size_t i = layout.first_row; i < count; i++) {
        if (is_row(table, &records[i])) {
            sample[table->sample_count++] = records[i];
        }
    }
    table->sample = sample;
}

static hs_status understand(hs_table *table, hs_error *error) {
    HS_TRY(check_hints(table, error));
    HS_TRY(hs_delimiter_find(table->path, &table->delimiter, error));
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
    HS_TRY(make_headings(table, error));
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
    } while (table->has_row && !is_row(table, &table->row));

    /* A line of prose among cells parted by spaces is a logger's message, which the caller reports. */
    if (table->row.count > table->column_count && table->delimiter != ' ') {
        return HS_REFUSE(error, "%s:%zu: the row has %zu cells, but the table has %zu columns%s", table->path,
                         table->row.line, table->row.count, table->column_count,
                         table->delimiter == ',' ? "; put quotes round any cell that holds a comma" : "");
    }
    return HS_OK;
}

/* Adds `"a", "b", "c"`, cut short if there are many. */
static void add_headings(const hs_table *table, hs_text *text) {
    for (size_t i = 0; i < table->column_count && i < HEADINGS_LISTED; i++) {
        hs_text_add(text, "%s\"%s\"", i > 0 ? ", " : "", table->headings[i]);
    }
    if (table->column_count > HEADINGS_LISTED) {
        hs_text_add(text, " and %zu more", table->column_count - HEADINGS_LISTED);
    }
}

hs_status hs_table_refuse_columns(const hs_table *table, const char *problem, hs_error *error) {
    if (table->header == NULL) {
        return HS_REFUSE(error, "%s: %s; the file has no header to name its columns", table->path, problem);
    }
    char buffer[HS_MESSAGE_SIZE];
    hs_text headings = hs_text_in(buffer, sizeof buffer);
    add_headings(table, &headings);
    return HS_REFUSE(error, "%s:%zu: %s; the columns are %s", table->path, table->header->line, problem,
                     buffer);
}

hs_status hs_table_refuse_ambiguous(const hs_table *table, size_t line, const char *cell, hs_error *error) {
    return HS_REFUSE(error,
                     "%s:%zu: \"%s\" could have a decimal mark or a mark between thousands; set `decimal` to "
                     "\"point\" or \"comma\"",
                     table->path, line, cell);
}

typedef enum { EXACTLY, BUT_FOR_PUNCTUATION, BUT_FOR_THE_UNIT, LIKENESSES } likeness;

static bool is_like(const char *heading, const char *name, likeness how) {
    if (how == EXACTLY) {
        return strcmp(heading, name) == 0;
    }
    const hs_heading_key key =
        how == BUT_FOR_THE_UNIT ? hs_heading_name(heading) : hs_heading_squeeze(heading);
    return strcmp(key.text, hs_heading_squeeze(name).text) == 0;
}

hs_status hs_table_find(const hs_table *table, const char *name, size_t *column, hs_error *error) {
    size_t matches = 0;
    for (likeness how = EXACTLY; how < LIKENESSES && matches == 0; how++) {
        for (size_t i = 0; i < table->column_count; i++) {
            if (is_like(table->headings[i], name, how)) {
                *column = i;
                matches++;
            }
        }
    }
    if (matches == 1) {
        return HS_OK;
    }
    char problem[HS_MESSAGE_SIZE];
    hs_text text = hs_text_in(problem, sizeof problem);
    hs_text_add(&text, "%s column is headed \"%s\"", matches == 0 ? "no" : "more than one", name);
    return hs_table_refuse_columns(table, problem, error);
}

size_t hs_table_named(const hs_table *table, const char *names) {
    for (size_t i = 0; i < table->column_count; i++) {
        if (hs_heading_has(table->headings[i], names) && hs_heading_is(table->headings[i], names)) {
            return i;
        }
    }
    return HS_NO_COLUMN;
}

bool hs_table_is_numeric(const hs_table *table, size_t column) {
    size_t numbers = 0;
    size_t filled = 0;
    for (size_t i = 0; i < table->sample_count; i++) {
        const char *cell = hs_record_cell(&table->sample[i], column);
        hs_number number;
        numbers += hs_number_parse(cell, HS_DECIMAL_POINT, &number) == HS_A_NUMBER;
        filled += cell[0] != '\0';
    }
    return 2 * numbers > filled;
}
