/* Turning a scenario into the one that `year` simulates. */
#ifndef HS_STUDY_YEAR_SCENARIO_H
#define HS_STUDY_YEAR_SCENARIO_H

#include "study/edit.h"

/* The origin of the values that `year` sets. */
#define HS_YEAR_ORIGIN HS_SET_BY("year")

/* Names the default weather if the scenario has none, and says so in `warnings`, which may be NULL. */
hs_status hs_year_ensure_weather(hs_scenario *scenario, hs_notes *warnings, hs_error *error);

/* What is left has no transient to wait for, so a run of it may end unsettled. */
void hs_year_remove_faults(hs_scenario *scenario);

/* Removes the faults, and sets the weather, start, duration and solver. */
hs_status hs_year_adapt(hs_scenario *scenario, hs_notes *warnings, hs_error *error);

#endif
