#include "analysis/episodes.h"

#include "base/quad.h"
#include "engine/gpu/gpus.h"

/* GPUs that have run freely for this long have recovered, and their next trouble is news. */
static const double CALM_S = 60;

static hs_episode join(hs_episode earlier, hs_episode later) {
    if (earlier.worst == HS_GPU_NORMAL || later.worst == HS_GPU_NORMAL) {
        return earlier.worst == HS_GPU_NORMAL ? later : earlier;
    }
    const hs_episode *worse = later.worst > earlier.worst ? &later : &earlier;
    return (hs_episode){.worst = worse->worst,
                        .cause = worse->cause,
                        .throttled = earlier.throttled || later.throttled,
                        .first = earlier.first,
                        .last_s = later.last_s,
                        .held_back_s = earlier.held_back_s + later.held_back_s,
                        .peak_C = hs_max(earlier.peak_C, later.peak_C)};
}

hs_episode hs_latest_episode(const hs_monitor *monitor, size_t gpu_class) {
    hs_episode episode = monitor->latest_episodes[gpu_class];
    episode.worst = monitor->episode_worst[gpu_class];
    episode.last_s = monitor->episode_last_s[gpu_class];
    episode.held_back_s = monitor->episode_held_back_s[gpu_class];
    episode.peak_C = monitor->episode_peak_C[gpu_class];
    return episode;
}

hs_episode hs_gpu_class_history(const hs_monitor *monitor, size_t gpu_class, hs_time since) {
    const hs_episode episodes[] = {monitor->earlier_episodes[gpu_class],
                                   hs_latest_episode(monitor, gpu_class)};
    hs_episode history = {0};
    for (size_t i = 0; i < HS_COUNT_OF(episodes); i++) {
        history = hs_time_from(episodes[i].last_s) >= since ? join(history, episodes[i]) : history;
    }
    return history;
}

/* The worst mode of the episode that a class is in at a time in the latest step. */
static hs_gpu_mode class_so_far(const hs_monitor *monitor, size_t gpu_class, hs_time time) {
    const double last_s = monitor->episode_last_s[gpu_class];
    const bool unbroken = hs_time_from(last_s) >= monitor->engine->step.site->began;
    return unbroken || hs_seconds(time) - last_s < CALM_S ? monitor->episode_worst[gpu_class] : HS_GPU_NORMAL;
}

static void extend_episode(hs_monitor *monitor, size_t gpu_class, hs_gpu_mode mode, hs_cause cause,
                           hs_time time) {
    hs_episode *latest = &monitor->latest_episodes[gpu_class];
    if (class_so_far(monitor, gpu_class, time) == HS_GPU_NORMAL) {
        monitor->earlier_episodes[gpu_class] = hs_gpu_class_history(monitor, gpu_class, 0);
        *latest = (hs_episode){.cause = cause, .first = time};
        monitor->episode_held_back_s[gpu_class] = monitor->episode_peak_C[gpu_class] = 0;
    }
    latest->throttled = latest->throttled || mode != HS_GPU_OFF;
    monitor->episode_worst[gpu_class] = mode;
    monitor->episode_last_s[gpu_class] = hs_max(monitor->episode_last_s[gpu_class], hs_seconds(time));
}

static uint64_t cohort_of(const hs_model *model, size_t gpu_class) {
    return model->nodes[model->gpu_classes.node[gpu_class]].cohort;
}

static bool cohort_has_reached(const hs_monitor *monitor, size_t gpu_class, hs_gpu_mode mode, hs_time time) {
    const hs_model *model = monitor->engine->model;
    const hs_rack_class *rack = &model->racks[model->batches[model->gpu_classes.batch[gpu_class]].rack];
    const hs_batch *last = &model->batches[rack->first_batch + rack->batch_count - 1];
    for (size_t i = model->batches[rack->first_batch].first_class; i < last->first_class + last->class_count;
         i++) {
        if (class_so_far(monitor, i, time) >= mode && cohort_of(model, i) == cohort_of(model, gpu_class)) {
            return true;
        }
    }
    return false;
}

static hs_breadth breadth_of(const hs_model *model, size_t gpu_class, size_t other) {
    const size_t node = model->gpu_classes.node[gpu_class];
    const size_t other_node = model->gpu_classes.node[other];
    if (node == other_node) {
        return HS_ITS_NODES;
    }
    return model->nodes[node].rack == model->nodes[other_node].rack ? HS_ITS_RACKS : HS_ITS_CIRCUITS;
}

