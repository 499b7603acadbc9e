/* A control valve in series with an exchanger, under a constant pressure. */
#ifndef HS_PHYSICS_VALVE_H
#define HS_PHYSICS_VALVE_H

#include "schema/pod.h"

/* Over the flow when it is open. Not for HS_TRIM_MATCHED, which goes by the exchanger. */
double hs_valve_flow_share(const hs_valve_spec *valve, double opening);

#endif
