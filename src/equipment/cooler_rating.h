/* Sizing a bank of dry coolers or towers from its approach, or from its rating points. */
#ifndef HS_EQUIPMENT_COOLER_RATING_H
#define HS_EQUIPMENT_COOLER_RATING_H

#include "equipment/rejection.h"
#include "physics/cooler.h"

typedef struct {
    hs_cooler cooler;
    hs_fluid coolant;     /* the loop's */
    double log_viscosity; /* as it entered at the rating */
    double viscosity_exponent;
} hs_rated_cooler;

/* `rating` is an hs_rated_cooler. */
hs_status hs_coolers_rate(const hs_rejection_design *design, void *rating, hs_error *error);

/* What a coolant's film conducts, over that of the rating at the same flow. */
double hs_coolers_film(const hs_rated_cooler *rated, const hs_fluid *coolant, double entering_C);

#endif
