/* The values in a model that its user did not give. */
#ifndef HS_MODEL_ASSUMPTIONS_H
#define HS_MODEL_ASSUMPTIONS_H

#include "model/model.h"

typedef enum {
    HS_ASSUMPTIONS_THAT_MATTER, /* no neutral defaults, and nothing that belongs to a feature left unused */
    HS_ALL_ASSUMPTIONS
} hs_assumption_scope;

/* Start with `hs_setting setting = {0}`. Moves it on, in scenario order; false after the last. */
bool hs_assumption_next(const hs_model *model, hs_assumption_scope scope, hs_setting *setting);

/* What real plant has, in SI, for a setting that was left at a best-case default; otherwise NaN. */
double hs_setting_typical(hs_setting setting);

/* Whether the value was worked out from the design load. */
bool hs_setting_is_auto_sized(hs_setting setting);

#endif
