#include "physics/cooler.h"

#include "base/numeric.h"
#include "physics/exchanger.h"
#include "physics/moist_air.h"

/* A finned coil, as Modelica Buildings models it: a third of the resistance is on the water side. */
static const double WATER_RESISTANCE_SHARE = 1.0 / 3;
static const double WATER_FILM_EXPONENT = 0.85;
static const double AIR_FILM_EXPONENT = 0.8;

/* Assumed for a tower: its transfer goes with air^0.6 x water^0.4, and its air could carry 1.3 times the
 * rated heat. */
static const double FILL_AIR_EXPONENT = 0.6;
static const double TOWER_AIR_MARGIN = 1.3;

/* Braun, Klein and Mitchell (1989): a tower is an exchanger against air whose specific heat is the slope of
   saturated enthalpy. */
static double saturated_heat_J_kg_K(double wet_bulb_C, double water_C, double pressure_Pa) {
    const double high_C = hs_clamp(water_C, wet_bulb_C + 0.5, hs_max(70, wet_bulb_C + 0.5));
    return (hs_air_saturated_enthalpy_J_kg(high_C, pressure_Pa) -
            hs_air_saturated_enthalpy_J_kg(wet_bulb_C, pressure_Pa)) /
           (high_C - wet_bulb_C);
}

bool hs_cooler_rate(const hs_cooler_spec *spec, bool evaporative, double range_K, hs_cooler *cooler) {
    const double pressure_Pa = hs_air_pressure_at_Pa(spec->rated_altitude_m);
    const double conductance_W_K = spec->design_load_W / (range_K + spec->approach_K);
    *cooler = (hs_cooler){.evaporative = evaporative,
                          .water_W_K = spec->design_load_W / range_K,
                          .water_exponent = evaporative ? 1 - FILL_AIR_EXPONENT : WATER_FILM_EXPONENT,
                          .air_density_kg_m3 = hs_air_density_kg_m3(spec->rated_air_C, pressure_Pa)};
    if (evaporative) {
        const double entering_C = spec->rated_air_C + spec->approach_K + spec->exchanger_approach_K + range_K;
        const double heat_J_kg_K = saturated_heat_J_kg_K(spec->rated_air_C, entering_C, pressure_Pa);
        const double air_W_K = TOWER_AIR_MARGIN * conductance_W_K;
        cooler->air = air_W_K / heat_J_kg_K;
        cooler->ua = hs_counterflow_ua_W_K(conductance_W_K, cooler->water_W_K, air_W_K) / heat_J_kg_K;
        cooler->exchanger_K_W = spec->exchanger_approach_K / spec->design_load_W;
    } else {
        cooler->air = spec->design_load_W / spec->air_rise_K;
        cooler->ua = hs_crossflow_ua_W_K(conductance_W_K, cooler->water_W_K, cooler->air);
    }
    return cooler->ua > 0;
}

hs_cooler_setting hs_cooler_set(const hs_cooler *cooler, const hs_cooler_duty *duty) {
    const double water_share = duty->water_W_K / cooler->water_W_K;
    return (hs_cooler_setting){
        .cooler = cooler,
        .water_W_K = duty->water_W_K,
        .water_film = duty->film * pow(water_share, cooler->water_exponent),
        .air_share = hs_air_density_kg_m3(duty->sink_C, duty->pressure_Pa) / cooler->air_density_kg_m3,
        .air_heat = cooler->evaporative
                        ? saturated_heat_J_kg_K(duty->sink_C, duty->entering_C, duty->pressure_Pa)
                        : 1,
        .fouling = duty->fouling};
}

double hs_cooler_conductance_W_K(const hs_cooler_setting *setting, double fan_speed) {
    const hs_cooler *cooler = setting->cooler;
    const double air_share = setting->air_share * fan_speed;
    if (air_share <= 0 || setting->water_W_K <= 0) {
        return 0;
    }
    const double air_W_K = cooler->air * air_share * setting->air_heat;
    const double ua_W_K = cooler->ua * setting->air_heat / setting->fouling;
    if (cooler->evaporative) {
        const double fill = setting->water_film * pow(air_share, FILL_AIR_EXPONENT);
        return 1 / (1 / hs_counterflow_conductance_W_K(ua_W_K * fill, setting->water_W_K, air_W_K) +
                    cooler->exchanger_K_W);
    }
    const double resistance = WATER_RESISTANCE_SHARE / setting->water_film +
                              (1 - WATER_RESISTANCE_SHARE) / pow(air_share, AIR_FILM_EXPONENT);
    return hs_crossflow_conductance_W_K(ua_W_K / resistance, setting->water_W_K, air_W_K);
}

/* Braun again: the air moves towards saturation at one effective surface, in humidity as in enthalpy. */
double hs_tower_evaporation_kg_J(const hs_cooler_setting *setting, const hs_cooler_duty *duty,
                                 double dry_bulb_C, double fan_speed) {
    const hs_cooler *cooler = setting->cooler;
    const double air_share = setting->air_share * fan_speed;
    const double heat_W = hs_cooler_conductance_W_K(setting, fan_speed) * (duty->entering_C - duty->sink_C);
    if (!(heat_W > 0)) {
        return 0;
    }
    const double air_kg_s = cooler->air * air_share;
    const double fill_kg_s =
        cooler->ua / setting->fouling * setting->water_film * pow(air_share, FILL_AIR_EXPONENT);
    const double saturated_kg_s = -air_kg_s * expm1(-fill_kg_s / air_kg_s);
    const double surface_C = hs_air_saturated_at_C(
        hs_air_saturated_enthalpy_J_kg(duty->sink_C, duty->pressure_Pa) + heat_W / saturated_kg_s,
        duty->pressure_Pa);
    return saturated_kg_s / heat_W *
           (hs_air_saturated_humidity(surface_C, duty->pressure_Pa) -
            hs_air_humidity_from_wet_bulb(dry_bulb_C, duty->sink_C, duty->pressure_Pa));
}
