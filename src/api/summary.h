/* The whole summary, for the C API. */
#ifndef HS_API_SUMMARY_H
#define HS_API_SUMMARY_H

#include "api/simulation.h"

/* With the further runs that `heatsoak run` makes, where they can be made. */
hs_status hs_simulation_summarise_wholly(const hs_simulation *simulation, hs_summary *summary,
                                         hs_error *error);

#endif
