/* Readers of the data files that a scenario names. `hints` and `warnings` may be NULL. */
#ifndef HS_IO_DATA_DATA_FILES_H
#define HS_IO_DATA_DATA_FILES_H

#include "base/notes.h"
#include "base/series.h"
#include "base/units.h"
#include "io/data/file_facts.h"
#include "schema/file_hints.h"
#include "workload/trace.h"
#include "workload/weather.h"

hs_status hs_weather_read(const char *path, const hs_file_hints *hints, hs_weather *weather,
                          hs_notes *warnings, hs_error *error);

hs_status hs_trace_read(const char *path, const hs_file_hints *hints, hs_trace *trace, hs_notes *warnings,
                        hs_error *error);

/* One column in SI, against seconds from the first row. */
hs_status hs_column_read(const char *path, const hs_file_hints *hints, hs_quantity kind, hs_series *series,
                         hs_notes *warnings, hs_error *error);

/* The same for measurements, between which nothing is filled in. */
hs_status hs_readings_read(const char *path, const hs_file_hints *hints, hs_quantity kind, hs_series *series,
                           hs_notes *warnings, hs_error *error);

/* The time from a log's start until `text`: a date and time, or a time of day within a day of the start. */
hs_status hs_log_time_find(const char *path, const hs_file_hints *hints, const char *text, double *time_s,
                           hs_error *error);

/* The hours that a site spends at each outdoor temperature. */
typedef struct {
    size_t count;
    double *dry_bulb_C;
    double *hours;
} hs_bins;

hs_status hs_bins_read(const char *path, const hs_file_hints *hints, hs_bins *bins, hs_notes *warnings,
                       hs_error *error);
void hs_bins_free(hs_bins *bins);

/* These also say how the file was understood. Free the facts whether or not they succeed. */
hs_status hs_weather_survey(const char *path, const hs_file_hints *hints, hs_weather *weather,
                            hs_file_facts *facts, hs_notes *warnings, hs_error *error);
hs_status hs_trace_survey(const char *path, const hs_file_hints *hints, hs_trace *trace, hs_file_facts *facts,
                          hs_notes *warnings, hs_error *error);

/* Whether a file looks more like weather than like a power trace. */
bool hs_file_is_weather(const char *path, const hs_file_hints *hints);

#endif
