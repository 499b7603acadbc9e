/* Where a physical rack, and what is in it, stands among all the others. */
#ifndef HS_MODEL_RACK_PLACE_H
#define HS_MODEL_RACK_PLACE_H

#include "model/model.h"

/* One rack, by its place in its pod. */
typedef struct {
    const hs_pod_kind *pod;
    const hs_rack_kind *kind;
    size_t pod_index;
    size_t index;
} hs_rack_place;

hs_rack_place hs_rack_place_of(const hs_pod_kind *pod, size_t pod_index, size_t index);

/* Its first node, counted through the kind's pods as the signatures are. */
size_t hs_rack_first_node(const hs_rack_place *rack);

/* The physical GPU, node, rack and pod of the rack's GPU `gpu`. */
void hs_rack_locate(const hs_rack_place *rack, size_t gpu, size_t place[HS_TRACE_MEAN]);

#endif
