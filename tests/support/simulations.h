/* Simulations for tests, through the public API. Each of these fails the test if it cannot do what is asked.
 */
#ifndef HS_TESTS_SIMULATIONS_H
#define HS_TESTS_SIMULATIONS_H

#include "api/simulation.h"

HS_PRINTF(1) hs_simulation *simulation_of(const char *format, ...);

void advance_to(hs_simulation *simulation, double time_s);
double signal_of(const hs_simulation *simulation, const char *signal, size_t index);

/* Runs to the end. The caller frees the summary. */
hs_summary finish(hs_simulation *simulation);

#endif
