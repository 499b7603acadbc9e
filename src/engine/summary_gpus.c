/* The summary's accounts of single GPUs: who was held back, what each fault reached, and who stands out. */
#include <assert.h>
#include <stdlib.h>

#include "base/numeric.h"
#include "engine/faults.h"
#include "engine/lane_sets.h"
#include "engine/stages.h"
#include "engine/summarise.h"

enum { MOST_EPISODES = 24, MOST_FAULTS = 100, MOST_OUTLIERS = 10 };

/* GPUs first held back within this of one another belong to one episode, or within as much longer as it takes
   for the episodes to fit. There is always room for one of each cause and mode. */
static const hs_time TOGETHER = 60 * HS_SECOND;
static_assert(MOST_EPISODES >= (HS_POWER_CUT + 1) * HS_GPU_MODES, "widening episodes must come to an end");
static const double OUTLIER_K = 3;

/* A lane with the key that it is sorted by. */
typedef struct {
    size_t group;
    double order;
    size_t lane;
    const hs_spell *spell;
} ranked;

typedef struct {
    const hs_engine *engine;
    hs_summary *summary;
    ranked *ranks;      /* room for every spell */
    size_t *lanes;      /* and for every lane */
    size_t *episode_of; /* one more than the latest that each lane was counted in */
} survey;

static int by_rank(const void *left, const void *right) {
    const ranked *a = left;
    const ranked *b = right;
    if (a->group != b->group) {
        return a->group < b->group ? -1 : 1;
    }
    return a->order != b->order ? (a->order > b->order) - (a->order < b->order)
                                : (a->lane > b->lane) - (a->lane < b->lane);
}

static int by_first_time(const void *left, const void *right) {
    const double a = ((const hs_throttle_episode *)left)->first_s;
    const double b = ((const hs_throttle_episode *)right)->first_s;
    return (a > b) - (a < b);
}

