/* Compiling the table of equipment, and from it each loop's stages. */
#include <assert.h>

#include "model/compile.h"
#include "model/equipment.h"

static hs_status add_unit(hs_compiler *compiler, hs_equipment row, size_t *unit) {
    hs_model *model = compiler->model;
    model->units = hs_arena_extend(&model->arena, model->units, model->unit_count, sizeof row);
    if (model->units == NULL) {
        return HS_OUT_OF_MEMORY(compiler->error);
    }
    row.feed = (hs_feed)hs_group_number(row.group, "feed", hs_describe(row.kind)->feed);
    *unit = model->unit_count++;
    model->units[*unit] = row;
    return HS_OK;
}

static hs_status add_whole(hs_compiler *compiler, hs_kind kind, size_t owner, hs_group *group, size_t *unit) {
    return add_unit(compiler, (hs_equipment){.kind = kind, .owner = owner, .parent = HS_NONE, .group = group},
                    unit);
}

/* `place` is its index in a target. */
static hs_status add_part(hs_compiler *compiler, size_t parent, hs_kind kind, hs_group *group, size_t place,
                          size_t *unit) {
    hs_equipment row = compiler->model->units[parent];
    row.kind = kind;
    row.parent = parent;
    row.group = group != NULL ? group : row.group;
    row.at[hs_kind_level(kind)] = place;
    return add_unit(compiler, row, unit);
}

/* As many of the kind as the parent's settings ask for. Their indices run on through a list of groups. */
static hs_status add_parts(hs_compiler *compiler, size_t parent, hs_kind kind, hs_equipment_range *units) {
    *units = (hs_equipment_range){.first = compiler->model->unit_count};
    HS_EACH_CHILD (group, compiler->model->units[parent].group, hs_describe(kind)->key) {
        const double count = hs_group_number(group, "count", hs_group_number(group, "duty", 1)) +
                             hs_group_number(group, "standby", 0);
        for (size_t i = 0, unit = 0; i < (size_t)count; i++) {
            HS_TRY(add_part(compiler, parent, kind, group, units->count++, &unit));
        }
    }
    return HS_OK;
}

static hs_status add_pumps(hs_compiler *compiler, size_t parent, hs_kind kind, hs_pump_set *pumps) {
    pumps->first = compiler->model->pump_count;
    pumps->first_unit = compiler->model->unit_count;
    compiler->model->pump_count += pumps->count;
    return add_parts(compiler, parent, kind, &(hs_equipment_range){0});
}

static hs_status rate_rejection(const hs_compiler *compiler, hs_stage *stage) {
    hs_model *model = compiler->model;
    const hs_loop *loop = &model->loops[stage->loop];
    const hs_loop *plant = &model->loops[loop->plant != HS_NONE ? loop->plant : stage->loop];
    hs_group *group = model->units[stage->units.first].group;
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
        .wet_bulb_known = model->site.weather == NULL || model->site.weather->has_humidity,
        .capacity_rate_W_K = loop->flow_m3_s * loop->coolant.heat_J_m3_K,
        .plant_rate_W_K = loop->plant_share * plant->flow_m3_s * plant->coolant.heat_J_m3_K};
    char *rating = NULL;
    HS_ALLOCATE(compiler, rating, stage->rejection->rating_size);
    stage->rating = rating;
    return stage->rejection->rate != NULL ? stage->rejection->rate(&design, rating, compiler->error) : HS_OK;
}

/* Ties the stage's units to the chillers or tanks that were sized for the loop. */
static void number_members(hs_model *model, const hs_stage *stage) {
    const hs_loop *loop = &model->loops[stage->loop];
    for (size_t i = 0; i < stage->units.count; i++) {
        hs_equipment *row = &model->units[stage->units.first + i];
        row->index = (stage->role == HS_STORES ? loop->first_tank : loop->first_chiller) + i;
        row->absent = stage->role == HS_STORES && i >= loop->tank_count;
        if (stage->role == HS_STORES && !row->absent) {
            model->tanks[row->index].unit = stage->units.first + i;
        }
    }
}

/* In the order in which the loop's section lists them. */
static hs_status add_stages(const hs_compiler *compiler, size_t index) {
    hs_model *model = compiler->model;
    hs_loop *loop = &model->loops[index];
    const hs_section *section = loop->group->section;
    loop->first_stage = model->stage_count;
    for (size_t i = 0; i < section->subsection_count; i++) {
        const hs_kind kind = hs_kind_find(HS_AT_LOOP, section->subsections[i].key);
        if (kind == HS_KINDS || hs_describe(kind)->role == HS_NO_STAGE) {
            continue;
        }
        hs_stage stage = {.kind = kind,
                          .role = hs_describe(kind)->role,
                          .loop = index,
                          .units = hs_equipment_find(model, kind, index),
                          .rejection = hs_describe(kind)->rejection};
        if (stage.rejection == NULL) {
            number_members(model, &stage);
        }
        if (stage.units.count > 0 && !model->units[stage.units.first].absent) {
            HS_TRY(stage.rejection != NULL ? rate_rejection(compiler, &stage) : HS_OK);
            model->stages[model->stage_count++] = stage;
            loop->stage_count++;
        }
    }
    return HS_OK;
}

