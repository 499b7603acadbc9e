/* Compiling the controllers that have a gain. */
#include "base/numeric.h"
#include "model/compile.h"
#include "physics/plate.h"

/* Assumed: a probe in a well, behind a plate exchanger. */
static const double SENSOR_LAG_S = 5;

/* How heat comes back along a return pipe, at design flow. */
static hs_response along_return(const hs_pipe_design *pipe, double capacity_rate_W_K) {
    return (hs_response){pipe->stirred_J_K / capacity_rate_W_K,
                         HS_PIPE_PARCELS * pipe->parcel_J_K / capacity_rate_W_K};
}

/* From the GPUs' power to the CDUs. */
static hs_response through_pod(const hs_model *model, const hs_circuit *circuit) {
    const hs_pod_kind *pod = circuit->kind;
    hs_response way = along_return(&pod->pipe, circuit->flow_m3_s * pod->coolant.heat_J_m3_K);
    if (circuit->batch_count > 0) {
        const hs_batch *batch = &model->batches[circuit->first_batch];
        way.lag_s += (pod->stack.plate_J_K + pod->stack.die_J_K) /
                     hs_plate_conductance_W_K(model->gpu_classes.ua_W_K[batch->first_class],
                                              model->racks[batch->rack].kind->plate_capacity_rate_W_K);
    }
    return way;
}

/* And on to the plant, by the quickest of the loop's pods if it has any. */
static hs_response through_loop(const hs_model *model, const hs_loop *loop) {
    hs_response way = {0};
    for (size_t i = 0; i < loop->pod_kind_count; i++) {
        const hs_response pod =
            through_pod(model, &model->circuits[model->pod_kinds[loop->pod_kinds[i]].first_class]);
        way = i == 0 || pod.dead_time_s < way.dead_time_s ? pod : way;
    }
    const hs_response own = along_return(&loop->pipe, loop->flow_m3_s * loop->coolant.heat_J_m3_K);
    return (hs_response){way.lag_s + own.lag_s, way.dead_time_s + own.dead_time_s};
}

/* `controller` has all but its responses. Sets `index` to HS_NONE if its group has no gain. */
static hs_status add(const hs_compiler *compiler, hs_controller controller, hs_group *group, size_t *index) {
    hs_model *model = compiler->model;
    *index = HS_NONE;
    if (!hs_has_controller(group)) {
        return HS_OK;
    }
    const bool of_pod = controller.drives <= HS_DRIVES_CDU_PUMPS;
    const hs_sensor_spec *sensor = of_pod ? model->circuits[controller.owner].kind->sensor
                                          : hs_child_values(model->loops[controller.owner].group, "sensor");
    hs_controller_spec *spec = hs_controller_spec_of(group);
    controller.group = group;
    controller.spec = spec;
    controller.sensor = hs_holds_temperature(&controller) ? (hs_response){sensor->lag_s, sensor->dead_time_s}
                                                          : (hs_response){sensor->flow_lag_s, 0};
    controller.load = of_pod ? through_pod(model, &model->circuits[controller.owner])
                             : through_loop(model, &model->loops[controller.owner]);
    controller.smoothing_s = hs_holds_temperature(&controller) ? controller.load.lag_s : 0;
    if (spec->feed_forward > 0) {
        controller.load =
            (hs_response){hs_group_settle(group, &spec->feed_forward_lag_s, controller.load.lag_s),
                          hs_group_settle(group, &spec->feed_forward_delay_s, controller.load.dead_time_s)};
    }
    model->controllers =
        hs_arena_extend(&model->arena, model->controllers, model->controller_count, sizeof controller);
    if (model->controllers == NULL) {
        return HS_OUT_OF_MEMORY(compiler->error);
    }
    *index = model->controller_count++;
    model->controllers[*index] = controller;
    return HS_OK;
}

static hs_status add_to_pumps(const hs_compiler *compiler, hs_actuator drives, size_t owner,
                              const hs_pump_set *pumps, size_t *index) {
    *index = HS_NONE;
    return pumps->spec->control == HS_HOLD_SPEED
               ? HS_OK
               : add(compiler,
                     (hs_controller){.drives = drives, .owner = owner, .stroke_s = pumps->spec->ramp_s},
                     compiler->model->units[pumps->first_unit].group, index);
}

