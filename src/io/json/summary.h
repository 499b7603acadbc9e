/* A summary as `run --json` prints it. */
#ifndef HS_IO_JSON_SUMMARY_H
#define HS_IO_JSON_SUMMARY_H

#include <jansson.h>

#include "analysis/summary.h"

/* The caller passes it to json_decref. NULL when memory runs out. */
json_t *hs_summary_json(const hs_summary *summary);

/* Only the keys that tell of the retries with typical values. */
void hs_summary_json_add_overturnings(json_t *json, const hs_summary *summary);

#endif
