#include "io/result/sweep_file.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "io/json/json.h"
#include "io/result/format.h"
#include "io/result/row_cache.h"

static const char TABLE_ATTRIBUTE[] = "sweep";
static const char CASE[] = "case";

enum { BLOCK_VALUES = 1 << 21 };

typedef struct {
    hs_array_file *file;
    hs_array *numbers;
    hs_array **columns;
    hs_array *traces[HS_SIGNAL_COUNT];
    double *widened; /* room for one row's traces */
    hs_row_visitor *amend;
    void *context;
} writer;

static void add_equipment(hs_array_file *file, const hs_case_table *table, hs_owner owner, size_t count) {
    const char *name = hs_owner_name(owner);
    hs_array_file_add_dimension(file, name, count);
    if (table->names[owner] != NULL) {
        hs_array *names = hs_array_add(file, &(hs_array_spec){name, NULL, "Name", HS_STORE_TEXT, {name}});
        for (size_t i = 0; i < count; i++) {
            hs_array_append_text(names, json_string_value(json_array_get(table->names[owner], i)));
        }
    }
}

static void add_traces(writer *self, const hs_case_table *table) {
    hs_array_file_add_dimension(self->file, "time", table->time_count);
    hs_array *times =
        hs_array_add(self->file, &(hs_array_spec){"time", "s", "Simulation time", HS_STORE_DOUBLE, {"time"}});
    for (size_t i = 0; i < table->time_count; i++) {
        hs_array_append(times, &(double){hs_case_table_time_s(table, i)}, 1);
    }
    bool has_dimension[HS_OWNERS] = {[HS_OF_SITE] = true};
    for (size_t i = 0; i < table->trace_count; i++) {
        const hs_signal *signal = &hs_signals[table->traces[i].signal];
        if (!has_dimension[signal->owner]) {
            add_equipment(self->file, table, signal->owner, table->traces[i].width);
            has_dimension[signal->owner] = true;
        }
        const char *equipment = signal->owner != HS_OF_SITE ? hs_owner_name(signal->owner) : NULL;
        self->traces[i] = hs_array_add(self->file, &(hs_array_spec){signal->name,
                                                                    hs_quantity_unit(signal->quantity),
                                                                    signal->description,
                                                                    HS_STORE_FLOAT,
                                                                    {CASE, "time", equipment}});
    }
}

static void add_arrays(writer *self, const hs_case_table *table) {
    hs_array_file_add_dimension(self->file, CASE, hs_case_table_count(table));
    self->numbers = hs_array_add(
        self->file, &(hs_array_spec){CASE, NULL, "Number of the case", HS_STORE_INTEGER, {CASE}});
    for (size_t i = 0; i < table->column_count; i++) {
        const hs_case_column *column = &table->columns[i];
        const hs_storage storage = hs_column_is_text(column) ? HS_STORE_TEXT : HS_STORE_DOUBLE;
        self->columns[i] = hs_array_add(
            self->file, &(hs_array_spec){column->name, column->unit, column->description, storage, {CASE}});
    }
    if (table->trace_count > 0) {
        add_traces(self, table);
    }
}

static hs_status write_row(void *context, hs_case_row *row, hs_error *error) {
    const writer *self = context;
    const hs_case_table *table = row->table;
    HS_TRY(self->amend(self->context, row, error));
    hs_array_append(self->numbers, &(double){(double)row->number}, 1);
    for (size_t i = 0; i < table->column_count; i++) {
        if (hs_column_is_text(&table->columns[i])) {
            hs_array_append_text(self->columns[i], row->texts[i]);
        } else {
            hs_array_append(self->columns[i], &row->numbers[i], 1);
        }
    }
    for (size_t i = 0; i < table->trace_length; i++) {
        self->widened[i] = row->traces[i];
    }
    for (size_t i = 0; i < table->trace_count; i++) {
        hs_array_append(self->traces[i], self->widened + table->traces[i].offset, 1);
    }
    return hs_array_file_status(self->file, error);
}

hs_status hs_sweep_file_write(hs_array_file *file, const hs_journal *journal, hs_row_visitor *amend,
                              void *context, hs_error *error) {
    const hs_case_table *table = hs_journal_table(journal);
    HS_SCOPED(hs_arena_free) hs_arena arena = {0};
    writer self = {.file = file,
                   .columns = HS_NEW(&arena, hs_array *, table->column_count),
                   .widened = HS_NEW(&arena, double, table->trace_length),
                   .amend = amend,
                   .context = context};
    json_auto_t *json = hs_case_table_json(table);
    char *description = hs_json_write(json, JSON_COMPACT);
    hs_status status =
        self.columns != NULL && self.widened != NULL && description != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
    if (status == HS_OK) {
        hs_array_file_set_text(file, TABLE_ATTRIBUTE, description);
        add_arrays(&self, table);
        status = hs_journal_visit(journal, write_row, &self, error);
    }
    free(description);
    return status;
}

hs_status hs_sweep_file_table(const hs_result *result, hs_case_table *table, hs_error *error) {
    *table = (hs_case_table){0};
    const char *description = hs_result_text(result, TABLE_ATTRIBUTE);
    if (description == NULL) {
        return HS_REFUSE(error, "%s is the result of `%s`, not of a sweep", result->path, result->kind);
    }
    json_auto_t *json = json_loads(description, 0, NULL);
    return hs_case_table_from_json(json, table, error) == HS_OK
               ? HS_OK
               : hs_error_prefix(error, "%s: ", result->path);
}

