/* What would follow a run's end, with no further events, the air as it was then, and the same pattern of
   load. Rows of a data file that the run never reached are further events.

   A fork goes on in long steps, with the jobs' swings averaged, until a requirement is broken or nothing is
   left to happen. Wherever something near its limit is getting worse, it goes back to the scenario's own
   solver. */
#ifndef HS_ANALYSIS_OUTLOOK_H
#define HS_ANALYSIS_OUTLOOK_H

#include "analysis/run.h"

typedef struct {
    bool known;        /* otherwise the plant was still changing when the search was given up */
    hs_time breach_at; /* HS_NEVER if no requirement would be broken */
    hs_time until;     /* how far it looked */
} hs_outlook;

/* For a run that has reached its end with no requirement broken. Adds what is coming to `reasons`. `ahead`, a
   run of the same Model, is left where the search ended. */
hs_status hs_look_ahead(const hs_monitor *ended, hs_run *ahead, hs_outlook *outlook, hs_notes *reasons,
                        hs_error *error);

#endif
