#include "present/terminal/grid.h"

#include <assert.h>
#include <string.h>

#include "base/text.h"

enum { GAP = 2, LONGEST_CELL = 2048 };

typedef struct hs_grid_cell {
    struct hs_grid_cell *next;
    hs_style style;
    const char *text;
} grid_cell;

static size_t next_column(const hs_grid *grid) {
    const size_t columns = strlen(grid->align);
    assert(columns > 0 && columns <= HS_GRID_MOST_COLUMNS);
    return grid->cell_count % columns;
}

void hs_grid_cell(hs_grid *grid, hs_style style, const char *format, ...) {
    char buffer[LONGEST_CELL];
    hs_text text = hs_text_in(buffer, sizeof buffer);
    va_list arguments;
    va_start(arguments, format);
    hs_text_add_list(&text, format, arguments);
    va_end(arguments);

    grid_cell *cell = HS_NEW(&grid->arena, grid_cell, 1);
    const char *copy = hs_arena_text(&grid->arena, buffer);
    if (cell == NULL || copy == NULL) {
        return;
    }
    *cell = (grid_cell){.style = style, .text = copy};
    *(grid->last == NULL ? &grid->first : &grid->last->next) = cell;
    grid->last = cell;

    size_t *widest = &grid->widths[next_column(grid)];
    const size_t width = hs_terminal_width(copy);
    *widest = width > *widest ? width : *widest;
    grid->cell_count++;
}

void hs_grid_row(hs_grid *grid, hs_style style, const char *const *cells) {
    for (size_t column = next_column(grid); grid->align[column] != '\0'; column++) {
        hs_grid_cell(grid, style, "%s", *cells == NULL ? "" : *cells++);
    }
}

/* Padding is put in front of a cell that has text, so that no line ends in spaces. Returns the next row. */
static const grid_cell *print_row(const hs_grid *grid, const grid_cell *cell, const hs_terminal *terminal) {
    size_t cursor = 0;
    size_t edge = GAP;
    for (size_t column = 0; cell != NULL && grid->align[column] != '\0'; column++, cell = cell->next) {
        const size_t width = hs_terminal_width(cell->text);
        const bool right = grid->align[column] == 'r';
        const size_t start = right ? edge + grid->widths[column] - width : edge;
        edge += grid->widths[column] + GAP;
        if (width == 0) {
            continue;
        }
        hs_terminal_put(terminal, HS_NORMAL, "%*s", (int)(start - cursor), "");
        if (!right && grid->align[column + 1] == '\0') {
            hs_terminal_wrap(terminal, cell->style, start, cell->text);
            return cell->next;
        }
        hs_terminal_put(terminal, cell->style, "%s", cell->text);
        cursor = start + width;
    }
    hs_terminal_break(terminal);
    return cell;
}

void hs_grid_flush(hs_grid *grid, const hs_terminal *terminal) {
    for (const grid_cell *cell = grid->first; cell != NULL;) {
        cell = print_row(grid, cell, terminal);
    }
    hs_arena_free(&grid->arena);
    *grid = (hs_grid){.align = grid->align};
}
