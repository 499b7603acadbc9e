#include "engine/gpu/jobs.h"

#include "base/numeric.h"
#include "engine/gpu/demand.h"
#include "engine/gpu/queue.h"
#include "engine/gpu/roster.h"
#include "engine/gpu/swings.h"

static const hs_job_survey CALM = {.cap = INFINITY};

static bool is_troubled(const hs_engine *engine, size_t circuit) {
    return engine->state.circuits[circuit].slow_path || engine->state.circuits[circuit].any_actions != 0;
}

static void survey_set(const hs_engine *engine, size_t index, hs_job_survey *found) {
    const hs_orders *orders = &engine->state.sets[index].orders;
    const hs_slice batches = engine->model->sets[index].batches;
    found->troubled = true;
    found->actions |= orders->actions;
    found->cap = hs_min(found->cap, orders->cap);
    for (const hs_batch_state *batch = engine->state.batches + batches.first;
         batch < engine->state.batches + batches.first + batches.count; batch++) {
        found->short_of_gpus = found->short_of_gpus || batch->off_gpus > 0;
        found->catch_up_s = hs_max(found->catch_up_s, batch->slow_path ? batch->catch_up_s : 0);
    }
}

static void survey_holders(hs_engine *engine) {
    HS_EACH_ACTIVE (job, engine) {
        engine->step.jobs[*job].found = CALM;
    }
    for (size_t c = 0; c < engine->model->circuit_count; c++) {
        const hs_circuit *circuit = &engine->model->circuits[c];
        for (size_t s = circuit->first_set;
             is_troubled(engine, c) && s < circuit->first_set + circuit->set_count; s++) {
            const size_t holder = engine->state.sets[s].orders.holder;
            if (holder != HS_NONE) {
                survey_set(engine, s, &engine->step.jobs[holder].found);
            }
        }
    }
}

/* Those of a list that have this holder. */
static void survey_listed(const hs_engine *engine, hs_slice listed, size_t holder, hs_job_survey *found) {
    const hs_model *model = engine->model;
    HS_EACH_SET (set, model, listed) {
        if (engine->state.sets[*set].orders.holder == holder &&
            is_troubled(engine, model->racks[model->sets[*set].rack].circuit)) {
            survey_set(engine, *set, found);
        }
    }
}

/* A trace's readings are capped as they come, so its level for computing is only their scale. An averaged job
   has no phases in which to wait for GPUs that a policy caps, so all of it takes the cap. */
static void read_levels(hs_engine *engine, size_t index) {
    const hs_job_design *job = engine->model->rows[index].design;
    hs_job_step *step = &engine->step.jobs[index];
    const bool averaged =
        engine->fidelity.averaged && job->trace == NULL && job->plan.spec->kind == HS_TRAINING;
    const double load = hs_input_value(engine, job->load);
    const double cap = fmin(hs_input_value(engine, job->power_cap), averaged ? step->found.cap : INFINITY);
    const double computing = job->trace == NULL ? hs_min(cap, load) : load;
    const double idle = job->firmware->spec->idle_power;
    step->share = hs_allowed_share(idle, load, computing);
    step->clock = step->share < 1 ? hs_clock_at(&job->firmware->curve, step->share) : 1;
    step->levels = (hs_job_levels){computing, hs_min(job->plan.spec->comm_power, computing), idle,
                                   hs_min(hs_input_value(engine, job->power_floor), cap), cap};
}

static void log_job(hs_engine *engine, size_t index, hs_event_kinds happened, double gpus) {
    /* The comings and goings of a log's jobs would bury all else. */
    const hs_event_kinds routine =
        HS_EVENT_BIT(HS_JOB_START) | HS_EVENT_BIT(HS_JOB_FINISH) | HS_EVENT_BIT(HS_JOB_CHECKPOINT);
    const hs_job_row *row = &engine->model->rows[index];
    happened &= row->logged != NULL ? ~routine : ~0ULL;
    if (happened != 0) {
        hs_step_log_add(
            &engine->work.log, hs_now(engine), happened,
            (hs_subject){HS_ABOUT_JOB, index, (size_t)hs_ratio(gpus, row->design->gpus_per_node, 0)});
    }
}

