/* Which values of a result make up the rows and columns that were asked for. */
#ifndef HS_PRESENT_EXPORT_TABLE_H
#define HS_PRESENT_EXPORT_TABLE_H

#include "present/export.h"

typedef struct hs_export_column {
    const hs_result_variable *variable;
    size_t offset;    /* among the variable's values for one row of the table */
    const char *item; /* "warm", "main[3]", "warm:0" or "17"; empty if there is only one value */
    struct hs_export_column *next;
} hs_export_column;

typedef struct {
    hs_arena arena;
    const hs_result *result;
    const hs_result_variable *inner; /* gives the rows */
    const hs_result_variable *outer; /* `case`, if those rows repeat for each case of a sweep; or NULL */
    size_t row_count;
    size_t column_count;
    hs_export_column *first;
    hs_export_column *last;
} hs_export_table;

/* Free the table's arena whatever the status. */
hs_status hs_export_table_make(const hs_result *result, const hs_export *request, hs_export_table *table,
                               hs_error *error);

/* The place of a cell among all the values of its variable. */
size_t hs_export_cell(const hs_export_table *table, const hs_export_column *column, size_t row);

#endif
