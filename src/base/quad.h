/* Four reals at once, for loops with too many choices in them for a compiler to vectorise. Arithmetic and
 * comparisons are written as for one. */
#ifndef HS_BASE_QUAD_H
#define HS_BASE_QUAD_H

#include <stdbool.h>
#include <string.h>

#include "base/numeric.h"

enum { HS_QUAD = 4 };

typedef double hs_quad __attribute__((vector_size(HS_QUAD * sizeof(double))));
typedef __typeof__((hs_quad){0} < (hs_quad){0}) hs_quad_mask;
typedef int32_t hs_quad_ints __attribute__((vector_size(HS_QUAD * sizeof(int32_t))));

HS_INLINED hs_quad hs_quad_of(double x) {
    return (hs_quad){x, x, x, x};
}

/* Fewer than four are padded with the first. */
HS_INLINED hs_quad hs_quad_load(const double *values, size_t count) {
    return (hs_quad){values[0], values[count > 1 ? 1 : 0], values[count > 2 ? 2 : 0],
                     values[count > 3 ? 3 : 0]};
}

HS_INLINED void hs_quad_store(double *values, size_t count, hs_quad x) {
    memcpy(values, &x, count * sizeof *values);
}

/* The same for an array of an enum. */
HS_INLINED hs_quad hs_quad_load_enums(const void *values, size_t count) {
    hs_quad_ints ints = {0};
    memcpy(&ints, values, count * sizeof(int32_t));
    return (hs_quad){ints[0], ints[count > 1 ? 1 : 0], ints[count > 2 ? 2 : 0], ints[count > 3 ? 3 : 0]};
}

HS_INLINED void hs_quad_store_enums(void *values, size_t count, hs_quad x) {
    const hs_quad_ints ints = __builtin_convertvector(x, hs_quad_ints);
    memcpy(values, &ints, count * sizeof(int32_t));
}

HS_INLINED hs_quad hs_quad_if(hs_quad_mask condition, hs_quad then, hs_quad otherwise) {
    return (hs_quad)((condition & (hs_quad_mask)then) | (~condition & (hs_quad_mask)otherwise));
}

/* Or else zero. */
HS_INLINED hs_quad hs_quad_where(hs_quad_mask condition, hs_quad then) {
    return (hs_quad)(condition & (hs_quad_mask)then);
}

HS_INLINED bool hs_quad_any(hs_quad_mask condition) {
    return ((condition[0] | condition[2]) | (condition[1] | condition[3])) != 0;
}

HS_INLINED hs_quad hs_quad_min(hs_quad a, hs_quad b) {
    return hs_quad_if(a < b, a, b);
}

HS_INLINED hs_quad hs_quad_max(hs_quad a, hs_quad b) {
    return hs_quad_if(a > b, a, b);
}

HS_INLINED hs_quad hs_quad_clamp(hs_quad x, hs_quad low, hs_quad high) {
    return hs_quad_min(hs_quad_max(x, low), high);
}

HS_INLINED hs_quad hs_quad_positive(hs_quad x) {
    return hs_quad_where(x > 0, x);
}

HS_INLINED hs_quad hs_quad_abs(hs_quad x) {
    return (hs_quad)((hs_quad_mask)x & INT64_MAX);
}

HS_INLINED double hs_quad_sum(hs_quad x) {
    return (x[0] + x[2]) + (x[1] + x[3]);
}

HS_INLINED double hs_quad_largest(hs_quad x) {
    return hs_max(hs_max(x[0], x[2]), hs_max(x[1], x[3]));
}

#endif
