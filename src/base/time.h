/* Simulation time: whole microseconds, so that steps land exactly on events. */
#ifndef HS_BASE_TIME_H
#define HS_BASE_TIME_H

#include <math.h>
#include <stdint.h>

typedef int64_t hs_time;

#define HS_SECOND INT64_C(1000000)
/* Later than any run, yet small enough to add to or subtract from another time. */
#define HS_NEVER (INT64_MAX / 4)

static inline hs_time hs_time_from(double seconds) {
    return seconds < (double)HS_NEVER / 1e6 ? llround(seconds * 1e6) : HS_NEVER;
}

static inline double hs_seconds(hs_time time) {
    return (double)time / 1e6;
}

/* NaN for a thing that never happened. */
static inline double hs_seconds_or_nan(hs_time time) {
    return time >= HS_NEVER ? NAN : hs_seconds(time);
}

static inline hs_time hs_earlier(hs_time a, hs_time b) {
    return a < b ? a : b;
}

static inline hs_time hs_later(hs_time a, hs_time b) {
    return a > b ? a : b;
}

/* The sooner of `soonest` and `candidate`, ignoring a candidate that is not after `now`. */
static inline hs_time hs_sooner_after(hs_time now, hs_time soonest, hs_time candidate) {
    return candidate > now && candidate < soonest ? candidate : soonest;
}

/* The first multiple of `period` after `now`. */
static inline hs_time hs_next_multiple(hs_time now, hs_time period) {
    return (now / period + 1) * period;
}

#endif
