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

static inline bool hs_stage_is_coils(const hs_stage *stage) {
    return stage->kind == HS_AT_CHILLER && stage->role == HS_REJECTS_HEAT;
}

/* How many stages, from this one on, stand side by side; 0 if it stands beside an earlier one. Only the coils
   of a loop's groups of chillers do, and the chillers' own stage always follows those. */
static inline size_t hs_stages_abreast(const hs_model *model, const hs_stage *stage) {
    if (!hs_stage_is_coils(stage)) {
        return 1;
    }
    size_t count = 1;
    while (hs_stage_is_coils(stage + count)) {
        count++;
    }
    return stage > model->stages && hs_stage_is_coils(stage - 1) ? 0 : count;
}

/* Why the verb does nothing to the unit; NULL if it may do something. */
const char *hs_equipment_idleness(const hs_model *model, const hs_equipment *row, hs_verb verb);

/* A physical unit is the row that stands for it, and its own indices. */
typedef void hs_unit_visitor(void *context, size_t unit, const size_t at[HS_LEVELS]);

/* The plant's, and then pod by pod. */
void hs_each_physical_unit(const hs_model *model, hs_unit_visitor *visit, void *context);

hs_path hs_equipment_target(const hs_model *model, size_t unit, const size_t at[HS_LEVELS]);

#endif
