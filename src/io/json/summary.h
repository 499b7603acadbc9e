/* A summary as `run --json` prints it. */
#ifndef HS_IO_JSON_SUMMARY_H
#define HS_IO_JSON_SUMMARY_H

#include <jansson.h>

#include "io/json/summary_fields.h"

/* The caller passes it to json_decref. NULL when memory runs out. */
json_t *hs_summary_json(const hs_summary *summary);

/* The fields of one item of a part. */
json_t *hs_summary_part_json(const hs_summary_part *part, const void *item);

/* Only the keys that tell of the retries with typical values. */
void hs_summary_json_add_overturnings(json_t *json, const hs_summary *summary);

#endif
