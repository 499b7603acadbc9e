/* An array of structs as a table for the terminal, without the columns and rows that have nothing to say. */
#ifndef HS_PRESENT_RECORD_TABLE_H
#define HS_PRESENT_RECORD_TABLE_H

#include "present/terminal.h"

typedef enum {
    HS_COLUMN_VALUE,
    HS_COLUMN_COUNT,  /* a whole number */
    HS_COLUMN_LOSS,   /* zero says nothing */
    HS_COLUMN_MARGIN, /* an alarm when below zero */
    HS_COLUMN_BREACH  /* any value is an alarm */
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

/* Prints nothing at all if no value is left. */
void hs_record_table_print(const hs_terminal *terminal, const hs_record_table *table, const void *records,
                           size_t count);

/* "14,400" */
hs_shown hs_show_count(double count);

#endif
