/* The summary's accounts of single GPUs: who was held back, what each fault reached, and who stands out. */
#include <assert.h>
#include <stdlib.h>

#include "analysis/episodes.h"
#include "analysis/exposure.h"
#include "analysis/gpu_sets.h"
#include "analysis/summarise.h"
#include "base/numeric.h"
#include "engine/gpu/gpus.h"
#include "engine/pod/circuit.h"
#include "model/cluster/labels.h"

enum { MOST_EPISODES = 24, MOST_FAULTS = 100, MOST_OUTLIERS = 10 };

/* GPUs first held back within this of one another belong to one episode, or within as much longer as it takes
   for the episodes to fit. There is always room for one of each cause and mode. */
static const hs_time TOGETHER = 60 * HS_SECOND;
static_assert(MOST_EPISODES >= (HS_CAUSES - 1) * (HS_GPU_MODES - 1), "widening episodes must come to an end");
static const double OUTLIER_K = 3;

/* A GPU class with the key that it is sorted by. */
typedef struct {
    size_t group;
    double order;
    size_t gpu_class;
    bool earlier; /* which of its episodes */
} ranked;

typedef struct {
    const hs_engine *engine;
    const hs_monitor *monitor;
    hs_summary *summary;
    ranked *ranks;      /* room for every episode */
    size_t *classes;    /* and for every GPU class */
    size_t *episode_of; /* one more than the latest that each GPU class was counted in */
} survey;

static int by_rank(const void *left, const void *right) {
    const ranked *a = left;
    const ranked *b = right;
    if (a->group != b->group) {
        return a->group < b->group ? -1 : 1;
    }
    return a->order != b->order ? (a->order > b->order) - (a->order < b->order)
                                : (a->gpu_class > b->gpu_class) - (a->gpu_class < b->gpu_class);
}

static int by_first_time(const void *left, const void *right) {
    const double a = ((const hs_throttle_episode *)left)->first_s;
    const double b = ((const hs_throttle_episode *)right)->first_s;
    return (a > b) - (a < b);
}

static hs_episode episode_of(const survey *from, const ranked *rank) {
    return rank->earlier ? from->monitor->earlier_episodes[rank->gpu_class]
                         : hs_latest_episode(from->monitor, rank->gpu_class);
}

static bool add_episode(const survey *from, const ranked *ranks, size_t count) {
    const hs_episode first = episode_of(from, ranks);
    hs_throttle_episode *episode = &from->summary->episodes[from->summary->episode_count++];
    *episode = (hs_throttle_episode){.worst = first.worst,
                                     .cause = hs_signal_meanings(HS_SIGNAL_gpu_cause)[first.cause],
                                     .first_s = hs_seconds(first.first)};
    size_t classes = 0;
    for (const ranked *rank = ranks; rank < ranks + count; rank++) {
        hs_episode own = episode_of(from, rank);
        if (from->episode_of[rank->gpu_class] == from->summary->episode_count) {
            own = hs_gpu_class_history(from->monitor, rank->gpu_class, 0); /* it is here with both episodes */
        } else {
            from->episode_of[rank->gpu_class] = from->summary->episode_count;
            from->classes[classes++] = rank->gpu_class;
            episode->gpus += hs_gpu_class_gpus(from->engine->model, rank->gpu_class);
        }
        episode->last_s = hs_max(episode->last_s, hs_seconds(hs_time_from(own.last_s)));
        episode->limited_s = hs_max(episode->limited_s, own.held_back_s);
        episode->peak_C = hs_max(episode->peak_C, own.peak_C);
    }
    episode->target = hs_gpu_set_label(from->engine->model, from->classes, classes, &from->summary->arena);
    return episode->target != NULL && hs_gpu_set_hosts(from->engine->model, from->classes, classes,
                                                       &from->summary->arena, &episode->hosts);
}

static size_t episode_end(const ranked *ranks, size_t first, size_t count, double together) {
    size_t end = first + 1;
    while (end < count && ranks[end].group == ranks[first].group &&
           ranks[end].order - ranks[end - 1].order <= together) {
        end++;
    }
    return end;
}

static size_t count_episodes(const ranked *ranks, size_t count, double together) {
    size_t episodes = 0;
    for (size_t first = 0; first < count; first = episode_end(ranks, first, count, together)) {
        episodes++;
    }
    return episodes;
}

