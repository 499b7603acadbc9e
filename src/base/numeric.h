/* Small numerical helpers. */
#ifndef HS_BASE_NUMERIC_H
#define HS_BASE_NUMERIC_H

#include <math.h>
#include <stddef.h>

#define HS_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Unlike fmin and fmax, these compile to one instruction and vectorise. */
static inline double hs_min(double a, double b) {
    return a < b ? a : b;
}

static inline double hs_max(double a, double b) {
    return a > b ? a : b;
}

static inline size_t hs_min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline double hs_clamp(double x, double low, double high) {
    return hs_min(hs_max(x, low), high);
}

static inline double hs_square(double x) {
    return x * x;
}

static inline double hs_between(double from, double to, double share) {
    return from + (to - from) * share;
}

/* A quotient whose denominator may be nothing at all. */
static inline double hs_ratio(double top, double bottom, double otherwise) {
    return bottom > 0 ? top / bottom : otherwise;
}

/* (1 - exp(-x)) / x: the mean of an exponential decay over x time constants. */
static inline double hs_mean_decay(double x) {
    return x > 0 ? -expm1(-x) / x : 1;
}

#endif
