/* A sizing, for people. */
#ifndef HS_PRESENT_TERMINAL_SIZE_SUMMARY_H
#define HS_PRESENT_TERMINAL_SIZE_SUMMARY_H

#include "present/terminal/terminal.h"
#include "study/size/sizing.h"

/* `title` may be NULL. */
void hs_print_sizing(const hs_terminal *terminal, const char *title, const hs_sizing *sizing);

#endif
