/* Compiling loops and plants, once their loads are known. */
#include "base/numeric.h"
#include "model/compile.h"

/* Some tens of the shortest steps. */
static const double SHORTEST_TURNOVER_S = 1;
static const double PIPE_VELOCITY_M_S = 2;

/* Any two of load, flow and rise give the third. */
static hs_status settle_by_flow(const hs_compiler *compiler, hs_loop *loop) {
    hs_group *group = loop->group;
    hs_loop_spec *spec = group->values;
    if (hs_group_has(group, "delta_t") && !hs_group_has(group, "design_load")) {
        spec->design_load_W = NAN; /* a study that keeps sizes may be varying the other two */
    }
    const bool rise_known =
        hs_group_has(group, "delta_t") || (isnan(spec->design_load_W) && loop->connected_W <= 0);
    const hs_setting rise = {group, hs_section_parameter(group->section, "delta_t")};
    const double load_W = isnan(spec->design_load_W) ? loop->connected_W : spec->design_load_W;
    for (int round = 0; round < 4; round++) { /* the coolant's properties are those at the mean */
        HS_TRY(hs_compile_coolant(compiler, group, spec->coolant, spec->supply_C + spec->delta_t_K / 2,
                                  &loop->coolant));
        const double rise_K = load_W / (spec->flow_m3_s * loop->coolant.heat_J_m3_K);
        if (!rise_known &&
            hs_setting_set_number(rise, rise_K, (hs_origin){.source = HS_FROM_AUTOMATIC, .basis = HS_DERIVED},
                                  compiler->error) != HS_OK) {
            return HS_REFUSE_AT(compiler->error, group, "flow",
                                "the load would warm this by %.3g K; allowed: 0.1 to 60 K", rise_K);
        }
    }
    const double carried_W = spec->flow_m3_s * loop->coolant.heat_J_m3_K * spec->delta_t_K;
    if (fabs(hs_group_settle(group, &spec->design_load_W, rise_known ? carried_W : load_W) / carried_W - 1) >
        0.02) {
        return HS_REFUSE_AT(
            compiler->error, group, "flow",
            "at `delta_t` this carries %s, and not the `design_load`; leave one of the three out",
            hs_show(HS_POWER, carried_W, HS_UNITS_SI).text);
    }
    return HS_OK;
}

static hs_status size_circuit(hs_compiler *compiler, hs_loop *loop) {
    hs_model *model = compiler->model;
    hs_group *group = loop->group;
    hs_loop_spec *spec = group->values;
    HS_TRY(isnan(spec->flow_m3_s) ? HS_OK : settle_by_flow(compiler, loop));
    if (isnan(spec->design_load_W) && loop->connected_W <= 0) {
        return HS_REFUSE_AT(
            compiler->error, group, NULL, "%s",
            loop->is_plant
                ? "no loop's economiser or water-cooled chiller uses this plant"
                : "nothing loads this loop; give it a `load` or a `design_load`, or name it in a pod");
    }
    hs_group_settle(group, &spec->design_load_W, loop->connected_W);
    loop->connected_W = loop->connected_W > 0 ? loop->connected_W : spec->design_load_W;
    HS_TRY(hs_compile_coolant(compiler, group, spec->coolant, spec->supply_C + spec->delta_t_K / 2,
                              &loop->coolant));
    loop->flow_m3_s = spec->design_load_W / (loop->coolant.heat_J_m3_K * spec->delta_t_K);
    loop->pumped_m3_s = loop->flow_m3_s;
    if (!loop->is_plant) {
        loop->pumped_m3_s *=
            spec->delta_t_K / hs_group_settle(group, &spec->achieved_delta_t_K, spec->delta_t_K);
    }
    loop->pipe = hs_pipe_design_for(
        &loop->coolant, hs_group_settle(group, &spec->volume_m3, hs_max(180 * loop->flow_m3_s, 1e-4)),
        spec->mixed_share);
    if (spec->volume_m3 < SHORTEST_TURNOVER_S * loop->flow_m3_s) {
        hs_notes_add(&model->warnings,
                     "%s: this is only %.2g s of design flow, which is too quick for the solver to follow; "
                     "check its unit",
                     hs_group_where(group, "volume").text, spec->volume_m3 / loop->flow_m3_s);
    }

    hs_group *pumps = hs_group_child(group, "pump");
    HS_TRY(hs_compile_pumps(compiler, pumps, loop->pumped_m3_s,
                            ((const hs_pump_spec *)pumps->values)->head_Pa, &loop->pumps));

    loop->supply = hs_input_of(model, &spec->supply_C);
    loop->load = hs_input_of(model, &spec->load_W);
    loop->other_load = hs_input_of(model, &spec->other_load_W);
    loop->achieved_delta_t = hs_input_of(model, &spec->achieved_delta_t_K);
    loop->reset = hs_child_values(group, "reset");
    if (loop->reset != NULL && loop->reset->highest_C < spec->supply_C) {
        return HS_REFUSE_AT(compiler->error, hs_group_child(group, "reset"), "highest",
                            "this is under the loop's `supply`");
    }
    return HS_OK;
}