/* Inference gives up only the GPUs that are drained; see hs_batch_demand. */
static void update_phase(hs_engine *engine, size_t index, bool may_restart) {
    const hs_job_plan *plan = &engine->model->rows[index].plan;
    const hs_job_step *step = &engine->step.jobs[index];
    hs_job *job = &engine->state.jobs[index];
    read_levels(engine, index);
    const unsigned actions = step->found.actions;
    const hs_job_senses senses = {.gpus_free = true,
                                  .gpus_ready = !step->found.short_of_gpus,
                                  .drained = plan->spec->kind == HS_TRAINING && (actions & HS_DRAIN) != 0,
                                  .may_start = (actions & (HS_PAUSE_ADMISSION | HS_HOLD_NEW_JOBS)) == 0,
                                  .may_restart = may_restart && (actions & HS_PAUSE_ADMISSION) == 0,
                                  .catch_up_s = step->found.catch_up_s,
                                  .clock = step->clock};
    job->smoothed = engine->fidelity.averaged;
    log_job(engine, index, hs_job_update(job, plan, &senses, hs_now(engine)), 0);
}

/* One that has only a part of some node cannot trade it for another. */
static bool is_flexible(const hs_engine *engine, size_t index) {
    const hs_job_row *row = &engine->model->rows[index];
    return row->design->flexible && row->shares == NULL && !engine->settling;
}

static void take_roster(hs_engine *engine, const hs_roster *roster, double strength_before) {
    const size_t index = roster->job;
    const hs_job_row *row = &engine->model->rows[index];
    hs_job *job = &engine->state.jobs[index];
    hs_job_survey *found = &engine->step.jobs[index].found;
    hs_roster_take(engine, roster);
    job->strength = roster->gpus / row->gpus;
    job->spares_taken += (size_t)(roster->joining_gpus / row->design->gpus_per_node);
    log_job(engine, index, roster->joining_gpus > 0 ? HS_EVENT_BIT(HS_JOB_SPARES) : 0, roster->joining_gpus);
    log_job(engine, index, job->strength != strength_before ? HS_EVENT_BIT(HS_JOB_RESIZE) : 0, roster->gpus);
    *found = CALM;
    survey_listed(engine, row->sets, index, found);
    survey_listed(engine, row->design->spare_sets, index, found);
}

/* A job that has yet to start takes spares at once, as a scheduler would pick other nodes. */
static void start_job(hs_engine *engine, size_t index) {
    const hs_job_row *row = &engine->model->rows[index];
    hs_job *job = &engine->state.jobs[index];
    hs_job_survey *found = &engine->step.jobs[index].found;
    if (hs_queue_blocks(engine, index)) {
        hs_queue_drop(engine, index);
        return;
    }
    *found = CALM;
    survey_listed(engine, row->sets, HS_NONE, found);
    const hs_roster roster =
        is_flexible(engine, index) ? hs_roster_plan(engine, index, false) : (hs_roster){0};
    job->strength = roster.gpus > 0 ? roster.gpus / row->gpus : 1;
    found->short_of_gpus = found->short_of_gpus && roster.gpus == 0;
    found->actions &= roster.gpus > 0 ? ~(unsigned)HS_DRAIN : ~0U;
    found->catch_up_s = 0;
    update_phase(engine, index, true);
    if (job->phase == HS_JOB_QUEUED) {
        return;
    }

    if (roster.gpus > 0) {
        take_roster(engine, &roster, 1);
    } else {
        HS_EACH_SET (set, engine->model, row->sets) {
            hs_queue_take(engine, *set, index);
        }
    }
    hs_queue_leave(engine, index);
}

static void shun_swapped(hs_engine *engine, hs_slice listed, size_t holder) {
    HS_EACH_SET (index, engine->model, listed) {
        hs_set_state *set = &engine->state.sets[*index];
        set->shunned = set->shunned || (set->orders.holder == holder && (set->orders.actions & HS_SWAP) != 0);
    }
}

