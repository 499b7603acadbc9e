/* Finding the settings with which a scenario best matches a trend log, and how well the log pins them down.
 */
#ifndef HS_STUDY_FIT_CALIBRATION_H
#define HS_STUDY_FIT_CALIBRATION_H

#include "study/fit/comparison.h"
#include "study/fit/least_squares.h"

typedef enum {
    HS_DETERMINED,
    HS_AT_BOUND,    /* the best value lies at or beyond one of its bounds */
    HS_CONFOUNDED,  /* other settings can make up for a change in it */
    HS_UNDETERMINED /* it has too little effect on what was measured */
} hs_finding;

typedef struct {
    hs_path path;
    hs_quantity quantity;
    hs_range bounds;
    double start; /* the scenario's own value; NaN if it has none */

    double value;
    hs_finding finding;
    double standard_error; /* NaN unless it is determined */
    hs_range interval;     /* of 95 % confidence; likewise */
    bool confounded_with[HS_MOST_UNKNOWNS];
} hs_unknown;

/* Start with `hs_calibration calibration = {.trend = &trend}`, and add the settings to vary. */
typedef struct {
    const hs_trend_log *trend;
    hs_unknown unknowns[HS_MOST_UNKNOWNS];
    size_t unknown_count;

    hs_comparison before;
    hs_comparison after;
    double correlation[HS_MOST_UNKNOWNS][HS_MOST_UNKNOWNS];
    bool converged;
    size_t runs;
} hs_calibration;

/* A setting to fit, and its bounds as they would be typed. */
typedef struct {
    const char *path;
    const char *low;
    const char *high;
} hs_fit_bounds;

hs_status hs_calibration_vary(hs_calibration *calibration, hs_fit_bounds typed, hs_error *error);

/* The result is the same on any number of threads. */
hs_status hs_calibrate(hs_calibration *calibration, const hs_run_control *control, hs_notes *warnings,
                       hs_error *error);

/* Whether the search came to rest, with every setting determined. */
bool hs_calibration_is_conclusive(const hs_calibration *calibration);

/* Gives a scenario the fitted values. */
hs_status hs_calibration_apply(const hs_calibration *calibration, hs_scenario *scenario, hs_error *error);

#endif
