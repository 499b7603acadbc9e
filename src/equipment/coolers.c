/* Dry coolers and evaporative towers, whose fans slow to hold the set point. */
#include "base/numeric.h"
#include "base/root.h"
#include "equipment/cooler_rating.h"
#include "equipment/kinds.h"

/* 1.5 L of water for each kWh: its latent heat near 30 C. */
static const double EVAPORATION_M3_J = 1.5e-3 / 3.6e6;
static const double WATER_KG_M3 = 997;

typedef struct {
    hs_cooler_duty duty;
    hs_cooler_setting setting;
    double running;
    double drive_K;   /* entering water less sink */
    double precool_K; /* by wetted pads */
    double still_W_K; /* of the units whose fans have stopped */
    double wanted_W_K;
} bank;

static bank bank_at(const hs_rejection_duty *duty) {
    const hs_cooler_spec *spec = duty->spec;
    const hs_cooler *cooler = &((const hs_rated_cooler *)duty->rating)->cooler;
    const hs_air *air = &duty->air;
    bank coolers = {.running = duty->running};
    if (!cooler->evaporative && coolers.running > 0 && air->dry_bulb_C > spec->adiabatic_above_C) {
        coolers.precool_K = spec->adiabatic * (air->dry_bulb_C - air->wet_bulb_C);
    }
    const double sink_C =
        (cooler->evaporative ? air->wet_bulb_C : air->dry_bulb_C) + spec->recirculation_K - coolers.precool_K;
    coolers.drive_K = duty->entering_C - sink_C;
    if (coolers.drive_K > 0) {
        coolers.duty =
            (hs_cooler_duty){duty->capacity_rate_W_K,
                             duty->entering_C,
                             sink_C,
                             air->pressure_Pa,
                             1 + spec->fouling,
                             hs_coolers_film(duty->rating, &((const hs_rated_cooler *)duty->rating)->coolant,
                                             duty->entering_C)};
        coolers.setting = hs_cooler_set(cooler, &coolers.duty);
        coolers.still_W_K =
            coolers.running < 1
                ? (1 - coolers.running) * hs_cooler_conductance_W_K(&coolers.setting, spec->still_air)
                : 0;
    }
    return coolers;
}

static double conductance_W_K(const bank *coolers, double speed) {
    return coolers->still_W_K + (coolers->running > 0
                                     ? coolers->running * hs_cooler_conductance_W_K(&coolers->setting, speed)
                                     : 0);
}

/* Under their least speed, fans cycle. */
static double most_W(const hs_rejection_duty *duty) {
    const bank coolers = bank_at(duty);
    const hs_cooler_spec *spec = duty->spec;
    const double speed = hs_min(hs_max(duty->drive, spec->min_speed), spec->max_speed);
    if (coolers.drive_K <= 0) {
        return 0;
    }
    const double turning_W_K = conductance_W_K(&coolers, speed);
    return coolers.drive_K * (duty->drive < speed
                                  ? hs_between(coolers.still_W_K, turning_W_K, duty->drive / speed)
                                  : turning_W_K);
}

static double surplus(double speed, void *context) {
    const bank *coolers = context;
    return conductance_W_K(coolers, speed) / coolers->wanted_W_K - 1;
}

static hs_rejection_use use(const hs_rejection_duty *duty, double heat_W, bool flat_out) {
    const hs_cooler_spec *spec = duty->spec;
    const hs_cooler *cooler = &((const hs_rated_cooler *)duty->rating)->cooler;
    bank coolers = bank_at(duty);
    const double slowest = hs_min(spec->min_speed, spec->max_speed);
    double speed = spec->max_speed;
    double turning = coolers.running;
    if (!flat_out) {
        coolers.wanted_W_K = heat_W / coolers.drive_K;
        speed = hs_root_between(surplus, &coolers, slowest, spec->max_speed, 1e-7);
    }
    if (speed == slowest && !flat_out) {
        turning *= hs_clamp(hs_ratio(coolers.wanted_W_K - coolers.still_W_K,
                                     conductance_W_K(&coolers, speed) - coolers.still_W_K, 0),
                            0, 1);
    }
    const double air_W_K = turning * speed * coolers.setting.air_share * cooler->air;
    double evaporation_m3_s = EVAPORATION_M3_J * air_W_K * coolers.precool_K;
    if (cooler->evaporative) {
        evaporation_m3_s =
            heat_W * (isnan(spec->latent_share)
                          ? hs_tower_evaporation_kg_J(&coolers.setting, &coolers.duty,
                                                      duty->air.dry_bulb_C + spec->recirculation_K, speed) /
                                WATER_KG_M3
                          : spec->latent_share * EVAPORATION_M3_J);
    }
    return (hs_rejection_use){turning * spec->fan_power_W * speed * speed * speed,
                              evaporation_m3_s > 0 ? evaporation_m3_s * spec->cycles / (spec->cycles - 1) : 0,
                              speed * hs_ratio(turning, coolers.running, 0)};
}

const hs_kind_descriptor hs_dry_cooler_kind = {
    .key = "dry_cooler",
    .noun = "a dry cooler",
    .label = "Dry coolers",
    .within = HS_AT_LOOP,
    .indexed = true,
    .verbs = HS_VERB(TRIP) | HS_VERB(FAIL_TRANSFER),
    .fails = true,
    .role = HS_REJECTS_HEAT,
    .rejection = &(const hs_rejection){HS_TO_DRY_AIR, HS_FAN_STOP, HS_FAN_START, sizeof(hs_rated_cooler),
                                       hs_coolers_rate, most_W, use},
};

const hs_kind_descriptor hs_tower_kind = {
    .key = "tower",
    .noun = "a tower",
    .label = "Towers",
    .within = HS_AT_LOOP,
    .indexed = true,
    .verbs = HS_VERB(TRIP) | HS_VERB(FAIL_TRANSFER),
    .fails = true,
    .role = HS_REJECTS_HEAT,
    .rejection = &(const hs_rejection){HS_TO_WET_AIR, HS_FAN_STOP, HS_FAN_START, sizeof(hs_rated_cooler),
                                       hs_coolers_rate, most_W, use},
};
