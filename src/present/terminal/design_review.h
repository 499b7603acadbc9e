/* A design review, for people. */
#ifndef HS_PRESENT_TERMINAL_DESIGN_REVIEW_H
#define HS_PRESENT_TERMINAL_DESIGN_REVIEW_H

#include "model/assumptions.h"
#include "present/terminal/terminal.h"
#include "study/design_review.h"

/* Warnings are left to the caller. */
void hs_print_design_review(const hs_terminal *terminal, const hs_design_review *review,
                            hs_assumption_scope scope);

#endif
