#include <string.h>

#include "base/numeric.h"
#include "present/figures/pattern.h"
#include "present/report/data.h"

/* A larger sweep than the first brings only its inputs and headlines, and than the second only some cases. */
enum { MOST_CASES_IN_FULL = 2500, MOST_CASES = 20000 };

/* `labels` are those of a sweep's columns. */
static bool is_wanted(const hs_result_variable *variable, const json_t *labels) {
    const json_t *label = hs_fact_find(labels, "name", variable->name);
    const hs_shown spaced = hs_show_format(" %s ", variable->name);
    return variable->rank == 1 &&
           (strstr(" loop job case status verdict given_verdict energy_residual ", spaced.text) != NULL ||
            hs_result_runs_over(variable, 0, "start") || hs_fact_holds(label, "varied") ||
            hs_fact_holds(label, "headline") ||
            (label != NULL && variable->count <= MOST_CASES_IN_FULL && variable->texts == NULL));
}

static size_t kept_count(const hs_result_variable *variable) {
    return hs_result_runs_over(variable, 0, "case") ? hs_min_size(variable->count, MOST_CASES)
                                                    : variable->count;
}

/* One from each equal span, at an offset that never falls in step with the rows of a grid. */
static size_t kept_place(const hs_result_variable *variable, size_t index) {
    const double golden_ratio = 0.6180339887498949;
    const size_t first = index * variable->count / kept_count(variable);
    const size_t end = (index + 1) * variable->count / kept_count(variable);
    return first + (size_t)(fmod((double)index * golden_ratio, 1) * (double)(end - first));
}

/* Returns each different text once, and sets `values` to their places in that list. */
static json_t *words_json(const hs_result_variable *variable, double *values) {
    json_t *words = json_array();
    json_t *places = json_object();
    for (size_t i = 0; i < kept_count(variable); i++) {
        const char *text = variable->texts[kept_place(variable, i)];
        if (json_object_get(places, text) == NULL) {
            hs_json_set_count(places, text, json_array_size(words));
            (void)json_array_append_new(words, hs_json_text(text));
        }
        values[i] = json_number_value(json_object_get(places, text));
    }
    json_decref(places);
    return words;
}

static hs_status add_column(json_t *columns, const hs_result *result, const hs_result_variable *variable,
                            hs_error *error) {
    HS_SCOPED(hs_arena_free) hs_arena arena = {0};
    double *values = HS_NEW(&arena, double, variable->count);
    if (values == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    json_auto_t *json = json_pack("{ss}", "meaning", variable->long_name);
    if (variable->texts != NULL) {
        hs_json_set(json, "words", words_json(variable, values));
    } else {
        HS_TRY(hs_result_read(result, variable, NULL, NULL, values, error));
        double least = NAN;
        double most = NAN;
        for (size_t i = 0; i < variable->count; i++) {
            least = fmin(least, values[i]);
            most = fmax(most, values[i]);
        }
        hs_json_set_number(json, "least", least);
        hs_json_set_number(json, "most", most);
        for (size_t i = 0; i < kept_count(variable); i++) {
            values[i] = values[kept_place(variable, i)];
        }
    }
    hs_json_set_count(kept_count(variable) < variable->count ? json : NULL, "drawn", kept_count(variable));
    hs_json_set(json, "values", hs_pack_floats(values, kept_count(variable)));
    hs_json_set(columns, variable->name, json_incref(json));
    return HS_OK;
}

hs_status hs_report_add_columns(json_t *json, const hs_result *result, hs_error *error) {
    hs_json_set(json, "columns", json_object());
    for (size_t i = 0; i < result->variable_count; i++) {
        if (is_wanted(&result->variables[i], hs_fact(json, "labels"))) {
            HS_TRY(add_column(json_object_get(json, "columns"), result, &result->variables[i], error));
        }
    }
    return HS_OK;
}

/* A start's variables take the keys that the summary gives the worst start. */
static const char *key_of(const hs_result_variable *variable) {
    static const char *const keys[][2] = {{"start", "time_s"},
                                          {"start_date", "start"},
                                          {"start_dry_bulb", "dry_bulb_C"},
                                          {"start_wet_bulb", "wet_bulb_C"},
                                          {"start_margin_time", "margin_s"},
                                          {"start_margin_temperature", "margin_K"},
                                          {"start_gpu_margin", "gpu_margin_K"}};
    for (size_t i = 0; i < HS_COUNT_OF(keys); i++) {
        if (strcmp(variable->name, keys[i][0]) == 0) {
            return keys[i][1];
        }
    }
    return variable->name + (strncmp(variable->name, "start_", strlen("start_")) == 0 ? strlen("start_") : 0);
}

static hs_status fill_rows(json_t *rows, const hs_result *result, const hs_result_variable *variable,
                           hs_error *error) {
    const size_t count = variable->count;
    HS_SCOPED(hs_arena_free) hs_arena arena = {0};
    double *values = HS_NEW(&arena, double, count);
    if (values == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    HS_TRY(variable->texts == NULL ? hs_result_read(result, variable, NULL, NULL, values, error) : HS_OK);
    for (size_t i = 0; i < count; i++) {
        (void)json_array_append_new(i == json_array_size(rows) ? rows : NULL, json_object());
        hs_json_set(json_array_get(rows, i), key_of(variable),
                    variable->texts != NULL ? hs_json_text(variable->texts[i]) : hs_json_number(values[i]));
    }
    return HS_OK;
}

hs_status hs_report_add_rows(json_t *json, const char *key, const hs_result *result, const char *dimension,
                             hs_error *error) {
    hs_json_set(json, key, json_array());
    for (const hs_result_variable *each = result->variables;
         each < result->variables + result->variable_count; each++) {
        if (each->rank == 1 && each->count > 0 && hs_result_runs_over(each, 0, dimension)) {
            HS_TRY(fill_rows(json_object_get(json, key), result, each, error));
        }
    }
    return HS_OK;
}
