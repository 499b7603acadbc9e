#include "workload/job.h"

#include "base/numeric.h"
#include "base/random.h"

enum { JITTER_DRAW = 1, CRASH_DRAW = 2 };

/* A GPU this close behind has caught up. */
static const double CAUGHT_UP_S = 5e-4;
static const double ROUNDING_S = 1e-6;

static double time_to_crash_s(const hs_job *job, const hs_job_plan *plan) {
    const double draw = hs_random_uniform(hs_key(hs_key(plan->key, CRASH_DRAW), job->crashes));
    return isnan(plan->spec->crash_every_s) ? INFINITY
                                            : job->running_s - plan->spec->crash_every_s * log(draw);
}

static double pause_share(const hs_pause_spec *pause) {
    return isnan(pause->every_s) ? 0 : pause->time_s / pause->every_s;
}

static bool has_steps(const hs_job_spec *spec) {
    return spec->kind == HS_TRAINING && spec->trace == NULL;
}

/* The time that a second of work takes at a given clock and strength. */
static double work_time(const hs_job_spec *spec, double clock, double strength, bool with_pauses) {
    if (!has_steps(spec)) {
        return 1 / clock / strength;
    }
    const double steps = (spec->compute_fraction / clock + 1 - spec->compute_fraction) / strength;
    return with_pauses ? steps + pause_share(&spec->checkpoint) + pause_share(&spec->evaluation) : steps;
}

/* The same for a job while it flows. */
static double stretch(const hs_job_plan *plan, double clock, double strength) {
    return work_time(plan->spec, clock, strength, plan->flows);
}

/* What a job that was under way when the run began had done since its last checkpoint. */
static double unsaved_s(const hs_job_plan *plan) {
    const double work_s = plan->ran_s / work_time(plan->spec, 1, 1, true);
    return isnan(plan->spec->checkpoint.every_s) ? work_s : fmod(work_s, plan->spec->checkpoint.every_s);
}

hs_job hs_job_queued(const hs_job_plan *plan) {
    const hs_job_spec *spec = plan->spec;
    const double work_s = unsaved_s(plan);
    hs_job job = {.until = hs_time_from(plan->start_s),
                  .done.work_s = work_s,
                  .saved = {.steps = has_steps(spec) ? -work_s / spec->step_s : 0,
                            .useful_s = -work_s * stretch(plan, plan->first_clock, 1)},
                  .strength = 1,
                  /* A log was written without the scenario's cap. */
                  .ends_at_s = plan->logged_s > 0
                                   ? plan->logged_s * work_time(spec, plan->first_clock, 1, true) /
                                         work_time(spec, 1, 1, true)
                                   : INFINITY,
                  .latest_step_s = NAN,
                  .started_at = HS_NEVER,
                  .finished_at = HS_NEVER};
    job.crash_after_s = time_to_crash_s(&job, plan);
    return job;
}

bool hs_job_holds_gpus(const hs_job *job) {
    return job->phase != HS_JOB_QUEUED && job->phase != HS_JOB_DONE;
}

bool hs_job_is_running(const hs_job *job) {
    return job->phase >= HS_JOB_COMPUTING && job->phase <= HS_JOB_EVALUATING;
}

double hs_job_lost_s(const hs_job *job) {
    double sum_s = 0;
    for (int account = HS_LOST_SLOWDOWN; account < HS_JOB_ACCOUNTS; account++) {
        sum_s += job->lost_s[account];
    }
    return sum_s;
}

double hs_job_kept_s(const hs_job *job, const hs_job_plan *plan) {
    return hs_max(job->done.work_s + job->step_done_s - unsaved_s(plan), 0);
}

static void enter(hs_job *job, hs_job_phase phase, hs_time now, double length_s) {
    job->phase = phase;
    job->until = isfinite(length_s) ? now + hs_time_from(length_s) : HS_NEVER;
}

static bool passed_multiple(double before_s, double after_s, double every_s) {
    return floor((after_s + ROUNDING_S) / every_s) > floor((before_s + ROUNDING_S) / every_s);
}

