/* A sheet in the terminal. */
#ifndef HS_PRESENT_TERMINAL_LAYOUT_H
#define HS_PRESENT_TERMINAL_LAYOUT_H

#include "present/figures/sheet.h"
#include "present/terminal/terminal.h"

/* `summary` holds the facts that `describe` needs. `title` may be NULL. */
void hs_print_sheet(const hs_terminal *terminal, hs_describer *describe, const char *title, json_t *summary);

#endif