static hs_status add_to_stage(const hs_compiler *compiler, size_t index) {
    hs_model *model = compiler->model;
    hs_stage *stage = &model->stages[index];
    stage->controller = HS_NONE;
    if (stage->role == HS_REJECTS_HEAT) {
        return add(compiler, (hs_controller){.drives = HS_DRIVES_FANS, .owner = stage->loop, .stage = index},
                   stage->group, &stage->controller);
    }
    for (size_t i = stage->units.first; i < stage->units.first + stage->units.count; i++) {
        hs_equipment *row = &model->units[i];
        if (stage->role == HS_CHILLS) {
            HS_TRY(add(
                compiler,
                (hs_controller){.drives = HS_DRIVES_CHILLER, .owner = stage->loop, .stage = index, .unit = i},
                row->group, &row->controller));

        } else if (!row->absent && stage->placement == HS_TANK_PARALLEL &&
                   model->tanks[row->index].spec->placement == HS_TANK_PARALLEL) {
            const hs_controller valve = {.drives = HS_DRIVES_TANK,
                                         .owner = stage->loop,
                                         .stage = index,
                                         .unit = i,
                                         .stroke_s = model->tanks[row->index].spec->valve_time_s};
            HS_TRY(add(compiler, valve, row->group, &row->controller));
        }
    }
    return HS_OK;
}

/* CDUs on one header work as a team, under the controllers of the first. */
static hs_status add_to_circuit(const hs_compiler *compiler, size_t index) {
    hs_model *model = compiler->model;
    hs_circuit *circuit = &model->circuits[index];
    const hs_cdu *cdu = &model->cdus[circuit->first_cdu];
    circuit->first_controller = model->controller_count;
    HS_TRY(add(
        compiler,
        (hs_controller){.drives = HS_DRIVES_VALVES, .owner = index, .stroke_s = cdu->kind->valve->stroke_s},
        model->units[cdu->valve].group, &circuit->valve_controller));
    HS_TRY(add_to_pumps(compiler, HS_DRIVES_CDU_PUMPS, index, &cdu->pumps, &circuit->pump_controller));
    circuit->controller_count = model->controller_count - circuit->first_controller;
    return HS_OK;
}

static hs_status settle_valves(const hs_compiler *compiler, const hs_pod_kind *pod) {
    hs_group *sensor = hs_group_child(pod->group, "sensor");
    hs_group_settle(sensor, &((hs_sensor_spec *)sensor->values)->lag_s,
                    hs_has_controller(hs_group_child(pod->cdu[0]->group, "valve")) ? SENSOR_LAG_S : 0);
    for (size_t i = 0; i < pod->cdu_kind_count; i++) {
        hs_group *valve = hs_group_child(pod->cdu_kinds[i].group, "valve");
        if (!hs_group_has(valve, "characteristic") &&
            (hs_group_has(valve, "authority") || hs_group_has(valve, "rangeability"))) {
            HS_TRY(hs_setting_set_number(
                (hs_setting){valve, hs_section_parameter(valve->section, "characteristic")},
                HS_TRIM_EQUAL_PERCENTAGE, (hs_origin){.source = HS_FROM_AUTOMATIC, .basis = HS_ASSUMED},
                compiler->error));
        }
    }
    return HS_OK;
}

hs_status hs_compile_controllers(hs_compiler *compiler) {
    hs_model *model = compiler->model;
    for (size_t i = 0; i < model->unit_count; i++) {
        model->units[i].controller = HS_NONE;
    }
    for (size_t i = 0; i < model->loop_count; i++) {
        HS_TRY(add_to_pumps(compiler, HS_DRIVES_LOOP_PUMPS, i, &model->loops[i].pumps,
                            &model->loops[i].pump_controller));
    }
    for (size_t i = 0; i < model->stage_count; i++) {
        HS_TRY(add_to_stage(compiler, i));
    }
    for (size_t i = 0; i < model->pod_kind_count; i++) {
        HS_TRY(settle_valves(compiler, &model->pod_kinds[i]));
    }
    for (size_t i = 0; i < model->circuit_count; i++) {
        HS_TRY(add_to_circuit(compiler, i));
    }
    return HS_OK;
}
