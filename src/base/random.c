#include "base/random.h"

#include <gsl/gsl_cdf.h>

#include "base/numeric.h"

/* The output function of SplitMix64 (Steele, Lea and Flood, 2014). */
static uint64_t scramble(uint64_t bits) {
    bits += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ (bits >> 30U)) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ (bits >> 27U)) * UINT64_C(0x94D049BB133111EB);
    return bits ^ (bits >> 31U);
}

uint64_t hs_key(uint64_t key, uint64_t part) {
    return scramble(scramble(key) ^ part);
}

uint64_t hs_key_text(uint64_t key, const char *part) {
    for (; *part != '\0'; part++) {
        key = hs_key(key, (unsigned char)*part);
    }
    return key;
}

double hs_random_uniform(uint64_t key) {
    return ((double)(scramble(key) >> 12U) + 0.5) * 0x1p-52;
}

double hs_random_normal(uint64_t key) {
    return gsl_cdf_ugaussian_Pinv(hs_random_uniform(key));
}

double hs_random_scatter(uint64_t key) {
    return hs_clamp(hs_random_normal(key), -3, 3);
}
