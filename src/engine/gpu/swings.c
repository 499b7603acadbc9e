#include "engine/gpu/swings.h"

/* With up to this many different times of the next swing, a step lands on each. */
enum { FEW = 4 };
static const hs_time LONGEST_SPAN = HS_SECOND / 2;

static bool swings(const hs_job *job) {
    return job->phase == HS_JOB_COMPUTING || job->phase == HS_JOB_COMMUNICATING;
}

bool hs_swings_are_many(const hs_engine *engine) {
    hs_time seen[FEW + 1];
    size_t count = 0;
    for (size_t k = 0; k < engine->state.site->queue.active_count && count <= FEW; k++) {
        const hs_job *job = &engine->state.jobs[engine->state.active[k]];
        size_t i = 0;
        while (i < count && seen[i] != job->until) {
            i++;
        }
        seen[i] = job->until;
        count += i == count && swings(job);
    }
    return count > FEW && !engine->settling;
}

static void swing(const hs_engine *engine, size_t index, hs_job *job, hs_time from) {
    const hs_job_plan *plan = &engine->model->rows[index].plan;
    const hs_job_senses calm = {
        .gpus_free = true, .gpus_ready = true, .clock = engine->step.jobs[index].clock};
    const hs_time at = job->until;
    hs_job_advance(job, plan, hs_seconds(at - from), calm.clock);
    (void)hs_job_update(job, plan, &calm, at);
}

hs_time hs_swings_plan(hs_engine *engine, size_t job) {
    hs_job ahead = engine->state.jobs[job];
    hs_swings *found = &engine->step.jobs[job].swings;
    const hs_time now = hs_now(engine);
    const hs_time horizon =
        hs_earlier(now + LONGEST_SPAN, hs_job_next_stop(&ahead, &engine->model->rows[job].plan, now));
    found->computing[0] = ahead.phase == HS_JOB_COMPUTING;
    for (hs_time from = now; swings(&ahead) && ahead.until < horizon;) {
        const hs_time at = ahead.until;
        swing(engine, job, &ahead, from);
        if (!swings(&ahead) || found->count == HS_MOST_SWINGS) {
            return at;
        }
        found->at[found->count++] = from = at;
        found->computing[found->count] = ahead.phase == HS_JOB_COMPUTING;
    }
    return swings(&ahead) ? hs_later(horizon, now + 1)
                          : hs_job_next_change(&ahead, &engine->model->rows[job].plan, now);
}

static double level(const hs_job_step *job, size_t stretch) {
    return hs_clamp(job->swings.computing[stretch] ? job->levels.computing : job->levels.communicating,
                    job->levels.floor, job->levels.cap);
}

/* As a share of the step. */
static double stretch_end(const hs_engine *engine, const hs_job_step *job, size_t stretch) {
    const hs_site_step *site = engine->step.site;
    return stretch < job->swings.count
               ? hs_min(hs_seconds(job->swings.at[stretch] - site->began) / site->step_s, 1)
               : 1;
}

/* The integral of its power up to a share of the step, and the stretch that ends there. */
static double drawn(const hs_engine *engine, const hs_job_step *job, double share, size_t *stretch) {
    double sum = 0;
    double from = 0;
    for (*stretch = 0; stretch_end(engine, job, *stretch) < share; ++*stretch) {
        sum += level(job, *stretch) * (stretch_end(engine, job, *stretch) - from);
        from = stretch_end(engine, job, *stretch);
    }
    return sum + level(job, *stretch) * (share - from);
}

double hs_swings_mean(const hs_engine *engine, size_t job) {
    size_t stretch = 0;
    return drawn(engine, &engine->step.jobs[job], 1, &stretch);
}

double hs_swings_excess(const hs_engine *engine, size_t job, double share) {
    size_t stretch = 0;
    (void)drawn(engine, &engine->step.jobs[job], share, &stretch);
    return level(&engine->step.jobs[job], stretch) - engine->step.jobs[job].mean;
}

/* Within so short a step, a plate keeps whatever it gets beyond the mean. */
double hs_swings_die_K(const hs_engine *engine, size_t batch, double share) {
    const hs_batch_step *step = &engine->step.batches[batch];
    if (step->job == HS_NONE || !hs_swings_within_step(engine, step->job)) {
        return 0;
    }
    const hs_model *model = engine->model;
    const hs_plate_stack *stack =
        &model->circuits[model->racks[model->batches[batch].rack].circuit].kind->stack;
    const hs_job_step *job = &engine->step.jobs[step->job];
    size_t stretch = 0;
    const double surplus_s =
        (drawn(engine, job, share, &stretch) - job->mean * share) * engine->step.site->step_s;
    return step->demand.full_W *
           (surplus_s / stack->plate_J_K + stack->die_K_W * (level(job, stretch) - job->mean));
}

double hs_swings_crest_K(const hs_engine *engine, size_t batch, double rise_K) {
    const hs_job_step *job = &engine->step.jobs[engine->step.batches[batch].job];
    double crest_K = -INFINITY;
    for (size_t i = 0; i <= job->swings.count; i++) {
        const double share = stretch_end(engine, job, i);
        crest_K = hs_max(crest_K, rise_K * share + engine->model->batches[batch].most_power_scale *
                                                       hs_swings_die_K(engine, batch, share));
    }
    return crest_K - hs_max(rise_K, 0);
}

hs_time hs_swings_missed(const hs_engine *engine) {
    hs_time first = HS_NEVER;
    for (const hs_batch_step *batch = engine->step.batches;
         engine->step.site->passes_swings && batch < engine->step.batches + engine->model->batch_count;
         batch++) {
        if (!batch->fast_path && batch->job != HS_NONE && hs_swings_within_step(engine, batch->job)) {
            first = hs_earlier(first, engine->step.jobs[batch->job].swings.at[0]);
        }
    }
    return first;
}

double hs_swings_commit(hs_engine *engine, size_t job) {
    const hs_swings *passed = &engine->step.jobs[job].swings;
    const hs_time end = hs_now(engine) + hs_time_from(engine->step.site->step_s);
    hs_time from = hs_now(engine);
    for (size_t i = 0; i < passed->count && passed->at[i] < end; i++) {
        swing(engine, job, &engine->state.jobs[job], from);
        from = passed->at[i];
    }
    return from > hs_now(engine) ? hs_seconds(end - from) : engine->step.site->step_s;
}
