/* The values of racks and what is in them. */
#ifndef HS_SCHEMA_RACK_H
#define HS_SCHEMA_RACK_H

#include "schema/scenario.h"

typedef struct {
    const char *preset;
    size_t count;
    size_t nodes;
    size_t gpus_per_node;
    size_t plates_in_series;
    double power_W;
    double capture;
    double non_gpu_load;
    bool powered;
    double flow_m3_s;
    hs_rows flow_table;
    double pressure_drop_Pa;
    double rated_flow_m3_s;
    double rated_C;
    double loss_exponent;
    double manifold_loss;
    double loss_spread;
    double supply_limit_C;
    double return_limit_C;
    hs_wiring_spec wiring;
} hs_rack_spec;

typedef struct {
    const char *preset;
    const char *nvidia_smi;
    double power_W;
    double load;
    double idle_power;
    double resistance_K_W;
    double heat_capacity_J_K;
    bool protection;
    double throttle_C;
    double slowdown_C;
    double shutdown_C;
    double recover_C;
    double reboot_s;
    double min_power;
    double min_power_limit_W;
    hs_rows clock_curve;
    double clock_exponent;
    double leakage_per_K;
    double leakage_from_C;
    double scatter;
} hs_gpu_spec;

typedef struct {
    double heat_capacity_J_K;
    double resistance_K_W;
    double rated_flow_m3_s;
    double scatter;
} hs_plate_spec;

extern const hs_section hs_rack_section;
extern const hs_section hs_gpu_section;
extern const hs_section hs_plate_section;

#endif
