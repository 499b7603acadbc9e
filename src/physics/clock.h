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

/* A knot in each of four places. */
typedef struct {
    hs_quad power;
    hs_quad bend;
    hs_quad bend_offset; /* the product of those two */
} hs_clock_knots;

HS_INLINED void hs_clock_spread(const hs_clock_curve *curve, hs_clock_knots *knots) {
    for (size_t i = 0; i < curve->knots; i++) {
        knots[i] = (hs_clock_knots){hs_quad_of(curve->power[i]), hs_quad_of(curve->bend[i]),
                                    hs_quad_of(curve->power[i] * curve->bend[i])};
    }
}

typedef struct {
    hs_quad clock;
    hs_quad slope; /* against power */
} hs_clocks;

/* For powers up to 1, and without the bounds of hs_clock_at. */
HS_INLINED hs_clocks hs_clocks_at(const hs_clock_curve *curve, const hs_clock_knots *knots, hs_quad power) {
    hs_quad slope = {0};
    hs_quad offset = {0};
    for (const hs_clock_knots *knot = knots; knot < knots + curve->knots; knot++) {
        const hs_quad_mask beyond = power > knot->power;
        slope += hs_quad_where(beyond, knot->bend);
        offset += hs_quad_where(beyond, knot->bend_offset);
    }
    if (curve->knots > 0) {
        return (hs_clocks){slope * power - offset, slope};
    }
    const hs_quad clock = {hs_clock_at(curve, power[0]), hs_clock_at(curve, power[1]),
                           hs_clock_at(curve, power[2]), hs_clock_at(curve, power[3])};
    return (hs_clocks){clock, hs_quad_where(power > 0, clock / (curve->exponent * power))};
}

double hs_clock_power_for(const hs_clock_curve *curve, double clock);

#endif
