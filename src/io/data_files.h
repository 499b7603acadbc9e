/* Readers of the data files that a scenario names. */
#ifndef HS_IO_DATA_FILES_H
#define HS_IO_DATA_FILES_H

#include "base/notes.h"
#include "base/series.h"
#include "base/units.h"
#include "workload/trace.h"
#include "workload/weather.h"

/* What settles an ambiguous file. Zeroes leave everything to the file. Each field is a scenario key of the
   same name beside the file's name, and an option of `inspect`. */
typedef struct {
    const char *column; /* the values' heading; for a trace, every column whose heading contains it */
    const char *time_column;
    const char *unit;       /* of the values, when the heading has none */
    double interval_s;      /* between rows, when there is no time column */
    size_t channels;        /* rows that make up one reading, when there is no index column */
    const char *date_order; /* "dmy" or "mdy" */
    const char *decimal;    /* "point" or "comma" */
} hs_file_hints;

hs_status hs_weather_read(const char *path, const hs_file_hints *hints, hs_weather *weather,
                          hs_notes *warnings, hs_error *error);

hs_status hs_trace_read(const char *path, const hs_file_hints *hints, hs_trace *trace, hs_notes *warnings,
                        hs_error *error);

/* One column in SI, against seconds from the first row. */
hs_status hs_column_read(const char *path, const hs_file_hints *hints, hs_quantity kind, hs_series *series,
                         hs_notes *warnings, hs_error *error);

/* The hours that a site spends at each outdoor temperature. */
typedef struct {
    size_t count;
    double *dry_bulb_C;
    double *hours;
} hs_bins;

hs_status hs_bins_read(const char *path, const hs_file_hints *hints, hs_bins *bins, hs_notes *warnings,
                       hs_error *error);
void hs_bins_free(hs_bins *bins);

#endif
