#include "model/cluster/nodes.h"

#include <stdlib.h>
#include <string.h>

#include "model/cluster/names.h"
#include "model/rack_place.h"

/* `chosen` has an entry for each physical node, and one more that is false. */
static hs_status gather(const hs_compiler *compiler, const bool *chosen, hs_nodes *nodes) {
    hs_model *model = compiler->model;
    const bool *end = chosen + model->physical[HS_OF_NODE] + 1;
    hs_span *spans = NULL;
    size_t count = 0;
    for (const bool *at = chosen; (at = memchr(at, true, (size_t)(end - at))) != NULL; count++) {
        spans = hs_arena_extend(&model->arena, spans, count, sizeof *spans);
        if (spans == NULL) {
            return HS_OUT_OF_MEMORY(compiler->error);
        }
        spans[count].first = (size_t)(at - chosen);
        at = memchr(at, false, (size_t)(end - at));
        spans[count].last = (size_t)(at - chosen) - 1;
    }
    *nodes = (hs_nodes){count, spans};
    return HS_OK;
}

/* Returns whether it names a rack without power, which is left out. */
static bool choose(const hs_model *model, const hs_target *target, bool *chosen) {
    const hs_pod_kind *pod = &model->pod_kinds[target->owner];
    bool unpowered = false;
    for (size_t i = 0; i < pod->spec->count * pod->racks; i++) {
        const hs_rack_place rack = hs_rack_place_of(pod, i / pod->racks, i % pod->racks);
        if (rack.kind->gpus == 0 || !hs_target_has(target, HS_POD_LEVEL, rack.pod_index) ||
            !hs_target_has(target, HS_UNIT_LEVEL, rack.index)) {
            continue;
        }
        const bool whole = target->level[HS_PART_LEVEL].count == 0 && target->members == NULL;
        bool *first = chosen + pod->first_node + hs_rack_first_node(&rack);
        for (size_t node = 0; node < rack.kind->spec->nodes; node++) {
            if (whole || hs_target_takes(target, rack.pod_index, rack.index, node)) {
                first[node] = rack.kind->spec->powered;
                unpowered = unpowered || !rack.kind->spec->powered;
            }
        }
    }
    return unpowered;
}

/* A hostlist may run through several kinds of pod. */
static hs_status choose_named(const hs_compiler *compiler, const char *name, bool *chosen) {
    hs_model *model = compiler->model;
    size_t count = 1;
    hs_target *targets = &(hs_target){0};
    HS_TRY(hs_names_are_used_by(model, name)
               ? hs_names_find_racks(model, &model->arena, name, &targets, &count, compiler->error)
               : hs_target_parse(model, &model->arena, name, targets, compiler->error));
    for (const hs_target *target = targets; target < targets + count; target++) {
        if (target->kind != HS_AT_POD && target->kind != HS_AT_RACK && target->kind != HS_AT_NODE) {
            return HS_REFUSE(compiler->error, "%s is %s; allowed: pods, racks or nodes", name,
                             hs_describe(target->kind)->noun);
        }
        if (choose(model, target, chosen)) {
            return HS_REFUSE(compiler->error, "this takes in racks that are not `powered`");
        }
    }
    return HS_OK;
}

hs_status hs_nodes_read(const hs_compiler *compiler, const hs_group *group, const char *key, hs_texts names,
                        hs_nodes *nodes) {
    const hs_model *model = compiler->model;
    bool *chosen = calloc(model->physical[HS_OF_NODE] + 1, sizeof *chosen);
    hs_status status = chosen != NULL ? HS_OK : HS_OUT_OF_MEMORY(compiler->error);
    for (size_t i = 0; status == HS_OK && names.count == 0 && i < model->pod_kind_count; i++) {
        (void)choose(model, &(hs_target){.kind = HS_AT_POD, .owner = i}, chosen);
    }
    for (size_t i = 0; status == HS_OK && i < names.count; i++) {
        status = choose_named(compiler, names.items[i], chosen);
    }
    status = status == HS_OK ? gather(compiler, chosen, nodes) : status;
    free(chosen);
    if (status == HS_OK && nodes->count == 0) {
        status = HS_REFUSE(compiler->error, "there are no GPUs there");
    }
    return status == HS_OK ? HS_OK : hs_compile_blame(compiler, group, key);
}

hs_status hs_nodes_remove(const hs_compiler *compiler, hs_nodes *nodes, hs_nodes removed) {
    bool *chosen = calloc(compiler->model->physical[HS_OF_NODE] + 1, sizeof *chosen);
    if (chosen == NULL) {
        return HS_OUT_OF_MEMORY(compiler->error);
    }
    HS_EACH_NODE (node, *nodes) {
        chosen[node] = !hs_nodes_have(removed, node);
    }
    const hs_status status = gather(compiler, chosen, nodes);
    free(chosen);
    return status;
}

/* The first span that does not end before `node`; NULL if all do. */
static const hs_span *span_from(hs_nodes nodes, size_t node) {
    size_t low = 0;
    for (size_t high = nodes.count; low < high;) {
        const size_t middle = (low + high) / 2;
        *(nodes.spans[middle].last < node ? &low : &high) = middle + (nodes.spans[middle].last < node);
    }
    return low < nodes.count ? &nodes.spans[low] : NULL;
}

bool hs_nodes_have(hs_nodes nodes, size_t node) {
    const hs_span *span = span_from(nodes, node);
    return span != NULL && span->first <= node;
}

size_t hs_nodes_count(hs_nodes nodes) {
    size_t count = 0;
    for (size_t i = 0; i < nodes.count; i++) {
        count += nodes.spans[i].last - nodes.spans[i].first + 1;
    }
    return count;
}

bool hs_nodes_reach(hs_nodes nodes, const hs_pod_kind *pod) {
    const hs_span *span = span_from(nodes, pod->first_node);
    return span != NULL && span->first < pod->first_node + pod->spec->count * pod->nodes;
}
