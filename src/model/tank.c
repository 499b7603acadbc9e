/* Compiling a loop's tanks. */
#include "physics/tank.h"

#include "base/numeric.h"
#include "model/compile.h"

static const double WATER_DIFFUSIVITY_M2_S = 1.43e-7;

/* Tanks measured at an inlet Froude number near 1 stratify well, and those well above it do not. */
static const double DOUBTFUL_FROUDE = 2;

static void check_froude(const hs_compiler *compiler, const hs_loop *loop, hs_tank *tank, hs_group *group) {
    hs_tank_spec *spec = group->values;
    const hs_fluid *fluid = &loop->coolant.fluid;
    const double cold_kg_m3 = hs_fluid_at(fluid, spec->charge_C).density_kg_m3;
    const double warm_kg_m3 = hs_fluid_at(fluid, loop->spec->supply_C + loop->spec->delta_t_K).density_kg_m3;
    hs_group_settle(group, &spec->diffuser_height_m, spec->height_m / 20);
    hs_group_settle(group, &spec->diffuser_length_m,
                    hs_max(sqrt(2 * M_PI * spec->volume_m3 / spec->height_m), 0.01));
    tank->froude = hs_tank_froude(tank->flow_share * loop->pumped_m3_s, spec->diffuser_length_m,
                                  spec->diffuser_height_m, 1 - warm_kg_m3 / cold_kg_m3);
    if (isinf(tank->froude) && tank->efficiency > 0.5) {
        hs_notes_add(&compiler->model->warnings,
                     "%s: the coolant is as dense warm as cold, so nothing keeps its layers apart, and an "
                     "efficiency of %g is doubtful",
                     hs_group_where(group, "efficiency").text, spec->efficiency);
    } else if (tank->froude > DOUBTFUL_FROUDE && tank->efficiency > 0.5) {
        hs_notes_add(&compiler->model->warnings,
                     "%s: the inlet Froude number is %.1f, and tanks stratify well near 1, so an efficiency "
                     "of %g is doubtful; "
                     "give `diffuser_height` and `diffuser_length`, or assume less",
                     hs_group_where(group, "efficiency").text, tank->froude, spec->efficiency);
    }
}

static hs_status check_temperatures(const hs_compiler *compiler, const hs_loop *loop, hs_group *group) {
    hs_tank_spec *spec = group->values;
    const double charge_C = hs_group_settle(group, &spec->charge_C, loop->spec->supply_C);
    if (charge_C > loop->spec->supply_C + 1e-9 ||
        (spec->placement != HS_TANK_PARALLEL && charge_C < loop->spec->supply_C - 1e-9)) {
        return HS_REFUSE_AT(
            compiler->error, group, "charge_temperature",
            "a parallel tank is charged at or under the loop's supply of %g C, and any other at it",
            loop->spec->supply_C);
    }
    for (size_t i = 0; i < spec->profile.count; i++) {
        if (spec->profile.cells[i] < -30 || spec->profile.cells[i] > 95) {
            return HS_REFUSE_AT(compiler->error, group, "profile",
                                "layer %zu is out of range; allowed: -30 C to 95 C", i + 1);
        }
    }
    return HS_OK;
}

static double fans_back_s(const hs_model *model, const hs_loop *loop) {
    double restart_s = 0;
    for (const hs_group *group = loop->group->first_child; group != NULL; group = group->next) {
        restart_s = hs_rejection_of(group) != NULL ? hs_max(restart_s, hs_group_number(group, "restart", 0))
                                                   : restart_s;
    }
    return model->electrical.generator_start_s + restart_s;
}

/* A mixed vessel's outlet has risen by a tenth of a step once this share of it has been replaced. */
static double efficiency_of(const hs_tank_spec *spec) {
    return spec->mixed ? -log(0.9) : spec->efficiency;
}

/* What gives a cooling load for a time, by the hand formula. */
static double volume_for_m3(const hs_loop *loop, const hs_tank_spec *spec, double load_W, double time_s) {
    return hs_tank_volume_m3(load_W, time_s, loop->coolant.heat_J_m3_K,
                             loop->spec->supply_C + loop->spec->delta_t_K - spec->charge_C,
                             efficiency_of(spec));
}

static hs_status settle_count(const hs_compiler *compiler, const hs_loop *loop, hs_group *group) {
    hs_tank_spec *spec = group->values;
    if (spec->placement != HS_TANK_WITH_CHILLER) {
        return HS_OK;
    }
    if (loop->chiller_count == 0 || (hs_group_has(group, "count") && spec->count != loop->chiller_count)) {
        return HS_REFUSE_AT(compiler->error, group, "placement",
                            "this gives each chiller a tank, and the loop has %zu chillers for %zu tanks",
                            loop->chiller_count, spec->count);
    }
    return hs_setting_set_number(
        (hs_setting){group, hs_section_parameter(group->section, "count")}, (double)loop->chiller_count,
        hs_group_has(group, "count") ? group->origin
                                     : (hs_origin){.source = HS_FROM_AUTOMATIC, .basis = HS_DERIVED},
        compiler->error);
}

static double flow_share_of(const hs_loop *loop, const hs_tank_spec *own) {
    double beside_m3 = 0;
    HS_EACH_CHILD (group, loop->group, "tank") {
        const hs_tank_spec *spec = group->values;
        beside_m3 += spec->placement == own->placement ? (double)spec->count * spec->volume_m3 : 0;
    }
    return own->volume_m3 / beside_m3;
}

