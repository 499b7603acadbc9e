/* What a design costs to build, and that as a yearly sum. */
#ifndef HS_STUDY_RISK_COST_H
#define HS_STUDY_RISK_COST_H

#include "model/model.h"

/* NaN if nothing has a price. */
double hs_capital(const hs_model *model);

/* The equal yearly payment that pays off a sum of 1. */
double hs_annuity(const hs_risk_spec *spec);

#endif
