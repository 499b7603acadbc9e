/* How far a model is from a trend log. An error is the model less the measurement. */
#ifndef HS_STUDY_FIT_COMPARISON_H
#define HS_STUDY_FIT_COMPARISON_H

#include "base/run_control.h"
#include "study/fit/trend_log.h"

typedef struct {
    size_t readings; /* those at which the model has a value too */
    double rmse;
    double bias;
    double peak; /* the largest in size, with its sign */
    double peak_time_s;
    double cv_rmse; /* the RMSE over the mean reading; NaN if that mean is 0 */
} hs_misfit;

typedef struct {
    const hs_trend_log *trend;
    double *predicted;  /* for each of the trend's readings */
    hs_misfit *misfits; /* for each of its channels */
} hs_comparison;

/* Runs the trend's scenario, or a changed copy of it, and gives the model's value at every reading. Several
   threads may do so at once. `warnings` may be NULL. */
hs_status hs_trend_predict(const hs_trend_log *trend, const hs_scenario *scenario,
                           const hs_run_control *control, double *predicted, hs_notes *warnings,
                           hs_error *error);

/* As hs_trend_predict, but refuses a signal that never has a value. Free the comparison whether or not this
   succeeds. */
hs_status hs_compare(const hs_trend_log *trend, const hs_scenario *scenario, const hs_run_control *control,
                     hs_comparison *comparison, hs_notes *warnings, hs_error *error);
void hs_comparison_free(hs_comparison *comparison);

/* The kind of the difference between two values of this kind. */
static inline hs_quantity hs_error_quantity(hs_quantity kind) {
    return kind == HS_TEMPERATURE ? HS_DIFFERENCE : kind;
}

#endif
