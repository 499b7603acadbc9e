#include "model/cluster/placement.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>
#include <string.h>

#include "base/hostlist.h"
#include "base/line_list.h"
#include "base/numeric.h"
#include "model/cluster/names.h"
#include "model/cluster/nodes.h"
#include "model/places.h"

enum { MOST_GPUS_IN_A_NODE = 64 };

/* Longer than any run. */
static const double ENDLESS_S = 1e9;

typedef struct {
    size_t index; /* physical */
    size_t gpus;
    double *free_s; /* from when each is */
    double first_free_s;
    double all_free_s;
} node;

typedef struct {
    node *where;
    uint64_t gpus;
} pick;

typedef enum {
    ELSEWHERE,
    PARTLY_ELSEWHERE,
    TOO_LARGE,
    MORE_GPUS,
    ROUNDED_UP,
    CROWDED_OUT,
    CROWDED,
    QUEUED,
    APART,
    DOUBTS
} doubt;

static const char *const DOUBT_WORDS[DOUBTS] = {
    [ELSEWHERE] = "left out, having no host that is in the map and in `on`",
    [PARTLY_ELSEWHERE] = "replayed without their hosts that are not in the map or in `on`",
    [TOO_LARGE] = "left out, needing more nodes than `on` has",
    [MORE_GPUS] = "given fewer GPUs than they had, because `rack.gpus_per_node` is less",
    [ROUNDED_UP] = "given more GPUs than they had, so as to have equally many on each node",
    [CROWDED_OUT] = "left out, because earlier jobs hold their GPUs throughout (without AllocTRES a job "
                    "takes whole nodes)",
    [CROWDED] = "given only the GPUs, or the time, that earlier jobs leave (without AllocTRES a job takes "
                "whole nodes)",
    [QUEUED] = "started later than the log says, for want of free nodes",
    [APART] = "replayed apart from the rest of a heterogeneous job, whose times differ, so that a crash "
              "costs only one part"};

typedef struct {
    const hs_compiler *compiler;
    const hs_job_design *design;
    hs_arena *arena;
    size_t node_count;
    node *nodes;
    node **by_index; /* for each physical node; NULL outside `on` */
    double *times_s; /* room for one of each node */
    size_t pick_count;
    pick *picks;
    bool strayed; /* the job in hand lists a host that is not among the nodes */
    double latest_start_s;
    size_t doubt_counts[DOUBTS];
    hs_line_list doubts[DOUBTS];
} scheduler;

static void note(scheduler *self, doubt kind, const hs_logged_job *job) {
    self->doubt_counts[kind]++;
    hs_line_list_add(&self->doubts[kind], job->line, job->line);
}

/* First-fit leaves the spares free, unless every node is one. */
static hs_status list_nodes(scheduler *self, bool as_logged) {
    const hs_model *model = self->compiler->model;
    hs_nodes on = self->design->on;
    HS_TRY(as_logged ? HS_OK : hs_nodes_remove(self->compiler, &on, self->design->spares));
    on = on.count > 0 ? on : self->design->on;
    const size_t count = hs_nodes_count(on);
    double *free_s = HS_NEW(self->arena, double, (size_t)self->design->gpus);
    self->nodes = HS_NEW(self->arena, node, count);
    self->by_index = HS_NEW(self->arena, node *, model->physical[HS_OF_NODE]);
    self->times_s = HS_NEW(self->arena, double, count);
    self->picks = HS_NEW(self->arena, pick, count);
    if (free_s == NULL || self->nodes == NULL || self->by_index == NULL || self->times_s == NULL ||
        self->picks == NULL) {
        return HS_OUT_OF_MEMORY(self->compiler->error);
    }
    HS_EACH_NODE (index, on) {
        node *added = self->by_index[index] = &self->nodes[self->node_count++];
        *added = (node){
            .index = index, .gpus = hs_place_rack_kind(model, index)->spec->gpus_per_node, .free_s = free_s};
        free_s += added->gpus;
    }
    return HS_OK;
}

