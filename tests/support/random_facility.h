/* Small facilities with faults, drawn at random from all that a scenario may say. */
#ifndef HS_TESTS_RANDOM_FACILITY_H
#define HS_TESTS_RANDOM_FACILITY_H

#include <stdint.h>

/* The text of a valid scenario, which the caller frees. It has no `solver.symmetry`. */
char *random_facility(uint64_t seed);

typedef struct {
    unsigned long first;
    unsigned long end;
} seed_range;

/* From 0, unless HEATSOAK_FIRST_SEED and HEATSOAK_FACILITIES say otherwise. */
seed_range random_seeds(unsigned long usual_count);

#endif
