/* The distributions that a sweep may draw a setting from. */
#ifndef HS_STUDY_SWEEP_DISTRIBUTION_H
#define HS_STUDY_SWEEP_DISTRIBUTION_H

#include "schema/section.h"

typedef enum {
    HS_UNIFORM,
    HS_NORMAL_CURVE,
    HS_LOGNORMAL,
    HS_TRIANGULAR,
    HS_CHOICE,
    HS_DISTRIBUTIONS
} hs_distribution_kind;

typedef struct {
    hs_distribution_kind kind;
    double arguments[3];
    bool whole;
    hs_range allowed; /* the tails of a normal or lognormal are cut off here */
} hs_distribution;

/* "uniform" and so on, by kind; ends in NULL. */
extern const char *const hs_distribution_names[];

/* For any kind but a choice. A refusal does not say where. */
hs_status hs_distribution_read(hs_distribution_kind kind, const char *const *words, size_t count,
                               const hs_parameter *parameter, hs_distribution *distribution, hs_error *error);

/* The value that a `share`, strictly between 0 and 1, of the draws lie below. */
double hs_distribution_quantile(const hs_distribution *distribution, double share);

#endif
