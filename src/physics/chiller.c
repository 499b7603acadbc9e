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

/* The two of a column's values that lie round `x`, or else the two nearest; both the same if it has only one.
 */
static hs_range neighbours(const hs_rows *table, size_t column, double x) {
    hs_range all = {INFINITY, -INFINITY};
    for (size_t i = 0; i < table->count; i++) {
        all = (hs_range){hs_min(all.low, table->cells[3 * i + column]),
                         hs_max(all.high, table->cells[3 * i + column])};
    }
    hs_range near = all;
    for (size_t i = 0; i < table->count; i++) {
        const double value = table->cells[3 * i + column];
        near.low = value <= x && value < all.high ? hs_max(near.low, value) : near.low;
        near.high = value > x && value > all.low ? hs_min(near.high, value) : near.high;
    }
    return near;
}

static double listed_W(const hs_rows *table, double leaving_C, double condenser_C) {
    const double *row = table->cells;
    while (row[0] != leaving_C || row[1] != condenser_C) {
        row += 3;
    }
    return row[2];
}

static double along(hs_range span, double x, double low_W, double high_W) {
    const double share = hs_ratio(x - span.low, span.high - span.low, 0);
    return hs_min(hs_between(low_W, high_W, share), hs_between(low_W, high_W, hs_clamp(share, 0, 1)));
}

double hs_chiller_table_W(const hs_rows *table, double leaving_C, double condenser_C, bool *beyond) {
    const hs_range water = neighbours(table, 0, leaving_C);
    const hs_range air = neighbours(table, 1, condenser_C);
    *beyond = leaving_C < water.low - 0.05 || condenser_C > air.high + 0.05;
    return hs_max(along(water, leaving_C,
                        along(air, condenser_C, listed_W(table, water.low, air.low),
                              listed_W(table, water.low, air.high)),
                        along(air, condenser_C, listed_W(table, water.high, air.low),
                              listed_W(table, water.high, air.high))),
                  0);
}

/* The share of Carnot's efficiency is the one that the rating point has. */
static hs_chiller_rating rate_by_lift(const hs_chiller_spec *spec, double leaving_C, double condenser_C) {
    const double rated_lift_K = lift_K(spec, spec->rated_supply_C, spec->rated_condenser_C);
    const double now_K = lift_K(spec, leaving_C, condenser_C);
    const double evaporating_share =
        (leaving_C - EVAPORATOR_K + ZERO_C_IN_K) / (spec->rated_supply_C - EVAPORATOR_K + ZERO_C_IN_K);
    const double cop = spec->cop * evaporating_share * rated_lift_K / now_K;
    bool beyond = false;
    const double capacity_W =
        spec->capacity_table.count > 0
            ? hs_chiller_table_W(&spec->capacity_table, leaving_C, condenser_C, &beyond)
            : spec->capacity_W * hs_max(1 - spec->derating_per_K * hs_max(now_K - rated_lift_K, 0), 0);
    return (hs_chiller_rating){capacity_W, capacity_W / cop, beyond};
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
    rating.capacity_W *= working * spec->max_part_load;
    rating.power_W *= working;
    return rating;
}

double hs_chiller_part_load(const hs_chiller_spec *spec, double load_share) {
    const double load = load_share * spec->max_part_load;
    const double running = hs_max(load, spec->min_part_load);
    const double unloaded = hs_max(running, spec->min_unloading);
    const double *c = spec->part_load_curve.cells;
    const double power = spec->part_load_curve.count > 0 ? c[0] + (c[1] + c[2] * unloaded) * unloaded
                                                         : hs_between(spec->no_load_power, 1, unloaded);
    return hs_max(power, 0) * load / running;
}
