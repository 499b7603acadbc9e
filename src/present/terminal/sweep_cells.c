#include "present/terminal/sweep_cells.h"

#include <string.h>

#include "present/terminal/record_table.h"

enum { MOST_SHOWN = HS_GRID_MOST_COLUMNS - 3 };

/* A heading takes two lines: whose the value is, and what it is. */
typedef struct {
    hs_shown owner;
    hs_shown words;
} heading;

static heading heading_of(const hs_case_column *column) {
    static const char *const units[] = {"_L_kWh", "_kWh", "_C", "_K", "_s"};
    const char *member = column->member != NULL ? column->member : "";
    const bool is_size = column->part != NULL && strcmp(column->part, "sizes") == 0;
    member += is_size && strncmp(member, "loops.", strlen("loops.")) == 0 ? strlen("loops.") : 0;
    heading made = {0};
    hs_text owner = hs_text_in(made.owner.text, sizeof made.owner.text);
    hs_text words = hs_text_in(made.words.text, sizeof made.words.text);
    hs_text_add(&owner, "%s", column->member == NULL && column->part != NULL ? column->part : member);
    size_t length = strlen(column->key);
    for (size_t i = 0; i < HS_COUNT_OF(units) && column->key[length] == '\0'; i++) {
        const size_t unit = strlen(units[i]);
        length -= length > unit && strcmp(column->key + length - unit, units[i]) == 0 ? unit : 0;
    }
    hs_text_add(&words, "%.*s", (int)length, column->key);
    for (char *mark = made.words.text; !hs_column_is_input(column) && (mark = strchr(mark, '_')) != NULL;) {
        *mark = ' ';
    }
    return made;
}

hs_shown hs_column_words(const hs_case_column *column) {
    const heading parts = heading_of(column);
    hs_shown joined;
    hs_text text = hs_text_in(joined.text, sizeof joined.text);
    hs_text_add(&text, "%s%s%s", parts.owner.text, parts.owner.text[0] != '\0' ? " " : "", parts.words.text);
    return joined;
}

void hs_grid_value(hs_grid *grid, const hs_terminal *terminal, const hs_case_column *column,
                   const json_t *value) {
    const double number = json_number_value(value) * column->unit_size;
    if (!json_is_number(value)) {
        hs_grid_cell(grid, HS_NORMAL, "%s", json_is_string(value) ? json_string_value(value) : "-");
    } else if (column->type == HS_CELL_WHOLE || (column->quantity == HS_PLAIN && number >= 1000)) {
        hs_grid_cell(grid, HS_NORMAL, "%s", hs_show_count(number).text);
    } else if (column->quantity == HS_DURATION && column->unit_size > 1) {
        hs_grid_cell(grid, HS_NORMAL, "%s %s", hs_show_count(json_number_value(value)).text, column->unit);
    } else if (column->quantity == HS_FRACTION && !hs_column_is_input(column)) {
        hs_grid_cell(grid, HS_NORMAL, "%.1f %%", round(1000 * number) / 10 + 0.0); /* never "-0.0" */
    } else {
        const bool is_noise = !hs_column_is_input(column) && fabs(number) < 1e-6;
        hs_grid_cell(grid, HS_NORMAL, "%s",
                     hs_show(column->quantity, is_noise ? 0 : number, terminal->units).text);
    }
}

static const json_t *value_in(const json_t *item, const hs_case_column *column) {
    return json_object_get(json_object_get(item, hs_column_is_input(column) ? "inputs" : "results"),
                           column->name);
}

static bool has_a_value(const json_t *cases, const hs_case_column *column) {
    bool found = false;
    for (size_t i = 0; i < json_array_size(cases) && !found; i++) {
        found = json_number_value(value_in(json_array_get(cases, i), column)) != 0;
    }
    return found || strcmp(column->key, "value") == 0;
}

typedef struct {
    size_t count;
    const hs_case_column *columns[MOST_SHOWN];
    char align[HS_GRID_MOST_COLUMNS + 1];
    bool has_owners;
} layout;

static layout choose_columns(const hs_case_table *table, const json_t *cases) {
    layout chosen = {.align = "rl"};
    for (const hs_case_column *each = table->columns; each < table->columns + table->column_count; each++) {
        if (chosen.count < MOST_SHOWN &&
            (each->role < HS_ROLE_DRAW || (each->role == HS_ROLE_HEADLINE && has_a_value(cases, each)))) {
            chosen.align[2 + chosen.count] = hs_column_is_text(each) ? 'l' : 'r';
            chosen.has_owners = chosen.has_owners || each->part != NULL;
            chosen.columns[chosen.count++] = each;
        }
    }
    chosen.align[2 + chosen.count] = 'r';
    return chosen;
}

static void add_headings(hs_grid *grid, const layout *chosen, bool second_line) {
    hs_grid_cell(grid, HS_FAINT, "%s", second_line ? "case" : "");
    hs_grid_cell(grid, HS_FAINT, "%s", second_line ? "verdict" : "");
    for (size_t i = 0; i < chosen->count; i++) {
        const heading parts = heading_of(chosen->columns[i]);
        hs_grid_cell(grid, HS_FAINT, "%s", second_line ? parts.words.text : parts.owner.text);
    }
    hs_grid_cell(grid, HS_FAINT, "%s", "");
}

static void add_case(hs_grid *grid, const hs_terminal *terminal, const layout *chosen, const json_t *item) {
    const char *verdict = json_string_value(json_object_get(item, "verdict"));
    const hs_style otherwise = strcmp(verdict, "fail") == 0 ? HS_BAD : HS_CAUTION;
    hs_grid_cell(grid, HS_FAINT, "%.0f", json_number_value(json_object_get(item, "case")));
    hs_grid_cell(grid, strcmp(verdict, "pass") == 0 ? HS_GOOD : otherwise, "%s", verdict);
    for (size_t i = 0; i < chosen->count; i++) {
        hs_grid_value(grid, terminal, chosen->columns[i], value_in(item, chosen->columns[i]));
    }
    const double alike = json_number_value(json_object_get(item, "alike"));
    hs_grid_cell(grid, HS_FAINT, alike > 0 ? "+%s alike" : "%.0s", hs_show_count(alike).text);
}

void hs_print_cases(const hs_terminal *terminal, const hs_case_table *table, const json_t *cases,
                    size_t most) {
    const layout chosen = choose_columns(table, cases);
    hs_grid grid = {.align = chosen.align};
    if (chosen.has_owners) {
        add_headings(&grid, &chosen, false);
    }
    add_headings(&grid, &chosen, true);
    for (size_t i = 0; i < hs_min_size(json_array_size(cases), most); i++) {
        add_case(&grid, terminal, &chosen, json_array_get(cases, i));
    }
    hs_grid_flush(&grid, terminal);
}