static bool add_episode(const survey *from, const ranked *ranks, size_t count) {
    static const char *const causes[] = {"high power",   "low flow",   "warm supply",
                                         "fouled plate", "power lost", "power cut"};
    const hs_spell *first = ranks[0].spell;
    hs_throttle_episode *episode = &from->summary->episodes[from->summary->episode_count++];
    *episode = (hs_throttle_episode){
        .worst = first->worst, .cause = causes[first->cause], .first_s = hs_seconds(first->first)};
    size_t lanes = 0;
    for (const ranked *rank = ranks; rank < ranks + count; rank++) {
        hs_spell spell = *rank->spell;
        if (from->episode_of[rank->lane] == from->summary->episode_count) {
            spell =
                hs_lane_history(&from->engine->state.lanes[rank->lane], 0); /* it is here with both spells */
        } else {
            from->episode_of[rank->lane] = from->summary->episode_count;
            from->lanes[lanes++] = rank->lane;
            episode->gpus += hs_lane_gpus(from->engine->model, rank->lane);
        }
        episode->last_s = hs_max(episode->last_s, hs_seconds(spell.last));
        episode->limited_s = hs_max(episode->limited_s, spell.held_back_s);
        episode->peak_C = hs_max(episode->peak_C, spell.peak_C);
    }
    episode->target = hs_lanes_label(from->engine->model, from->lanes, lanes, &from->summary->arena);
    return episode->target != NULL;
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
    for (size_t i = 0; i < from->engine->model->lanes.count; i++) {
        const hs_spell *spells = from->engine->state.lanes[i].spells;
        for (const hs_spell *spell = spells; spell < spells + HS_SPELLS; spell++) {
            if (spell->worst != HS_GPU_NORMAL) {
                from->ranks[count++] = (ranked){(size_t)spell->cause * HS_GPU_MODES + spell->worst,
                                                (double)spell->first, i, spell};
            }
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

static bool lies_downstream(const hs_model *model, const hs_target *target, size_t lane) {
    if (hs_target_is_in_pod(target)) {
        return hs_target_meets_lane(model, target, lane);
    }
    const hs_pod_kind *pod =
        model->circuits[model->racks[model->blocks[model->lanes.block[lane]].rack].circuit].kind;
    const size_t loop = pod->to_air && model->room.simulated ? model->room.loop : pod->loop;
    if (target->kind == HS_AT_AIR_HANDLER) {
        return pod->to_air;
    }
    return target->kind < HS_AT_POD ||
           (loop != HS_NONE && (loop == target->owner || model->loops[loop].plant == target->owner));
}

static bool add_fault(const survey *from, const hs_event *event) {
    const hs_model *model = from->engine->model;
    hs_fault_reach *fault = &from->summary->faults[from->summary->fault_count++];
    *fault = (hs_fault_reach){.time_s = event->spec->at_s, .kind = hs_verb_names[event->spec->verb]};
    size_t count = 0;
    size_t exposed_rack = HS_NONE;
    size_t reached_rack = HS_NONE;
    for (size_t i = 0; i < model->lanes.count; i++) {
        if (!lies_downstream(model, &event->target, i)) {
            continue;
        }
        const hs_spell since =
            hs_lane_history(&from->engine->state.lanes[i], hs_time_from(fault->time_s) + 1);
        const size_t rack = model->blocks[model->lanes.block[i]].rack;
        const double gpus = hs_lane_gpus(model, i);
        const double racks = gpus / model->lanes.members[i];
        fault->gpus_exposed += gpus;
        fault->racks_exposed += rack != exposed_rack ? racks : 0;
        exposed_rack = rack;
        if (since.worst != HS_GPU_NORMAL) {
            from->lanes[count++] = i;
            fault->gpus_throttled += since.throttled * gpus;
            fault->gpus_shut_down += (since.worst == HS_GPU_OFF) * gpus;
            fault->racks_reached += rack != reached_rack ? racks : 0;
            reached_rack = rack;
        }
    }
    fault->target = hs_arena_text(&from->summary->arena, event->spec->target);
    fault->reached = count > 0 ? hs_lanes_label(model, from->lanes, count, &from->summary->arena) : "";
    return fault->target != NULL && fault->reached != NULL;
}

static bool find_faults(const survey *from) {
    const hs_model *model = from->engine->model;
    for (const hs_event *event = model->events;
         event < model->events + model->event_count && from->summary->fault_count < MOST_FAULTS; event++) {
        const bool is_fault = event->target.kind < HS_AT_JOB && event->spec->verb != HS_DO_RESTORE;
        if (is_fault && hs_time_from(event->spec->at_s) < hs_now(from->engine) && !add_fault(from, event)) {
            return false;
        }
    }
    return true;
}

static size_t rank_outliers(const survey *from) {
    const hs_model *model = from->engine->model;
    size_t count = 0;
    size_t rack = HS_NONE;
    double median_K_W = NAN;
    for (size_t i = 0; i < model->lanes.count; i++) {
        if (rack != model->blocks[model->lanes.block[i]].rack) {
            rack = model->blocks[model->lanes.block[i]].rack;
            median_K_W = hs_rack_median_K_W(from->engine, rack, 1);
        }
        const double excess_K = hs_lane_excess_K(from->engine, i, 1, median_K_W);
        if (excess_K > OUTLIER_K) {
            from->ranks[count++] = (ranked){0, -excess_K, i, NULL};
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
            from->lanes[end - first] = from->ranks[end].lane;
            outlier->gpus += hs_lane_gpus(from->engine->model, from->ranks[end].lane);
        }
        outlier->target =
            hs_lanes_label(from->engine->model, from->lanes, end - first, &from->summary->arena);
        if (outlier->target == NULL) {
            return false;
        }
    }
    return true;
}

hs_status hs_summarise_gpus(const hs_engine *engine, hs_summary *summary, hs_error *error) {
    const size_t lanes = engine->model->lanes.count;
    if (lanes == 0) {
        return HS_OK;
    }
    hs_arena scratch = {0};
    const survey from = {engine, summary, HS_NEW(&scratch, ranked, HS_SPELLS * lanes),
                         HS_NEW(&scratch, size_t, lanes), HS_NEW(&scratch, size_t, lanes)};
    summary->episodes = HS_NEW(&summary->arena, hs_throttle_episode, MOST_EPISODES);
    summary->faults = HS_NEW(&summary->arena, hs_fault_reach, MOST_FAULTS);
    summary->outliers = HS_NEW(&summary->arena, hs_gpu_outlier, MOST_OUTLIERS);
    const bool whole = from.ranks != NULL && from.lanes != NULL && from.episode_of != NULL &&
                       summary->episodes != NULL && summary->faults != NULL && summary->outliers != NULL &&
                       find_episodes(&from) && find_faults(&from) && find_outliers(&from);
    hs_arena_free(&scratch);
    return whole ? HS_OK : HS_OUT_OF_MEMORY(error);
}
