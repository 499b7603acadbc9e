/* A design review, for people. */
#ifndef HS_PRESENT_TERMINAL_DESIGN_REVIEW_H
#define HS_PRESENT_TERMINAL_DESIGN_REVIEW_H

#include "present/terminal/terminal.h"
#include "study/check.h"

/* Warnings are left to the caller. */
void hs_print_design_review(const hs_terminal *terminal, const hs_check_result *check,
                            hs_assumption_scope scope);

#endif
