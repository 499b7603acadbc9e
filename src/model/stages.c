/* Compiling a loop's stages, in the order that its return passes them. */
#include <assert.h>

#include "model/compile.h"
#include "model/equipment.h"

static hs_status rate_rejection(const hs_compiler *compiler, hs_stage *stage, hs_group *group) {
    hs_model *model = compiler->model;
    const hs_loop *loop = &model->loops[stage->loop];
    const hs_loop *plant = &model->loops[loop->plant != HS_NONE ? loop->plant : stage->loop];
    assert(group->section->size <= HS_MOST_STAGE_SPEC_BYTES);
    stage->group = group;
    stage->restart_s =
        hs_section_parameter(group->section, "feed") != NULL ? hs_group_number(group, "restart", 0) : NAN;
    for (hs_input i = model->input_count; i-- > 0;) {
        stage->first_input = model->inputs[i].group == group ? i : stage->first_input;
        stage->input_count += model->inputs[i].group == group;
    }
    const hs_rejection_design design = {
        .group = group,
        .loop = loop->spec,
        .on_plant = loop->is_plant,
        .site = model->site.spec,
        .coolant = &loop->coolant.fluid,
        .flow_m3_s = loop->flow_m3_s,
        .warnings = &compiler->model->warnings,
        .wet_bulb_known = model->site.weather == NULL || model->site.weather->has_humidity,
        .capacity_rate_W_K = loop->flow_m3_s * loop->coolant.heat_J_m3_K,
        .plant_rate_W_K = loop->plant_share * plant->flow_m3_s * plant->coolant.heat_J_m3_K};
    char *rating = NULL;
    HS_ALLOCATE(compiler, rating, stage->rejection->rating_size);
    stage->rating = rating;
    return stage->rejection->rate != NULL ? stage->rejection->rate(&design, rating, compiler->error) : HS_OK;
}

/* `group` holds the settings of a stage that rejects heat. */
static hs_status add_stage(const hs_compiler *compiler, hs_stage stage, hs_group *group) {
    hs_model *model = compiler->model;
    HS_TRY(stage.rejection != NULL && group != NULL ? rate_rejection(compiler, &stage, group) : HS_OK);
    model->stages = hs_arena_extend(&model->arena, model->stages, model->stage_count, sizeof stage);
    if (model->stages == NULL) {
        return HS_OUT_OF_MEMORY(compiler->error);
    }
    model->stages[model->stage_count++] = stage;
    model->loops[stage.loop].stage_count++;
    return HS_OK;
}

static hs_stage stage_of(const hs_model *model, hs_kind kind, size_t loop) {
    const hs_kind_descriptor *described = hs_describe(kind);
    return (hs_stage){.kind = kind,
                      .label = described->label,
                      .role = described->role,
                      .loop = loop,
                      .units = hs_equipment_find(model, kind, loop),
                      .rejection = described->rejection};
}

/* Ties the units to the chillers and tanks that were sized for the loop. */
static void number_members(hs_model *model, size_t index) {
    const hs_loop *loop = &model->loops[index];
    const hs_equipment_range chillers = hs_equipment_find(model, HS_AT_CHILLER, index);
    for (size_t i = 0; i < chillers.count; i++) {
        model->units[chillers.first + i].index = loop->first_chiller + i;
    }
    const hs_equipment_range tanks = hs_equipment_find(model, HS_AT_TANK, index);
    size_t tank = loop->first_tank;
    for (size_t i = tanks.first; i < tanks.first + tanks.count; i++) {
        hs_equipment *row = &model->units[i];
        row->absent =
            tank == loop->first_tank + loop->tank_count || model->tanks[tank].spec != row->group->values;
        if (!row->absent) {
            row->index = tank;
            model->tanks[tank++].unit = i;
        }
    }
}

static hs_status add_tanks(const hs_compiler *compiler, size_t index, hs_tank_placement placement) {
    const hs_model *model = compiler->model;
    const hs_loop *loop = &model->loops[index];
    for (size_t i = loop->first_tank; i < loop->first_tank + loop->tank_count; i++) {
        if (model->tanks[i].spec->placement == placement) {
            hs_stage stage = stage_of(model, HS_AT_TANK, index);
            stage.placement = placement;
            return add_stage(compiler, stage, NULL);
        }
    }
    return HS_OK;
}

/* A group's free-cooling coils are dry coolers whose units are its chillers. Those of all the groups stand
 * abreast. */
static hs_status add_chillers(const hs_compiler *compiler, size_t index) {
    hs_loop *loop = &compiler->model->loops[index];
    const hs_stage chillers = stage_of(compiler->model, HS_AT_CHILLER, index);
    hs_stage coils = {.kind = HS_AT_CHILLER,
                      .label = "Chillers' coils",
                      .role = HS_REJECTS_HEAT,
                      .loop = index,
                      .units.first = chillers.units.first,
                      .rejection = hs_dry_cooler_kind.rejection};
    HS_EACH_CHILD (group, loop->group, "chiller") {
        hs_group *coil = hs_group_child(group, "free_cooling");
        coils.units.count = ((const hs_chiller_spec *)group->values)->count;
        HS_TRY(coil != NULL ? add_stage(compiler, coils, coil) : HS_OK);
        loop->has_coils = loop->has_coils || coil != NULL;
        coils.units.first += coils.units.count;
    }
    return chillers.units.count > 0 ? add_stage(compiler, chillers, NULL) : HS_OK;
}

hs_status hs_compile_stages(const hs_compiler *compiler, size_t loop) {
    hs_model *model = compiler->model;
    model->loops[loop].first_stage = model->stage_count;
    number_members(model, loop);
    HS_TRY(add_tanks(compiler, loop, HS_TANK_IN_RETURN));
    for (hs_kind kind = HS_AT_CHILLER + 1; kind < HS_AT_TANK; kind++) {
        const hs_stage stage = stage_of(model, kind, loop);
        HS_TRY(stage.units.count > 0 ? add_stage(compiler, stage, model->units[stage.units.first].group)
                                     : HS_OK);
    }
    HS_TRY(add_chillers(compiler, loop));
    HS_TRY(add_tanks(compiler, loop, HS_TANK_WITH_CHILLER));
    HS_TRY(add_tanks(compiler, loop, HS_TANK_PARALLEL));
    return add_tanks(compiler, loop, HS_TANK_SERIES);
}
