#include "analysis/episodes.h"

/* GPUs that have run freely for this long have recovered, and their next trouble is news. */
static const hs_time CALM = 60 * HS_SECOND;

static hs_episode join(hs_episode earlier, hs_episode later) {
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

hs_episode hs_gpu_class_history(const hs_gpu_class_monitor *gpus, hs_time since) {
    hs_episode history = {0};
    for (size_t i = HS_EPISODES; i-- > 0;) {
        history = gpus->episodes[i].last >= since ? join(history, gpus->episodes[i]) : history;
    }
    return history;
}

static bool is_in_episode(const hs_gpu_class_monitor *gpus, hs_time time) {
    const hs_episode *latest = &gpus->episodes[HS_LATEST_EPISODE];
    return latest->worst != HS_GPU_NORMAL && (gpus->mode != HS_GPU_NORMAL || time - latest->last < CALM);
}

static void extend_episode(hs_gpu_class_monitor *gpus, hs_gpu_mode mode, hs_cause cause, hs_time time) {
    hs_episode *latest = &gpus->episodes[HS_LATEST_EPISODE];
    if (!is_in_episode(gpus, time)) {
        gpus->episodes[HS_EARLIER_EPISODES] = hs_gpu_class_history(gpus, 0);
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

/* Books a class's entry into a mode, and logs it if that is news for its circuit. */
static void note_mode(hs_monitor *monitor, size_t gpu_class, hs_gpu_mode mode, hs_cause cause, hs_time time) {
    static const hs_event_kind kinds[HS_GPU_MODES] = {
        [HS_GPU_THROTTLED] = HS_THROTTLE, [HS_GPU_SLOWED] = HS_SLOWDOWN, [HS_GPU_OFF] = HS_SHUTDOWN};
    const hs_model *model = monitor->engine->model;
    const size_t circuit = hs_gpu_class_circuit(model, gpu_class);
    hs_circuit_monitor *seen = &monitor->circuits[circuit];
    extend_episode(&monitor->gpu_classes[gpu_class], mode, cause, time);
    hs_time *first = mode == HS_GPU_OFF ? &monitor->site->first_shutdown : &monitor->site->first_throttle;
    *first = hs_earlier(*first, time);
    seen->last_held_back = hs_later(seen->last_held_back, time);
    if (mode > seen->reported) {
        seen->reported = mode;
        const bool whole_circuit =
            cause == HS_POWER_LOST || (monitor->engine->state.circuits[circuit].actions & HS_CUT_POWER) != 0;
        hs_step_log_add(&monitor->log, time, HS_EVENT_BIT(kinds[mode]),
                        whole_circuit ? (hs_subject){HS_ABOUT_UNIT, model->circuits[circuit].unit, 0}
                                      : (hs_subject){HS_ABOUT_GPUS, gpu_class, 0});
        return;
    }
    /* Of the classes that cross within one step, the entry names the first, and any that tie with it. */
    for (size_t i = monitor->log.count; i-- > 0;) {
        hs_log_entry *entry = &monitor->log.entries[i];
        if (entry->subject.kind != HS_ABOUT_GPUS ||
            hs_gpu_class_circuit(model, entry->subject.index) != circuit) {
            break;
        }
        if (entry->event_kind == kinds[mode] && time < entry->time) {
            *entry = (hs_log_entry){time, kinds[mode], {HS_ABOUT_GPUS, gpu_class, 0}};
        } else if (entry->event_kind == kinds[mode] && time == entry->time) {
            const hs_breadth breadth = breadth_of(model, entry->subject.index, gpu_class);
            entry->subject.part = breadth > entry->subject.part ? breadth : entry->subject.part;
        }
    }
}

/* Whichever has added most to the die's temperature. */
static hs_cause cause_of_heat(const hs_engine *engine, size_t gpu_class) {
    const hs_model *model = engine->model;
    const size_t batch = model->gpu_classes.batch[gpu_class];
    const hs_rack_class *rack = &model->racks[model->batches[batch].rack];
    const double power_W = engine->step.batches[batch].demand.wanted_W;
    const double ua_W_K = model->gpu_classes.ua_W_K[gpu_class];
    const double design_K = power_W / hs_plate_conductance_W_K(ua_W_K, rack->kind->plate_capacity_rate_W_K);
    const double fouled_K =
        power_W /
        hs_plate_conductance_W_K(ua_W_K / hs_factor_value(&engine->state.gpu_classes[gpu_class].fouling),
                                 rack->kind->plate_capacity_rate_W_K);
    const double added_K[] = {
        [HS_HIGH_POWER] = 1,
        [HS_LOW_FLOW] = hs_ratio(power_W, engine->work.conductance_W_K[gpu_class], INFINITY) - fouled_K,
        [HS_WARM_SUPPLY] = engine->step.circuits[rack->circuit].pipes.supply_C -
                           model->circuits[rack->circuit].kind->cdu[0]->spec->supply_C,
        [HS_FOULED_PLATE] = fouled_K - design_K};
    hs_cause cause = HS_HIGH_POWER;
    for (hs_cause other = HS_LOW_FLOW; other <= HS_FOULED_PLATE; other++) {
        cause = added_K[other] > added_K[cause] ? other : cause;
    }
    return cause;
}

static void follow_heat(hs_monitor *monitor, size_t gpu_class, size_t circuit) {
    const hs_engine *engine = monitor->engine;
    const hs_gpu_step *step = &engine->step.gpu_classes[gpu_class].gpu;
    const hs_site_step *site = engine->step.site;
    hs_gpu_class_monitor *gpus = &monitor->gpu_classes[gpu_class];
    hs_episode *episode = &gpus->episodes[HS_LATEST_EPISODE];
    gpus->mode = engine->step.gpu_classes[gpu_class].start_mode;
    for (hs_gpu_mode mode = HS_GPU_THROTTLED; mode < HS_GPU_MODES; mode++) {
        if (!isnan(step->entered_s[mode])) {
            const hs_time time = site->began + hs_time_from(step->entered_s[mode]);
            note_mode(monitor, gpu_class, mode,
                      is_in_episode(gpus, time) ? episode->cause : cause_of_heat(engine, gpu_class), time);
        }
    }
    const double newly_off_s =
        isnan(step->entered_s[HS_GPU_OFF]) ? 0 : site->step_s - step->entered_s[HS_GPU_OFF];
    const double held_back_s = step->limited_s + (gpus->mode == HS_GPU_OFF ? site->step_s : newly_off_s);
    if (held_back_s > 0) {
        const bool released = gpus->mode != HS_GPU_NORMAL && step->end.mode == HS_GPU_NORMAL;
        const double ripple_K =
            engine->step.batches[engine->model->gpu_classes.batch[gpu_class]].demand.ripple_K;
        episode->held_back_s += held_back_s;
        episode->last =
            released ? hs_later(episode->last, site->began + hs_time_from(step->limited_s)) : hs_now(engine);
        episode->peak_C =
            hs_max(episode->peak_C, step->peak_die_C + (step->end.mode == HS_GPU_OFF ? 0 : ripple_K));
        monitor->circuits[circuit].last_held_back =
            hs_later(monitor->circuits[circuit].last_held_back, episode->last);
    }
    gpus->mode = step->end.mode;
}

static void follow_power(hs_monitor *monitor, size_t gpu_class, size_t circuit) {
    (void)circuit;
    const hs_engine *engine = monitor->engine;
    const hs_model *model = engine->model;
    if (engine->step.gpu_classes[gpu_class].start_mode == HS_GPU_OFF &&
        monitor->gpu_classes[gpu_class].mode != HS_GPU_OFF) {
        const size_t rack = model->racks[model->batches[model->gpu_classes.batch[gpu_class]].rack].unit;
        note_mode(monitor, gpu_class, HS_GPU_OFF, engine->state.powered[rack] ? HS_POWER_CUT : HS_POWER_LOST,
                  engine->step.site->began);
    }
}

static void each_slow_class(hs_monitor *monitor, size_t circuit,
                            void (*follow)(hs_monitor *, size_t, size_t)) {
    const hs_model *model = monitor->engine->model;
    const hs_circuit *members = &model->circuits[circuit];
    for (size_t b = members->first_batch; b < members->first_batch + members->batch_count; b++) {
        for (size_t i = 0; !monitor->engine->step.batches[b].fast_path && i < model->batches[b].class_count;
             i++) {
            follow(monitor, model->batches[b].first_class + i, circuit);
        }
    }
}

void hs_episodes_lose_power(hs_monitor *monitor, size_t circuit) {
    each_slow_class(monitor, circuit, follow_power);
}

void hs_episodes_step(hs_monitor *monitor) {
    const hs_engine *engine = monitor->engine;
    for (size_t c = 0; c < engine->model->circuit_count; c++) {
        hs_circuit_monitor *seen = &monitor->circuits[c];
        if (seen->reported != HS_GPU_NORMAL && engine->step.site->began - seen->last_held_back >= CALM) {
            seen->reported = HS_GPU_NORMAL;
            hs_monitor_log(monitor, seen->last_held_back, HS_EVENT_BIT(HS_RECOVERED),
                           engine->model->circuits[c].unit);
        }
        if (!engine->step.circuits[c].fast_path) {
            each_slow_class(monitor, c, follow_heat);
        }
    }
}
