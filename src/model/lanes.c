#include "model/lanes.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "base/random.h"

/* A lane before it has its place. */
typedef struct {
    size_t stage; /* in its series of plates */
    uint64_t demand_mark;
    size_t gpu; /* its first member, by its place in the rack */
} candidate;

typedef struct {
    hs_compiler *compiler;
    const hs_marks *marks;
    hs_rack_class *rack;
    hs_rack_place place;
    size_t lanes_per_node;
} rack_layout;

hs_rack_place hs_rack_class_place(const hs_model *model, const hs_rack_class *rack) {
    const hs_circuit *circuit = &model->circuits[rack->circuit];
    return (hs_rack_place){circuit->kind, rack->kind, hs_circuit_pod(circuit), rack->member};
}

static rack_layout layout_of(hs_compiler *compiler, const hs_marks *all_marks, size_t index) {
    hs_rack_class *rack = &compiler->model->racks[index];
    const hs_rack_place place = hs_rack_class_place(compiler->model, rack);
    const hs_marks *marks = &all_marks[place.pod - compiler->model->pod_kinds];
    const hs_rack_spec *spec = rack->kind->spec;
    return (rack_layout){compiler, marks, rack, place,
                         marks->gpus_differ ? spec->gpus_per_node
                                            : hs_min_size(spec->plates_in_series, spec->gpus_per_node)};
}