static hs_event_kinds finish(hs_job *job, hs_time now) {
    job->finished_at = now;
    enter(job, HS_JOB_DONE, now, INFINITY);
    return HS_EVENT_BIT(HS_JOB_FINISH);
}

/* Between steps: finish, pause, or go on. */
static hs_event_kinds go_on(hs_job *job, const hs_job_plan *plan, const hs_job_senses *senses, hs_time now) {
    const hs_job_spec *spec = plan->spec;
    if (job->done.work_s >= spec->length_s - ROUNDING_S) {
        return finish(job, now);
    }
    job->step_clock = senses->clock;
    if (job->checkpoint_due || job->asked_to_checkpoint) {
        job->extra_checkpoint = !job->checkpoint_due;
        job->checkpoint_due = false;
        enter(job, HS_JOB_CHECKPOINTING, now, spec->checkpoint.time_s);
    } else if (job->done.evaluation_due) {
        job->done.evaluation_due = false;
        enter(job, HS_JOB_EVALUATING, now, spec->evaluation.time_s);
    } else if (plan->flows || job->smoothed) {
        enter(job, HS_JOB_FLOWING, now, INFINITY);
    } else {
        /* The count is negative after a rollback to before the run. */
        const uint64_t key = hs_key(hs_key(plan->key, JITTER_DRAW), (uint64_t)(int64_t)job->done.steps);
        job->step_work_s = spec->step_s * (spec->jitter > 0 ? 1 + spec->jitter * hs_random_scatter(key) : 1);
        job->step_began = now;
        enter(job, HS_JOB_COMPUTING, now,
              job->step_work_s * spec->compute_fraction / senses->clock / job->strength);
    }
    return 0;
}

static hs_event_kinds finish_step(hs_job *job, const hs_job_plan *plan, const hs_job_senses *senses,
                                  hs_time now) {
    const double before_s = job->done.work_s;
    job->done.work_s += job->step_work_s;
    job->step_done_s = 0;
    job->done.steps++;
    job->latest_step_s = hs_seconds(now - job->step_began);
    job->done.evaluation_due = passed_multiple(before_s, job->done.work_s, plan->spec->evaluation.every_s);
    if (passed_multiple(before_s, job->done.work_s, plan->spec->checkpoint.every_s)) {
        job->extra_checkpoint = false;
        enter(job, HS_JOB_CHECKPOINTING, now, plan->spec->checkpoint.time_s);
        return 0;
    }
    return go_on(job, plan, senses, now);
}

static void wait_for_slowest(hs_job *job, const hs_job_plan *plan, const hs_job_senses *senses, hs_time now) {
    if (senses->catch_up_s > CAUGHT_UP_S) {
        enter(job, HS_JOB_WAITING, now, senses->catch_up_s);
    } else {
        const hs_time whole = hs_time_from(job->step_work_s / job->strength);
        job->phase = HS_JOB_COMMUNICATING;
        job->until =
            now + whole - hs_time_from(job->step_work_s * plan->spec->compute_fraction / job->strength);
    }
}

/* Inference makes do with the GPUs that it has. */
static bool has_its_gpus(const hs_job_plan *plan, const hs_job_senses *senses) {
    return senses->gpus_ready || plan->spec->kind == HS_INFERENCE;
}

static hs_event_kinds interrupt(hs_job *job, const hs_job_plan *plan, const hs_job_senses *senses,
                                hs_time now) {
    const bool step_is_done = job->phase == HS_JOB_COMMUNICATING && now >= job->until;
    if (job->done.useful_s >= job->ends_at_s - ROUNDING_S && !step_is_done) {
        return finish(job, now);
    }
    const bool unlucky = job->running_s >= job->crash_after_s - ROUNDING_S;
    const bool crashed = job->asked_to_crash || unlucky || !has_its_gpus(plan, senses);
    const bool saving = job->asked_to_checkpoint || job->phase == HS_JOB_CHECKPOINTING;
    if (!crashed && (!(senses->drained || job->asked_to_move) || saving)) {
        return 0;
    }
    if (unlucky) {
        job->crashes++;
        job->crash_after_s = time_to_crash_s(job, plan);
    }
    if (plan->spec->kind == HS_TRAINING) {
        job->rollbacks += job->done.useful_s > job->saved.useful_s;
        job->lost_s[HS_LOST_ROLLBACK] += job->done.useful_s - job->saved.useful_s;
        job->done = job->saved;
        job->step_done_s = 0;
        job->checkpoint_due = false;
    }
    job->asked_to_checkpoint = job->asked_to_move = false;
    job->stopped_at = now;
    job->resumed_at = HS_NEVER;
    enter(job, HS_JOB_DOWN, now, INFINITY);
    const hs_event_kind orderly = senses->drained ? HS_JOB_DRAIN : HS_JOB_MOVE;
    return HS_EVENT_BIT(crashed ? HS_JOB_CRASH : orderly);
}

