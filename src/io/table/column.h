/* A column of a table, read as a quantity. */
#ifndef HS_IO_TABLE_COLUMN_H
#define HS_IO_TABLE_COLUMN_H

#include "base/line_list.h"
#include "base/units.h"
#include "io/table/table.h"

typedef struct {
    size_t index;
    const char *heading;
    const char *first_unit; /* in a long table's column of units, or NULL */
    bool coded;
    hs_quantity kind;
    bool has_unit; /* for cells without their own */
    bool unit_assumed;
    bool has_bare_numbers;
    hs_conversion conversion;

    char cell_unit[24]; /* the latest seen in a cell, so that it is looked up once */
    hs_conversion cell_conversion;
    hs_line_list unread;
    char first_unread[40];
} hs_table_column;

/* A cell's own unit comes first, then its row's, then the heading's, then `unit`, which may be NULL, and last
   the one that the heading's words imply. */
hs_status hs_table_column_bind(const hs_table *table, const hs_logged_point *point, hs_quantity kind,
                               const char *unit, hs_table_column *column, hs_error *error);

/* The current row's value in SI, or NaN where the cell holds no number. A number that is ambiguous or lacks
   a unit is refused. */
hs_status hs_table_column_value(const hs_table *table, hs_table_column *column, double *value,
                                hs_error *error);

/* Warns of the cells that held no number, if any, and says what was done about them. */
void hs_table_column_warn(const hs_table *table, const hs_table_column *column, const char *remedy);

#endif
