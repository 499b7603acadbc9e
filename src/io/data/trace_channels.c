#include "io/data/trace_channels.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/numeric.h"

enum { FROZEN_READINGS = 100 };

/* Sensors are noisy: a reading that stays the same for this long, and this many rows, is stuck. */
static const double FROZEN_S = 30;

hs_status hs_channels_add(hs_channels *channels, const char *heading, hs_error *error) {
    if (channels->count == HS_MOST_TRACE_CHANNELS) {
        return HS_REFUSE(error, "%s: there are over %d channels", channels->origin.path,
                         HS_MOST_TRACE_CHANNELS);
    }
    hs_channel *longer =
        hs_arena_extend(&channels->arena, channels->channels, channels->count, sizeof *longer);
    if (longer == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    channels->channels = longer;
    const bool labelled = heading != NULL && strchr(heading, '{') != NULL;
    longer[channels->count++] =
        (hs_channel){.heading = labelled ? hs_arena_text(&channels->arena, heading) : NULL};
    return !labelled || longer[channels->count - 1].heading != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
}

void hs_channels_free(hs_channels *channels) {
    for (size_t i = 0; i < channels->count; i++) {
        hs_samples_free(&channels->channels[i].samples);
    }
    hs_arena_free(&channels->arena);
}

void hs_warn_watts_assumed(const hs_sample_origin *origin) {
    hs_notes_add(origin->warnings,
                 "%s: the power has no unit and is taken to be in W; set `unit` to confirm or change that",
                 origin->path);
}

static hs_status drop_empty_channels(hs_channels *all, hs_error *error) {
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (all->channels[i].samples.series.count > 0) {
            all->channels[kept++] = all->channels[i];
        }
    }
    if (kept > 0 && kept < all->count) {
        hs_notes_add(all->origin.warnings, "%s: left out %zu of %zu channels, which have no readings",
                     all->origin.path, all->count - kept, all->count);
    }
    all->count = kept;
    return kept > 0 ? HS_OK : HS_REFUSE(error, "%s: there are no readings of power", all->origin.path);
}

static hs_status check_channel(const hs_samples *samples, const hs_sample_origin *origin, hs_error *error) {
    const hs_series *series = &samples->series;
    size_t repeats = 0;
    size_t first_repeat = 0;
    for (size_t i = 0; i < series->count; i++) {
        if (series->value[i] < 0 || series->value[i] > 1e12) {
            return HS_REFUSE(error, "%s: the power at %s %zu is %g W, which nothing draws", origin->path,
                             origin->noun, (size_t)samples->line[i], series->value[i]);
        }
        if (i > 0 && series->time_s[i] == series->time_s[i - 1] && repeats++ == 0) {
            first_repeat = samples->line[i];
        }
    }
    if (5 * repeats > series->count) {
        return HS_REFUSE(
            error,
            "%s: from %s %zu on, many readings share a time; set `channel_column` or `metric_column` to what "
            "tells them apart, `channels` to the number of rows in one reading, or `interval` if the times "
            "are rounded",
            origin->path, origin->noun, first_repeat);
    }
    return HS_OK;
}

/* A trace that only steps from one lasting level to the next was made up, not sensed. */
static void find_frozen(const hs_samples *samples, hs_line_list *lines) {
    const hs_series *series = &samples->series;
    hs_line_list with_these = *lines;
    bool is_sensed = false;
    for (size_t first = 0, end = 0, frozen_to = SIZE_MAX; first < series->count; first = end) {
        while (end < series->count && series->value[end] == series->value[first]) {
            end++;
        }
        const bool lasts = series->time_s[end - 1] - series->time_s[first] >= FROZEN_S;
        is_sensed |= end < series->count ? !lasts : first == 0;
        if (end - first >= FROZEN_READINGS && lasts && series->value[first] > 0) {
            /* Spans that touch would be shown as one. */
            hs_line_list_add(&with_these, samples->line[first + (first == frozen_to)],
                             samples->line[end - 1]);
            frozen_to = end;
        }
    }
    *lines = is_sensed ? with_these : *lines;
}

