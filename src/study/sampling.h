/* The distributions that a study may draw a setting from, and the points at which it draws. */
#ifndef HS_STUDY_SAMPLING_H
#define HS_STUDY_SAMPLING_H

#include <stdint.h>

#include "base/arena.h"
#include "schema/sweep.h"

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

/* Points in the unit cube, any of which can be had by its number. */
typedef struct {
    uint64_t key;
    size_t dimensions;
    uint32_t *sobol; /* point after point; NULL for random ones */
} hs_sampler;

hs_status hs_sampler_create(hs_sampling sampling, size_t seed, size_t count, size_t dimensions,
                            hs_arena *arena, hs_sampler *sampler, hs_error *error);

/* Strictly between 0 and 1. */
double hs_sampler_share(const hs_sampler *sampler, size_t sample, size_t dimension);

/* The `seed` of the sample's own scenario. */
size_t hs_sampler_seed(const hs_sampler *sampler, size_t sample);

#endif