static int compare(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int by_block(const void *left, const void *right) {
    const candidate *a = left;
    const candidate *b = right;
    return 4 * compare(a->stage, b->stage) + 2 * compare(a->demand_mark, b->demand_mark) +
           compare(a->gpu, b->gpu);
}

static uint64_t jobs_of(const rack_layout *layout, size_t gpu) {
    return layout->marks
        ->node_jobs[hs_rack_first_node(&layout->place) + gpu / layout->rack->kind->spec->gpus_per_node];
}

static void list_candidates(const rack_layout *layout, candidate *candidates) {
    const hs_model *model = layout->compiler->model;
    const hs_rack_spec *spec = layout->rack->kind->spec;
    const size_t count = layout->rack->node_count * layout->lanes_per_node;
    for (size_t i = 0; i < count; i++) {
        const size_t node = model->nodes[layout->rack->first_node + i / layout->lanes_per_node].member;
        const size_t gpu = node * spec->gpus_per_node + i % layout->lanes_per_node;
        size_t place[HS_TRACE_MEAN];
        hs_rack_locate(&layout->place, gpu, place);
        candidates[i] = (candidate){gpu % spec->plates_in_series,
                                    hs_channel_mark(model, jobs_of(layout, gpu), place), gpu};
    }
    qsort(candidates, count, sizeof *candidates, by_block);
}

static void open_block(const rack_layout *layout, const candidate *first) {
    hs_model *model = layout->compiler->model;
    hs_block *block = &model->blocks[model->block_count++];
    *block = (hs_block){.rack = (size_t)(layout->rack - model->racks),
                        .first_lane = model->lanes.count,
                        .jobs = jobs_of(layout, first->gpu),
                        .in_parallel = layout->rack->kind->spec->plates_in_series == 1,
                        .follows = first->stage > 0};
    hs_rack_locate(&layout->place, first->gpu, block->place);
    /* A trace's channel and an averaged load's ripple belong to the block itself. */
    const hs_rack_class *before = block > model->blocks ? &model->racks[block[-1].rack] : NULL;
    block->asks_as_before = before != NULL && before->circuit == layout->rack->circuit &&
                            before->kind == layout->rack->kind && block[-1].jobs == block->jobs &&
                            first->demand_mark == block->jobs && !model->solver->average_swings;
}

static void add_lane(const rack_layout *layout, const candidate *lane) {
    hs_model *model = layout->compiler->model;
    hs_lanes *lanes = &model->lanes;
    const hs_pod_kind *pod = layout->place.pod;
    const size_t per_node = layout->rack->kind->spec->gpus_per_node;
    const size_t i = lanes->count++;
    size_t place[HS_TRACE_MEAN];
    hs_rack_locate(&layout->place, lane->gpu, place);
    const uint64_t key = hs_key(hs_key(model->scenario->seed, 'g'), place[HS_TRACE_PER_GPU]);
    const double stream_W_K = pod->plate->rated_flow_m3_s * pod->coolant.heat_J_m3_K;
    const double resistance =
        pod->plate->scatter > 0 ? 1 + pod->plate->scatter * hs_random_normal(hs_key(key, 1)) : 1;

    lanes->node[i] = layout->rack->node_of[lane->gpu / per_node];
    lanes->members[i] =
        model->nodes[lanes->node[i]].count * (double)per_node / (double)layout->lanes_per_node;
    lanes->power_scale[i] =
        pod->gpu->scatter > 0 ? 1 + pod->gpu->scatter * hs_random_normal(hs_key(key, 0)) : 1;
    lanes->ua_W_K[i] =
        hs_plate_ua_W_K(hs_max(pod->plate->resistance_K_W * resistance, 1 / stream_W_K), stream_W_K);
    lanes->block[i] = (uint32_t)model->block_count - 1;
    lanes->member[i] = (uint32_t)lane->gpu;
    lanes->upstream[i] = lane->stage > 0 ? layout->rack->lane_of[lane->gpu - 1] : (uint32_t)i;
    layout->rack->lane_of[lane->gpu] = (uint32_t)i;
    model->blocks[model->block_count - 1].lane_count++;
    model->blocks[model->block_count - 1].gpus += lanes->members[i];
}

static hs_status lay_out_rack(const rack_layout *layout, candidate *candidates) {
    hs_model *model = layout->compiler->model;
    hs_rack_class *rack = layout->rack;
    const size_t per_node = rack->kind->spec->gpus_per_node;
    HS_ALLOCATE(layout->compiler, rack->lane_of, rack->kind->gpus);
    list_candidates(layout, candidates);
    rack->first_block = model->block_count;
    for (size_t i = 0; i < rack->node_count * layout->lanes_per_node; i++) {
        if (i == 0 || candidates[i].stage != candidates[i - 1].stage ||
            candidates[i].demand_mark != candidates[i - 1].demand_mark) {
            open_block(layout, &candidates[i]);
        }
        add_lane(layout, &candidates[i]);
    }
    rack->block_count = model->block_count - rack->first_block;
    for (size_t gpu = 0; gpu < rack->kind->gpus; gpu++) {
        rack->lane_of[gpu] = rack->lane_of[model->nodes[rack->node_of[gpu / per_node]].member * per_node +
                                           gpu % per_node % layout->lanes_per_node];
    }
    hs_circuit *circuit = &model->circuits[rack->circuit];
    circuit->first_block = model->racks[circuit->first_rack].first_block;
    circuit->block_count = model->block_count - circuit->first_block;
    return HS_OK;
}

static hs_status allocate_lanes(hs_compiler *compiler, size_t count) {
    hs_lanes *lanes = &compiler->model->lanes;
    HS_ALLOCATE(compiler, lanes->members, count);
    HS_ALLOCATE(compiler, lanes->power_scale, count);
    HS_ALLOCATE(compiler, lanes->ua_W_K, count);
    HS_ALLOCATE(compiler, lanes->node, count);
    HS_ALLOCATE(compiler, lanes->block, count);
    HS_ALLOCATE(compiler, lanes->upstream, count);
    HS_ALLOCATE(compiler, lanes->member, count);
    /* At worst a block for each lane; the pages that are not used are never touched. */
    HS_ALLOCATE(compiler, compiler->model->blocks, count);
    return HS_OK;
}

hs_status hs_compile_lanes(hs_compiler *compiler, const hs_marks *marks) {
    const hs_model *model = compiler->model;
    size_t total = 0;
    size_t widest = 0;
    for (size_t i = 0; i < model->rack_count; i++) {
        const size_t count = model->racks[i].node_count * layout_of(compiler, marks, i).lanes_per_node;
        total += count;
        widest = count > widest ? count : widest;
    }
    candidate *candidates = NULL;
    HS_ALLOCATE(compiler, candidates, widest);
    HS_TRY(allocate_lanes(compiler, total));
    for (size_t i = 0; i < model->rack_count; i++) {
        const rack_layout layout = layout_of(compiler, marks, i);
        HS_TRY(lay_out_rack(&layout, candidates));
    }
    return HS_OK;
}