static hs_status add_tanks(const hs_compiler *compiler, hs_loop *loop, hs_group *group) {
    hs_model *model = compiler->model;
    hs_tank_spec *spec = group->values;
    hs_group_settle(group, &spec->height_m, hs_max(cbrt(16 * spec->volume_m3 / M_PI), 0.1));
    hs_tank tank = {.spec = spec,
                    .loop = (size_t)(loop - model->loops),
                    .efficiency = efficiency_of(spec),
                    .flow_share = flow_share_of(loop, spec),
                    .parcel_J_K = loop->coolant.heat_J_m3_K * spec->volume_m3 / (double)spec->cells,
                    .dispersion = hs_tank_dispersion(spec->efficiency),
                    .conduction_per_s = WATER_DIFFUSIVITY_M2_S / hs_square(spec->height_m)};
    check_froude(compiler, loop, &tank, group);
    for (size_t i = 0; i < spec->count; i++) {
        model->tanks = hs_arena_extend(&model->arena, model->tanks, model->tank_count, sizeof tank);
        if (model->tanks == NULL) {
            return HS_OUT_OF_MEMORY(compiler->error);
        }
        tank.chiller = spec->placement == HS_TANK_WITH_CHILLER ? loop->first_chiller + i : HS_NONE;
        tank.first_cell = model->tank_cell_count;
        model->tanks[model->tank_count++] = tank;
        model->tank_cell_count += HS_COLUMN_CELLS(spec->cells);
    }
    const bool leads =
        loop->cold_volume_m3 == 0 && (loop->tank_count == 0 || spec->placement != HS_TANK_IN_RETURN);
    loop->main_tank = leads ? model->tank_count - spec->count : loop->main_tank;
    const double volume_m3 = (double)spec->count * spec->volume_m3;
    loop->tank_volume_m3 = loop->tank_count > 0 ? loop->tank_volume_m3 + volume_m3 : volume_m3;
    loop->cold_volume_m3 += spec->placement != HS_TANK_IN_RETURN ? volume_m3 : 0;
    loop->tank_count += spec->count;
    return HS_OK;
}

/* Until its own chillers are back, or else those of its plant, or else its fans. */
static double hand_time_s(const hs_model *model, const hs_loop *loop) {
    const double plant_s = loop->plant != HS_NONE ? model->loops[loop->plant].restart_s : NAN;
    return loop->chiller_count > 0 ? loop->restart_s : fmax(plant_s, fans_back_s(model, loop));
}

static hs_source source_of(hs_group *group, const char *key) {
    return hs_setting_origin((hs_setting){group, hs_section_parameter(group->section, key)})->source;
}

/* An override of `volume` takes the place of a `capacity`. Without either, tanks share the hand formula's
   volume: those in the return among themselves. */
static hs_status settle_volume(const hs_compiler *compiler, const hs_loop *loop, hs_group *group) {
    hs_tank_spec *spec = group->values;
    const double of_capacity_m3 = volume_for_m3(loop, spec, spec->capacity_J, 1);
    if (!isnan(of_capacity_m3) && !hs_group_has(group, "volume")) {
        spec->volume_m3 = NAN; /* a study that keeps sizes may be varying the capacity */
    }
    if (source_of(group, "volume") <= source_of(group, "capacity") &&
        fabs(spec->volume_m3 / of_capacity_m3 - 1) > 1e-6) {
        return HS_REFUSE_AT(compiler->error, group, "capacity", "give this or `volume`, not both");
    }
    double sharing = 0;
    HS_EACH_CHILD (other, loop->group, "tank") {
        const hs_tank_spec *fellow = other->values;
        sharing += (fellow->placement == HS_TANK_IN_RETURN) == (spec->placement == HS_TANK_IN_RETURN)
                       ? (double)fellow->count
                       : 0;
    }
    hs_group_settle(group, &spec->volume_m3,
                    isnan(spec->capacity_J)
                        ? volume_for_m3(loop, spec, loop->spec->design_load_W / sharing, loop->hand_time_s)
                        : of_capacity_m3);
    return HS_OK;
}

hs_status hs_compile_tanks(hs_compiler *compiler, hs_loop *loop) {
    loop->first_tank = compiler->model->tank_count;
    loop->tank_volume_m3 = loop->hand_volume_m3 = NAN;
    loop->hand_time_s =
        hs_group_child(loop->group, "tank") != NULL ? hand_time_s(compiler->model, loop) : NAN;
    size_t count = 0;
    HS_EACH_CHILD (group, loop->group, "tank") {
        const hs_tank_spec *spec = group->values;
        HS_TRY(check_temperatures(compiler, loop, group));
        HS_TRY(settle_count(compiler, loop, group));
        count += spec->count;
        if (isnan(loop->hand_volume_m3) && spec->placement != HS_TANK_IN_RETURN) {
            loop->hand_volume_m3 = volume_for_m3(loop, spec, loop->spec->design_load_W, loop->hand_time_s);
        }
    }
    if (count > HS_MOST_TANKS) {
        return HS_REFUSE_AT(compiler->error, loop->group, NULL, "a loop may have up to %d tanks",
                            HS_MOST_TANKS);
    }
    HS_EACH_CHILD (group, loop->group, "tank") {
        HS_TRY(settle_volume(compiler, loop, group));
    }
    HS_EACH_CHILD (group, loop->group, "tank") {
        HS_TRY(((const hs_tank_spec *)group->values)->volume_m3 < 1e-6 ? HS_OK
                                                                       : add_tanks(compiler, loop, group));
    }
    return HS_OK;
}
