#include "study/sweep/sampler.h"

#include <math.h>

#include <gsl/gsl_qrng.h>

#include "base/random.h"

/* Beyond this, GSL gives zeros and reports success. */
enum { MOST_SOBOL_DIMENSIONS = 40 };

/* GSL leaves out the origin, without which no power of two of the points is evenly spread. */
static hs_status tabulate_sobol(hs_sampler *sampler, size_t count, hs_arena *arena, hs_error *error) {
    const size_t dimensions = sampler->dimensions;
    sampler->sobol = HS_NEW(arena, uint32_t, count * dimensions);
    gsl_qrng *sequence = sampler->sobol != NULL ? gsl_qrng_alloc(gsl_qrng_sobol, (unsigned)dimensions) : NULL;
    if (sequence == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (size_t sample = 1; sample < count; sample++) {
        double point[MOST_SOBOL_DIMENSIONS];
        (void)gsl_qrng_get(sequence, point); /* fails only after 2^30 points */
        for (size_t i = 0; i < dimensions; i++) {
            sampler->sobol[sample * dimensions + i] = (uint32_t)ldexp(point[i], 32);
        }
    }
    gsl_qrng_free(sequence);
    return HS_OK;
}

hs_status hs_sampler_create(hs_sampling sampling, size_t seed, size_t count, size_t dimensions,
                            hs_arena *arena, hs_sampler *sampler, hs_error *error) {
    *sampler = (hs_sampler){.key = hs_key_text(seed, "sweep"), .dimensions = dimensions};
    if (sampling == HS_SAMPLE_RANDOM || dimensions == 0) {
        return HS_OK;
    }
    return dimensions <= MOST_SOBOL_DIMENSIONS
               ? tabulate_sobol(sampler, count, arena, error)
               : HS_REFUSE(
                     error,
                     "Sobol points serve up to %d distributions, and there are %zu; use random sampling",
                     MOST_SOBOL_DIMENSIONS, dimensions);
}

/* A random digital shift keeps Sobol points as even as they were, and makes each of them uniform, so that
   estimates are unbiased and another seed gives independent ones. */
double hs_sampler_share(const hs_sampler *sampler, size_t sample, size_t dimension) {
    const uint64_t key = hs_key(sampler->key, dimension);
    if (sampler->sobol == NULL) {
        return hs_random_uniform(hs_key(key, sample));
    }
    return ldexp((sampler->sobol[sample * sampler->dimensions + dimension] ^ (uint32_t)key) + 0.5, -32);
}

size_t hs_sampler_seed(const hs_sampler *sampler, size_t sample) {
    return hs_key(hs_key_text(sampler->key, "seed"), sample) % ((uint64_t)INT32_MAX + 1);
}
