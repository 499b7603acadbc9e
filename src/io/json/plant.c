#include "io/json/plant.h"

#include "io/json/json.h"
#include "model/equipment.h"
#include "model/places.h"

static void set_index(json_t *object, const char *key, size_t index) {
    hs_json_set(object, key, index == HS_NONE ? json_null() : json_integer((json_int_t)index));
}

static json_t *pumps_json(const hs_pump_spec *pumps) {
    json_t *json = json_object();
    hs_json_set_count(json, "duty", pumps->duty);
    hs_json_set_count(json, "standby", pumps->standby);
    return json;
}

static json_t *tank_json(const hs_tank_spec *tank) {
    if (tank == NULL) {
        return json_null();
    }
    json_t *json = json_object();
    hs_json_set_number(json, "volume_m3", tank->volume_m3);
    hs_json_set_number(json, "height_m", tank->height_m);
    hs_json_set_number(json, "efficiency", tank->efficiency);
    hs_json_set_number(json, "charge_C", tank->charge_C);
    hs_json_set_text(json, "placement", tank->placement == HS_TANK_SERIES ? "series" : "parallel");
    return json;
}

static json_t *stage_json(const hs_stage *stage) {
    static const char *const roles[HS_STAGE_ROLES] = {
        [HS_REJECTS_HEAT] = "rejection", [HS_CHILLS] = "chillers", [HS_STORES] = "storage"};
    static const char *const sinks[] = {[HS_TO_DRY_AIR] = "dry_bulb",
                                        [HS_TO_WET_AIR] = "wet_bulb",
                                        [HS_TO_GROUND] = "ground",
                                        [HS_TO_PLANT] = "plant",
                                        [HS_TO_TAKER] = "taker"};
    const hs_kind_descriptor *kind = hs_describe(stage->kind);
    return json_pack("{s:s, s:s, s:s, s:s?, s:I}", "kind", kind->key, "label", kind->label, "role",
                     roles[stage->role], "sink",
                     stage->rejection != NULL ? sinks[stage->rejection->sink] : NULL, "count",
                     (json_int_t)stage->units.count);
}

static void add_stages(json_t *json, const hs_model *model, size_t index) {
    const hs_loop *loop = &model->loops[index];
    json_t *stages = json_array();
    for (size_t i = loop->first_stage; i < loop->first_stage + loop->stage_count; i++) {
        (void)json_array_append_new(stages, stage_json(&model->stages[i]));
    }
    double capacity_W = 0;
    for (size_t i = 0; i < loop->chiller_count; i++) {
        capacity_W += model->chillers[loop->first_chiller + i]->capacity_W;
    }
    set_index(json, "plant", loop->plant);
    hs_json_set(json, "stages", stages);
    hs_json_set_count(json, "chillers", loop->chiller_count);
    hs_json_set_number(json, "chiller_capacity_W", capacity_W);

    /* Format 1 had these in place of `stages`. */
    hs_json_set(json, "export", json_boolean(hs_equipment_find(model, HS_AT_export, index).count > 0));
    hs_json_set(json, "economiser",
                json_boolean(hs_equipment_find(model, HS_AT_economiser, index).count > 0));
    hs_json_set_count(json, "dry_coolers", hs_equipment_find(model, HS_AT_dry_cooler, index).count);
    hs_json_set_count(json, "towers", hs_equipment_find(model, HS_AT_tower, index).count);
}

static json_t *loop_json(const hs_model *model, size_t index) {
    const hs_loop *loop = &model->loops[index];
    json_t *json = json_object();
    hs_json_set_text(json, "name", hs_place_name(model, HS_OF_LOOP, index).text);
    hs_json_set(json, "is_plant", json_boolean(loop->is_plant));
    hs_json_set_text(json, "coolant", loop->spec->coolant);
    hs_json_set_number(json, "heat_capacity_J_m3_K", loop->coolant.heat_J_m3_K);
    hs_json_set_number(json, "supply_C", loop->spec->supply_C);
    hs_json_set_number(json, "limit_C", loop->spec->limit_C);
    hs_json_set_number(json, "delta_t_K", loop->spec->delta_t_K);
    hs_json_set_number(json, "volume_m3", loop->spec->volume_m3);
    hs_json_set_number(json, "design_load_W", loop->spec->design_load_W);
    hs_json_set_number(json, "load_W", loop->spec->load_W);
    hs_json_set_number(json, "other_load_W", loop->spec->other_load_W);
    hs_json_set(json, "pumps", pumps_json(loop->pumps.spec));
    hs_json_set(json, "tank", tank_json(loop->tank_count > 0 ? model->tanks[loop->first_tank].spec : NULL));
    add_stages(json, model, index);
    return json;
}

