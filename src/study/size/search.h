/* Searching along one setting for the border between passing and failing. */
#ifndef HS_STUDY_SIZE_SEARCH_H
#define HS_STUDY_SIZE_SEARCH_H

#include "study/size/hours.h"
#include "study/size/sizing.h"

typedef struct {
    const hs_scenario *scenario;
    const hs_size_hours *hours;
    const hs_run_control *control;
    hs_size *size;
} hs_search;

/* Runs the scenario with the setting at `value`, at each hour that is searched, and adds that to the size's
 * trials. */
hs_status hs_search_try(const hs_search *search, double value, const hs_size_trial **trial, hs_error *error);

/* Answers the size, between its `low` and `high`. */
hs_status hs_search_run(const hs_search *search, hs_error *error);

/* Takes a passing trial as the answer. */
void hs_search_settle(hs_size *size, hs_size_answer answer, const hs_size_trial *pass);

/* To four figures, so that a value reads as it was tried. */
static inline double hs_search_round(double value) {
    return hs_round_figures(value, 4);
}

#endif
