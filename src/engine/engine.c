/* The engine's memory. */
#include <stdlib.h>
#include <string.h>

#include "engine/stages.h"

enum { ALIGNMENT = 64, MOST_TANK_PARCELS = 2001 };

/* Deals out a batch. With no batch yet, it only measures. */
typedef struct {
    char *batch;
    size_t used;
} dealer;

static void *deal(dealer *from, size_t count, size_t size) {
    const size_t offset = from->used;
    from->used += (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return from->batch != NULL ? from->batch + offset : NULL;
}

#define DEAL(from, pointer, count) ((pointer) = deal(from, count, sizeof *(pointer)))

static void lay_out_state(dealer *from, const hs_model *model, hs_state *state) {
    DEAL(from, state->site, 1);
    DEAL(from, state->inputs, model->input_count);
    DEAL(from, state->events, model->event_count);
    DEAL(from, state->circuits, model->circuit_count);
    DEAL(from, state->cdus, model->cdu_count);
    DEAL(from, state->pumps, model->pump_count);
    DEAL(from, state->racks, model->rack_count);
    DEAL(from, state->nodes, model->node_count);
    DEAL(from, state->batches, model->batch_count);
    DEAL(from, state->plate_C, model->gpu_classes.count);
    DEAL(from, state->die_C, model->gpu_classes.count);
    DEAL(from, state->other_plate_C, model->gpu_classes.count);
    DEAL(from, state->other_die_C, model->gpu_classes.count);
    DEAL(from, state->gpu_classes, model->gpu_classes.count);
    DEAL(from, state->loops, model->loop_count);
    DEAL(from, state->chillers, model->chiller_count);
    DEAL(from, state->fans, model->fan_count);
    DEAL(from, state->tank_cells, model->tank_cell_count);
    DEAL(from, state->jobs, model->job_count);
    DEAL(from, state->rules, model->rule_instance_count);
}

static void lay_out_work(dealer *from, const hs_model *model, hs_work *work) {
    bool dies_lag = false;
    for (size_t i = 0; i < model->pod_kind_count; i++) {
        dies_lag = dies_lag || model->pod_kinds[i].stack.die_J_K > 0;
    }
    DEAL(from, work->site, 1);
    DEAL(from, work->inputs, model->input_count);
    DEAL(from, work->circuits, model->circuit_count);
    DEAL(from, work->cdus, model->cdu_count);
    DEAL(from, work->pumps, model->pump_count);
    DEAL(from, work->racks, model->rack_count);
    DEAL(from, work->node_openings, model->node_count);
    DEAL(from, work->batches, model->batch_count);
    DEAL(from, work->conductance_W_K, model->gpu_classes.count);
    for (size_t slot = 0; slot < HS_CACHED_STEPS; slot++) {
        hs_plate_responses *responses = &work->responses[slot];
        const size_t with_dies = dies_lag ? model->gpu_classes.count : 0;
        DEAL(from, responses->plate.from_power_K_W, model->gpu_classes.count);
        DEAL(from, responses->plate.from_plate, with_dies);
        DEAL(from, responses->plate.from_die, with_dies);
        DEAL(from, responses->die.from_plate, with_dies);
        DEAL(from, responses->die.from_die, with_dies);
        DEAL(from, responses->die.from_power_K_W, with_dies);
    }
    DEAL(from, work->gpu_classes, model->gpu_classes.count);
    DEAL(from, work->loops, model->loop_count);
    DEAL(from, work->chiller_capacity_W, model->chiller_count);
    DEAL(from, work->jobs, model->job_count);
    work->most_entries =
        8 * (1 + model->circuit_count + model->loop_count + model->job_count) +
        3 * (model->pump_count + model->chiller_count + model->event_count + model->rule_instance_count);
    DEAL(from, work->entries, work->most_entries);
    DEAL(from, work->scratch, 2 * (size_t)MOST_TANK_PARCELS);
}

hs_status hs_engine_create(const hs_model *model, hs_engine *engine, hs_error *error) {
    *engine = (hs_engine){.model = model, .what_if = {.loop = HS_NONE}};
    dealer from = {0};
    lay_out_state(&from, model, &engine->state);
    lay_out_work(&from, model, &engine->work);
    engine->bytes = from.used;
    /* calloc leaves untouched the pages of GPU classes that never leave the fast path. */
    engine->memory = calloc(1, engine->bytes + ALIGNMENT);
    if (engine->memory == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    from = (dealer){(char *)engine->memory + (ALIGNMENT - (uintptr_t)engine->memory % ALIGNMENT), 0};
    lay_out_state(&from, model, &engine->state);
    lay_out_work(&from, model, &engine->work);
    return HS_OK;
}

void hs_engine_free(hs_engine *engine) {
    free(engine->memory);
    *engine = (hs_engine){0};
}

void hs_engine_exchange_classes(hs_engine *engine) {
    const hs_state before = engine->state;
    engine->state.plate_C = before.other_plate_C;
    engine->state.die_C = before.other_die_C;
    engine->state.other_plate_C = before.plate_C;
    engine->state.other_die_C = before.die_C;
    engine->state.site->classes_exchanged = !before.site->classes_exchanged;
}

void hs_engine_copy(hs_engine *engine, const hs_engine *original) {
    if (engine->state.site->classes_exchanged != original->state.site->classes_exchanged) {
        hs_engine_exchange_classes(engine);
    }
    engine->threads = original->threads;
    memcpy(engine->state.site, original->state.site, engine->bytes);
}

void hs_engine_log(hs_engine *engine, hs_time time, hs_event_kinds happened, hs_subject subject) {
    hs_site_work *site = engine->work.site;
    for (hs_event_kind kind = 0; happened != 0 && site->entry_count < engine->work.most_entries;
         kind++, happened >>= 1U) {
        if (happened & 1U) {
            engine->work.entries[site->entry_count++] = (hs_log_entry){time, kind, subject};
        }
    }
}
