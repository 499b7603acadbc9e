/* A year's figures as JSON. */
#ifndef HS_STUDY_YEAR_JSON_H
#define HS_STUDY_YEAR_JSON_H

#include <jansson.h>

#include "io/json/summary_fields.h"
#include "study/year/levers.h"
#include "study/year/ride.h"

/* The scalars that a year adds to a summary, read from an hs_year. */
extern const hs_summary_part hs_year_part;

/* A run's summary, with those and `weather` added. NULL when memory runs out. */
json_t *hs_year_json(const hs_year *year);

json_t *hs_levers_json(const hs_levers *levers);

/* How many starts there were, and the worst. */
json_t *hs_rides_json(const hs_rides *rides, const hs_year *year);

#endif
