/* A GPU's clock against its power. A power here is that above idle, as a share of what full clock takes. */
#ifndef HS_PHYSICS_CLOCK_H
#define HS_PHYSICS_CLOCK_H

#include "base/limits.h"
#include "schema/rack.h"

/* A power law, or else straight lines: from each knot on, the slope is greater by its `bend`. */
typedef struct {
    double exponent; /* NaN for straight lines */
    size_t knots;
    double power[HS_MOST_CLOCK_ROWS + 1];
    double bend[HS_MOST_CLOCK_ROWS + 1];
} hs_clock_curve;

/* Runs from no clock at idle, through the rows that lie above that, to full clock at full power. */
hs_clock_curve hs_clock_curve_of(const hs_gpu_spec *spec);

/* Replaces each power by its clock, which is never quite zero. */
void hs_clocks_at(const hs_clock_curve *curve, size_t count, double *values);

double hs_clock_at(const hs_clock_curve *curve, double power);
double hs_clock_power_for(const hs_clock_curve *curve, double clock);

#endif
