#include "present/terminal/layout.h"

#include <string.h>

#include "present/terminal/grid.h"

static hs_style style_of(const json_t *cell) {
    static const char *const tones[] = {[HS_STRONG] = "strong",
                                        [HS_FAINT] = "faint",
                                        [HS_GOOD] = "good",
                                        [HS_CAUTION] = "unsure",
                                        [HS_BAD] = "bad"};
    hs_style style = HS_BAD;
    while (style > HS_NORMAL && !hs_fact_is(cell, "tone", tones[style])) {
        style--;
    }
    return style;
}

/* A row that wraps is one cell, whose further lines are indented as far as its first. */
static void print_line(const hs_terminal *terminal, json_t *row, size_t indent) {
    if (indent > 0 || hs_fact_holds(row, "0.wrap")) {
        const char *text = hs_fact_text(row, "0.text");
        const size_t spaces = strspn(text, " ");
        hs_terminal_put(terminal, HS_NORMAL, "%*s", (int)(indent + spaces), "");
        hs_terminal_wrap(terminal, style_of(hs_fact(row, "0")), indent + spaces, text + spaces);
        return;
    }
    HS_EACH_FACT (cell, row) {
        hs_terminal_put(terminal, style_of(cell), "%s", hs_fact_text(cell, "text"));
    }
    hs_terminal_break(terminal);
}

static void print_table(const hs_terminal *terminal, json_t *rows) {
    char align[HS_GRID_MOST_COLUMNS + 1] = "";
    for (size_t i = 0; i < json_array_size(hs_fact(rows, "0")) && i < HS_GRID_MOST_COLUMNS; i++) {
        align[i] = hs_fact_holds(json_array_get(hs_fact(rows, "0"), i), "left") ? 'l' : 'r';
    }
    hs_grid grid = {.align = align};
    HS_EACH_FACT (row, rows) {
        for (size_t i = 0; align[i] != '\0'; i++) {
            const json_t *cell = json_array_get(row, i);
            hs_grid_cell(&grid, style_of(cell), "%s", hs_fact_text(cell, "text"));
        }
    }
    hs_grid_flush(&grid, terminal);
}

static bool is_a(const json_t *block, const char *kind) {
    return hs_fact_is(block, "kind", kind);
}

void hs_print_sheet(const hs_terminal *terminal, hs_describer *describe, const char *title, json_t *summary) {
    json_auto_t *result = json_pack("{so sO}", "title", hs_json_text(title), "summary", summary);
    json_auto_t *blocks = hs_sheet_make(describe, result, (hs_medium){.units = terminal->units});
    HS_EACH_FACT (block, blocks) {
        if (is_a(block, HS_GAP) || is_a(block, HS_HEADING) || (is_a(block, HS_SECTION) && block_index > 0)) {
            hs_terminal_break(terminal);
        }
        if (is_a(block, HS_SECTION) || is_a(block, HS_HEADING)) {
            hs_terminal_line(terminal, HS_STRONG, "%s", hs_fact_text(block, "rows.0.0.text"));
        } else if (is_a(block, HS_TABLE) || is_a(block, HS_LIST)) {
            print_table(terminal, hs_fact(block, "rows"));
        } else if (is_a(block, HS_TITLE) || is_a(block, HS_SENTENCE) || is_a(block, HS_BANNER)) {
            HS_EACH_FACT (row, hs_fact(block, "rows")) {
                print_line(terminal, row, row_index > 0 ? 2 : 0);
            }
        }
    }
}
