/* One run for the lab: what the page draws, within a fixed size and a time limit. */
#ifndef HS_LAB_RUN_H
#define HS_LAB_RUN_H

#include <jansson.h>

#include "study/simulate.h"

/* `*json` gets:
     "time_s"    the rows' times
     "signals"   for each signal, a series for each site, loop or kind of pod (its worst pod); the layers
                 of each loop's tank lie together, "tank_layers" to a loop
     "racks"     the first racks of the first pod of each kind: "pod", "target", and for each of its "nodes"
                 an index into the series of node_flow, gpu_temperature and gpu_power
   A run that takes longer than `most_wall_s`, or is interrupted, ends where it is, with an incomplete
   summary. The caller frees `*json` whatever the status, and steps the simulation no further. */
hs_status hs_lab_run(hs_simulation *simulation, double most_wall_s, const hs_run_control *control,
                     json_t **json, hs_summary *summary, hs_error *error);

#endif
