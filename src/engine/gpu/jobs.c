#include "engine/gpu/jobs.h"

#include "base/numeric.h"
#include "engine/gpu/swings.h"

/* A step ends where a trace moves by more than this share of full power; smaller changes are averaged. */
static const double TRACE_CHANGE = 0.03;
static const hs_time SHORTEST_TRACE_STEP = HS_SECOND / 20;

/* A trace starts steady at the mean of this much of it: some swings, but no later change of load. */
static const double OPENING_S = 30;

static bool has_job(uint64_t jobs, size_t job) {
    return (jobs >> job & 1U) != 0;
}

/* Masks of the jobs that are in each condition. */
typedef struct {
    uint64_t holding;
    uint64_t short_of_gpus;
    uint64_t drained;
    uint64_t paused;
    uint64_t held;
    uint64_t troubled; /* its GPUs do not all run freely, or have dies that lag */
    double catch_up_s[HS_MOST_JOBS];
} job_survey;

static void survey_batches(const hs_engine *engine, const hs_circuit *circuit, job_survey *found) {
    const hs_model *model = engine->model;
    for (size_t b = circuit->first_batch; b < circuit->first_batch + circuit->batch_count; b++) {
        const hs_batch_state *batch = &engine->state.batches[b];
        const uint64_t holders = model->batches[b].jobs & found->holding;
        found->short_of_gpus |= batch->off_gpus > 0 ? model->batches[b].jobs : 0;
        if (batch->slow_path && holders != 0) {
            double *catch_up_s = &found->catch_up_s[__builtin_ctzll(holders)];
            *catch_up_s = hs_max(*catch_up_s, batch->catch_up_s);
        }
    }
}

static void survey(const hs_engine *engine, job_survey *found) {
    const hs_model *model = engine->model;
    found->holding = found->short_of_gpus = found->drained = found->paused = found->held = found->troubled =
        0;
    for (size_t j = 0; j < model->job_count; j++) {
        found->holding |= (uint64_t)hs_job_holds_gpus(&engine->state.jobs[j]) << j;
        found->catch_up_s[j] = 0;
    }
    for (size_t c = 0; c < model->circuit_count; c++) {
        const unsigned actions = engine->state.circuits[c].actions;
        found->drained |= actions & HS_DRAIN ? model->circuits[c].jobs : 0;
        found->paused |= actions & HS_PAUSE_ADMISSION ? model->circuits[c].jobs : 0;
        found->held |= actions & HS_HOLD_NEW_JOBS ? model->circuits[c].jobs : 0;
        found->troubled |=
            engine->state.circuits[c].slow_path || actions != 0 || model->circuits[c].kind->stack.die_J_K > 0
                ? model->circuits[c].jobs
                : 0;
        if (engine->state.circuits[c].slow_path) {
            survey_batches(engine, &model->circuits[c], found);
        }
    }
}

/* Whether a rival holds the job's GPUs, or has been queued for longer. */
static bool must_wait(const hs_engine *engine, size_t index, uint64_t holding) {
    const hs_job *jobs = engine->state.jobs;
    const uint64_t rivals = engine->model->jobs[index].rivals;
    for (size_t j = 0; rivals != 0 && j < engine->model->job_count; j++) {
        if (has_job(rivals, j) && jobs[j].phase == HS_JOB_QUEUED && jobs[j].until < jobs[index].until) {
            return true;
        }
    }
    return (rivals & holding) != 0;
}

/* An averaged job has no phases in which to wait for a pod that a policy caps, so all of it takes the cap. */
static double policy_cap(const hs_engine *engine, size_t index) {
    const hs_job_design *job = &engine->model->jobs[index];
    const bool averaged =
        engine->fidelity.averaged && job->trace == NULL && job->plan.spec->kind == HS_TRAINING;
    double cap = INFINITY;
    for (size_t c = 0; averaged && c < engine->model->circuit_count; c++) {
        cap = has_job(engine->model->circuits[c].jobs, index) ? hs_min(cap, engine->state.circuits[c].cap)
                                                              : cap;
    }
    return cap;
}

/* A trace's readings are capped as they come, so its level for computing is only their scale. */
static void read_levels(hs_engine *engine, size_t index) {
    const hs_job_design *job = &engine->model->jobs[index];
    hs_job_step *step = &engine->step.jobs[index];
    const double load = hs_input_value(engine, job->load);
    const double cap = fmin(hs_input_value(engine, job->power_cap), policy_cap(engine, index));
    const double computing = job->trace == NULL ? hs_min(cap, load) : load;
    const double idle = job->firmware->spec->idle_power;
    step->share = hs_allowed_share(idle, load, computing);
    step->clock = step->share < 1 ? hs_clock_at(&job->firmware->curve, step->share) : 1;
    step->levels = (hs_job_levels){computing, hs_min(job->plan.spec->comm_power, computing), idle,
                                   hs_min(hs_input_value(engine, job->power_floor), cap), cap};
}

