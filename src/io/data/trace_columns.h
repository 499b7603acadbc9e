/* Which points of a file hold power, and which columns say whose it is. */
#ifndef HS_IO_DATA_TRACE_COLUMNS_H
#define HS_IO_DATA_TRACE_COLUMNS_H

#include "io/table/clock.h"

/* Gives the role of power to the points that `wanted` picks, which is the hint `column`, or else to those
   that most surely hold it. Those must be alike but for their numbers, unless they are `of_any_name`. */
hs_status hs_trace_choose_power(hs_points *points, const char *wanted, bool of_any_name, hs_error *error);

/* Gives the roles of a table whose clock is chosen. `*points` are those that include the power. */
hs_status hs_trace_choose_columns(hs_table *table, hs_points **points, hs_error *error);

/* How many rows make up one reading, in a table that does not say whose each row is. */
hs_status hs_trace_count_interleaved(const hs_table *table, const hs_clock *clock, size_t power_column,
                                     size_t *count, hs_error *error);

#endif
