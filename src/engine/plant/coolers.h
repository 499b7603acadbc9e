/* A loop's dry coolers or towers in the step being tried. */
#ifndef HS_ENGINE_PLANT_COOLERS_H
#define HS_ENGINE_PLANT_COOLERS_H

#include "engine/engine.h"

/* What they could take from water entering at `entering_C`, with every fan that runs at full speed. */
double hs_coolers_most_W(const hs_engine *engine, size_t loop, hs_cooler_kind kind, double entering_C);

#endif