/* A running job saves its work and stops, if it could then be rid of nodes that a rule wants swapped, or be
 * larger. */
static void consider_moving(hs_engine *engine, size_t index) {
    const hs_job_row *row = &engine->model->rows[index];
    hs_job *job = &engine->state.jobs[index];
    const bool swaps = (engine->step.jobs[index].found.actions & HS_SWAP) != 0;
    if (!hs_job_is_running(job) || job->asked_to_move ||
        !(swaps || (job->strength < 1 && row->plan.spec->regrow))) {
        return;
    }
    if (hs_roster_plan(engine, index, false).gpus / row->gpus > (swaps ? 0 : job->strength)) {
        job->asked_to_move = job->asked_to_checkpoint = true;
        shun_swapped(engine, row->sets, index);
        shun_swapped(engine, row->design->spare_sets, index);
    }
}

/* Without enough sound nodes, a job that is down waits for those that it has. */
static void regroup(hs_engine *engine, size_t index) {
    const hs_job *job = &engine->state.jobs[index];
    hs_job_survey *found = &engine->step.jobs[index].found;
    hs_roster roster = hs_roster_plan(engine, index, false);
    roster = roster.gpus > 0 ? roster : hs_roster_plan(engine, index, true);
    const hs_time replaced_at =
        job->stopped_at + hs_time_from(engine->model->rows[index].plan.spec->replace_s);
    if (roster.joining_gpus > 0 && hs_now(engine) < replaced_at) {
        found->short_of_gpus = true;
        found->spares_at = replaced_at;
    } else if (roster.gpus > 0) {
        take_roster(engine, &roster, job->strength);
    }
    update_phase(engine, index, true);
}

static void release_listed(hs_engine *engine, hs_slice listed, size_t holder) {
    HS_EACH_SET (set, engine->model, listed) {
        const hs_set_state *state = &engine->state.sets[*set];
        if (state->orders.holder == holder ||
            (state->orders.holder == HS_NONE && state->idle_since == HS_NEVER)) {
            hs_queue_release(engine, *set, true);
        }
    }
}

static void retire(hs_engine *engine, size_t index) {
    const hs_job_row *row = &engine->model->rows[index];
    const hs_job *job = &engine->state.jobs[index];
    hs_job_totals *totals = &engine->state.finished[row->design - engine->model->jobs];
    totals->steps += floor(job->done.steps + 1e-6);
    totals->lost_s += hs_job_lost_s(job);
    release_listed(engine, row->sets, index);
    release_listed(engine, row->design->spare_sets, index);
    hs_queue_drop(engine, index);
}

static void update_job(hs_engine *engine, size_t index) {
    const hs_job *job = &engine->state.jobs[index];
    if (job->phase == HS_JOB_QUEUED) {
        start_job(engine, index);
    } else if (!is_flexible(engine, index)) {
        update_phase(engine, index, true);
    } else {
        consider_moving(engine, index);
        update_phase(engine, index, false);
        if (job->phase == HS_JOB_DOWN) {
            regroup(engine, index);
        }
    }
    if (job->phase == HS_JOB_DONE) {
        retire(engine, index);
    }
}

/* Returns when the next job joins the queue. */
static hs_time update_jobs(hs_engine *engine) {
    const hs_time next = hs_queue_admit(engine);
    (void)hs_queue_tidy(engine);
    do {
        survey_holders(engine);
        for (size_t i = 0, count = engine->state.site->queue.active_count; i < count; i++) {
            update_job(engine, engine->state.active[i]);
        }
    } while (hs_queue_tidy(engine));
    return next;
}

void hs_jobs_update(hs_engine *engine) {
    (void)update_jobs(engine);
}

