/* A design review as `check --json` prints it. */
#ifndef HS_STUDY_DESIGN_REVIEW_JSON_H
#define HS_STUDY_DESIGN_REVIEW_JSON_H

#include <jansson.h>

#include "model/assumptions.h"
#include "study/design_review.h"

/* The caller passes it to json_decref. NULL when memory runs out. */
json_t *hs_design_review_json(const hs_design_review *review, hs_assumption_scope scope);

#endif
