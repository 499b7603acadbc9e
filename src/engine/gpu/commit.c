/* GPUs between steps: taking on what the step did to them, losing power and rebooting. */
#include "engine/gpu/kernel.h"
#include "engine/stages.h"

/* GPUs that have run freely for this long have recovered, and their next trouble is news. */
static const hs_time CALM = 60 * HS_SECOND;

static hs_episode join_episodes(hs_episode earlier, hs_episode later) {
    if (earlier.worst == HS_GPU_NORMAL || later.worst == HS_GPU_NORMAL) {
        return earlier.worst == HS_GPU_NORMAL ? later : earlier;
    }
    const hs_episode *worse = later.worst > earlier.worst ? &later : &earlier;
    return (hs_episode){.worst = worse->worst,
                        .cause = worse->cause,
                        .throttled = earlier.throttled || later.throttled,
                        .first = earlier.first,
                        .last = later.last,
                        .held_back_s = earlier.held_back_s + later.held_back_s,
                        .peak_C = hs_max(earlier.peak_C, later.peak_C)};
}

hs_episode hs_gpu_class_history(const hs_gpu_class_state *gpu_class, hs_time since) {
    hs_episode history = {0};
    for (size_t i = HS_EPISODES; i-- > 0;) {
        history =
            gpu_class->episodes[i].last >= since ? join_episodes(history, gpu_class->episodes[i]) : history;
    }
    return history;
}

static bool is_in_spell(const hs_gpu_class_state *gpu_class, hs_time time) {
    const hs_episode *latest = &gpu_class->episodes[HS_LATEST_EPISODE];
    return latest->worst != HS_GPU_NORMAL && (gpu_class->mode != HS_GPU_NORMAL || time - latest->last < CALM);
}

static void extend_spell(hs_gpu_class_state *gpu_class, hs_gpu_mode mode, hs_cause cause, hs_time time) {
    hs_episode *latest = &gpu_class->episodes[HS_LATEST_EPISODE];
    if (!is_in_spell(gpu_class, time)) {
        gpu_class->episodes[HS_EARLIER_EPISODES] = hs_gpu_class_history(gpu_class, 0);
        *latest = (hs_episode){.cause = cause, .first = time};
    }
    latest->worst = mode > latest->worst ? mode : latest->worst;
    latest->throttled = latest->throttled || mode != HS_GPU_OFF;
    latest->last = hs_later(latest->last, time);
}

static hs_breadth breadth_of(const hs_model *model, size_t gpu_class, size_t other) {
    const size_t node = model->gpu_classes.node[gpu_class];
    const size_t other_node = model->gpu_classes.node[other];
    if (node == other_node) {
        return HS_ITS_NODES;
    }
    return model->nodes[node].rack == model->nodes[other_node].rack ? HS_ITS_RACKS : HS_ITS_CIRCUITS;
}

/* Books a GPU class's entry into a mode, and reports it if that is news for its circuit. */
static void note_mode(hs_engine *engine, size_t gpu_class, hs_gpu_mode mode, hs_cause cause, hs_time time) {
    static const hs_event_kind kind[HS_GPU_MODES] = {
        [HS_GPU_THROTTLED] = HS_THROTTLE, [HS_GPU_SLOWED] = HS_SLOWDOWN, [HS_GPU_OFF] = HS_SHUTDOWN};
    const hs_model *model = engine->model;
    hs_site_watch *site = &engine->state.site->watch;
    const size_t circuit = model->racks[model->batches[model->gpu_classes.batch[gpu_class]].rack].circuit;
    hs_circuit_watch *watch = &engine->state.circuits[circuit].watch;
    extend_spell(&engine->state.gpu_classes[gpu_class], mode, cause, time);
    hs_time *first = mode == HS_GPU_OFF ? &site->first_shutdown : &site->first_throttle;
    *first = hs_earlier(*first, time);
    watch->last_held_back = hs_later(watch->last_held_back, time);
    if (mode > watch->reported) {
        watch->reported = mode;
        const bool whole_circuit =
            cause == HS_POWER_LOST || (engine->state.circuits[circuit].actions & HS_CUT_POWER) != 0;
        hs_engine_log(engine, time, HS_EVENT_BIT(kind[mode]),
                      whole_circuit ? (hs_subject){HS_ABOUT_CIRCUIT, circuit, 0}
                                    : (hs_subject){HS_ABOUT_GPUS, gpu_class, 0});
        return;
    }
    /* Of the GPU classes that cross within one step, the report names the first, and any that tie with it. */
    for (hs_log_entry *entry = engine->work.entries + engine->work.site->entry_count;
         entry-- > engine->work.entries;) {
        if (entry->subject.kind != HS_ABOUT_GPUS ||
            model->racks[model->batches[model->gpu_classes.batch[entry->subject.index]].rack].circuit !=
                circuit) {
            break;
        }
        if (entry->event_kind == kind[mode] && time < entry->time) {
            *entry = (hs_log_entry){time, kind[mode], {HS_ABOUT_GPUS, gpu_class, 0}};
        } else if (entry->event_kind == kind[mode] && time == entry->time) {
            const hs_breadth breadth = breadth_of(model, entry->subject.index, gpu_class);
            entry->subject.part = breadth > entry->subject.part ? breadth : entry->subject.part;
        }
    }
}

