/* The sampled controllers that choose a pod's flow, as a share of design flow. */
#ifndef HS_CONTROL_FLOW_CONTROL_H
#define HS_CONTROL_FLOW_CONTROL_H

#include "schema/pump.h"

#define HS_DELTA_T_PERIOD_S 2.0

/* Moves the flow towards the one that would give the wanted rise, as far as it does in `since_s`. */
double hs_delta_t_flow(double asked, double flow, double rise_K, double wanted_rise_K, double since_s);

/* One GPU's heat index, from 0 when idle and cool to 1 at full power and hot. */
double hs_heat_index(const hs_workload_control_spec *spec, double power_share, double die_C);

typedef struct {
    double heat_index;  /* of the busiest rack */
    double coming_heat; /* over design heat, if a job is about to start; otherwise 0 */
    double hottest_die_C;
} hs_workload_senses;

typedef struct {
    double asked;
    bool failing_safe;
} hs_flow_request;

hs_flow_request hs_workload_flow(const hs_workload_control_spec *spec, hs_flow_request before,
                                 const hs_workload_senses *senses, bool settled);

#endif
