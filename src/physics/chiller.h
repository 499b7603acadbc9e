/* A chiller's capacity and power, from lift or from EnergyPlus-style curves. */
#ifndef HS_PHYSICS_CHILLER_H
#define HS_PHYSICS_CHILLER_H

#include "schema/chiller.h"

/* At full load, for given leaving water and entering condenser fluid. */
typedef struct {
    double capacity_W; /* with `max_part_load` */
    double power_W;    /* without */
    bool beyond_curves;
} hs_chiller_rating;

hs_chiller_rating hs_chiller_rate(const hs_chiller_spec *spec, double leaving_C, double condenser_C);

/* From a maker's full grid of rows. Beyond its edges a fall in capacity goes on, and a rise does not. */
double hs_chiller_table_W(const hs_rows *table, double leaving_C, double condenser_C, bool *beyond);

/* Power as a share of a rating's, for a load that is a share of its capacity. */
double hs_chiller_part_load(const hs_chiller_spec *spec, double load_share);

#endif
