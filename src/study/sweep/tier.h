/* What a sweep of maintenance and failures says of the design. */
#ifndef HS_STUDY_SWEEP_TIER_H
#define HS_STUDY_SWEEP_TIER_H

#include "engine/engine.h"
#include "io/result/journal.h"

/* Sets the summary's `failure_at_s` and `tier`. Each is null where the sweep has nothing to say of it. */
hs_status hs_sweep_judge_tier(const hs_journal *journal, json_t *summary, hs_error *error);

/* Of a row whose results are in: says whether it keeps a claim from holding, as even a pass may. */
void hs_tier_mark(hs_case_row *row);

/* Of a board whose outages are all short. `engine` has run the scenario as it is. */
void hs_tier_warn(const hs_engine *engine, hs_notes *warnings);

#endif
