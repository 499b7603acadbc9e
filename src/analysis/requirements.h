/* Which of the scenario's requirements a run has broken. */
#ifndef HS_ANALYSIS_REQUIREMENTS_H
#define HS_ANALYSIS_REQUIREMENTS_H

#include "analysis/records.h"

/* When the first was; HS_NEVER if none has been. Adds a sentence for each to `reasons`, which may be NULL. It
   says what "would" happen of one that was broken after the run's end. */
hs_time hs_requirements_breach(const hs_monitor *monitor, hs_notes *reasons);

/* A time of the run for people. Days into a weather file, the date says more than the time that has passed.
 */
hs_shown hs_show_moment(const hs_model *model, hs_time time);

#endif
