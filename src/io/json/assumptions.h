/* The values that a scenario left out, as `check --json` prints them and result files hold them. */
#ifndef HS_IO_JSON_ASSUMPTIONS_H
#define HS_IO_JSON_ASSUMPTIONS_H

#include <jansson.h>

#include "model/assumptions.h"

/* The caller passes it to json_decref. NULL when memory runs out. */
json_t *hs_assumptions_json(const hs_model *model, hs_assumption_scope scope);

#endif
