/* The values of a facility water loop, or of a rejection plant that loops share. */
#ifndef HS_SCHEMA_LOOP_H
#define HS_SCHEMA_LOOP_H

#include "schema/chiller.h"
#include "schema/pump.h"
#include "schema/rejection.h"
#include "schema/tank.h"

typedef enum { HS_VARIABLE_PRIMARY, HS_PRIMARY_SECONDARY } hs_pumping;

typedef struct {
    const char *coolant;
    double supply_C;
    double limit_C;
    double delta_t_K;
    double design_load_W;
    double flow_m3_s;
    double volume_m3;
    double mixed_share;
    double other_load_W;
    double load_W; /* loops only, as are the rest */
    double achieved_delta_t_K;
    hs_pumping pumping;
    const char *plant;
    hs_wiring_spec wiring;
} hs_loop_spec;

typedef enum { HS_RESET_BY_VALVES, HS_RESET_BY_WET_BULB } hs_reset_basis;

typedef struct {
    hs_reset_basis by;
    double highest_C;
    double opening;
    double approach_K;
    double time_s;
} hs_reset_spec;

extern const hs_section hs_loop_section;
extern const hs_section hs_plant_section;

#endif
