#include "io/result/case_table.h"

#include <string.h>

#include "io/json/json.h"

enum { MOST_TRACE_LENGTH = 1 << 26 };

/* The member is all that lies between the first dot and the last, so it may be a setting's path. */
static bool split_name(hs_arena *arena, hs_case_column *column) {
    char *name = hs_arena_text(arena, column->name);
    if (name == NULL) {
        return false;
    }
    char *first = strchr(name, '.');
    char *last = strrchr(name, '.');
    column->part = first != NULL ? name : NULL;
    column->member = first != last ? first + 1 : NULL;
    column->key = last != NULL ? last + 1 : name;
    if (first != NULL && last != NULL) {
        *first = *last = '\0';
    }
    return true;
}

static bool keep(hs_arena *arena, const char **text) {
    *text = hs_arena_text(arena, *text != NULL ? *text : "");
    return *text != NULL;
}

static bool give_way(hs_case_table *table, const char *name) {
    const size_t rival = hs_case_table_find(table, name);
    if (rival == HS_NO_SUCH_COLUMN) {
        return true;
    }
    table->columns[rival].name = hs_arena_format(&table->arena, "set.%s", name);
    return table->columns[rival].name != NULL;
}

hs_status hs_case_table_add(hs_case_table *table, hs_case_column column, hs_error *error) {
    hs_arena *arena = &table->arena;
    char *name = hs_arena_text(arena, column.name);
    for (char *slash = name; slash != NULL && (slash = strchr(slash, '/')) != NULL;) {
        *slash = '_'; /* to HDF5 it would be a folder */
    }
    column.name = name;
    column.unit = column.unit != NULL ? column.unit : hs_quantity_unit(column.quantity);
    column.unit_size = column.unit_size > 0 ? column.unit_size : 1;
    hs_case_column *columns = hs_arena_extend(arena, table->columns, table->column_count, sizeof column);
    table->columns = columns != NULL ? columns : table->columns;
    if (name == NULL || columns == NULL || !give_way(table, name) || !split_name(arena, &column) ||
        !keep(arena, &column.description) || !keep(arena, &column.unit) ||
        !keep(arena, &column.distribution)) {
        return HS_OUT_OF_MEMORY(error);
    }
    table->columns[table->column_count++] = column;
    return HS_OK;
}

void hs_case_table_add_trace(hs_case_table *table, hs_signal_id signal, size_t width) {
    table->traces[table->trace_count++] = (hs_case_trace){signal, width, table->trace_length};
    table->trace_length += width * table->time_count;
}

void hs_case_table_free(hs_case_table *table) {
    for (hs_owner owner = 0; owner < HS_OWNERS; owner++) {
        json_decref(table->names[owner]);
    }
    hs_arena_free(&table->arena);
    *table = (hs_case_table){0};
}

size_t hs_case_table_find(const hs_case_table *table, const char *name) {
    for (size_t i = 0; i < table->column_count; i++) {
        if (strcmp(table->columns[i].name, name) == 0) {
            return i;
        }
    }
    return HS_NO_SUCH_COLUMN;
}

size_t hs_case_table_first(const hs_case_table *table) {
    return table->total * table->shard / table->shards;
}

size_t hs_case_table_count(const hs_case_table *table) {
    return table->total * (table->shard + 1) / table->shards - hs_case_table_first(table);
}

double hs_case_table_time_s(const hs_case_table *table, size_t index) {
    return index + 1 < table->time_count ? (double)index * table->interval_s : table->duration_s;
}

json_t *hs_case_table_json(const hs_case_table *table) {
    json_t *columns = json_array();
    for (const hs_case_column *each = table->columns; each < table->columns + table->column_count; each++) {
        (void)json_array_append_new(columns,
                                    json_pack("[o, o, i, i, i, s, f, i, o]", hs_json_text(each->name),
                                              hs_json_text(each->description), each->role, each->type,
                                              each->quantity, each->unit, each->unit_size, (int)each->count,
                                              hs_json_text(each->distribution)));
    }
    json_t *traces = json_array();
    for (const hs_case_trace *each = table->traces; each < table->traces + table->trace_count; each++) {
        const hs_signal *signal = &hs_signals[each->signal];
        (void)json_array_append_new(
            traces, json_pack("[s, i, O?]", signal->name, (int)each->width, table->names[signal->owner]));
    }
    return json_pack("{s:s, s:i, s:i, s:i, s:i, s:i, s:f, s:f, s:i, s:o, s:o}", "fingerprint",
                     table->fingerprint.text, "study", table->study, "total", (int)table->total, "samples",
                     (int)table->samples, "shard", (int)table->shard, "shards", (int)table->shards,
                     "interval_s", table->interval_s, "duration_s", table->duration_s, "times",
                     (int)table->time_count, "columns", columns, "traces", traces);
}

