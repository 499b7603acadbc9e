#include "physics/valve.h"

#include "base/numeric.h"

/* Assumed: an equal-percentage plug, which by its law never shuts, does so over this last part of its travel.
 */
static const double SEATING = 0.05;

/* At a constant pressure across the valve alone. */
static double inherent_share(const hs_valve_spec *valve, double opening) {
    switch (valve->characteristic) {
    case HS_TRIM_EQUAL_PERCENTAGE:
        return pow(valve->rangeability, opening - 1) * hs_min(opening / SEATING, 1);
    case HS_TRIM_QUICK_OPENING:
        return sqrt(opening);
    default:
        return opening;
    }
}

/* Both losses go with the square of the flow. */
double hs_valve_flow_share(const hs_valve_spec *valve, double opening) {
    const double inherent = inherent_share(valve, hs_clamp(opening, 0, 1));
    return inherent / sqrt(valve->authority + (1 - valve->authority) * hs_square(inherent));
}
