#include "model/gpu_classes.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "base/random.h"

/* A GPU class before it has its place. */
typedef struct {
    size_t stage; /* in its series of plates */
    uint64_t demand_signature;
    size_t gpu; /* its first member, by its place in the rack */
} candidate;

typedef struct {
    hs_compiler *compiler;
    const hs_signatures *signatures;
    hs_rack_class *rack;
    hs_rack_place place;
    size_t classes_per_node;
} rack_layout;

hs_rack_place hs_rack_class_place(const hs_model *model, const hs_rack_class *rack) {
    const hs_circuit *circuit = &model->circuits[rack->circuit];
    return (hs_rack_place){circuit->kind, rack->kind, hs_circuit_pod(circuit), rack->member};
}

static rack_layout layout_of(hs_compiler *compiler, const hs_signatures *all_signatures, size_t index) {
    hs_rack_class *rack = &compiler->model->racks[index];
    const hs_rack_place place = hs_rack_class_place(compiler->model, rack);
    const hs_signatures *signatures = &all_signatures[place.pod - compiler->model->pod_kinds];
    const hs_rack_spec *spec = rack->kind->spec;
    return (rack_layout){compiler, signatures, rack, place,
                         signatures->gpus_differ ? spec->gpus_per_node
                                                 : hs_min_size(spec->plates_in_series, spec->gpus_per_node)};
}

