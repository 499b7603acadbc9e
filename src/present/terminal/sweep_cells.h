/* The columns of a sweep as cells of a table for the terminal. */
#ifndef HS_PRESENT_TERMINAL_SWEEP_CELLS_H
#define HS_PRESENT_TERMINAL_SWEEP_CELLS_H

#include "io/result/case_table.h"
#include "present/terminal/grid.h"

/* "cold supply peak" for loops.cold.supply_peak_C. An input keeps its path. */
hs_shown hs_column_words(const hs_case_column *column);

/* `value` is a number in the column's unit, a text, or neither. */
void hs_grid_value(hs_grid *grid, const hs_terminal *terminal, const hs_case_column *column,
                   const json_t *value);

/* Prints a list of objects with `case`, `inputs`, `verdict`, `results` and perhaps `alike`. Results that no
   case has are left out. */
void hs_print_cases(const hs_terminal *terminal, const hs_case_table *table, const json_t *cases,
                    size_t most);

#endif