hs_time hs_jobs_control(hs_engine *engine) {
    const hs_time now = hs_now(engine);
    hs_time next = update_jobs(engine);
    const bool many = engine->step.site->passes_swings = hs_swings_are_many(engine);
    HS_EACH_ACTIVE (job, engine) {
        const hs_job_row *row = &engine->model->rows[*job];
        hs_job_step *step = &engine->step.jobs[*job];
        step->swings.count = 0;
        next = hs_earlier(next, many && !step->found.troubled && !row->design->dies_lag
                                    ? hs_swings_plan(engine, *job)
                                    : hs_job_next_change(&engine->state.jobs[*job], &row->plan, now));
        next = hs_sooner_after(now, next, step->found.spares_at);
        next = row->design->trace != NULL ? hs_earlier(next, hs_job_next_trace_change(engine, *job)) : next;
    }
    return next;
}

void hs_jobs_try(hs_engine *engine) {
    if (engine->step.site->passes_swings) {
        HS_EACH_ACTIVE (job, engine) {
            engine->step.jobs[*job].mean = hs_swings_mean(engine, *job);
        }
    }
}

static void add_batch_pace(hs_engine *engine, size_t index) {
    const hs_model *model = engine->model;
    const hs_batch *batch = &model->batches[index];
    const hs_batch_step *step = &engine->step.batches[index];
    const hs_rack_class *rack = &model->racks[batch->rack];
    hs_job_pace *pace = &engine->step.jobs[step->job].pace;
    const bool idle = model->rows[step->job].plan.spec->kind == HS_INFERENCE &&
                      (engine->state.sets[batch->set].orders.actions & HS_DRAIN) != 0;
    if (idle || !step->fast_path) {
        pace->missing_gpus += (idle ? batch->gpus : step->held.missing_work) * rack->count *
                              model->circuits[rack->circuit].count;
    }
    if (!idle && !step->fast_path) {
        pace->slowest = hs_min(pace->slowest, step->held.slowest_clock);
        pace->slowest_at_end = hs_min(pace->slowest_at_end, step->held.slowest_end_clock);
    }
}

/* Only a job that flows goes by its pace. */
static void find_paces(hs_engine *engine) {
    bool any_flows = false;
    HS_EACH_ACTIVE (job, engine) {
        engine->step.jobs[*job].pace = (hs_job_pace){.slowest = 1, .slowest_at_end = 1};
        any_flows = any_flows || engine->state.jobs[*job].phase == HS_JOB_FLOWING;
    }
    for (size_t c = 0; any_flows && c < engine->model->circuit_count; c++) {
        const hs_circuit *circuit = &engine->model->circuits[c];
        const bool calm = engine->step.circuits[c].fast_path && engine->state.circuits[c].any_actions == 0;
        for (size_t b = circuit->first_batch; !calm && b < circuit->first_batch + circuit->batch_count; b++) {
            const size_t job = engine->step.batches[b].job;
            if (job != HS_NONE && engine->state.jobs[job].phase == HS_JOB_FLOWING) {
                add_batch_pace(engine, b);
            }
        }
    }
}

void hs_jobs_commit(hs_engine *engine) {
    find_paces(engine);
    HS_EACH_ACTIVE (index, engine) {
        const hs_job_row *row = &engine->model->rows[*index];
        hs_job *job = &engine->state.jobs[*index];
        hs_job_step *step = &engine->step.jobs[*index];
        const double pace = row->plan.spec->kind == HS_INFERENCE ? 1 - step->pace.missing_gpus / row->gpus
                                                                 : step->pace.slowest;
        job->waiting_share = hs_job_waiting_share(job, &row->plan, step->clock,
                                                  hs_max(step->clock * step->pace.slowest_at_end, 1e-9));
        step->lost_before_s = hs_job_lost_s(job);
        job->energy_J += step->power_W * engine->step.site->step_s;
        hs_job_advance(job, &row->plan, hs_swings_commit(engine, *index), hs_max(step->clock * pace, 1e-9));
    }
}

void hs_jobs_ask(hs_engine *engine, size_t design, hs_verb verb) {
    HS_EACH_ACTIVE (index, engine) {
        hs_job *job = &engine->state.jobs[*index];
        if (engine->model->rows[*index].design == &engine->model->jobs[design]) {
            *(verb == HS_DO_CRASH ? &job->asked_to_crash : &job->asked_to_checkpoint) = true;
        }
    }
}
