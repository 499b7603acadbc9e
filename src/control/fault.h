/* Faults that multiply something, and that may overlap and be undone in any order. */
#ifndef HS_CONTROL_FAULT_H
#define HS_CONTROL_FAULT_H

#include <math.h>

/* All zeroes is healthy. */
typedef struct {
    int count;
    int shut; /* how many of them have an infinite factor */
    double log_factor;
} hs_fault;

/* `change` is 1 to apply an event, -1 to undo it, and 0 to restore the equipment altogether. */
static inline void hs_count_change(int *count, int change) {
    *count = change == 0 || *count + change < 0 ? 0 : *count + change;
}

static inline void hs_fault_change(hs_fault *fault, int change, double factor) {
    hs_count_change(&fault->count, change);
    if (fault->count == 0) {
        *fault = (hs_fault){0};
    } else if (isfinite(factor)) {
        fault->log_factor += change * log(factor);
    } else {
        hs_count_change(&fault->shut, change);
    }
}

static inline double hs_fault_factor(const hs_fault *fault) {
    if (fault->count == 0) {
        return 1;
    }
    return fault->shut > 0 ? INFINITY : exp(fault->log_factor);
}

#endif
