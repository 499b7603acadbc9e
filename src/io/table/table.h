/* A table of text, read a row at a time, as spreadsheets, loggers and people write it. The reader finds the
   delimiter and the header by itself, and passes over titles, comments, blank rows and repeated headers.
   This gives cells as text; table/column.h turns them into quantities, and table/clock.h into times. */
#ifndef HS_IO_TABLE_TABLE_H
#define HS_IO_TABLE_TABLE_H

#include <jansson.h>

#include "base/text.h"
#include "io/table/number.h"
#include "io/table/roles.h"
#include "schema/file_hints.h"

typedef struct {
    const char *path;
    hs_file_hints hints;
    hs_notes *warnings;
    char delimiter;
    hs_decimal_mark decimal;
    const hs_known_layout *layout;

    size_t column_count;
    const char **headings; /* with the unit from a row of units, as "Flow [gpm]"; "" if there is no header */
    hs_points columns;
    hs_points names;         /* of a long table, once table/points.h has listed them */
    const hs_record *titles; /* what stands above the header */
    size_t title_count;
    const hs_record *sample; /* the first rows, for looking ahead */
    size_t sample_count;
    bool has_channels; /* the caller tells owners apart, so they are no part of a long table's names */

    bool has_row;
    hs_record row;

    /* The reader's own. */
    const hs_record *header;
    const hs_record *units;
    size_t last_header_line;
    bool starts_with_label;
    size_t unit_column; /* of a long table */
    bool names_have_owners;
    json_t *places; /* as a hash table, from a name to its place in `names` */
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

/* The first column that hs_heading_is one of `names`, or HS_NO_COLUMN. */
size_t hs_table_named(const hs_table *table, const char *names);

/* Notes what one more of a point's cells holds. */
void hs_table_count_cell(hs_logged_point *point, const char *cell);

/* Refuses with "path: PROBLEM; the columns are ...". */
hs_status hs_table_refuse_columns(const hs_table *table, const char *problem, hs_error *error);

/* Refuses a number such as "1,234", and names the option that settles it. */
hs_status hs_table_refuse_ambiguous(const hs_table *table, size_t line, const char *cell, hs_error *error);

#endif
