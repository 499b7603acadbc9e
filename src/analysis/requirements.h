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

/* By their keys, but for the first: that the IT load keep its power goes with any. */
#define HS_REQUIREMENTS(X)                                                                                   \
    X(it_power)                                                                                              \
    X(supply_limit) X(room_limit) X(rack_limits) X(no_throttle) X(no_shutdown) X(gpu_limit) X(rise_rate)     \
        X(ready_within) X(pod_supply_band)
#define HS_AS_REQUIREMENT(key) HS_REQUIRE_##key,
typedef enum { HS_REQUIREMENTS(HS_AS_REQUIREMENT) HS_REQUIREMENT_COUNT } hs_requirement;

const char *hs_requirement_key(hs_requirement requirement);
bool hs_is_required(const hs_require_spec *require, hs_requirement requirement);

/* A bit for each that has been broken. */
unsigned hs_requirements_broken(const hs_monitor *monitor);

#endif
