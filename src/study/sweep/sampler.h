/* Points in the unit cube, any of which can be had by its number. */
#ifndef HS_STUDY_SWEEP_SAMPLER_H
#define HS_STUDY_SWEEP_SAMPLER_H

#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"
#include "schema/sweep.h"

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
