/* The values of a pod: one secondary loop, its CDUs and the racks that they serve. */
#ifndef HS_SCHEMA_POD_H
#define HS_SCHEMA_POD_H

#include "schema/file_hints.h"
#include "schema/pump.h"
#include "schema/rack.h"

typedef struct {
    size_t count;
    const char *loop;
    const char *air_loop;
    const char *coolant;
    double volume_m3;
    double mixed_share;
    double piping_drop_Pa;
    double reservoir_m3;
    double distance_m;
    double branch_volume_m3;
} hs_pod_spec;

typedef struct {
    double supply_C;
    double flow_m3_s;
    const char *coolant;
} hs_facility_spec;

typedef enum { HS_CDU_IN_ROW, HS_CDU_IN_RACK } hs_cdu_placement;
typedef enum { HS_CDU_TO_WATER, HS_CDU_TO_AIR } hs_cdu_sink;

typedef struct {
    const char *preset;
    size_t count;
    size_t redundant;
    hs_cdu_placement placement;
    hs_cdu_sink rejects_to;
    hs_upkeep_spec upkeep;
    double supply_C;
    double dew_point_margin_K;
    double film_exponent;
    double fan_power_W;
} hs_cdu_spec;

typedef struct {
    double capacity_W;
    double approach_K;
    double flow_m3_s;
    double facility_flow_m3_s;
} hs_rating_spec;

typedef enum {
    HS_TRIM_MATCHED,
    HS_TRIM_LINEAR,
    HS_TRIM_EQUAL_PERCENTAGE,
    HS_TRIM_QUICK_OPENING
} hs_valve_trim;

typedef struct {
    double stroke_s;
    double opening;
    hs_valve_trim characteristic;
    double authority;
    double rangeability;
    hs_controller_spec controller;
    hs_wiring_spec wiring;
    hs_upkeep_spec upkeep;
} hs_valve_spec;

typedef struct {
    double drop_Pa;
    double loading;
} hs_filter_spec;

typedef struct {
    const char *file;
    hs_file_hints hints;
} hs_map_spec;

extern const hs_section hs_pod_section;

#endif
