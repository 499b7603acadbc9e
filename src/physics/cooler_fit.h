/* Fitting a dry cooler or a tower to several rating points. */
#ifndef HS_PHYSICS_COOLER_FIT_H
#define HS_PHYSICS_COOLER_FIT_H

#include <stddef.h>

#include "physics/cooler.h"

typedef struct {
    hs_cooler_duty duty;
    double fan_speed;
    double heat_W;
} hs_cooler_point;

double hs_cooler_point_heat_W(const hs_cooler *cooler, const hs_cooler_point *point);

/* Least squares in the leaving water, over the transfer, the air flow and a tower's `water_exponent`. What
   the points leave open stays as it is in `cooler`. */
void hs_cooler_fit(hs_cooler *cooler, const hs_cooler_point *points, size_t count);

#endif