/* Whichever has added most to the die's temperature. */
static hs_cause cause_of_heat(const hs_engine *engine, size_t gpu_class, size_t circuit) {
    const hs_model *model = engine->model;
    const hs_rack_kind *rack = model->racks[model->batches[model->gpu_classes.batch[gpu_class]].rack].kind;
    const double power_W = engine->work.batches[model->gpu_classes.batch[gpu_class]].demand.wanted_W;
    const double ua_W_K = model->gpu_classes.ua_W_K[gpu_class];
    const double design_K = power_W / hs_plate_conductance_W_K(ua_W_K, rack->plate_capacity_rate_W_K);
    const double fouled_K =
        power_W /
        hs_plate_conductance_W_K(ua_W_K / hs_fault_factor(&engine->state.gpu_classes[gpu_class].fouling),
                                 rack->plate_capacity_rate_W_K);
    const double added_K[] = {
        [HS_HIGH_POWER] = 1,
        [HS_LOW_FLOW] = hs_ratio(power_W, engine->work.conductance_W_K[gpu_class], INFINITY) - fouled_K,
        [HS_WARM_SUPPLY] = engine->work.circuits[circuit].pipes.supply_C -
                           model->circuits[circuit].kind->cdu[0]->spec->supply_C,
        [HS_FOULED_PLATE] = fouled_K - design_K};
    hs_cause cause = HS_HIGH_POWER;
    for (hs_cause other = HS_LOW_FLOW; other <= HS_FOULED_PLATE; other++) {
        cause = added_K[other] > added_K[cause] ? other : cause;
    }
    return cause;
}

static void keep_history(hs_engine *engine, size_t gpu_class, size_t circuit) {
    const hs_gpu_step *step = &engine->work.gpu_classes[gpu_class].step;
    const hs_gpu_spec *gpu = engine->model->circuits[circuit].kind->gpu;
    const hs_site_work *site = engine->work.site;
    hs_gpu_class_state *state = &engine->state.gpu_classes[gpu_class];
    hs_episode *spell = &state->episodes[HS_LATEST_EPISODE];
    const hs_stretch die = {site->began, site->began + hs_time_from(site->step_s), step->start_die_C,
                            step->end.die_C};
    for (hs_gpu_mode mode = HS_GPU_THROTTLED; mode < HS_GPU_MODES; mode++) {
        if (!isnan(step->entered_s[mode])) {
            const hs_time time = site->began + hs_time_from(step->entered_s[mode]);
            note_mode(engine, gpu_class, mode,
                      is_in_spell(state, time) ? spell->cause : cause_of_heat(engine, gpu_class, circuit),
                      time);
            state->reboot_at = HS_NEVER;
        }
    }
    double off_s = isnan(step->entered_s[HS_GPU_OFF]) ? 0 : site->step_s - step->entered_s[HS_GPU_OFF];
    if (state->mode == HS_GPU_OFF) {
        off_s = site->step_s;
        if (state->reboot_at == HS_NEVER && die.before > gpu->recover_C && die.after <= gpu->recover_C) {
            state->reboot_at = hs_stretch_crossing(&die, gpu->recover_C) + hs_time_from(gpu->reboot_s);
        }
    }
    if (step->limited_s + off_s > 0) {
        spell->held_back_s += step->limited_s + off_s;
        const bool released = state->mode != HS_GPU_NORMAL && step->end.mode == HS_GPU_NORMAL;
        spell->last = released ? hs_later(spell->last, die.from + hs_time_from(step->limited_s)) : die.to;
        const double ripple_K =
            engine->work.batches[engine->model->gpu_classes.batch[gpu_class]].demand.ripple_K;
        spell->peak_C =
            hs_max(spell->peak_C, step->peak_die_C + (step->end.mode == HS_GPU_OFF ? 0 : ripple_K));
        engine->state.circuits[circuit].watch.last_held_back =
            hs_later(engine->state.circuits[circuit].watch.last_held_back, spell->last);
    }
}

static void commit_class_by_class(hs_engine *engine, size_t index, size_t circuit, double inlet_error_K) {
    const hs_batch *batch = &engine->model->batches[index];
    hs_batch_state *sums = &engine->state.batches[index];
    sums->limited_gpus = 0;
    sums->off_gpus = 0;
    sums->catch_up_s = 0;
    for (size_t i = batch->first_class; i < batch->first_class + batch->class_count; i++) {
        hs_gpu_class_work *work = &engine->work.gpu_classes[i];
        hs_gpu_class_state *state = &engine->state.gpu_classes[i];
        hs_gpu *end = &work->step.end;
        if (engine->settling) {
            end->mode =
                HS_GPU_NORMAL; /* one that is throttled from the start is found so by the first step */
        } else {
            keep_history(engine, i, circuit);
        }
        end->die_C += work->die_slope * inlet_error_K;
        engine->state.other_plate_C[i] = end->plate_C + work->plate_slope * inlet_error_K;
        engine->state.other_die_C[i] = end->die_C;
        state->behind_s = end->behind_s;
        state->mode = end->mode;
        *(end->mode == HS_GPU_OFF ? &sums->off_gpus : &sums->limited_gpus) +=
            end->mode != HS_GPU_NORMAL ? engine->model->gpu_classes.members[i] : 0;
        sums->catch_up_s = hs_max(sums->catch_up_s, hs_ratio(end->behind_s, work->step.end_clock, 0));
    }
    sums->slow_path = sums->limited_gpus + sums->off_gpus + sums->catch_up_s > 0;
}

