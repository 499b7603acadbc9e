#include "study/sweep/case_list.h"

#include <ctype.h>
#include <string.h>

#include "io/table/heading.h"
#include "io/table/table.h"
#include "schema/sweep.h"

typedef struct {
    size_t column;
    const char *unit; /* from the heading; "" if it gives none */
} source;

typedef struct {
    hs_table table;
    hs_arena *arena;
    hs_case_list *list;
    size_t label_column;
    source *sources; /* for each variable */
} reader;

/* Cuts "loops.cold.tank.volume [m3]" in two, and returns the unit. A path never ends in a bracket. */
static const char *cut_unit(char *heading) {
    const size_t length = strlen(heading);
    char *open = strchr("])", heading[length - 1]) != NULL
                     ? strrchr(heading, heading[length - 1] == ']' ? '[' : '(')
                     : NULL;
    if (open == NULL) {
        return "";
    }
    heading[length - 1] = '\0';
    for (char *end = open; end >= heading && (end == open || *end == ' '); end--) {
        *end = '\0';
    }
    return open + 1;
}

/* Spreadsheets capitalise headings. Only the names of groups can hold capitals, so those are tried first. */
static hs_status find_in_any_case(const hs_spec *spec, char *path, hs_origin origin, hs_arena *arena,
                                  hs_variable *variable, hs_error *error) {
    if (hs_variable_find(spec, path, origin, arena, variable, error) == HS_OK) {
        return HS_OK;
    }
    for (char *letter = path; *letter != '\0'; letter++) {
        *letter = (char)tolower((unsigned char)*letter);
    }
    hs_error ignored;
    return hs_variable_find(spec, path, origin, arena, variable, &ignored) == HS_OK ? HS_OK : error->status;
}

static bool is_setting(const reader *self, size_t column) {
    const char *heading = self->table.headings[column];
    return column != self->label_column && heading[0] != '\0' &&
           !hs_heading_is(heading, "note notes remark remarks comment comments description");
}

static hs_status read_heading(reader *self, const hs_spec *spec, size_t column, hs_error *error) {
    char *path = hs_arena_text(self->arena, self->table.headings[column]);
    if (path == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    const char *unit = cut_unit(path);
    hs_variable *variable = &self->list->variables[self->list->variable_count];
    self->sources[self->list->variable_count++] = (source){column, unit};
    const hs_origin origin = {
        .source = HS_FROM_FILE, .file = self->table.path, .line = (int)self->table.last_header_line};
    HS_TRY(find_in_any_case(spec, path, origin, self->arena, variable, error));
    hs_conversion unused;
    if (unit[0] != '\0' &&
        !(hs_variable_is_numeric(variable) && hs_unit_find(variable->parameter->quantity, unit, &unused))) {
        (void)HS_REFUSE(error, "\"%s\" is not a unit of this setting", unit);
        return hs_variable_blame(variable, error);
    }
    return HS_OK;
}

static hs_status read_headings(reader *self, const hs_spec *spec, hs_error *error) {
    const hs_table *table = &self->table;
    self->label_column = hs_table_named(table, "label name case");
    self->list->labelled = self->label_column != HS_NO_COLUMN;
    self->list->variables = HS_NEW(self->arena, hs_variable, table->column_count);
    self->sources = HS_NEW(self->arena, source, table->column_count);
    if (self->list->variables == NULL || self->sources == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < table->column_count; i++) {
        HS_TRY(is_setting(self, i) ? read_heading(self, spec, i, error) : HS_OK);
    }
    return self->list->variable_count > 0
               ? HS_OK
               : HS_REFUSE(error, "%s: the first row must give a setting's path over each column",
                           table->path);
}

static hs_status check_row(const reader *self, hs_error *error) {
    const hs_table *table = &self->table;
    for (size_t i = 0; i < table->column_count; i++) {
        if (table->headings[i][0] == '\0' && hs_table_cell(table, i)[0] != '\0') {
            return HS_REFUSE(error, "%s:%zu: column %zu has a value but no heading", table->path,
                             table->row.line, i + 1);
        }
    }
    return self->list->count < HS_MOST_CASES
               ? HS_OK
               : HS_REFUSE(error, "%s: the limit is %d cases", table->path, HS_MOST_CASES);
}

/* The number is written afresh, so that a decimal comma or the heading's unit gives the same bits as --set.
 */
static hs_status read_number(const reader *self, size_t index, const char *cell, double *value,
                             hs_error *error) {
    hs_number number;
    const hs_number_outcome outcome = hs_number_parse(cell, self->table.decimal, &number);
    if (outcome == HS_AMBIGUOUS_NUMBER) {
        return HS_REFUSE(
            error,
            "%s:%zu: \"%s\" could be read two ways; write it without a mark between thousands, or "
            "with other than three decimals",
            self->table.path, self->table.row.line, cell);
    }
    char plain[256];
    hs_text text = hs_text_in(plain, sizeof plain);
    if (outcome == HS_A_NUMBER) {
        const char *unit = number.unit[0] != '\0' ? number.unit : self->sources[index].unit;
        hs_text_add(&text, "%.17g%s%s", number.value, unit[0] != '\0' ? " " : "", unit);
    }
    hs_error ignored;
    if (hs_quantity_parse(self->list->variables[index].parameter->quantity, plain, value, &ignored) !=
        HS_OK) {
        *value = NAN;
    }
    return HS_OK;
}

static hs_status read_case(const reader *self, hs_listed_case *listed, hs_error *error) {
    const hs_table *table = &self->table;
    const hs_case_list *list = self->list;
    *listed = (hs_listed_case){
        (int)table->row.line,
        hs_arena_text(self->arena, list->labelled ? hs_table_cell(table, self->label_column) : ""),
        HS_NEW(self->arena, hs_value, list->variable_count)};
    if (listed->label == NULL || listed->values == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < list->variable_count; i++) {
        const char *cell = hs_table_cell(table, self->sources[i].column);
        hs_value *value = &listed->values[i];
        value->number = NAN;
        HS_TRY(hs_variable_is_numeric(&list->variables[i]) ? read_number(self, i, cell, &value->number, error)
                                                           : HS_OK);
        if (isnan(value->number) && cell[0] != '\0') {
            value->text = hs_arena_text(self->arena, cell);
            HS_TRY(value->text != NULL ? HS_OK : HS_OUT_OF_MEMORY(error));
        }
    }
    return HS_OK;
}

static hs_status read_cases(reader *self, hs_error *error) {
    hs_case_list *list = self->list;
    HS_TRY(hs_table_next(&self->table, error));
    for (; self->table.has_row; list->count++) {
        HS_TRY(check_row(self, error));
        HS_TRY(hs_table_next(&self->table, error));
    }
    list->cases = HS_NEW(self->arena, hs_listed_case, list->count);
    HS_TRY(list->cases != NULL ? hs_table_rewind(&self->table, error) : HS_OUT_OF_MEMORY(error));
    for (size_t i = 0; i < list->count; i++) {
        HS_TRY(hs_table_next(&self->table, error));
        HS_TRY(read_case(self, &list->cases[i], error));
    }
    return HS_OK;
}

hs_status hs_case_list_read(const char *path, const hs_spec *spec, hs_arena *arena, hs_case_list *list,
                            hs_notes *warnings, hs_error *error) {
    reader self = {.arena = arena, .list = list};
    *list = (hs_case_list){0};
    HS_TRY(hs_table_open(&self.table, path, NULL, warnings, error));
    hs_status status = read_headings(&self, spec, error);
    status = status == HS_OK ? read_cases(&self, error) : status;
    hs_table_close(&self.table);
    return status;
}
