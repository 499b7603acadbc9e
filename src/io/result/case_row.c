#include "io/result/case_row.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/json/json.h"

hs_status hs_case_row_create(const hs_case_table *table, size_t number, hs_case_row *row, hs_error *error) {
    *row = (hs_case_row){.table = table, .number = number};
    row->numbers = HS_NEW(&row->arena, double, table->column_count);
    row->texts = HS_NEW(&row->arena, const char *, table->column_count);
    row->traces = HS_NEW(&row->arena, float, table->trace_length);
    if (row->numbers == NULL || row->texts == NULL || row->traces == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < table->column_count; i++) {
        row->numbers[i] = NAN;
        row->texts[i] = "";
    }
    for (size_t i = 0; i < table->trace_length; i++) {
        row->traces[i] = NAN;
    }
    return HS_OK;
}

void hs_case_row_free(hs_case_row *row) {
    hs_arena_free(&row->arena);
}

double hs_case_row_number(const hs_case_row *row, const char *column) {
    const size_t index = hs_case_table_find(row->table, column);
    return index != HS_NO_SUCH_COLUMN ? row->numbers[index] : NAN;
}

const char *hs_case_row_text(const hs_case_row *row, const char *column) {
    const size_t index = hs_case_table_find(row->table, column);
    return index != HS_NO_SUCH_COLUMN ? row->texts[index] : "";
}

bool hs_case_row_is_done(const hs_case_row *row) {
    return strcmp(hs_case_row_text(row, "status"), "done") == 0;
}

const char *hs_case_row_outcome(const hs_case_row *row) {
    return hs_case_row_text(row, hs_case_row_is_done(row) ? "verdict" : "status");
}

/* These two return text for the caller to free, or NULL when memory runs out. */
static char *joined_lines(const json_t *lines) {
    hs_text text = {0};
    hs_text_add(&text, "%s", "");
    for (size_t i = 0; i < json_array_size(lines); i++) {
        hs_text_add(&text, "%s%s", i > 0 ? "\n" : "", json_string_value(json_array_get(lines, i)));
    }
    return text.data;
}

static char *lists_without_a_column(const hs_case_table *table, json_t *summary) {
    json_t *lists = json_object();
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (summary, key, value) {
        if (json_is_array(value) && hs_case_table_find(table, key) == HS_NO_SUCH_COLUMN) {
            hs_json_set(lists, key, json_incref(value));
        }
    }
    char *text = hs_json_write(lists, JSON_COMPACT);
    json_decref(lists);
    return text;
}

static const json_t *place_in(const json_t *summary, const hs_case_column *column) {
    const json_t *holder = column->part != NULL ? json_object_get(summary, column->part) : summary;
    return json_object_get(column->member != NULL ? json_object_get(holder, column->member) : holder,
                           column->key);
}

static bool fill_cell(hs_case_row *row, size_t index, json_t *summary) {
    const hs_case_column *column = &row->table->columns[index];
    const json_t *value = place_in(summary, column);
    if (column->type == HS_CELL_LINES || column->type == HS_CELL_DETAILS) {
        char *text =
            column->type == HS_CELL_LINES ? joined_lines(value) : lists_without_a_column(row->table, summary);
        row->texts[index] = text != NULL ? hs_arena_text(&row->arena, text) : NULL;
        free(text);
    } else if (json_is_string(value)) {
        row->texts[index] = hs_arena_text(&row->arena, json_string_value(value));
    } else if (json_is_number(value)) {
        row->numbers[index] = json_number_value(value);
    } else if (json_is_boolean(value)) {
        row->numbers[index] = json_is_true(value);
    }
    return row->texts[index] != NULL;
}

hs_status hs_case_row_fill(hs_case_row *row, json_t *summary, hs_error *error) {
    for (size_t i = 0; i < row->table->column_count; i++) {
        if (summary == NULL ||
            (!hs_column_is_input(&row->table->columns[i]) && !fill_cell(row, i, summary))) {
            return HS_OUT_OF_MEMORY(error);
        }
    }
    return HS_OK;
}

static json_t *lines_json(const char *text) {
    json_t *lines = json_array();
    while (*text != '\0') {
        const size_t length = strcspn(text, "\n");
        (void)json_array_append_new(lines, json_stringn(text, length));
        text += length + (text[length] != '\0');
    }
    return lines;
}

static json_t *cell_json(const hs_case_row *row, size_t column) {
    const double number = row->numbers[column];
    const char *text = row->texts[column];
    switch (row->table->columns[column].type) {
    case HS_CELL_WHOLE:
        return fabs(number) < 1e15 && number == floor(number) ? json_integer(llround(number))
                                                              : hs_json_number(number);
    case HS_CELL_FLAG:
        return isnan(number) ? json_null() : json_boolean(number > 0);
    case HS_CELL_TEXT:
        return hs_json_text(text[0] != '\0' ? text : NULL);
    case HS_CELL_LINES:
        return lines_json(text);
    case HS_CELL_DETAILS:
        return json_loads(text, 0, NULL);
    default:
        return hs_json_number(number);
    }
}

json_t *hs_case_cells_json(const hs_case_row *row, hs_case_role first, hs_case_role last) {
    json_t *cells = json_object();
    for (size_t i = 0; i < row->table->column_count; i++) {
        const hs_case_column *column = &row->table->columns[i];
        if (column->role >= first && column->role <= last) {
            hs_json_set(cells, column->name, cell_json(row, i));
        }
    }
    return cells;
}

static json_t *object_at(json_t *holder, const char *key) {
    if (key != NULL && json_object_get(holder, key) == NULL) {
        hs_json_set(holder, key, json_object());
    }
    return key != NULL ? json_object_get(holder, key) : holder;
}

json_t *hs_case_row_json(const hs_case_row *row) {
    json_t *json = json_object();
    hs_json_set_count(json, "case", row->number);
    hs_json_set(json, "inputs", hs_case_cells_json(row, HS_ROLE_GRID, HS_ROLE_DRAW));
    for (size_t i = 0; i < row->table->column_count; i++) {
        const hs_case_column *column = &row->table->columns[i];
        if (column->type == HS_CELL_DETAILS) {
            (void)json_object_update_new(json, cell_json(row, i));
        } else if (!hs_column_is_input(column)) {
            hs_json_set(object_at(object_at(json, column->part), column->member), column->key,
                        cell_json(row, i));
        }
    }
    if (row->table->study != HS_STUDY_SIZE) { /* as in a run's summary, these are there even if empty */
        (void)object_at(json, "pods");
        (void)object_at(json, "loops");
        (void)object_at(json, "jobs");
    }
    return json;
}
