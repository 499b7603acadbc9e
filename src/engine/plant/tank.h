/* A loop's tank within a step. All but hs_tank_column may be called for a loop that has none. */
#ifndef HS_ENGINE_PLANT_TANK_H
#define HS_ENGINE_PLANT_TANK_H

#include "engine/engine.h"

hs_column hs_tank_column(const hs_engine *engine, size_t loop);

/* Whether it is there, in service and across supply and return. */
bool hs_tank_is_parallel(const hs_engine *engine, size_t loop);

double hs_tank_charge_C(const hs_engine *engine, size_t loop);

/* The charge that a mean temperature stands for: 1 at the charge temperature, 0 at the design return. */
double hs_tank_charge(const hs_loop *loop, double mean_C);

/* Whether free cooling is too weak to recharge it. */
bool hs_tank_wants_chiller(const hs_engine *engine, size_t loop);

void hs_tank_begin(hs_engine *engine, size_t loop, double uniform_C);
hs_time hs_tank_next_change(const hs_engine *engine, size_t loop);

/* The cooling that it would take at its full recharge flow. */
double hs_tank_wanted_W(const hs_engine *engine, size_t loop);

/* Given what the plant has rejected, finds the flow and the heat into the tank. */
void hs_tank_solve(hs_engine *engine, size_t loop);

/* How far the trial moves the thermocline, as a change of temperature that the tolerance can be held against.
 */
double hs_tank_change_K(const hs_engine *engine, size_t loop);

/* Notes the present temperatures as those at the step's start. */
void hs_tank_remember(hs_engine *engine, size_t loop);
void hs_tank_commit(hs_engine *engine, size_t loop);

#endif
