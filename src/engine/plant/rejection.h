/* The stages that take heat without a compressor. Each kind's own law is in src/equipment. */
#ifndef HS_ENGINE_PLANT_REJECTION_H
#define HS_ENGINE_PLANT_REJECTION_H

#include "engine/plant/passage.h"

extern const hs_actuator_law hs_fans_law;

hs_time hs_rejection_control(hs_engine *engine, const hs_stage *stage);
void hs_rejection_solve(hs_passage *at, const hs_stage *stage);

/* The electricity and the water that a loop's stages use in the step that has been solved. */
void hs_rejection_meter(hs_engine *engine, size_t loop);

#endif
