#include "study/fit/trend_log.h"

#include <string.h>

#include "base/numeric.h"
#include "io/data/data_files.h"
#include "io/table/heading.h"
#include "io/table/points.h"
#include "io/table/table.h"
#include "study/scoped.h"

/* Loggers write such numbers as -999 and 32767 for a sensor that has failed. */
static const hs_range CREDIBLE_C = {-70, 250};
static const double SHORTEST_RUN_S = 0.01;

typedef struct {
    const hs_trend_log_options *options;
    hs_trend_log *trend;
    hs_table table;
    hs_model *model;
    hs_notes *warnings;
    hs_error *error;
} reader;

static const char *unit_for(const hs_trend_log_options *options, hs_quantity kind) {
    hs_conversion ignored;
    for (const char *const *unit = options->units; unit != NULL && *unit != NULL; unit++) {
        if (hs_logged_unit_find(kind, *unit, &ignored)) {
            return *unit;
        }
    }
    return NULL;
}

static hs_status add_stop(const reader *self, const char *target, double from_s, double to_s) {
    const hs_origin origin = HS_SET_BY("--drive");
    hs_group *event = NULL;
    HS_TRY(hs_edit_add_event(self->trend->scenario, HS_DO_TRIP, target, origin, &event, self->error));
    HS_TRY(hs_edit_number(event, "at", from_s, origin, self->error));
    return isfinite(to_s)
               ? hs_edit_number(event, "for", hs_max(to_s - from_s, SHORTEST_RUN_S), origin, self->error)
               : HS_OK;
}

/* Equipment is tripped from each reading of Off until the next of On. */
static hs_status add_stops(const reader *self, const hs_pairing *drive) {
    hs_file_hints hints = self->options->hints;
    hints.column = drive->value;
    HS_SCOPED(hs_series_free) hs_series status = {0};
    HS_TRY(hs_readings_read(self->options->path, &hints, HS_PLAIN, &status, self->warnings, self->error));
    double off_since_s = NAN;
    for (size_t i = 0; i < status.count; i++) {
        if (status.value[i] != 0 && status.value[i] != 1) {
            return HS_REFUSE(self->error,
                             "%s: column \"%s\" drives %s, so it must be On or Off, or 1 or 0, but has %g",
                             self->options->path, drive->value, drive->name, status.value[i]);
        }
        HS_TRY(status.value[i] == 1 && !isnan(off_since_s)
                   ? add_stop(self, drive->name, off_since_s, status.time_s[i])
                   : HS_OK);
        off_since_s = status.value[i] == 1 ? NAN : fmin(off_since_s, status.time_s[i]);
    }
    return isnan(off_since_s) ? HS_OK : add_stop(self, drive->name, off_since_s, INFINITY);
}

static bool names_equipment(const reader *self, const char *path) {
    hs_target target;
    hs_error ignored;
    return hs_target_parse(self->model, &self->trend->arena, path, &target, &ignored) == HS_OK &&
           target.kind != HS_AT_SETTING;
}

static hs_status add_drive(const reader *self, const hs_pairing *drive) {
    if (names_equipment(self, drive->name)) {
        return add_stops(self, drive);
    }
    const hs_origin origin = HS_SET_BY("--drive");
    const hs_file_hints *hints = &self->options->hints;
    hs_scenario *scenario = self->trend->scenario;
    hs_setting setting;
    hs_group *event = NULL;
    HS_TRY(hs_spec_find(scenario->spec, drive->name, true, origin, &setting, self->error));
    HS_TRY(hs_edit_add_event(scenario, HS_DO_FOLLOW, drive->name, origin, &event, self->error));
    const char *const texts[][2] = {{"file", self->options->path},
                                    {"column", drive->value},
                                    {"unit", unit_for(self->options, setting.parameter->quantity)},
                                    {"time_column", hints->time_column},
                                    {"time_unit", hints->time_unit},
                                    {"metric_column", hints->metric_column},
                                    {"value_column", hints->value_column},
                                    {"date_order", hints->date_order},
                                    {"decimal", hints->decimal}};
    for (size_t i = 0; i < HS_COUNT_OF(texts); i++) {
        HS_TRY(hs_edit_text(event, texts[i][0], texts[i][1], origin, self->error));
    }
    return hints->interval_s > 0 ? hs_edit_number(event, "interval", hints->interval_s, origin, self->error)
                                 : HS_OK;
}

