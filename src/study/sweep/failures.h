/* The combinations of maintenance and failures that a sweep goes through. */
#ifndef HS_STUDY_SWEEP_FAILURES_H
#define HS_STUDY_SWEEP_FAILURES_H

#include "schema/sweep.h"
#include "study/failure_modes.h"

enum { HS_ONSETS = HS_DURING_RUN + 1, HS_MOST_AT_ONCE = 2 };

typedef struct {
    uint32_t modes[HS_ONSETS][HS_MOST_AT_ONCE]; /* those out of service, and those that fail */
    uint8_t count[HS_ONSETS];
    bool alone;        /* without the scenario's events */
    bool unending;     /* with the utility lost for good */
    double stands_for; /* itself and those alike */
} hs_contingency;

/* First comes the scenario as it is, and then maintenance alone. Each of those then meets the failures.
   A review ends with each single failure alone, since an outage can also hide one: it starts the standbys.
   Each generator is also taken away in an outage that has no end. */
typedef struct {
    bool is_review;        /* the sweep has a `maintenance` */
    const hs_model *model; /* of the scenario as written */
    hs_failure_modes modes;
    size_t count;
    hs_contingency *combinations;
    double at_s; /* NaN to go by each case's events */
} hs_failures;

/* `model` is of `scenario`, and its spec holds `sweep`. */
hs_status hs_failures_list(const hs_scenario *scenario, const hs_model *model, const hs_group *sweep,
                           hs_arena *arena, hs_failures *failures, hs_error *error);

/* Adds "none", a name, or two joined by " + "; and " alone" or " in an endless outage" where that is so. */
void hs_failures_name(const hs_failures *failures, size_t combination, hs_onset onset, hs_text *text);

/* When the event next happens, at or after `from_s`; INFINITY if it does not. */
double hs_event_due_s(const hs_event_spec *event, double from_s);

/* Of a scenario to which they have not been applied. */
double hs_failures_time_s(const hs_failures *failures, const hs_scenario *scenario);

/* No `restore` of the scenario's ends them. */
hs_status hs_failures_apply(const hs_failures *failures, const hs_contingency *combination,
                            hs_scenario *scenario, hs_error *error);

#endif
