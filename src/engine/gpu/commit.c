/* GPUs between steps: taking on what the step did to them, losing power and rebooting. */
#include <string.h>

#include "base/stretch.h"
#include "engine/gpu/gpus.h"
#include "engine/gpu/kernel.h"
#include "engine/gpu/rest.h"

/* A GPU that has shut down starts to reboot at the moment when it has cooled enough. */
static hs_time reboot_time(const hs_engine *engine, size_t gpu_class, const hs_gpu_spec *gpu) {
    const hs_time reboot_at = engine->state.gpu_classes[gpu_class].reboot_at;
    const hs_site_step *site = engine->step.site;
    if (engine->step.other_modes[gpu_class] != HS_GPU_OFF) {
        return HS_NEVER;
    }
    const hs_stretch die = {site->began, site->began + hs_time_from(site->step_s),
                            engine->step.start_die_C[gpu_class], engine->state.other_die_C[gpu_class]};
    return reboot_at == HS_NEVER && die.before > gpu->recover_C && die.after <= gpu->recover_C
               ? hs_stretch_crossing(&die, gpu->recover_C) + hs_time_from(gpu->reboot_s)
               : reboot_at;
}

static void commit_held(hs_engine *engine, size_t index, const hs_gpu_spec *gpu) {
    const size_t first = engine->model->batches[index].first_class;
    const size_t end = first + engine->model->batches[index].class_count;
    const hs_held_sums *held = &engine->step.batches[index].held;
    hs_batch_state *state = &engine->state.batches[index];
    hs_gpu_mode *restrict modes = engine->state.modes;
    hs_gpu_mode *restrict other_modes = engine->step.other_modes;
    if (engine->settling) { /* one that is throttled from the start is found so by the first step */
        return;
    }
    for (size_t i = first; i < end; i++) {
        const hs_gpu_mode start = modes[i];
        modes[i] = other_modes[i];
        other_modes[i] = start;
    }
    memcpy(engine->state.behind_s + first, engine->step.end_behind_s + first, (end - first) * sizeof(double));
    for (size_t i = first; held->off_gpus > 0 && i < end; i++) {
        engine->state.gpu_classes[i].reboot_at = reboot_time(engine, i, gpu);
    }
    state->worst = held->worst;
    state->limited_gpus = held->limited_gpus;
    state->off_gpus = held->off_gpus;
    state->catch_up_s = held->catch_up_s;
    state->slow_path = held->limited_gpus + held->off_gpus + held->catch_up_s > 0;
}

void hs_gpus_commit(hs_engine *engine, size_t circuit) {
    const hs_circuit *members = &engine->model->circuits[circuit];
    hs_circuit_step *sums = &engine->step.circuits[circuit];
    const double inlet_error_K = sums->pipes.supply_C - sums->guessed_supply_C;
    bool slow_path = false;
    sums->hottest_plate_C = -INFINITY;
    for (size_t b = members->first_batch; b < members->first_batch + members->batch_count; b++) {
        hs_batch_state *state = &engine->state.batches[b];
        if (inlet_error_K != 0 && !engine->step.batches[b].rests) {
            hs_kernel_correct(engine, b, &members->kind->stack, inlet_error_K);
        }
        if (!engine->step.batches[b].fast_path) {
            commit_held(engine, b, members->kind->gpu);
        }
        state->hottest_plate_C = engine->step.batches[b].end_plate_C;
        slow_path = slow_path || state->slow_path;
        sums->hottest_plate_C = hs_max(sums->hottest_plate_C, state->hottest_plate_C);
    }
    engine->state.circuits[circuit].slow_path = slow_path;
    if (hs_circuit_may_rest(engine, members)) {
        hs_rest_note(engine, circuit);
    }
}

/* Returns whether it has just lost its power. */
static bool power_class(hs_engine *engine, size_t gpu_class, const hs_gpu_spec *gpu, bool powered) {
    hs_gpu_class_state *state = &engine->state.gpu_classes[gpu_class];
    hs_gpu_mode *mode = &engine->state.modes[gpu_class];
    const bool was_on = *mode != HS_GPU_OFF;
    if (!powered || state->trips > 0) {
        *mode = HS_GPU_OFF;
        state->reboot_at = HS_NEVER;
        return was_on;
    }
    if (!was_on) {
        if (engine->state.die_C[gpu_class] <= gpu->recover_C) {
            state->reboot_at = hs_earlier(state->reboot_at, hs_now(engine) + hs_time_from(gpu->reboot_s));
        }
        *mode = hs_now(engine) >= state->reboot_at ? HS_GPU_NORMAL : HS_GPU_OFF;
    }
    return false;
}

static hs_time power_batch(hs_engine *engine, size_t index, const hs_gpu_spec *gpu, bool powered,
                           bool *lost) {
    const hs_batch *batch = &engine->model->batches[index];
    hs_batch_state *state = &engine->state.batches[index];
    hs_time next = HS_NEVER;
    state->off_gpus = 0;
    for (size_t i = batch->first_class; i < batch->first_class + batch->class_count; i++) {
        *lost = power_class(engine, i, gpu, powered) || *lost;
        if (engine->state.modes[i] == HS_GPU_OFF) {
            next = hs_earlier(next, engine->state.gpu_classes[i].reboot_at);
            state->off_gpus += engine->model->gpu_classes.members[i];
        }
    }
    state->slow_path = state->slow_path || state->off_gpus > 0;
    /* Thousands of GPUs that come back within moments of each other do so together. */
    return next == HS_NEVER ? next : hs_next_multiple(next - 1, HS_SECOND / 10);
}

hs_time hs_gpus_control(hs_engine *engine) {
    const hs_model *model = engine->model;
    hs_time next = HS_NEVER;
    for (size_t c = 0; c < model->circuit_count; c++) {
        const hs_circuit *circuit = &model->circuits[c];
        hs_circuit_state *state = &engine->state.circuits[c];
        bool lost = false;
        state->slow_path = state->slow_path || (state->any_actions & HS_CUT_POWER) != 0;
        for (size_t b = circuit->first_batch;
             state->slow_path && b < circuit->first_batch + circuit->batch_count; b++) {
            const hs_rack_class *rack = &model->racks[model->batches[b].rack];
            const bool cut = (engine->state.sets[model->batches[b].set].orders.actions & HS_CUT_POWER) != 0;
            const bool powered = engine->state.powered[rack->unit] && !cut;
            const hs_batch_state *batch = &engine->state.batches[b];
            if ((!powered || batch->ever_tripped || batch->off_gpus > 0) && rack->kind->spec->powered) {
                next = hs_earlier(next, power_batch(engine, b, circuit->kind->gpu, powered, &lost));
            }
        }
        hs_engine_log(engine, lost ? HS_EVENT_BIT(HS_SHUTDOWN) : 0, circuit->unit);
    }
    return next;
}
