/* Whether a CDU carries a load, from one datasheet point, with the simulator's own exchanger and pump laws.
 */
#ifndef HS_STUDY_CALC_CDU_CHECK_H
#define HS_STUDY_CALC_CDU_CHECK_H

#include "study/calc/heat_balance.h"

/* An approach is the secondary supply minus the entering facility water. */
typedef struct {
    double approach_K;
    double flow_m3_s;
    double facility_flow_m3_s;
} hs_cdu_point;

typedef struct {
    hs_fluid coolant;
    hs_fluid facility_coolant;
    double facility_supply_C;
    double rated_capacity_W;
    double film_exponent;
    hs_cdu_point rated;
    hs_cdu_point running;
} hs_cdu_datasheet;

/* Each side is its capacity rate: density x specific heat x flow. */
typedef struct {
    double secondary_W_K;
    double facility_W_K;
    double ua_W_K;
    double conductance_W_K; /* heat over the difference between the two inlets */
} hs_cdu_exchange;

typedef struct {
    hs_heat_balance secondary; /* both at the rating point, whose properties are used throughout */
    hs_heat_balance facility;
    hs_cdu_exchange rated;
    hs_cdu_exchange running;
    double capacity_W;
} hs_cdu_capacity;

typedef struct {
    double load_W;
    double delta_t_K;
    double duty_pumps; /* NaN leaves the loss of a pump unchecked */
    double standby_pumps;
    double rated_head_Pa;    /* left for the racks at the rated flow, with a clean filter; NaN leaves pressure
                                unchecked */
    double pressure_drop_Pa; /* of racks and pipes, at the flow that the load needs */
    double filter_drop_Pa;   /* what a loaded filter adds at the rated flow */
} hs_cdu_duty;

/* All with one pump out and the filter loaded. */
typedef struct {
    double needed_flow_m3_s;
    double pumps_left;
    double pump_flow_m3_s; /* what those deliver at the rated head */
    double firm_flow_m3_s;
    double firm_head_Pa;    /* at the needed flow */
    double heat_margin;     /* the share of the capacity left over */
    double flow_margin;     /* the surplus, as a share of the need */
    double pressure_margin; /* likewise */
    bool carries;
} hs_cdu_margins;

/* Refuses a rating that no exchanger could meet. With a load of NaN, only the capacity has a meaning. */
hs_status hs_cdu_check(const hs_cdu_datasheet *unit, const hs_cdu_duty *duty, hs_cdu_capacity *capacity,
                       hs_cdu_margins *margins, hs_error *error);

#endif
