/* Dry coolers and evaporative towers: heat = conductance x (entering water - sink). */
#ifndef HS_PHYSICS_COOLER_H
#define HS_PHYSICS_COOLER_H

#include <stdbool.h>

#include "schema/rejection.h"

/* A whole bank at its rating point. */
typedef struct {
    bool evaporative;
    double ua;  /* W/K; for a tower, kg/s of dry air */
    double air; /* likewise, at full fan speed */
    double water_W_K;
    double air_density_kg_m3;
    double exchanger_K_W;
    double water_exponent; /* of the water's flow, in its film or in a tower's fill */
} hs_cooler;

/* `spec` has all its values. False if no equipment could meet the rating. */
bool hs_cooler_rate(const hs_cooler_spec *spec, bool evaporative, double range_K, hs_cooler *cooler);

typedef struct {
    double water_W_K;
    double entering_C;
    double sink_C; /* the dry-bulb at the coil, or a tower's wet-bulb */
    double pressure_Pa;
    double fouling; /* multiplies the thermal resistance */
    double film;    /* multiplies what the water's film conducts, for its viscosity */
} hs_cooler_duty;

/* What does not depend on fan speed, worked out once. */
typedef struct {
    const hs_cooler *cooler;
    double water_W_K;
    double water_film; /* UA over its rated value, from the water's flow */
    double air_share;  /* at full speed, over the rated mass flow */
    double air_heat;   /* turns the cooler's `ua` and `air` into W/K */
    double fouling;
} hs_cooler_setting;

hs_cooler_setting hs_cooler_set(const hs_cooler *cooler, const hs_cooler_duty *duty);
double hs_cooler_conductance_W_K(const hs_cooler_setting *setting, double fan_speed);

/* What a tower evaporates for each joule that it rejects. */
double hs_tower_evaporation_kg_J(const hs_cooler_setting *setting, const hs_cooler_duty *duty,
                                 double dry_bulb_C, double fan_speed);

#endif