/* From when so many of its GPUs are free. */
static double free_from_s(const node *where, size_t gpus) {
    if (gpus >= where->gpus || gpus == 1) {
        return gpus == 1 ? where->first_free_s : where->all_free_s;
    }
    double free_s[MOST_GPUS_IN_A_NODE];
    memcpy(free_s, where->free_s, where->gpus * sizeof *free_s);
    return gsl_stats_select(free_s, 1, where->gpus, gpus - 1);
}

/* Up to so many of those that are free. */
static uint64_t free_gpus(const node *where, size_t gpus, double time_s) {
    uint64_t found = 0;
    for (size_t i = 0; i < where->gpus && gpus > 0; i++) {
        found |= (uint64_t)(where->free_s[i] <= time_s) << i;
        gpus -= where->free_s[i] <= time_s;
    }
    return found;
}

static void occupy(const pick *one, double until_s) {
    node *where = one->where;
    where->first_free_s = INFINITY;
    for (size_t i = 0; i < where->gpus; i++) {
        where->free_s[i] = (one->gpus >> i & 1U) != 0 ? until_s : where->free_s[i];
        where->first_free_s = hs_min(where->first_free_s, where->free_s[i]);
        where->all_free_s = hs_max(where->all_free_s, where->free_s[i]);
    }
}

/* Gives the job its picks, which are in order. */
static hs_status book(const scheduler *self, hs_placed_job *job) {
    const pick *picks = self->picks;
    size_t span_count = 0;
    bool whole = true;
    for (size_t i = 0; i < self->pick_count; i++) {
        span_count += i == 0 || picks[i].where->index > picks[i - 1].where->index + 1;
        whole = whole && (size_t)__builtin_popcountll(picks[i].gpus) == picks[i].where->gpus;
    }
    hs_span *spans = HS_NEW(self->arena, hs_span, span_count);
    uint64_t *shares = HS_NEW(self->arena, uint64_t, whole ? 0 : self->pick_count);
    if (spans == NULL || shares == NULL) {
        return HS_OUT_OF_MEMORY(self->compiler->error);
    }
    job->nodes.spans = spans;
    job->shares = whole ? NULL : shares;
    for (size_t i = 0; i < self->pick_count; i++) {
        if (i == 0 || picks[i].where->index > picks[i - 1].where->index + 1) {
            spans[job->nodes.count++].first = picks[i].where->index;
        }
        spans[job->nodes.count - 1].last = picks[i].where->index;
        if (!whole) {
            shares[i] = picks[i].gpus;
        }
        job->gpus += __builtin_popcountll(picks[i].gpus);
        occupy(&picks[i], job->end_s);
    }
    return HS_OK;
}

static void pick_again(scheduler *self, const hs_placed_job *job) {
    const uint64_t *share = job->shares;
    HS_EACH_NODE (index, job->nodes) {
        node *where = self->by_index[index];
        pick *one = self->picks;
        while (one < self->picks + self->pick_count && one->where != where) {
            one++;
        }
        if (one == self->picks + self->pick_count) {
            self->picks[self->pick_count++] = (pick){where, 0};
        }
        one->gpus |= share != NULL ? *share++ : UINT64_MAX >> (MOST_GPUS_IN_A_NODE - where->gpus);
    }
}

static double length_s(const hs_logged_job *job) {
    return job->still_running ? ENDLESS_S : job->elapsed_s;
}

/* On each of its nodes. */
static size_t gpus_wanted(const hs_logged_job *job) {
    return isnan(job->gpus) ? MOST_GPUS_IN_A_NODE
                            : (size_t)hs_min(ceil(job->gpus / job->nodes), MOST_GPUS_IN_A_NODE);
}

static hs_status add_host(void *context, const char *name, hs_error *error __attribute__((unused))) {
    scheduler *self = context;
    const size_t index = hs_names_find_host(self->compiler->model, name);
    node *where = index != HS_NONE ? self->by_index[index] : NULL;
    self->strayed = self->strayed || where == NULL;
    if (where != NULL && self->pick_count < self->node_count) {
        self->picks[self->pick_count++].where = where;
    }
    return HS_OK;
}

static int by_node(const void *left, const void *right) {
    const node *a = ((const pick *)left)->where;
    const node *b = ((const pick *)right)->where;
    return (a > b) - (a < b);
}

