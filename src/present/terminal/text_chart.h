/* A line chart drawn in characters. */
#ifndef HS_PRESENT_TERMINAL_TEXT_CHART_H
#define HS_PRESENT_TERMINAL_TEXT_CHART_H

#include "present/terminal/terminal.h"

typedef struct {
    const double *values; /* evenly spaced, from time zero to the chart's end */
    const char *mark;     /* one character */
    hs_style style;
    const char *label;
} hs_text_curve;

typedef struct {
    double value;
    const char *label;
} hs_text_level;

/* Later curves are drawn over earlier ones. What lies outside `low` to `high` is left out. */
typedef struct {
    hs_quantity quantity;
    double low;
    double high;
    double end_s;
    size_t point_count;
    size_t curve_count;
    const hs_text_curve *curves;
    size_t level_count;
    const hs_text_level *levels;
} hs_text_chart;

void hs_text_chart_print(const hs_text_chart *chart, const hs_terminal *terminal);

#endif
