/* The values of chillers and their staging. */
#ifndef HS_SCHEMA_CHILLER_H
#define HS_SCHEMA_CHILLER_H

#include "schema/controller.h"
#include "schema/rejection.h"

typedef enum { HS_AIR_COOLED, HS_WATER_COOLED } hs_condenser;

typedef struct {
    size_t count;
    double capacity_W;
    hs_condenser condenser;
    hs_controller_spec controller;
    hs_wiring_spec wiring;
    hs_upkeep_spec upkeep;
    double rapid_restart_cost;
    double cop;
    double rated_supply_C;
    double rated_condenser_C;
    double min_lift_K;
    double no_load_power;
    double derating_per_K;
    double recirculation_K;
    hs_rows capacity_curve;
    hs_rows power_curve;
    hs_rows part_load_curve;
    hs_rows curve_supply_range;
    hs_rows curve_condenser_range;
    hs_rows capacity_table;
    double min_part_load;
    double max_part_load;
    double min_unloading;
    double start_delay_s;
    double restart_limit_C;
    double max_flow;
    double restart_s;
    double rapid_restart_s;
    double rapid_within_s;
    double ramp_s;
    double stagger_s;
    double restart_failure;
    size_t restart_attempts;
    double min_run_s;
    double min_off_s;
    double start_to_start_s;
    double min_flow;
    double low_flow_delay_s;
    double condenser_limit_C;
    double primary_head_Pa;
} hs_chiller_spec;

typedef enum { HS_RESTART_THOSE_CALLED, HS_RESTART_ALL } hs_after_outage;

typedef struct {
    double up;
    double down;
    double up_delay_s;
    double down_delay_s;
    double start_offset_K;
    bool rotate;
    hs_after_outage after_outage;
} hs_staging_spec;

extern const hs_section hs_chiller_section;
extern const hs_section hs_staging_section;

#endif
