#include "base/series.h"

#include <gsl/gsl_interp.h>
#include <stdlib.h>

#include "base/numeric.h"

size_t hs_series_find(const hs_series *series, double time_s) {
    const size_t last = series->count - 1;
    return time_s >= series->time_s[last] ? last : gsl_interp_bsearch(series->time_s, time_s, 0, last);
}

double hs_series_at(const hs_series *series, double time_s) {
    const size_t i = hs_series_find(series, time_s);
    if (i + 1 == series->count || time_s <= series->time_s[i]) {
        return series->value[i];
    }
    const double share = (time_s - series->time_s[i]) / (series->time_s[i + 1] - series->time_s[i]);
    return hs_between(series->value[i], series->value[i + 1], share);
}

void hs_series_free(hs_series *series) {
    free(series->time_s);
    free(series->value);
    *series = (hs_series){0};
}
