#include "model/places.h"

#include "model/rack_place.h"

enum { MOST_SPANS = 8, MOST_PATTERNS = 3 };

static size_t first_of(const hs_pod_kind *pod, hs_owner owner) {
    const size_t firsts[HS_OWNERS] = {[HS_OF_POD] = pod->first_pod,
                                      [HS_OF_RACK] = pod->first_rack,
                                      [HS_OF_NODE] = pod->first_node,
                                      [HS_OF_GPU] = pod->first_gpu};
    return firsts[owner];
}

const hs_pod_kind *hs_place_kind(const hs_model *model, hs_owner owner, size_t index) {
    const hs_pod_kind *pod = &model->pod_kinds[model->pod_kind_count - 1];
    while (first_of(pod, owner) > index) {
        pod--;
    }
    return pod;
}

/* The rack of a physical rack, node or GPU, and the node's or GPU's place in it. */
static hs_rack_place rack_holding(const hs_model *model, hs_owner owner, size_t index, size_t *within) {
    const hs_pod_kind *pod = hs_place_kind(model, owner, index);
    index -= first_of(pod, owner);
    if (owner == HS_OF_RACK) {
        *within = 0;
        return hs_rack_place_of(pod, index / pod->racks, index % pod->racks);
    }
    const bool of_gpu = owner == HS_OF_GPU;
    const size_t per_pod = of_gpu ? pod->gpus : pod->nodes;
    const hs_rack_kind *kind = &pod->rack_kinds[pod->rack_kind_count - 1];
    while ((of_gpu ? kind->first_gpu : kind->first_node) > index % per_pod) {
        kind--;
    }
    const size_t offset = index % per_pod - (of_gpu ? kind->first_gpu : kind->first_node);
    const size_t per_rack = of_gpu ? kind->gpus : kind->spec->nodes;
    *within = offset % per_rack;
    return (hs_rack_place){pod, kind, index / per_pod, kind->first_rack + offset / per_rack};
}

const hs_rack_kind *hs_place_rack_kind(const hs_model *model, size_t node) {
    return rack_holding(model, HS_OF_NODE, node, &(size_t){0}).kind;
}

size_t hs_place_node(const hs_model *model, hs_owner owner, size_t index) {
    size_t within = 0;
    const hs_rack_place rack = rack_holding(model, owner, index, &within);
    return rack.pod->first_node + hs_rack_first_node(&rack) +
           (owner == HS_OF_GPU ? within / rack.kind->spec->gpus_per_node : within);
}

size_t hs_place_class(const hs_model *model, hs_owner owner, size_t index) {
    if (owner == HS_OF_POD) {
        const hs_pod_kind *pod = hs_place_kind(model, owner, index);
        return model->circuit_of[pod->first_circuit + (index - pod->first_pod) * pod->circuits];
    }
    if (owner == HS_OF_RACK) {
        return model->rack_of[index];
    }
    if (owner != HS_OF_NODE && owner != HS_OF_GPU) {
        return index;
    }
    size_t within = 0;
    const hs_rack_place place = rack_holding(model, owner, index, &within);
    const hs_rack_class *rack =
        &model->racks[model->rack_of[place.pod->first_rack + place.pod_index * place.pod->racks +
                                     place.index]];
    return owner == HS_OF_GPU ? rack->gpu_class_of[within] : rack->node_of[within];
}

size_t hs_place_class_count(const hs_model *model, hs_owner owner) {
    switch (owner) {
    case HS_OF_POD:
        return model->circuit_count;
    case HS_OF_RACK:
        return model->rack_count;
    case HS_OF_NODE:
        return model->node_count;
    case HS_OF_GPU:
        return model->gpu_classes.count;
    default:
        return model->physical[owner];
    }
}

hs_path hs_place_name(const hs_model *model, hs_owner owner, size_t index) {
    hs_path name;
    hs_text text = hs_text_in(name.text, sizeof name.text);
    if (owner == HS_OF_LOOP || owner == HS_OF_LAYER) {
        hs_text_add(
            &text, "%s",
            model->loops[owner == HS_OF_LOOP ? index : index / model->output->tank_layers].group->name);
    } else if (owner == HS_OF_TANK) {
        const hs_tank *tank = &model->tanks[index];
        hs_text_add(&text, "%s.tank[%zu]", model->loops[tank->loop].group->name,
                    model->units[tank->unit].at[HS_UNIT_LEVEL]);
    } else if (owner == HS_OF_BOARD) {
        hs_text_add(&text, "%s", model->sources[index + 1].group->name);
    } else if (owner == HS_OF_JOB) {
        hs_text_add(&text, "%s", model->jobs[index].group->name);
    } else if (owner == HS_OF_POD) {
        const hs_pod_kind *pod = hs_place_kind(model, owner, index);
        hs_text_add(&text, "%s[%zu]", pod->group->name, index - pod->first_pod);
    } else if (owner != HS_OF_SITE) {
        size_t within = 0;
        const hs_rack_place place = rack_holding(model, owner, index, &within);
        hs_text_add(&text, "%s[%zu].rack[%zu]", place.pod->group->name, place.pod_index, place.index);
        if (owner == HS_OF_NODE) {
            hs_text_add(&text, ".node[%zu]", within);
        } else if (owner == HS_OF_GPU) {
            hs_text_add(&text, ".node[%zu].gpu[%zu]", within / place.kind->spec->gpus_per_node,
                        within % place.kind->spec->gpus_per_node);
        }
    }
    return name;
}

