/* A result file as one HTML page. This side chooses and packs the data; web/report*.js draws it. */
#ifndef HS_PRESENT_REPORT_REPORT_H
#define HS_PRESENT_REPORT_REPORT_H

#include <stddef.h>

#include "base/limits.h"
#include "base/units.h"

/* `results` are paths, and end in NULL. Several are overlaid, and must then be runs. */
hs_status hs_report_write(const char *const *results, const char *path, hs_unit_system units,
                          hs_error *error);

#endif
