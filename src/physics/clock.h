/* A GPU's clock against its power. A power here is that above idle, as a share of what full clock takes. */
#ifndef HS_PHYSICS_CLOCK_H
#define HS_PHYSICS_CLOCK_H

#include "base/limits.h"
#include "base/quad.h"
#include "schema/rack.h"

/* A power law, or else straight lines: from each knot on, the slope is greater by its `bend`. */
typedef struct {
    double exponent;
    size_t knots; /* none for a power law */
    double power[HS_MOST_CLOCK_ROWS + 1];
    double bend[HS_MOST_CLOCK_ROWS + 1];
} hs_clock_curve;

/* Runs from no clock at idle, through the rows that lie above that, to full clock at full power. */
hs_clock_curve hs_clock_curve_of(const hs_gpu_spec *spec);

/* A clock is never quite zero. */
#define HS_SLOWEST_CLOCK 0.01

double hs_clock_at(const hs_clock_curve *curve, double power);

HS_INLINED hs_quad hs_clocks_at(const hs_clock_curve *curve, hs_quad power) {
    hs_quad clock = {0};
    for (size_t knot = 0; knot < curve->knots; knot++) {
        clock += curve->bend[knot] * hs_quad_positive(power - curve->power[knot]);
    }
    for (size_t i = 0; curve->knots == 0 && i < HS_QUAD; i++) {
        clock[i] = hs_clock_at(curve, power[i]);
    }
    return hs_quad_if(power >= 1, hs_quad_of(1), hs_quad_max(clock, hs_quad_of(HS_SLOWEST_CLOCK)));
}

double hs_clock_power_for(const hs_clock_curve *curve, double clock);

#endif
