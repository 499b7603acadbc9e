/* Gains for a PI controller, from its plant as linearised about the latest step. */
#ifndef HS_ANALYSIS_TUNING_H
#define HS_ANALYSIS_TUNING_H

#include "engine/engine.h"

/* The gains are NaN if the equipment has no hold on its reading at present. */
typedef struct {
    double slope; /* the steepest change of the reading with the output */
    double lag_s;
    double delay_s;
    double gain;
    double integral_s;
    double ultimate_gain; /* at which it would start to hunt, with that integral time */
} hs_tuning;

hs_tuning hs_tuning_of(hs_engine *engine, const hs_controller *controller);

#endif
