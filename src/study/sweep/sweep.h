/* The cases that a scenario's `sweep` group describes: all of them, one shard, or one alone. */
#ifndef HS_STUDY_SWEEP_SWEEP_H
#define HS_STUDY_SWEEP_SWEEP_H

#include "study/risk/risk.h"
#include "study/run.h"
#include "study/size/size.h"
#include "study/sweep/result.h"
#include "study/year/year.h"

typedef struct {
    size_t shard;   /* counting from 0 */
    size_t shards;  /* 0 for the whole sweep */
    bool fresh;     /* discard unfinished work, in place of resuming it */
    bool plan_only; /* stop once all is checked and the result has its `plan`, which gives no answer */
    const char *fingerprint; /* refuse a sweep that has another; may be NULL */
    const char *command;     /* that asked for it, which its report offers for a rerun; may be NULL */
    hs_study_output output;  /* must have a path, beside which the journal is kept */
} hs_sweep_options;

/* After a failure or an interruption the journal holds the cases that were done, and the same call resumes.
 */
hs_status hs_study_sweep(const hs_scenario *scenario, const hs_sweep_options *options,
                         const hs_run_control *control, hs_sweep_result *result, hs_error *error);

typedef struct {
    size_t number;
    hs_unit_system units;    /* of the title, which names the case's inputs */
    const char *fingerprint; /* as above */
    hs_study_output output;  /* if that is a sweep's result, the case is written beside it */
} hs_case_options;

typedef struct {
    hs_notes warnings;   /* of the sweep as a whole */
    hs_study_kind study; /* which of these it fills */
    hs_run_result run;
    hs_size_result size;
    hs_year_result year;
    hs_risk_result risk;
} hs_case_result;

/* One case in full detail, as its own study gives it. */
hs_status hs_study_case(const hs_scenario *scenario, const hs_case_options *options,
                        const hs_run_control *control, hs_case_result *result, hs_error *error);
void hs_case_result_free(hs_case_result *result);

#endif
