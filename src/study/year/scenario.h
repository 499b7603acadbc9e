/* Turning a scenario into the one that `year` simulates. */
#ifndef HS_STUDY_YEAR_SCENARIO_H
#define HS_STUDY_YEAR_SCENARIO_H

#include "api/scenario.h"

/* The origin of the values that `year` sets. */
#define HS_YEAR_ORIGIN ((hs_origin){.source = HS_FROM_OVERRIDE, .file = "year"})

/* Sets a number, given in SI, in a group of a scenario that is the caller's to change. */
hs_status hs_year_set(hs_group *group, const char *key, double value, hs_error *error);

/* Removes the faults, and sets the weather, start, duration and solver. */
hs_status hs_year_adapt(hs_scenario *scenario, hs_notes *warnings, hs_error *error);

#endif
