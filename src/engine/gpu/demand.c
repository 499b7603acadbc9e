#include "engine/gpu/demand.h"

#include "base/numeric.h"
#include "engine/gpu/swings.h"

/* A step ends where a trace moves by more than this share of full power; smaller changes are averaged. */
static const double TRACE_CHANGE = 0.03;
static const hs_time SHORTEST_TRACE_STEP = HS_SECOND / 20;

/* A trace starts steady at the mean of this much of it: some swings, but no later change of load. */
static const double OPENING_S = 30;

double hs_job_replayed_s(const hs_job_spec *spec, double until_s) {
    return hs_min(until_s, spec->trace_loop ? hs_max(until_s - spec->trace_shift_s, 1) : 2 * OPENING_S);
}

double hs_job_trace_cycle_s(const hs_engine *engine, size_t job) {
    const hs_job_design *design = engine->model->rows[job].design;
    const hs_job *state = &engine->state.jobs[job];
    if (design->trace == NULL || !design->plan.spec->trace_loop) {
        return 0;
    }
    const double length_s = hs_trace_length_s(design->trace);
    return state->running_s > 0 ? hs_min(length_s, state->running_s) : length_s;
}

double hs_job_trace_position_s(const hs_engine *engine, size_t job) {
    const hs_job *state = &engine->state.jobs[job];
    const hs_job_spec *spec = engine->model->rows[job].plan.spec;
    const double position_s = spec->trace_shift_s + state->running_s;
    const double until_s = state->replay_until_s;
    const double replayed_s = hs_job_replayed_s(spec, until_s);
    return until_s > 0 ? until_s - replayed_s + fmod(position_s - until_s + 1e-6, replayed_s) : position_s;
}

hs_time hs_job_next_trace_change(const hs_engine *engine, size_t job) {
    const hs_job_design *design = engine->model->rows[job].design;
    if (design->trace == NULL || engine->state.jobs[job].phase != HS_JOB_FLOWING || engine->settling ||
        engine->fidelity.averaged) {
        return HS_NEVER;
    }
    /* The running time is a sum of steps, and may fall a hair short of the edge that the last one landed on.
     */
    const double from_s = hs_job_trace_position_s(engine, job);
    const double until_s = engine->state.jobs[job].replay_until_s;
    const double horizon_s =
        hs_min(from_s + hs_seconds(engine->state.site->proposed_step) * 2, until_s > 0 ? until_s : INFINITY);
    const double change_s =
        hs_trace_next_change_s(design->trace, design->plan.spec->trace_loop, from_s + 1e-5, horizon_s,
                               TRACE_CHANGE * design->trace_least_full_W);
    return hs_now(engine) + hs_later(hs_time_from(change_s - from_s), SHORTEST_TRACE_STEP);
}

static double trace_share(const hs_engine *engine, size_t index, const hs_batch *batch) {
    const hs_job_design *job = engine->model->rows[index].design;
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

/* The periodic response of one lump to a square wave. */
double hs_batch_ripple_K(const hs_engine *engine, size_t batch, const hs_gpu_demand *demand) {
    const hs_model *model = engine->model;
    const size_t index = engine->step.batches[batch].job;
    if (index == HS_NONE || (engine->state.jobs[index].phase != HS_JOB_FLOWING && !engine->settling) ||
        model->rows[index].plan.spec->kind != HS_TRAINING || model->rows[index].design->trace != NULL) {
        return 0;
    }
    const hs_job_spec *spec = model->rows[index].plan.spec;
    const hs_job_step *job = &engine->step.jobs[index];
    const hs_plate_stack *stack =
        &model->circuits[model->racks[model->batches[batch].rack].circuit].kind->stack;
    const double conductance_W_K = engine->state.batches[batch].hottest_W_K;
    const double mean = demand->wanted_W / demand->full_W;
    const double high = hs_max(job->levels.computing, job->levels.floor);
    const double low = hs_max(job->levels.communicating, job->levels.floor);
    const double rate = conductance_W_K / (stack->plate_J_K + stack->die_J_K);
    const double step_s = spec->step_s / engine->state.jobs[index].strength;
    const double compute_s = step_s * spec->compute_fraction / job->clock;
    const double period_s = compute_s + step_s * (1 - spec->compute_fraction);
    const double crest = hs_between(
        low, high, compute_s * hs_mean_decay(rate * compute_s) / (period_s * hs_mean_decay(rate * period_s)));
    /* Pauses that draw more than the work itself can put the mean above the crest. */
    return demand->full_W *
           hs_max((high - mean) * stack->die_K_W + hs_ratio(crest - mean, conductance_W_K, 0), 0);
}

static void demand_of_job(const hs_engine *engine, size_t index, const hs_batch *batch,
                          const hs_pod_kind *pod, hs_gpu_demand *demand) {
    const hs_job_design *design = engine->model->rows[index].design;
    const hs_job_spec *spec = design->plan.spec;
    const hs_job *job = &engine->state.jobs[index];
    const hs_job_step *job_step = &engine->step.jobs[index];
    hs_job_levels levels = job_step->levels;
    levels.idle = pod->gpu->idle_power;
    const bool flowing = job->phase == HS_JOB_FLOWING || engine->settling;
    if (design->trace != NULL && (flowing || job->phase == HS_JOB_RESTARTING)) {
        levels.computing *= trace_share(engine, index, batch);
    }
    double share =
        hs_job_power(job, spec, &levels, hs_seconds(hs_now(engine)) + engine->step.site->step_s / 2);
    if (flowing && design->trace != NULL) {
        share = hs_max(levels.computing, levels.floor);
        demand->cap_W = hs_min(demand->cap_W, levels.cap * demand->full_W);
        demand->leakage_per_K = 0;
    } else if (flowing) {
        share = hs_job_mean_power(spec, &levels, job_step->clock, design->plan.flows * job->strength);
    } else if (hs_swings_within_step(engine, index)) {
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

hs_gpu_demand hs_batch_demand(const hs_engine *engine, size_t batch) {
    const hs_model *model = engine->model;
    const hs_batch *members = &model->batches[batch];
    const hs_rack_class *rack = &model->racks[members->rack];
    const hs_pod_kind *pod = model->circuits[rack->circuit].kind;
    const hs_orders *orders = &engine->state.sets[members->set].orders;
    const double full_W = hs_pod_input_value(engine, &model->circuits[rack->circuit], pod->gpu_power);
    const bool drained = (orders->actions & HS_DRAIN) != 0;
    const double jobless = model->sets[members->set].reserved || drained
                               ? pod->gpu->idle_power
                               : hs_pod_input_value(engine, &model->circuits[rack->circuit], pod->gpu_load);
    hs_gpu_demand demand = {.full_W = full_W,
                            .wanted_W = rack->kind->spec->powered * jobless * full_W,
                            .cap_W = orders->cap * full_W,
                            .job_share = 1,
                            .job_clock = 1,
                            .leakage_per_K = pod->gpu->leakage_per_K,
                            .may_escalate = !engine->settling};
    if (orders->holder != HS_NONE &&
        !(drained && model->rows[orders->holder].plan.spec->kind == HS_INFERENCE)) {
        demand_of_job(engine, orders->holder, members, pod, &demand);
    }
    return demand;
}
