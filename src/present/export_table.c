#include "present/export_table.h"

#include <fnmatch.h>
#include <string.h>

#include "base/numeric.h"
#include "schema/signal.h"

enum { LONGEST_NAME = 512 };

const char *const hs_export_tables[] = {"cases",  "trials", "signals", "events",
                                        "months", "starts", "jobs",    NULL};

/* The first column of each of those tables. */
static const char *const leaders[] = {"case",  "trial_path", "time",      "event_time",
                                      "month", "start",      "logged_job"};

/* False if the result has no such table. */
static bool lay_out(hs_export_table *table, size_t index) {
    const hs_result_variable *cases = hs_result_find(table->result, "case");
    table->inner = hs_result_find(table->result, leaders[index]);
    table->outer = table->inner != cases ? cases : NULL;
    if (table->inner == NULL || table->inner->rank != 1 || (cases != NULL && cases->rank != 1)) {
        return false;
    }
    table->row_count = table->inner->count * (table->outer != NULL ? table->outer->count : 1);
    return true;
}

static bool shares_axis(const hs_result_variable *variable, size_t axis, const hs_result_variable *leader) {
    return hs_result_runs_over(variable, axis, leader->dimensions[0]) &&
           variable->shape[axis] == leader->count;
}

static size_t row_axes(const hs_export_table *table) {
    return table->outer != NULL ? 2 : 1;
}

static bool belongs(const hs_export_table *table, const hs_result_variable *variable) {
    if (table->outer != NULL) {
        return shares_axis(variable, 0, table->outer) && shares_axis(variable, 1, table->inner);
    }
    return variable != table->inner && shares_axis(variable, 0, table->inner) &&
           !hs_result_runs_over(variable, 1, "time");
}

static size_t width_of(const hs_export_table *table, const hs_result_variable *variable) {
    size_t width = 1;
    for (size_t axis = row_axes(table); axis < variable->rank; axis++) {
        width *= variable->shape[axis];
    }
    return width;
}

size_t hs_export_cell(const hs_export_table *table, const hs_export_column *column, size_t row) {
    if (column->variable == table->outer) {
        return row / table->inner->count;
    }
    if (column->variable == table->inner) {
        return row % table->inner->count;
    }
    return row * width_of(table, column->variable) + column->offset;
}

/* Racks, nodes, GPUs and tank layers go by number, and are too many to write unasked. */
static const hs_result_variable *names_on(const hs_export_table *table, const char *dimension) {
    for (hs_owner owner = HS_OF_RACK; owner < HS_OWNERS; owner++) {
        if (strcmp(dimension, hs_owner_name(owner)) == 0) {
            return NULL;
        }
    }
    return hs_result_find(table->result, dimension);
}

static void name_item(const hs_export_table *table, const hs_result_variable *variable, size_t offset,
                      hs_text *item) {
    size_t stride = width_of(table, variable);
    for (size_t axis = row_axes(table); axis < variable->rank; axis++) {
        stride /= variable->shape[axis];
        const size_t index = offset / stride % variable->shape[axis];
        const hs_result_variable *names = names_on(table, variable->dimensions[axis]);
        hs_text_add(item, "%s", item->length > 0 ? ":" : "");
        if (names != NULL && names->texts != NULL && index < names->count) {
            hs_text_add(item, "%s", names->texts[index]);
        } else {
            hs_text_add(item, "%zu", index);
        }
    }
}

/* Only * is special, since brackets are part of many names. */
static bool matches(const char *pattern, size_t length, const char *name) {
    char buffer[2 * LONGEST_NAME];
    hs_text escaped = hs_text_in(buffer, sizeof buffer);
    for (size_t i = 0; i < length; i++) {
        hs_text_add(&escaped, "%s%c", strchr("[?\\", pattern[i]) != NULL ? "\\" : "", pattern[i]);
    }
    return fnmatch(buffer, name, 0) == 0;
}

static bool is_named(const char *wanted, const hs_result_variable *variable) {
    return matches(wanted, strcspn(wanted, ":"), variable->name);
}

static hs_status add_columns(hs_export_table *table, const hs_result_variable *variable, const char *items,
                             hs_error *error) {
    for (size_t offset = 0; offset < width_of(table, variable); offset++) {
        char buffer[LONGEST_NAME];
        hs_text item = hs_text_in(buffer, sizeof buffer);
        name_item(table, variable, offset, &item);
        if (!matches(items, strlen(items), buffer)) {
            continue;
        }
        hs_export_column *column = HS_NEW(&table->arena, hs_export_column, 1);
        const char *name = hs_arena_text(&table->arena, buffer);
        if (column == NULL || name == NULL) {
            return HS_OUT_OF_MEMORY(error);
        }
        *column = (hs_export_column){variable, offset, name, NULL};
        *(table->last != NULL ? &table->last->next : &table->first) = column;
        table->last = column;
        table->column_count++;
    }
    return HS_OK;
}

