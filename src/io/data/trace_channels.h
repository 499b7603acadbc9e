/* A power trace as a file gives it: each channel with times of its own. Each format fills in channels. */
#ifndef HS_IO_DATA_TRACE_CHANNELS_H
#define HS_IO_DATA_TRACE_CHANNELS_H

#include "base/arena.h"
#include "io/data/data_files.h"
#include "io/data/samples.h"

typedef struct {
    hs_samples samples;
    size_t rows; /* with a reading or without */
} hs_channel;

typedef struct {
    hs_sample_origin origin;
    hs_file_facts facts;
    hs_channel *channels;
    size_t count;
    hs_arena arena;
} hs_channels;

/* Adds empty channels until there are `count`. */
hs_status hs_channels_extend(hs_channels *channels, size_t count, hs_error *error);
void hs_channels_free(hs_channels *channels);

hs_status hs_trace_read_table(hs_channels *channels, const hs_file_hints *hints, hs_error *error);
hs_status hs_trace_read_prometheus(hs_channels *channels, const hs_file_hints *hints, hs_error *error);

/* Whether each of a metric's values is known to be in watts. */
bool hs_metric_is_in_watts(const char *name);
void hs_warn_watts_assumed(const hs_sample_origin *origin);

/* Checks each channel, and puts them all on one clock without changing any one's energy. */
hs_status hs_trace_from_channels(hs_channels *channels, hs_trace *trace, hs_error *error);

#endif
