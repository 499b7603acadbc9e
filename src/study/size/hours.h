/* The hours of a weather record at which a size must pass.

   Which hour is the worst depends on the size, and differs from loop to loop. So the search uses a few hours,
   its answer is tried at the rest, and one at which it fails joins the few for another search. */
#ifndef HS_STUDY_SIZE_HOURS_H
#define HS_STUDY_SIZE_HOURS_H

#include "study/size/trial.h"
#include "study/year/hours.h"

typedef struct {
    size_t count;    /* 0 to keep the scenario's own start */
    size_t searched; /* the first so many */
    const char *starts[HS_MOST_TELLING_HOURS];
} hs_size_hours;

/* The telling hours of the scenario's weather, of which the hottest is to be searched. */
hs_status hs_size_hours_list(const hs_scenario *scenario, hs_arena *arena, hs_size_hours *hours,
                             hs_error *error);

/* Tries the scenario at the other hours. If it fails at any, the one where it fails soonest joins those
 * searched. */
hs_status hs_size_hours_screen(hs_size_hours *hours, const hs_scenario *scenario,
                               const hs_run_control *control, hs_error *error);

#endif
