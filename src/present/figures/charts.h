/* Charts of signals against time: which there are, and their words. web/charts.js finds the values and draws.
 */
#ifndef HS_PRESENT_FIGURES_CHARTS_H
#define HS_PRESENT_FIGURES_CHARTS_H

#include "present/figures/sheet.h"
#include "schema/signal.h"

enum {
    HS_FOR_EACH = 1 << 0, /* a chart for each loop, pod or job, in place of a line for each */
    HS_FROM_ZERO = 1 << 1,
    HS_STEPPED = 1 << 2,   /* whole numbers */
    HS_IF_ACTIVE = 1 << 3, /* without the lines that are always zero */
    HS_IF_DRAWN = 1 << 4,  /* a charge, if it ever falls by a tenth */
    HS_SPREAD = 1 << 5,    /* pods of one kind give their highest and their lowest */
    HS_COMPARED = 1 << 6,  /* the lab also draws the run before */
};

/* Texts are patterns, and a line or limit is left out unless it has all its values. Their item is the loop,
   pod or job, which has `several` if there are others, and otherwise the plant. */
typedef struct {
    const char *title;
    unsigned flags;
    struct {
        const char *label;
        hs_signal_id signal;
        bool lowest; /* of the pods of a kind, rather than the highest */
    } lines[4];
    struct {
        const char *label;
        const char *key;
    } limits[3];
} hs_chart;

#define HS_CHART(title, flag_set, ...)                                                                       \
    { title, flag_set, .lines = __VA_ARGS__ }
#define HS_CHARTS(name, ...) static const hs_chart name[] = {__VA_ARGS__, {0}}
#define HS_LINE(label, name)                                                                                 \
    { label, .signal = HS_SIGNAL_##name }
#define HS_LOWEST_LINE(label, name)                                                                          \
    { label, HS_SIGNAL_##name, true }
#define HS_DIE_LIMITS                                                                                        \
    .limits = {{"required", "require.gpu_limit_C"}, {"throttle", "throttle_C"}, {"shutdown", "shutdown_C"}}

/* Adds to the `charts` of a drawing, for the `plant` and `jobs` of the facts. */
void hs_sheet_charts(hs_sheet *sheet, json_t *drawing, const json_t *facts, const hs_chart *charts);

#endif
