/* What is shown of each kind of result. The facts are its summary, with its `title` and `plant`; a report
   adds the `file`, `version`, `overrides`, `assumptions`, `files`, `series` and `columns` of a result file.
 */
#ifndef HS_PRESENT_FIGURES_FIGURES_H
#define HS_PRESENT_FIGURES_FIGURES_H

#include "present/figures/sheet.h"

hs_describer hs_describe_run;
hs_describer hs_describe_overlay; /* of its `runs` */
hs_describer hs_describe_size;
hs_describer hs_describe_risk;
hs_describer hs_describe_tuning;
hs_describer hs_describe_year;        /* with any `starts` of its ride-through, each like the worst */
hs_describer hs_describe_sweep;       /* with the `labels` of its columns and some `cases`: see cases.h */
hs_describer hs_describe_calibration; /* a fit, or a comparison */

/* Gives the lab's answer its `sheets`: a banner, and then what goes under the charts. They stand for the
   events of its `summary`, which may be very many. */
void hs_describe_lab_run(json_t *answer);

/* "39.9 m3 to 41.28 m3" for one of a fit's `settings`, or why it has no interval. A JSON string. */
json_t *hs_fitted_interval(const hs_medium *medium, const json_t *setting);

/* A part of a sweep of risks. */
hs_describer hs_describe_designs;

/* Parts of a run. */
hs_describer hs_describe_headlines;
hs_describer hs_describe_margins;
hs_describer hs_describe_hand_check;

#endif