static hs_event_kinds leave_queue(hs_job *job, const hs_job_plan *plan, const hs_job_senses *senses,
                                  hs_time now) {
    job->overdue = now >= job->until && senses->gpus_free;
    job->held_by_policy = has_its_gpus(plan, senses) && (!senses->may_start || senses->drained);
    if (!job->overdue || !has_its_gpus(plan, senses) || job->held_by_policy) {
        return 0;
    }
    job->started_at = now;
    return go_on(job, plan, senses, now) | (now > 0 ? HS_EVENT_BIT(HS_JOB_START) : 0);
}

static hs_event_kinds recover(hs_job *job, const hs_job_plan *plan, const hs_job_senses *senses,
                              hs_time now) {
    job->held_by_policy = has_its_gpus(plan, senses) && (!senses->may_restart || senses->drained);
    if (!has_its_gpus(plan, senses) || senses->drained) {
        job->stopped_at = job->phase == HS_JOB_DOWN ? job->stopped_at : now;
        enter(job, HS_JOB_DOWN, now, INFINITY);
    } else if (job->phase == HS_JOB_DOWN && senses->may_restart) {
        enter(job, HS_JOB_RESTARTING, now, plan->spec->restart_s);
    } else if (job->phase == HS_JOB_RESTARTING && now >= job->until) {
        job->resumed_at = now;
        return go_on(job, plan, senses, now) | HS_EVENT_BIT(HS_JOB_RESTART);
    }
    return 0;
}

static hs_event_kinds change_phase(hs_job *job, const hs_job_plan *plan, const hs_job_senses *senses,
                                   hs_time now) {
    const bool due = now >= job->until;
    switch (job->phase) {
    case HS_JOB_QUEUED:
        return leave_queue(job, plan, senses, now);
    case HS_JOB_COMPUTING:
    case HS_JOB_WAITING:
        if (due || job->phase == HS_JOB_WAITING) {
            wait_for_slowest(job, plan, senses, now);
        }
        return 0;
    case HS_JOB_COMMUNICATING:
        return due ? finish_step(job, plan, senses, now) : 0;
    case HS_JOB_CHECKPOINTING:
        if (!due) {
            return 0;
        }
        job->saved = job->done;
        job->asked_to_checkpoint = false;
        return go_on(job, plan, senses, now) | HS_EVENT_BIT(HS_JOB_CHECKPOINT);
    case HS_JOB_FLOWING:
    case HS_JOB_EVALUATING:
        return due || job->phase == HS_JOB_FLOWING ? go_on(job, plan, senses, now) : 0;
    case HS_JOB_DOWN:
    case HS_JOB_RESTARTING:
        return recover(job, plan, senses, now);
    default:
        return 0;
    }
}

hs_event_kinds hs_job_update(hs_job *job, const hs_job_plan *plan, const hs_job_senses *senses, hs_time now) {
    hs_event_kinds happened = 0;
    job->asked_to_checkpoint =
        job->asked_to_checkpoint && hs_job_is_running(job) && plan->spec->kind == HS_TRAINING;
    hs_job_phase before = HS_JOB_DONE;
    while (before != job->phase || (hs_job_is_running(job) && now >= job->until)) {
        before = job->phase;
        happened |= hs_job_is_running(job) ? interrupt(job, plan, senses, now) : 0;
        job->asked_to_crash = false;
        happened |= change_phase(job, plan, senses, now);
    }
    return happened;
}

