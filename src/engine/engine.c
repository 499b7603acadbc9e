#include "engine/engine.h"

#include <string.h>

#include "base/numeric.h"

#define HS_VIEW hs_engine
#define AS_STATE(type, name, space) HS_AS_ARRAY(type, state.name, space)
#define AS_STEP(type, name, space) HS_AS_ARRAY(type, step.name, space)
#define RESPONSES(slot)                                                                                      \
    HS_AS_ARRAY(double, work.responses[slot].plate.from_power_K_W, GPU_CLASS)                                \
    HS_AS_ARRAY(double, work.inlet_slopes[slot], GPU_CLASS)                                                  \
    HS_AS_ARRAY(double, work.responses[slot].plate.from_plate, LAGGING_CLASS)                                \
    HS_AS_ARRAY(double, work.responses[slot].plate.from_die, LAGGING_CLASS)                                  \
    HS_AS_ARRAY(double, work.responses[slot].die.from_power_K_W, LAGGING_CLASS)                              \
    HS_AS_ARRAY(double, work.responses[slot].die.from_plate, LAGGING_CLASS)                                  \
    HS_AS_ARRAY(double, work.responses[slot].die.from_die, LAGGING_CLASS)

static const hs_block_array SNAPSHOT[] = {HS_STATE_ARRAYS(AS_STATE) HS_STEP_ARRAYS(AS_STEP)};

// clang-format off
static const hs_block_array WORK[] = {
    HS_AS_ARRAY(hs_batch_cache, work.batches, BATCH)
    HS_AS_ARRAY(double, work.conductance_W_K, GPU_CLASS)
    HS_AS_ARRAY(double, work.rise_K_W, GPU_CLASS)
    HS_AS_ARRAY(double, work.inlet_C, GPU_CLASS)
    HS_AS_ARRAY(double, work.outlet_C, GPU_CLASS)
    RESPONSES(0) RESPONSES(1) RESPONSES(2) RESPONSES(3)
    HS_AS_ARRAY(hs_log_entry, work.log.entries, LOG_ENTRY)
};
// clang-format on
_Static_assert(HS_CACHED_STEPS == 4, "each cached step has its RESPONSES");

hs_fidelity hs_fidelity_of(const hs_model *model) {
    return (hs_fidelity){model->solver->tolerance_K, hs_time_from(model->solver->max_step_s),
                         model->solver->average_swings, model->solver->average_swings};
}

hs_status hs_engine_create(const hs_model *model, hs_engine *engine, hs_error *error) {
    *engine = (hs_engine){.model = model,
                          .work.log.room = hs_space_size(model, HS_PER_LOG_ENTRY),
                          .fidelity = hs_fidelity_of(model)};
    HS_TRY(hs_block_create(model, SNAPSHOT, HS_COUNT_OF(SNAPSHOT), engine, &engine->snapshot, error));
    return hs_block_create(model, WORK, HS_COUNT_OF(WORK), engine, &engine->work_block, error);
}

void hs_engine_free(hs_engine *engine) {
    hs_team_free(engine->team);
    hs_block_free(&engine->snapshot);
    hs_block_free(&engine->work_block);
    *engine = (hs_engine){0};
}

void hs_engine_use_threads(hs_engine *engine, size_t threads) {
    const hs_model *model = engine->model;
    hs_team_free(engine->team);
    engine->threads = threads;
    engine->team = hs_team_create(hs_min_size(
        threads, hs_min_size(model->circuit_count, model->gpu_classes.count / HS_GPU_CLASSES_FOR_A_THREAD)));
}

void hs_engine_swap_temperatures(hs_engine *engine) {
    hs_state *state = &engine->state;
    double *plate_C = state->plate_C;
    double *die_C = state->die_C;
    state->plate_C = state->other_plate_C;
    state->die_C = state->other_die_C;
    state->other_plate_C = plate_C;
    state->other_die_C = die_C;
    state->site->swapped = !state->site->swapped;
}

void hs_engine_restore(hs_engine *engine, const void *snapshot) {
    const bool was_swapped = engine->state.site->swapped;
    memcpy(engine->snapshot.bytes, snapshot, engine->snapshot.size);
    if (engine->state.site->swapped != was_swapped) {
        engine->state.site->swapped = was_swapped;
        hs_engine_swap_temperatures(engine);
    }
    memset(engine->work.batches, 0, engine->model->batch_count * sizeof *engine->work.batches);
}

hs_status hs_engine_carry(hs_engine *engine, const hs_engine *original, hs_error *error) {
    HS_TRY(hs_block_carry(&engine->snapshot, engine->model, engine, original->model, original, error));
    engine->state.site->swapped = false;
    /* A class that has been split has the sums of the whole that it came from. */
    const bool split = engine->model->gpu_classes.count != original->model->gpu_classes.count;
    for (size_t i = 0; split && i < engine->model->set_count; i++) {
        engine->step.sets[i].settled = false;
    }
    return HS_OK;
}

typedef struct {
    size_t count;
    void (*visit)(void *context, size_t circuit);
    void *context;
} circuit_task;

static void visit_share(void *context, size_t member, size_t members) {
    const circuit_task task = *(const circuit_task *)context;
    for (size_t i = task.count * member / members; i < task.count * (member + 1) / members; i++) {
        task.visit(task.context, i);
    }
}

void hs_each_circuit(const hs_engine *engine, void (*visit)(void *context, size_t circuit), void *context) {
    if (engine->team != NULL) {
        hs_team_run(engine->team, visit_share, &(circuit_task){engine->model->circuit_count, visit, context});
        return;
    }
    for (size_t i = 0; i < engine->model->circuit_count; i++) {
        visit(context, i);
    }
}

void hs_flows_expire(hs_engine *engine) {
    for (size_t i = 0; i < engine->model->circuit_count; i++) {
        engine->step.circuits[i].flow.command_fresh = false;
        engine->step.circuits[i].flow.flow_fresh = false;
    }
    for (size_t i = 0; i < engine->model->loop_count; i++) {
        engine->step.loops[i].flow.command_fresh = false;
        engine->step.loops[i].flow.flow_fresh = false;
    }
}

void hs_step_log_add(hs_step_log *log, hs_time time, hs_event_kinds happened, hs_subject subject) {
    for (hs_event_kind kind = 0; happened != 0 && log->count < log->room; kind++, happened >>= 1U) {
        if (happened & 1U) {
            log->entries[log->count++] = (hs_log_entry){time, kind, subject};
        }
    }
}
