/* What a run came to, for people. */
#ifndef HS_PRESENT_TERMINAL_RUN_SUMMARY_H
#define HS_PRESENT_TERMINAL_RUN_SUMMARY_H

#include "analysis/summary.h"
#include "present/terminal/terminal.h"

/* `title` may be NULL. Warnings are left to the caller. */
void hs_print_run_summary(const hs_terminal *terminal, const char *title, const hs_summary *summary);

#endif