/* The timeline tells of the first GPUs of each cohort in a rack to reach a mode. Racks of a circuit that do
 * so at the same moment share an entry. */
static void log_mode(hs_monitor *monitor, size_t gpu_class, hs_gpu_mode mode, hs_time time) {
    static const hs_event_kind kinds[HS_GPU_MODES] = {
        [HS_GPU_THROTTLED] = HS_THROTTLE, [HS_GPU_SLOWED] = HS_SLOWDOWN, [HS_GPU_OFF] = HS_SHUTDOWN};
    const hs_model *model = monitor->engine->model;
    const hs_subject subject = {HS_ABOUT_GPUS, gpu_class, HS_ITS_NODES};
    for (size_t i = monitor->log.count; i-- > 0;) {
        hs_log_entry *entry = &monitor->log.entries[i];
        const size_t other = entry->subject.index;
        if (entry->subject.kind != HS_ABOUT_GPUS ||
            hs_gpu_class_circuit(model, other) != hs_gpu_class_circuit(model, gpu_class)) {
            break;
        }
        if (entry->event_kind != kinds[mode] || cohort_of(model, other) != cohort_of(model, gpu_class)) {
            continue;
        }
        const hs_breadth breadth = breadth_of(model, other, gpu_class);
        if (time == entry->time) {
            entry->subject.part = breadth > entry->subject.part ? breadth : entry->subject.part;
            return;
        }
        if (time < entry->time && breadth != HS_ITS_CIRCUITS && entry->subject.part != HS_ITS_CIRCUITS) {
            *entry = (hs_log_entry){time, kinds[mode], subject};
            return;
        }
    }
    if (!cohort_has_reached(monitor, gpu_class, mode, time)) {
        hs_step_log_add(&monitor->log, time, HS_EVENT_BIT(kinds[mode]), subject);
    }
}

/* Books a class's entry into a mode that is worse than any of its episode. */
static void note_mode(hs_monitor *monitor, size_t gpu_class, hs_gpu_mode mode, hs_cause cause, hs_time time) {
    hs_circuit_monitor *seen = &monitor->circuits[hs_gpu_class_circuit(monitor->engine->model, gpu_class)];
    hs_time *first = mode == HS_GPU_OFF ? &monitor->site->first_shutdown : &monitor->site->first_throttle;
    *first = hs_earlier(*first, time);
    seen->held_back = true;
    seen->last_held_back = hs_later(seen->last_held_back, time);
    extend_episode(monitor, gpu_class, mode, cause, time);
}