double hs_job_waiting_share(const hs_job *job, const hs_job_plan *plan, double clock, double pace) {
    return plan->spec->kind == HS_TRAINING && pace < clock
               ? 1 - stretch(plan, clock, job->strength) / stretch(plan, pace, job->strength)
               : 0;
}

static void flow(hs_job *job, const hs_job_plan *plan, double step_s, double pace) {
    const hs_job_spec *spec = plan->spec;
    const double work_s = hs_min(step_s / stretch(plan, pace, job->strength),
                                 isnan(spec->length_s) ? INFINITY : spec->length_s - job->done.work_s);
    const double useful_s = work_s * stretch(plan, plan->first_clock, 1);
    const hs_job_progress before = job->done;
    job->done =
        (hs_job_progress){before.work_s + work_s, before.steps + has_steps(spec) * work_s / spec->step_s,
                          before.useful_s + useful_s, false};
    job->lost_s[HS_LOST_SLOWDOWN] += work_s > 0 ? work_s * stretch(plan, pace, 1) - useful_s : step_s;
    job->lost_s[HS_LOST_SHRINKING] += work_s * (stretch(plan, pace, job->strength) - stretch(plan, pace, 1));
    job->latest_step_s = has_steps(spec) ? spec->step_s * work_time(spec, pace, job->strength, false) : NAN;
    const bool checkpoint_due = passed_multiple(before.work_s, job->done.work_s, spec->checkpoint.every_s);
    if (!plan->flows) {
        job->checkpoint_due = checkpoint_due;
        job->done.evaluation_due = passed_multiple(before.work_s, job->done.work_s, spec->evaluation.every_s);
    } else if (checkpoint_due) {
        const double saved_s =
            floor((job->done.work_s + ROUNDING_S) / spec->checkpoint.every_s) * spec->checkpoint.every_s;
        const double share = (saved_s - before.work_s) / work_s;
        job->saved = (hs_job_progress){saved_s, hs_between(before.steps, job->done.steps, share),
                                       before.useful_s + share * useful_s, false};
    }
}

void hs_job_advance(hs_job *job, const hs_job_plan *plan, double step_s, double pace) {
    const hs_job_account waiting = job->held_by_policy ? HS_LOST_POLICY : HS_LOST_RESTART;
    job->running_s += hs_job_is_running(job) ? step_s : 0;
    if (job->phase >= HS_JOB_COMPUTING && job->phase <= HS_JOB_COMMUNICATING) {
        job->lost_s[HS_LOST_SHRINKING] += step_s * (1 - job->strength);
        step_s *= job->strength;
    }
    switch (job->phase) {
    case HS_JOB_QUEUED:
        job->lost_s[waiting] += job->overdue ? step_s : 0;
        break;
    case HS_JOB_COMPUTING:
        job->step_done_s += step_s * job->step_clock;
        job->done.useful_s += step_s * job->step_clock / plan->first_clock;
        job->lost_s[HS_LOST_SLOWDOWN] += step_s * (1 - job->step_clock / plan->first_clock);
        break;
    case HS_JOB_WAITING:
        job->lost_s[HS_LOST_SLOWDOWN] += step_s;
        break;
    case HS_JOB_FLOWING:
        flow(job, plan, step_s, pace);
        break;
    case HS_JOB_CHECKPOINTING:
        *(job->extra_checkpoint ? &job->lost_s[HS_LOST_POLICY] : &job->done.useful_s) += step_s;
        break;
    case HS_JOB_COMMUNICATING:
        job->step_done_s += step_s;
        job->done.useful_s += step_s;
        break;
    case HS_JOB_EVALUATING:
        job->done.useful_s += step_s;
        break;
    case HS_JOB_DOWN:
        job->lost_s[waiting] += step_s;
        break;
    case HS_JOB_RESTARTING:
        job->lost_s[HS_LOST_RESTART] += step_s;
        break;
    case HS_JOB_DONE:
        break;
    }
}

