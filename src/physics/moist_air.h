/* Psychrometrics. Enthalpies and humidity ratios are per kilogram of dry air. */
#ifndef HS_PHYSICS_MOIST_AIR_H
#define HS_PHYSICS_MOIST_AIR_H

double hs_air_pressure_at_Pa(double altitude_m);
double hs_air_density_kg_m3(double dry_bulb_C, double pressure_Pa);

double hs_air_saturated_humidity(double temperature_C, double pressure_Pa);
double hs_air_saturated_enthalpy_J_kg(double temperature_C, double pressure_Pa);

/* The inverse of that. */
double hs_air_saturated_at_C(double enthalpy_J_kg, double pressure_Pa);

double hs_air_humidity_from_wet_bulb(double dry_bulb_C, double wet_bulb_C, double pressure_Pa);
double hs_air_wet_bulb_from_dew_point_C(double dry_bulb_C, double dew_point_C, double pressure_Pa);
/* `relative_humidity` runs from 0 to 1. */
double hs_air_wet_bulb_from_humidity_C(double dry_bulb_C, double relative_humidity, double pressure_Pa);

#endif
