/* What a plant is made of and how it is joined: enough to draw it, and to draw its limits on a chart. */
#ifndef HS_IO_JSON_PLANT_H
#define HS_IO_JSON_PLANT_H

#include <jansson.h>

#include "model/model.h"

/* `loops` are in the order of a result's `loop` dimension, and refer to each other by index. Each of `pods`
   is a kind of pod, with the sizes of one. The caller passes it to json_decref. NULL when memory runs out. */
json_t *hs_plant_json(const hs_model *model);

#endif
