/* GPUs between steps: taking on what the step did to them, losing power and rebooting. */
#include "base/stretch.h"
#include "engine/gpu/gpus.h"
#include "engine/gpu/kernel.h"

/* A GPU that has shut down starts to reboot at the moment when it has cooled enough. */
static hs_time reboot_time(const hs_engine *engine, size_t gpu_class, const hs_gpu_spec *gpu) {
    const hs_gpu_class_state *state = &engine->state.gpu_classes[gpu_class];
    const hs_gpu_step *step = &engine->step.gpu_classes[gpu_class].gpu;
    const hs_site_step *site = engine->step.site;
    if (state->mode != HS_GPU_OFF) {
        return HS_NEVER;
    }
    const hs_stretch die = {site->began, site->began + hs_time_from(site->step_s), step->start_die_C,
                            step->end.die_C};
    return state->reboot_at == HS_NEVER && die.before > gpu->recover_C && die.after <= gpu->recover_C
               ? hs_stretch_crossing(&die, gpu->recover_C) + hs_time_from(gpu->reboot_s)
               : state->reboot_at;
}

static void commit_class_by_class(hs_engine *engine, size_t index, const hs_gpu_spec *gpu,
                                  double inlet_error_K) {
    const hs_batch *batch = &engine->model->batches[index];
    hs_batch_state *sums = &engine->state.batches[index];
    sums->limited_gpus = 0;
    sums->off_gpus = 0;
    sums->catch_up_s = 0;
    for (size_t i = batch->first_class; i < batch->first_class + batch->class_count; i++) {
        hs_gpu_class_step *step = &engine->step.gpu_classes[i];
        hs_gpu_class_state *state = &engine->state.gpu_classes[i];
        hs_gpu *end = &step->gpu.end;
        /* One that is throttled from the start is found so by the first step. */
        end->mode = engine->settling ? HS_GPU_NORMAL : end->mode;
        state->reboot_at = reboot_time(engine, i, gpu);
        end->die_C += step->die_slope * inlet_error_K;
        engine->state.other_plate_C[i] = end->plate_C + step->plate_slope * inlet_error_K;
        engine->state.other_die_C[i] = end->die_C;
        state->behind_s = end->behind_s;
        state->mode = end->mode;
        *(end->mode == HS_GPU_OFF ? &sums->off_gpus : &sums->limited_gpus) +=
            end->mode != HS_GPU_NORMAL ? engine->model->gpu_classes.members[i] : 0;
        sums->catch_up_s = hs_max(sums->catch_up_s, hs_ratio(end->behind_s, step->gpu.end_clock, 0));
    }
    sums->slow_path = sums->limited_gpus + sums->off_gpus + sums->catch_up_s > 0;
}

void hs_gpus_commit(hs_engine *engine, size_t circuit) {
    const hs_circuit *members = &engine->model->circuits[circuit];
    hs_circuit_step *sums = &engine->step.circuits[circuit];
    const double inlet_error_K = sums->pipes.supply_C - sums->guessed_supply_C;
    bool slow_path = false;
    sums->hottest_plate_C = -INFINITY;
    for (size_t b = members->first_batch; b < members->first_batch + members->batch_count; b++) {
        const hs_batch *batch = &engine->model->batches[b];
        hs_batch_state *state = &engine->state.batches[b];
        if (!engine->step.batches[b].fast_path) {
            commit_class_by_class(engine, b, members->kind->gpu, inlet_error_K);
        } else if (inlet_error_K != 0) {
            const hs_kernel_classes classes = hs_kernel_classes_of(engine, engine->work.batches[b].slot);
            hs_kernel_correct(&classes, batch->first_class, batch->class_count,
                              members->kind->stack.die_J_K > 0, inlet_error_K);
        }
        state->hottest_plate_C = engine->step.batches[b].end_plate_C;
        slow_path = slow_path || state->slow_path;
        sums->hottest_plate_C = hs_max(sums->hottest_plate_C, state->hottest_plate_C);
    }
    engine->state.circuits[circuit].slow_path = slow_path;
}

/* Returns whether it has just lost its power. */
static bool power_class(hs_engine *engine, size_t gpu_class, const hs_gpu_spec *gpu, bool powered) {
    hs_gpu_class_state *state = &engine->state.gpu_classes[gpu_class];
    const bool was_on = state->mode != HS_GPU_OFF;
    if (!powered || state->trips > 0) {
        state->mode = HS_GPU_OFF;
        state->reboot_at = HS_NEVER;
        return was_on;
    }
    if (!was_on) {
        if (engine->state.die_C[gpu_class] <= gpu->recover_C) {
            state->reboot_at = hs_earlier(state->reboot_at, hs_now(engine) + hs_time_from(gpu->reboot_s));
        }
        state->mode = hs_now(engine) >= state->reboot_at ? HS_GPU_NORMAL : HS_GPU_OFF;
    }
    return false;
}

static hs_time power_batch(hs_engine *engine, size_t index, const hs_gpu_spec *gpu, bool powered,
                           bool *lost) {
    const hs_batch *batch = &engine->model->batches[index];
    hs_batch_state *state = &engine->state.batches[index];
    hs_time next = HS_NEVER;
    state->slow_path = true;
    state->off_gpus = 0;
    for (size_t i = batch->first_class; i < batch->first_class + batch->class_count; i++) {
        *lost = power_class(engine, i, gpu, powered) || *lost;
        if (engine->state.gpu_classes[i].mode == HS_GPU_OFF) {
            next = hs_earlier(next, engine->state.gpu_classes[i].reboot_at);
            state->off_gpus += engine->model->gpu_classes.members[i];
        }
    }
    /* Thousands of GPUs that come back within moments of each other do so together. */
    return next == HS_NEVER ? next : hs_next_multiple(next - 1, HS_SECOND / 10);
}

hs_time hs_gpus_control(hs_engine *engine) {
    const hs_model *model = engine->model;
    hs_time next = HS_NEVER;
    for (size_t c = 0; c < model->circuit_count; c++) {
        const hs_circuit *circuit = &model->circuits[c];
        hs_circuit_state *state = &engine->state.circuits[c];
        const bool cut = (state->actions & HS_CUT_POWER) != 0;
        bool lost = false;
        state->slow_path = state->slow_path || cut;
        for (size_t b = circuit->first_batch;
             state->slow_path && b < circuit->first_batch + circuit->batch_count; b++) {
            const hs_rack_class *rack = &model->racks[model->batches[b].rack];
            const bool powered = engine->state.powered[rack->unit] && !cut;
            if ((!powered || engine->state.batches[b].slow_path) && rack->kind->spec->powered) {
                next = hs_earlier(next, power_batch(engine, b, circuit->kind->gpu, powered, &lost));
            }
        }
        hs_engine_log(engine, lost ? HS_EVENT_BIT(HS_SHUTDOWN) : 0, circuit->unit);
    }
    return next;
}
