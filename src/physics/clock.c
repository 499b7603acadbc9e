#include "physics/clock.h"

#include "base/numeric.h"

hs_clock_curve hs_clock_curve_of(const hs_gpu_spec *spec) {
    hs_clock_curve curve = {.exponent = spec->clock_exponent};
    double power = 0;
    double clock = 0;
    double slope = 0;
    for (size_t row = 0; isnan(curve.exponent) && row <= spec->clock_curve.count; row++) {
        const double *cells =
            row < spec->clock_curve.count ? spec->clock_curve.cells + 2 * row : (const double[]){1, 1};
        const double next_power = (cells[0] - spec->idle_power) / (1 - spec->idle_power);
        if (next_power > power) {
            const double next_slope = (cells[1] - clock) / (next_power - power);
            curve.power[curve.knots] = power;

            curve.bend[curve.knots++] = next_slope - slope;
            power = next_power;
            clock = cells[1];
            slope = next_slope;
        }
    }
    return curve;
}

double hs_clock_at(const hs_clock_curve *curve, double power) {
    if (power >= 1 || power <= 0) {
        return power >= 1 ? 1 : HS_SLOWEST_CLOCK;
    }
    double clock = 0;
    for (size_t knot = 0; knot < curve->knots; knot++) {
        clock += curve->bend[knot] * hs_max(power - curve->power[knot], 0);
    }
    if (curve->knots == 0) {
        clock = curve->exponent == 2 ? sqrt(power) : pow(power, 1 / curve->exponent);
    }
    return hs_max(clock, HS_SLOWEST_CLOCK);
}

double hs_clock_power_for(const hs_clock_curve *curve, double clock) {
    if (curve->knots == 0) {
        return pow(clock, curve->exponent);
    }
    double slope = curve->bend[0];
    double reached = 0;
    size_t knot = 0;
    for (; knot + 1 < curve->knots && reached + slope * (curve->power[knot + 1] - curve->power[knot]) < clock;
         knot++) {
        reached += slope * (curve->power[knot + 1] - curve->power[knot]);
        slope += curve->bend[knot + 1];
    }
    return curve->power[knot] + hs_ratio(clock - reached, slope, 0);
}
