/* Keyed random numbers: a draw depends only on its key, never on threads, grouping or earlier draws. */
#ifndef HS_BASE_RANDOM_H
#define HS_BASE_RANDOM_H

#include <stdint.h>

/* Derives a key from a key and one more part: hs_key(hs_key(seed, purpose), equipment). */
uint64_t hs_key(uint64_t key, uint64_t part);
uint64_t hs_key_text(uint64_t key, const char *part);

/* Strictly between 0 and 1. */
double hs_random_uniform(uint64_t key);

double hs_random_normal(uint64_t key);

/* The same held within three standard deviations, for a size or a duration, which must stay above zero. */
double hs_random_scatter(uint64_t key);

#endif
