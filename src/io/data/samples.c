#include "io/data/samples.h"

#include <gsl/gsl_statistics_double.h>
#include <gsl/gsl_vector.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/limits.h"
#include "base/numeric.h"
#include "io/table/points.h"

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

hs_status hs_samples_read(hs_table *table, hs_clock *clock, const hs_logged_point *point,
                          hs_table_column *column, hs_samples *samples, double *start_s, hs_error *error) {
    HS_TRY(hs_table_next(table, error));
    for (size_t count = 0; table->has_row;) {
        hs_moment moment;
        double value = NAN;
        const bool own = hs_table_row_is_of(table, point);
        if (hs_clock_read(table, clock, count, &moment)) {
            *start_s = hs_min(*start_s, hs_moment_s(&moment));
            HS_TRY(own ? hs_table_column_value(table, column, &value, error) : HS_OK);
        }
        if (!isnan(value)) {
            HS_TRY(hs_samples_add(samples, hs_moment_s(&moment), value, table->row.line, error));
        }
        count += own;
        HS_TRY(hs_table_next(table, error));
    }
    return hs_clock_finish(table, clock, error);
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

typedef struct {
    double time_s;
    double value;
    uint32_t line;
    uint32_t place;
} sample;

static int compare_samples(const void *one, const void *other) {
    const sample *a = one;
    const sample *b = other;
    return a->time_s != b->time_s ? (a->time_s > b->time_s) - (a->time_s < b->time_s)
                                  : (a->place > b->place) - (a->place < b->place);
}

/* `*breaks` is how many samples then follow another than they did before. */
static hs_status sort(hs_samples *samples, size_t *breaks, hs_error *error) {
    hs_series *series = &samples->series;
    sample *sorted = calloc(series->count, sizeof *sorted);
    if (sorted == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < series->count; i++) {
        sorted[i] = (sample){series->time_s[i], series->value[i], samples->line[i], (uint32_t)i};
    }
    qsort(sorted, series->count, sizeof *sorted, compare_samples);
    for (size_t i = 0; i < series->count; i++) {
        series->time_s[i] = sorted[i].time_s;
        series->value[i] = sorted[i].value;
        samples->line[i] = sorted[i].line;
        *breaks += i > 0 && sorted[i].place != sorted[i - 1].place + 1;
    }
    free(sorted);
    return HS_OK;
}

/* Moving a stretch to its place makes three breaks, however long it is. Stretches that cover the same time
   make one for nearly every sample. */
hs_status hs_samples_put_in_order(hs_samples *samples, const hs_sample_origin *origin, bool may_sort,
                                  const char *advice, hs_error *error) {
    const hs_series *series = &samples->series;
    size_t rises = 0;
    size_t falls = 0;
    for (size_t i = 1; i < series->count; i++) {
        rises += series->time_s[i] > series->time_s[i - 1];
        falls += series->time_s[i] < series->time_s[i - 1];
    }
    if (falls > rises) {
        reverse(samples);
        falls = rises;
    }
    if (falls == 0) {
        return HS_OK;
    }
    size_t first = 1;
    while (series->time_s[first] >= series->time_s[first - 1]) {
        first++;
    }
    const size_t line = samples->line[first];
    const double back_s = series->time_s[first - 1] - series->time_s[first];
    size_t breaks = 0;
    HS_TRY(may_sort ? sort(samples, &breaks, error) : HS_OK);
    if (!may_sort || breaks > 4 * falls) {
        return HS_REFUSE(error, "%s: time runs back by %g s at %s %zu; %s", origin->path, back_s,
                         origin->noun, line, advice);
    }
    hs_notes_add(origin->warnings, "%s: the rows are out of order, and have been sorted by time",
                 origin->path);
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
