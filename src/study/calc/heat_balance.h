/* The design-review arithmetic that follows from heat = density x specific heat x flow x rise. A coolant's
   properties are taken halfway between supply and return, as in a simulation. */
#ifndef HS_STUDY_CALC_HEAT_BALANCE_H
#define HS_STUDY_CALC_HEAT_BALANCE_H

#include "physics/fluid.h"

/* Coolant carrying a load. Fill in `supply_C` and two of the next three, and leave the third NaN. */
typedef struct {
    double supply_C;
    double load_W;
    double delta_t_K;
    double flow_m3_s;
    hs_fluid_properties properties;
} hs_heat_balance;

hs_heat_balance hs_balance_heat(const hs_fluid *coolant, hs_heat_balance known);

/* The tank that supplies `flow_m3_s` for `time_s`, and the reverse. */
double hs_balance_tank_m3(double flow_m3_s, double time_s, double efficiency);
double hs_balance_tank_s(double flow_m3_s, double volume_m3, double efficiency);

typedef struct {
    double it_W;
    double capture;
    double room_loss_W;
    double warm_supply_C;
    double warm_delta_t_K;
    double cold_supply_C;
    double cold_delta_t_K;
    double chiller_W; /* NaN leaves the chillers uncounted */
    double standby_chillers;
    double ride_through_s;
    double tank_efficiency;
} hs_plant_brief;

/* A warm loop for the heat that the cold plates capture, and a cold loop on chillers for the rest. */
typedef struct {
    hs_heat_balance warm;
    hs_heat_balance cold;
    double duty_chillers;
    double chillers;
    double warm_tank_m3;
    double cold_tank_m3;
} hs_plant_balance;

hs_plant_balance hs_balance_plant(const hs_fluid *coolant, const hs_plant_brief *brief);

#endif
