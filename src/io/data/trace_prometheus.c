/* The JSON that Prometheus answers to /api/v1/query_range, or its list of series alone, as clients save it.
 */
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "io/data/trace_channels.h"
#include "io/data/trace_columns.h"
#include "io/table/heading.h"
#include "io/text_file.h"

static const char *text_of(const json_t *json) {
    return json_is_string(json) ? json_string_value(json) : "";
}

/* Heads it as Grafana would. */
static hs_status describe_series(hs_arena *arena, const json_t *series, hs_logged_point *point,
                                 hs_error *error) {
    json_t *labels = json_object_get(series, "metric");
    const char *name = text_of(json_object_get(labels, "__name__"));
    hs_text heading = {0};
    hs_text_add(&heading, "%s{", name);
    const char *key = NULL;
    json_t *label = NULL;
    json_object_foreach (labels, key, label) {
        if (strcmp(key, "__name__") != 0 && !heading.cut) {
            hs_text_add(&heading, "%s%s=\"%s\"", heading.data[heading.length - 1] == '{' ? "" : ", ", key,
                        text_of(label));
        }
    }
    hs_text_add(&heading, "}");
    *point = (hs_logged_point){heading.cut ? NULL : hs_arena_text(arena, heading.data), .label = name,
                               .meaning = hs_heading_meaning(heading.cut ? name : heading.data, NULL),
                               .readings = json_array_size(json_object_get(series, "values"))};
    free(heading.data);
    return point->heading != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
}

static hs_status find_scale(const hs_channels *channels, const hs_logged_point *point, const char *unit,
                            double *scale, hs_error *error) {
    hs_conversion conversion = {.scale = 1};
    if (unit != NULL && !hs_logged_unit_find(HS_POWER, unit, &conversion)) {
        return HS_REFUSE(error, "%s: `unit` is \"%s\", which is not a unit of power", channels->origin.path,
                         unit);
    }
    if (!hs_heading_unit(point->label, HS_POWER, &conversion) && unit == NULL &&
        (point->meaning.unit == NULL || !hs_logged_unit_find(HS_POWER, point->meaning.unit, &conversion))) {
        hs_warn_watts_assumed(&channels->origin);
    }
    *scale = conversion.scale;
    return HS_OK;
}

static hs_status read_series(hs_channels *channels, const json_t *series, double scale, hs_line_list *unread,
                             hs_error *error) {
    hs_samples *samples = &channels->channels[channels->count - 1].samples;
    const json_t *pairs = json_object_get(series, "values");
    for (size_t i = 0; i < json_array_size(pairs); i++) {
        const json_t *time = json_array_get(json_array_get(pairs, i), 0);
        const json_t *value = json_array_get(json_array_get(pairs, i), 1);
        const double power_W =
            scale * (json_is_number(value) ? json_number_value(value)
                                           : hs_number_or_nan(text_of(value), HS_DECIMAL_POINT));
        if (json_is_number(time) && fabs(json_number_value(time)) < 1e11 && isfinite(power_W)) {
            HS_TRY(hs_samples_add(samples, json_number_value(time), power_W, i + 1, error));
        } else {
            hs_line_list_add(unread, i + 1, i + 1);
        }
        channels->facts.rows++;
    }
    return HS_OK;
}

/* Thanos, Mimir and VictoriaMetrics answer with what they have when a store is down. */
static hs_status heed_server(const hs_sample_origin *origin, const json_t *answer, hs_error *error) {
    if (json_object_get(answer, "error") != NULL) {
        return HS_REFUSE(error, "%s: the server answered with an error: %s", origin->path,
                         text_of(json_object_get(answer, "error")));
    }
    for (const char *const *key = (const char *const[]){"warnings", "infos", NULL}; *key != NULL; key++) {
        const json_t *notes = json_object_get(answer, *key);
        for (size_t i = 0; i < json_array_size(notes); i++) {
            hs_notes_add(origin->warnings, "%s: the server warned: %s", origin->path,
                         text_of(json_array_get(notes, i)));
        }
    }
    if (json_is_true(json_object_get(answer, "isPartial"))) {
        hs_notes_add(origin->warnings, "%s: the server warned that its answer is partial", origin->path);
    }
    return HS_OK;
}

