/* What a result file holds. */
#include <string.h>

#include "cli/commands/inspect.h"
#include "io/json/json.h"
#include "io/result/reader.h"
#include "present/terminal/grid.h"

static json_t *variable_json(const hs_result_variable *variable, json_t *sizes) {
    json_t *dimensions = json_array();
    for (size_t axis = 0; axis < variable->rank; axis++) {
        (void)json_array_append_new(dimensions, hs_json_text(variable->dimensions[axis]));
        hs_json_set_count(sizes, variable->dimensions[axis], variable->shape[axis]);
    }
    json_t *json = json_object();
    hs_json_set(json, "dimensions", dimensions);
    hs_json_set_text(json, "units", variable->units[0] != '\0' ? variable->units : NULL);
    hs_json_set_text(json, "long_name", variable->long_name);
    return json;
}

static json_t *to_json(const hs_result *result) {
    json_t *sizes = json_object();
    json_t *variables = json_object();
    for (size_t i = 0; i < result->variable_count; i++) {
        hs_json_set(variables, result->variables[i].name, variable_json(&result->variables[i], sizes));
    }
    json_t *json = json_object();
    hs_json_set_text(json, "kind", result->kind);
    hs_json_set_text(json, "title", result->title);
    hs_json_set_text(json, "status", result->complete ? "complete" : "partial");
    hs_json_set_text(json, "heatsoak_version", hs_result_text(result, "heatsoak_version"));
    hs_json_set(json, "dimensions", sizes);
    hs_json_set(json, "variables", variables);
    hs_json_set(json, "summary", json_incref(result->summary));
    return json;
}

typedef struct {
    char text[160];
} shape_text;

/* "time (2401), loop (2)" */
static shape_text shape_of(const hs_result_variable *variable) {
    shape_text shape;
    hs_text text = hs_text_in(shape.text, sizeof shape.text);
    for (size_t axis = 0; axis < variable->rank; axis++) {
        hs_text_add(&text, "%s%s (%zu)", axis > 0 ? ", " : "By ", variable->dimensions[axis],
                    variable->shape[axis]);
    }
    return shape;
}

/* Prints the variables that have the same shape as `first`, unless an earlier one has too. */
static void print_group(const hs_terminal *out, const hs_result *result, const hs_result_variable *first) {
    const shape_text shape = shape_of(first);
    hs_grid grid = {.align = "lll"};
    for (const hs_result_variable *each = result->variables;
         each < result->variables + result->variable_count; each++) {
        if (strcmp(shape_of(each).text, shape.text) != 0) {
            continue;
        }
        if (each < first) {
            return;
        }
        HS_GRID_ROW(&grid, each->name, strcmp(each->units, "1") != 0 ? each->units : "", each->long_name);
    }
    hs_terminal_heading(out, shape.text);
    hs_grid_flush(&grid, out);
}

static void add_cases(hs_grid *grid, const json_t *summary) {
    json_t *counts = json_object_get(summary, "counts");
    const double shards = json_number_value(json_object_get(summary, "shards"));
    if (shards > 1) {
        hs_grid_cell(grid, HS_NORMAL, "Shard");
        hs_grid_cell(grid, HS_NORMAL, "%.0f/%.0f", json_number_value(json_object_get(summary, "shard")),
                     shards);
    }
    char line[256];
    hs_text text = hs_text_in(line, sizeof line);
    const char *outcome = NULL;
    json_t *count = NULL;
    json_object_foreach (counts, outcome, count) {
        if (json_number_value(count) > 0) {
            hs_text_add(&text, "%s%.0f %s", text.length > 0 ? ", " : "", json_number_value(count), outcome);
        }
    }
    if (text.length > 0) {
        HS_GRID_ROW(grid, "Cases", line);
    }
}

static void print(const hs_terminal *out, const hs_result *result) {
    const char *version = hs_result_text(result, "heatsoak_version");
    const char *verdict = json_string_value(json_object_get(result->summary, "verdict"));
    hs_terminal_line(out, HS_STRONG, "Result of `%s` (heatsoak %s)", result->kind,
                     version != NULL ? version : "?");
    hs_grid grid = {.align = "ll"};
    if (result->title[0] != '\0') {
        HS_GRID_ROW(&grid, "Title", result->title);
    }
    HS_GRID_ROW(&grid, "Status", result->complete ? "complete" : "partial: it was stopped early");
    if (verdict != NULL) {
        HS_GRID_ROW(&grid, "Verdict", verdict);
    }
    add_cases(&grid, result->summary);
    hs_grid_flush(&grid, out);
    for (size_t i = 0; i < result->variable_count; i++) {
        print_group(out, result, &result->variables[i]);
    }
}

hs_status hs_inspect_result(hs_call *call, const char *path,
                            const hs_file_hints *hints __attribute__((unused)), hs_error *error) {
    HS_SCOPED(hs_result_close) hs_result result = {0};
    HS_TRY(hs_result_open(path, &result, error));
    if (call->json) {
        return hs_call_print_json(call, to_json(&result), error);
    }
    print(&call->out, &result);
    return HS_OK;
}