static void write_span(const hs_index_writer *writer) {
    if (writer->spans > MOST_SPANS) {
        hs_text_add(writer->text, "%s", writer->spans == MOST_SPANS + 1 ? ",..." : "");
    } else if (writer->spans > 0) {
        hs_text_add(writer->text, "%c%zu", writer->spans == 1 ? '[' : ',', writer->first);
        if (writer->last > writer->first) {
            hs_text_add(writer->text, "-%zu", writer->last);
        }
    }
}

void hs_index_add(hs_index_writer *writer, size_t index) {
    if (writer->spans == 0 || index > writer->last + 1) {
        write_span(writer);
        writer->spans++;
        writer->first = index;
    }
    writer->last = index;
}

void hs_index_finish(hs_index_writer *writer) {
    write_span(writer);
    hs_text_add(writer->text, "%s", writer->spans > 0 ? "]" : "");
}

void hs_circuit_label(const hs_model *model, size_t circuit, hs_text *text) {
    const hs_circuit *members = &model->circuits[circuit];
    const hs_pod_kind *pod = members->kind;
    hs_index_writer writer = {.text = text};
    hs_text_add(text, "pods.%s", pod->group->name);
    for (size_t member = members->member; member <= members->last_member; member++) {
        if (model->circuit_of[pod->first_circuit + member] == circuit) {
            hs_index_add(&writer, member / pod->circuits);
        }
    }
    hs_index_finish(&writer);
}

/* A class of the CDUs or racks of one kind of pod. With in-rack CDUs its members may stand at different
 * places in different pods. */
typedef struct {
    const hs_pod_kind *pod;
    const uint32_t *class_of; /* `places` for each pod */
    size_t places;
    size_t wanted;
    const char *word;
    size_t stride; /* a place's index in a target is place x stride + offset */
    size_t offset;
} unit_class;

static bool is_member(const unit_class *units, size_t pod, size_t place) {
    return units->class_of[pod * units->places + place] == units->wanted;
}

static bool has_members(const unit_class *units, size_t pod) {
    for (size_t place = 0; place < units->places; place++) {
        if (is_member(units, pod, place)) {
            return true;
        }
    }
    return false;
}

static bool same_places(const unit_class *units, size_t pod, size_t other) {
    for (size_t place = 0; place < units->places; place++) {
        if (is_member(units, pod, place) != is_member(units, other, place)) {
            return false;
        }
    }
    return true;
}

/* Names the members in pod `first`, and in all later pods that have them at the same places. */
static void write_pattern(const unit_class *units, size_t first, hs_text *text) {
    hs_index_writer pods = {.text = text};
    hs_text_add(text, "pods.%s", units->pod->group->name);
    for (size_t pod = first; pod < units->pod->spec->count; pod++) {
        if (same_places(units, pod, first)) {
            hs_index_add(&pods, pod);
        }
    }
    hs_index_finish(&pods);
    hs_index_writer places = {.text = text};
    hs_text_add(text, ".%s", units->word);
    for (size_t place = 0; place < units->places; place++) {
        if (is_member(units, first, place)) {
            hs_index_add(&places, place * units->stride + units->offset);
        }
    }
    hs_index_finish(&places);
}

static void write_units(const unit_class *units, hs_text *text) {
    size_t firsts[MOST_PATTERNS];
    size_t patterns = 0;
    for (size_t pod = 0; pod < units->pod->spec->count; pod++) {
        bool is_new = has_members(units, pod);
        for (size_t i = 0; is_new && i < patterns; i++) {
            is_new = !same_places(units, pod, firsts[i]);
        }
        if (!is_new) {
            continue;
        }
        if (patterns == MOST_PATTERNS) {
            hs_text_add(text, ", ...");
            return;
        }
        hs_text_add(text, "%s", patterns > 0 ? ", " : "");
        write_pattern(units, pod, text);
        firsts[patterns++] = pod;
    }
}

void hs_cdu_label(const hs_model *model, size_t cdu, hs_text *text) {
    const size_t circuit = model->cdus[cdu].circuit;
    const size_t local = cdu - model->circuits[circuit].first_cdu;
    const hs_pod_kind *pod = model->circuits[circuit].kind;
    write_units(&(unit_class){pod, model->circuit_of + pod->first_circuit, pod->circuits, circuit, "cdu",
                              pod->cdu_count, local},
                text);
}

void hs_rack_label(const hs_model *model, size_t rack, hs_text *text) {
    const hs_pod_kind *pod = model->circuits[model->racks[rack].circuit].kind;
    write_units(&(unit_class){pod, model->rack_of + pod->first_rack, pod->racks, rack, "rack", 1, 0}, text);
}

void hs_node_label(const hs_model *model, size_t node, hs_text *text) {
    const hs_rack_class *rack = &model->racks[model->nodes[node].rack];
    hs_rack_label(model, model->nodes[node].rack, text);
    if (rack->node_count > 1) {
        hs_index_writer writer = {.text = text};
        hs_text_add(text, ".node");
        for (size_t i = 0; i < rack->kind->spec->nodes; i++) {
            if (rack->node_of[i] == node) {
                hs_index_add(&writer, i);
            }
        }
        hs_index_finish(&writer);
    }
}
