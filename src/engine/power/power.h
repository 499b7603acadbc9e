/* The power sources, and which units they reach. */
#ifndef HS_ENGINE_POWER_POWER_H
#define HS_ENGINE_POWER_POWER_H

#include "engine/engine.h"

/* At a step's start. Returns the time by which the step must end. */
hs_time hs_power_control(hs_engine *engine);

/* Brings `powered` and `available` up to date, after any change of a source or a fault. */
void hs_power_distribute(hs_engine *engine);

/* Before the steady start, with the equipment that is out of service tripped already. */
void hs_power_begin(hs_engine *engine);

/* Whether a unit's supply would run a compressor, which a sag stops. */
bool hs_power_is_steady(const hs_engine *engine, size_t unit);

/* The source that a unit is connected to at present; with dual cords, its own while that is live. */
size_t hs_power_source_of(const hs_engine *engine, size_t unit);

/* What the equipment on a source drew in the latest step, with the boards that it feeds; or only that on its
 * UPS. */
double hs_power_load_W(const hs_engine *engine, size_t source, bool ups_only);

void hs_power_commit(hs_engine *engine);

#endif
