/* Laying out the GPUs of each class of rack as GPU classes and batches. */
#ifndef HS_MODEL_GPU_CLASSES_H
#define HS_MODEL_GPU_CLASSES_H

#include "model/signatures.h"

/* `signatures` has an entry for each kind of pod. */
hs_status hs_compile_gpu_classes(hs_compiler *compiler, const hs_signatures *signatures);

/* The class's first member. */
hs_rack_place hs_rack_class_place(const hs_model *model, const hs_rack_class *rack);

#endif
