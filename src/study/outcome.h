/* What all studies have in common. Each is one function:

     hs_study_NAME(scenario, &options, &control, &result, error)

   Zeroed options are the defaults. The scenario is not changed, and the result may outlive it. The result is
   to be freed whatever the status, and has an hs_outcome. */
#ifndef HS_STUDY_OUTCOME_H
#define HS_STUDY_OUTCOME_H

#include "api/scenario.h"
#include "base/run_control.h"
#include "io/result/result_file.h"

/* Where a study's result goes. Zeroed, nothing is written. */
typedef struct {
    const char *path;
    const char *report;           /* a page to be made of it, and so checked too; "" for the usual name */
    const char *const *overrides; /* each "PATH=VALUE" that it records; may be NULL, or ends in NULL */
    const hs_notes *warnings;     /* the caller's own, which the outcome lists first; may be NULL */
} hs_study_output;

/* An interrupted run or year fails, and yet has an answer for as far as it came. */
typedef struct {
    json_t *json; /* the answer, as --json prints it; NULL if there is none */
    bool unmet;   /* the answer is a failure, or inconclusive */
    hs_notes warnings;
    const char *title;  /* these three may be NULL */
    const char *path;   /* which for a partial result is beside any earlier file */
    const char *report; /* where the page goes */
    hs_arena arena;
} hs_outcome;

void hs_outcome_free(hs_outcome *outcome);

/* The rest is for the studies themselves. `outcome` starts zeroed, and `scenario` may be NULL. */
hs_status hs_outcome_begin(hs_outcome *outcome, const hs_scenario *scenario, const hs_study_output *output,
                           hs_error *error);

static inline hs_provenance hs_provenance_of(const hs_scenario *scenario, const hs_model *model,
                                             const hs_study_output *output) {
    return (hs_provenance){model, hs_scenario_sources(scenario), .overrides = output->overrides};
}

/* Before the work: refuses a report that could not be written, or would replace the result or an input.
   `provenance` is NULL if no scenario was read. */
hs_status hs_outcome_check_report(const hs_outcome *outcome, const hs_provenance *provenance,
                                  hs_error *error);

/* Before a partial result is committed, so that it replaces no earlier one. */
void hs_outcome_spare_earlier(hs_outcome *outcome, hs_array_file *file);

/* Commits `file`, unless that is NULL, and makes `taken` the answer, adding any "warnings" it lacks. */
hs_status hs_outcome_commit(hs_outcome *outcome, hs_array_file *file, json_t *taken, bool complete,
                            hs_error *error);

#endif