static hs_status refuse_column(const hs_export_table *table, const char *wanted, hs_error *error) {
    const hs_result *result = table->result;
    hs_guess guess = {.word = wanted};
    for (const hs_result_variable *each = result->variables;
         each < result->variables + result->variable_count; each++) {
        if (!belongs(table, each)) {
            continue;
        }
        if (is_named(wanted, each) && width_of(table, each) > 0) {
            char buffer[LONGEST_NAME];
            hs_text item = hs_text_in(buffer, sizeof buffer);
            name_item(table, each, 0, &item);
            return HS_REFUSE(error, "%s has no column `%s`; the first of that name is `%s%s%s`", result->path,
                             wanted, each->name, item.length > 0 ? ":" : "", buffer);
        }
        hs_guess_offer(&guess, each->name);
    }
    return guess.best != NULL
               ? HS_REFUSE(error, "%s has no column `%s`; did you mean `%s`?", result->path, wanted,
                           guess.best)
               : HS_REFUSE(error, "%s has no column `%s` by %s; `heatsoak inspect` lists what it holds",
                           result->path, wanted, table->inner->dimensions[0]);
}

static hs_status add_wanted(hs_export_table *table, const char *wanted, hs_error *error) {
    const size_t before = table->column_count;
    const char *colon = strchr(wanted, ':');
    for (size_t i = 0; i < table->result->variable_count; i++) {
        const hs_result_variable *variable = &table->result->variables[i];
        if (belongs(table, variable) && is_named(wanted, variable)) {
            HS_TRY(add_columns(table, variable, colon != NULL ? colon + 1 : "*", error));
        }
    }
    const bool found = table->column_count > before || strcmp(wanted, table->inner->name) == 0;
    return found ? HS_OK : refuse_column(table, wanted, error);
}

static bool is_usual(const hs_export_table *table, const hs_result_variable *variable) {
    for (size_t axis = row_axes(table); axis < variable->rank; axis++) {
        if (names_on(table, variable->dimensions[axis]) == NULL) {
            return false;
        }
    }
    return belongs(table, variable);
}

static bool holds(const hs_export_table *table, const char *wanted) {
    for (size_t i = 0; i < table->result->variable_count; i++) {
        const hs_result_variable *variable = &table->result->variables[i];
        if ((variable == table->inner || belongs(table, variable)) && is_named(wanted, variable)) {
            return true;
        }
    }
    return false;
}

static hs_status choose_table(hs_export_table *table, const hs_export *request, hs_error *error) {
    const char *present[HS_COUNT_OF(hs_export_tables)] = {NULL};
    size_t count = 0;
    size_t main_table = 0;
    for (size_t i = 0; hs_export_tables[i] != NULL; i++) {
        if (!lay_out(table, i)) {
            continue;
        }
        if (request->table != NULL ? strcmp(request->table, hs_export_tables[i]) == 0
                                   : request->columns[0] == NULL || holds(table, request->columns[0])) {
            return HS_OK;
        }
        main_table = count == 0 ? i : main_table;
        present[count++] = hs_export_tables[i];
    }
    if (request->table == NULL && lay_out(table, main_table)) {
        return HS_OK;
    }
    char buffer[LONGEST_NAME];
    hs_text choices = hs_text_in(buffer, sizeof buffer);
    hs_text_add_choices(&choices, present);
    return count == 0
               ? HS_REFUSE(error, "%s holds no table", table->result->path)
               : HS_REFUSE(error, "%s has no %s; choose %s", table->result->path, request->table, buffer);
}

hs_status hs_export_table_make(const hs_result *result, const hs_export *request, hs_export_table *table,
                               hs_error *error) {
    *table = (hs_export_table){.result = result};
    HS_TRY(choose_table(table, request, error));
    HS_TRY(table->outer != NULL ? add_columns(table, table->outer, "*", error) : HS_OK);
    HS_TRY(add_columns(table, table->inner, "*", error));
    for (const char *const *wanted = request->columns; *wanted != NULL; wanted++) {
        HS_TRY(add_wanted(table, *wanted, error));
    }
    for (size_t i = 0; request->columns[0] == NULL && i < result->variable_count; i++) {
        if (is_usual(table, &result->variables[i])) {
            HS_TRY(add_columns(table, &result->variables[i], "*", error));
        }
    }
    return HS_OK;
}
