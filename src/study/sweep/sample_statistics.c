#include "study/sweep/sample_statistics.h"

#include <stdlib.h>

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>

#include "base/numeric.h"

static const double Z_95 = 1.959963984540054;

enum { FEWEST_SAMPLES = 8, MOST_BINS = 50 };

hs_range hs_probability_interval(size_t count, size_t samples) {
    const double seen = (double)count;
    const double n = (double)samples;
    const double centre = (seen + Z_95 * Z_95 / 2) / (n + Z_95 * Z_95);
    const double reach = Z_95 * sqrt(seen * (n - seen) / n + Z_95 * Z_95 / 4) / (n + Z_95 * Z_95);
    return (hs_range){count == 0 ? 0 : centre - reach, count == samples ? 1 : centre + reach};
}

/* `inputs` rise. Equal ones share a bin, and the variance that bins would explain by chance is taken off. */
static double variance_share(const double *inputs, const double *outputs, size_t count) {
    const size_t per_bin = count / hs_min_size((size_t)sqrt((double)count), MOST_BINS);
    const double mean = gsl_stats_mean(outputs, 1, count);
    const double total = gsl_stats_tss_m(outputs, 1, count, mean);
    double between = 0;
    double bins = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = hs_min_size(first + per_bin, count);
        while (end < count && inputs[end] == inputs[end - 1]) {
            end++;
        }
        between += (double)(end - first) * hs_square(gsl_stats_mean(outputs + first, 1, end - first) - mean);
        bins++;
    }
    const double by_chance = (bins - 1) * (total - between) / ((double)count - bins);
    return hs_clamp((between - by_chance) / total, 0, 1);
}

/* Differences in the last few digits are rounding, and belong to no input. */
static bool varies(const double *values, size_t count) {
    const double low = gsl_stats_min(values, 1, count);
    const double high = gsl_stats_max(values, 1, count);
    return high - low > 1e-9 * hs_max(fabs(low), fabs(high));
}

hs_status hs_influence_of(const double *inputs, const double *outputs, size_t count, hs_influence *influence,
                          hs_error *error) {
    double *x = calloc(4 * count + 1, sizeof *x);
    if (x == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    double *y = x + count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        x[kept] = inputs[i];
        y[kept] = outputs[i];
        kept += isfinite(inputs[i]) && isfinite(outputs[i]);
    }
    *influence = (hs_influence){NAN, NAN};
    if (kept >= FEWEST_SAMPLES && varies(x, kept) && varies(y, kept)) {
        gsl_sort2(x, 1, y, 1, kept);
        *influence =
            (hs_influence){variance_share(x, y, kept), gsl_stats_spearman(x, 1, y, 1, kept, y + count)};
    }
    free(x);
    return HS_OK;
}
