/* Faults that multiply something, and that may overlap and be undone in any order. */
#ifndef HS_CONTROL_FAULT_H
#define HS_CONTROL_FAULT_H

#include <math.h>

/* All zeroes is healthy. */
typedef struct {
    int count;
    int shut; /* how many of them have an infinite factor */
    double log_factor;
} hs_factor;

/* `change` is 1 to apply an event, -1 to undo it, and 0 to restore the equipment altogether. */
static inline void hs_count_change(int *count, int change) {
    *count = change == 0 || *count + change < 0 ? 0 : *count + change;
}

static inline void hs_factor_change(hs_factor *product, int change, double factor) {
    hs_count_change(&product->count, change);
    if (product->count == 0) {
        *product = (hs_factor){0};
    } else if (isfinite(factor)) {
        product->log_factor += change * log(factor);
    } else {
        hs_count_change(&product->shut, change);
    }
}

static inline double hs_factor_value(const hs_factor *product) {
    if (product->count == 0) {
        return 1;
    }
    return product->shut > 0 ? INFINITY : exp(product->log_factor);
}

#endif
