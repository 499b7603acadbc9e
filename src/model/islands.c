#include "model/islands.h"

#include <stdlib.h>
#include <string.h>

#include "model/cluster/nodes.h"
#include "model/places.h"

/* Loops, and then kinds of pod, each point to another of their island, or to themselves. */
typedef struct {
    const hs_model *model;
    size_t *links;
} linkage;

static size_t island_of(const linkage *all, size_t member) {
    while (all->links[member] != member) {
        member = all->links[member] = all->links[all->links[member]];
    }
    return member;
}

static void join(const linkage *all, size_t member, size_t other) {
    if (other != HS_NONE) {
        all->links[island_of(all, member)] = island_of(all, other);
    }
}

/* Scatter and a trace's channels go by a GPU's place in the whole hall, and a log may list any host. */
static bool is_all_one(const hs_model *model) {
    bool tied = model->room.simulated || model->rule_count > 0;
    for (const hs_power_source *source = model->sources; source < model->sources + model->source_count;
         source++) {
        tied = tied || !isnan(source->spec->ups_rating_W);
    }
    for (const hs_pod_kind *pod = model->pod_kinds + 1; pod < model->pod_kinds + model->pod_kind_count;
         pod++) {
        tied = tied || pod->gpu->scatter > 0 || pod->plate->scatter > 0;
    }
    for (const hs_job_design *job = model->jobs; job < model->jobs + model->job_count; job++) {
        tied = tied || job->log != NULL || (job->trace != NULL && job->trace->channel_count > 1);
    }
    return tied;
}

static size_t first_pod_kind(const hs_model *model, const hs_job_design *job) {
    return (size_t)(hs_place_kind(model, HS_OF_NODE, job->on.spans[0].first) - model->pod_kinds);
}

static void join_all(const linkage *all) {
    const hs_model *model = all->model;
    const size_t pods = model->loop_count;
    const bool all_one = is_all_one(model);
    for (size_t i = 0; i < pods + model->pod_kind_count; i++) {
        all->links[i] = all_one ? 0 : i;
    }
    for (size_t i = 0; i < model->loop_count; i++) {
        join(all, i, model->loops[i].plant);
    }
    for (size_t i = 0; i < model->pod_kind_count; i++) {
        join(all, pods + i, model->pod_kinds[i].loop);
        join(all, pods + i, model->pod_kinds[i].air_loop);
    }
    for (const hs_job_design *job = model->jobs; job < model->jobs + model->job_count; job++) {
        for (size_t i = 0; i < model->pod_kind_count; i++) {
            const bool used = hs_nodes_reach(job->on, &model->pod_kinds[i]) ||
                              hs_nodes_reach(job->spares, &model->pod_kinds[i]);
            join(all, pods + first_pod_kind(model, job), used ? pods + i : HS_NONE);
        }
    }
}

static size_t island_of_group(const linkage *all, const hs_group *group) {
    const hs_model *model = all->model;
    while (group->parent != NULL && group->parent->parent != NULL) {
        group = group->parent;
    }
    for (size_t i = 0; i < model->loop_count + model->pod_kind_count; i++) {
        if (group ==
            (i < model->loop_count ? model->loops[i].group : model->pod_kinds[i - model->loop_count].group)) {
            return island_of(all, i);
        }
    }
    for (const hs_job_design *job = model->jobs; job < model->jobs + model->job_count; job++) {
        if (group == job->group) {
            return island_of(all, model->loop_count + first_pod_kind(model, job));
        }
    }
    return HS_NONE;
}

static size_t island_of_event(const linkage *all, const hs_target *target) {
    const hs_model *model = all->model;
    const hs_electrical *losses = &model->electrical;
    if (target->kind == HS_AT_SETTING && losses->loss_loop != HS_NONE &&
        (target->owner == losses->ups_efficiency || target->owner == losses->distribution_loss)) {
        return island_of(all, losses->loss_loop);
    }
    if (target->kind == HS_AT_SETTING || target->kind == HS_AT_JOB) {
        return island_of_group(all, target->kind == HS_AT_JOB ? model->jobs[target->owner].group
                                                              : model->inputs[target->owner].group);
    }
    if (hs_target_is_in_pod(target)) {
        return island_of(all, model->loop_count + target->owner);
    }
    return hs_kind_is_within(target->kind, HS_AT_LOOP) ? island_of(all, target->owner) : HS_NONE;
}

bool hs_islands_find(const hs_model *model, hs_arena *arena, hs_islands *islands) {
    *islands = (hs_islands){0};
    for (const hs_group *child = model->spec->root->first_child; child != NULL; child = child->next) {
        islands->child_count++;
    }
    const linkage all = {model, HS_NEW(arena, size_t, model->loop_count + model->pod_kind_count)};
    islands->of_loop = HS_NEW(arena, size_t, model->loop_count);
    islands->of_child = HS_NEW(arena, size_t, islands->child_count);
    islands->of_outage = HS_NEW(arena, size_t, model->outage_count);
    if (all.links == NULL || islands->of_outage == NULL || islands->of_loop == NULL ||
        islands->of_child == NULL) {
        return false;
    }
    join_all(&all);
    for (size_t i = 0; i < model->loop_count; i++) {
        islands->of_loop[i] = island_of(&all, i);
    }
    for (size_t i = 0; i < model->outage_count; i++) {
        islands->of_outage[i] = island_of_event(&all, &model->outages[i].target);
    }
    islands->with_losses =
        model->electrical.loss_loop != HS_NONE ? island_of(&all, model->electrical.loss_loop) : HS_NONE;
    size_t *island = islands->of_child;
    const hs_event *event = model->events;
    for (const hs_group *child = model->spec->root->first_child; child != NULL; child = child->next) {
        *island++ = strcmp(child->slot->key, "events") == 0 ? island_of_event(&all, &event++->target)
                                                            : island_of_group(&all, child);
    }
    return true;
}

static void keep_own_outages(const hs_islands *islands, size_t island, hs_texts *targets) {
    const char **items = (const char **)targets->items; /* the copy's own */
    const size_t count = targets->count;
    targets->count = 0;
    for (size_t i = 0; i < count; i++) {
        items[targets->count] = items[i];
        targets->count += islands->of_outage[i] == HS_NONE || islands->of_outage[i] == island;
    }
}

hs_spec *hs_island_spec(const hs_model *model, const hs_islands *islands, size_t loop, bool *whole) {
    const size_t island = islands->of_loop[loop];
    bool *kept = calloc(islands->child_count, sizeof *kept);
    *whole = true;
    for (size_t i = 0; kept != NULL && i < islands->child_count; i++) {
        kept[i] = island == islands->with_losses || islands->of_child[i] == HS_NONE ||
                  islands->of_child[i] == island;
        *whole = *whole && kept[i];
    }
    hs_spec *spec = kept != NULL ? hs_spec_copy_some(model->spec, kept) : NULL;
    free(kept);
    if (spec != NULL && !*whole) {
        static const char *const losses[] = {"loss_loop", "ups_efficiency", "ups_no_load_loss",
                                             "distribution_loss"};
        hs_group *power = hs_group_child(spec->root, "power");
        for (size_t i = 0; i < HS_COUNT_OF(losses); i++) {
            hs_setting_reset((hs_setting){power, hs_section_parameter(power->section, losses[i])});
        }
        hs_group_remove_children(spec->root, "require");
        keep_own_outages(islands, island, &((hs_scenario_spec *)spec->root->values)->out_of_service);
    }
    return spec;
}
