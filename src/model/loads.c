/* Compiling where heat goes at design: from pods, the room and the electrical chain to the loops. */
#include "base/numeric.h"
#include "model/compile.h"

static hs_status list_loops(hs_compiler *compiler) {
    hs_model *model = compiler->model;
    static const char *const lists[] = {"loops", "plants"};
    HS_ALLOCATE(compiler, model->loops, model->loop_count);
    hs_loop *loop = model->loops;
    for (size_t list = 0; list < HS_COUNT_OF(lists); list++) {
        HS_EACH_CHILD (group, compiler->root, lists[list]) {
            const hs_loop_spec *spec = group->values;
            *loop = (hs_loop){.group = group,
                              .spec = spec,
                              .is_plant = list == 1,
                              .connected_W = spec->load_W + spec->other_load_W};
            HS_TRY(hs_compile_find_loop(compiler, group, "plant", "plants", spec->plant, &loop->plant));
            if (loop->is_plant && hs_group_named(compiler->root, "loops", group->name) != NULL) {
                return HS_REFUSE_AT(compiler->error, group, NULL,
                                    "a loop has this name too, and results list both together");
            }
            model->electrical.it_W += spec->load_W;
            loop++;
        }
    }
    return HS_OK;
}

static hs_status connect_room(hs_compiler *compiler) {
    hs_model *model = compiler->model;
    hs_room *room = &model->room;
    const hs_group *group = hs_group_child(compiler->root, "room");
    *room = (hs_room){.spec = group->values,
                      .handlers = hs_child_values(group, "air_handler"),
                      .doors = hs_child_values(group, "rear_door")};
    room->simulated = room->handlers != NULL || room->doors != NULL;
    room->temperature = hs_input_of(model, &room->spec->temperature_C);
    room->dew_point = hs_input_of(model, &room->spec->dew_point_C);
    HS_TRY(hs_compile_find_loop(compiler, group, "loop", "loops", room->spec->loop, &room->loop));
    for (size_t i = 0; i < model->pod_kind_count && room->loop == HS_NONE; i++) {
        room->loop = model->pod_kinds[i].air_loop;
    }
    if (room->simulated && room->loop == HS_NONE) {
        return HS_REFUSE_AT(compiler->error, group, NULL,
                            "air handlers and rear doors need a `loop`, or pods with an `air_loop`");
    }
    return HS_OK;
}

static void add_pods(hs_model *model) {
    for (const hs_pod_kind *pod = model->pod_kinds; pod < model->pod_kinds + model->pod_kind_count; pod++) {
        const double count = (double)pod->spec->count;
        const double air_W = count * (pod->air_W + (pod->to_air ? pod->liquid_W : 0));
        model->electrical.it_W += count * (pod->liquid_W + pod->air_W);
        if (pod->loop != HS_NONE) {
            model->loops[pod->loop].connected_W += count * pod->liquid_W;
        }
        if (model->room.simulated) {
            model->room.load_W += air_W;
        } else if (pod->air_loop != HS_NONE) {
            model->loops[pod->air_loop].connected_W += air_W;
        }
    }
}

static hs_status add_losses(hs_compiler *compiler) {
    hs_model *model = compiler->model;
    hs_electrical *electrical = &model->electrical;
    hs_group *group = hs_group_child(compiler->root, "power");
    hs_power_spec *spec = group->values;
    electrical->spec = spec;
    electrical->ups_efficiency = hs_input_of(model, &spec->ups_efficiency);
    electrical->distribution_loss = hs_input_of(model, &spec->distribution_loss);
    electrical->fixed_load = hs_input_of(model, &spec->fixed_load_W);
    HS_TRY(
        hs_compile_find_loop(compiler, group, "loss_loop", "loops", spec->loss_loop, &electrical->loss_loop));
    for (size_t i = 0; spec->loss_loop == NULL && !model->room.simulated && i < model->loop_count &&
                       !model->loops[i].is_plant;
         i++) {
        if (i == 0 || model->loops[i].spec->supply_C < model->loops[electrical->loss_loop].spec->supply_C) {
            electrical->loss_loop = i;
        }
    }
    const double installed_W =
        hs_group_settle(group, &spec->ups_capacity_W, electrical->it_W) * spec->ups_redundancy;
    const double loss_W = electrical->it_W * (1 / spec->ups_efficiency - 1 + spec->distribution_loss) +
                          installed_W * spec->ups_no_load_loss;
    *(electrical->loss_loop != HS_NONE ? &model->loops[electrical->loss_loop].connected_W
                                       : &model->room.load_W) += loss_W;
    return HS_OK;
}

static hs_status size_room(hs_compiler *compiler) {
    hs_model *model = compiler->model;
    hs_room *room = &model->room;
    hs_group *group = hs_group_child(compiler->root, "room");
    hs_room_spec *spec = group->values;
    hs_loop *loop = &model->loops[room->loop];
    const double reach_K = spec->temperature_C + spec->air_rise_K - loop->spec->supply_C;
    if (room->load_W <= 0) {
        return HS_REFUSE_AT(compiler->error, group, NULL,
                            "no heat reaches the air; give the racks a `capture` under 1");
    }
    if (spec->temperature_C <= loop->spec->supply_C) {
        return HS_REFUSE_AT(compiler->error, group, "temperature",
                            "impossible design: water at %g C cannot cool air to %g C", loop->spec->supply_C,
                            spec->temperature_C);
    }
    const double racks = hs_max((double)model->physical[HS_OF_RACK], 1);
    room->air_J_K = HS_ROOM_AIR_J_M3_K * hs_group_settle(group, &spec->volume_m3, 25 * racks);
    hs_group_settle(group, &spec->mass_J_K, 2e5 * racks);
    loop->connected_W += room->load_W;

    double left_W = room->load_W;
    hs_group *doors = hs_group_child(group, "rear_door");
    if (doors != NULL) {
        left_W -= reach_K * hs_group_settle(doors, &((hs_rear_door_spec *)doors->values)->conductance_W_K,
                                            room->doors->share * room->load_W / reach_K);
    }
    hs_group *handlers = hs_group_child(group, "air_handler");
    if (handlers != NULL) {
        hs_air_handler_spec *unit = handlers->values;
        const double count = (double)unit->count;
        left_W = hs_max(left_W, 0.05 * room->load_W);
        hs_group_settle(handlers, &unit->capacity_W, 1.2 * left_W / count);
        loop->connected_W += count * hs_group_settle(handlers, &unit->fan_power_W, 0.05 * unit->capacity_W);
        room->handlers_W_K =
            count * unit->capacity_W / (reach_K - spec->air_rise_K * (1 - left_W / room->load_W));
    }
    return HS_OK;
}

hs_status hs_compile_loads(hs_compiler *compiler) {
    HS_TRY(list_loops(compiler));
    HS_TRY(connect_room(compiler));
    add_pods(compiler->model);
    HS_TRY(add_losses(compiler));
    return compiler->model->room.simulated ? size_room(compiler) : HS_OK;
}
