/* A measured power trace as a function of time. Each reading holds until the next. */
#ifndef HS_WORKLOAD_TRACE_H
#define HS_WORKLOAD_TRACE_H

#include <stdbool.h>
#include <stddef.h>

#include "base/notes.h"

/* All channels (GPUs, nodes or CDUs) share one clock. */
typedef struct {
    size_t channel_count;
    size_t reading_count;
    double *time_s;   /* reading_count + 1 edges, from 0 to the trace's length */
    double *energy_J; /* at each edge, the running total of each channel: [edge * channel_count + channel] */
    double peak_W;    /* the highest reading of any channel */
    double peak_at_s;
} hs_trace;

double hs_trace_length_s(const hs_trace *trace);
double hs_trace_reading_W(const hs_trace *trace, size_t reading, size_t channel);

/* The exact mean over from_s < to_s, both at least 0, however many readings or repeats lie between.
   A trace that does not loop keeps its last reading. */
double hs_trace_mean_W(const hs_trace *trace, size_t channel, bool loop, double from_s, double to_s);

/* The first edge after from_s at which some channel is over change_W away from its power at from_s,
   or until_s if that comes first. Takes time in proportion to the readings passed. */
double hs_trace_next_change_s(const hs_trace *trace, bool loop, double from_s, double until_s,
                              double change_W);

/* The highest reading of any channel that is in force between two times of the first lap.
 */
double hs_trace_peak_W(const hs_trace *trace, double from_s, double to_s);

/* Warns if the channels cannot each be one GPU, as when their unit is wrong. */
void hs_trace_check_as_gpus(const hs_trace *trace, const char *path, hs_notes *warnings);

void hs_trace_free(hs_trace *trace);

#endif
