/* The values of a set of pumps, in a CDU or on a loop. */
#ifndef HS_SCHEMA_PUMP_H
#define HS_SCHEMA_PUMP_H

#include "schema/controller.h"
#include "schema/scenario.h"

typedef enum {
    HS_HOLD_FLOW,
    HS_HOLD_PRESSURE,
    HS_HOLD_SPEED,
    HS_HOLD_DELTA_T,
    HS_FOLLOW_WORKLOAD
} hs_flow_control;

typedef struct {
    size_t duty;
    size_t standby;
    hs_flow_control control;
    double speed;
    double min_speed;
    double flow_share;
    double changeover_s;
    double ramp_s;
    double coast_down_s;
    double start_failure;
    hs_rows curve;
    double rated_flow_m3_s;
    double rated_head_Pa;
    double efficiency;
    double fixed_loss;
    bool check_valve;
    hs_controller_spec controller;
    hs_wiring_spec wiring;
    hs_upkeep_spec upkeep;
    double delta_t_K;      /* CDUs only */
    double head_Pa;        /* loops only */
    double held_pressure;  /* loops only */
    double min_flow_share; /* loops only */
} hs_pump_spec;

typedef struct {
    double power_weight;
    bool weight_by_power;
    double idle_C;
    double hot_C;
    double precool_s;
    double slew_per_s;
    double dead_band;
    double fail_safe_C;
    double period_s;
} hs_workload_control_spec;

extern const hs_section hs_cdu_pump_section;
extern const hs_section hs_loop_pump_section;

#endif
