/* A cold plate whose flow is cut, in closed form: C dT/dt = P - G (T - supply), with the die a constant
   P x die resistance above the plate. Nothing here protects the GPU, so it holds until the first throttle. */
#ifndef HS_LAB_STARVED_PLATE_H
#define HS_LAB_STARVED_PLATE_H

#include "physics/fluid.h"

typedef struct {
    double power_W;
    double heat_capacity_J_K;
    double plate_K_W; /* (plate - inlet) / heat, at the rated flow */
    double die_K_W;   /* (die - plate) / heat */
    double rated_flow_m3_s;
    const char *coolant;
    double supply_C;
    double throttle_C;
    double flow_share; /* of the rated flow, once it is cut */
} hs_starved_plate;

typedef struct {
    double start_C; /* of the die, at the rated flow */
    double margin_K;
    double rated_capacity_rate_W_K;
    double ua_W_K;
    double capacity_rate_W_K; /* these four at the flow that is left */
    double conductance_W_K;
    double time_constant_s; /* infinite with no flow */
    double final_rise_K;    /* likewise */
    double rate_K_s;        /* at the moment of the cut */
    double throttle_s;      /* NaN if it never does */
    double safe_share;      /* the least flow at which it never does */
} hs_starved_answer;

double hs_starved_start_C(const hs_starved_plate *plate);

/* Refuses an unknown coolant, a plate that no flow could rate, and a die that is throttled before the cut. */
hs_status hs_starved_solve(const hs_starved_plate *plate, hs_starved_answer *answer, hs_error *error);

/* `time_s` counts from the cut. */
double hs_starved_die_C(const hs_starved_answer *answer, double time_s);

#endif
