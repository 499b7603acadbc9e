/* Finding and naming the rows of the table of equipment. */
#ifndef HS_MODEL_EQUIPMENT_H
#define HS_MODEL_EQUIPMENT_H

#include "model/model.h"

/* The plant's units of one kind under one owner. */
hs_equipment_range hs_equipment_find(const hs_model *model, hs_kind kind, size_t owner);

/* How many physical units a row stands for. */
double hs_equipment_members(const hs_model *model, size_t unit);

/* Adds the target that names the unit, or its whole class: "loops.warm.chiller[2]", "pods.main[0-3].cdu[0]".
   Without `indexed`, the last index is left out, which names the unit and its fellows. */
void hs_equipment_label(const hs_model *model, size_t unit, bool indexed, hs_text *text);

/* Some equipment in which the loop's own coolant stands outdoors, such as "a dry cooler"; NULL if there is
 * none. */
const char *hs_loop_outdoor_equipment(const hs_model *model, const hs_loop *loop);

/* Why the verb does nothing to the unit; NULL if it may do something. */
const char *hs_equipment_idleness(const hs_model *model, const hs_equipment *row, hs_verb verb);

/* A physical unit is the row that stands for it, and its own indices. */
typedef void hs_unit_visitor(void *context, size_t unit, const size_t at[HS_LEVELS]);

/* The plant's, and then pod by pod. */
void hs_each_physical_unit(const hs_model *model, hs_unit_visitor *visit, void *context);

hs_path hs_equipment_target(const hs_model *model, size_t unit, const size_t at[HS_LEVELS]);

#endif
