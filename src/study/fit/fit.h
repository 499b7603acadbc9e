/* A scenario against a site's measurements: how far apart they are, and which settings bring them together.
 */
#ifndef HS_STUDY_FIT_FIT_H
#define HS_STUDY_FIT_FIT_H

#include <stdio.h>

#include "study/fit/calibration.h"
#include "study/outcome.h"

typedef struct {
    hs_trend_log_options log;  /* from hs_trend_log_defaults */
    const hs_fit_bounds *vary; /* a comparison uses none of these three */
    size_t vary_count;
    void (*write_comment)(FILE *stream, const json_t *fit, const char *log_path); /* may be NULL */
    hs_study_output output; /* the calibrated scenario, which that comment heads */
} hs_fit_options;

/* Its parts point to one another, so it stays where it is. */
typedef struct {
    hs_outcome outcome;
    hs_trend_log log;
    hs_calibration calibration; /* of which a comparison fills only `before` */
} hs_fit_result;

hs_status hs_study_compare(const hs_scenario *scenario, const hs_fit_options *options,
                           const hs_run_control *control, hs_fit_result *result, hs_error *error);
hs_status hs_study_fit(const hs_scenario *scenario, const hs_fit_options *options,
                       const hs_run_control *control, hs_fit_result *result, hs_error *error);
void hs_fit_result_free(hs_fit_result *result);

#endif
