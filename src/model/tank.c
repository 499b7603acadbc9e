/* Compiling a loop's tank. */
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
    tank->froude = hs_tank_froude(loop->pumped_m3_s, spec->diffuser_length_m, spec->diffuser_height_m,
                                  1 - warm_kg_m3 / cold_kg_m3);
    if (isinf(tank->froude) && spec->efficiency > 0.5) {
        hs_notes_add(&compiler->model->warnings,
                     "%s: the coolant is as dense warm as cold, so nothing keeps its layers apart, and an "
                     "efficiency of %g is doubtful",
                     hs_group_where(group, "efficiency").text, spec->efficiency);
    } else if (tank->froude > DOUBTFUL_FROUDE && spec->efficiency > 0.5) {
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
        (spec->placement == HS_TANK_SERIES && charge_C < loop->spec->supply_C - 1e-9)) {
        return HS_REFUSE_AT(
            compiler->error, group, "charge_temperature",
            "a parallel tank is charged at or under the loop's supply of %g C, and a series tank at it",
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
    return model->electrical.spec->generator_start_s + restart_s;
}

hs_status hs_compile_tank(hs_compiler *compiler, hs_loop *loop) {
    hs_group *group = hs_group_child(loop->group, "tank");
    loop->first_tank = compiler->model->tank_count;
    loop->tank_volume_m3 = NAN;
    loop->hand_time_s = NAN;
    loop->hand_volume_m3 = NAN;
    if (group == NULL) {
        return HS_OK;
    }
    hs_tank_spec *spec = group->values;
    HS_TRY(check_temperatures(compiler, loop, group));
    loop->hand_time_s = loop->chiller_count > 0 ? loop->restart_s : fans_back_s(compiler->model, loop);
    const double rise_K = loop->spec->supply_C + loop->spec->delta_t_K - spec->charge_C;
    loop->hand_volume_m3 = hs_tank_volume_m3(loop->spec->design_load_W, loop->hand_time_s,
                                             loop->coolant.heat_J_m3_K, rise_K, spec->efficiency);
    if (hs_group_settle(group, &spec->volume_m3, loop->hand_volume_m3) < 1e-6) {
        return HS_OK;
    }
    hs_group_settle(group, &spec->height_m, hs_max(cbrt(16 * spec->volume_m3 / M_PI), 0.1));
    hs_tank *tank = &compiler->model->tanks[compiler->model->tank_count++];
    loop->tank_count++;
    loop->tank_volume_m3 = spec->volume_m3;
    *tank = (hs_tank){.spec = spec,
                      .loop = (size_t)(loop - compiler->model->loops),
                      .parcel_J_K = loop->coolant.heat_J_m3_K * spec->volume_m3 / (double)spec->cells,
                      .dispersion = hs_tank_dispersion(spec->efficiency),
                      .conduction_per_s = WATER_DIFFUSIVITY_M2_S / hs_square(spec->height_m),
                      .first_cell = compiler->model->tank_cell_count};
    compiler->model->tank_cell_count += HS_COLUMN_CELLS(spec->cells);
    check_froude(compiler, loop, tank, group);
    return HS_OK;
}
