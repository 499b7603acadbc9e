#include "io/data/samples.h"

#include <gsl/gsl_statistics_double.h>
#include <gsl/gsl_vector.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/limits.h"
#include "base/numeric.h"

enum { STEPS_SAMPLED = 1001, INTERVALS_IN_A_GAP = 5 };

static bool grow(hs_samples *samples) {
    const size_t capacity = 2 * samples->capacity + 64;
    double *time_s = realloc(samples->series.time_s, capacity * sizeof *time_s);
    samples->series.time_s = time_s != NULL ? time_s : samples->series.time_s;
    double *value = realloc(samples->series.value, capacity * sizeof *value);
    samples->series.value = value != NULL ? value : samples->series.value;
    uint32_t *line = realloc(samples->line, capacity * sizeof *line);
    samples->line = line != NULL ? line : samples->line;
    const bool grown = time_s != NULL && value != NULL && line != NULL;
    samples->capacity = grown ? capacity : samples->capacity;
    return grown;
}

hs_status hs_samples_add(hs_samples *samples, double time_s, double value, size_t line, hs_error *error) {
    const size_t i = samples->series.count;
    if (i == HS_MOST_COLUMN_READINGS) {
        return HS_REFUSE(error, "line %zu: a column may have at most %d readings", line,
                         HS_MOST_COLUMN_READINGS);
    }
    if (i == samples->capacity && !grow(samples)) {
        return HS_OUT_OF_MEMORY(error);
    }
    samples->series.time_s[i] = time_s;
    samples->series.value[i] = value;
    samples->line[i] = (uint32_t)line;
    samples->series.count++;
    return HS_OK;
}

void hs_samples_free(hs_samples *samples) {
    hs_series_free(&samples->series);
    free(samples->line);
    *samples = (hs_samples){0};
}

static void reverse(hs_samples *samples) {
    const size_t count = samples->series.count;
    gsl_vector_view times = gsl_vector_view_array(samples->series.time_s, count);
    gsl_vector_view values = gsl_vector_view_array(samples->series.value, count);
    gsl_vector_uint_view lines = gsl_vector_uint_view_array(samples->line, count);
    gsl_vector_reverse(&times.vector);
    gsl_vector_reverse(&values.vector);
    gsl_vector_uint_reverse(&lines.vector);
}

hs_status hs_samples_put_in_order(hs_samples *samples, const hs_sample_origin *origin, hs_error *error) {
    const hs_series *series = &samples->series;
    size_t rises = 0;
    size_t falls = 0;
    for (size_t i = 1; i < series->count; i++) {
        rises += series->time_s[i] > series->time_s[i - 1];
        falls += series->time_s[i] < series->time_s[i - 1];
    }
    if (falls > rises) {
        reverse(samples);
    }
    for (size_t i = 1; i < series->count; i++) {
        if (series->time_s[i] < series->time_s[i - 1]) {
            return HS_REFUSE(
                error,
                "%s: time runs back by %g s at %s %zu; sort the rows, or export them in UTC if the "
                "clocks changed",
                origin->path, series->time_s[i - 1] - series->time_s[i], origin->noun,
                (size_t)samples->line[i]);
        }
    }
    return HS_OK;
}

void hs_samples_count_from(hs_samples *samples, double start_s) {
    for (size_t i = 0; i < samples->series.count; i++) {
        samples->series.time_s[i] = round((samples->series.time_s[i] - start_s) * 1e6) / 1e6;
    }
}

double hs_samples_interval_s(const hs_samples *samples) {
    const hs_series *series = &samples->series;
    double steps_s[STEPS_SAMPLED];
    size_t count = 0;
    for (size_t i = 1; i < series->count; i += series->count / STEPS_SAMPLED + 1) {
        steps_s[count] = series->time_s[i] - series->time_s[i - 1];
        count += steps_s[count] > 0;
    }
    return count > 0 ? gsl_stats_select(steps_s, 1, count, (count - 1) / 2) : 0;
}

double hs_samples_find_gaps(const hs_samples *samples, hs_line_list *lines) {
    const double gap_s = INTERVALS_IN_A_GAP * hs_samples_interval_s(samples);
    double longest_s = 0;
    for (size_t i = 1; i < samples->series.count; i++) {
        const double step_s = samples->series.time_s[i] - samples->series.time_s[i - 1];
        if (step_s > gap_s) {
            hs_line_list_add(lines, samples->line[i - 1], samples->line[i]);
            longest_s = hs_max(longest_s, step_s);
        }
    }
    return longest_s;
}
