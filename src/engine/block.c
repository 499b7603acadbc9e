#include "engine/block.h"

#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"

enum { ALIGNMENT = 64 };

size_t hs_space_size(const hs_model *model, hs_space space) {
    bool dies_lag = false;
    for (size_t i = 0; space == HS_PER_LAGGING_CLASS && i < model->pod_kind_count; i++) {
        dies_lag = dies_lag || model->pod_kinds[i].stack.die_J_K > 0;
    }
    const size_t sizes[HS_SPACES] = {
        [HS_PER_SITE] = 1,
        [HS_PER_INPUT] = model->input_count + model->drive_count,
        [HS_PER_EVENT] = model->event_count,
        [HS_PER_UNIT] = model->unit_count,
        [HS_PER_SOURCE] = model->source_count,
        [HS_PER_POD_KIND] = model->pod_kind_count,
        [HS_PER_CIRCUIT] = model->circuit_count,
        [HS_PER_CDU] = model->cdu_count,
        [HS_PER_PUMP] = model->pump_count,
        [HS_PER_RACK] = model->rack_count,
        [HS_PER_NODE] = model->node_count,
        [HS_PER_SET] = model->set_count,
        [HS_PER_BATCH] = model->batch_count,
        [HS_PER_GPU_CLASS] = model->gpu_classes.count,
        [HS_PER_LAGGING_CLASS] = dies_lag ? model->gpu_classes.count : 0,
        [HS_PER_LOOP] = model->loop_count,
        [HS_PER_STAGE] = model->stage_count,
        [HS_PER_CHILLER] = model->chiller_count,
        [HS_PER_TANK] = model->tank_count,
        [HS_PER_TANK_CELL] = model->tank_cell_count,
        [HS_PER_CONTROLLER] = model->controller_count,
        [HS_PER_JOB] = model->row_count,
        [HS_PER_JOB_DESIGN] = model->job_count,
        [HS_PER_RULE] = model->rule_instance_count,
        [HS_PER_LOG_ENTRY] =
            8 * (model->loop_count + hs_min_size(model->row_count, model->job_count + model->set_count)) +
            3 * model->cohort_count +
            3 * (model->unit_count + model->event_count + model->drive_count + model->rule_instance_count)};
    return sizes[space];
}