/* 2 if a label is what is wanted, 1 if one contains it, and otherwise 0. */
static int likeness(const json_t *series, const char *wanted) {
    int best = 0;
    const char *key = NULL;
    json_t *label = NULL;
    json_object_foreach (json_object_get(series, "metric"), key, label) {
        const int like = (strcmp(text_of(label), wanted) == 0) + (strstr(text_of(label), wanted) != NULL);
        best = like > best ? like : best;
    }
    return best;
}

static hs_status choose_series(hs_channels *channels, const json_t *result, const char *wanted,
                               hs_points *points, hs_error *error) {
    *points = (hs_points){channels->origin.path,
                          0,
                          "name",
                          channels->origin.warnings,
                          HS_NEW(&channels->arena, hs_logged_point, json_array_size(result)),
                          json_array_size(result)};
    HS_TRY(points->at != NULL ? HS_OK : HS_OUT_OF_MEMORY(error));
    if (points->count == 0) {
        return HS_REFUSE(error, "%s: the query found no series; check its metric, labels and period",
                         points->path);
    }
    wanted = wanted != NULL && strcmp(wanted, "*") != 0 ? wanted : NULL;
    bool is_metric = false;
    int best = 0;
    for (size_t i = 0; i < points->count; i++) {
        HS_TRY(describe_series(&channels->arena, json_array_get(result, i), &points->at[i], error));
        const int like = wanted != NULL ? likeness(json_array_get(result, i), wanted) : 1;
        best = like > best ? like : best;
        is_metric |= wanted != NULL && strcmp(points->at[i].label, wanted) == 0;
    }
    if (best == 0) {
        return hs_points_refuse(points, HS_ROLE_NONE, "no label contains what `column` says", error);
    }
    for (size_t i = 0; wanted != NULL && i < points->count; i++) {
        points->at[i].set_aside = likeness(json_array_get(result, i), wanted) < best;
    }
    return hs_trace_choose_power(points, is_metric ? "*" : NULL, false, error);
}

static hs_status read_answer(hs_channels *channels, const json_t *answer, const hs_file_hints *hints,
                             hs_error *error) {
    const char *path = channels->origin.path;
    HS_TRY(heed_server(&channels->origin, answer, error));
    const json_t *data = json_object_get(answer, "data") != NULL ? json_object_get(answer, "data") : answer;
    const json_t *result = json_is_array(data) ? data : json_object_get(data, "result");
    if (json_object_get(json_array_get(result, 0), "values") == NULL &&
        strcmp(text_of(json_object_get(data, "resultType")), "matrix") != 0) {
        return HS_REFUSE(error,
                         "%s: this JSON is not the answer to a Prometheus range query (query_range); save "
                         "anything else as CSV",
                         path);
    }
    if (hints->channel_column != NULL || hints->channels > 0 || hints->time_column != NULL ||
        hints->metric_column != NULL || hints->value_column != NULL || hints->interval_s > 0) {
        hs_notes_add(channels->origin.warnings,
                     "%s: each series from Prometheus has its own times and labels, so only `column` and "
                     "`unit` have an effect",
                     path);
    }
    hs_points points;
    HS_TRY(choose_series(channels, result, hints->column, &points, error));
    hs_line_list unread = {0};
    for (size_t i = 0; i < points.count; i++) {
        double scale = 1;
        if (points.at[i].role == HS_ROLE_POWER) {
            HS_TRY(find_scale(channels, &points.at[i], hints->unit, &scale, error));
            HS_TRY(hs_channels_add(channels, points.at[i].heading, error));
            HS_TRY(read_series(channels, json_array_get(result, i), scale, &unread, error));
        }
    }
    if (unread.span_count > 0) {
        hs_notes_add(channels->origin.warnings, "%s: there is no number at %s; the reading before is held",
                     path, hs_line_list_show(&unread, channels->origin.noun).text);
    }
    return hs_file_facts_add(&channels->facts, &points, error);
}

hs_status hs_trace_read_prometheus(hs_channels *channels, const hs_file_hints *hints, hs_error *error) {
    channels->facts.format = "Prometheus";
    channels->origin.noun = "sample";
    char *text = NULL;
    HS_TRY(hs_text_file_read(channels->origin.path, HS_MOST_PROMETHEUS_BYTES, &text, error));
    json_error_t problem;
    json_t *answer = json_loads(text, 0, &problem);
    free(text);
    if (answer == NULL) {
        return HS_REFUSE(error, "%s:%d: %s", channels->origin.path, problem.line, problem.text);
    }
    const hs_status status = read_answer(channels, answer, hints, error);
    json_decref(answer);
    return status;
}
