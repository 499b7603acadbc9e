/* The prices in a scenario's `year.tariff`. One that is not given is NaN. */
#ifndef HS_STUDY_YEAR_TARIFF_H
#define HS_STUDY_YEAR_TARIFF_H

#include "model/model.h"
#include "schema/year.h"

hs_status hs_tariff_find(const hs_model *model, hs_tariff_spec *tariff, hs_error *error);
double hs_tariff_mean_per_kWh(const hs_tariff_spec *tariff, hs_date from, double length_s);

#endif
