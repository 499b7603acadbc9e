/* Storage tanks. Those of one stage stand side by side. */
#ifndef HS_ENGINE_PLANT_TANK_H
#define HS_ENGINE_PLANT_TANK_H

#include "engine/plant/passage.h"

/* ---- As a stage ---- */

hs_time hs_tanks_control(hs_engine *engine, const hs_stage *stage);
void hs_tanks_solve(hs_passage *at, const hs_stage *stage);
double hs_tanks_change_K(const hs_engine *engine, const hs_stage *stage);
void hs_tanks_commit(hs_engine *engine, const hs_stage *stage);

/* ---- All those of a loop, which may have none ---- */

/* Before the stages are solved: finds the loop's `wanted_charge_W` and `charge_C`. */
void hs_tanks_prepare(hs_engine *engine, size_t loop);

/* Whether one is in service across supply and return, to take the flow that the plant cannot cool. */
bool hs_tanks_can_bypass(const hs_engine *engine, size_t loop);

/* Whether free cooling is too weak to recharge them. */
bool hs_tanks_want_chiller(const hs_engine *engine, size_t loop);

/* A share of the way through the latest step: 1 at the charge temperature, 0 at the design return. NaN with
   none but in the return. */
double hs_tanks_charge(const hs_engine *engine, size_t loop, double share);

/* Likewise, the share of their water that is cold enough to use: at or under the loop's limit. NaN with none.
 */
double hs_tanks_usable(const hs_engine *engine, size_t loop);

/* ---- One tank ---- */

extern const hs_actuator_law hs_tank_valve_law;

hs_column hs_tank_column(const hs_engine *engine, size_t tank);

/* As for them all, but also of one in the return. */
double hs_tank_charge(const hs_engine *engine, size_t tank, double share);

/* Whether it is in the outlet of a chiller whose valve is open. */
bool hs_tank_goes_with_called_chiller(const hs_engine *engine, size_t tank);

/* Gives it its starting charge, or `uniform_C` if that is not NaN. */
void hs_tank_begin(hs_engine *engine, size_t tank, double uniform_C);

/* Notes the present temperatures as those at the step's start. */
void hs_tank_remember(hs_engine *engine, size_t tank);

#endif
