/* A power trace as a file gives it: each channel with times of its own. Each format fills in channels. */
#ifndef HS_IO_DATA_TRACE_CHANNELS_H
#define HS_IO_DATA_TRACE_CHANNELS_H

#include "base/arena.h"
#include "io/data/data_files.h"
#include "io/data/samples.h"

typedef struct {
    hs_samples samples;
    size_t rows;         /* with a reading or without */
    const char *heading; /* if it has Prometheus labels */
} hs_channel;

typedef struct {
    hs_sample_origin origin;
    hs_file_facts facts;
    hs_channel *channels;
    size_t count;
    hs_arena arena;
} hs_channels;

/* Adds an empty channel. `heading` may be NULL. */
hs_status hs_channels_add(hs_channels *channels, const char *heading, hs_error *error);

/* Makes one channel of those whose labels name the same equipment. Each must have samples, in order. */
hs_status hs_channels_join_relabelled(hs_channels *all, hs_error *error);

void hs_channels_free(hs_channels *channels);

hs_status hs_trace_read_table(hs_channels *channels, const hs_file_hints *hints, hs_error *error);
hs_status hs_trace_read_prometheus(hs_channels *channels, const hs_file_hints *hints, hs_error *error);

void hs_warn_watts_assumed(const hs_sample_origin *origin);

/* Checks each channel, and puts them all on one clock without changing any one's energy. */
hs_status hs_trace_from_channels(hs_channels *channels, hs_trace *trace, hs_error *error);

#endif
