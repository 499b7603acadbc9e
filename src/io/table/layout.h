/* Telling titles, the header and the data apart among a file's first records. */
#ifndef HS_IO_TABLE_LAYOUT_H
#define HS_IO_TABLE_LAYOUT_H

#include "io/table/number.h"
#include "io/table/records.h"

typedef struct {
    const hs_record *header; /* NULL if there is none */
    const hs_record *units;  /* a row of units under the header, or NULL */
    size_t title_count;
    size_t first_row; /* the record after those */
    size_t width;     /* of a typical row */
} hs_layout;

/* `count` is at least 1. */
hs_layout hs_layout_find(const hs_record *records, size_t count);

/* The decimal mark that these rows' cells prove, if they agree. */
hs_decimal_mark hs_decimal_mark_find(const hs_record *rows, size_t count, char delimiter);

#endif
