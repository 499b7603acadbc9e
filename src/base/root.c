#include "base/root.h"

#include <float.h>
#include <math.h>

#include "base/numeric.h"

enum { MOST_ITERATIONS = 200 };

typedef struct {
    double x;
    double y;
} point;

/* False position with the Anderson-Björck correction, and a bisection now and then against slow progress. */
static double narrow(hs_function *rising, void *context, point kept, point newest, double tolerance) {
    for (int i = 1; i <= MOST_ITERATIONS && fabs(newest.y) > tolerance; i++) {
        if (fabs(newest.x - kept.x) <= 4 * DBL_EPSILON * fabs(newest.x)) {
            break;
        }
        const double share = i % 6 == 0 ? 0.5 : newest.y / (newest.y - kept.y);
        point next = {.x = hs_between(newest.x, kept.x, share)};
        next.y = rising(next.x, context);
        if ((next.y > 0) != (newest.y > 0)) {
            kept = newest;
        } else {
            const double progress = 1 - next.y / newest.y;
            kept.y *= progress > 0 ? progress : 0.5;
        }
        newest = next;
    }
    return newest.x;
}

double hs_root_between(hs_function *rising, void *context, double low, double high, double tolerance) {
    const point below = {low, rising(low, context)};
    if (below.y >= -tolerance) {
        return low;
    }
    const point above = {high, rising(high, context)};
    return above.y <= tolerance ? high : narrow(rising, context, below, above, tolerance);
}

double hs_root_near(hs_function *rising, void *context, double guess, double tolerance) {
    point newest = {guess, rising(guess, context)};
    double stride = -newest.y;
    for (int i = 0; i < MOST_ITERATIONS && fabs(newest.y) > tolerance; i++) {
        const point before = newest;
        newest.x += stride;
        newest.y = rising(newest.x, context);
        if ((newest.y > 0) != (before.y > 0)) {
            return narrow(rising, context, before, newest, tolerance);
        }
        const double gained = 1 - newest.y / before.y;
        stride *= gained > 1.0 / 16 ? (1 - gained) / gained : 16;
    }
    return newest.x;
}
