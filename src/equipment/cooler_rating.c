#include "equipment/cooler_rating.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "physics/cooler_fit.h"
#include "physics/moist_air.h"

/* A packaged chiller's coil is small beside a dry cooler of the same duty. */
static const double WET_APPROACH_K = 4;
static const double DRY_APPROACH_K = 6;
static const double COIL_APPROACH_K = 12;

static const double MOST_MISFIT_K = 1;

double hs_coolers_film(const hs_rated_cooler *rated, const hs_fluid *coolant, double entering_C) {
    return rated->viscosity_exponent > 0
               ? exp(rated->viscosity_exponent *
                     (rated->log_viscosity - hs_fluid_log_viscosity(coolant, entering_C)))
               : 1;
}

static hs_status settle_approach(hs_group *group, bool evaporative, hs_error *error) {
    hs_cooler_spec *spec = group->values;
    const bool by_leaving = !isnan(spec->leaving_C);
    if (by_leaving && hs_group_has(group, "approach")) {
        return HS_REFUSE_AT(error, group, "leaving", "give this or `approach`, not both");
    }
    const double dry_K = group->section == &hs_free_cooling_section ? COIL_APPROACH_K : DRY_APPROACH_K;
    const double usual_K = evaporative ? WET_APPROACH_K : dry_K;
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

static hs_status rate_by_approach(const hs_rejection_design *design, const hs_fluid *coolant,
                                  hs_rated_cooler *rated, hs_error *error) {
    hs_group *group = design->group;
    const hs_site_spec *site = design->site;
    const double range_K = design->loop->delta_t_K;
    const bool evaporative = group->section == &hs_tower_section;
    hs_cooler_spec *spec = group->values;
    hs_group_settle(group, &spec->rated_air_C,
                    evaporative ? hs_min(site->wet_bulb_C, site->dry_bulb_C) : site->dry_bulb_C);
    HS_TRY(settle_approach(group, evaporative, error));
    if (!evaporative) {
        hs_group_settle(group, &spec->air_rise_K, (range_K + spec->approach_K) / 2);
    }
    rated->log_viscosity = hs_fluid_log_viscosity(coolant, spec->rated_air_C + spec->approach_K + range_K);
    return hs_cooler_rate(spec, evaporative, range_K, &rated->cooler)
               ? HS_OK
               : HS_REFUSE_AT(error, group, evaporative ? "approach" : "air_rise",
                              "impossible rating: the air would leave warmer than the water enters");
}

static hs_status read_points(const hs_rejection_design *design, const hs_fluid *coolant,
                             const hs_rated_cooler *rated, hs_cooler_point *points, hs_error *error) {
    const double pressure_Pa =
        hs_air_pressure_at_Pa(((const hs_cooler_spec *)design->group->values)->rated_altitude_m);
    HS_EACH_CHILD (group, design->group, "rating") {
        hs_cooler_rating_spec *point = group->values;
        if (!(point->air_C + 0.1 <= point->leaving_C && point->leaving_C + 0.1 <= point->entering_C)) {
            return HS_REFUSE_AT(error, group, "leaving",
                                "impossible rating: this must lie between the air's %g C and the entering %g "
                                "C, by 0.1 K from each",
                                point->air_C, point->entering_C);
        }
        const double water_W_K = hs_group_settle(group, &point->flow_m3_s, design->flow_m3_s) *
                                 hs_fluid_heat_J_m3_K(coolant, (point->entering_C + point->leaving_C) / 2);
        point->heat_W = water_W_K * (point->entering_C - point->leaving_C);
        *points++ = (hs_cooler_point){{water_W_K, point->entering_C, point->air_C, pressure_Pa, 1,
                                       hs_coolers_film(rated, coolant, point->entering_C)},
                                      point->fan_speed,
                                      point->heat_W};
    }
    return HS_OK;
}

/* The fit starts from the point with the fastest fans, as if its approach had been given. */
static void fit_points(const hs_rejection_design *design, const hs_cooler_point *points, size_t count,
                       hs_cooler *cooler) {
    const hs_cooler_spec *spec = design->group->values;
    const hs_cooler_point *fastest = points;
    for (const hs_cooler_point *point = points; point < points + count; point++) {
        fastest = point->fan_speed > fastest->fan_speed ? point : fastest;
    }
    if (fastest->fan_speed < spec->max_speed / 2) {
        hs_notes_add(design->warnings,
                     "%s: no rating point has the fans over %.0f %% of their speed, so what they do flat out "
                     "is a guess",
                     hs_group_path(design->group).text, 100 * fastest->fan_speed);
    }
    const double drive_K = fastest->duty.entering_C - fastest->duty.sink_C;
    const double range_K = fastest->heat_W / fastest->duty.water_W_K;
    const hs_cooler_spec guess = {.design_load_W = fastest->heat_W,
                                  .approach_K = drive_K - range_K,
                                  .rated_air_C = fastest->duty.sink_C,
                                  .rated_altitude_m = spec->rated_altitude_m,
                                  .air_rise_K = drive_K / 2};
    (void)hs_cooler_rate(&guess, design->group->section == &hs_tower_section, range_K, cooler);
    cooler->air /= fastest->fan_speed;
    hs_cooler_fit(cooler, points, count);

    const hs_cooler_point *point = points;
    HS_EACH_CHILD (group, design->group, "rating") {
        const double fitted_W = ((hs_cooler_rating_spec *)group->values)->fitted_W =
            hs_cooler_point_heat_W(cooler, point);
        const double misfit_K = (fitted_W - point->heat_W) / point->duty.water_W_K;
        if (fabs(misfit_K) > MOST_MISFIT_K) {
            hs_notes_add(design->warnings, "%s: the fit leaves the water %.1f K %s than this point does",
                         hs_group_path(group).text, fabs(misfit_K), misfit_K > 0 ? "colder" : "warmer");
        }
        point++;
    }
    cooler->exchanger_K_W = cooler->evaporative ? spec->exchanger_approach_K / spec->design_load_W : 0;
}

static hs_status rate_by_points(const hs_rejection_design *design, const hs_fluid *coolant,
                                hs_rated_cooler *rated, hs_error *error) {
    static const char *const rivals[] = {"approach", "leaving", "air_rise", "rated_dry_bulb",
                                         "rated_wet_bulb"};
    const hs_group *group = design->group;
    for (size_t i = 0; i < HS_COUNT_OF(rivals); i++) {
        if (hs_section_parameter(group->section, rivals[i]) != NULL && hs_group_has(group, rivals[i])) {
            return HS_REFUSE_AT(error, group, rivals[i], "give this or `rating`, not both");
        }
    }
    rated->log_viscosity = hs_fluid_log_viscosity(
        coolant, ((const hs_cooler_rating_spec *)hs_group_child(group, "rating")->values)->entering_C);
    const size_t count = hs_group_count(group, "rating");
    hs_cooler_point *points = calloc(count, sizeof *points);
    const hs_status status =
        points != NULL ? read_points(design, coolant, rated, points, error) : HS_OUT_OF_MEMORY(error);
    if (status == HS_OK) {
        fit_points(design, points, count, &rated->cooler);
    }
    free(points);
    return status;
}

hs_status hs_coolers_rate(const hs_rejection_design *design, void *rating, hs_error *error) {
    hs_group *group = design->group;
    const hs_loop_spec *loop = design->loop;
    const bool evaporative = group->section == &hs_tower_section;
    hs_cooler_spec *spec = group->values;
    hs_rated_cooler *rated = rating;
    if (group->section == &hs_free_cooling_section) {
        const hs_chiller_spec *chiller = group->parent->values;
        hs_group_settle(group, &spec->design_load_W, (double)chiller->count * chiller->capacity_W);
        hs_group_settle(group, &spec->rated_air_C, loop->supply_C - COIL_APPROACH_K);
    }
    hs_group_settle(group, &spec->design_load_W, loop->design_load_W);
    hs_group_settle(group, &spec->rated_altitude_m, design->site->altitude_m);
    hs_group_settle(group, &spec->fan_power_W, (evaporative ? 0.01 : 0.02) * spec->design_load_W);
    if (evaporative) {
        hs_group_settle(group, &spec->exchanger_approach_K, design->on_plant ? 0 : 1.5);
    }
    *rated = (hs_rated_cooler){.coolant = *design->coolant,
                               .viscosity_exponent = evaporative ? 0 : spec->viscosity_exponent};
    hs_fluid coolant = rated->coolant;
    const char *name = evaporative ? "water" : spec->rated_coolant;
    if (name != NULL && hs_fluid_find(name, &coolant, error) != HS_OK) {
        return hs_error_prefix(error, "%s: ", hs_group_where(group, "rated_coolant").text);
    }
    const bool by_points = group->section != &hs_free_cooling_section && hs_group_count(group, "rating") > 0;
    HS_TRY((by_points ? rate_by_points : rate_by_approach)(design, &coolant, rated, error));
    if (!evaporative) {
        hs_group_settle(group, &spec->adiabatic_above_C,
                        hs_clamp(loop->supply_C - (by_points ? DRY_APPROACH_K : spec->approach_K), -70, 70));
    }
    if ((evaporative || spec->adiabatic > 0) && !design->wet_bulb_known) {
        return HS_REFUSE_AT(error, group, NULL,
                            "this works on the wet-bulb, but the weather file has no humidity or dew point");
    }
    return HS_OK;
}