static void keep_those_that_count(const reader *self, hs_channel *channel) {
    hs_series *readings = &channel->readings;
    size_t kept = 0;
    size_t incredible = 0;
    for (size_t i = 0; i < readings->count; i++) {
        const double value = readings->value[i];
        if (readings->time_s[i] < self->options->from_s || readings->time_s[i] > self->options->to_s) {
            continue;
        }
        if (channel->quantity == HS_TEMPERATURE && (value < CREDIBLE_C.low || value > CREDIBLE_C.high)) {
            incredible++;
            continue;
        }
        readings->time_s[kept] = readings->time_s[i];
        readings->value[kept++] = value;
    }
    readings->count = kept;
    if (incredible > 0) {
        hs_notes_add(
            self->warnings,
            "%s: column \"%s\" is outside %g C to %g C in %zu of its readings, which are taken for a "
            "failed sensor and left out",
            self->options->path, channel->heading, CREDIBLE_C.low, CREDIBLE_C.high, incredible);
    }
}

static hs_status make_room(const reader *self, size_t channels) {
    self->trend->channels = HS_NEW(&self->trend->arena, hs_channel, channels);
    return self->trend->channels != NULL ? HS_OK : HS_OUT_OF_MEMORY(self->error);
}

static hs_status add_channel(const reader *self, hs_point point, const hs_logged_point *logged) {
    const char *heading = logged->heading;
    hs_trend_log *trend = self->trend;
    hs_channel *channel = &trend->channels[trend->channel_count++];
    *channel = (hs_channel){.point = point,
                            .name = hs_arena_text(&trend->arena, hs_point_name(self->model, point).text),
                            .heading = hs_arena_text(&trend->arena, heading),
                            .quantity = hs_signals[point.signal].quantity,
                            .first = trend->reading_count};
    if (channel->name == NULL || channel->heading == NULL) {
        return HS_OUT_OF_MEMORY(self->error);
    }
    hs_file_hints hints = self->options->hints;
    char position[32];
    hs_text text = hs_text_in(position, sizeof position);
    hs_text_add(&text, "#%zu", logged->column + 1); /* two columns may share a heading */
    hints.column = logged->label != NULL ? heading : position;
    hints.unit = unit_for(self->options, channel->quantity);
    HS_TRY(hs_readings_read(self->options->path, &hints, channel->quantity, &channel->readings,
                            self->warnings, self->error));
    const double last_s = channel->readings.time_s[channel->readings.count - 1];
    keep_those_that_count(self, channel);
    if (channel->readings.count == 0) {
        return HS_REFUSE(self->error,
                         "%s: column \"%s\" has no usable reading in the time asked for; its last is at %s",
                         self->options->path, heading, hs_show(HS_DURATION, last_s, HS_UNITS_SI).text);
    }
    trend->reading_count += channel->readings.count;
    return HS_OK;
}

static double held_at(const hs_series *series, double time_s) {
    return series->value[hs_series_find(series, time_s)];
}

/* A plant logs a status for each unit, and they add up to the number running, at the times of the first. */
static void add_up_statuses(hs_trend_log *trend) {
    hs_channel *last = &trend->channels[trend->channel_count - 1];
    for (hs_channel *first = trend->channels; first < last && last->quantity == HS_PLAIN; first++) {
        if (first->point.signal != last->point.signal || first->point.index != last->point.index) {
            continue;
        }
        for (size_t i = 0; i < first->readings.count; i++) {
            first->readings.value[i] += held_at(&last->readings, first->readings.time_s[i]);
        }
        const char *both = hs_arena_format(&trend->arena, "%s + %s", first->heading, last->heading);
        first->heading = both != NULL ? both : first->heading;
        trend->reading_count -= last->readings.count;
        trend->channel_count--;
        hs_series_free(&last->readings);
        return;
    }
}

static hs_status add_match(reader *self, const hs_pairing *match) {
    hs_point point;
    hs_logged_point *logged = NULL;
    HS_TRY(hs_point_find(self->model, match->name, &point, self->error));
    HS_TRY(hs_table_find_point(&self->table, match->value, &logged, self->error));
    HS_TRY(add_channel(self, point, logged));
    add_up_statuses(self->trend);
    return HS_OK;
}

/* "loop_flow:warm (gpm)" or, where there is only one loop, "Loop flow (gpm)". */
static bool names_a_point(const hs_model *model, const char *heading, hs_point *point) {
    hs_error ignored;
    hs_path word;
    hs_text text = hs_text_in(word.text, sizeof word.text);
    hs_text_add(&text, "%.*s", (int)strcspn(heading, " "), heading);
    const hs_heading_key name = hs_heading_name(heading);
    for (hs_signal_id signal = 0; signal < HS_SIGNAL_COUNT; signal++) {
        if (strcmp(name.text, hs_heading_squeeze(hs_signals[signal].name).text) == 0 &&
            model->physical[hs_signals[signal].owner] == 1) {
            *point = (hs_point){signal, 0};
            return true;
        }
    }
    return hs_point_find(model, word.text, point, &ignored) == HS_OK;
}

