/* What a user can say about a data file. */
#ifndef HS_IO_TABLE_FILE_HINTS_H
#define HS_IO_TABLE_FILE_HINTS_H

#include <stddef.h>

/* What settles an ambiguous file. Zeroes leave everything to the file. Each field is a scenario key of the
   same name beside the file's name, and an option of `inspect`. */
typedef struct {
    const char *column; /* the values' heading; for a trace, every column whose heading contains it */
    const char *time_column;
    const char *unit;       /* of the values, when the heading has none */
    double interval_s;      /* between rows, in place of a time column */
    size_t channels;        /* rows that make up one reading, when there is no index column */
    const char *date_order; /* "dmy" or "mdy" */
    const char *decimal;    /* "point" or "comma" */
} hs_file_hints;

#endif