double hs_job_replayed_s(const hs_job_spec *spec, double until_s) {
    return hs_min(until_s, spec->trace_loop ? hs_max(until_s - spec->trace_shift_s, 1) : 2 * OPENING_S);
}

double hs_job_trace_cycle_s(const hs_engine *engine, size_t job) {
    const hs_job_design *design = &engine->model->jobs[job];
    const hs_job *state = &engine->state.jobs[job];
    if (design->trace == NULL || !design->plan.spec->trace_loop) {
        return 0;
    }
    const double length_s = hs_trace_length_s(design->trace);
    return state->running_s > 0 ? hs_min(length_s, state->running_s) : length_s;
}

double hs_job_trace_position_s(const hs_engine *engine, size_t job) {
    const hs_job *state = &engine->state.jobs[job];
    const double position_s = engine->model->jobs[job].plan.spec->trace_shift_s + state->running_s;
    const double until_s = state->replay_until_s;
    const double replayed_s = hs_job_replayed_s(engine->model->jobs[job].plan.spec, until_s);
    return until_s > 0 ? until_s - replayed_s + fmod(position_s - until_s + 1e-6, replayed_s) : position_s;
}

static hs_time next_trace_change(const hs_engine *engine, size_t index) {
    const hs_job_design *job = &engine->model->jobs[index];
    if (job->trace == NULL || engine->state.jobs[index].phase != HS_JOB_FLOWING || engine->settling ||
        engine->fidelity.averaged) {
        return HS_NEVER;
    }
    /* The running time is a sum of steps, and may fall a hair short of the edge that the last one landed on.
     */
    const double from_s = hs_job_trace_position_s(engine, index);
    const double until_s = engine->state.jobs[index].replay_until_s;
    const double horizon_s =
        hs_min(from_s + hs_seconds(engine->state.site->proposed_step) * 2, until_s > 0 ? until_s : INFINITY);
    const double change_s = hs_trace_next_change_s(job->trace, job->plan.spec->trace_loop, from_s + 1e-5,
                                                   horizon_s, TRACE_CHANGE * job->trace_least_full_W);
    return hs_now(engine) + hs_later(hs_time_from(change_s - from_s), SHORTEST_TRACE_STEP);
}

static bool update_job(hs_engine *engine, size_t index, job_survey *found) {
    hs_job *job = &engine->state.jobs[index];
    /* Inference gives up only the pods that are drained; see hs_batch_demand. */
    const bool lockstep = engine->model->jobs[index].plan.spec->kind == HS_TRAINING;
    const hs_job_senses senses = {.gpus_free = !must_wait(engine, index, found->holding),
                                  .gpus_ready = !has_job(found->short_of_gpus, index),
                                  .drained = lockstep && has_job(found->drained, index),
                                  .may_start = !has_job(found->paused | found->held, index),
                                  .may_restart = !has_job(found->paused, index),
                                  .catch_up_s = found->catch_up_s[index],
                                  .clock = engine->step.jobs[index].clock};
    job->smoothed = engine->fidelity.averaged;
    const hs_event_kinds happened =
        hs_job_update(job, &engine->model->jobs[index].plan, &senses, hs_now(engine));
    hs_engine_log(engine, happened, engine->model->jobs[index].unit);
    found->holding = (found->holding & ~(UINT64_C(1) << index)) | (uint64_t)hs_job_holds_gpus(job) << index;
    return (happened & HS_EVENT_BIT(HS_JOB_FINISH)) != 0;
}

/* Returns the jobs that are troubled. */
static uint64_t update_jobs(hs_engine *engine) {
    const hs_model *model = engine->model;
    job_survey found;
    survey(engine, &found);
    for (bool freed = true; freed;) {
        freed = false;
        for (size_t j = 0; j < model->job_count; j++) {
            read_levels(engine, j);
            freed = update_job(engine, j, &found) || freed;
        }
    }
    engine->step.site->jobs_holding = found.holding;
    return found.troubled;
}

void hs_jobs_update(hs_engine *engine) {
    (void)update_jobs(engine);
}

hs_time hs_jobs_control(hs_engine *engine) {
    const hs_model *model = engine->model;
    const uint64_t troubled = update_jobs(engine);
    const bool many = engine->step.site->passes_swings = hs_swings_are_many(engine);
    hs_time next = HS_NEVER;
    for (size_t j = 0; j < model->job_count; j++) {
        engine->step.jobs[j].swings.count = 0;
        next = hs_earlier(
            next, many && !has_job(troubled, j)
                      ? hs_swings_plan(engine, j)
                      : hs_job_next_change(&engine->state.jobs[j], &model->jobs[j].plan, hs_now(engine)));
        next = hs_earlier(next, next_trace_change(engine, j));
    }
    return next;
}

