#include "physics/chiller.h"

#include "base/numeric.h"

static const double ZERO_C_IN_K = 273.15;

/* Assumed distances between the refrigerant and the fluids that a datasheet names. */
static const double EVAPORATOR_K = 2;
static const double AIR_CONDENSER_K = 14;
static const double WATER_CONDENSER_K = 7;

/* Assumed: no machine works against boiling water, even one that has been given no `condenser_limit`. */
static const double HOTTEST_CONDENSER_C = 120;
static const double FADING_K = 20;

static double lift_K(const hs_chiller_spec *spec, double leaving_C, double condenser_C) {
    const double condensing_C =
        condenser_C + (spec->condenser == HS_AIR_COOLED ? AIR_CONDENSER_K : WATER_CONDENSER_K);
    return hs_max(condensing_C - (leaving_C - EVAPORATOR_K), spec->min_lift_K);
}

/* The share of Carnot's efficiency is the one that the rating point has. */
static hs_chiller_rating rate_by_lift(const hs_chiller_spec *spec, double leaving_C, double condenser_C) {
    const double rated_lift_K = lift_K(spec, spec->rated_supply_C, spec->rated_condenser_C);
    const double now_K = lift_K(spec, leaving_C, condenser_C);
    const double evaporating_share =
        (leaving_C - EVAPORATOR_K + ZERO_C_IN_K) / (spec->rated_supply_C - EVAPORATOR_K + ZERO_C_IN_K);
    const double cop = spec->cop * evaporating_share * rated_lift_K / now_K;
    const double capacity_W =
        spec->capacity_W * hs_max(1 - spec->derating_per_K * hs_max(now_K - rated_lift_K, 0), 0);
    return (hs_chiller_rating){capacity_W, capacity_W / cop, false};
}

static double biquadratic(const hs_rows *curve, double x, double y) {
    const double *c = curve->cells;
    return hs_max(c[0] + (c[1] + c[2] * x) * x + (c[3] + c[4] * y) * y + c[5] * x * y, 0);
}

static hs_chiller_rating rate_by_curves(const hs_chiller_spec *spec, double leaving_C, double condenser_C) {
    const double x =
        hs_clamp(leaving_C, spec->curve_supply_range.cells[0], spec->curve_supply_range.cells[1]);
    const double y =
        hs_clamp(condenser_C, spec->curve_condenser_range.cells[0], spec->curve_condenser_range.cells[1]);
    const double capacity_W = spec->capacity_W * biquadratic(&spec->capacity_curve, x, y);
    return (hs_chiller_rating){capacity_W, capacity_W / spec->cop * biquadratic(&spec->power_curve, x, y),
                               fabs(x - leaving_C) + fabs(y - condenser_C) > 0.05};
}

hs_chiller_rating hs_chiller_rate(const hs_chiller_spec *spec, double leaving_C, double condenser_C) {
    hs_chiller_rating rating = spec->capacity_curve.count > 0 ? rate_by_curves(spec, leaving_C, condenser_C)
                                                              : rate_by_lift(spec, leaving_C, condenser_C);
    const double working = hs_clamp((HOTTEST_CONDENSER_C - condenser_C) / FADING_K, 0, 1);
    rating.capacity_W *= working;
    rating.power_W *= working;
    return rating;
}

double hs_chiller_part_load(const hs_chiller_spec *spec, double load_share) {
    const double running = hs_max(load_share, spec->min_part_load);
    const double *c = spec->part_load_curve.cells;
    const double power = spec->part_load_curve.count > 0 ? c[0] + (c[1] + c[2] * running) * running
                                                         : hs_between(spec->no_load_power, 1, running);
    return hs_max(power, 0) * load_share / running;
}
