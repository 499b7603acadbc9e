/* A result file as one HTML page. This side reads and packs the data, figures/ describes it, and
   web/report*.js draws its charts. */
#ifndef HS_PRESENT_REPORT_REPORT_H
#define HS_PRESENT_REPORT_REPORT_H

#include <stddef.h>

#include "base/limits.h"
#include "base/units.h"

/* `results` are paths, and end in NULL. Several are overlaid, and must then be runs. */
hs_status hs_report_write(const char *const *results, const char *path, hs_unit_system units,
                          hs_error *error);

/* Whether the report of a sweep is at this path. */
bool hs_report_is_of_sweep(const char *path);

#endif
