/* A progress bar with the time remaining. It appears only on a terminal, and only once the work proves long.
 */
#ifndef HS_PRESENT_TERMINAL_PROGRESS_H
#define HS_PRESENT_TERMINAL_PROGRESS_H

#include "present/terminal/terminal.h"

typedef struct {
    const hs_terminal *terminal;
    const char *label;
    double started_s;
    double next_draw_s;
    double first_share; /* already done at the first update, as when work is resumed */
    bool drawn;
} hs_progress;

hs_progress hs_progress_begin(const hs_terminal *terminal, const char *label);

/* `share` runs from 0 to 1. A call that draws nothing costs one look at the clock. One thread at a time. */
void hs_progress_update(hs_progress *progress, double share);

/* Erases the bar, to print something else or because the work is over. */
void hs_progress_clear(hs_progress *progress);

#endif
