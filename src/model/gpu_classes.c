#include "model/gpu_classes.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "base/random.h"

/* A GPU class before it has its place. */
typedef struct {
    size_t set;   /* a number that puts the rack's sets in order */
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
    bool rules_pick_nodes;
} rack_layout;

/* Room for the widest rack. */
typedef struct {
    candidate *candidates;
    uint64_t *set_signatures; /* these two for each class of nodes */
    uint32_t *set_of;
} workspace;

hs_rack_place hs_rack_class_place(const hs_model *model, const hs_rack_class *rack) {
    const hs_circuit *circuit = &model->circuits[rack->circuit];
    return (hs_rack_place){circuit->kind, rack->kind, hs_circuit_pod(circuit), rack->member};
}

static rack_layout layout_of(hs_compiler *compiler, const hs_signatures *all_signatures, size_t index) {
    hs_rack_class *rack = &compiler->model->racks[index];
    const hs_rack_place place = hs_rack_class_place(compiler->model, rack);
    const hs_signatures *signatures = &all_signatures[place.pod - compiler->model->pod_kinds];
    const hs_rack_spec *spec = rack->kind->spec;
    bool rules_pick_nodes = false;
    for (size_t i = 0; i < compiler->model->rule_count; i++) {
        const hs_rule *rule = &compiler->model->rules[i];
        rules_pick_nodes = rules_pick_nodes || (hs_rule_picks_nodes(rule) && rule->spec->actions != HS_ALARM);
    }
    return (rack_layout){compiler,
                         signatures,
                         rack,
                         place,
                         signatures->gpus_differ ? spec->gpus_per_node
                                                 : hs_min_size(spec->plates_in_series, spec->gpus_per_node),
                         rules_pick_nodes};
}

