/* The values of a storage tank. */
#ifndef HS_SCHEMA_TANK_H
#define HS_SCHEMA_TANK_H

#include "schema/controller.h"
#include "schema/scenario.h"

typedef enum { HS_TANK_PARALLEL, HS_TANK_SERIES, HS_TANK_IN_RETURN, HS_TANK_WITH_CHILLER } hs_tank_placement;

typedef struct {
    size_t count;
    double volume_m3;
    double capacity_J;
    bool mixed;
    double height_m;
    double efficiency;
    hs_tank_placement placement;
    double valve_time_s;
    hs_controller_spec controller;
    hs_wiring_spec wiring;
    hs_upkeep_spec upkeep;
    double trickle;
    double recharge_flow;
    double charge_C;
    double charge;
    hs_rows profile;
    double wall_loss_W_K;
    double diffuser_height_m;
    double diffuser_length_m;
    size_t cells;
} hs_tank_spec;

extern const hs_section hs_tank_section;

#endif
