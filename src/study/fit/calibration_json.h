/* What `compare` and `fit` print with --json. NULL when memory runs out. */
#ifndef HS_STUDY_FIT_CALIBRATION_JSON_H
#define HS_STUDY_FIT_CALIBRATION_JSON_H

#include <jansson.h>

#include "study/fit/calibration.h"

json_t *hs_comparison_json(const hs_comparison *comparison);
json_t *hs_calibration_json(const hs_calibration *calibration);

#endif
