/* A loop's chillers, as one stage. */
#ifndef HS_ENGINE_PLANT_CHILLERS_H
#define HS_ENGINE_PLANT_CHILLERS_H

#include "engine/plant/passage.h"

extern const hs_actuator_law hs_chiller_law;

hs_time hs_chillers_control(hs_engine *engine, const hs_stage *stage);
void hs_chillers_solve(hs_passage *at, const hs_stage *stage);
void hs_chillers_commit(hs_engine *engine, const hs_stage *stage);

/* At the steady start: calls, at once, all that the latest step's load needs. */
void hs_chillers_settle(hs_engine *engine, size_t loop);

size_t hs_chillers_running(const hs_engine *engine, size_t loop);

#endif
