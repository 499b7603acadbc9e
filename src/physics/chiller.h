/* A chiller's capacity and power, from lift or from EnergyPlus-style curves. */
#ifndef HS_PHYSICS_CHILLER_H
#define HS_PHYSICS_CHILLER_H

#include "schema/chiller.h"

/* At full load, for given leaving water and entering condenser fluid. */
typedef struct {
    double capacity_W;
    double power_W;
    bool beyond_curves;
} hs_chiller_rating;

hs_chiller_rating hs_chiller_rate(const hs_chiller_spec *spec, double leaving_C, double condenser_C);

/* Power as a share of that at full load. */
double hs_chiller_part_load(const hs_chiller_spec *spec, double load_share);

#endif