static bool find_episodes(const survey *from) {
    size_t count = 0;
    for (size_t i = 0; i < 2 * from->engine->model->gpu_classes.count; i++) {
        const hs_episode episode = episode_of(from, &(ranked){.gpu_class = i / 2, .earlier = i % 2});
        if (episode.worst != HS_GPU_NORMAL) {
            from->ranks[count++] = (ranked){(size_t)episode.cause * HS_GPU_MODES + episode.worst,
                                            (double)episode.first, i / 2, i % 2};
        }
    }
    qsort(from->ranks, count, sizeof *from->ranks, by_rank);
    double together = (double)TOGETHER;
    while (count_episodes(from->ranks, count, together) > MOST_EPISODES) {
        together *= 2;
    }
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = episode_end(from->ranks, first, count, together);
        if (!add_episode(from, from->ranks + first, end - first)) {
            return false;
        }
    }
    qsort(from->summary->episodes, from->summary->episode_count, sizeof *from->summary->episodes,
          by_first_time);
    return true;
}

static bool name_fault(const survey *from, const hs_event *event, hs_fault_reach *fault) {
    const hs_model *model = from->engine->model;
    size_t count = 0;
    for (size_t i = 0; model->names.alias_count > 0 && i < model->gpu_classes.count; i++) {
        from->classes[count] = i;
        count += hs_gpu_class_is_downstream(model, &event->target, i);
    }
    bool whole = hs_gpu_set_hosts(model, from->classes, count, &from->summary->arena, &fault->hosts_exposed);
    hs_text name = {0};
    hs_label_event(model, event, &name);
    fault->name = hs_label_keep(&name, &from->summary->arena, &whole);
    return whole;
}

static bool add_fault(const survey *from, const hs_event *event) {
    const hs_model *model = from->engine->model;
    hs_fault_reach *fault = &from->summary->faults[from->summary->fault_count++];
    *fault = (hs_fault_reach){.time_s = event->spec->at_s, .kind = hs_verb_names[event->spec->verb]};
    size_t count = 0;
    size_t exposed_rack = HS_NONE;
    size_t reached_rack = HS_NONE;
    for (size_t i = 0; i < model->gpu_classes.count; i++) {
        if (!hs_gpu_class_is_downstream(model, &event->target, i)) {
            continue;
        }
        const hs_episode since = hs_gpu_class_history(from->monitor, i, hs_time_from(fault->time_s) + 1);
        const size_t rack = model->batches[model->gpu_classes.batch[i]].rack;
        const double gpus = hs_gpu_class_gpus(model, i);
        const double racks = gpus / model->gpu_classes.members[i];
        fault->gpus_exposed += gpus;
        fault->racks_exposed += rack != exposed_rack ? racks : 0;
        exposed_rack = rack;
        if (since.worst != HS_GPU_NORMAL) {
            from->classes[count++] = i;
            fault->gpus_throttled += since.throttled * gpus;
            fault->gpus_shut_down += (since.worst == HS_GPU_OFF) * gpus;
            fault->racks_reached += rack != reached_rack ? racks : 0;
            reached_rack = rack;
        }
    }
    fault->target = hs_arena_text(&from->summary->arena, event->spec->target);
    fault->reached = count > 0 ? hs_gpu_set_label(model, from->classes, count, &from->summary->arena) : "";
    return fault->target != NULL && fault->reached != NULL &&
           hs_gpu_set_hosts(model, from->classes, count, &from->summary->arena, &fault->hosts_reached) &&
           name_fault(from, event, fault);
}

static bool find_faults(const survey *from) {
    const hs_model *model = from->engine->model;
    for (const hs_event *event = model->events;
         event < model->events + model->event_count && from->summary->fault_count < MOST_FAULTS; event++) {
        if (hs_event_is_fault(event) && hs_time_from(event->spec->at_s) < hs_now(from->engine) &&
            !add_fault(from, event)) {
            return false;
        }
    }
    return true;
}

