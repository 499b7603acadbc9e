/* A point, as a building management system would call it: one signal of one piece of equipment. */
#ifndef HS_MODEL_POINT_H
#define HS_MODEL_POINT_H

#include "model/model.h"

typedef struct {
    hs_signal_id signal;
    size_t index; /* among the model's physical[owner] */
} hs_point;

/* "it_power", "loop_flow:warm", "pod_flow:main[3]" or "loop_tank_temperature:warm:0", as `export` has them.
 */
hs_path hs_point_name(const hs_model *model, hs_point point);

/* Reads such a name. An index may stand for the place, and the place may be left out if there is only one. */
hs_status hs_point_find(const hs_model *model, const char *name, hs_point *point, hs_error *error);

#endif
