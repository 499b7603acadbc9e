/* A year's peak demand, and what it costs under the scenario's tariff. */
#ifndef HS_STUDY_YEAR_COST_H
#define HS_STUDY_YEAR_COST_H

#include "study/year/year.h"

hs_status hs_tariff_check(const hs_model *model, hs_error *error);

/* From the year's hours, and its months' water. */
void hs_year_add_costs(hs_year *year);

#endif
