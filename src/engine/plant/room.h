/* The room: its air and its mass as two lumps, cooled through the racks' exhaust by rear doors and air
 * handlers. */
#ifndef HS_ENGINE_PLANT_ROOM_H
#define HS_ENGINE_PLANT_ROOM_H

#include "engine/engine.h"

/* At a step's start. Returns the time by which the step must end. */
hs_time hs_room_control(hs_engine *engine);

/* Returns the heat that goes to water entering at `water_C`. */
double hs_room_solve(hs_engine *engine, double water_C);

void hs_room_commit(hs_engine *engine);

#endif
