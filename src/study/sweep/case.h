/* Making the cases of a sweep, and working through them. */
#ifndef HS_STUDY_SWEEP_CASE_H
#define HS_STUDY_SWEEP_CASE_H

#include "io/result/journal.h"
#include "study/sweep/plan.h"

/* Fills in the inputs of the row's case, even if it is then refused, and makes its scenario, which is to be
 * freed either way. */
hs_status hs_sweep_case_make(const hs_sweep_plan *plan, hs_case_row *row, hs_scenario **scenario,
                             hs_error *error);

typedef struct {
    const hs_variable *variable;
    hs_value value;
} hs_case_change;

/* Fills in the whole of a new row. `change`, unless it is NULL, is made after the case's own inputs. */
hs_status hs_sweep_case_run(const hs_sweep_plan *plan, const hs_case_change *change,
                            const hs_run_control *control, hs_case_row *row, hs_error *error);

/* Works through the cases of the plan's shard that the journal lacks. One that is invalid or cannot finish
   becomes a row with its reason. */
hs_status hs_sweep_work(const hs_sweep_plan *plan, hs_journal *journal, const hs_run_control *control,
                        hs_error *error);

#endif
