/* Compiling a loop's export, economiser, dry coolers and towers. */
#include "base/numeric.h"
#include "model/compile.h"

static hs_status settle_approach(const hs_compiler *compiler, hs_group *group, bool evaporative) {
    hs_cooler_spec *spec = group->values;
    const bool by_leaving = !isnan(spec->leaving_C);
    if (by_leaving && hs_group_has(group, "approach")) {
        return HS_REFUSE_AT(compiler->error, group, "leaving", "give this or `approach`, not both");
    }
    const double usual_K = evaporative ? 4 : 6;
    if (hs_group_settle(group, &spec->approach_K,
                        by_leaving ? spec->leaving_C - spec->rated_air_C : usual_K) < 0.1) {
        return HS_REFUSE_AT(compiler->error, group, by_leaving ? "leaving" : "approach",
                            "impossible rating: a %s cannot cool water to %g C when the %s is %g C; the "
                            "approach must be at least 0.1 K",
                            group->section->name, spec->rated_air_C + spec->approach_K,
                            evaporative ? "wet-bulb" : "dry-bulb", spec->rated_air_C);
    }
    return HS_OK;
}

static hs_status compile_coolers(hs_compiler *compiler, const hs_loop *loop, hs_group *group,
                                 bool evaporative, hs_cooler_design *design) {
    hs_model *model = compiler->model;
    const hs_site_spec *site = model->site.spec;
    hs_cooler_spec *spec = group->values;
    hs_group_settle(group, &spec->design_load_W, loop->spec->design_load_W);
    hs_group_settle(group, &spec->rated_altitude_m, site->altitude_m);
    hs_group_settle(group, &spec->rated_air_C,
                    evaporative ? hs_min(site->wet_bulb_C, site->dry_bulb_C) : site->dry_bulb_C);
    hs_group_settle(group, &spec->fan_power_W, (evaporative ? 0.01 : 0.02) * spec->design_load_W);
    HS_TRY(settle_approach(compiler, group, evaporative));
    if (evaporative) {
        hs_group_settle(group, &spec->exchanger_approach_K, loop->is_plant ? 0 : 1.5);
    } else {
        hs_group_settle(group, &spec->air_rise_K, (loop->spec->delta_t_K + spec->approach_K) / 2);
        hs_group_settle(group, &spec->adiabatic_above_C,
                        hs_clamp(loop->spec->supply_C - spec->approach_K, -70, 70));
    }
    if (!hs_cooler_rate(spec, evaporative, loop->spec->delta_t_K, &design->rating)) {
        return HS_REFUSE_AT(compiler->error, group, evaporative ? "approach" : "air_rise",
                            "impossible rating: the air would leave warmer than the water enters");
    }
    const bool needs_humidity = evaporative || spec->adiabatic > 0;
    if (needs_humidity && model->site.weather != NULL && !model->site.weather->has_humidity) {
        return HS_REFUSE_AT(compiler->error, group, NULL,
                            "this works on the wet-bulb, but the weather file has no humidity or dew point");
    }
    design->spec = spec;
    design->first_fan = model->fan_count;
    model->fan_count += spec->count;
    design->fouling = hs_input_of(model, &spec->fouling);
    design->recirculation = hs_input_of(model, &spec->recirculation_K);
    design->adiabatic = hs_input_of(model, &spec->adiabatic);
    return HS_OK;
}

/* Against the loop's share of the plant's flow, or an equal stream if that share is too small to carry the
 * load. */
static void rate_economiser(hs_loop *loop, const hs_loop *plant) {
    const double capacity_rate_W_K = loop->flow_m3_s * loop->coolant.heat_J_m3_K;
    const double cold_W_K =
        hs_max(loop->plant_share * plant->flow_m3_s * plant->coolant.heat_J_m3_K, capacity_rate_W_K);
    loop->economiser_rating = hs_exchanger_rate(loop->spec->design_load_W, loop->economiser->approach_K,
                                                capacity_rate_W_K, cold_W_K, 0.8);
}

hs_status hs_compile_rejection(hs_compiler *compiler, hs_loop *loop) {
    static const char *const keys[HS_COOLER_KINDS] = {"dry_cooler", "tower"};
    for (size_t kind = 0; kind < HS_COOLER_KINDS; kind++) {
        hs_group *group = hs_group_child(loop->group, keys[kind]);
        if (group != NULL) {
            HS_TRY(compile_coolers(compiler, loop, group, kind == HS_TOWERS, &loop->coolers[kind]));
        }
    }
    loop->export = hs_child_values(loop->group, "export");
    if (loop->export != NULL) {
        loop->export_demand = hs_input_of(compiler->model, &loop->export->demand_W);
        loop->export_temperature = hs_input_of(compiler->model, &loop->export->temperature_C);
    }
    loop->economiser = hs_child_values(loop->group, "economiser");
    if (loop->economiser != NULL) {
        rate_economiser(loop, &compiler->model->loops[loop->plant]);
    }
    return HS_OK;
}