static int compare(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int by_batch(const void *left, const void *right) {
    const candidate *a = left;
    const candidate *b = right;
    return 4 * compare(a->stage, b->stage) + 2 * compare(a->demand_signature, b->demand_signature) +
           compare(a->gpu, b->gpu);
}

static uint64_t jobs_of(const rack_layout *layout, size_t gpu) {
    return layout->signatures
        ->node_jobs[hs_rack_first_node(&layout->place) + gpu / layout->rack->kind->spec->gpus_per_node];
}

static void list_candidates(const rack_layout *layout, candidate *candidates) {
    const hs_model *model = layout->compiler->model;
    const hs_rack_spec *spec = layout->rack->kind->spec;
    const size_t count = layout->rack->node_count * layout->classes_per_node;
    for (size_t i = 0; i < count; i++) {
        const size_t node = model->nodes[layout->rack->first_node + i / layout->classes_per_node].member;
        const size_t gpu = node * spec->gpus_per_node + i % layout->classes_per_node;
        size_t place[HS_TRACE_MEAN];
        hs_rack_locate(&layout->place, gpu, place);
        candidates[i] = (candidate){gpu % spec->plates_in_series,
                                    hs_channel_signature(model, jobs_of(layout, gpu), place), gpu};
    }
    qsort(candidates, count, sizeof *candidates, by_batch);
}

static void open_batch(const rack_layout *layout, const candidate *first) {
    hs_model *model = layout->compiler->model;
    hs_batch *batch = &model->batches[model->batch_count++];
    *batch = (hs_batch){.rack = (size_t)(layout->rack - model->racks),
                        .first_class = model->gpu_classes.count,
                        .jobs = jobs_of(layout, first->gpu),
                        .in_series = layout->rack->kind->spec->plates_in_series > 1,
                        .follows = first->stage > 0};
    hs_rack_locate(&layout->place, first->gpu, batch->place);
    /* A trace's channel belongs to the batch itself. */
    const hs_rack_class *before = batch > model->batches ? &model->racks[batch[-1].rack] : NULL;
    batch->asks_as_before = before != NULL && before->circuit == layout->rack->circuit &&
                            before->kind == layout->rack->kind && batch[-1].jobs == batch->jobs &&
                            first->demand_signature == batch->jobs;
}

static void add_class(const rack_layout *layout, const candidate *gpu_class) {
    hs_model *model = layout->compiler->model;
    hs_gpu_classes *classes = &model->gpu_classes;
    const hs_pod_kind *pod = layout->place.pod;
    const size_t per_node = layout->rack->kind->spec->gpus_per_node;
    const size_t i = classes->count++;
    size_t place[HS_TRACE_MEAN];
    hs_rack_locate(&layout->place, gpu_class->gpu, place);
    const uint64_t key = hs_key(hs_key(model->scenario->seed, 'g'), place[HS_TRACE_PER_GPU]);
    const double capacity_rate_W_K = pod->plate->rated_flow_m3_s * pod->coolant.heat_J_m3_K;
    const double resistance =
        pod->plate->scatter > 0 ? 1 + pod->plate->scatter * hs_random_normal(hs_key(key, 1)) : 1;

    classes->node[i] = layout->rack->node_of[gpu_class->gpu / per_node];
    classes->members[i] =
        model->nodes[classes->node[i]].count * (double)per_node / (double)layout->classes_per_node;
    classes->power_scale[i] =
        pod->gpu->scatter > 0 ? 1 + pod->gpu->scatter * hs_random_normal(hs_key(key, 0)) : 1;
    classes->ua_W_K[i] = hs_plate_ua_W_K(
        hs_max(pod->plate->resistance_K_W * resistance, 1 / capacity_rate_W_K), capacity_rate_W_K);
    classes->batch[i] = (uint32_t)model->batch_count - 1;
    classes->member[i] = (uint32_t)gpu_class->gpu;
    classes->upstream[i] =
        gpu_class->stage > 0 ? layout->rack->gpu_class_of[gpu_class->gpu - 1] : (uint32_t)i;
    layout->rack->gpu_class_of[gpu_class->gpu] = (uint32_t)i;
    hs_batch *batch = &model->batches[model->batch_count - 1];
    batch->class_count++;
    batch->gpus += classes->members[i];
    batch->most_power_scale = hs_max(batch->most_power_scale, classes->power_scale[i]);
}

static hs_status lay_out_rack(const rack_layout *layout, candidate *candidates) {
    hs_model *model = layout->compiler->model;
    hs_rack_class *rack = layout->rack;
    const size_t per_node = rack->kind->spec->gpus_per_node;
    HS_ALLOCATE(layout->compiler, rack->gpu_class_of, rack->kind->gpus);
    list_candidates(layout, candidates);
    rack->first_batch = model->batch_count;
    for (size_t i = 0; i < rack->node_count * layout->classes_per_node; i++) {
        if (i == 0 || candidates[i].stage != candidates[i - 1].stage ||
            candidates[i].demand_signature != candidates[i - 1].demand_signature) {
            open_batch(layout, &candidates[i]);
        }
        add_class(layout, &candidates[i]);
    }
    rack->batch_count = model->batch_count - rack->first_batch;
    for (size_t gpu = 0; gpu < rack->kind->gpus; gpu++) {
        rack->gpu_class_of[gpu] =
            rack->gpu_class_of[model->nodes[rack->node_of[gpu / per_node]].member * per_node +
                               gpu % per_node % layout->classes_per_node];
    }
    hs_circuit *circuit = &model->circuits[rack->circuit];
    circuit->first_batch = model->racks[circuit->first_rack].first_batch;
    circuit->batch_count = model->batch_count - circuit->first_batch;
    return HS_OK;
}

static hs_status allocate_classes(hs_compiler *compiler, size_t count) {
    hs_gpu_classes *classes = &compiler->model->gpu_classes;
    HS_ALLOCATE(compiler, classes->members, count);
    HS_ALLOCATE(compiler, classes->power_scale, count);
    HS_ALLOCATE(compiler, classes->ua_W_K, count);
    HS_ALLOCATE(compiler, classes->node, count);
    HS_ALLOCATE(compiler, classes->batch, count);
    HS_ALLOCATE(compiler, classes->upstream, count);
    HS_ALLOCATE(compiler, classes->member, count);
    /* At worst a batch for each GPU class; the pages that are not used are never touched. */
    HS_ALLOCATE(compiler, compiler->model->batches, count);
    return HS_OK;
}

hs_status hs_compile_gpu_classes(hs_compiler *compiler, const hs_signatures *signatures) {
    const hs_model *model = compiler->model;
    size_t total = 0;
    size_t widest = 0;
    for (size_t i = 0; i < model->rack_count; i++) {
        const size_t count = model->racks[i].node_count * layout_of(compiler, signatures, i).classes_per_node;
        total += count;
        widest = count > widest ? count : widest;
    }
    candidate *candidates = NULL;
    HS_ALLOCATE(compiler, candidates, widest);
    HS_TRY(allocate_classes(compiler, total));
    for (size_t i = 0; i < model->rack_count; i++) {
        const rack_layout layout = layout_of(compiler, signatures, i);
        HS_TRY(lay_out_rack(&layout, candidates));
    }
    return HS_OK;
}
