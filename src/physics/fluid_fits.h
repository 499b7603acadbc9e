/* Least-squares fits to CoolProp's liquids, from freezing (or -35 C) to 100 C and up to 60 % glycol.
   docs/coolants.md gives their sources and errors. */
#ifndef HS_PHYSICS_FLUID_FITS_H
#define HS_PHYSICS_FLUID_FITS_H

enum { HS_FIT_TERMS = 5 };

/* A property in SI is the sum of c[i][j] x^i w^j, where x is the glycol's share by mass and
   w = (T - 40) / (T + 260) for T in degrees Celsius. The freezing point is the sum of c[i] x^i. */
typedef struct {
    double freezing_C[HS_FIT_TERMS];
    double density[HS_FIT_TERMS][HS_FIT_TERMS];
    double specific_heat[HS_FIT_TERMS][HS_FIT_TERMS];
    double log_viscosity[HS_FIT_TERMS][HS_FIT_TERMS];
} hs_fluid_fit;

extern const hs_fluid_fit hs_fit_water;
extern const hs_fluid_fit hs_fit_propylene_glycol;
extern const hs_fluid_fit hs_fit_ethylene_glycol;
extern const hs_fluid_fit hs_fit_inhibited_propylene_glycol;
extern const hs_fluid_fit hs_fit_inhibited_ethylene_glycol;

#endif
