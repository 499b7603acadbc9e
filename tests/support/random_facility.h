/* Small facilities with faults, drawn at random from all that a scenario may say. */
#ifndef HS_TESTS_RANDOM_FACILITY_H
#define HS_TESTS_RANDOM_FACILITY_H

#include <stdint.h>

/* The text of a valid scenario, which the caller frees. It has no `solver.symmetry`. */
char *random_facility(uint64_t seed);

#endif
