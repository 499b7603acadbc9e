/* Which GPUs a fault can reach, and how many of them had work. */
#ifndef HS_ANALYSIS_EXPOSURE_H
#define HS_ANALYSIS_EXPOSURE_H

#include "engine/engine.h"

bool hs_gpu_class_is_downstream(const hs_model *model, const hs_target *target, size_t gpu_class);

typedef struct {
    double gpus; /* downstream, and named by some job */
    double idle; /* of those, with no work when the event first happened */
} hs_exposure;

hs_exposure hs_exposure_to(const hs_engine *engine, const hs_event *event);

#endif
