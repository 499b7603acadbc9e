/* Which power source each unit is on. */
#ifndef HS_MODEL_WIRING_H
#define HS_MODEL_WIRING_H

#include "model/model.h"

/* NULL if the group's equipment takes no board. */
const hs_wiring_spec *hs_wiring_spec_of(const hs_group *group);

/* For the unit that comes `turn`th among all those of its group. */
hs_wiring hs_wiring_of(const hs_model *model, const hs_group *group, size_t turn);

/* Tells apart units that are wired differently. */
uint64_t hs_wiring_signature(const hs_group *group, size_t turn);

/* The turn of the first unit that `group` gives a CDU, where it has `each` of them. `member` counts through
 * the kind's circuits. */
size_t hs_cdu_turn(const hs_pod_kind *pod, size_t member, size_t local, size_t each);

static inline size_t hs_rack_turn(const hs_rack_kind *rack, size_t pod, size_t place) {
    return pod * rack->spec->count + place - rack->first_rack;
}

#endif
