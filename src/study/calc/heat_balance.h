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

/* The share of a rack's power that its coolant carries away. Fill in all of `heat` but its load. */
typedef struct {
    double power_W;
    hs_heat_balance heat;
    double capture;
    double air_W;
} hs_capture_balance;

hs_capture_balance hs_balance_capture(const hs_fluid *coolant, hs_capture_balance known);

/* A tank that supplies the flow for a load. Leave that flow NaN, and either the time or the volume. */
typedef struct {
    hs_heat_balance heat;
    double efficiency;
    double time_s;
    double volume_m3;
    double usable_J;
} hs_tank_balance;

hs_tank_balance hs_balance_tank(const hs_fluid *coolant, hs_tank_balance known);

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
    hs_tank_balance warm;
    hs_tank_balance cold;
    double duty_chillers;
    double chillers;
} hs_plant_balance;

hs_plant_balance hs_balance_plant(const hs_fluid *coolant, const hs_plant_brief *brief);

#endif