static hs_status add_loop(hs_compiler *compiler, size_t index) {
    hs_loop *loop = &compiler->model->loops[index];
    HS_TRY(add_whole(compiler, HS_AT_LOOP, index, loop->group, &loop->unit));
    HS_TRY(add_pumps(compiler, loop->unit, HS_AT_LOOP_PUMP, &loop->pumps));
    for (hs_kind kind = HS_AT_LOOP_PUMP + 1; hs_describe(kind)->within == HS_AT_LOOP; kind++) {
        HS_TRY(add_parts(compiler, loop->unit, kind, &(hs_equipment_range){0}));
    }
    return add_stages(compiler, index);
}

static hs_status add_source(hs_compiler *compiler, hs_group *group) {
    const size_t index = compiler->model->source_count++;
    hs_power_source *source = &compiler->model->sources[index];
    source->spec = group->values;
    HS_TRY(add_whole(compiler, HS_AT_UTILITY, index, group, &source->utility));
    HS_TRY(add_whole(compiler, HS_AT_GENERATOR, index, group, &source->generator));
    return add_whole(compiler, HS_AT_UPS, index, group, &source->ups);
}

hs_status hs_compile_plant_units(hs_compiler *compiler) {
    hs_model *model = compiler->model;
    HS_ALLOCATE(compiler, model->sources, 1);
    HS_TRY(add_source(compiler, hs_group_child(compiler->root, "power")));
    HS_ALLOCATE(compiler, model->stages, model->loop_count * hs_loop_section.subsection_count);
    for (size_t i = 0; i < model->loop_count; i++) {
        HS_TRY(add_loop(compiler, i));
    }
    HS_TRY(add_whole(compiler, HS_AT_ROOM, 0, hs_group_child(compiler->root, "room"), &model->room.unit));
    HS_TRY(add_parts(compiler, model->room.unit, HS_AT_AIR_HANDLER, &model->room.handler_units));
    HS_ALLOCATE(compiler, model->jobs, model->job_count);
    hs_job_design *job = model->jobs;
    HS_EACH_CHILD (group, compiler->root, "jobs") {
        job->group = group;
        HS_TRY(add_whole(compiler, HS_AT_JOB, (size_t)(job - model->jobs), group, &job->unit));
        job++;
    }
    return HS_OK;
}

static hs_status add_cdu(hs_compiler *compiler, size_t index, size_t local) {
    hs_model *model = compiler->model;
    const hs_circuit *circuit = &model->circuits[index];
    const hs_cdu_kind *kind = circuit->kind->cdu[local];
    hs_cdu *cdu = &model->cdus[circuit->first_cdu + local];
    *cdu = (hs_cdu){.kind = kind, .circuit = index, .pumps = kind->pumps};
    HS_TRY(add_part(compiler, circuit->unit, HS_AT_CDU, kind->group, hs_circuit_cdu(circuit, local),
                    &cdu->unit));
    model->units[cdu->unit].index = circuit->first_cdu + local;
    HS_TRY(add_part(compiler, cdu->unit, HS_AT_CDU_POWER, NULL, 0, &cdu->power));
    HS_TRY(
        add_part(compiler, cdu->unit, HS_AT_CDU_VALVE, hs_group_child(kind->group, "valve"), 0, &cdu->valve));
    return add_pumps(compiler, cdu->unit, HS_AT_CDU_PUMP, &cdu->pumps);
}

static hs_status add_circuit(hs_compiler *compiler, size_t index) {
    hs_model *model = compiler->model;
    hs_circuit *circuit = &model->circuits[index];
    const size_t owner = (size_t)(circuit->kind - model->pod_kinds);
    hs_pod_kind *pod = &model->pod_kinds[owner];
    HS_TRY(add_whole(compiler, HS_AT_POD, owner, pod->group, &circuit->unit));
    model->units[circuit->unit].at[HS_POD_LEVEL] = hs_circuit_pod(circuit);
    model->units[circuit->unit].index = index;
    HS_TRY(add_part(compiler, circuit->unit, HS_AT_FACILITY, NULL, 0, &circuit->facility));
    model->units[circuit->facility].absent = pod->to_air;
    HS_TRY(add_part(compiler, circuit->unit, HS_AT_SENSOR, hs_group_child(pod->group, "sensor"), 0,
                    &circuit->sensor));
    circuit->first_pump = model->pump_count;
    for (size_t i = 0; i < pod->cdu_count; i++) {
        HS_TRY(add_cdu(compiler, index, i));
    }
    pod->unit_count = model->unit_count - circuit->unit;
    return HS_OK;
}

hs_status hs_compile_pod_units(hs_compiler *compiler) {
    hs_model *model = compiler->model;
    HS_ALLOCATE(compiler, model->cdus, model->cdu_count);
    for (size_t i = 0; i < model->circuit_count; i++) {
        HS_TRY(add_circuit(compiler, i));
    }
    for (size_t i = 0; i < model->rack_count; i++) {
        hs_rack_class *rack = &model->racks[i];
        HS_TRY(add_part(compiler, model->circuits[rack->circuit].unit, HS_AT_RACK, rack->kind->group,
                        rack->member, &rack->unit));
        model->units[rack->unit].index = i;
    }
    return HS_OK;
}
