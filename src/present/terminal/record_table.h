/* An array of structs as a table for the terminal, without the columns and rows that have nothing to say. */
#ifndef HS_PRESENT_TERMINAL_RECORD_TABLE_H
#define HS_PRESENT_TERMINAL_RECORD_TABLE_H

#include "base/numeric.h"
#include "present/terminal/terminal.h"

typedef enum {
    HS_COLUMN_VALUE,
    HS_COLUMN_COUNT,   /* a whole number */
    HS_COLUMN_NONZERO, /* zero says nothing */
    HS_COLUMN_MARGIN,  /* an alarm when below zero */
    HS_COLUMN_BREACH   /* any value is an alarm */
} hs_column_role;

typedef struct {
    const char *heading;
    size_t offset; /* of a double, where NaN says nothing */
    hs_quantity quantity;
    hs_column_role role;
} hs_record_column;

typedef struct {
    const char *title;
    size_t record_size; /* a record starts with its name, a `const char *` */
    const hs_record_column *columns;
    size_t column_count;
} hs_record_table;

/* Declares a table of the struct that RECORD names, from HS_RECORD_COLUMN rows. */
// clang-format off
#define HS_RECORD_TABLE(name, title, ...) \
    static const hs_record_column name##_columns[] = {__VA_ARGS__}; \
    static const hs_record_table name = {title, sizeof(RECORD), name##_columns, HS_COUNT_OF(name##_columns)}
#define HS_RECORD_COLUMN(heading, member, quantity, role) {heading, offsetof(RECORD, member), HS_##quantity, HS_COLUMN_##role}
// clang-format on

/* Prints nothing at all if no value is left. */
void hs_record_table_print(const hs_terminal *terminal, const hs_record_table *table, const void *records,
                           size_t count);

/* "14,400" */
hs_shown hs_show_count(double count);

#endif