void hs_gpus_commit(hs_engine *engine, size_t circuit) {
    const hs_circuit *members = &engine->model->circuits[circuit];
    hs_circuit_work *sums = &engine->work.circuits[circuit];
    const double inlet_error_K = sums->pipes.supply_C - sums->guessed_supply_C;
    bool slow_path = false;
    sums->hottest_plate_C = -INFINITY;
    sums->unexplained_C = members->batch_count > 0 ? -INFINITY : 0;
    for (size_t b = members->first_batch; b < members->first_batch + members->batch_count; b++) {
        const hs_batch *batch = &engine->model->batches[b];
        const hs_batch_work *work = &engine->work.batches[b];
        hs_batch_state *state = &engine->state.batches[b];
        if (!work->fast_path) {
            commit_class_by_class(engine, b, circuit, inlet_error_K);
        } else if (inlet_error_K != 0) {
            const hs_kernel_classes classes = hs_kernel_classes_of(engine, work->slot);
            hs_kernel_correct(&classes, batch->first_class, batch->class_count,
                              members->kind->stack.die_J_K > 0, inlet_error_K);
        }
        state->hottest_plate_C = work->end_plate_C;
        state->shadow_K += work->cached[work->slot].shadow_K_W *
                           (work->power_W / batch->gpus - state->shadow_W_K * state->shadow_K);
        slow_path = slow_path || state->slow_path;
        sums->hottest_plate_C = hs_max(sums->hottest_plate_C, state->hottest_plate_C);
        sums->unexplained_C = hs_max(sums->unexplained_C, state->hottest_plate_C - state->shadow_K);
    }
    engine->state.circuits[circuit].slow_path = slow_path;
}

static hs_time power_class(hs_engine *engine, size_t gpu_class, const hs_gpu_spec *gpu, bool powered) {
    hs_gpu_class_state *state = &engine->state.gpu_classes[gpu_class];
    const hs_time now = hs_now(engine);
    if (!powered || state->trips > 0) {
        if (state->mode != HS_GPU_OFF) {
            note_mode(engine, gpu_class, HS_GPU_OFF,
                      engine->state.site->power.live[HS_FEED_UPS] ? HS_POWER_CUT : HS_POWER_LOST, now);
        }
        state->mode = HS_GPU_OFF;
        state->reboot_at = HS_NEVER;
    } else if (state->mode == HS_GPU_OFF) {
        if (engine->state.die_C[gpu_class] <= gpu->recover_C) {
            state->reboot_at = hs_earlier(state->reboot_at, now + hs_time_from(gpu->reboot_s));
        }
        state->mode = now >= state->reboot_at ? HS_GPU_NORMAL : HS_GPU_OFF;
    }
    return state->mode == HS_GPU_OFF ? state->reboot_at : HS_NEVER;
}

static hs_time power_batch(hs_engine *engine, size_t index, const hs_gpu_spec *gpu, bool powered) {
    const hs_batch *batch = &engine->model->batches[index];
    hs_batch_state *state = &engine->state.batches[index];
    hs_time next = HS_NEVER;
    state->slow_path = true;
    state->off_gpus = 0;
    for (size_t i = batch->first_class; i < batch->first_class + batch->class_count; i++) {
        next = hs_earlier(next, power_class(engine, i, gpu, powered));
        state->off_gpus +=
            engine->state.gpu_classes[i].mode == HS_GPU_OFF ? engine->model->gpu_classes.members[i] : 0;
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
        const bool powered =
            engine->state.site->power.live[HS_FEED_UPS] && (state->actions & HS_CUT_POWER) == 0;
        state->slow_path = state->slow_path || !powered;
        for (size_t b = circuit->first_batch;
             state->slow_path && b < circuit->first_batch + circuit->batch_count; b++) {
            if ((!powered || engine->state.batches[b].slow_path) &&
                model->racks[model->batches[b].rack].kind->spec->powered) {
                next = hs_earlier(next, power_batch(engine, b, circuit->kind->gpu, powered));
            }
        }
        if (state->watch.reported != HS_GPU_NORMAL && hs_now(engine) - state->watch.last_held_back >= CALM) {
            state->watch.reported = HS_GPU_NORMAL;
            hs_engine_log(engine, state->watch.last_held_back, HS_EVENT_BIT(HS_RECOVERED),
                          (hs_subject){HS_ABOUT_CIRCUIT, c, 0});
        }
    }
    return next;
}
