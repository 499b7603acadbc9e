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

static const char *placement_name(hs_tank_placement placement) {
    return hs_section_parameter(&hs_tank_section, "placement")->choices[placement];
}

static json_t *tank_json(const hs_model *model, size_t index) {
    const hs_tank *tank = &model->tanks[index];
    json_t *json = json_object();
    hs_json_set_count(json, "index", index);
    hs_json_set_number(json, "volume_m3", tank->spec->volume_m3);
    hs_json_set_number(json, "height_m", tank->spec->height_m);
    hs_json_set_number(json, "efficiency", tank->efficiency);
    hs_json_set_number(json, "charge_C", tank->spec->charge_C);
    hs_json_set_text(json, "placement", placement_name(tank->spec->placement));
    hs_json_set(json, "mixed", json_boolean(tank->spec->mixed));
    return json;
}

static void add_tanks(json_t *json, const hs_model *model, const hs_stage *stage) {
    const hs_loop *loop = &model->loops[stage->loop];
    json_t *tanks = json_array();
    for (size_t i = loop->first_tank; i < loop->first_tank + loop->tank_count; i++) {
        if (model->tanks[i].spec->placement == stage->placement) {
            (void)json_array_append_new(tanks, tank_json(model, i));
        }
    }
    hs_json_set_count(json, "count", json_array_size(tanks));
    hs_json_set_text(json, "placement", placement_name(stage->placement));
    hs_json_set(json, "tanks", tanks);
}

static json_t *stage_json(const hs_model *model, const hs_stage *stage) {
    static const char *const roles[HS_STAGE_ROLES] = {
        [HS_REJECTS_HEAT] = "rejection", [HS_CHILLS] = "chillers", [HS_STORES] = "storage"};
    static const char *const sinks[] = {[HS_TO_DRY_AIR] = "dry_bulb",
                                        [HS_TO_WET_AIR] = "wet_bulb",
                                        [HS_TO_GROUND] = "ground",
                                        [HS_TO_PLANT] = "plant",
                                        [HS_TO_TAKER] = "taker"};
    const hs_kind_descriptor *kind = hs_describe(stage->kind);
    json_t *json =
        json_pack("{s:s, s:s, s:s, s:s?, s:I}", "kind", kind->key, "label", stage->label, "role",
                  roles[stage->role], "sink", stage->rejection != NULL ? sinks[stage->rejection->sink] : NULL,
                  "count", (json_int_t)stage->units.count);
    if (stage->role == HS_STORES) {
        add_tanks(json, model, stage);
    }
    return json;
}

static void add_stages(json_t *json, const hs_model *model, size_t index) {
    const hs_loop *loop = &model->loops[index];
    json_t *stages = json_array();
    for (size_t i = loop->first_stage; i < loop->first_stage + loop->stage_count; i++) {
        (void)json_array_append_new(stages, stage_json(model, &model->stages[i]));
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
    hs_json_set(json, "tank", loop->tank_count > 0 ? tank_json(model, loop->main_tank) : json_null());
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
    hs_json_set_number(json, "distance_m", pod->spec->distance_m);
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

static void count_load(json_t *loads, const hs_group *group, const char *key, double count) {
    const hs_path path = hs_group_path(group);
    if (json_object_get(loads, path.text) == NULL) {
        hs_json_set(loads, path.text,
                    json_pack("{s:s, s:i, s:i}", "path", path.text, "count", 0, "backs_up", 0));
    }
    json_t *load = json_object_get(loads, path.text);
    hs_json_set_count(load, key, (size_t)(json_number_value(json_object_get(load, key)) + count));
}

/* Each group of equipment that has units on it, or that it backs up. */
static json_t *loads_json(const hs_model *model, size_t source) {
    json_auto_t *by_path = json_object();
    for (size_t i = 0; i < model->unit_count; i++) {
        const hs_equipment *row = &model->units[i];
        if (row->draws_power && (row->wiring.source == source || row->wiring.backup == source)) {
            count_load(by_path, row->group, row->wiring.source == source ? "count" : "backs_up",
                       hs_equipment_members(model, i));
        }
    }
    json_t *loads = json_array();
    for (void *item = json_object_iter(by_path); item != NULL; item = json_object_iter_next(by_path, item)) {
        (void)json_array_append(loads, json_object_iter_value(item));
    }
    return loads;
}

static json_t *boards_json(const hs_model *model) {
    json_t *boards = json_array();
    for (size_t i = 1; i < model->source_count; i++) {
        const hs_power_source *source = &model->sources[i];
        json_t *json = json_object();
        hs_json_set_text(json, "name", source->group->name);
        set_index(json, "fed_from", source->fed_from != HS_NONE ? source->fed_from - 1 : HS_NONE);
        hs_json_set(json, "loads", loads_json(model, i));
        (void)json_array_append_new(boards, json);
    }
    return boards;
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
    hs_json_set_number(json, "pod_supply_band_K", require->pod_supply_band_K);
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
    return json_pack("{s:o, s:o, s:o, s:o, s:o}", "loops", loops, "pods", pods, "boards", boards_json(model),
                     "room", room_json(&model->room), "require", require_json(model->require));
}
