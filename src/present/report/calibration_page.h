/* The page that lays a model over a site's measurements. */
#ifndef HS_PRESENT_REPORT_CALIBRATION_PAGE_H
#define HS_PRESENT_REPORT_CALIBRATION_PAGE_H

#include <jansson.h>

#include "study/fit/calibration.h"

typedef struct {
    const char *scenario_path;
    const char *log_path;
    const hs_scenario *scenario;  /* as it was given */
    const char *const *overrides; /* ends in NULL */
    const hs_comparison *comparison;
    const hs_calibration *calibration; /* the fit that the comparison comes from, or NULL */
    json_t *summary;                   /* of the comparison or the fit */
    hs_unit_system units;
} hs_overlay;

hs_status hs_overlay_write(const hs_overlay *overlay, const hs_notes *warnings, const char *path,
                           hs_error *error);

#endif
