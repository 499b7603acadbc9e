/* Whether a loop that counts as N+1 really holds its supply without any one chiller or cooler. */
#ifndef HS_STUDY_REDUNDANCY_H
#define HS_STUDY_REDUNDANCY_H

#include "api/simulation.h"

/* Air-cooled chillers carry a loop without its economiser. */
bool hs_loop_needs_plant(const hs_model *model, const hs_loop *loop);

/* Runs a design day without each in turn, and clears the `holds` of each loop that suffers, and of the plant
 * at fault. One that is clear already is not tried. */
hs_status hs_redundancy_try(const hs_simulation *simulation, bool *holds, hs_error *error);

#endif