/* Those of the strictest kind of rack. */
static void add_rack_limits(json_t *json, const hs_pod_kind *pod) {
    double supply_C = NAN;
    double return_C = NAN;
    for (size_t i = 0; i < pod->rack_kind_count; i++) {
        supply_C = fmin(supply_C, pod->rack_kinds[i].spec->supply_limit_C);
        return_C = fmin(return_C, pod->rack_kinds[i].spec->return_limit_C);
    }
    hs_json_set_number(json, "supply_limit_C", supply_C);
    hs_json_set_number(json, "return_limit_C", return_C);
}

static json_t *pod_json(const hs_pod_kind *pod) {
    const hs_group *fixed_water = hs_group_child(pod->group, "facility");
    const hs_facility_spec *facility = fixed_water != NULL ? fixed_water->values : NULL;
    json_t *json = json_object();
    hs_json_set_text(json, "name", pod->group->name);
    hs_json_set_count(json, "count", pod->spec->count);
    hs_json_set_count(json, "first_pod", pod->first_pod);
    hs_json_set_count(json, "first_rack", pod->first_rack);
    set_index(json, "loop", pod->loop);
    set_index(json, "air_loop", pod->air_loop);
    hs_json_set(json, "to_air", json_boolean(pod->to_air));
    hs_json_set_number(json, "facility_supply_C", facility != NULL ? facility->supply_C : NAN);
    hs_json_set_text(json, "coolant", pod->spec->coolant);
    hs_json_set_number(json, "supply_C", pod->cdu[0]->spec->supply_C);
    hs_json_set_count(json, "cdus", pod->circuits * pod->cdu_count);
    hs_json_set(json, "pumps", pumps_json(pod->cdu[0]->pumps.spec));
    hs_json_set_count(json, "racks", pod->racks);
    hs_json_set_count(json, "gpus", pod->gpus);
    hs_json_set_number(json, "liquid_W", pod->liquid_W);
    hs_json_set_number(json, "air_W", pod->air_W);
    hs_json_set_number(json, "flow_m3_s", pod->flow_m3_s);
    hs_json_set_number(json, "heat_capacity_J_m3_K", pod->coolant.heat_J_m3_K);
    add_rack_limits(json, pod);
    hs_json_set_number(json, "gpu_W", pod->gpu->power_W);
    hs_json_set_number(json, "gpu_resistance_K_W", pod->gpu->resistance_K_W + pod->plate->resistance_K_W);
    hs_json_set_number(json, "gpu_heat_capacity_J_K", pod->stack.die_J_K + pod->stack.plate_J_K);
    hs_json_set_number(json, "throttle_C", pod->gpu->throttle_C);
    hs_json_set_number(json, "shutdown_C", pod->gpu->shutdown_C);
    return json;
}

static json_t *room_json(const hs_room *room) {
    json_t *json = json_object();
    hs_json_set(json, "simulated", json_boolean(room->simulated));
    set_index(json, "loop", room->loop);
    hs_json_set_number(json, "limit_C", room->simulated ? room->spec->limit_C : NAN);
    return json;
}

static json_t *require_json(const hs_require_spec *require) {
    json_t *json = json_object();
    hs_json_set(json, "supply_limit", json_boolean(require->supply_limit));
    hs_json_set(json, "room_limit", json_boolean(require->room_limit));
    hs_json_set(json, "rack_limits", json_boolean(require->rack_limits));
    hs_json_set(json, "no_throttle", json_boolean(require->no_throttle));
    hs_json_set(json, "no_shutdown", json_boolean(require->no_shutdown));
    hs_json_set_number(json, "gpu_limit_C", require->gpu_limit_C);
    hs_json_set_number(json, "rise_rate_K_s", require->rise_rate_K_s);
    hs_json_set_number(json, "ready_within_s", require->ready_within_s);
    return json;
}

json_t *hs_plant_json(const hs_model *model) {
    json_t *loops = json_array();
    for (size_t i = 0; i < model->loop_count; i++) {
        (void)json_array_append_new(loops, loop_json(model, i));
    }
    json_t *pods = json_array();
    for (size_t i = 0; i < model->pod_kind_count; i++) {
        (void)json_array_append_new(pods, pod_json(&model->pod_kinds[i]));
    }
    return json_pack("{s:o, s:o, s:o, s:o}", "loops", loops, "pods", pods, "room", room_json(&model->room),
                     "require", require_json(model->require));
}