static bool rejects_to_plant(const hs_loop *loop) {
    bool found = false;
    for (const hs_group *group = loop->group->first_child; group != NULL; group = group->next) {
        const hs_rejection *rejection = hs_rejection_of(group);
        found = found || (rejection != NULL && rejection->sink == HS_TO_PLANT);
    }
    return found;
}

/* The heat that the loop may send to its plant: its load, and the work of water-cooled chillers. */
static double plant_load_W(const hs_model *model, const hs_loop *loop) {
    double work_share = 0;
    for (size_t i = loop->first_chiller; i < loop->first_chiller + loop->chiller_count; i++) {
        work_share = model->chillers[i]->condenser == HS_WATER_COOLED
                         ? hs_max(work_share, 1 / model->chillers[i]->cop)
                         : work_share;
    }
    return work_share > 0 || rejects_to_plant(loop) ? loop->spec->design_load_W * (1 + work_share) : 0;
}

static hs_status join_plant(const hs_compiler *compiler, const hs_loop *loop) {
    const double load_W = plant_load_W(compiler->model, loop);
    if (load_W > 0 && loop->plant == HS_NONE) {
        return HS_REFUSE_AT(compiler->error, loop->group, NULL,
                            "an economiser or a water-cooled chiller needs a plant: add plant = \"towers\"; "
                            "here, and at the top level "
                            "plants = { towers = { supply = \"29 C\"; delta_t = \"6 K\"; tower = { }; }; };");
    }
    if (loop->plant != HS_NONE) {
        compiler->model->loops[loop->plant].connected_W += load_W;
    }
    return HS_OK;
}

static hs_status join_loop(const hs_compiler *compiler, hs_pod_kind *pod) {
    hs_pod_spec *spec = pod->group->values;
    if (pod->loop == HS_NONE) {
        return spec->distance_m > 0 || spec->branch_volume_m3 > 0
                   ? HS_REFUSE_AT(compiler->error, pod->group, "distance",
                                  "this is along a `loop`, and the pod has none")
                   : HS_OK;
    }
    hs_loop *loop = &compiler->model->loops[pod->loop];
    loop->pod_kinds =
        hs_arena_extend(&compiler->model->arena, loop->pod_kinds, loop->pod_kind_count, sizeof(size_t));
    if (loop->pod_kinds == NULL) {
        return HS_OUT_OF_MEMORY(compiler->error);
    }
    loop->pod_kinds[loop->pod_kind_count++] = (size_t)(pod - compiler->model->pod_kinds);
    pod->branch_share = hs_min((double)spec->count * pod->liquid_W / loop->connected_W, 1);
    if (hs_group_settle(pod->group, &spec->branch_volume_m3,
                        2 * spec->distance_m / PIPE_VELOCITY_M_S * pod->branch_share * loop->flow_m3_s) > 0) {
        pod->branch = hs_pipe_design_for(&loop->coolant, spec->branch_volume_m3, loop->spec->mixed_share);
    }
    return HS_OK;
}

static hs_status allocate_chillers(hs_compiler *compiler) {
    hs_model *model = compiler->model;
    size_t count = 0;
    for (size_t i = 0; i < model->loop_count; i++) {
        HS_EACH_CHILD (group, model->loops[i].group, "chiller") {
            count += ((const hs_chiller_spec *)group->values)->count;
        }
    }
    HS_ALLOCATE(compiler, model->chillers, count);
    HS_ALLOCATE(compiler, model->chiller_recirculation, count);
    return HS_OK;
}

hs_status hs_compile_loops(hs_compiler *compiler) {
    hs_model *model = compiler->model;
    HS_TRY(allocate_chillers(compiler));
    /* Plants come last, by when their loops have added their loads. */
    for (hs_loop *loop = model->loops; loop < model->loops + model->loop_count; loop++) {
        HS_TRY(size_circuit(compiler, loop));
        HS_TRY(hs_compile_chillers(compiler, loop));
        HS_TRY(join_plant(compiler, loop));
    }
    for (hs_loop *loop = model->loops; loop < model->loops + model->loop_count; loop++) {
        loop->plant_share =
            loop->plant != HS_NONE ? plant_load_W(model, loop) / model->loops[loop->plant].connected_W : 0;
        HS_TRY(hs_compile_tanks(compiler, loop));
    }
    for (hs_pod_kind *pod = model->pod_kinds; pod < model->pod_kinds + model->pod_kind_count; pod++) {
        HS_TRY(join_loop(compiler, pod));
    }
    model->physical[HS_OF_SITE] = 1;
    model->physical[HS_OF_LOOP] = model->loop_count;
    model->physical[HS_OF_TANK] = model->tank_count;
    model->physical[HS_OF_LAYER] =
        model->tank_cell_count > 0 ? model->loop_count * model->output->tank_layers : 0;
    return HS_OK;
}
