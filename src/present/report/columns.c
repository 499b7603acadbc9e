#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "io/json/json.h"
#include "present/report/data.h"

/* A larger sweep than the first brings only its inputs and headlines, and than the second only some cases. */
enum { MOST_CASES_IN_FULL = 2500, MOST_CASES = 20000 };

static bool is_among(const char *name, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(name, names[i]) == 0) {
            return true;
        }
    }
    return false;
}

/* `list` holds names, or objects that have one as their "column". */
static bool is_listed(const char *name, const json_t *list) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        const char *listed = json_string_value(json_is_object(item) ? json_object_get(item, "column") : item);
        if (listed != NULL && strcmp(listed, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_wanted(const hs_result *result, const hs_result_variable *variable) {
    static const char *const dimensions[] = {"loop", "job", "month", "end_use", "start"};
    static const char *const names[] = {"input_path", "input_sha256", "input_text", "case",
                                        "status",     "reason",       "verdict",    "energy_residual"};
    if (variable->rank == 0) {
        return false;
    }
    if (variable->rank == 1 && hs_result_runs_over(variable, 0, "case")) {
        return (variable->count <= MOST_CASES_IN_FULL &&
                (variable->texts == NULL || strcmp(variable->name, "reasons") == 0)) ||
               is_among(variable->name, names, HS_COUNT_OF(names)) ||
               is_listed(variable->name, json_object_get(result->summary, "inputs")) ||
               is_listed(variable->name, json_object_get(result->summary, "headlines"));
    }
    return is_among(variable->name, names, HS_COUNT_OF(names)) ||
           is_among(variable->dimensions[0], dimensions, HS_COUNT_OF(dimensions));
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
    double *values = calloc(variable->count + 1, sizeof *values);
    if (values == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    json_t *json = json_pack("{s:s, s:s, s:s}", "unit", variable->units, "meaning", variable->long_name,
                             "over", variable->dimensions[0]);
    hs_status status = HS_OK;
    if (variable->texts != NULL) {
        hs_json_set(json, "words", words_json(variable, values));
    } else {
        status = hs_result_read(result, variable, NULL, NULL, values, error);
        for (size_t i = 0; i < kept_count(variable); i++) {
            values[i] = values[kept_place(variable, i)];
        }
    }
    hs_json_set(json, "values", hs_pack_floats(values, kept_count(variable)));
    hs_json_set(columns, variable->name, json);
    free(values);
    return status;
}

hs_status hs_report_add_columns(json_t *json, const hs_result *result, hs_error *error) {
    hs_json_set(json, "columns", json_object());
    for (size_t i = 0; i < result->variable_count; i++) {
        if (is_wanted(result, &result->variables[i])) {
            HS_TRY(add_column(json_object_get(json, "columns"), result, &result->variables[i], error));
        }
    }
    return HS_OK;
}
