/* Ideal-gas psychrometrics, after the ASHRAE Handbook of Fundamentals (2017), chapter 1. */
#include "physics/moist_air.h"

#include <math.h>

#include "base/numeric.h"
#include "base/root.h"

static const double DRY_AIR_GAS_CONSTANT_J_KG_K = 287.042;
static const double DRY_AIR_HEAT_J_KG_K = 1006;
static const double VAPOUR_HEAT_J_KG_K = 1860;
static const double WATER_HEAT_J_KG_K = 4186;
static const double LATENT_HEAT_J_KG = 2501e3;
static const double MOLAR_MASS_RATIO = 0.621945;

double hs_air_pressure_at_Pa(double altitude_m) {
    return 101325 * pow(1 - 2.25577e-5 * altitude_m, 5.2559);
}

double hs_air_density_kg_m3(double dry_bulb_C, double pressure_Pa) {
    return pressure_Pa / (DRY_AIR_GAS_CONSTANT_J_KG_K * (dry_bulb_C + 273.15));
}

/* Buck (1996), within 0.1 % from 0 to 100 degC. It is over liquid water at any temperature, as weather
   stations report it, which also keeps the wet-bulb continuous through freezing. The factor is the
   enhancement of vapour pressure in air. */
static double saturation_pressure_Pa(double temperature_C) {
    const double t = hs_max(temperature_C, -150);
    return 1.0042 * 611.21 * exp((18.678 - t / 234.5) * t / (257.14 + t));
}

static double humidity_ratio(double vapour_Pa, double pressure_Pa) {
    /* Stays finite when a solver tries a temperature beyond boiling. */
    const double held_Pa = hs_min(vapour_Pa, 0.99 * pressure_Pa);
    return MOLAR_MASS_RATIO * held_Pa / (pressure_Pa - held_Pa);
}

static double enthalpy_J_kg(double temperature_C, double humidity) {
    return DRY_AIR_HEAT_J_KG_K * temperature_C +
           humidity * (LATENT_HEAT_J_KG + VAPOUR_HEAT_J_KG_K * temperature_C);
}

double hs_air_saturated_humidity(double temperature_C, double pressure_Pa) {
    return humidity_ratio(saturation_pressure_Pa(temperature_C), pressure_Pa);
}

double hs_air_saturated_enthalpy_J_kg(double temperature_C, double pressure_Pa) {
    return enthalpy_J_kg(temperature_C, hs_air_saturated_humidity(temperature_C, pressure_Pa));
}

typedef struct {
    double enthalpy_J_kg;
    double humidity;
    double pressure_Pa;
} moist_air;

static double enthalpy_surplus_J_kg(double temperature_C, void *context) {
    const moist_air *air = context;
    return hs_air_saturated_enthalpy_J_kg(temperature_C, air->pressure_Pa) - air->enthalpy_J_kg;
}

double hs_air_saturated_at_C(double enthalpy_J_kg, double pressure_Pa) {
    return hs_root_between(enthalpy_surplus_J_kg, &(moist_air){enthalpy_J_kg, NAN, pressure_Pa}, -70, 80,
                           0.01);
}

double hs_air_humidity_from_wet_bulb(double dry_bulb_C, double wet_bulb_C, double pressure_Pa) {
    const double saturated = hs_air_saturated_humidity(wet_bulb_C, pressure_Pa);
    const double water_J_kg = WATER_HEAT_J_KG_K * wet_bulb_C;
    return hs_max(
        (enthalpy_J_kg(wet_bulb_C, saturated) - saturated * water_J_kg - DRY_AIR_HEAT_J_KG_K * dry_bulb_C) /
            (LATENT_HEAT_J_KG + VAPOUR_HEAT_J_KG_K * dry_bulb_C - water_J_kg),
        0);
}

/* The energy balance of adiabatic saturation, which closes at the wet-bulb. */
static double saturation_surplus_J_kg(double wet_bulb_C, void *context) {
    const moist_air *air = context;
    const double saturated = hs_air_saturated_humidity(wet_bulb_C, air->pressure_Pa);
    const double water_J_kg = (saturated - air->humidity) * WATER_HEAT_J_KG_K * wet_bulb_C;
    return enthalpy_J_kg(wet_bulb_C, saturated) - air->enthalpy_J_kg - water_J_kg;
}

static double wet_bulb_from_vapour_C(double dry_bulb_C, double vapour_Pa, double pressure_Pa) {
    const double humidity = humidity_ratio(vapour_Pa, pressure_Pa);
    moist_air air = {enthalpy_J_kg(dry_bulb_C, humidity), humidity, pressure_Pa};
    return hs_root_between(saturation_surplus_J_kg, &air, dry_bulb_C - 60, dry_bulb_C, 0.01);
}

double hs_air_wet_bulb_from_dew_point_C(double dry_bulb_C, double dew_point_C, double pressure_Pa) {
    return wet_bulb_from_vapour_C(dry_bulb_C, saturation_pressure_Pa(dew_point_C), pressure_Pa);
}

double hs_air_wet_bulb_from_humidity_C(double dry_bulb_C, double relative_humidity, double pressure_Pa) {
    const double vapour_Pa = relative_humidity * saturation_pressure_Pa(dry_bulb_C);
    return wet_bulb_from_vapour_C(dry_bulb_C, vapour_Pa, pressure_Pa);
}
