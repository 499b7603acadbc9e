/* A trend log tied to a scenario: the columns that drive its settings, and those that measure its signals.
   The log's first row is the scenario's time zero. */
#ifndef HS_STUDY_FIT_TREND_LOG_H
#define HS_STUDY_FIT_TREND_LOG_H

#include "base/series.h"
#include "model/point.h"
#include "schema/file_hints.h"
#include "study/edit.h"

typedef struct {
    const char *path;
    hs_file_hints hints;       /* `column` and `unit` are not used */
    const char *const *units;  /* for headings that give none, one for each kind of quantity; ends in NULL */
    const hs_pairing *matches; /* points and their columns; by default, those named after a point */
    size_t match_count;
    const hs_pairing *drives; /* settings or equipment, and their columns */
    size_t drive_count;
    const hs_pairing *clock_times; /* events, and when they came by the log's clock */
    size_t clock_time_count;
    double from_s; /* readings outside these times do not count */
    double to_s;
} hs_trend_log_options;

static inline hs_trend_log_options hs_trend_log_defaults(const char *path) {
    return (hs_trend_log_options){.path = path, .to_s = INFINITY};
}

typedef struct {
    hs_point point;
    const char *name;
    const char *heading;
    hs_quantity quantity;
    hs_series readings; /* only those that count */
    size_t first;       /* its place among the readings of all channels */
} hs_channel;

typedef struct {
    hs_scenario *scenario; /* follows the driven columns, and ends at the last reading */
    hs_channel *channels;
    size_t channel_count;
    size_t reading_count;
    hs_arena arena;
} hs_trend_log;

/* Free the trend whether or not this succeeds. */
hs_status hs_trend_log_read(const hs_scenario *scenario, const hs_trend_log_options *options,
                            hs_trend_log *trend, hs_notes *warnings, hs_error *error);
void hs_trend_log_free(hs_trend_log *trend);

#endif
