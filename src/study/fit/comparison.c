#include "study/fit/comparison.h"

#include <stdlib.h>

#include "base/numeric.h"

/* `predicted` has a value, or NaN, for each reading. */
static hs_misfit misfit_of(const hs_series *readings, const double *predicted) {
    hs_misfit misfit = {.peak_time_s = NAN};
    double squares = 0;
    double errors = 0;
    double measured = 0;
    for (size_t i = 0; i < readings->count; i++) {
        const double error = predicted[i] - readings->value[i];
        if (!isfinite(error)) {
            continue;
        }
        if (misfit.readings++ == 0 || fabs(error) > fabs(misfit.peak)) {
            misfit.peak = error;
            misfit.peak_time_s = readings->time_s[i];
        }
        squares += hs_square(error);
        errors += error;
        measured += readings->value[i];
    }
    const double count = (double)misfit.readings;
    misfit.rmse = sqrt(hs_ratio(squares, count, NAN));
    misfit.bias = hs_ratio(errors, count, NAN);
    misfit.cv_rmse = hs_ratio(misfit.rmse * count, fabs(measured), NAN);
    return misfit;
}

hs_status hs_compare(const hs_trend_log *trend, const hs_scenario *scenario, const hs_run_control *control,
                     hs_comparison *comparison, hs_notes *warnings, hs_error *error) {
    *comparison = (hs_comparison){trend, calloc(trend->reading_count, sizeof(double)),
                                  calloc(trend->channel_count, sizeof(hs_misfit))};
    if (comparison->predicted == NULL || comparison->misfits == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    HS_TRY(hs_trend_predict(trend, scenario, control, comparison->predicted, warnings, error));
    for (size_t i = 0; i < trend->channel_count; i++) {
        const hs_channel *channel = &trend->channels[i];
        comparison->misfits[i] = misfit_of(&channel->readings, comparison->predicted + channel->first);
        if (comparison->misfits[i].readings == 0) {
            return HS_REFUSE(error, "%s never has a value in this scenario; does it have that equipment?",
                             channel->name);
        }
    }
    return HS_OK;
}

void hs_comparison_free(hs_comparison *comparison) {
    free(comparison->predicted);
    free(comparison->misfits);
    *comparison = (hs_comparison){0};
}