void hs_jobs_try(hs_engine *engine) {
    for (size_t j = 0; engine->step.site->passes_swings && j < engine->model->job_count; j++) {
        engine->step.jobs[j].mean = hs_swings_mean(engine, j);
    }
}

static double trace_share(const hs_engine *engine, size_t index, const hs_batch *batch) {
    const hs_job_design *job = &engine->model->jobs[index];
    const hs_job_spec *spec = job->plan.spec;
    const hs_rack_class *rack = &engine->model->racks[batch->rack];
    const size_t channels = job->trace->channel_count;
    const hs_job *state = &engine->state.jobs[index];
    const double opening_s =
        hs_min(OPENING_S, hs_min(hs_trace_length_s(job->trace), engine->model->scenario->duration_s));
    double from_s = hs_job_trace_position_s(engine, index);
    double to_s = from_s + (engine->settling ? opening_s : engine->step.site->step_s);
    if (state->replay_until_s > 0 && to_s > state->replay_until_s) {
        from_s =
            state->replay_until_s - hs_min(to_s - from_s, hs_job_replayed_s(spec, state->replay_until_s));
        to_s = state->replay_until_s;
    }
    const size_t first = spec->trace_per == HS_TRACE_MEAN ? 0 : batch->place[spec->trace_per] % channels;
    const size_t count = spec->trace_per == HS_TRACE_MEAN ? channels : 1;
    double mean_W = 0;
    for (size_t channel = first; channel < first + count; channel++) {
        mean_W += hs_trace_mean_W(job->trace, channel, spec->trace_loop, from_s, to_s) / (double)count;
    }
    return mean_W / hs_trace_full_W(spec, engine->model->circuits[rack->circuit].kind, rack->kind);
}

/* How far the die's peak lies above where the mean power would hold it, for each watt of full power: the
   periodic response of one lump to a square wave. */
static double ripple_K_W(const hs_job_spec *spec, const hs_job_step *job, const hs_plate_stack *stack,
                         double conductance_W_K, double mean) {
    const double high = hs_max(job->levels.computing, job->levels.floor);
    const double low = hs_max(job->levels.communicating, job->levels.floor);
    const double rate = conductance_W_K / (stack->plate_J_K + stack->die_J_K);
    const double compute_s = spec->step_s * spec->compute_fraction / job->clock;
    const double period_s = compute_s + spec->step_s * (1 - spec->compute_fraction);
    const double crest = hs_between(
        low, high, compute_s * hs_mean_decay(rate * compute_s) / (period_s * hs_mean_decay(rate * period_s)));
    /* Pauses that draw more than the work itself can put the mean above the crest. */
    return hs_max((high - mean) * stack->die_K_W + hs_ratio(crest - mean, conductance_W_K, 0), 0);
}

static void demand_of_job(hs_engine *engine, size_t index, const hs_pod_kind *pod) {
    hs_batch_step *step = &engine->step.batches[index];
    hs_gpu_demand *demand = &step->demand;
    const hs_job_design *design = &engine->model->jobs[step->job];
    const hs_job_spec *spec = design->plan.spec;
    const hs_job *job = &engine->state.jobs[step->job];
    const hs_job_step *job_step = &engine->step.jobs[step->job];
    hs_job_levels levels = job_step->levels;
    levels.idle = pod->gpu->idle_power;
    const bool flowing = job->phase == HS_JOB_FLOWING || engine->settling;
    if (design->trace != NULL && (flowing || job->phase == HS_JOB_RESTARTING)) {
        levels.computing *= trace_share(engine, step->job, &engine->model->batches[index]);
    }
    double share =
        hs_job_power(job, spec, &levels, hs_seconds(hs_now(engine)) + engine->step.site->step_s / 2);
    if (flowing && design->trace != NULL) {
        share = hs_max(levels.computing, levels.floor);
        demand->cap_W = hs_min(demand->cap_W, levels.cap * demand->full_W);
        demand->leakage_per_K = 0;
    } else if (flowing) {
        share = hs_job_mean_power(spec, &levels, job_step->clock, design->plan.flows);
        if (engine->fidelity.averaged && spec->kind == HS_TRAINING) {
            demand->ripple_K = demand->full_W * ripple_K_W(spec, job_step, &pod->stack,
                                                           engine->state.batches[index].hottest_W_K, share);
        }
    } else if (hs_swings_within_step(engine, step->job)) {
        share = job_step->mean;
    } else if (job->phase == HS_JOB_COMPUTING || job->phase == HS_JOB_WAITING) {
        demand->pace = job->phase == HS_JOB_COMPUTING ? HS_KEEPING_PACE : HS_CATCHING_UP;
    }
    demand->wanted_W = share * demand->full_W;
    demand->waiting_W = hs_max(levels.communicating, levels.floor) * demand->full_W;
    if (flowing && !engine->settling) {
        demand->waiting_share = job->waiting_share;
        /* A low reading already stands for a wait. */
        demand->waiting_W =
            design->trace != NULL ? hs_min(demand->waiting_W, demand->wanted_W) : demand->waiting_W;
    }
    demand->job_share = job_step->share;
    demand->job_clock = job_step->share < 1 && design->firmware != &pod->firmware
                            ? hs_clock_at(&pod->firmware.curve, job_step->share)
                            : job_step->clock;
}

