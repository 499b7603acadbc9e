/* A table of text, read a row at a time, as spreadsheets, loggers and people write it. The reader finds the
   delimiter and the header by itself, and passes over titles, comments, blank rows and repeated headers.
   This gives cells as text; table/column.h turns them into quantities, and table/clock.h into times. */
#ifndef HS_IO_TABLE_TABLE_H
#define HS_IO_TABLE_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/notes.h"
#include "base/text.h"
#include "io/table/file_hints.h"
#include "io/table/number.h"
#include "io/table/records.h"

#define HS_NO_COLUMN SIZE_MAX

typedef struct {
    const char *path;
    hs_file_hints hints;
    hs_notes *warnings;
    char delimiter;
    hs_decimal_mark decimal;

    size_t column_count;
    const char **headings; /* with the unit from a row of units, as "Flow [gpm]"; "" if there is no header */
    const hs_record *titles; /* what stands above the header */
    size_t title_count;
    const hs_record *sample; /* the first rows, for looking ahead */
    size_t sample_count;

    bool has_row;
    hs_record row;

    /* The reader's own. */
    const hs_record *header;
    const hs_record *units;
    size_t last_header_line;
    hs_records *records;
    hs_arena arena;
} hs_table;

/* `path` and the hints' strings must outlive the table; `hints` and `warnings` may be NULL. A table without
   rows is refused. After a failure there is nothing to close. */
hs_status hs_table_open(hs_table *table, const char *path, const hs_file_hints *hints, hs_notes *warnings,
                        hs_error *error);
void hs_table_close(hs_table *table);

/* Moves to the next row; `has_row` is false at the end. A row with more cells than headings is refused. */
hs_status hs_table_next(hs_table *table, hs_error *error);

/* Goes back to before the first row. */
hs_status hs_table_rewind(hs_table *table, hs_error *error);

/* A cell of the current row, without outer spaces, valid until the next row. */
static inline const char *hs_table_cell(const hs_table *table, size_t column) {
    return hs_record_cell(&table->row, column);
}

/* The column with this heading, where case, punctuation and the unit are free. The refusal lists the
   headings. */
hs_status hs_table_find(const hs_table *table, const char *name, size_t *column, hs_error *error);

/* The first column that hs_heading_is one of `names`, or HS_NO_COLUMN. */
size_t hs_table_named(const hs_table *table, const char *names);

/* Whether most of the column's first cells hold numbers. */
bool hs_table_is_numeric(const hs_table *table, size_t column);

/* Refuses with "path: PROBLEM; the columns are ...". */
hs_status hs_table_refuse_columns(const hs_table *table, const char *problem, hs_error *error);

/* Refuses a number such as "1,234", and names the option that settles it. */
hs_status hs_table_refuse_ambiguous(const hs_table *table, size_t line, const char *cell, hs_error *error);

#endif