static double cooling_W_K(const hs_engine *engine, size_t gpu_class) {
    const hs_model *model = engine->model;
    const size_t node = model->gpu_classes.node[gpu_class];
    const size_t rack = model->nodes[node].rack;
    return hs_plate_conductance_W_K(
        model->gpu_classes.ua_W_K[gpu_class] / hs_factor_value(&engine->state.gpu_classes[gpu_class].fouling),
        model->racks[rack].kind->plate_capacity_rate_W_K * hs_node_flow_share(engine, rack, node));
}

/* The jobs of a log are out of step, so a plate may stand out only because it lags behind its power. */
static bool only_lags(const hs_engine *engine, size_t gpu_class, const hs_rack_class *rack) {
    const hs_model *model = engine->model;
    if (!model->circuits[rack->circuit].replays) {
        return false;
    }
    const hs_batch *last = &model->batches[rack->first_batch + rack->batch_count - 1];
    double best_W_K = 0;
    for (size_t i = model->batches[rack->first_batch].first_class; i < last->first_class + last->class_count;
         i++) {
        best_W_K = hs_max(best_W_K, cooling_W_K(engine, i));
    }
    return hs_gpu_class_power_W(engine, gpu_class) * (1 / cooling_W_K(engine, gpu_class) - 1 / best_W_K) <
           OUTLIER_K;
}

static size_t rank_outliers(const survey *from) {
    const hs_model *model = from->engine->model;
    size_t count = 0;
    size_t rack = HS_NONE;
    double median_K_W = NAN;
    for (size_t i = 0; i < model->gpu_classes.count; i++) {
        if (rack != model->batches[model->gpu_classes.batch[i]].rack) {
            rack = model->batches[model->gpu_classes.batch[i]].rack;
            median_K_W = hs_rack_median_K_W(from->engine, rack, 1);
        }
        const double excess_K = hs_gpu_class_excess_K(from->engine, i, 1, median_K_W);
        if (excess_K > OUTLIER_K && !only_lags(from->engine, i, &model->racks[rack])) {
            from->ranks[count++] = (ranked){0, -excess_K, i, false};
        }
    }
    qsort(from->ranks, count, sizeof *from->ranks, by_rank);
    return count;
}

static bool find_outliers(const survey *from) {
    const size_t count = rank_outliers(from);
    for (size_t first = 0, end = 0; first < count && from->summary->outlier_count < MOST_OUTLIERS;
         first = end) {
        hs_gpu_outlier *outlier = &from->summary->outliers[from->summary->outlier_count++];
        outlier->excess_K = -from->ranks[first].order;
        for (; end < count && from->ranks[end].order - from->ranks[first].order < 1e-6; end++) {
            from->classes[end - first] = from->ranks[end].gpu_class;
            outlier->gpus += hs_gpu_class_gpus(from->engine->model, from->ranks[end].gpu_class);
        }
        outlier->target =
            hs_gpu_set_label(from->engine->model, from->classes, end - first, &from->summary->arena);
        if (outlier->target == NULL || !hs_gpu_set_hosts(from->engine->model, from->classes, end - first,
                                                         &from->summary->arena, &outlier->hosts)) {
            return false;
        }
    }
    return true;
}

hs_status hs_summarise_gpus(const hs_monitor *monitor, hs_summary *summary, hs_error *error) {
    const size_t classes = monitor->engine->model->gpu_classes.count;
    if (classes == 0) {
        return HS_OK;
    }
    hs_arena scratch = {0};
    const survey from = {monitor->engine,
                         monitor,
                         summary,
                         HS_NEW(&scratch, ranked, 2 * classes),
                         HS_NEW(&scratch, size_t, classes),
                         HS_NEW(&scratch, size_t, classes)};
    summary->episodes = HS_NEW(&summary->arena, hs_throttle_episode, MOST_EPISODES);
    summary->faults = HS_NEW(&summary->arena, hs_fault_reach, MOST_FAULTS);
    summary->outliers = HS_NEW(&summary->arena, hs_gpu_outlier, MOST_OUTLIERS);
    const bool whole = from.ranks != NULL && from.classes != NULL && from.episode_of != NULL &&
                       summary->episodes != NULL && summary->faults != NULL && summary->outliers != NULL &&
                       find_episodes(&from) && find_faults(&from) && find_outliers(&from);
    hs_arena_free(&scratch);
    return whole ? HS_OK : HS_OUT_OF_MEMORY(error);
}