static int compare(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int by_batch(const void *left, const void *right) {
    const candidate *a = left;
    const candidate *b = right;
    return 8 * compare(a->set, b->set) + 4 * compare(a->stage, b->stage) +
           2 * compare(a->demand_signature, b->demand_signature) + compare(a->gpu, b->gpu);
}

/* The index in the signatures of the node that holds one of the rack's GPUs. */
static size_t node_holding(const rack_layout *layout, size_t gpu) {
    return hs_rack_first_node(&layout->place) + gpu / layout->rack->kind->spec->gpus_per_node;
}

/* Numbers the rack's classes of nodes alike where they can be one set. */
static hs_status group_nodes(const rack_layout *layout, const workspace *room) {
    const hs_signatures *signatures = layout->signatures;
    const hs_node_class *nodes = layout->compiler->model->nodes + layout->rack->first_node;
    const size_t first = hs_rack_first_node(&layout->place);
    bool alike = true;
    for (size_t i = 0; i < layout->rack->node_count; i++) {
        const size_t node = first + nodes[i].member;
        const bool picked = layout->rules_pick_nodes || signatures->node_uses[node] != 0;
        room->set_signatures[i] =
            picked ? signatures->node[node] : signatures->node_jobs[node] + signatures->node_rows[node];
        room->set_of[i] = 0;
        alike = alike && room->set_signatures[i] == room->set_signatures[0];
    }
    HS_SCOPED(hs_arena_free) hs_arena scratch = {0};
    return alike || hs_signatures_classify(&scratch, room->set_signatures, layout->rack->node_count,
                                           room->set_of) > 0
               ? HS_OK
               : HS_OUT_OF_MEMORY(layout->compiler->error);
}

static void list_candidates(const rack_layout *layout, const workspace *room) {
    const hs_model *model = layout->compiler->model;
    const hs_rack_spec *spec = layout->rack->kind->spec;
    const size_t count = layout->rack->node_count * layout->classes_per_node;
    for (size_t i = 0; i < count; i++) {
        const size_t node_class = i / layout->classes_per_node;
        const size_t within = i % layout->classes_per_node;
        const size_t gpu =
            model->nodes[layout->rack->first_node + node_class].member * spec->gpus_per_node + within;
        const bool shared = (layout->signatures->node_uses[node_holding(layout, gpu)] & HS_NODE_SHARED) != 0;
        size_t place[HS_TRACE_MEAN];
        hs_rack_locate(&layout->place, gpu, place);
        room->candidates[i] =
            (candidate){room->set_of[node_class] * spec->gpus_per_node + (shared ? within : 0),
                        gpu % spec->plates_in_series, hs_channel_signature(model, place), gpu};
    }
    qsort(room->candidates, count, sizeof *room->candidates, by_batch);
}

static void open_set(const rack_layout *layout, const candidate *first) {
    hs_model *model = layout->compiler->model;
    const size_t per_node = layout->rack->kind->spec->gpus_per_node;
    const size_t node = node_holding(layout, first->gpu);
    const unsigned uses = layout->signatures->node_uses[node];
    model->sets[model->set_count] = (hs_gpu_set){
        .rack = (size_t)(layout->rack - model->racks),
        .node = layout->rack->node_of[first->gpu / per_node],
        .batches.first = model->batch_count,
        .fellows = {model->set_count - first->set % per_node, (uses & HS_NODE_SHARED) != 0 ? per_node : 1},
        .reserved = layout->signatures->node_jobs[node] != 0,
        .expendable = (uses & HS_NODE_EXPENDABLE) != 0};
    model->circuits[layout->rack->circuit].has_jobs |= model->sets[model->set_count++].reserved;
}

static void open_batch(const rack_layout *layout, const candidate *first) {
    hs_model *model = layout->compiler->model;
    hs_batch *batch = &model->batches[model->batch_count++];
    *batch = (hs_batch){.rack = (size_t)(layout->rack - model->racks),
                        .set = model->set_count - 1,
                        .first_class = model->gpu_classes.count,
                        .has_channel = first->demand_signature != 0,
                        .in_series = layout->rack->kind->spec->plates_in_series > 1,
                        .follows = first->stage > 0};
    model->sets[batch->set].batches.count++;
    hs_rack_locate(&layout->place, first->gpu, batch->place);
    const hs_rack_class *before = batch > model->batches ? &model->racks[batch[-1].rack] : NULL;
    batch->asks_as_before = before != NULL && before->circuit == layout->rack->circuit &&
                            before->kind == layout->rack->kind && !batch->has_channel &&
                            !batch[-1].has_channel &&
                            model->sets[batch[-1].set].reserved == model->sets[batch->set].reserved;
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
        pod->plate->scatter > 0 ? 1 + pod->plate->scatter * hs_random_scatter(hs_key(key, 1)) : 1;

    classes->node[i] = layout->rack->node_of[gpu_class->gpu / per_node];
    classes->members[i] =
        model->nodes[classes->node[i]].count * (double)per_node / (double)layout->classes_per_node;
    classes->power_scale[i] =
        pod->gpu->scatter > 0 ? 1 + pod->gpu->scatter * hs_random_scatter(hs_key(key, 0)) : 1;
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
    hs_gpu_set *set = &model->sets[batch->set];
    set->gpus += classes->members[i] * layout->rack->count * model->circuits[layout->rack->circuit].count;
    model->nodes[classes->node[i]].set = set->fellows.first;
}

static hs_status lay_out_rack(const rack_layout *layout, const workspace *room) {
    const candidate *candidates = room->candidates;
    hs_model *model = layout->compiler->model;
    hs_rack_class *rack = layout->rack;
    const size_t per_node = rack->kind->spec->gpus_per_node;
    HS_ALLOCATE(layout->compiler, rack->gpu_class_of, rack->kind->gpus);
    hs_circuit *circuit = &model->circuits[rack->circuit];
    circuit->first_set = rack == &model->racks[circuit->first_rack] ? model->set_count : circuit->first_set;
    HS_TRY(group_nodes(layout, room));
    list_candidates(layout, room);
    rack->first_batch = model->batch_count;
    for (size_t i = 0; i < rack->node_count * layout->classes_per_node; i++) {
        const bool new_set = i == 0 || candidates[i].set != candidates[i - 1].set;
        if (new_set) {
            open_set(layout, &candidates[i]);
        }
        if (new_set || candidates[i].stage != candidates[i - 1].stage ||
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
    circuit->set_count = model->set_count - circuit->first_set;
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
    /* At worst a batch and a set for each GPU class; the pages that are not used are never touched. */
    HS_ALLOCATE(compiler, compiler->model->batches, count);
    HS_ALLOCATE(compiler, compiler->model->sets, count);
    return HS_OK;
}

hs_status hs_compile_gpu_classes(hs_compiler *compiler, const hs_signatures *signatures) {
    const hs_model *model = compiler->model;
    size_t total = 0;
    size_t widest = 0;
    for (size_t i = 0; i < model->rack_count; i++) {
        const size_t count = model->racks[i].node_count * layout_of(compiler, signatures, i).classes_per_node;
        total += count;
        widest = hs_max_size(widest, hs_max_size(count, model->racks[i].node_count));
    }
    workspace room;
    HS_ALLOCATE(compiler, room.candidates, widest);
    HS_ALLOCATE(compiler, room.set_signatures, widest);
    HS_ALLOCATE(compiler, room.set_of, widest);
    HS_TRY(allocate_classes(compiler, total));
    for (size_t i = 0; i < model->rack_count; i++) {
        const rack_layout layout = layout_of(compiler, signatures, i);
        HS_TRY(lay_out_rack(&layout, &room));
    }
    return HS_OK;
}
