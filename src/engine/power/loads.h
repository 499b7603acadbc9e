/* Electricity by end use, and the heat that does not depend on a loop's supply. */
#ifndef HS_ENGINE_POWER_LOADS_H
#define HS_ENGINE_POWER_LOADS_H

#include "engine/engine.h"

/* In a trial, once the circuits are linearised. */
void hs_loads_gather(hs_engine *engine);

/* Adds what hangs on the solution: fans, chillers and each job's power. */
void hs_loads_meter(hs_engine *engine);

double hs_it_power_W(const hs_engine *engine);
double hs_facility_power_W(const hs_engine *engine);

/* What all the members of a unit's class drew in the latest step. Like units that run are taken to draw
 * alike. */
double hs_unit_power_W(const hs_engine *engine, size_t unit);

#endif
