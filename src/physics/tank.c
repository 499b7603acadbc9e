#include "physics/tank.h"

#include <gsl/gsl_sf_erf.h>
#include <stdbool.h>

#include "base/root.h"

static const double GRAVITY_M_S2 = 9.80665;

/* The outlet of a vessel with axial dispersion, as a share of an inlet step: Brenner's (1962) solution for
   closed ends, to the first reflection, which is all that counts at breakthrough. */
static double step_response(double dispersion, double turnovers) {
    const double peclet = 1 / dispersion;
    const double scale = sqrt(peclet / (4 * turnovers));
    const double ahead = (1 - turnovers) * scale;
    const double mirrored = exp(peclet + gsl_sf_log_erfc((1 + turnovers) * scale));
    return erfc(ahead) / 2 +
           sqrt(peclet * turnovers / M_PI) * (3 + peclet * (1 + turnovers) / 2) * exp(-ahead * ahead) -
           (1 + peclet * (3 + 4 * turnovers) + hs_square(peclet * (1 + turnovers)) / 2) * mirrored / 2;
}

static double breakthrough(double log_dispersion, void *efficiency) {
    return step_response(exp(log_dispersion), *(const double *)efficiency) - 0.1;
}

double hs_tank_dispersion(double efficiency) {
    /* For a front this sharp the outlet is the normal distribution, whose tenth lies 1.2816 deviations early.
     */
    if (efficiency > 0.98) {
        return hs_square((1 - efficiency) / 1.2816) / 2;
    }
    return exp(hs_root_between(breakthrough, &efficiency, log(1e-4), log(3.0), 1e-9));
}

/* One row of the elimination, from a parcel to the next. */
typedef struct {
    double held;    /* the mass that the next acts with, once those before it are eliminated */
    double forward; /* the share of that which is at the parcel's temperature */
    double back;    /* how far the parcel follows the next */
} elimination;

static elimination eliminate(hs_column column, size_t parcel, double held, double number) {
    const double next = hs_column_share(column, parcel + 1);
    const double link = 2 * number / (hs_column_share(column, parcel) + next);
    const double back = link / (held + link);
    const double passed = held * back;
    return (elimination){next + passed, hs_ratio(passed, next + passed, 1), back};
}

/* As hs_between, but with less to do once `to`, the previous row's result, is known. */
static double blend(double from, double to, double share) {
    return (from - share * from) + share * to;
}

/* Implicit, because a part-filled parcel can be arbitrarily thin. */
void hs_tank_diffuse(hs_column column, double spread, double *scratch) {
    const double number = spread * hs_square((double)column.count);
    if (number <= 0) {
        return;
    }
    double *cells = column.cells;
    elimination row = {.held = hs_column_share(column, 0)};
    bool repeats = false; /* as the rows between whole parcels soon do, which saves their divisions */
    for (size_t i = 0; i < column.count; i++) {
        if (!repeats || i + 1 == column.count) {
            const double held = row.held;
            row = eliminate(column, i, held, number);
            repeats = i > 0 && row.held == held;
        }
        scratch[i] = row.back;
        cells[i + 1] = blend(cells[i + 1], cells[i], row.forward);
    }
    for (size_t i = column.count; i-- > 0;) {
        cells[i] = blend(cells[i], cells[i + 1], scratch[i]);
    }
}

/* Pools adjacent violators: each pool is mixed with the one above for as long as it is the warmer. */
void hs_tank_overturn(hs_column column, double *scratch) {
    double *cells = column.cells;
    size_t stable = 0;
    while (stable < column.count && cells[stable] >= cells[stable + 1] - 1e-9) {
        stable++;
    }
    if (stable == column.count) {
        return;
    }
    double *mass = scratch;
    double *first = scratch + column.count + 1;
    size_t pools = 0;
    for (size_t i = 0; i <= column.count; i++, pools++) {
        cells[pools] = cells[i];
        mass[pools] = hs_column_share(column, i);
        first[pools] = (double)i;
        for (; pools > 0 && cells[pools] > cells[pools - 1]; pools--) {
            mass[pools - 1] += mass[pools];
            cells[pools - 1] = hs_between(cells[pools - 1], cells[pools], mass[pools] / mass[pools - 1]);
        }
    }
    for (size_t i = column.count + 1; i-- > 0;) {
        pools -= (double)i < first[pools - 1];
        cells[i] = cells[pools - 1];
    }
}

double hs_tank_froude(double flow_m3_s, double diffuser_length_m, double diffuser_height_m,
                      double density_contrast) {
    return flow_m3_s / diffuser_length_m /
           sqrt(GRAVITY_M_S2 * fabs(density_contrast) * pow(diffuser_height_m, 3));
}

double hs_tank_volume_m3(double load_W, double time_s, double heat_J_m3_K, double rise_K, double efficiency) {
    return load_W * time_s / (heat_J_m3_K * rise_K * efficiency);
}
