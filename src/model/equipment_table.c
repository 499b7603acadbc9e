/* Compiling the table of equipment. */
#include "model/compile.h"
#include "model/equipment.h"
#include "model/wiring.h"

static hs_status add_unit(hs_compiler *compiler, hs_equipment row, size_t turn, size_t *unit) {
    hs_model *model = compiler->model;
    model->units = hs_arena_extend(&model->arena, model->units, model->unit_count, sizeof row);
    if (model->units == NULL) {
        return HS_OUT_OF_MEMORY(compiler->error);
    }
    row.wiring = hs_wiring_spec_of(row.group) != NULL
                     ? hs_wiring_of(model, row.group, turn)
                     : (hs_wiring){.backup = HS_NONE, .feed = hs_describe(row.kind)->feed};
    *unit = model->unit_count++;
    model->units[*unit] = row;
    return HS_OK;
}

static hs_status add_whole(hs_compiler *compiler, hs_kind kind, size_t owner, hs_group *group, size_t *unit) {
    return add_unit(compiler, (hs_equipment){.kind = kind, .owner = owner, .parent = HS_NONE, .group = group},
                    0, unit);
}

/* `place` is its index in a target, and `turn` that among all the units of its group. */
static hs_status add_part(hs_compiler *compiler, size_t parent, hs_kind kind, hs_group *group, size_t place,
                          size_t turn, size_t *unit) {
    hs_equipment row = compiler->model->units[parent];
    row.kind = kind;
    row.parent = parent;
    row.group = group != NULL ? group : row.group;
    row.at[hs_kind_level(kind)] = place;
    return add_unit(compiler, row, turn, unit);
}

/* As many of the kind as the parent's settings ask for. Their indices run on through a list of groups. */
static hs_status add_parts(hs_compiler *compiler, size_t parent, hs_kind kind, size_t first_turn,
                           hs_equipment_range *units) {
    *units = (hs_equipment_range){.first = compiler->model->unit_count};
    HS_EACH_CHILD (group, compiler->model->units[parent].group, hs_describe(kind)->key) {
        const double count = hs_group_number(group, "count", hs_group_number(group, "duty", 1)) +
                             hs_group_number(group, "standby", 0);
        for (size_t i = 0, unit = 0; i < (size_t)count; i++) {
            HS_TRY(add_part(compiler, parent, kind, group, units->count++, first_turn + i, &unit));
        }
    }
    return HS_OK;
}

static hs_status add_pumps(hs_compiler *compiler, size_t parent, hs_kind kind, size_t first_turn,
                           hs_pump_set *pumps) {
    pumps->first = compiler->model->pump_count;
    pumps->first_unit = compiler->model->unit_count;
    compiler->model->pump_count += pumps->count;
    return add_parts(compiler, parent, kind, first_turn, &(hs_equipment_range){0});
}

static hs_status add_loop(hs_compiler *compiler, size_t index) {
    hs_loop *loop = &compiler->model->loops[index];
    HS_TRY(add_whole(compiler, HS_AT_LOOP, index, loop->group, &loop->unit));
    HS_TRY(add_pumps(compiler, loop->unit, HS_AT_LOOP_PUMP, 0, &loop->pumps));
    for (hs_kind kind = HS_AT_LOOP_PUMP + 1; hs_describe(kind)->within == HS_AT_LOOP; kind++) {
        HS_TRY(add_parts(compiler, loop->unit, kind, 0, &(hs_equipment_range){0}));
    }
    return hs_compile_stages(compiler, index);
}

static hs_status add_source(hs_compiler *compiler, size_t index) {
    hs_power_source *source = &compiler->model->sources[index];
    HS_TRY(add_whole(compiler, HS_AT_BOARD, index, source->group, &source->board));
    HS_TRY(add_part(compiler, source->board, HS_AT_UTILITY, NULL, 0, 0, &source->utility));
    HS_TRY(add_part(compiler, source->board, HS_AT_GENERATOR, NULL, 0, 0, &source->generator));
    return add_part(compiler, source->board, HS_AT_UPS, NULL, 0, 0, &source->ups);
}

hs_status hs_compile_plant_units(hs_compiler *compiler) {
    hs_model *model = compiler->model;
    for (size_t i = 0; i < model->source_count; i++) {
        HS_TRY(add_source(compiler, i));
    }
    for (size_t i = 0; i < model->loop_count; i++) {
        HS_TRY(add_loop(compiler, i));
    }
    HS_TRY(add_whole(compiler, HS_AT_ROOM, 0, hs_group_child(compiler->root, "room"), &model->room.unit));
    HS_TRY(add_parts(compiler, model->room.unit, HS_AT_AIR_HANDLER, 0, &model->room.handler_units));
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
    HS_TRY(add_part(compiler, circuit->unit, HS_AT_CDU, kind->group, hs_circuit_cdu(circuit, local), 0,
                    &cdu->unit));
    model->units[cdu->unit].index = circuit->first_cdu + local;
    HS_TRY(add_part(compiler, cdu->unit, HS_AT_CDU_POWER, NULL, 0, 0, &cdu->power));
    HS_TRY(add_part(compiler, cdu->unit, HS_AT_CDU_VALVE, hs_group_child(kind->group, "valve"), 0,
                    hs_cdu_turn(circuit->kind, circuit->member, local, 1), &cdu->valve));
    return add_pumps(compiler, cdu->unit, HS_AT_CDU_PUMP,
                     hs_cdu_turn(circuit->kind, circuit->member, local, kind->pumps.count), &cdu->pumps);
}

static hs_status add_circuit(hs_compiler *compiler, size_t index) {
    hs_model *model = compiler->model;
    hs_circuit *circuit = &model->circuits[index];
    const size_t owner = (size_t)(circuit->kind - model->pod_kinds);
    hs_pod_kind *pod = &model->pod_kinds[owner];
    HS_TRY(add_whole(compiler, HS_AT_POD, owner, pod->group, &circuit->unit));
    model->units[circuit->unit].at[HS_POD_LEVEL] = hs_circuit_pod(circuit);
    model->units[circuit->unit].index = index;
    HS_TRY(add_part(compiler, circuit->unit, HS_AT_FACILITY, NULL, 0, 0, &circuit->facility));
    model->units[circuit->facility].absent = pod->to_air;
    HS_TRY(add_part(compiler, circuit->unit, HS_AT_SENSOR, hs_group_child(pod->group, "sensor"), 0, 0,
                    &circuit->sensor));
    circuit->first_pump = model->pump_count;
    for (size_t i = 0; i < pod->cdu_count; i++) {
        HS_TRY(add_cdu(compiler, index, i));
    }
    pod->unit_count = model->unit_count - circuit->unit;
    pod->first_class = pod->class_count++ == 0 ? index : pod->first_class;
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
        HS_TRY(add_part(
            compiler, model->circuits[rack->circuit].unit, HS_AT_RACK, rack->kind->group, rack->member,
            hs_rack_turn(rack->kind, hs_circuit_pod(&model->circuits[rack->circuit]), rack->member),
            &rack->unit));
        model->units[rack->unit].index = i;
    }
    return HS_OK;
}
