/* Properties of water and glycol mixtures. */
#ifndef HS_PHYSICS_FLUID_H
#define HS_PHYSICS_FLUID_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

typedef enum { HS_WATER, HS_PROPYLENE_GLYCOL, HS_ETHYLENE_GLYCOL, HS_TABULATED } hs_fluid_kind;

typedef struct {
    hs_fluid_kind kind;
    double glycol_mass_share;
    bool inhibited; /* a coolant as sold, rather than pure glycol in water */
    double freezing_C;
    double boiling_C; /* at one atmosphere */
    size_t row_count;
    const double *rows; /* HS_TABULATED: temperature (rising), density, specific heat, viscosity; not owned */
} hs_fluid;

typedef struct {
    double density_kg_m3;
    double specific_heat_J_kg_K;
    double viscosity_Pa_s;
} hs_fluid_properties;

/* "water"; "pg25" or "eg30", by volume as coolants are sold; "pg25-mass" or "pg25-volume" to say which.
   By volume it is an inhibited coolant, and by mass pure glycol in water, as the published tables have it. */
hs_status hs_fluid_find(const char *name, hs_fluid *fluid, hs_error *error);

/* A fluid from a datasheet. The first and last temperatures stand in for freezing and boiling. */
hs_status hs_fluid_tabulate(const double *rows, size_t row_count, hs_fluid *fluid, hs_error *error);

/* Held at the ends of the range in which the fluid is known. */
hs_fluid_properties hs_fluid_at(const hs_fluid *fluid, double temperature_C);

/* Of the viscosity in Pa s, for a caller that would raise it to a power. */
double hs_fluid_log_viscosity(const hs_fluid *fluid, double temperature_C);

/* Density times specific heat. */
double hs_fluid_heat_J_m3_K(const hs_fluid *fluid, double temperature_C);

#endif
