/* Equipment by the names of its map, as hostlists that are never cut short. Each function adds nothing where
   there are no names. A pod goes by its CDUs. */
#ifndef HS_MODEL_CLUSTER_LABELS_H
#define HS_MODEL_CLUSTER_LABELS_H

#include "model/model.h"

/* An event's target, such as "CDU-03.pump[0]". */
void hs_label_event(const hs_model *model, const hs_event *event, hs_text *text);

/* A unit's class, or the CDUs that it is a part of. */
void hs_label_unit(const hs_model *model, size_t unit, hs_text *text);

/* After such names, adds the part that a target of this kind ends in. */
void hs_label_part(hs_kind kind, const char *target, hs_text *text);

void hs_label_node_class(const hs_model *model, size_t node, hs_text *text);

/* The hosts that have any of these GPU classes. `chosen` has an entry for each class. */
void hs_label_gpu_classes(const hs_model *model, const bool *chosen, hs_text *text);

void hs_label_nodes(const hs_model *model, hs_nodes nodes, hs_text *text);

/* A physical pod, rack or node, or the host of a GPU. */
void hs_label_place(const hs_model *model, hs_owner owner, size_t index, hs_text *text);

/* Frees a label, and returns it as a string of the arena: NULL if it is empty. `*whole` is made false if
 * memory ran out. */
const char *hs_label_keep(hs_text *label, hs_arena *arena, bool *whole);

#endif
