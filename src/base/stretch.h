/* A value through one step, taken as a straight line. */
#ifndef HS_BASE_STRETCH_H
#define HS_BASE_STRETCH_H

#include "base/numeric.h"
#include "base/time.h"

typedef struct {
    hs_time from;
    hs_time to;
    double before;
    double after;
} hs_stretch;

static inline double hs_stretch_at(const hs_stretch *stretch, hs_time time) {
    return hs_between(stretch->before, stretch->after,
                      (double)(time - stretch->from) / (double)(stretch->to - stretch->from));
}

/* When the stretch passes `level`, or its start if it is past it already. */
static inline hs_time hs_stretch_crossing(const hs_stretch *stretch, double level) {
    const double share = (level - stretch->before) / (stretch->after - stretch->before);
    return stretch->from +
           (share > 0 && share <= 1 ? llround(share * (double)(stretch->to - stretch->from)) : 0);
}

#endif
