#include "model/equipment.h"

#include "model/places.h"

static size_t plant_unit_count(const hs_model *model) {
    return model->circuit_count > 0 ? model->circuits[0].unit : model->unit_count;
}

hs_equipment_range hs_equipment_find(const hs_model *model, hs_kind kind, size_t owner) {
    hs_equipment_range found = {0};
    for (size_t i = hs_kind_is_within(kind, HS_AT_LOOP) ? model->loops[owner].unit : 0;
         i < plant_unit_count(model); i++) {
        if (model->units[i].kind == kind && model->units[i].owner == owner) {
            found.first = found.count++ == 0 ? i : found.first;
        } else if (found.count > 0) {
            break;
        }
    }
    return found;
}

double hs_equipment_members(const hs_model *model, size_t unit) {
    const hs_equipment *row = &model->units[unit];
    if (row->parent == HS_NONE) {
        return row->kind == HS_AT_POD ? model->circuits[row->index].count : 1;
    }
    return (row->kind == HS_AT_RACK ? model->racks[row->index].count : 1) *
           hs_equipment_members(model, row->parent);
}

/* Names the physical unit at `at`, or with NULL the unit's whole class. */
static void write_target(const hs_model *model, size_t unit, const size_t *at, bool indexed, hs_text *text) {
    const hs_equipment *row = &model->units[unit];
    const hs_kind_descriptor *kind = hs_describe(row->kind);
    if (at == NULL && row->kind == HS_AT_POD) {
        hs_circuit_label(model, row->index, text);
        return;
    }
    if (at == NULL && (row->kind == HS_AT_CDU || row->kind == HS_AT_RACK)) {
        (row->kind == HS_AT_CDU ? hs_cdu_label : hs_rack_label)(model, row->index, text);
        return;
    }
    const bool qualified = row->parent != HS_NONE && (model->source_count > 1 || kind->within != HS_AT_BOARD);
    if (qualified) {
        write_target(model, row->parent, at, true, text);
    }
    hs_text_add(text, "%s%s", qualified ? "." : "",
                row->parent == HS_NONE && row->group->name != NULL ? hs_group_path(row->group).text
                                                                   : kind->key);
    if (indexed && kind->indexed &&
        (row->kind != HS_AT_TANK || hs_equipment_find(model, HS_AT_TANK, row->owner).count > 1)) {
        hs_text_add(text, "[%zu]", (at != NULL ? at : row->at)[hs_kind_level(row->kind)]);
    }
}

void hs_equipment_label(const hs_model *model, size_t unit, bool indexed, hs_text *text) {
    write_target(model, unit, NULL, indexed, text);
}

hs_path hs_equipment_target(const hs_model *model, size_t unit, const size_t at[HS_LEVELS]) {
    hs_path target;
    hs_text text = hs_text_in(target.text, sizeof target.text);
    write_target(model, unit, at, true, &text);
    return target;
}

const char *hs_loop_outdoor_equipment(const hs_model *model, const hs_loop *loop) {
    for (const hs_stage *stage = model->stages + loop->first_stage;
         stage < model->stages + loop->first_stage + loop->stage_count; stage++) {
        const hs_sink sink = stage->rejection != NULL ? stage->rejection->sink : HS_TO_TAKER;
        /* A loop's towers stand behind a plate exchanger. */
        if (sink == HS_TO_DRY_AIR || (sink == HS_TO_WET_AIR && loop->is_plant)) {
            return hs_describe(stage->kind)->noun;
        }
    }
    for (size_t i = loop->first_chiller; i < loop->first_chiller + loop->chiller_count; i++) {
        if (model->chillers[i]->condenser == HS_AIR_COOLED) {
            return "an air-cooled chiller";
        }
    }
    return NULL;
}

static bool feeds_a_chiller(const hs_model *model, size_t source) {
    bool found = false;
    for (const hs_equipment *row = model->units; row < model->units + plant_unit_count(model); row++) {
        const hs_wiring *wiring = &row->wiring;
        found = found || (row->kind == HS_AT_CHILLER &&
                          (model->sources[wiring->source].root == source ||
                           (wiring->backup != HS_NONE && model->sources[wiring->backup].root == source)));
    }
    return found;
}

const char *hs_equipment_idleness(const hs_model *model, const hs_equipment *row, hs_verb verb) {
    if (verb == HS_DO_FAIL_TRANSFER && (row->wiring.backup == HS_NONE || row->wiring.transfer == 0)) {
        return "it has no transfer switch, which takes a `backup` and a `transfer` time";
    }
    if (row->kind == HS_AT_TANK && row->absent) {
        return "the tank has no volume";
    }
    if ((verb == HS_DO_STICK || verb == HS_DO_FAIL_TRANSFER) && row->kind == HS_AT_TANK &&
        model->tanks[row->index].spec->placement != HS_TANK_PARALLEL) {
        return verb == HS_DO_STICK ? "only a parallel tank has a valve to stick; `trip` isolates any tank"
                                   : "only a parallel tank has a valve to power";
    }
    if ((row->kind != HS_AT_BOARD || row->owner > 0) && hs_kind_is_within(row->kind, HS_AT_BOARD) &&
        row->absent) {
        return model->sources[row->owner].used ? "the board has none of its own"
                                               : "nothing is on that source";
    }
    return verb == HS_DO_SAG && !feeds_a_chiller(model, row->owner)
               ? "a sag stops only chillers, and there are none on it"
               : NULL;
}

/* A pod with in-rack CDUs is several circuits, of which the first speaks for what they share. */
static void visit_circuit(const hs_model *model, const hs_pod_kind *pod, size_t member,
                          hs_unit_visitor *visit, void *context) {
    const hs_circuit *circuit = &model->circuits[model->circuit_of[pod->first_circuit + member]];
    const size_t place = member % pod->circuits;
    for (size_t unit = circuit->unit; unit < circuit->unit + pod->unit_count; unit++) {
        const hs_equipment *row = &model->units[unit];
        if (place == 0 || hs_kind_is_within(row->kind, HS_AT_CDU)) {
            visit(context, unit,
                  (const size_t[HS_LEVELS]){member / pod->circuits,
                                            place * pod->cdu_count + row->at[HS_UNIT_LEVEL] % pod->cdu_count,
                                            row->at[HS_PART_LEVEL]});
        }
    }
}

void hs_each_physical_unit(const hs_model *model, hs_unit_visitor *visit, void *context) {
    for (size_t unit = 0; unit < plant_unit_count(model); unit++) {
        visit(context, unit, model->units[unit].at);
    }
    for (const hs_pod_kind *pod = model->pod_kinds; pod < model->pod_kinds + model->pod_kind_count; pod++) {
        for (size_t member = 0; member < pod->spec->count * pod->circuits; member++) {
            visit_circuit(model, pod, member, visit, context);
        }
        for (size_t rack = 0; rack < pod->spec->count * pod->racks; rack++) {
            visit(context, model->racks[model->rack_of[pod->first_rack + rack]].unit,
                  (const size_t[HS_LEVELS]){rack / pod->racks, rack % pod->racks});
        }
    }
}
