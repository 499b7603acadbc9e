/* One column against time: a schedule for a setting, or a point of a trend log. */
#include "io/data/data_files.h"

#include "base/calendar.h"
#include "base/numeric.h"
#include "io/data/samples.h"
#include "io/table/clock.h"
#include "io/table/column.h"
#include "io/table/heading.h"
#include "io/table/points.h"

static const double STEP_S = 1e-6;

/* The one that is named, or the only one with numbers, or the only one with a unit of this kind. */
static hs_status choose_point(hs_table *table, hs_quantity kind, hs_logged_point **point, hs_error *error) {
    if (table->hints.column != NULL) {
        return hs_table_find_point(table, table->hints.column, point, error);
    }
    hs_points *points = NULL;
    HS_TRY(hs_table_points(table, &points, error));
    for (int needs_unit = 0; needs_unit <= 1; needs_unit++) {
        size_t candidates = 0;
        for (hs_logged_point *each = points->at; each < points->at + points->count; each++) {
            hs_conversion ignored;
            if (hs_point_is_free(each) && each->readings > 0 &&
                (!needs_unit || hs_heading_unit(each->heading, kind, &ignored))) {
                *point = each;
                candidates++;
            }
        }
        if (candidates == 1) {
            return HS_OK;
        }
    }
    (void)hs_points_refuse(points, HS_ROLE_NONE, "set `column` to the one to read", error);
    return HS_BAD_INPUT;
}

/* Lowers `start_s` to the earliest time in any of the time columns, of which each point may have its own. */
static hs_status find_start(hs_table *table, hs_clock clock, double *start_s, hs_error *error) {
    do {
        hs_clock reading = clock;
        HS_TRY(hs_table_next(table, error));
        while (table->has_row) {
            hs_moment moment;
            if (hs_clock_read(table, &reading, 0, &moment)) {
                *start_s = hs_min(*start_s, hs_moment_s(&moment));
            }
            HS_TRY(hs_table_next(table, error));
        }
        HS_TRY(hs_table_rewind(table, error));
    } while (hs_clock_move_right(table, &clock));
    return HS_OK;
}

/* Two values at one time are a step. Three are a sign that the rows belong to different things. */
static hs_status part_equal_times(hs_samples *samples, const hs_sample_origin *origin, hs_error *error) {
    double *time_s = samples->series.time_s;
    double *value = samples->series.value;
    size_t kept = 1;
    size_t steps = 0;
    for (size_t i = 1; i < samples->series.count; i++) {
        const bool same_time = time_s[i] < time_s[kept - 1] + STEP_S / 2;
        if (same_time && value[i] == value[kept - 1]) {
            continue;
        }
        steps += same_time;
        const bool third = time_s[i] < time_s[kept - 1] - STEP_S / 2;
        const bool changes_between_steps = !same_time && steps > 3 && 2 * steps >= kept;
        if (third || (changes_between_steps && value[i] != value[kept - 1])) {
            return HS_REFUSE(
                error,
                "%s:%zu: several values share each time; name one point, with `metric_column` for the "
                "column that holds the names, or set `interval` if the times are rounded",
                origin->path, (size_t)samples->line[i]);
        }
        time_s[kept] = same_time ? time_s[kept - 1] + STEP_S : time_s[i];
        value[kept] = value[i];
        samples->line[kept++] = samples->line[i];
    }
    samples->series.count = kept;
    return HS_OK;
}

/* A schedule's points are as far apart as its author likes; only a log by the clock can have gaps. */
static void warn_of_gaps(const hs_samples *samples, const hs_clock *clock, const hs_sample_origin *origin) {
    hs_line_list lines = {0};
    const double longest_s = hs_samples_find_gaps(samples, &lines);
    if (longest_s > 0 && clock->form != HS_CLOCK_ELAPSED) {
        hs_notes_add(origin->warnings, "%s: gaps of up to %s at %s are bridged by straight lines",
                     origin->path, hs_show(HS_DURATION, longest_s, HS_UNITS_SI).text,
                     hs_line_list_show(&lines, origin->noun).text);
    }
}