static hs_status add_named_columns(reader *self) {
    hs_points *points = NULL;
    HS_TRY(hs_table_points(&self->table, &points, self->error));
    HS_TRY(make_room(self, points->count));
    for (const hs_logged_point *logged = points->at; logged < points->at + points->count; logged++) {
        hs_point point;
        if (logged->readings > 0 && names_a_point(self->model, logged->heading, &point)) {
            HS_TRY(add_channel(self, point, logged));
        }
    }
    if (self->trend->channel_count > 0) {
        return HS_OK;
    }
    return hs_table_refuse_columns(&self->table,
                                   "no column is named after a signal, so say what they measure, as in "
                                   "--match \"loop_supply_temperature=CHW supply\"",
                                   self->error);
}

static hs_status end_at_last_reading(const hs_trend_log *trend, hs_error *error) {
    double end_s = SHORTEST_RUN_S;
    for (size_t i = 0; i < trend->channel_count; i++) {
        const hs_series *readings = &trend->channels[i].readings;
        end_s = hs_max(end_s, readings->time_s[readings->count - 1]);
    }
    return hs_edit_path(trend->scenario, "duration", end_s, HS_SET_BY("the log's length"), error);
}

static hs_status time_event(const reader *self, const hs_pairing *event) {
    hs_scenario *scenario = self->trend->scenario;
    double time_s = 0;
    HS_TRY(hs_log_time_find(self->options->path, &self->options->hints, event->value, &time_s, self->error));
    const double duration_s = ((const hs_scenario_spec *)scenario->spec->root->values)->duration_s;
    if (time_s < 0 || time_s > duration_s) {
        return HS_REFUSE(self->error, "--at: %s is outside the %s that %s covers", event->value,
                         hs_show(HS_DURATION, duration_s, HS_UNITS_SI).text, self->options->path);
    }
    const bool whole = strncmp(event->name, "events.", 7) == 0 || strncmp(event->name, "events[", 7) == 0;
    const char *path = hs_arena_format(&self->trend->arena, "%s%s.at", whole ? "" : "events.", event->name);
    return path != NULL ? hs_edit_path(scenario, path, time_s, HS_SET_BY("--at"), self->error)
                        : HS_OUT_OF_MEMORY(self->error);
}

static hs_status tie(reader *self) {
    const hs_trend_log_options *options = self->options;
    hs_trend_log *trend = self->trend;
    HS_TRY(hs_scenario_compile(trend->scenario, &self->model, self->error));
    for (size_t i = 0; i < options->drive_count; i++) {
        HS_TRY(add_drive(self, &options->drives[i]));
    }

    HS_TRY(make_room(self, options->match_count));
    for (size_t i = 0; i < options->match_count; i++) {
        HS_TRY(add_match(self, &options->matches[i]));
    }
    HS_TRY(options->match_count == 0 ? add_named_columns(self) : HS_OK);
    HS_TRY(end_at_last_reading(trend, self->error));
    for (size_t i = 0; i < options->clock_time_count; i++) {
        HS_TRY(time_event(self, &options->clock_times[i]));
    }
    return HS_OK;
}

hs_status hs_trend_log_read(const hs_scenario *scenario, const hs_trend_log_options *options,
                            hs_trend_log *trend, hs_notes *warnings, hs_error *error) {
    *trend = (hs_trend_log){0};
    reader self = {.options = options, .trend = trend, .warnings = warnings, .error = error};
    for (const char *const *unit = options->units; unit != NULL && *unit != NULL; unit++) {
        if (!hs_is_unit(*unit)) {
            return HS_REFUSE(error, "--unit: \"%s\" is not a unit; `heatsoak reference units` lists them",
                             *unit);
        }
    }
    HS_TRY(hs_scenario_copy(scenario, &trend->scenario, error));
    HS_TRY(hs_table_open(&self.table, options->path, &options->hints, warnings, error));
    const hs_status status = tie(&self);
    hs_model_free(self.model);
    hs_table_close(&self.table);
    return status;
}

void hs_trend_log_free(hs_trend_log *trend) {
    for (size_t i = 0; i < trend->channel_count; i++) {
        hs_series_free(&trend->channels[i].readings);
    }
    hs_scenario_free(trend->scenario);
    hs_arena_free(&trend->arena);
}
