/* Laying out the GPUs of each class of rack as lanes and blocks. */
#ifndef HS_MODEL_LANES_H
#define HS_MODEL_LANES_H

#include "model/marks.h"

/* `marks` has an entry for each kind of pod. */
hs_status hs_compile_lanes(hs_compiler *compiler, const hs_marks *marks);

/* The class's first member. */
hs_rack_place hs_rack_class_place(const hs_model *model, const hs_rack_class *rack);

#endif
