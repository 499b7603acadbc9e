/* Every single failure, or pair of failures, of a scenario's equipment. */
#ifndef HS_STUDY_SWEEP_FAILURES_H
#define HS_STUDY_SWEEP_FAILURES_H

#include "api/scenario.h"
#include "schema/sweep.h"

typedef struct {
    size_t target_count;
    const char **targets;
    size_t count; /* of combinations: no failure, then each alone, then any pairs */
    double at_s;  /* NaN to go by each case's events */
} hs_failures;

/* `model` is the one whose spec holds `sweep`. */
hs_status hs_failures_list(const hs_model *model, const hs_group *sweep, hs_arena *arena,
                           hs_failures *failures, hs_error *error);

/* Adds "none", a target, or two joined by " + ". */
void hs_failures_name(const hs_failures *failures, size_t combination, hs_text *text);

/* Adds the trips to the scenario's events. */
hs_status hs_failures_apply(const hs_failures *failures, size_t combination, hs_scenario *scenario,
                            hs_error *error);

#endif