hs_cause hs_cause_of_heat(const hs_engine *engine, size_t gpu_class) {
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

static void note_news(hs_monitor *monitor, size_t gpu_class) {
    const hs_engine *engine = monitor->engine;
    const hs_escalation *later = &engine->step.escalations[gpu_class];
    const double entered_s[HS_GPU_MODES] = {0, engine->step.held_from_s[gpu_class], later->slowed_s,
                                            later->off_s};
    for (hs_gpu_mode mode = engine->step.other_modes[gpu_class] + 1;
         mode <= hs_gpu_class_worst_mode(engine, gpu_class); mode++) {
        const hs_time time = engine->step.site->began + hs_time_from(fmax(entered_s[mode], 0));
        const hs_gpu_mode so_far = class_so_far(monitor, gpu_class, time);
        monitor->latest_episodes[gpu_class].throttled |= so_far != HS_GPU_NORMAL && mode != HS_GPU_OFF;
        monitor->site->first_throttle =
            hs_earlier(monitor->site->first_throttle, mode != HS_GPU_OFF ? time : HS_NEVER);
        if (mode > so_far) {
            log_mode(monitor, gpu_class, mode, time);
            note_mode(monitor, gpu_class, mode,
                      so_far == HS_GPU_NORMAL ? hs_cause_of_heat(engine, gpu_class) : HS_NO_CAUSE, time);
        }
    }
}

/* Returns when each was last held back. Throttling that follows a loss of power is news within its episode.
 */
HS_INLINED hs_quad follow_classes(hs_monitor *monitor, double began_s, size_t i, size_t count) {
    const hs_step *step = &monitor->engine->step;
    const hs_quad held_s = hs_quad_load(step->held_back_s + i, count);
    const hs_quad from_s = began_s + hs_quad_load(step->held_from_s + i, count);
    const hs_quad worst = hs_quad_load_enums(step->worst_modes + i, count);
    const hs_quad so_far = hs_quad_load_enums(monitor->episode_worst + i, count);
    const hs_quad_mask news =
        (held_s > 0) & ((worst > so_far) | ((so_far == HS_GPU_OFF) & (worst < so_far)) |
                        (from_s - hs_quad_load(monitor->episode_last_s + i, count) > CALM_S - 1));
    for (size_t j = hs_quad_any(news) ? 0 : count; j < count; j++) {
        note_news(monitor, i + j);
    }
    const hs_quad last_s = hs_quad_max(hs_quad_load(monitor->episode_last_s + i, count),
                                       hs_quad_where(held_s > 0, from_s + held_s));
    hs_quad_store(monitor->episode_last_s + i, count, last_s);
    hs_quad_store(monitor->episode_held_back_s + i, count,
                  hs_quad_load(monitor->episode_held_back_s + i, count) + held_s);
    hs_quad_store(monitor->episode_peak_C + i, count,
                  hs_quad_max(hs_quad_load(monitor->episode_peak_C + i, count),
                              hs_quad_where(held_s > 0, hs_quad_load(step->peak_die_C + i, count))));
    return last_s;
}

HS_QUAD_VECTORISED static void follow_batch(hs_monitor *monitor, size_t batch, size_t circuit) {
    const hs_model *model = monitor->engine->model;
    const double began_s = hs_seconds(monitor->engine->step.site->began);
    size_t i = model->batches[batch].first_class;
    const size_t end = i + model->batches[batch].class_count;
    hs_quad last_s = {0};
    for (; i + HS_QUAD <= end; i += HS_QUAD) {
        last_s = hs_quad_max(last_s, follow_classes(monitor, began_s, i, HS_QUAD));
    }
    for (; i < end; i++) {
        last_s = hs_quad_max(last_s, follow_classes(monitor, began_s, i, 1));
    }
    monitor->circuits[circuit].last_held_back =
        hs_later(monitor->circuits[circuit].last_held_back, hs_time_from(hs_quad_largest(last_s)));
}

void hs_episodes_lose_power(hs_monitor *monitor, size_t circuit) {
    const hs_engine *engine = monitor->engine;
    const hs_model *model = engine->model;
    const hs_circuit *members = &model->circuits[circuit];
    const hs_time time = engine->step.site->began;
    bool whole = true;
    for (size_t r = members->first_rack; r < members->first_rack + members->rack_count; r++) {
        whole = whole && (!engine->state.powered[model->racks[r].unit] ||
                          (engine->state.circuits[circuit].actions & HS_CUT_POWER) != 0);
    }
    hs_monitor_log(monitor, time, whole ? HS_EVENT_BIT(HS_SHUTDOWN) : 0, members->unit);
    for (size_t b = members->first_batch; b < members->first_batch + members->batch_count; b++) {
        const hs_batch *batch = &model->batches[b];
        const hs_cause cause =
            engine->state.powered[model->racks[batch->rack].unit] ? HS_POWER_CUT : HS_POWER_LOST;
        for (size_t i = batch->first_class;
             !engine->step.batches[b].fast_path && i < batch->first_class + batch->class_count; i++) {
            if (engine->step.other_modes[i] == HS_GPU_OFF && class_so_far(monitor, i, time) != HS_GPU_OFF) {
                if (!whole) {
                    log_mode(monitor, i, HS_GPU_OFF, time);
                }
                note_mode(monitor, i, HS_GPU_OFF, cause, time);
            }
        }
    }
}

void hs_episodes_step(hs_monitor *monitor) {
    const hs_engine *engine = monitor->engine;
    for (size_t c = 0; c < engine->model->circuit_count; c++) {
        const hs_circuit *circuit = &engine->model->circuits[c];
        hs_circuit_monitor *seen = &monitor->circuits[c];
        if (seen->held_back && hs_seconds(engine->step.site->began - seen->last_held_back) >= CALM_S) {
            seen->held_back = false;
            hs_monitor_log(monitor, seen->last_held_back, HS_EVENT_BIT(HS_RECOVERED), circuit->unit);
        }
        for (size_t b = circuit->first_batch;
             !engine->step.circuits[c].fast_path && b < circuit->first_batch + circuit->batch_count; b++) {
            if (!engine->step.batches[b].fast_path && engine->step.batches[b].held.held_back_s > 0) {
                follow_batch(monitor, b, c);
            }
        }
    }
}
