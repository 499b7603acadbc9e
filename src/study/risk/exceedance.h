/* The chance of a bad year. */
#ifndef HS_STUDY_RISK_EXCEEDANCE_H
#define HS_STUDY_RISK_EXCEEDANCE_H

#include "study/risk/strata.h"

/* That a year's incidents lose more than `gpu_hours` together. */
double hs_exceedance_chance(const hs_strata *strata, double gpu_hours);

#endif
