#include "analysis/gpu_sets.h"

#include <stdlib.h>

#include "model/cluster/labels.h"
#include "model/places.h"

enum { MOST_AT_A_LEVEL = HS_MOST_NODES }; /* nodes in a rack, and so GPUs in a node */

typedef struct {
    const hs_model *model;
    bool *classes;
    bool *racks;
    bool *at[HS_LEVELS]; /* by index at each level of a target */
    size_t sizes[HS_LEVELS];
} coverage;

static void cover_rack(coverage *cover, const hs_rack_class *rack) {
    const hs_rack_spec *spec = rack->kind->spec;
    cover->sizes[HS_PART_LEVEL] =
        spec->nodes > cover->sizes[HS_PART_LEVEL] ? spec->nodes : cover->sizes[HS_PART_LEVEL];
    cover->sizes[HS_GPU_LEVEL] =
        spec->gpus_per_node > cover->sizes[HS_GPU_LEVEL] ? spec->gpus_per_node : cover->sizes[HS_GPU_LEVEL];
    for (size_t gpu = 0; gpu < rack->kind->gpus; gpu++) {
        if (cover->classes[rack->gpu_class_of[gpu]]) {
            cover->at[HS_PART_LEVEL][gpu / spec->gpus_per_node] = true;
            cover->at[HS_GPU_LEVEL][gpu % spec->gpus_per_node] = true;
        }
    }
}

static bool cover_kind(coverage *cover, const hs_pod_kind *pod) {
    const hs_model *model = cover->model;
    bool any = false;
    for (size_t i = 0; i < pod->spec->count * pod->racks; i++) {
        if (cover->racks[model->rack_of[pod->first_rack + i]]) {
            cover->at[HS_POD_LEVEL][i / pod->racks] = true;
            cover->at[HS_UNIT_LEVEL][i % pod->racks] = true;
            any = true;
        }
    }
    for (size_t r = 0; r < model->rack_count; r++) {
        if (cover->racks[r] && model->circuits[model->racks[r].circuit].kind == pod) {
            cover_rack(cover, &model->racks[r]);
        }
    }
    return any;
}

static void write_kind(const coverage *cover, const hs_pod_kind *pod, hs_text *text) {
    static const char *const words[HS_LEVELS] = {"", ".rack", ".node", ".gpu"};
    size_t deepest = HS_POD_LEVEL;
    for (size_t level = HS_UNIT_LEVEL; level < HS_LEVELS; level++) {
        for (size_t i = 0; i < cover->sizes[level]; i++) {
            deepest = cover->at[level][i] ? deepest : level;
        }
    }
    hs_text_add(text, "%spods.%s", text->length > 0 ? ", " : "", pod->group->name);
    for (size_t level = 0; level <= deepest; level++) {
        hs_index_writer writer = {.text = text};
        hs_text_add(text, "%s", words[level]);
        for (size_t i = 0; i < cover->sizes[level]; i++) {
            if (cover->at[level][i]) {
                hs_index_add(&writer, i);
            }
        }
        hs_index_finish(&writer);
    }
}

static bool write_all(coverage *cover, hs_arena *scratch, hs_text *text) {
    for (const hs_pod_kind *pod = cover->model->pod_kinds;
         pod < cover->model->pod_kinds + cover->model->pod_kind_count; pod++) {
        const size_t room[HS_LEVELS] = {pod->spec->count, pod->racks, MOST_AT_A_LEVEL, MOST_AT_A_LEVEL};
        for (size_t level = 0; level < HS_LEVELS; level++) {
            cover->sizes[level] = level <= HS_UNIT_LEVEL ? room[level] : 0;
            cover->at[level] = HS_NEW(scratch, bool, room[level]);
            if (cover->at[level] == NULL) {
                return false;
            }
        }
        if (cover_kind(cover, pod)) {
            write_kind(cover, pod, text);
        }
    }
    return true;
}

const char *hs_gpu_set_label(const hs_model *model, const size_t *classes, size_t count, hs_arena *arena) {
    hs_arena scratch = {0};
    coverage cover = {.model = model,
                      .classes = HS_NEW(&scratch, bool, model->gpu_classes.count),
                      .racks = HS_NEW(&scratch, bool, model->rack_count)};
    hs_path label;
    hs_text text = hs_text_in(label.text, sizeof label.text);
    bool whole = cover.classes != NULL && cover.racks != NULL;
    for (size_t i = 0; whole && i < count; i++) {
        cover.classes[classes[i]] = true;
        cover.racks[model->batches[model->gpu_classes.batch[classes[i]]].rack] = true;
    }
    whole = whole && write_all(&cover, &scratch, &text);
    hs_arena_free(&scratch);
    return whole ? hs_arena_text(arena, label.text) : NULL;
}

bool hs_gpu_set_hosts(const hs_model *model, const size_t *classes, size_t count, hs_arena *arena,
                      const char **hosts) {
    *hosts = NULL;
    if (model->names.alias_count == 0) {
        return true;
    }
    bool *chosen = calloc(model->gpu_classes.count, sizeof *chosen);
    if (chosen == NULL) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        chosen[classes[i]] = true;
    }
    hs_text label = {0};
    bool whole = true;
    hs_label_gpu_classes(model, chosen, &label);
    *hosts = hs_label_keep(&label, arena, &whole);
    free(chosen);
    return whole;
}
