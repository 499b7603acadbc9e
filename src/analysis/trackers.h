/* Small instruments that follow a value from step to step, taking it as straight within each. */
#ifndef HS_ANALYSIS_TRACKERS_H
#define HS_ANALYSIS_TRACKERS_H

#include <stdbool.h>
#include <stddef.h>

#include "base/stretch.h"
#include "schema/event_kind.h"

#define HS_ROUNDING_K 1e-6

/* Notes when a value first passes its limit. One that is held exactly there has not, and a NaN limit is never
 * passed. */
static inline void hs_note_crossing(hs_time *first, const hs_stretch *stretch, double limit) {
    if (stretch->after > limit + HS_ROUNDING_K && *first == HS_NEVER) {
        *first = hs_stretch_crossing(stretch, limit);
    }
}

typedef struct {
    double peak;
    bool over;
    hs_time first_over;
    hs_time changed_at;
    double over_s;
} hs_limit_tracker;

hs_limit_tracker hs_limit_tracker_at(double value);

/* Reports a crossing either way, whose time is then `changed_at`. A NaN limit is never crossed. */
hs_event_kinds hs_limit_tracker_take(hs_limit_tracker *tracker, const hs_stretch *stretch, double limit);

/* A rise that lasts just one window is missed by up to half a sample's share of it. */
enum { HS_COARSE_LOOKBACK = 8, HS_FINE_LOOKBACK = 40 };

/* The largest rise and fall over a sliding window. */
typedef struct {
    hs_time spacing;
    hs_time count; /* of samples in a window */
    hs_time taken; /* and in all */
    double samples[HS_FINE_LOOKBACK];
    double rise;
    double fall;
    double allowed_rise; /* NaN for any */
    hs_time first_over;
} hs_lookback;

hs_lookback hs_lookback_at(double value, double window_s, int samples, double allowed_rate);
void hs_lookback_take(hs_lookback *lookback, const hs_stretch *stretch);

/* Means over two windows: one ends where a run's last tenth begins, the other where the run ends. */
typedef struct {
    double early;
    double late;
    double latest;
} hs_drift;

void hs_drift_take(hs_drift *trend, const hs_stretch *stretch, hs_time duration, hs_time window);
bool hs_drift_climbs(const hs_drift *trend);

#endif
