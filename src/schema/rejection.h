/* The values of the equipment that takes heat from a loop without a compressor. */
#ifndef HS_SCHEMA_REJECTION_H
#define HS_SCHEMA_REJECTION_H

#include "schema/controller.h"
#include "schema/scenario.h"

/* A datasheet's or a measured point of such a bank. */
typedef struct {
    double entering_C;
    double leaving_C;
    double air_C;
    double flow_m3_s;
    double fan_speed;
    double heat_W; /* these two are no settings: what the point comes to, and what the fit gives for it */
    double fitted_W;
} hs_cooler_rating_spec;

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
    double max_speed;
    double still_air;
    double fouling;
    double recirculation_K;
    double restart_s;
    double cycles;
    hs_controller_spec controller;
    hs_wiring_spec wiring;
    hs_upkeep_spec upkeep;
    double air_rise_K;           /* dry coolers only */
    double adiabatic;            /* dry coolers only */
    double adiabatic_above_C;    /* dry coolers only */
    const char *rated_coolant;   /* dry coolers only */
    double viscosity_exponent;   /* dry coolers only */
    double exchanger_approach_K; /* towers only */
    double latent_share;         /* towers only */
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

/* Every kind, in the order that a loop's return passes them. One called `key` has its settings in
   `hs_key_section` and its descriptor, `hs_key_kind`, in src/equipment. A shared plant may have any but those
   that themselves reject to a plant. */
#define HS_REJECTION_KINDS(KIND, TO_PLANT) KIND(export) TO_PLANT(economiser) KIND(dry_cooler) KIND(tower)

/* The coils of packaged chillers, which are dry coolers within them. */
extern const hs_section hs_free_cooling_section;

#define HS_AS_REJECTION_SECTION(key) extern const hs_section hs_##key##_section;
HS_REJECTION_KINDS(HS_AS_REJECTION_SECTION, HS_AS_REJECTION_SECTION)

#endif
