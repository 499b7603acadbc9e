/* A run's events as a few lines, in which alike events are merged. */
#ifndef HS_PRESENT_FIGURES_TIMELINE_H
#define HS_PRESENT_FIGURES_TIMELINE_H

#include "analysis/summary.h"
#include "present/figures/sheet.h"

enum { HS_MOST_TIMELINE_LINES = 30 };

/* Events are alike if they have the same words, and targets that differ only in their indices. */
typedef struct {
    const hs_summary_event *first;
    const hs_summary_event *last;
    size_t count;
} hs_timeline_line;

typedef struct {
    hs_timeline_line lines[HS_MOST_TIMELINE_LINES];
    size_t count;
    size_t events_left_out;
} hs_timeline;

/* Merges alike events that follow within a minute, or within as long as it takes to fit. If that is not
   enough, routine events are left out before alarms. The timeline points into `events`. */
hs_timeline hs_timeline_of(const hs_summary_event *events, size_t count);

/* Adds "gpu[01-16]", "loops.warm.chiller[0-4]", or "pods.main[3].rack[1] and others" where no one target
 * names them. A `name` may be empty, but not NULL. */
void hs_timeline_add_targets(const hs_timeline_line *line, hs_text *text);

/* A section for the facts' `events`. Its table has a `timeline`, with the time and number of each row. */
hs_describer hs_describe_timeline;

#endif
