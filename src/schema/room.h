/* The values of the room and its air side. */
#ifndef HS_SCHEMA_ROOM_H
#define HS_SCHEMA_ROOM_H

#include "schema/scenario.h"

typedef struct {
    double temperature_C;
    double dew_point_C;
    double limit_C;
    const char *loop;
    double air_rise_K;
    double volume_m3;
    double mass_J_K;
    double mass_time_s;
} hs_room_spec;

typedef struct {
    size_t count;
    double capacity_W;
    double fan_power_W;
    double restart_s;
    hs_wiring_spec wiring;
    hs_upkeep_spec upkeep;
} hs_air_handler_spec;

typedef struct {
    double share;
    double conductance_W_K;
} hs_rear_door_spec;

extern const hs_section hs_room_section;

#endif