static hs_status open_cache(const hs_result *result, const hs_case_table *table, const char *name,
                            size_t width, bool text, hs_row_cache *cache, hs_error *error) {
    const size_t rows = hs_case_table_count(table);
    const hs_result_variable *variable = hs_result_find(result, name);
    if (variable == NULL || variable->shape[0] != rows || variable->count != rows * width ||
        (variable->texts != NULL) != text) {
        return HS_REFUSE(error, "%s: `%s` is missing or has been changed", result->path, name);
    }
    const size_t block_rows = BLOCK_VALUES / (table->column_count + table->trace_length + 1) + 1;
    *cache = (hs_row_cache){.result = result, .variable = variable, .block_rows = block_rows};
    return HS_OK;
}

/* One for each column, and then for each trace. */
static hs_status open_caches(const hs_result *result, const hs_case_table *table, hs_row_cache *caches,
                             hs_error *error) {
    for (size_t i = 0; i < table->column_count; i++) {
        const hs_case_column *column = &table->columns[i];
        HS_TRY(open_cache(result, table, column->name, 1, hs_column_is_text(column), caches++, error));
    }
    for (const hs_case_trace *each = table->traces; each < table->traces + table->trace_count; each++) {
        HS_TRY(open_cache(result, table, hs_signals[each->signal].name, each->width * table->time_count,
                          false, caches++, error));
    }
    return HS_OK;
}

static hs_status fill_row(const hs_case_table *table, hs_row_cache *caches, size_t index, hs_case_row *row,
                          hs_error *error) {
    const double *values = NULL;
    for (size_t i = 0; i < table->column_count; i++) {
        if (caches[i].variable->texts != NULL) {
            row->texts[i] = caches[i].variable->texts[index];
        } else {
            HS_TRY(hs_row_cache_read(&caches[i], index, &values, error));
            row->numbers[i] = *values;
        }
    }
    for (size_t i = 0; i < table->trace_count; i++) {
        HS_TRY(hs_row_cache_read(&caches[table->column_count + i], index, &values, error));
        for (size_t k = 0; k < table->traces[i].width * table->time_count; k++) {
            row->traces[table->traces[i].offset + k] = (float)values[k];
        }
    }
    return HS_OK;
}

hs_status hs_sweep_file_visit(const hs_result *result, const hs_case_table *table, hs_row_visitor *visit,
                              void *context, hs_error *error) {
    const size_t count = table->column_count + table->trace_count;
    hs_row_cache *caches = calloc(count + 1, sizeof *caches);
    hs_status status = caches != NULL ? open_caches(result, table, caches, error) : HS_OUT_OF_MEMORY(error);
    for (size_t i = 0; status == HS_OK && i < hs_case_table_count(table); i++) {
        hs_case_row row;
        status = hs_case_row_create(table, hs_case_table_first(table) + i, &row, error);
        status = status == HS_OK ? fill_row(table, caches, i, &row, error) : status;
        status = status == HS_OK ? visit(context, &row, error) : status;
        hs_case_row_free(&row);
    }
    for (size_t i = 0; caches != NULL && i < count; i++) {
        hs_row_cache_free(&caches[i]);
    }
    free(caches);
    return status;
}

static void copy_inputs(hs_array_file *file, const hs_result *shard) {
    static const char *const names[] = {"input_path", "input_sha256", "input_text"};
    const hs_result_variable *paths = hs_result_find(shard, names[0]);
    const size_t count = paths != NULL ? paths->count : 0;
    hs_array_file_add_dimension(file, "input", count);
    const hs_result_variable *from[HS_COUNT_OF(names)];
    hs_array *to[HS_COUNT_OF(names)] = {NULL};
    for (size_t i = 0; i < HS_COUNT_OF(names); i++) {
        from[i] = hs_result_find(shard, names[i]);
        if (from[i] != NULL && from[i]->texts != NULL && from[i]->count == count) {
            to[i] = hs_array_add(
                file, &(hs_array_spec){names[i], NULL, from[i]->long_name, HS_STORE_TEXT, {"input"}});
        }
    }
    /* In the order of a sweep that is written whole, so that the bytes are the same. */
    for (size_t k = 0; k < count; k++) {
        for (size_t i = 0; i < HS_COUNT_OF(names); i++) {
            if (to[i] != NULL) {
                hs_array_append_text(to[i], from[i]->texts[k]);
            }
        }
    }
}

hs_status hs_sweep_file_begin_like(const char *path, const hs_result *shard, hs_array_file **file,
                                   hs_error *error) {
    static const char *const attributes[] = {"heatsoak_version", "kind",  "title",       "scenario",
                                             "overrides",        "plant", "assumptions", "resolved_scenario"};
    HS_TRY(hs_array_file_create(path, file, error));
    hs_array_file_set_integer(*file, HS_FORMAT_ATTRIBUTE, HS_RESULT_FORMAT);
    for (size_t i = 0; i < HS_COUNT_OF(attributes); i++) {
        hs_array_file_set_text(*file, attributes[i], hs_result_text(shard, attributes[i]));
    }
    copy_inputs(*file, shard);
    hs_array_file_set_text(*file, "command", hs_result_text(shard, "command"));
    return HS_OK;
}