static bool is_drained(const hs_engine *engine, size_t batch) {
    const size_t circuit = engine->model->racks[engine->model->batches[batch].rack].circuit;
    return (engine->state.circuits[circuit].actions & HS_DRAIN) != 0;
}

void hs_batch_demand(hs_engine *engine, size_t batch) {
    const hs_model *model = engine->model;
    const hs_rack_class *rack = &model->racks[model->batches[batch].rack];
    const hs_pod_kind *pod = model->circuits[rack->circuit].kind;
    hs_batch_step *step = &engine->step.batches[batch];
    const uint64_t holders = model->batches[batch].jobs & engine->step.site->jobs_holding;
    const double full_W = hs_pod_input_value(engine, &engine->model->circuits[rack->circuit], pod->gpu_power);
    const bool drained = is_drained(engine, batch);
    const double jobless =
        model->batches[batch].jobs != 0 || drained
            ? pod->gpu->idle_power
            : hs_pod_input_value(engine, &engine->model->circuits[rack->circuit], pod->gpu_load);
    step->job = holders != 0 ? (size_t)__builtin_ctzll(holders) : HS_NONE;

    step->demand = (hs_gpu_demand){.full_W = full_W,
                                   .wanted_W = rack->kind->spec->powered * jobless * full_W,
                                   .cap_W = engine->state.circuits[rack->circuit].cap * full_W,
                                   .job_share = 1,
                                   .job_clock = 1,
                                   .leakage_per_K = pod->gpu->leakage_per_K,
                                   .may_escalate = !engine->settling};
    if (step->job != HS_NONE && !(drained && model->jobs[step->job].plan.spec->kind == HS_INFERENCE)) {
        demand_of_job(engine, batch, pod);
    }
}

typedef struct {
    double slowest;        /* clock, over the step */
    double slowest_at_end; /* which the others wait for in the next */
    double missing_gpus;   /* how many GPUs' worth of work was not done */
} job_pace;

static void add_batch_pace(const hs_engine *engine, size_t index, bool idle, job_pace *pace) {
    const hs_batch *batch = &engine->model->batches[index];
    const hs_rack_class *rack = &engine->model->racks[batch->rack];
    const hs_held_sums *held = &engine->step.batches[index].held;
    pace->missing_gpus += (idle ? batch->gpus : held->missing_work) * rack->count *
                          engine->model->circuits[rack->circuit].count;
    if (!idle) {
        pace->slowest = hs_min(pace->slowest, held->slowest_clock);
        pace->slowest_at_end = hs_min(pace->slowest_at_end, held->slowest_end_clock);
    }
}

void hs_jobs_commit(hs_engine *engine) {
    const hs_model *model = engine->model;
    const double step_s = engine->step.site->step_s;
    for (size_t j = 0; j < model->job_count; j++) {
        hs_job *job = &engine->state.jobs[j];
        hs_job_step *step = &engine->step.jobs[j];
        const bool inference = model->jobs[j].plan.spec->kind == HS_INFERENCE;
        job_pace found = {.slowest = 1, .slowest_at_end = 1};
        for (size_t b = 0; job->phase == HS_JOB_FLOWING && b < model->batch_count; b++) {
            const bool idle = inference && is_drained(engine, b);
            if (engine->step.batches[b].job == j && (idle || !engine->step.batches[b].fast_path)) {
                add_batch_pace(engine, b, idle, &found);
            }
        }
        const double pace = inference ? 1 - found.missing_gpus / model->jobs[j].gpus : found.slowest;
        job->waiting_share = hs_job_waiting_share(&model->jobs[j].plan, step->clock,
                                                  hs_max(step->clock * found.slowest_at_end, 1e-9));
        step->lost_before_s = hs_job_lost_s(job);
        job->energy_J += step->power_W * step_s;
        hs_job_advance(job, &model->jobs[j].plan, hs_swings_commit(engine, j),
                       hs_max(step->clock * pace, 1e-9));
    }
}
