#include "physics/cooler_fit.h"

#include "base/numeric.h"

enum { UA, AIR, EXPONENT, UNKNOWNS };
enum { MOST_STEPS = 200 };

/* Doubling the air, or adding 0.7 to the exponent, must mend a point by about this much. */
static const double PULL_K = 0.03;
static const double MOST_EXPONENT = 2;
static const double NUDGE = 1e-6;

typedef struct {
    double by[UNKNOWNS];
} change;

static hs_cooler changed(hs_cooler cooler, const change *made) {
    cooler.ua *= exp(made->by[UA]);
    cooler.air *= exp(made->by[AIR]);
    cooler.water_exponent =
        hs_clamp(cooler.water_exponent + cooler.evaporative * made->by[EXPONENT], 0, MOST_EXPONENT);
    return cooler;
}

double hs_cooler_point_heat_W(const hs_cooler *cooler, const hs_cooler_point *point) {
    const hs_cooler_setting setting = hs_cooler_set(cooler, &point->duty);
    return hs_cooler_conductance_W_K(&setting, point->fan_speed) *
           (point->duty.entering_C - point->duty.sink_C);
}

typedef struct {
    hs_cooler first;
    const hs_cooler_point *points;
    size_t count;
} problem;

/* A row for each point, and then one that pulls each unknown but the transfer back to where it began. */
static double residual_K(const problem *fit, const change *made, size_t row) {
    if (row >= fit->count) {
        return PULL_K * made->by[AIR + row - fit->count];
    }
    const hs_cooler cooler = changed(fit->first, made);
    const hs_cooler_point *point = &fit->points[row];
    return (hs_cooler_point_heat_W(&cooler, point) - point->heat_W) / point->duty.water_W_K;
}

static double squares(const problem *fit, const change *made) {
    double sum = 0;
    for (size_t row = 0; row < fit->count + UNKNOWNS - 1; row++) {
        sum += hs_square(residual_K(fit, made, row));
    }
    return sum;
}

/* Gauss-Jordan, which needs no pivoting where the matrix is positive definite. */
static void solve(double matrix[UNKNOWNS][UNKNOWNS], double vector[UNKNOWNS]) {
    for (size_t pivot = 0; pivot < UNKNOWNS; pivot++) {
        for (size_t row = 0; row < UNKNOWNS; row++) {
            const double share = (matrix[row][pivot] - (row == pivot)) / matrix[pivot][pivot];
            vector[row] -= share * vector[pivot];
            for (size_t column = 0; column < UNKNOWNS; column++) {
                matrix[row][column] -= share * matrix[pivot][column];
            }
        }
    }
}

/* Levenberg's. */
static change step_from(const problem *fit, change made, double damping) {
    double normal[UNKNOWNS][UNKNOWNS] = {{damping, 0, 0}, {0, damping, 0}, {0, 0, damping}};
    double step[UNKNOWNS] = {0};
    for (size_t row = 0; row < fit->count + UNKNOWNS - 1; row++) {
        const double here_K = residual_K(fit, &made, row);
        double slopes[UNKNOWNS];
        for (size_t i = 0; i < UNKNOWNS; i++) {
            change nudged = made;
            nudged.by[i] += NUDGE;
            slopes[i] = (residual_K(fit, &nudged, row) - here_K) / NUDGE;
            step[i] -= slopes[i] * here_K;
        }
        for (size_t i = 0; i < UNKNOWNS; i++) {
            for (size_t j = 0; j < UNKNOWNS; j++) {
                normal[i][j] += slopes[i] * slopes[j];
            }
        }
    }
    solve(normal, step);
    for (size_t i = 0; i < UNKNOWNS; i++) {
        made.by[i] += hs_clamp(step[i], -1, 1);
    }
    return made;
}

void hs_cooler_fit(hs_cooler *cooler, const hs_cooler_point *points, size_t count) {
    const problem fit = {*cooler, points, count};
    change best = {{0}};
    double least = squares(&fit, &best);
    double damping = 1;
    for (size_t i = 0; i < MOST_STEPS && damping < 1e6 && least > 1e-20; i++) {
        const change tried = step_from(&fit, best, damping);
        const double sum = squares(&fit, &tried);
        const bool better = sum < least * (1 - 1e-9);
        best = better ? tried : best;
        least = better ? sum : least;
        damping = better ? hs_max(damping / 4, 1e-6) : damping * 16;
    }
    *cooler = changed(fit.first, &best);
}
