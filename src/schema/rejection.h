/* The values of the equipment that takes heat from a loop without a compressor. */
#ifndef HS_SCHEMA_REJECTION_H
#define HS_SCHEMA_REJECTION_H

#include "schema/scenario.h"

/* A bank of dry coolers or of towers. */
typedef struct {
    size_t count;
    double approach_K;
    double leaving_C;
    double design_load_W;
    double rated_air_C;
    double rated_altitude_m;
    double fan_power_W;
    double min_speed;
    double still_air;
    double fouling;
    double recirculation_K;
    double restart_s;
    double cycles;
    hs_feed feed;
    double air_rise_K;           /* dry coolers only */
    double adiabatic;            /* dry coolers only */
    double adiabatic_above_C;    /* dry coolers only */
    double exchanger_approach_K; /* towers only */
} hs_cooler_spec;

typedef struct {
    double approach_K;
    double margin_K;
} hs_economiser_spec;

typedef struct {
    double demand_W;
    double temperature_C;
    double effectiveness;
} hs_export_spec;

extern const hs_section hs_dry_cooler_section;
extern const hs_section hs_tower_section;
extern const hs_section hs_economiser_section;
extern const hs_section hs_export_section;

#endif