static double next_multiple(double work_s, double every_s) {
    return (floor((work_s + ROUNDING_S) / every_s) + 1) * every_s;
}

/* The work at which a flowing job next finishes or pauses; NaN if it never does. */
static double next_pause_s(const hs_job *job, const hs_job_plan *plan) {
    const hs_job_spec *spec = plan->spec;
    return plan->flows
               ? spec->length_s
               : fmin(spec->length_s, fmin(next_multiple(job->done.work_s, spec->checkpoint.every_s),
                                           next_multiple(job->done.work_s, spec->evaluation.every_s)));
}

hs_time hs_job_next_stop(const hs_job *job, const hs_job_plan *plan, hs_time now) {
    const hs_time crash = now + hs_time_from(job->crash_after_s - job->running_s);
    if (isinf(job->ends_at_s)) {
        return crash;
    }
    /* The least time that a second of useful time can take in this phase. */
    double least = job->phase == HS_JOB_COMPUTING ? plan->first_clock / job->step_clock : 1;
    if (job->phase == HS_JOB_FLOWING) {
        least = stretch(plan, job->step_clock, job->strength) / stretch(plan, plan->first_clock, 1);
    }
    return hs_earlier(crash, now + hs_time_from(hs_max((job->ends_at_s - job->done.useful_s) * least, 1e-3)));
}

hs_time hs_job_next_change(const hs_job *job, const hs_job_plan *plan, hs_time now) {
    const hs_job_spec *spec = plan->spec;
    hs_time next = hs_sooner_after(now, HS_NEVER, job->until);
    if (hs_job_is_running(job)) {
        next = hs_sooner_after(now, next, hs_job_next_stop(job, plan, now));
    }
    if (job->phase == HS_JOB_FLOWING && !isnan(next_pause_s(job, plan))) {
        const double left_s =
            (next_pause_s(job, plan) - job->done.work_s) * stretch(plan, plan->first_clock, job->strength);
        next = hs_sooner_after(now, next, now + hs_time_from(hs_max(left_s, 1e-3)));
    }
    if (job->phase == HS_JOB_RESTARTING && spec->restart_ramp_s > 0) {
        next = hs_sooner_after(now, next,
                               hs_later(job->until - hs_time_from(spec->restart_ramp_s), now + HS_SECOND));
    }
    return next;
}

static double bounded(const hs_job_levels *levels, double power) {
    return hs_min(hs_max(power, levels->floor), levels->cap);
}

double hs_job_power(const hs_job *job, const hs_job_spec *spec, const hs_job_levels *levels, double time_s) {
    switch (job->phase) {
    case HS_JOB_COMPUTING:
    case HS_JOB_WAITING:
    case HS_JOB_FLOWING:
        return bounded(levels, levels->computing);
    case HS_JOB_COMMUNICATING:
        return bounded(levels, levels->communicating);
    case HS_JOB_CHECKPOINTING:
        return bounded(levels, spec->checkpoint.power);
    case HS_JOB_EVALUATING:
        return bounded(levels, spec->evaluation.power);
    case HS_JOB_RESTARTING:
        return hs_between(bounded(levels, levels->computing), levels->idle,
                          hs_min(hs_ratio(hs_seconds(job->until) - time_s, spec->restart_ramp_s, 1), 1));
    default:
        return levels->idle;
    }
}

double hs_job_mean_power(const hs_job_spec *spec, const hs_job_levels *levels, double clock,
                         double pause_weight) {
    if (spec->kind == HS_INFERENCE) {
        return bounded(levels, levels->computing);
    }
    const double shares[] = {spec->compute_fraction / clock, 1 - spec->compute_fraction,
                             pause_weight * pause_share(&spec->checkpoint),
                             pause_weight * pause_share(&spec->evaluation)};
    const double powers[] = {levels->computing, levels->communicating, spec->checkpoint.power,
                             spec->evaluation.power};
    double energy = 0;
    double time = 0;
    for (size_t i = 0; i < HS_COUNT_OF(shares); i++) {
        energy += shares[i] * bounded(levels, powers[i]);
        time += shares[i];
    }
    return energy / time;
}
