/* Naming a set of lanes by the physical equipment that holds them. */
#ifndef HS_ENGINE_LANE_SETS_H
#define HS_ENGINE_LANE_SETS_H

#include "model/model.h"

/* For each kind of pod, the pods, racks, nodes and GPUs that have any of them, as "pods.main[0-3].rack[2]". A
   level at which all have some is left out. NULL when memory runs out. */
const char *hs_lanes_label(const hs_model *model, const size_t *lanes, size_t count, hs_arena *arena);

#endif