static int by_value(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The start that leaves a job most of its GPU-hours: it waits out a short overlap, but not a long one. */
static double best_start_s(const scheduler *self, const hs_placed_job *job, size_t wanted) {
    double soonest_s = INFINITY;
    for (size_t i = 0; i < self->pick_count; i++) {
        soonest_s = hs_min(soonest_s, self->picks[i].where->first_free_s);
        self->times_s[i] = hs_max(free_from_s(self->picks[i].where, wanted), job->start_s);
    }
    qsort(self->times_s, self->pick_count, sizeof *self->times_s, by_value);
    double best_s = hs_max(job->start_s, soonest_s);
    double most = 0;
    for (size_t i = 0; i < self->pick_count; i++) {
        const double node_s = (double)(i + 1) * (job->end_s - self->times_s[i]);
        best_s = node_s > most ? self->times_s[i] : best_s;
        most = hs_max(most, node_s);
    }
    return best_s;
}

/* A job that finds its GPUs taken makes do with what is left of its nodes, and of its time. */
static hs_status pick_as_logged(scheduler *self, hs_placed_job *job) {
    const size_t wanted = gpus_wanted(job->logged);
    self->strayed = false;
    HS_TRY(hs_hostlist_each(job->logged->hosts, add_host, self, self->compiler->error));
    const size_t listed = self->pick_count;
    if (self->strayed) {
        note(self, listed > 0 ? PARTLY_ELSEWHERE : ELSEWHERE, job->logged);
    }
    qsort(self->picks, listed, sizeof *self->picks, by_node);
    const double start_s = best_start_s(self, job, wanted);
    bool crowded = listed > 0 && start_s > job->start_s;
    bool fits = true;
    job->start_s = start_s;
    self->pick_count = 0;
    for (size_t i = 0; i < listed && job->start_s < job->end_s; i++) {
        const pick one = {self->picks[i].where, free_gpus(self->picks[i].where, wanted, job->start_s)};
        crowded = crowded || free_from_s(one.where, wanted) > job->start_s;
        fits = fits && (isnan(job->logged->gpus) || wanted <= one.where->gpus);
        if (one.gpus != 0 &&
            (self->pick_count == 0 || self->picks[self->pick_count - 1].where != one.where)) {
            self->picks[self->pick_count++] = one;
        }
    }
    if (crowded) {
        note(self, self->pick_count > 0 ? CROWDED : CROWDED_OUT, job->logged);
    }
    if (!fits) {
        note(self, MORE_GPUS, job->logged);
    }
    return HS_OK;
}

static bool pick_free(scheduler *self, size_t nodes, size_t gpus, double time_s) {
    self->pick_count = 0;
    for (node *where = self->nodes; where < self->nodes + self->node_count && self->pick_count < nodes;
         where++) {
        if (where->first_free_s <= time_s && free_from_s(where, gpus) <= time_s) {
            self->picks[self->pick_count++] = (pick){where, free_gpus(where, gpus, time_s)};
        }
    }
    return self->pick_count == nodes;
}

/* First come, first served, on the lowest nodes that are free. A job that had larger nodes gets more of them.
 */
static void pick_first_fit(scheduler *self, hs_placed_job *job) {
    const hs_logged_job *logged = job->logged;
    const double per_node = (double)self->nodes[0].gpus;
    double nodes = logged->nodes;
    size_t gpus = gpus_wanted(logged);
    if (self->design->log->counts_processors) {
        nodes /= self->design->plan.spec->processors_per_node;
        gpus = nodes < 1 ? (size_t)ceil(nodes * per_node) : gpus;
    }
    nodes = ceil(fmax(nodes, logged->gpus / per_node));
    if (nodes > (double)self->node_count) {
        note(self, TOO_LARGE, logged);
        return;
    }
    job->start_s = hs_max(job->start_s, self->latest_start_s);
    if (!pick_free(self, (size_t)nodes, gpus, job->start_s)) {
        for (size_t i = 0; i < self->node_count; i++) {
            self->times_s[i] = free_from_s(&self->nodes[i], gpus);
        }
        job->start_s = gsl_stats_select(self->times_s, 1, self->node_count, (size_t)nodes - 1);
        (void)pick_free(self, (size_t)nodes, gpus, job->start_s);
    }
    if (job->start_s > logged->start_s) {
        note(self, QUEUED, logged);
    }
    self->latest_start_s = job->start_s;
    job->end_s = job->start_s + length_s(logged);
}

static bool are_parts_of_one(const hs_logged_job *job, const hs_logged_job *next) {
    const size_t length = strcspn(next->id, "+");
    return next->id[length] == '+' && strncmp(job->id, next->id, length + 1) == 0;
}

/* The parts of a heterogeneous job, 11+0 and 11+1, stand and fall together, so the later joins the earlier.
 */
static hs_status add_placed(scheduler *self, hs_placed_jobs *placed, const hs_placed_job *job) {
    hs_placed_job *last = placed->count > 0 ? &placed->jobs[placed->count - 1] : NULL;
    const bool is_part = last != NULL && are_parts_of_one(last->logged, job->logged);
    if (!is_part || last->start_s != job->start_s || last->end_s != job->end_s) {
        if (is_part) {
            note(self, APART, job->logged);
        }
        placed->jobs[placed->count++] = *job;
        return HS_OK;
    }
    pick_again(self, last);
    qsort(self->picks, self->pick_count, sizeof *self->picks, by_node);
    *last = (hs_placed_job){
        .logged = last->logged, .start_s = job->start_s, .end_s = job->end_s, .parts = last->parts + 1};
    return book(self, last);
}

static bool follows_node_lists(const scheduler *self, const char *path) {
    const hs_job_log *log = self->design->log;
    bool listed = self->design->plan.spec->placement == HS_AS_LOGGED;
    for (size_t i = 0; i < log->count; i++) {
        listed = listed && log->jobs[i].hosts != NULL;
    }
    if (listed && self->compiler->model->names.alias_count == 0) {
        hs_notes_add(&self->compiler->model->warnings,
                     "%s: no pod has a `map` to find its hosts in, so its jobs are placed first-fit", path);
        return false;
    }
    return listed;
}

hs_status hs_place_jobs(const hs_compiler *compiler, const hs_job_design *design, const char *path,
                        hs_arena *arena, hs_placed_jobs *placed) {
    const hs_job_log *log = design->log;
    scheduler self = {.compiler = compiler, .design = design, .arena = arena};
    *placed = (hs_placed_jobs){0, HS_NEW(arena, hs_placed_job, log->count)};
    const bool as_logged = follows_node_lists(&self, path);
    HS_TRY(placed->jobs != NULL ? list_nodes(&self, as_logged) : HS_OUT_OF_MEMORY(compiler->error));
    for (const hs_logged_job *logged = log->jobs; logged < log->jobs + log->count; logged++) {
        hs_placed_job job = {.logged = logged,
                             .start_s = logged->start_s,
                             .end_s = logged->start_s + length_s(logged),
                             .parts = 1};
        self.pick_count = 0;
        if (as_logged) {
            HS_TRY(pick_as_logged(&self, &job));
        } else {
            pick_first_fit(&self, &job);
        }
        if (self.pick_count > 0) {
            HS_TRY(book(&self, &job));
            if (job.gpus > logged->gpus) {
                note(&self, ROUNDED_UP, logged);
            }
            HS_TRY(add_placed(&self, placed, &job));
        }
    }
    if (placed->count == 0) {
        return as_logged
                   ? HS_REFUSE_AT(compiler->error, design->group, "log",
                                  "%s:%zu: none of its hosts, such as %.80s, is in the map and in `on`; "
                                  "placement = \"first-fit\" would do without them",
                                  path, log->jobs[0].line, log->jobs[0].hosts)
                   : HS_REFUSE_AT(compiler->error, design->group, "log",
                                  "every job of %s needs more than the %zu nodes of `on`", path,
                                  self.node_count);
    }
    for (doubt kind = 0; kind < DOUBTS; kind++) {
        if (self.doubt_counts[kind] > 0) {
            hs_notes_add(&compiler->model->warnings, "%s: %zu of its %zu jobs %s %s: %s", path,
                         self.doubt_counts[kind], log->count, self.doubt_counts[kind] == 1 ? "was" : "were",
                         DOUBT_WORDS[kind], hs_line_list_show(&self.doubts[kind], "line").text);
        }
    }
    return HS_OK;
}