static hs_status refuse_damaged(hs_error *error) {
    return HS_REFUSE(error, "its description of the sweep is damaged");
}

static bool is_below(int value, size_t limit) {
    return value >= 0 && (size_t)value < limit;
}

static hs_status read_column(json_t *json, hs_case_table *table, hs_error *error) {
    hs_case_column column = {0};
    int role = 0;
    int type = 0;
    int quantity = 0;
    int count = 0;
    if (json_unpack(json, "[s, s, i, i, i, s, F, i, s]", &column.name, &column.description, &role, &type,
                    &quantity, &column.unit, &column.unit_size, &count, &column.distribution) != 0 ||
        !is_below(role, HS_ROLES) || !is_below(type, HS_CELL_TYPES) ||
        !is_below(quantity, HS_QUANTITY_KINDS) || count < 0) {
        return refuse_damaged(error);
    }
    column.role = (hs_case_role)role;
    column.type = (hs_cell_type)type;
    column.quantity = (hs_quantity)quantity;
    column.count = (size_t)count;
    return hs_case_table_add(table, column, error);
}

static hs_status read_trace(json_t *json, hs_case_table *table, hs_error *error) {
    const char *name = NULL;
    int width = 0;
    json_t *names = NULL;
    if (json_unpack(json, "[s, i, o]", &name, &width, &names) != 0 || width < 1 ||
        table->trace_count == HS_SIGNAL_COUNT ||
        (!json_is_null(names) && json_array_size(names) != (size_t)width)) {
        return refuse_damaged(error);
    }
    hs_signal_id signal = 0;
    HS_TRY(hs_signal_find(name, &signal, error));
    hs_case_table_add_trace(table, signal, (size_t)width);
    json_t **kept = &table->names[hs_signals[signal].owner];
    *kept = *kept == NULL && json_is_array(names) ? json_incref(names) : *kept;
    return table->trace_length <= MOST_TRACE_LENGTH ? HS_OK : refuse_damaged(error);
}

static bool read_count(const json_t *json, const char *key, size_t limit, size_t *count) {
    const json_t *value = json_object_get(json, key);
    *count = (size_t)json_integer_value(value);
    return json_is_integer(value) && *count < limit;
}

hs_status hs_case_table_from_json(json_t *json, hs_case_table *table, hs_error *error) {
    *table = (hs_case_table){0};
    const char *fingerprint = NULL;
    json_t *columns = NULL;
    json_t *traces = NULL;
    size_t study = 0;
    if (json_unpack(json, "{s:s, s:F, s:F, s:o, s:o}", "fingerprint", &fingerprint, "interval_s",
                    &table->interval_s, "duration_s", &table->duration_s, "columns", &columns, "traces",
                    &traces) != 0 ||
        strlen(fingerprint) + 1 != sizeof table->fingerprint.text ||
        !read_count(json, "study", HS_STUDY_RISK + 1, &study) ||
        !read_count(json, "total", HS_MOST_CASES + 1, &table->total) ||
        !read_count(json, "samples", table->total + 1, &table->samples) ||
        !read_count(json, "shards", table->total + 1, &table->shards) ||
        !read_count(json, "shard", table->shards, &table->shard) ||
        !read_count(json, "times", MOST_TRACE_LENGTH, &table->time_count)) {
        return refuse_damaged(error);
    }
    memcpy(table->fingerprint.text, fingerprint, sizeof table->fingerprint.text);
    table->study = (hs_study_kind)study;
    for (size_t i = 0; i < json_array_size(columns); i++) {
        HS_TRY(read_column(json_array_get(columns, i), table, error));
    }
    for (size_t i = 0; i < json_array_size(traces); i++) {
        HS_TRY(read_trace(json_array_get(traces, i), table, error));
    }
    return HS_OK;
}
