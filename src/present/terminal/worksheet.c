#include "present/terminal/worksheet.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "present/figures/pattern.h"
#include "present/terminal/grid.h"

enum { LONGEST_FORMULA = 512 };

hs_worksheet_value *hs_worksheet_given(hs_worksheet *sheet, const char *name, hs_quantity kind, double value,
                                       const char *remark) {
    assert(sheet->count < HS_WORKSHEET_MOST_VALUES);
    hs_worksheet_value *added = &sheet->values[sheet->count++];
    *added = (hs_worksheet_value){.kind = kind, .value = value, .remark = remark};
    (void)snprintf(added->name, sizeof added->name, "%s", name);
    return added;
}

hs_worksheet_value *hs_worksheet_step(hs_worksheet *sheet, const char *name, hs_quantity kind, double value,
                                      const char *formula) {
    hs_worksheet_value *added = hs_worksheet_given(sheet, name, kind, value, NULL);
    added->formula = formula;
    return added;
}

hs_status hs_worksheet_check(const hs_worksheet *sheet, hs_error *error) {
    for (size_t i = 0; i < sheet->count; i++) {
        const hs_worksheet_value *each = &sheet->values[i];
        if (!(fabs(each->value) < (each->is_count ? 1e15 : 1e30))) {
            return HS_REFUSE(error, "%s is too large to work with; check the figures and their units",
                             each->name);
        }
    }
    return HS_OK;
}

/* A dimensionless value keeps a fifth figure, which in a PUE is worth megawatt-hours. */
static hs_shown show(const hs_worksheet_value *value, hs_unit_system units) {
    hs_shown shown = hs_show(value->kind, value->value, units);
    if (value->kind == HS_PLAIN) {
        (void)snprintf(shown.text, sizeof shown.text, "%.*g", fabs(value->value) < 1e5 ? 5 : 9, value->value);
    }
    return shown;
}

static const hs_worksheet_value *find(const hs_worksheet *sheet, const char *word, size_t length) {
    for (size_t i = 0; i < sheet->count; i++) {
        const char *name = sheet->values[i].name;
        if (strncmp(name, word, length) == 0 && name[length] == '\0') {
            return &sheet->values[i];
        }
    }
    return NULL;
}

/* As in 1 / (90 kW/K), (150 L/min)^2 and 10 K + (-5 C). */
static bool needs_brackets(const hs_text *before, const char *number, char after) {
    const bool divisor = before->length >= 2 && before->data[before->length - 2] == '/';
    return number[0] == '-' || after == '^' || (divisor && strchr(number, '/') != NULL);
}

static void add_with_numbers(hs_text *text, const hs_worksheet *sheet, const char *formula,
                             hs_unit_system units) {
    while (*formula != '\0') {
        const size_t word = strspn(formula, "abcdefghijklmnopqrstuvwxyz_");
        const size_t length = word == 0 ? 1 : word;
        const hs_worksheet_value *value = find(sheet, formula, length);
        if (value == NULL) {
            hs_text_add(text, "%.*s", (int)length, formula);
        } else {
            const hs_shown shown = show(value, units);
            hs_text_add(text, needs_brackets(text, shown.text, formula[length]) ? "(%s)" : "%s", shown.text);
        }
        formula += length;
    }
}

static void add_step(hs_grid *grid, const hs_worksheet *sheet, const hs_worksheet_value *step,
                     hs_unit_system units) {
    char buffer[LONGEST_FORMULA];
    hs_text numbers = hs_text_in(buffer, sizeof buffer);
    add_with_numbers(&numbers, sheet, step->formula, units);
    const hs_shown result = show(step, units);
    HS_GRID_ROW(grid, step->name, "=", step->formula);
    if (strcmp(numbers.data, result.text) != 0 && strcmp(numbers.data, step->formula) != 0) {
        hs_text_add(&numbers, " = %s", result.text);
        HS_GRID_ROW(grid, "", "=", numbers.data);
    } else {
        HS_GRID_ROW(grid, "", "=", result.text);
    }
}

void hs_worksheet_print(const hs_worksheet *sheet, const hs_terminal *terminal) {
    hs_grid given = {.align = "lll"};
    hs_grid working = {.align = "lll"};
    for (size_t i = 0; i < sheet->count; i++) {
        const hs_worksheet_value *each = &sheet->values[i];
        if (each->formula != NULL) {
            add_step(&working, sheet, each, terminal->units);
            continue;
        }
        hs_grid_cell(&given, HS_NORMAL, "%s", each->name);
        hs_grid_cell(&given, HS_NORMAL, "%s", show(each, terminal->units).text);
        hs_grid_cell(&given, HS_FAINT, "%s", each->remark == NULL ? "" : each->remark);
    }
    hs_terminal_line(terminal, HS_STRONG, "Given");
    hs_grid_flush(&given, terminal);
    hs_terminal_heading(terminal, "Working");
    hs_grid_flush(&working, terminal);
}

json_t *hs_worksheet_json(const hs_worksheet *sheet) {
    json_t *object = json_object();
    for (size_t i = 0; i < sheet->count; i++) {
        const hs_worksheet_value *each = &sheet->values[i];
        char key[64];
        (void)snprintf(key, sizeof key, "%s%s", each->name, hs_usual_key_unit(each->kind).ending);
        if (each->is_count) {
            hs_json_set_count(object, key, (size_t)each->value);
        } else {
            hs_json_set_number(object, key, each->value / hs_usual_key_unit(each->kind).size);
        }
    }
    return object;
}
