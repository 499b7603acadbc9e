#include "study/fit/comparison.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "study/scoped.h"

/* Steps land on the readings, so nothing is interpolated. */
hs_status hs_trend_predict(const hs_trend_log *trend, const hs_scenario *scenario,
                           const hs_run_control *control, double *predicted, hs_notes *warnings,
                           hs_error *error) {
    HS_SCOPED_SIMULATION *simulation = NULL;
    HS_SCOPED(hs_arena_free) hs_arena arena = {0};
    size_t *taken = HS_NEW(&arena, size_t, trend->channel_count); /* of each channel's readings */
    HS_TRY(taken != NULL ? hs_simulation_create(scenario, &simulation, error) : HS_OUT_OF_MEMORY(error));
    hs_notes_add_all(warnings, &hs_simulation_model(simulation)->warnings);
    hs_simulation_design_faults(simulation, warnings);
    for (double time_s = 0; isfinite(time_s);) {
        HS_TRY(hs_check_interrupt(control, error));
        HS_TRY(hs_simulation_advance_to(simulation, time_s, error));
        double next_s = INFINITY;
        for (size_t i = 0; i < trend->channel_count; i++) {
            const hs_channel *channel = &trend->channels[i];
            const hs_series *readings = &channel->readings;
            for (; taken[i] < readings->count && readings->time_s[taken[i]] <= time_s; taken[i]++) {
                predicted[channel->first + taken[i]] =
                    hs_simulation_value(simulation, channel->point.signal, channel->point.index);
            }
            next_s = taken[i] < readings->count ? hs_min(next_s, readings->time_s[taken[i]]) : next_s;
        }
        time_s = next_s;
    }
    return HS_OK;
}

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
