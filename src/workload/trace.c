#include "workload/trace.h"

#include <gsl/gsl_interp.h>
#include <math.h>
#include <stdlib.h>

#include "base/units.h"

/* Simulation time is rounded to microseconds, so a step that was aimed at an edge may stop just short. */
static const double CLOCK_TICK_S = 1e-6;

typedef struct {
    double laps;    /* whole repeats gone by */
    size_t reading; /* the one in force */
    double since_s; /* from its edge */
} place;

double hs_trace_length_s(const hs_trace *trace) {
    return trace->time_s[trace->reading_count];
}

static place locate(const hs_trace *trace, bool loop, double time_s) {
    const double length_s = hs_trace_length_s(trace);
    const double laps = loop ? floor(time_s / length_s) : 0;
    const double within_s = time_s - laps * length_s;
    const size_t reading = gsl_interp_bsearch(trace->time_s, within_s, 0, trace->reading_count);
    return (place){laps, reading, within_s - trace->time_s[reading]};
}

static double energy_at_J(const hs_trace *trace, size_t edge, size_t channel) {
    return trace->energy_J[edge * trace->channel_count + channel];
}

double hs_trace_reading_W(const hs_trace *trace, size_t reading, size_t channel) {
    return (energy_at_J(trace, reading + 1, channel) - energy_at_J(trace, reading, channel)) /
           (trace->time_s[reading + 1] - trace->time_s[reading]);
}

double hs_trace_mean_W(const hs_trace *trace, size_t channel, bool loop, double from_s, double to_s) {
    const place from = locate(trace, loop, from_s);
    const place to = locate(trace, loop, to_s);
    if (from.laps == to.laps && from.reading == to.reading) {
        return hs_trace_reading_W(trace, from.reading, channel);
    }
    const double edge_to_edge_J =
        (to.laps - from.laps) * energy_at_J(trace, trace->reading_count, channel) +
        (energy_at_J(trace, to.reading, channel) - energy_at_J(trace, from.reading, channel));
    const double ends_J = to.since_s * hs_trace_reading_W(trace, to.reading, channel) -
                          from.since_s * hs_trace_reading_W(trace, from.reading, channel);
    return (edge_to_edge_J + ends_J) / (to_s - from_s);
}

static bool readings_differ(const hs_trace *trace, size_t a, size_t b, double change_W) {
    for (size_t channel = 0; channel < trace->channel_count; channel++) {
        if (fabs(hs_trace_reading_W(trace, a, channel) - hs_trace_reading_W(trace, b, channel)) > change_W) {
            return true;
        }
    }
    return false;
}

double hs_trace_next_change_s(const hs_trace *trace, bool loop, double from_s, double until_s,
                              double change_W) {
    const place from = locate(trace, loop, from_s + CLOCK_TICK_S);
    const size_t count = trace->reading_count;
    const size_t end = loop ? from.reading + count : count;
    for (size_t next = from.reading + 1; next < end; next++) {
        const bool wrapped = next >= count;
        const size_t reading = wrapped ? next - count : next;
        const double edge_s = (from.laps + wrapped) * hs_trace_length_s(trace) + trace->time_s[reading];
        if (edge_s >= until_s) {
            break;
        }
        if (readings_differ(trace, from.reading, reading, change_W)) {
            return edge_s;
        }
    }
    return until_s;
}

double hs_trace_peak_W(const hs_trace *trace, double from_s, double to_s) {
    double peak_W = 0;
    for (size_t i = locate(trace, false, from_s).reading; i < trace->reading_count && trace->time_s[i] < to_s;
         i++) {
        for (size_t channel = 0; channel < trace->channel_count; channel++) {
            peak_W = fmax(peak_W, hs_trace_reading_W(trace, i, channel));
        }
    }
    return peak_W;
}

void hs_trace_check_as_gpus(const hs_trace *trace, const char *path, hs_notes *warnings) {
    /* Assumed: under any data-centre GPU's idle power, and over twice the 1.4 kW of a B300. */
    static const double LEAST_W = 5;
    static const double MOST_W = 3000;
    if (trace->peak_W < LEAST_W || trace->peak_W > MOST_W) {
        hs_notes_add(
            warnings,
            "%s: the power peaks at %s, %s in, which no GPU could draw; check `unit`, or set the job's "
            "`trace_per` or `trace_full_power` if a channel is not one GPU",
            path, hs_show(HS_POWER, trace->peak_W, HS_UNITS_SI).text,
            hs_show(HS_DURATION, trace->peak_at_s, HS_UNITS_SI).text);
    }
}

void hs_trace_free(hs_trace *trace) {
    free(trace->time_s);
    free(trace->energy_J);
    *trace = (hs_trace){0};
}
