/* What the watchers of a committed step share. */
#ifndef HS_ANALYSIS_MONITOR_H
#define HS_ANALYSIS_MONITOR_H

#include "engine/engine.h"

static inline hs_stretch hs_watch_stretch(const hs_engine *engine, double before, double after) {
    return (hs_stretch){engine->work.site->began, hs_now(engine), before, after};
}

static inline void hs_watch_trend(const hs_engine *engine, hs_trend *trend, double before, double after) {
    const hs_stretch stretch = hs_watch_stretch(engine, before, after);
    hs_trend_take(trend, &stretch, engine->model->duration, engine->state.site->watch.trend_window);
}

#endif
