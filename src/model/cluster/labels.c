#include "model/cluster/labels.h"

#include <stdlib.h>
#include <string.h>

#include "base/hostlist.h"
#include "model/cluster/nodes.h"
#include "model/places.h"

typedef bool filter(const hs_model *model, const hs_alias *alias, const void *wanted);

static void write_those(const hs_model *model, hs_kind kind, filter *takes, const void *wanted,
                        hs_text *text) {
    if (model->names.alias_count == 0) {
        return;
    }
    const char **names = calloc(model->names.alias_count, sizeof *names);
    size_t count = 0;
    for (size_t i = 0; names != NULL && i < model->names.alias_count; i++) {
        const hs_alias *alias = &model->names.aliases[i];
        if (alias->kind == kind && takes(model, alias, wanted)) {
            names[count++] = alias->name;
        }
    }
    text->cut = text->cut || names == NULL;
    hs_hostlist_write(names, count, text);
    free((void *)names);
}

/* What bears the name of such equipment. */
static hs_kind bearer_of(hs_kind kind) {
    if (hs_kind_is_within(kind, HS_AT_NODE)) {
        return HS_AT_NODE;
    }
    return kind == HS_AT_RACK ? HS_AT_RACK : HS_AT_CDU;
}

static bool is_in_target(const hs_model *model __attribute__((unused)), const hs_alias *alias,
                         const void *wanted) {
    const hs_target *target = wanted;
    return alias->owner == target->owner &&
           hs_target_takes(target, alias->at[HS_POD_LEVEL], alias->at[HS_UNIT_LEVEL],
                           alias->kind == HS_AT_NODE ? alias->at[HS_PART_LEVEL] : HS_NONE);
}

void hs_label_part(hs_kind kind, const char *target, hs_text *text) {
    if (text->length > 0 && kind != HS_AT_POD && kind != bearer_of(kind) && strrchr(target, '.') != NULL) {
        hs_text_add(text, "%s", strrchr(target, '.'));
    }
}

void hs_label_event(const hs_model *model, const hs_event *event, hs_text *text) {
    if (hs_target_is_in_pod(&event->target)) {
        write_those(model, bearer_of(event->target.kind), is_in_target, &event->target, text);
        hs_label_part(event->target.kind, event->spec->target, text);
    }
}

static size_t rack_class_of(const hs_model *model, const hs_alias *alias) {
    const hs_pod_kind *pod = &model->pod_kinds[alias->owner];
    return model->rack_of[pod->first_rack + alias->at[HS_POD_LEVEL] * pod->racks + alias->at[HS_UNIT_LEVEL]];
}

static bool is_in_unit(const hs_model *model, const hs_alias *alias, const void *wanted) {
    const hs_equipment *row = wanted;
    if (alias->kind == HS_AT_RACK) {
        return rack_class_of(model, alias) == row->index;
    }
    const hs_pod_kind *pod = &model->pod_kinds[alias->owner];
    const size_t cdu = alias->at[HS_UNIT_LEVEL];
    const size_t circuit =
        model
            ->circuit_of[pod->first_circuit + alias->at[HS_POD_LEVEL] * pod->circuits + cdu / pod->cdu_count];
    return row->index == (hs_kind_is_within(row->kind, HS_AT_CDU)
                              ? model->circuits[circuit].first_cdu + cdu % pod->cdu_count
                              : circuit);
}

void hs_label_unit(const hs_model *model, size_t unit, hs_text *text) {
    const hs_equipment *row = &model->units[unit];
    if (hs_kind_is_within(row->kind, HS_AT_POD)) {
        write_those(model, bearer_of(row->kind), is_in_unit, row, text);
    }
}

static bool is_in_node_class(const hs_model *model, const hs_alias *alias, const void *wanted) {
    return model->racks[rack_class_of(model, alias)].node_of[alias->at[HS_PART_LEVEL]] ==
           *(const size_t *)wanted;
}

void hs_label_node_class(const hs_model *model, size_t node, hs_text *text) {
    write_those(model, HS_AT_NODE, is_in_node_class, &node, text);
}

static bool has_chosen_gpu(const hs_model *model, const hs_alias *alias, const void *wanted) {
    const hs_rack_class *rack = &model->racks[rack_class_of(model, alias)];
    const size_t per_node = rack->kind->spec->gpus_per_node;
    bool found = false;
    for (size_t i = 0; i < per_node; i++) {
        found = found || ((const bool *)wanted)[rack->gpu_class_of[alias->at[HS_PART_LEVEL] * per_node + i]];
    }
    return found;
}

void hs_label_gpu_classes(const hs_model *model, const bool *chosen, hs_text *text) {
    write_those(model, HS_AT_NODE, has_chosen_gpu, chosen, text);
}

void hs_label_nodes(const hs_model *model, hs_nodes nodes, hs_text *text) {
    if (model->names.of_node == NULL) {
        return;
    }
    const char **names = calloc(hs_nodes_count(nodes), sizeof *names);
    size_t count = 0;
    HS_EACH_NODE (node, nodes) {
        if (names != NULL && model->names.of_node[node] != NULL) {
            names[count++] = model->names.of_node[node];
        }
    }
    text->cut = text->cut || names == NULL;
    hs_hostlist_write(names, count, text);
    free((void *)names);
}

void hs_label_place(const hs_model *model, hs_owner owner, size_t index, hs_text *text) {
    if (owner == HS_OF_POD) {
        const hs_pod_kind *pod = hs_place_kind(model, owner, index);
        const hs_span span = {index - pod->first_pod, index - pod->first_pod};
        write_those(model, HS_AT_CDU, is_in_target,
                    &(hs_target){.kind = HS_AT_POD,
                                 .owner = (size_t)(pod - model->pod_kinds),
                                 .level[HS_POD_LEVEL] = {1, &span}},
                    text);
    } else if (model->names.of_node != NULL) {
        const char *name = owner == HS_OF_RACK ? model->names.of_rack[index]
                                               : model->names.of_node[hs_place_node(model, owner, index)];
        hs_text_add(text, "%s", name != NULL ? name : "");
    }
}

const char *hs_label_keep(hs_text *label, hs_arena *arena, bool *whole) {
    const char *kept = label->length > 0 ? hs_arena_text(arena, label->data) : NULL;
    *whole = *whole && !label->cut && (kept != NULL || label->length == 0);
    free(label->data);
    *label = (hs_text){0};
    return kept;
}
