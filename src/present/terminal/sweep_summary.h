/* A sweep, for people. */
#ifndef HS_PRESENT_TERMINAL_SWEEP_SUMMARY_H
#define HS_PRESENT_TERMINAL_SWEEP_SUMMARY_H

#include "present/terminal/terminal.h"
#include "study/sweep/result.h"

/* `title` may be NULL or empty. */
hs_status hs_print_sweep(const hs_terminal *terminal, const char *title, const hs_sweep_result *result,
                         hs_error *error);

#endif
