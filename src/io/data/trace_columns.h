/* Which columns of a table hold power, and which say whose it is. */
#ifndef HS_IO_DATA_TRACE_COLUMNS_H
#define HS_IO_DATA_TRACE_COLUMNS_H

#include "io/table/clock.h"

typedef struct {
    size_t *power;
    size_t power_count; /* at least 1 */
    size_t *owner;      /* such as an index, a UUID or a host name */
    size_t owner_count;
} hs_trace_columns;

/* The lists live as long as the table. */
hs_status hs_trace_columns_find(hs_table *table, const hs_clock *clock, hs_trace_columns *columns,
                                hs_error *error);

/* How many rows make up one reading, in a table that does not say whose each row is. */
hs_status hs_trace_count_interleaved(const hs_table *table, const hs_clock *clock, size_t power_column,
                                     size_t *count, hs_error *error);

#endif
