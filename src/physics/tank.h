/* Mixing in a stratified tank. The water moves as a column; these laws spread its thermocline. */
#ifndef HS_PHYSICS_TANK_H
#define HS_PHYSICS_TANK_H

#include "physics/column.h"

/* The axial dispersion, or inverse Peclet number, at which a vessel's outlet reaches a tenth of an inlet step
   after `efficiency` turnovers. */
double hs_tank_dispersion(double efficiency);

/* Diffuses by `spread`: diffusivity x time / height^2. `scratch` has room for count + 1 values. */
void hs_tank_diffuse(hs_column column, double spread, double *scratch);

/* Mixes water that lies under colder water. `scratch` has room for 2 x (count + 1) values. */
void hs_tank_overturn(hs_column column, double *scratch);

/* The inlet's densimetric Froude number. Near 1 a tank stratifies well. */
double hs_tank_froude(double flow_m3_s, double diffuser_length_m, double diffuser_height_m,
                      double density_contrast);

/* The hand formula. */
double hs_tank_volume_m3(double load_W, double time_s, double heat_J_m3_K, double rise_K, double efficiency);

#endif
