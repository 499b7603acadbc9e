/* What becomes of a sizing when the scenario's best-case defaults have their typical values. */
#ifndef HS_STUDY_SIZE_TYPICAL_H
#define HS_STUDY_SIZE_TYPICAL_H

#include "study/size/sizing.h"

/* Zeroed, nothing was tried. */
typedef struct {
    hs_summary retried; /* of the answer's own run, with what overturns that */
    hs_sizing sizing;   /* the same question, with all the typical values; empty if it has no clear answer */

} hs_typical_sizing;

/* `found` is the answer to the question, and passes; it may gain a warning. `typical` starts zeroed, and is
 * to be freed either way. */
hs_status hs_size_typically(const hs_scenario *scenario, const hs_size_question *question, hs_sizing *found,
                            const hs_run_control *control, hs_typical_sizing *typical, hs_error *error);

void hs_typical_sizing_free(hs_typical_sizing *typical);

#endif
