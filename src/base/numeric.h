/* Small numerical helpers. */
#ifndef HS_BASE_NUMERIC_H
#define HS_BASE_NUMERIC_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#include "base/vectorised.h"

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

static inline size_t hs_max_size(size_t a, size_t b) {
    return a > b ? a : b;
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

/* 1 - exp(-x) for x >= 0, to two ulps. Unlike libm's expm1, a loop over this vectorises. */
HS_INLINED double hs_decayed(double x) {
    const double rounder = 0x1.8p52; /* adding it leaves a whole number, in the low bits */
    const double bounded = hs_min(x, 50);
    union {
        double value;
        uint64_t bits;
    } halvings = {bounded * M_LOG2E + rounder};
    const double whole = halvings.value - rounder;
    const double rest =
        (whole * 0x1.62e42feep-1 - bounded) + whole * 0x1.a39ef35793c76p-33; /* ln 2 in two parts */
    halvings.bits = (1023 - halvings.bits) << 52U;                           /* now 2^-whole */

    /* Taylor's series of expm1(rest), grouped so that its terms do not wait for one another. */
    const double square = rest * rest;
    const double fourth = square * square;
    const double low = (1 / 2.0 + rest * (1 / 6.0)) + square * (1 / 24.0 + rest * (1 / 120.0));
    const double middle = (1 / 720.0 + rest * (1 / 5040.0)) + square * (1 / 40320.0 + rest * (1 / 362880.0));
    const double high =
        (1 / 3628800.0 + rest * (1 / 39916800.0)) + square * (1 / 479001600.0 + rest * (1 / 6227020800.0));
    return (1 - halvings.value) -
           halvings.value * (rest + square * (low + fourth * (middle + fourth * high)));
}

/* (1 - exp(-x)) / x: the mean of an exponential decay over x time constants. */
HS_INLINED double hs_mean_decay(double x) {
    const double positive = hs_max(x, 1e-100);
    return hs_decayed(positive) / positive;
}

#endif
