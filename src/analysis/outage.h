/* Following a loop through a loss of cooling or of flow, until it is ready for another. */
#ifndef HS_ANALYSIS_OUTAGE_H
#define HS_ANALYSIS_OUTAGE_H

#include "analysis/records.h"

hs_outage_monitor hs_outage_begin(const hs_engine *engine, size_t loop);
void hs_outage_step(hs_monitor *monitor, size_t loop);

/* The rest are about the latest step. */

/* The heat into the loop that its plant did not remove. */
double hs_outage_shortfall_W(const hs_engine *engine, size_t loop);

/* Whether the plant is falling short by more than the load's own swing explains. */
bool hs_outage_goes_on(const hs_monitor *monitor, size_t loop);
/* Whether its tanks hold nearly as much as they did at the start. */
bool hs_outage_is_recharged(const hs_monitor *monitor, size_t loop);

/* Whether its plant could not cool the water down to the tanks' charge while it carries the load. */
bool hs_outage_charge_is_out_of_reach(const hs_engine *engine, size_t loop);

bool hs_outage_stops_flow(const hs_engine *engine, size_t loop);

/* These two only for a run that has reached its end. */
bool hs_outage_drains_tank(const hs_monitor *monitor, size_t loop);
bool hs_outage_overload_looms(const hs_monitor *monitor, size_t loop);

/* The warmest water between the plant and the load: in the supply pipe, or in a series tank. */
double hs_outage_oncoming_C(const hs_engine *engine, size_t loop);

#endif
