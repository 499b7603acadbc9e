#include "engine/gpu/queue.h"

#include "base/numeric.h"

static hs_time start_of(const hs_engine *engine, size_t job) {
    return hs_time_from(engine->model->rows[job].plan.start_s);
}

void hs_queue_begin(hs_engine *engine) {
    for (size_t i = 0; i < engine->model->row_count; i++) {
        engine->state.jobs[i] = hs_job_queued(&engine->model->rows[i].plan);
    }
    for (size_t i = 0; i < engine->model->set_count; i++) {
        engine->state.sets[i].orders = (hs_orders){.holder = HS_NONE, .cap = INFINITY};
    }
}

static void activate(hs_engine *engine, size_t job) {
    hs_queue *queue = &engine->state.site->queue;
    if (engine->state.listings[job] == HS_UNLISTED) {
        engine->state.active[queue->active_count++] = (uint32_t)job;
    }
    engine->state.listings[job] = HS_LISTED;
    queue->grown = queue->untidy = true;
}

hs_time hs_queue_admit(hs_engine *engine) {
    hs_queue *queue = &engine->state.site->queue;
    for (; queue->arrived < engine->model->row_count; queue->arrived++) {
        const size_t job = engine->model->arrivals[queue->arrived];
        if (engine->state.jobs[job].until > hs_now(engine)) {
            return engine->state.jobs[job].until;
        }
        activate(engine, job);
    }
    return HS_NEVER;
}

/* Those of a set's claimants that come from the first which has yet to start. */
static hs_slice waiting_for(const hs_engine *engine, size_t set) {
    const hs_slice claims = engine->model->sets[set].claims;
    return (hs_slice){claims.first + engine->state.sets[set].served,
                      claims.count - engine->state.sets[set].served};
}

bool hs_queue_blocks(const hs_engine *engine, size_t job) {
    const hs_model *model = engine->model;
    HS_EACH_SET (set, model, model->rows[job].sets) {
        const size_t first = model->claimants[waiting_for(engine, *set).first];
        if (engine->state.sets[*set].orders.holder != HS_NONE ||
            engine->state.jobs[first].until < engine->state.jobs[job].until) {
            return true;
        }
    }
    return false;
}

/* Of a set with no holder: the job that is first in line, and how long the set has idled for it. */
static double idle_gpu_s(const hs_engine *engine, size_t set, size_t *job) {
    const hs_set_state *state = &engine->state.sets[set];
    const hs_slice waiting = waiting_for(engine, set);
    *job = waiting.count > 0 && state->orders.holder == HS_NONE ? engine->model->claimants[waiting.first]
                                                                : HS_NONE;
    const hs_time since = *job != HS_NONE ? hs_later(state->idle_since, start_of(engine, *job)) : HS_NEVER;
    return engine->model->sets[set].gpus * hs_seconds(hs_later(hs_now(engine) - since, 0));
}

static void book_idle_time(hs_engine *engine, size_t set) {
    size_t job = HS_NONE;
    const double gpu_s = idle_gpu_s(engine, set, &job);
    if (job != HS_NONE) {
        engine->state.jobs[job].stranded_gpu_s += gpu_s;
    }
    engine->state.sets[set].idle_since = hs_later(engine->state.sets[set].idle_since, hs_now(engine));
}

/* A wait with all its GPUs free has been booked as a loss. */
static double less_its_loss(const hs_engine *engine, size_t job, double gpu_s) {
    return hs_max(gpu_s - engine->model->rows[job].gpus * hs_job_lost_s(&engine->state.jobs[job]), 0);
}

double hs_queue_stranded_gpu_s(const hs_engine *engine, size_t job) {
    double gpu_s = engine->state.jobs[job].stranded_gpu_s;
    if (engine->state.jobs[job].phase != HS_JOB_QUEUED) {
        return gpu_s;
    }
    HS_EACH_SET (set, engine->model, engine->model->rows[job].sets) {
        size_t first = HS_NONE;
        const double own_gpu_s = idle_gpu_s(engine, *set, &first);
        gpu_s += first == job ? own_gpu_s : 0;
    }
    return less_its_loss(engine, job, gpu_s);
}

void hs_queue_drop(hs_engine *engine, size_t job) {
    engine->state.listings[job] = HS_DROPPED;
    engine->state.site->queue.untidy = true;
}

/* Of a set that is free, those who are first in line. */
static void call_next(hs_engine *engine, size_t set) {
    const hs_slice waiting = waiting_for(engine, set);
    const uint32_t *jobs = engine->model->claimants + waiting.first;
    for (size_t i = 0; i < waiting.count &&
                       start_of(engine, jobs[i]) <= hs_earlier(start_of(engine, jobs[0]), hs_now(engine));
         i++) {
        if (engine->state.jobs[jobs[i]].phase == HS_JOB_QUEUED) {
            activate(engine, jobs[i]);
        }
    }
}

void hs_queue_leave(hs_engine *engine, size_t job) {
    const hs_model *model = engine->model;
    HS_EACH_SET (set, model, model->rows[job].sets) {
        hs_set_state *state = &engine->state.sets[*set];
        book_idle_time(engine, *set);
        while (waiting_for(engine, *set).count > 0 &&
               engine->state.jobs[model->claimants[waiting_for(engine, *set).first]].phase != HS_JOB_QUEUED) {
            state->served++;
        }
        if (state->orders.holder == HS_NONE) {
            state->idle_since = HS_NEVER;
            call_next(engine, *set);
        }
    }
    engine->state.jobs[job].stranded_gpu_s =
        less_its_loss(engine, job, engine->state.jobs[job].stranded_gpu_s);
}

void hs_queue_take(hs_engine *engine, size_t set, size_t job) {
    book_idle_time(engine, set);
    engine->state.sets[set].orders.holder = job;
}

void hs_queue_release(hs_engine *engine, size_t set, bool for_good) {
    engine->state.sets[set].orders.holder = HS_NONE;
    engine->state.sets[set].idle_since = for_good ? hs_now(engine) : HS_NEVER;
    call_next(engine, set);
}

bool hs_queue_tidy(hs_engine *engine) {
    hs_queue *queue = &engine->state.site->queue;
    const hs_queue before = *queue;
    uint32_t *active = engine->state.active;
    if (!before.untidy) {
        return false;
    }
    *queue = (hs_queue){.arrived = before.arrived};
    for (size_t i = 0; i < before.active_count; i++) {
        const uint32_t job = active[i];
        if (engine->state.listings[job] == HS_DROPPED) {
            engine->state.listings[job] = HS_UNLISTED;
            continue;
        }
        size_t place = queue->active_count++;
        for (; place > 0 && active[place - 1] > job; place--) {
            active[place] = active[place - 1];
        }
        active[place] = job;
    }
    return before.grown;
}
