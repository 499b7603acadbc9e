#include "study/risk/exceedance.h"

#include "base/numeric.h"

enum { BINS = 400 };

/* A loss is shared between the bins on either side of it, which keeps its mean. The last has all that are
 * larger. */
static void add_loss(double rates[BINS + 2], double bins, double rate) {
    const size_t below = (size_t)hs_min(bins, BINS + 1);
    const double above = below <= BINS ? bins - (double)below : 0;
    rates[below] += rate * (1 - above);
    rates[below + (above > 0)] += rate * above;
}

/* Incidents come at random, so their sum is compound Poisson, and Panjer's recursion gives it. What a pair
 * adds is taken for a loss of its own. */
double hs_exceedance_chance(const hs_strata *strata, double gpu_hours) {
    double rates[BINS + 2] = {0};
    for (const hs_stratum *stratum = strata->items; stratum < strata->items + strata->count; stratum++) {
        double weights = 0;
        for (size_t i = 0; i < stratum->count; i++) {
            weights += stratum->samples[i].weight;
        }
        for (const hs_sample *each = stratum->samples; each < stratum->samples + stratum->count; each++) {
            add_loss(rates, BINS * hs_max(each->added.of[HS_GPU_HOURS], 0) / gpu_hours,
                     stratum->rate * each->weight / weights);
        }
    }
    double rate = 0;
    for (size_t i = 1; i <= BINS + 1; i++) {
        rate += rates[i];
    }
    double chances[BINS + 1] = {exp(-rate)};
    double beyond = -expm1(-rate);
    for (size_t sum = 1; sum <= BINS; sum++) {
        for (size_t i = 1; i <= sum; i++) {
            chances[sum] += (double)i / (double)sum * rates[i] * chances[sum - i];
        }
        beyond -= chances[sum];
    }
    return hs_max(beyond, 0);
}
