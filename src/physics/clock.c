#include "physics/clock.h"

#include "base/numeric.h"

static const double SLOWEST_CLOCK = 0.01;

hs_clock_curve hs_clock_curve_of(const hs_gpu_spec *spec) {
    hs_clock_curve curve = {.exponent = spec->clock_exponent};
    double power = 0;
    double clock = 0;
    double slope = 0;
    for (size_t row = 0; row <= spec->clock_curve.count; row++) {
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

enum { WIDTH = 8 };

HS_INLINED void follow_lines(const hs_clock_curve *curve, size_t count, double *values) {
    double clocks[WIDTH] = {0};
    for (size_t knot = 0; knot < curve->knots; knot++) {
#pragma omp simd
        for (size_t i = 0; i < count; i++) {
            clocks[i] += curve->bend[knot] * hs_max(values[i] - curve->power[knot], 0);
        }
    }
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        values[i] = values[i] >= 1 ? 1 : hs_max(clocks[i], SLOWEST_CLOCK);
    }
}

HS_VECTORISED void hs_clocks_at(const hs_clock_curve *curve, size_t count, double *values) {
    if (isnan(curve->exponent)) {
        const size_t whole = count / WIDTH * WIDTH;
        for (size_t i = 0; i < whole; i += WIDTH) {
            follow_lines(curve, WIDTH, values + i);
        }
        for (size_t i = whole; i < count; i++) {
            follow_lines(curve, 1, values + i);
        }
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const double power = hs_max(values[i], 0);
        values[i] = power >= 1 ? 1
                               : hs_max(curve->exponent == 2 ? sqrt(power) : pow(power, 1 / curve->exponent),
                                        SLOWEST_CLOCK);
    }
}

double hs_clock_at(const hs_clock_curve *curve, double power) {
    hs_clocks_at(curve, 1, &power);
    return power;
}

double hs_clock_power_for(const hs_clock_curve *curve, double clock) {
    if (!isnan(curve->exponent)) {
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
