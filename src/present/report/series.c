#include <string.h>

#include "base/numeric.h"
#include "io/json/json.h"
#include "io/result/row_cache.h"
#include "present/report/data.h"
#include "present/report/thinning.h"
#include "schema/signal.h"

enum { FEWEST_SPANS = 20, MOST_SPANS = 2200 };

/* One line of a chart, made from some neighbouring values of each row. */
typedef struct {
    const char *list; /* that it joins in the page: "lines" or "lowest" */
    double (*combine)(double, double);
    size_t first;
    size_t count;
    double opening; /* its value in the first row */
    hs_thinning thinning;
} line;

typedef struct {
    const hs_result *result;
    const json_t *pods; /* the plant's kinds of pod */
    hs_row_cache time;
    size_t rows;
    size_t spans;
} source;

bool hs_is_signal(const hs_result *result, const hs_result_variable *variable) {
    const hs_result_variable *time = hs_result_find(result, "time");
    return time != NULL && time->rank == 1 && time->texts == NULL && variable != NULL &&
           variable->texts == NULL && variable->count > 0 && hs_result_runs_over(variable, 0, "time") &&
           variable->shape[0] == time->count;
}

static double add(double a, double b) {
    return a + b;
}

static bool is_rack_count(const hs_result_variable *variable) {
    return hs_result_runs_over(variable, 1, "rack") && strcmp(variable->units, "1") == 0;
}

/* Pods are too many to draw, so each kind gives its highest and its lowest. Racks give only their total. */
static size_t line_count(const source *from, const hs_result_variable *variable) {
    if (!hs_is_signal(from->result, variable) || variable->rank > 2 || variable == from->time.variable) {
        return 0;
    }
    if (hs_result_runs_over(variable, 1, "pod")) {
        return 2 * json_array_size(from->pods);
    }
    for (hs_owner owner = HS_OF_LOOP; owner < HS_OF_RACK; owner++) {
        if (hs_result_runs_over(variable, 1, hs_owner_name(owner))) {
            return variable->shape[1];
        }
    }
    return variable->rank == 1 || is_rack_count(variable) ? 1 : 0;
}

static line line_at(const source *from, const hs_result_variable *variable, size_t index) {
    const size_t width = hs_row_width(variable);
    if (is_rack_count(variable)) {
        return (line){.list = "lines", .combine = add, .count = width};
    }
    if (!hs_result_runs_over(variable, 1, "pod")) {
        return (line){.list = "lines", .combine = fmax, .first = index, .count = 1};
    }
    const json_t *kind = json_array_get(from->pods, index / 2);
    const size_t first =
        hs_min_size((size_t)json_integer_value(json_object_get(kind, "first_pod")), width - 1);
    const size_t count =
        hs_min_size((size_t)json_integer_value(json_object_get(kind, "count")), width - first);
    return index % 2 == 0 ? (line){.list = "lines", .combine = fmax, .first = first, .count = count}
                          : (line){.list = "lowest", .combine = fmin, .first = first, .count = count};
}

static hs_status read_lines(source *from, hs_row_cache *cache, line *lines, size_t count, hs_error *error) {
    for (size_t row = 0; row < from->rows; row++) {
        const double *time_s = NULL;
        const double *values = NULL;
        HS_TRY(hs_row_cache_read(&from->time, row, &time_s, error));
        HS_TRY(hs_row_cache_read(cache, row, &values, error));
        for (line *each = lines; each < lines + count; each++) {
            double value = values[each->first];
            for (size_t i = 1; i < each->count; i++) {
                value = each->combine(value, values[each->first + i]);
            }
            each->opening = row == 0 ? value : each->opening;
            hs_thinning_add(&each->thinning, (hs_sample){*time_s, value});
        }
    }
    return HS_OK;
}

static hs_status add_signal(json_t *series, source *from, const hs_result_variable *variable,
                            hs_error *error) {
    HS_SCOPED(hs_arena_free) hs_arena arena = {0};
    HS_SCOPED(hs_row_cache_free) hs_row_cache cache = {.result = from->result, .variable = variable};
    const size_t count = line_count(from, variable);
    line *lines = HS_NEW(&arena, line, count);
    if (lines == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        lines[i] = line_at(from, variable, i);
        if (!hs_thinning_begin(&lines[i].thinning, from->rows, from->spans, &arena)) {
            return HS_OUT_OF_MEMORY(error);
        }
    }
    HS_TRY(read_lines(from, &cache, lines, count, error));
    json_auto_t *json =
        json_pack("{s:s, s:s, s:s, s:[], s:[]}", "unit", variable->units, "meaning", variable->long_name,
                  "owner", variable->rank > 1 ? variable->dimensions[1] : "site", "lines", "lowest");
    hs_json_set(series, variable->name, json_incref(json));
    for (const line *each = lines; each < lines + count; each++) {
        /* A line that keeps every row has no times of its own. */
        json_t *packed = hs_pack_line(&each->thinning, from->spans < from->rows);
        hs_json_set_number(packed, "first", each->opening);
        if (json_array_append_new(json_object_get(json, each->list), packed) != 0) {
            return HS_OUT_OF_MEMORY(error);
        }
    }
    return HS_OK;
}

/* Without their times, four rows take the room of one span. */
static size_t spans_of_a_line(const source *from, size_t sharing) {
    size_t lines = 1;
    for (size_t i = 0; i < from->result->variable_count; i++) {
        lines += line_count(from, &from->result->variables[i]);
    }
    const size_t spans = hs_min_size(HS_SPANS_OF_A_PAGE / (lines * sharing) + FEWEST_SPANS, MOST_SPANS);
    return from->rows <= 4 * spans ? from->rows : spans;
}

static hs_status add_shared_times(json_t *json, const source *from, hs_error *error) {
    double times_s[4 * MOST_SPANS];
    HS_TRY(hs_result_read(from->result, from->time.variable, NULL, NULL, times_s, error));
    hs_json_set(json, "time", hs_pack_floats(times_s, from->rows));
    return HS_OK;
}

hs_status hs_report_add_series(json_t *json, const hs_result *result, size_t sharing, hs_error *error) {
    const hs_result_variable *time = hs_result_find(result, "time");
    hs_json_set(json, "series", json_object());
    if (!hs_is_signal(result, time)) {
        return HS_OK;
    }
    source from = {.result = result,
                   .pods = json_object_get(json_object_get(json, "plant"), "pods"),
                   .time = {.result = result, .variable = time},
                   .rows = time->count};
    from.spans = spans_of_a_line(&from, sharing);
    hs_status status = from.spans == from.rows ? add_shared_times(json, &from, error) : HS_OK;
    for (size_t i = 0; status == HS_OK && i < result->variable_count; i++) {
        if (line_count(&from, &result->variables[i]) > 0) {
            status = add_signal(json_object_get(json, "series"), &from, &result->variables[i], error);
        }
    }
    hs_row_cache_free(&from.time);
    return status;
}
