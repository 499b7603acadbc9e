/* Charts of signals against time: which there are, and their words. The page finds the values and draws. */
#ifndef HS_PRESENT_FIGURES_CHARTS_H
#define HS_PRESENT_FIGURES_CHARTS_H

#include "present/figures/sheet.h"
#include "schema/signal.h"

enum { HS_FROM_ZERO = 1 << 0, HS_COMPARED = 1 << 1 /* with the run before */ };

/* Texts are patterns, and a line or limit is left out unless it has all its values. Their item is each loop
   or pod in turn, which has `several` if there are others. */
typedef struct {
    const char *title;
    unsigned flags;
    struct {
        const char *label;
        hs_signal_id signal;
    } lines[2];
    struct {
        const char *label;
        const char *key;
    } limits[3];
} hs_chart;

#define HS_CHART(name, flag_set, ...)                                                                        \
    { name, flag_set, .lines = __VA_ARGS__ }
#define HS_CHARTS(name, ...) static const hs_chart name[] = {__VA_ARGS__, {0}}
#define HS_LINE(label, name)                                                                                 \
    { label, HS_SIGNAL_##name }

/* Gives a drawing its `charts`, for the `plant` of the facts. */
void hs_sheet_charts(const hs_sheet *sheet, json_t *drawing, const json_t *facts, const hs_chart *charts);

#endif
