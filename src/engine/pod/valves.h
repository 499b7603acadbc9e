/* The valves that hold a circuit's supply, by the facility water that they let through its CDUs. */
#ifndef HS_ENGINE_POD_VALVES_H
#define HS_ENGINE_POD_VALVES_H

#include "engine/actuator.h"

extern const hs_actuator_law hs_valves_law;

/* Through the step being tried. Returns how far the CDUs then take their inlet towards the sink. */
double hs_valves_move(hs_engine *engine, size_t circuit);

/* About how much conductance that movement is worth. */
double hs_valves_travel_W_K(const hs_engine *engine, size_t circuit);

/* The facility flow that they then pass, as a share of what they could. */
double hs_valves_draw(const hs_engine *engine, size_t circuit);

/* Of one CDU of the Model. */
double hs_cdu_conductance_W_K(const hs_engine *engine, size_t cdu, double opening);

#endif
