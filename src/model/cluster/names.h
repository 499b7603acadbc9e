/* Between the names that a map gives and the equipment that bears them. */
#ifndef HS_MODEL_CLUSTER_NAMES_H
#define HS_MODEL_CLUSTER_NAMES_H

#include "model/model.h"

/* Whether a target starts with a map's names, and not with a key such as `pods`. */
bool hs_names_are_used_by(const hs_model *model, const char *target);

/* Reads the CDUs, racks or hosts that `*rest` starts with, and leaves any parts of them, such as ".pump[0]".
 */
hs_status hs_names_read(const hs_model *model, hs_arena *arena, const char **rest, hs_target *target,
                        hs_error *error);

/* A target for each kind of pod that the list reaches. A CDU stands for the racks that it cools. */
hs_status hs_names_find_racks(const hs_model *model, hs_arena *arena, const char *list, hs_target **targets,
                              size_t *count, hs_error *error);

/* The physical node of a host, whatever its case and domain; HS_NONE if there is none. */
size_t hs_names_find_host(const hs_model *model, const char *name);

#endif