static hs_status read_samples(hs_table *table, hs_quantity kind, bool bridged, hs_samples *samples,
                              hs_error *error) {
    const hs_sample_origin origin = {table->path, "line", table->warnings};
    hs_clock clock;
    hs_logged_point *point = NULL;
    hs_table_column column;
    double start_s = INFINITY;
    HS_TRY(hs_clock_choose(table, &clock, error));
    HS_TRY(hs_clock_understand(table, false, &clock, error));
    HS_TRY(choose_point(table, kind, &point, error));
    point->role = HS_ROLE_VALUE;
    hs_table_doubt_turns(table);
    HS_TRY(hs_clock_move_right(table, (hs_clock[]){clock}) ? find_start(table, clock, &start_s, error)
                                                           : HS_OK);
    clock = hs_clock_beside(table, clock, point->column);
    HS_TRY(hs_table_column_bind(table, point, kind, table->hints.unit, &column, error));
    HS_TRY(hs_samples_read(table, &clock, point, &column, samples, &start_s, error));
    if (samples->series.count == 0) {
        return HS_REFUSE(error, "%s: column \"%s\" holds no numbers", table->path, point->heading);
    }
    /* In a schedule, a time out of order is a slip of the hand. */
    HS_TRY(hs_samples_put_in_order(
        samples, &origin, clock.form != HS_CLOCK_ELAPSED,
        "sort the rows, export them in UTC if the clocks changed, or set `metric_column` "
        "if they are of several points",
        error));
    hs_samples_count_from(samples, start_s);
    if (bridged) {
        warn_of_gaps(samples, &clock, &origin);
    }
    hs_table_column_warn(table, &column,
                         bridged ? "a straight line joins the values on either side"
                                 : "those readings are left out");
    return part_equal_times(samples, &origin, error);
}

static hs_status read_column(const char *path, const hs_file_hints *hints, hs_quantity kind, bool bridged,
                             hs_series *series, hs_notes *warnings, hs_error *error) {
    *series = (hs_series){0};
    hs_table table;
    HS_TRY(hs_table_open(&table, path, hints, warnings, error));
    hs_samples samples = {0};
    const hs_status status = read_samples(&table, kind, bridged, &samples, error);
    if (status == HS_OK) {
        *series = samples.series;
        samples.series = (hs_series){0};
    }
    hs_samples_free(&samples);
    hs_table_close(&table);
    return status;
}

hs_status hs_column_read(const char *path, const hs_file_hints *hints, hs_quantity kind, hs_series *series,
                         hs_notes *warnings, hs_error *error) {
    return read_column(path, hints, kind, true, series, warnings, error);
}

hs_status hs_readings_read(const char *path, const hs_file_hints *hints, hs_quantity kind, hs_series *series,
                           hs_notes *warnings, hs_error *error) {
    return read_column(path, hints, kind, false, series, warnings, error);
}

static hs_status find_time(hs_table *table, const char *text, double *time_s, hs_error *error) {
    hs_timestamp stamp;
    if (!hs_timestamp_parse(text, &stamp) || !stamp.has_clock || stamp.order_open || stamp.has_offset) {
        return HS_REFUSE(
            error, "\"%s\" is not a time such as 14:32:10 or 2025-07-21 14:32:10, on the log's own clock",
            text);
    }
    hs_clock clock;
    double start_s = INFINITY;
    HS_TRY(hs_clock_choose(table, &clock, error));
    HS_TRY(hs_clock_understand(table, false, &clock, error));
    if (clock.form == HS_CLOCK_STEADY || clock.form == HS_CLOCK_ELAPSED || clock.form == HS_CLOCK_MINUTES) {
        return HS_REFUSE(error, "%s has no times of day; give the event's `at` with --set", table->path);
    }
    HS_TRY(find_start(table, clock, &start_s, error));
    const double after_s = hs_moment_s(&stamp.moment) - start_s;
    *time_s = stamp.moment.month != 0 ? after_s : after_s - HS_DAY_S * floor(after_s / HS_DAY_S);
    return HS_OK;
}

hs_status hs_log_time_find(const char *path, const hs_file_hints *hints, const char *text, double *time_s,
                           hs_error *error) {
    hs_table table;
    HS_TRY(hs_table_open(&table, path, hints, NULL, error));
    const hs_status status = find_time(&table, text, time_s, error);
    hs_table_close(&table);
    return status;
}