typedef struct {
    double interval_s; /* the shortest of the channels' usual ones */
    double last_s;     /* the time of the last reading */
    size_t most_edges;
} timing;

static hs_status align_channels(hs_channels *all, timing *found, hs_error *error) {
    double start_s = INFINITY;
    for (size_t i = 0; i < all->count; i++) {
        HS_TRY(hs_samples_put_in_order(
            &all->channels[i].samples, &all->origin, true,
            "if the rows are of several things, set `channel_column` or `metric_column`; "
            "if the clocks changed, export them in UTC",
            error));
        start_s = hs_min(start_s, all->channels[i].samples.series.time_s[0]);
    }
    HS_TRY(hs_channels_join_relabelled(all, error));
    *found = (timing){.interval_s = INFINITY, .most_edges = 1};
    for (size_t i = 0; i < all->count; i++) {
        hs_samples *samples = &all->channels[i].samples;
        hs_samples_count_from(samples, start_s);
        HS_TRY(check_channel(samples, &all->origin, error));
        const double interval_s = hs_samples_interval_s(samples);
        found->interval_s = interval_s > 0 ? hs_min(found->interval_s, interval_s) : found->interval_s;
        found->last_s = hs_max(found->last_s, samples->series.time_s[samples->series.count - 1]);
        found->most_edges += samples->series.count;
    }
    return isfinite(found->interval_s)
               ? HS_OK
               : HS_REFUSE(error, "%s: a trace needs readings at two times or more", all->origin.path);
}

static void warn_of_faults(const hs_channels *all, const timing *times) {
    hs_line_list gaps = {0};
    hs_line_list frozen = {0};
    hs_line_list absent = {0};
    double longest_s = 0;
    for (size_t i = 0; i < all->count; i++) {
        const hs_samples *samples = &all->channels[i].samples;
        const size_t last = samples->series.count - 1;
        const double slack_s = 5 * hs_max(times->interval_s, hs_samples_interval_s(samples));
        longest_s = hs_max(longest_s, hs_samples_find_gaps(samples, &gaps));
        find_frozen(samples, &frozen);
        if (samples->series.time_s[0] > slack_s) {
            hs_line_list_add(&absent, samples->line[0], samples->line[0]);
        }
        if (samples->series.time_s[last] < times->last_s - slack_s) {
            hs_line_list_add(&absent, samples->line[last], samples->line[last]);
        }
    }
    const hs_sample_origin *origin = &all->origin;
    if (gaps.span_count > 0) {
        hs_notes_add(origin->warnings, "%s: there are gaps of up to %s at %s; the reading before is held",
                     origin->path, hs_show(HS_DURATION, longest_s, HS_UNITS_SI).text,
                     hs_line_list_show(&gaps, origin->noun).text);
    }
    if (frozen.span_count > 0) {
        hs_notes_add(origin->warnings, "%s: the power never changes over %s; the sensor may be frozen",
                     origin->path, hs_line_list_show(&frozen, origin->noun).text);
    }
    if (absent.span_count > 0) {
        hs_notes_add(origin->warnings,
                     "%s: a channel starts late or ends early at %s; its nearest reading is held",
                     origin->path, hs_line_list_show(&absent, origin->noun).text);
    }
}

/* An edge stands for the next reading of every channel that has one within half an interval, so that GPUs
   polled a millisecond apart share it. `next` is each channel's first reading that has no edge yet. */
