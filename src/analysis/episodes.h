/* Following GPUs that are held back. */
#ifndef HS_ANALYSIS_EPISODES_H
#define HS_ANALYSIS_EPISODES_H

#include "analysis/records.h"

/* For the engine's entry which says that some of a circuit's GPUs lost their power as the latest step began.
 */
void hs_episodes_lose_power(hs_monitor *monitor, size_t circuit);

/* Takes in the rest of that step. */
void hs_episodes_step(hs_monitor *monitor);

/* Whichever has added most to the die's temperature. */
hs_cause hs_cause_of_heat(const hs_engine *engine, size_t gpu_class);

hs_episode hs_latest_episode(const hs_monitor *monitor, size_t gpu_class);

/* Those of a class's episodes that lasted until `since` or later, as one. It has the cause of the worst. */
hs_episode hs_gpu_class_history(const hs_monitor *monitor, size_t gpu_class, hs_time since);

#endif