static size_t room_for(const hs_model *model, const hs_block_array *array) {
    return (hs_space_size(model, array->space) * array->item_size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

hs_status hs_block_create(const hs_model *model, const hs_block_array *arrays, size_t count, void *view,
                          hs_block *block, hs_error *error) {
    *block = (hs_block){.arrays = arrays, .array_count = count};
    for (size_t i = 0; i < count; i++) {
        block->size += room_for(model, &arrays[i]);
    }
    block->memory = calloc(1, block->size + ALIGNMENT);
    if (block->memory == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    block->bytes = (char *)block->memory + (ALIGNMENT - (uintptr_t)block->memory % ALIGNMENT);
    char *next = block->bytes;
    for (size_t i = 0; i < count; i++) {
        memcpy((char *)view + arrays[i].pointer_offset, &next, sizeof next);
        next += room_for(model, &arrays[i]);
    }
    return HS_OK;
}

void hs_block_free(hs_block *block) {
    free(block->memory);
    *block = (hs_block){0};
}

/* For each space, the item of the coarser Model that each of the finer one's comes from. */
typedef struct {
    const hs_model *finer;
    const hs_model *model;
    size_t *of[HS_SPACES];
} origins;

static void trace_range(size_t *origin, size_t first, size_t old_first, size_t count) {
    for (size_t i = 0; i < count; i++) {
        origin[first + i] = old_first + i;
    }
}

static void trace_rack(const origins *map, size_t index) {
    const hs_model *finer = map->finer;
    const hs_rack_class *rack = &finer->racks[index];
    const hs_circuit *circuit = &finer->circuits[rack->circuit];
    map->of[HS_PER_RACK][index] =
        map->model->rack_of[circuit->kind->first_rack + hs_circuit_pod(circuit) * circuit->kind->racks +
                            rack->member];
    const hs_rack_class *old = &map->model->racks[map->of[HS_PER_RACK][index]];
    map->of[HS_PER_UNIT][rack->unit] = old->unit;
    for (size_t i = rack->first_node; i < rack->first_node + rack->node_count; i++) {
        map->of[HS_PER_NODE][i] = old->node_of[finer->nodes[i].member];
    }
    for (size_t b = rack->first_batch; b < rack->first_batch + rack->batch_count; b++) {
        for (size_t i = finer->batches[b].first_class;
             i < finer->batches[b].first_class + finer->batches[b].class_count; i++) {
            map->of[HS_PER_GPU_CLASS][i] = old->gpu_class_of[finer->gpu_classes.member[i]];
            map->of[HS_PER_BATCH][b] = map->model->gpu_classes.batch[map->of[HS_PER_GPU_CLASS][i]];
            map->of[HS_PER_SET][finer->batches[b].set] = map->model->batches[map->of[HS_PER_BATCH][b]].set;
        }
    }
}

static void trace_circuit(const origins *map, size_t index) {
    const hs_circuit *circuit = &map->finer->circuits[index];
    const size_t origin = map->model->circuit_of[circuit->kind->first_circuit + circuit->member];
    const hs_circuit *old = &map->model->circuits[origin];
    map->of[HS_PER_CIRCUIT][index] = origin;
    trace_range(map->of[HS_PER_UNIT], circuit->unit, old->unit, circuit->kind->unit_count);
    trace_range(map->of[HS_PER_CDU], circuit->first_cdu, old->first_cdu, circuit->kind->cdu_count);
    trace_range(map->of[HS_PER_CONTROLLER], circuit->first_controller, old->first_controller,
                circuit->controller_count);
    trace_range(map->of[HS_PER_PUMP], circuit->first_pump, old->first_pump, circuit->kind->pump_count);
    for (size_t r = circuit->first_rack; r < circuit->first_rack + circuit->rack_count; r++) {
        trace_rack(map, r);
    }
}

static bool trace(origins *map, hs_arena *arena) {
    for (hs_space space = 0; space < HS_SPACES; space++) {
        map->of[space] = HS_NEW(arena, size_t, hs_space_size(map->finer, space));
        if (map->of[space] == NULL) {
            return false;
        }
        trace_range(map->of[space], 0, 0, hs_space_size(map->finer, space));
    }
    for (size_t i = 0; i < map->finer->circuit_count; i++) {
        trace_circuit(map, i);
    }
    for (size_t r = 0; r < map->finer->rule_count; r++) {
        const hs_rule *rule = &map->finer->rules[r];
        const hs_space spaces[HS_OWNERS] = {[HS_OF_SITE] = HS_PER_SITE,
                                            [HS_OF_LOOP] = HS_PER_LOOP,
                                            [HS_OF_POD] = HS_PER_CIRCUIT,
                                            [HS_OF_RACK] = HS_PER_RACK,
                                            [HS_OF_NODE] = HS_PER_NODE};
        for (size_t i = 0; i < rule->instance_count; i++) {
            map->of[HS_PER_RULE][rule->first_instance + i] =
                map->model->rules[r].first_instance + map->of[spaces[rule->judged_for]][i];
        }
    }
    map->of[HS_PER_LAGGING_CLASS] = map->of[HS_PER_GPU_CLASS];
    return true;
}

hs_status hs_block_carry(const hs_block *block, const hs_model *finer, void *view, const hs_model *model,
                         const void *original, hs_error *error) {
    hs_arena arena = {0};
    origins map = {.finer = finer, .model = model};
    const bool traced = trace(&map, &arena);
    for (const hs_block_array *array = block->arrays; traced && array < block->arrays + block->array_count;
         array++) {
        char *to = NULL;
        const char *from = NULL;
        memcpy(&to, (char *)view + array->pointer_offset, sizeof to);
        memcpy(&from, (const char *)original + array->pointer_offset, sizeof from);
        const size_t count = hs_space_size(finer, array->space);
        const size_t old_count = hs_space_size(model, array->space);
        for (size_t i = 0; i < count && map.of[array->space][i] < old_count; i++) {
            memcpy(to + i * array->item_size, from + map.of[array->space][i] * array->item_size,
                   array->item_size);
        }
    }
    hs_arena_free(&arena);
    return traced ? HS_OK : HS_OUT_OF_MEMORY(error);
}
