/* The JSON that Prometheus answers to /api/v1/query_range. */
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "io/data/trace_channels.h"
#include "io/table/heading.h"
#include "io/table/number.h"
#include "io/text_file.h"

static const char *text_of(const json_t *json) {
    return json_is_string(json) ? json_string_value(json) : "";
}

static const char *metric_name(const json_t *series) {
    return text_of(json_object_get(json_object_get(series, "metric"), "__name__"));
}

static bool has_label_with(const json_t *series, const char *part) {
    const char *key = NULL;
    json_t *label = NULL;
    json_object_foreach (json_object_get(series, "metric"), key, label) {
        if (strstr(text_of(label), part) != NULL) {
            return true;
        }
    }
    return false;
}

static hs_status find_scale(const hs_channels *channels, const char *name, const char *unit, double *scale,
                            hs_error *error) {
    hs_conversion conversion = {.scale = 1};
    if (unit != NULL && !hs_logged_unit_find(HS_POWER, unit, &conversion)) {
        return HS_REFUSE(error, "%s: `unit` is \"%s\", which is not a unit of power", channels->origin.path,
                         unit);
    }
    if (!hs_heading_unit(name, HS_POWER, &conversion) && unit == NULL && !hs_metric_is_in_watts(name)) {
        hs_warn_watts_assumed(&channels->origin);
    }
    *scale = conversion.scale;
    return HS_OK;
}

static hs_status read_series(hs_channels *channels, const json_t *series, double scale, hs_line_list *unread,
                             hs_error *error) {
    HS_TRY(hs_channels_extend(channels, channels->count + 1, error));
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

static hs_status read_answer(hs_channels *channels, const json_t *answer, const hs_file_hints *hints,
                             hs_error *error) {
    const char *path = channels->origin.path;
    const json_t *data = json_object_get(answer, "data");
    if (strcmp(text_of(json_object_get(data, "resultType")), "matrix") != 0) {
        return HS_REFUSE(error, "%s: this JSON is not the answer to a Prometheus range query (query_range)",
                         path);
    }
    const json_t *result = json_object_get(data, "result");
    const char *name = NULL;
    hs_line_list unread = {0};
    for (size_t i = 0; i < json_array_size(result); i++) {
        const json_t *series = json_array_get(result, i);
        if (hints->column != NULL && !has_label_with(series, hints->column)) {
            continue;
        }
        if (name != NULL && strcmp(name, metric_name(series)) != 0) {
            return HS_REFUSE(error, "%s: there are several metrics, such as %s and %s; set `column` to one",
                             path, name, metric_name(series));
        }
        name = metric_name(series);
        double scale = 1;
        HS_TRY(find_scale(channels, name, hints->unit, &scale, error));
        HS_TRY(read_series(channels, series, scale, &unread, error));
    }
    if (unread.span_count > 0) {
        hs_notes_add(channels->origin.warnings, "%s: there is no number at %s; the reading before is held",
                     path, hs_line_list_show(&unread, channels->origin.noun).text);
    }
    hs_text used = hs_text_in(channels->facts.columns, sizeof channels->facts.columns);
    hs_text_add(&used, "%s", name != NULL ? name : "");
    return HS_OK;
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
