/* A table for the terminal, with its columns aligned. */
#ifndef HS_PRESENT_TERMINAL_GRID_H
#define HS_PRESENT_TERMINAL_GRID_H

#include "base/arena.h"
#include "present/terminal/terminal.h"

enum { HS_GRID_MOST_COLUMNS = 32 };

/* Start with `hs_grid grid = {.align = "lrl"}`: a letter for each column, left or right. A last column that
   is aligned left wraps to fit the terminal. */
typedef struct {
    const char *align;
    hs_arena arena;
    struct hs_grid_cell *first;
    struct hs_grid_cell *last;
    size_t cell_count;
    size_t widths[HS_GRID_MOST_COLUMNS];
} hs_grid;

/* Fills the next cell, going on to a new row after the last column. */
HS_PRINTF(3) void hs_grid_cell(hs_grid *grid, hs_style style, const char *format, ...);

/* Fills the next cells from a list that ends in NULL, and leaves the rest of the row empty. */
void hs_grid_row(hs_grid *grid, hs_style style, const char *const *cells);

#define HS_GRID_HEADINGS(grid, ...) hs_grid_row(grid, HS_FAINT, (const char *const[]){__VA_ARGS__, NULL})
#define HS_GRID_ROW(grid, ...) hs_grid_row(grid, HS_NORMAL, (const char *const[]){__VA_ARGS__, NULL})

/* Prints the rows, indented by two columns, and frees them. */
void hs_grid_flush(hs_grid *grid, const hs_terminal *terminal);

#endif
