/* Dry coolers and evaporative towers, whose fans slow to hold the set point. */
#include "base/numeric.h"
#include "base/root.h"
#include "equipment/kinds.h"
#include "physics/cooler.h"

/* 1.5 L of water for each kWh: its latent heat near 30 C. */
static const double EVAPORATION_M3_J = 1.5e-3 / 3.6e6;

/* Of a packaged chiller's coil, which is small beside a dry cooler of the same duty. */
static const double COIL_APPROACH_K = 12;

static hs_status settle_approach(hs_group *group, bool evaporative, hs_error *error) {
    hs_cooler_spec *spec = group->values;
    const bool by_leaving = !isnan(spec->leaving_C);
    if (by_leaving && hs_group_has(group, "approach")) {
        return HS_REFUSE_AT(error, group, "leaving", "give this or `approach`, not both");
    }
    const double usual_K = group->section == &hs_free_cooling_section ? COIL_APPROACH_K : evaporative ? 4 : 6;
    if (hs_group_settle(group, &spec->approach_K,
                        by_leaving ? spec->leaving_C - spec->rated_air_C : usual_K) < 0.1) {
        return HS_REFUSE_AT(error, group, by_leaving ? "leaving" : "approach",
                            "impossible rating: a %s cannot cool water to %g C when the %s is %g C; the "
                            "approach must be at least 0.1 K",
                            group->section->name, spec->rated_air_C + spec->approach_K,
                            evaporative ? "wet-bulb" : "dry-bulb", spec->rated_air_C);
    }
    return HS_OK;
}

static hs_status rate(const hs_rejection_design *design, void *rating, hs_error *error) {
    hs_group *group = design->group;
    const hs_site_spec *site = design->site;
    const hs_loop_spec *loop = design->loop;
    const bool evaporative = group->section == &hs_tower_section;
    hs_cooler_spec *spec = group->values;
    if (group->section == &hs_free_cooling_section) {
        const hs_chiller_spec *chiller = group->parent->values;
        hs_group_settle(group, &spec->design_load_W, (double)chiller->count * chiller->capacity_W);
        hs_group_settle(group, &spec->rated_air_C, loop->supply_C - COIL_APPROACH_K);
    }
    hs_group_settle(group, &spec->design_load_W, loop->design_load_W);
    hs_group_settle(group, &spec->rated_altitude_m, site->altitude_m);
    hs_group_settle(group, &spec->rated_air_C,
                    evaporative ? hs_min(site->wet_bulb_C, site->dry_bulb_C) : site->dry_bulb_C);
    hs_group_settle(group, &spec->fan_power_W, (evaporative ? 0.01 : 0.02) * spec->design_load_W);
    HS_TRY(settle_approach(group, evaporative, error));
    if (evaporative) {
        hs_group_settle(group, &spec->exchanger_approach_K, design->on_plant ? 0 : 1.5);
    } else {
        hs_group_settle(group, &spec->air_rise_K, (loop->delta_t_K + spec->approach_K) / 2);
        hs_group_settle(group, &spec->adiabatic_above_C,
                        hs_clamp(loop->supply_C - spec->approach_K, -70, 70));
    }
    if (!hs_cooler_rate(spec, evaporative, loop->delta_t_K, rating)) {
        return HS_REFUSE_AT(error, group, evaporative ? "approach" : "air_rise",
                            "impossible rating: the air would leave warmer than the water enters");
    }
    if ((evaporative || spec->adiabatic > 0) && !design->wet_bulb_known) {
        return HS_REFUSE_AT(error, group, NULL,
                            "this works on the wet-bulb, but the weather file has no humidity or dew point");
    }
    return HS_OK;
}

typedef struct {
    hs_cooler_setting setting;
    double running;
    double drive_K;   /* entering water less sink */
    double precool_K; /* by wetted pads */
    double still_W_K; /* of the units whose fans have stopped */
    double wanted_W_K;
} bank;

static bank bank_at(const hs_rejection_duty *duty) {
    const hs_cooler_spec *spec = duty->spec;
    const hs_cooler *cooler = duty->rating;
    const hs_air *air = &duty->air;
    bank coolers = {.running = duty->running};
    if (!cooler->evaporative && coolers.running > 0 && air->dry_bulb_C > spec->adiabatic_above_C) {
        coolers.precool_K = spec->adiabatic * (air->dry_bulb_C - air->wet_bulb_C);
    }
    const double sink_C =
        (cooler->evaporative ? air->wet_bulb_C : air->dry_bulb_C) + spec->recirculation_K - coolers.precool_K;
    coolers.drive_K = duty->entering_C - sink_C;
    if (coolers.drive_K > 0) {
        coolers.setting =
            hs_cooler_set(cooler, &(hs_cooler_duty){duty->capacity_rate_W_K, duty->entering_C, sink_C,
                                                    air->pressure_Pa, 1 + spec->fouling});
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
    const double speed = hs_max(duty->drive, ((const hs_cooler_spec *)duty->spec)->min_speed);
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
    const hs_cooler *cooler = duty->rating;
    bank coolers = bank_at(duty);
    double speed = 1;
    double turning = coolers.running;
    if (!flat_out) {
        coolers.wanted_W_K = heat_W / coolers.drive_K;
        speed = hs_root_between(surplus, &coolers, spec->min_speed, 1, 1e-7);
    }
    if (speed == spec->min_speed && !flat_out) {
        turning *= hs_clamp(hs_ratio(coolers.wanted_W_K - coolers.still_W_K,
                                     conductance_W_K(&coolers, speed) - coolers.still_W_K, 0),
                            0, 1);
    }
    const double air_W_K = turning * speed * coolers.setting.air_share * cooler->air;
    const double evaporation_W = cooler->evaporative ? heat_W : air_W_K * coolers.precool_K;
    return (hs_rejection_use){
        turning * spec->fan_power_W * speed * speed * speed,
        evaporation_W > 0 ? evaporation_W * EVAPORATION_M3_J * spec->cycles / (spec->cycles - 1) : 0,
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
    .rejection =
        &(const hs_rejection){HS_TO_DRY_AIR, HS_FAN_STOP, HS_FAN_START, sizeof(hs_cooler), rate, most_W, use},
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
    .rejection =
        &(const hs_rejection){HS_TO_WET_AIR, HS_FAN_STOP, HS_FAN_START, sizeof(hs_cooler), rate, most_W, use},
};