static size_t choose_edges(const hs_channels *all, const timing *times, size_t *next, double *edges_s) {
    size_t count = 0;
    for (double edge_s = 0; isfinite(edge_s) && count + 1 < times->most_edges;) {
        if (count == 0 || edge_s > edges_s[count - 1]) {
            edges_s[count++] = edge_s;
        }
        const double reach_s = edge_s + times->interval_s / 2;
        edge_s = INFINITY;
        for (size_t i = 0; i < all->count; i++) {
            const hs_series *series = &all->channels[i].samples.series;
            next[i] += next[i] < series->count && series->time_s[next[i]] < reach_s;
            edge_s = next[i] < series->count ? hs_min(edge_s, series->time_s[next[i]]) : edge_s;
        }
    }
    edges_s[count] = edges_s[count - 1] + times->interval_s;
    return count;
}

static void integrate_channel(const hs_series *series, size_t channel, hs_trace *trace) {
    size_t reading = 0;
    double since_s = 0; /* the first reading also stands for any time before it */
    double energy_J = 0;
    for (size_t edge = 0; edge <= trace->reading_count; edge++) {
        const double edge_s = trace->time_s[edge];
        for (; reading + 1 < series->count && series->time_s[reading + 1] <= edge_s; reading++) {
            energy_J += series->value[reading] * (series->time_s[reading + 1] - since_s);
            since_s = series->time_s[reading + 1];
        }
        trace->energy_J[edge * trace->channel_count + channel] =
            energy_J + series->value[reading] * (edge_s - since_s);
    }
}

static hs_status lay_out_edges(const hs_channels *all, timing *times, hs_trace *trace, hs_error *error) {
    const size_t limit = HS_MOST_TRACE_VALUES / all->count;
    times->most_edges = hs_min_size(times->most_edges, limit + 1);
    size_t *next = calloc(all->count, sizeof *next);
    trace->time_s = calloc(times->most_edges, sizeof *trace->time_s);
    if (next == NULL || trace->time_s == NULL) {
        free(next);
        return HS_OUT_OF_MEMORY(error);
    }
    trace->channel_count = all->count;
    trace->reading_count = choose_edges(all, times, next, trace->time_s);
    free(next);
    if (trace->reading_count == limit) {
        return HS_REFUSE(error, "%s: on one clock, the %zu channels would have over %d values",
                         all->origin.path, all->count, HS_MOST_TRACE_VALUES);
    }
    return HS_OK;
}

/* A total that its heading does not give away. */
static void warn_of_total(const hs_trace *trace, const hs_sample_origin *origin) {
    const double *energy_J = &trace->energy_J[trace->reading_count * trace->channel_count];
    double sum_J = 0;
    size_t largest = 0;
    for (size_t i = 0; i < trace->channel_count; i++) {
        sum_J += energy_J[i];
        largest = energy_J[i] > energy_J[largest] ? i : largest;
    }
    if (trace->channel_count > 2 && fabs(2 * energy_J[largest] - sum_J) < 0.001 * sum_J) {
        hs_notes_add(
            origin->warnings,
            "%s: channel %zu of %zu is the sum of the others; if it is their total, set `column` to those",
            origin->path, largest + 1, trace->channel_count);
    }
}

hs_status hs_trace_from_channels(hs_channels *channels, hs_trace *trace, hs_error *error) {
    timing times;
    HS_TRY(drop_empty_channels(channels, error));
    HS_TRY(align_channels(channels, &times, error));
    warn_of_faults(channels, &times);
    HS_TRY(lay_out_edges(channels, &times, trace, error));
    trace->energy_J = calloc((trace->reading_count + 1) * trace->channel_count, sizeof *trace->energy_J);
    if (trace->energy_J == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < channels->count; i++) {
        const hs_series *series = &channels->channels[i].samples.series;
        integrate_channel(series, i, trace);
        for (size_t k = 0; k < series->count; k++) {
            trace->peak_at_s = series->value[k] > trace->peak_W ? series->time_s[k] : trace->peak_at_s;
            trace->peak_W = hs_max(trace->peak_W, series->value[k]);
        }
    }
    warn_of_total(trace, &channels->origin);
    return HS_OK;
}
