/* The cases of a sweep that its page lists, and can open with their reasons and recorded signals. */
#include <string.h>

#include "base/numeric.h"
#include "io/result/sweep_file.h"
#include "present/figures/cases.h"
#include "present/report/data.h"
#include "study/sweep/ranking.h"

enum { MOST_LISTED = 1000, MOST_LINES_APART = 6, FEWEST_SPANS = 40, MOST_SPANS = 400 };

typedef struct {
    json_t *places; /* by a case's number, its place in the order in which cases get room for their signals */
    json_t *cases;
    size_t traced; /* the places that have room */
    size_t spans;
} gatherer;

static hs_shown key_of(size_t number) {
    return hs_show_format("%zu", number);
}

/* Of more equipment than can be told apart, a signal gives the highest and the lowest. */
static size_t line_count(const hs_case_trace *trace) {
    return trace->width <= MOST_LINES_APART ? trace->width : 2;
}

static json_t *signal_json(const hs_case_table *table, const hs_case_trace *trace) {
    const hs_signal *signal = &hs_signals[trace->signal];
    json_t *names = table->names[signal->owner];
    return json_pack("{ss ss so}", "name", signal->name, "unit",
                     signal->quantity == HS_FRACTION ? "%" : hs_quantity_unit(signal->quantity), "labels",
                     trace->width > MOST_LINES_APART ? json_pack("[ss]", "highest", "lowest")
                     : names != NULL                 ? json_incref(names)
                                                     : json_array());
}

static json_t *line_json(const hs_case_row *row, const hs_case_trace *trace, size_t line, size_t spans) {
    HS_SCOPED(hs_arena_free) hs_arena arena = {0};
    hs_thinning thinning;
    if (!hs_thinning_begin(&thinning, row->table->time_count, spans, &arena)) {
        return NULL;
    }
    for (size_t time = 0; time < row->table->time_count; time++) {
        const float *values = row->traces + trace->offset + time * trace->width;
        float value = values[line];
        for (size_t i = 0; trace->width > MOST_LINES_APART && i < trace->width; i++) {
            value = line == 0 ? fmaxf(value, values[i]) : fminf(value, values[i]);
        }
        hs_thinning_add(&thinning, (hs_sample){hs_case_table_time_s(row->table, time), value});
    }
    return hs_pack_line(&thinning, true);
}

static json_t *traces_json(const hs_case_row *row, size_t spans) {
    json_t *traces = json_array();
    for (const hs_case_trace *trace = row->table->traces;
         trace < row->table->traces + row->table->trace_count; trace++) {
        json_t *lines = json_array();
        for (size_t i = 0; i < line_count(trace); i++) {
            (void)json_array_append_new(lines, line_json(row, trace, i, spans));
        }
        (void)json_array_append_new(traces, lines);
    }
    return traces;
}

static bool is_wanted(const hs_case_column *column) {
    return column->role != HS_ROLE_RESULT || strstr(column->key, "reason") != NULL ||
           strstr(column->key, "verdict") != NULL || strstr(column->key, "_unlimited") != NULL ||
           strcmp(column->key, "status") == 0;
}

static hs_status gather(void *context, hs_case_row *row, hs_error *error) {
    const gatherer *self = context;
    const json_t *place = json_object_get(self->places, key_of(row->number).text);
    if (place == NULL) {
        return HS_OK;
    }
    json_t *json = hs_case_cells_json(row, HS_ROLE_GRID, HS_ROLE_HEADLINE);
    for (size_t i = 0; i < row->table->column_count; i++) {
        (void)json_object_del(is_wanted(&row->table->columns[i]) ? NULL : json, row->table->columns[i].name);
    }
    hs_json_set_count(json, "case", row->number);
    if ((size_t)json_integer_value(place) < self->traced) {
        hs_json_set(json, "traces", traces_json(row, self->spans));
    }
    return json_object_set_new(self->cases, key_of(row->number).text, json) == 0 ? HS_OK
                                                                                 : HS_OUT_OF_MEMORY(error);
}

static void give_place(const gatherer *self, const json_t *number) {
    const hs_shown key = key_of((size_t)json_integer_value(number));
    hs_json_set_count(json_object_get(self->places, key.text) == NULL ? self->places : NULL, key.text,
                      json_object_size(self->places));
}

static void share_out_room(gatherer *self, const hs_case_table *table, json_t *signals) {
    size_t lines = 0;
    for (size_t i = 0; table->time_count > 0 && i < table->trace_count; i++) {
        lines += line_count(&table->traces[i]);
        (void)json_array_append_new(signals, signal_json(table, &table->traces[i]));
    }
    if (lines > 0 && json_object_size(self->places) > 0) {
        self->traced =
            hs_min_size(json_object_size(self->places), HS_SPANS_OF_A_PAGE / (lines * FEWEST_SPANS) + 1);
        self->spans = hs_min_size(hs_min_size(HS_SPANS_OF_A_PAGE / (lines * self->traced) + 1, MOST_SPANS),
                                  table->time_count);
    }
}

static json_t *case_of(const gatherer *self, const json_t *number) {
    return json_object_get(self->cases, key_of((size_t)json_integer_value(number)).text);
}

/* A short list stays in the order of the sweep. */
static json_t *list_of(const gatherer *self, json_t *worst) {
    json_t *list = json_array();
    const bool in_order = json_array_size(worst) <= HS_MOST_CASES_IN_ORDER;
    HS_EACH_KEY (key, in_order ? self->cases : NULL) {
        (void)json_array_append(list, json_object_get(self->cases, key));
    }
    HS_EACH_FACT (number, in_order ? NULL : worst) {
        (void)json_array_append(list, case_of(self, number));
    }
    return list;
}

/* The page shows a case's reasons in either system of units. */
static void add_us_reasons(json_t *item) {
    json_t *converted = json_object();
    HS_EACH_KEY (key, item) {
        hs_json_set(strstr(key, "reason") != NULL ? converted : NULL, key,
                    json_deep_copy(json_object_get(item, key)));
    }
    hs_facts_convert_messages(converted, HS_UNITS_US);
    hs_json_set(item, "us", converted);
}

hs_status hs_report_add_cases(json_t *json, const hs_result *result, hs_error *error) {
    HS_SCOPED(hs_case_table_free) hs_case_table table;
    HS_TRY(hs_sweep_file_table(result, &table, error));
    json_auto_t *worst = json_array();
    json_auto_t *places = json_object();
    gatherer self = {.places = places, .cases = json_object()};
    hs_json_set(json, "opened", self.cases);
    hs_json_set(json, "labels", hs_case_labels(&table));
    hs_json_set(json, "recorded", json_array());
    hs_json_set_text(json, "command", hs_result_text(result, "command"));
    HS_TRY(hs_sweep_find_worst(result, &table, MOST_LISTED, worst, error));
    HS_EACH_FACT (item, hs_fact(result->summary, "ranking")) {
        give_place(&self, hs_fact(item, "case"));
    }
    HS_EACH_FACT (number, worst) {
        give_place(&self, number);
    }
    share_out_room(&self, &table, hs_fact(json, "recorded"));
    HS_TRY(hs_sweep_file_visit(result, &table, gather, &self, error));
    HS_EACH_KEY (key, self.cases) {
        add_us_reasons(json_object_get(self.cases, key));
    }
    HS_EACH_FACT (item, hs_fact(result->summary, "ranking")) {
        (void)json_object_update_missing(item, case_of(&self, hs_fact(item, "case")));
        (void)json_object_del(item, "traces");
    }
    hs_json_set(json, "cases", list_of(&self, worst));
    return HS_OK;
}
