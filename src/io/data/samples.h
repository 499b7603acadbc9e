/* Readings of one thing as a file gives them, each with its line, before they are known to be in order. */
#ifndef HS_IO_DATA_SAMPLES_H
#define HS_IO_DATA_SAMPLES_H

#include <stdint.h>

#include "base/line_list.h"
#include "base/notes.h"
#include "base/series.h"
#include "io/table/clock.h"
#include "io/table/column.h"

typedef struct {
    hs_series series;
    uint32_t *line;
    size_t capacity;
} hs_samples;

/* Where samples came from, for messages. */
typedef struct {
    const char *path;
    const char *noun; /* "line", or what stands in for lines */
    hs_notes *warnings;
} hs_sample_origin;

hs_status hs_samples_add(hs_samples *samples, double time_s, double value, size_t line, hs_error *error);
void hs_samples_free(hs_samples *samples);

/* Reads a point from the table's remaining rows. `start_s` is lowered to the earliest row, whether or not
   this point has a value there, so that all points of a file share their zero. */
hs_status hs_samples_read(hs_table *table, hs_clock *clock, const hs_logged_point *point,
                          hs_table_column *column, hs_samples *samples, double *start_s, hs_error *error);

/* Turns round a log that has its newest row first. If `may_sort`, puts stretches that are out of order in
   their place, with a warning. Refuses those that cover the same time, with the advice given. */
hs_status hs_samples_put_in_order(hs_samples *samples, const hs_sample_origin *origin, bool may_sort,
                                  const char *advice, hs_error *error);

/* Counts time from `start_s`, in whole microseconds, which is all that a date in a double keeps. */
void hs_samples_count_from(hs_samples *samples, double start_s);

/* The median time between readings, or 0 if no time passes. */
double hs_samples_interval_s(const hs_samples *samples);

/* Adds the lines on either side of each pause that is far longer than usual; returns the longest pause. */
double hs_samples_find_gaps(const hs_samples *samples, hs_line_list *lines);

#endif
