/* Islands: the parts of a facility that share only the weather and the power sources, so that each can be
 * simulated alone. */
#ifndef HS_MODEL_ISLANDS_H
#define HS_MODEL_ISLANDS_H

#include "model/model.h"

typedef struct {
    size_t *of_loop;
    size_t *of_child; /* for each child of the Spec's root; HS_NONE for one that belongs to them all */
    size_t child_count;
    size_t *of_outage;  /* likewise */
    size_t with_losses; /* it takes the electrical losses of them all, and so cannot do without the others */
} hs_islands;

/* False if memory runs out. */
bool hs_islands_find(const hs_model *model, hs_arena *arena, hs_islands *islands);

/* What a loop needs of the Model's Spec, which may be the `whole`. NULL if memory runs out. */
hs_spec *hs_island_spec(const hs_model *model, const hs_islands *islands, size_t loop, bool *whole);

#endif
