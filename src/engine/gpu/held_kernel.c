/* GPUs that may be held back, in vector loops. A die held at its threshold is as linear as one that runs
   freely, so each class is given the constant power that ends the step where its own law would. The few for
   which that is not enough are then followed singly. */
#include "engine/gpu/kernel.h"

enum { CHUNK = 96 };

/* The most that a change of law within the step may put a plate out by. */
static const double CROSSING_ERROR_K = 0.01;
/* A die that lags is held by a constant power only while it is this near its threshold, and its plate moves
 * this little. */
static const double AT_THRESHOLD_K = 0.01;
static const double CREEP_K = 0.05;
static const double ROUNDING_K = 1e-9;

/* What is the same for a whole batch. Thresholds allow for the ripple. */
typedef struct {
    hs_gpu_demand demand;
    double unhindered_W;
    double idle_W;
    double least_W;
    double slowed_share;
    double throttle_C; /* these three are out of reach where they do not apply */
    double slowdown_C;
    double shutdown_C;
    double leakiest_C;
    double leakage_from_C;
    double settled_share;
    double die_K_W;
    double die_W_K;
    double held_decay; /* of a plate over the step, through its die alone */
    double crossing_K; /* the most that a plate may move while it changes law */
    double step_s;
} constants;

/* The arrays of some classes, from the first of them. */
typedef struct {
    size_t count;
    const double *members;
    const double *power_scale;
    const double *conductance_W_K;
    const double *plate_C;
    const double *die_C;
    const double *behind_s;
    const hs_gpu_mode *modes;
    hs_plate_responses to;
    double *next_plate_C;
    double *next_die_C;
    double *power_W;
    double *start_die_C;
    double *end_clocks;
    double *held_back_s;
    double *throttled_at_s;
    double *end_behind_s;
    hs_gpu_mode *end_modes;
    hs_gpu_mode *worst_modes;
} arrays;

/* What one loop hands to the next. */
typedef struct {
    double inlet_C[CHUNK];
    double free_W[CHUNK]; /* these two bound what the firmware allows */
    double floor_W[CHUNK];
    double clocks[CHUNK]; /* over the step */
    double singly[CHUNK]; /* 1 or 0 */
    double peak_C[CHUNK];
    double warming_K[CHUNK];
} scratch;

static constants constants_of(const hs_kernel_batch *batch) {
    const hs_gpu_spec *spec = batch->pod->gpu;
    const hs_plate_stack *stack = &batch->pod->stack;
    const hs_gpu_demand *demand = batch->demand;
    const double out_of_reach_C = 1e12;
    const bool escalates = spec->protection && demand->may_escalate;
    const double held_s = stack->die_K_W * stack->plate_J_K;
    return (constants){.demand = *demand,
                       .unhindered_W = hs_gpu_unhindered_W(demand),
                       .idle_W = spec->idle_power * demand->full_W,
                       .least_W = spec->min_power * demand->full_W,
                       .slowed_share = batch->pod->firmware.slowed_share,
                       .throttle_C = spec->protection ? spec->throttle_C - demand->ripple_K : out_of_reach_C,
                       .slowdown_C = escalates ? spec->slowdown_C - demand->ripple_K : out_of_reach_C,
                       .shutdown_C = escalates ? spec->shutdown_C - demand->ripple_K : out_of_reach_C,
                       .leakiest_C =
                           (spec->protection ? spec->throttle_C : HS_LEAKIEST_DIE_C) - demand->ripple_K,
                       .leakage_from_C = spec->leakage_from_C - demand->ripple_K,
                       .settled_share = batch->settled_share,
                       .die_K_W = stack->die_K_W,
                       .die_W_K = 1 / stack->die_K_W,
                       .held_decay = 1 - hs_decayed(batch->step_s / held_s),
                       .crossing_K = CROSSING_ERROR_K * 8 * held_s / batch->step_s,
                       .step_s = batch->step_s};
}

static arrays arrays_from(const hs_kernel_batch *batch, size_t first, size_t count) {
    const hs_engine *engine = batch->engine;
    const hs_plate_responses *to = batch->responses;
    const size_t lag = batch->pod->stack.die_J_K > 0 ? first : 0; /* those arrays may be empty */
    return (arrays){count,
                    engine->model->gpu_classes.members + first,
                    engine->model->gpu_classes.power_scale + first,
                    engine->work.conductance_W_K + first,
                    engine->state.plate_C + first,
                    engine->state.die_C + first,
                    engine->state.behind_s + first,
                    engine->state.modes + first,
                    {{to->plate.from_plate + lag, to->plate.from_die + lag, to->plate.from_power_K_W + first},
                     {to->die.from_plate + lag, to->die.from_die + lag, to->die.from_power_K_W + lag}},
                    engine->state.other_plate_C + first,
                    engine->state.other_die_C + first,
                    engine->step.gpu_power_W + first,
                    engine->step.start_die_C + first,
                    engine->step.end_clocks + first,
                    engine->step.held_back_s + first,
                    engine->step.throttled_at_s + first,
                    engine->step.end_behind_s + first,
                    engine->step.other_modes + first,
                    engine->step.worst_modes + first};
}

HS_INLINED double plate_change_K(const arrays *of, bool lags, size_t i, double inlet_C, double power_W) {
    const double plate_K = of->plate_C[i] - inlet_C;
    return lags ? (of->to.plate.from_plate[i] - 1) * plate_K +
                      of->to.plate.from_die[i] * (of->die_C[i] - inlet_C) +
                      of->to.plate.from_power_K_W[i] * power_W
                : of->to.plate.from_power_K_W[i] * (power_W - of->conductance_W_K[i] * plate_K);
}

HS_INLINED double unpowered_die_C(const arrays *of, size_t i, double inlet_C) {
    return inlet_C + of->to.die.from_plate[i] * (of->plate_C[i] - inlet_C) +
           of->to.die.from_die[i] * (of->die_C[i] - inlet_C);
}

/* With the die at its threshold, the plate decays through the die and the coolant together. */
HS_INLINED double holding_W(const constants *all, const arrays *of, bool lags, size_t i, double inlet_C) {
    if (lags) {
        return (all->throttle_C - unpowered_die_C(of, i, inlet_C)) / of->to.die.from_power_K_W[i];
    }
    const double gain_K_W = of->to.plate.from_power_K_W[i];
    const double loss_W_K = of->conductance_W_K[i];
    const double plate_K = of->plate_C[i] - inlet_C;
    const double both = 1 + all->die_K_W * loss_W_K;
    return loss_W_K * plate_K + (1 - (1 - loss_W_K * gain_K_W) * all->held_decay) *
                                    (all->throttle_C - inlet_C - both * plate_K) / (both * gain_K_W);
}

/* What would hold a die that does not lag at its threshold, over a given plate. */
HS_INLINED double instant_W(const constants *all, double plate_C) {
    return (all->throttle_C - plate_C) * all->die_W_K;
}

/* Whether a bound lies between two values. */
HS_INLINED bool parts(double bound, double a, double b) {
    return (a - bound) * (b - bound) < 0;
}

/* The power while it works, and the shares of that from which its clocks follow. */
HS_INLINED void allow(const constants *all, const arrays *of, bool lags, scratch *work, size_t i) {
    const double mode = (double)(int)of->modes[i];
    const double plate_C = of->plate_C[i];
    const double die_C = of->die_C[i];
    const double inlet_C = work->inlet_C[i];
    const double scale = of->power_scale[i];
    const double hindrance = all->demand.pace == HS_NOT_TIMED
                                 ? mode + hs_max(all->demand.wanted_W * scale - all->demand.cap_W, 0)
                                 : of->behind_s[i];
    const double asked_W = scale * (hindrance > 0 ? all->demand.wanted_W : all->unhindered_W);
    const double settled_C = plate_C + all->die_K_W * asked_W;
    const double leaking_C =
        hs_min(lags ? hs_leaking_die_C(die_C, settled_C, all->settled_share) : settled_C, all->leakiest_C);
    const double wanted_W =
        asked_W * (1 + all->demand.leakage_per_K * hs_max(leaking_C - all->leakage_from_C, 0));
    const double capped_W = hs_min(wanted_W, all->demand.cap_W);
    const double least_W = hs_min(capped_W, all->least_W);
    const double forced_W =
        mode == HS_GPU_SLOWED ? hs_between(hs_min(all->idle_W, least_W), least_W, all->slowed_share) : 0;
    const double free_W = mode >= HS_GPU_SLOWED ? forced_W : capped_W;
    const double floor_W = mode >= HS_GPU_SLOWED ? forced_W : least_W;

    const double power_W = hs_clamp(holding_W(all, of, lags, i, inlet_C), floor_W, free_W);
    const double change_K = plate_change_K(of, lags, i, inlet_C, power_W);
    const double first_W = instant_W(all, plate_C);
    const double last_W = instant_W(all, plate_C + change_K);
    const double end_W = lags ? power_W : hs_clamp(last_W, floor_W, free_W);
    const double start_C = lags ? die_C : plate_C + all->die_K_W * hs_clamp(first_W, floor_W, free_W);
    const double end_C = lags ? unpowered_die_C(of, i, inlet_C) + of->to.die.from_power_K_W[i] * power_W
                              : plate_C + change_K + all->die_K_W * end_W;

    const bool escalates =
        hs_max(start_C, end_C) >= (mode == HS_GPU_SLOWED ? all->shutdown_C : all->slowdown_C);
    const bool released = (mode == HS_GPU_SLOWED) & (hs_max(first_W, last_W) >= least_W);
    const bool crosses = lags ? parts(all->throttle_C - AT_THRESHOLD_K, start_C, end_C) & (power_W < free_W)
                              : (parts(free_W, first_W, last_W) | parts(floor_W, first_W, last_W)) &
                                    (fabs(change_K) > all->crossing_K);
    const bool drifts = lags & (parts(all->throttle_C + AT_THRESHOLD_K, start_C, end_C) |
                                ((power_W < free_W) & (power_W > floor_W) & (fabs(change_K) > CREEP_K)));
    const double per_W = all->demand.job_share / hs_max(wanted_W - all->idle_W, 1e-9);
    const double enough_W = wanted_W > all->idle_W ? wanted_W : 0;
    work->singly[i] =
        (mode != HS_GPU_OFF) & (escalates | released | ((mode != HS_GPU_SLOWED) & (crosses | drifts))) ? 1
                                                                                                       : 0;
    work->free_W[i] = free_W;
    work->floor_W[i] = floor_W;
    work->clocks[i] = power_W >= enough_W ? all->demand.job_share : (power_W - all->idle_W) * per_W;
    of->end_clocks[i] = end_W >= enough_W ? all->demand.job_share : (end_W - all->idle_W) * per_W;
    of->power_W[i] = power_W;
    of->start_die_C[i] = start_C;
}

/* Books the work, which a GPU that is catching up may finish within the step, and moves the temperatures. */
HS_INLINED void advance(const constants *all, const arrays *of, bool lags, double per_clock, scratch *work,
                        size_t i) {
    const double mode = (double)(int)of->modes[i];
    const double on = mode == HS_GPU_OFF ? 0 : per_clock;
    const double clock = work->clocks[i] >= all->demand.job_clock ? hs_min(on, 1) : on * work->clocks[i];
    const double end_clock =
        of->end_clocks[i] >= all->demand.job_clock ? hs_min(on, 1) : on * of->end_clocks[i];
    const double behind_s = all->demand.pace == HS_NOT_TIMED ? 0 : of->behind_s[i];
    const double owed_s = all->demand.pace == HS_CATCHING_UP ? behind_s : 0;
    const double done_s = clock * all->step_s;
    const bool finishes = (owed_s > 0) & (owed_s < done_s);
    const double busy_share = finishes ? owed_s / done_s : 1;
    const double waiting_W = all->demand.waiting_W * of->power_scale[i];
    const double busy_W = of->power_W[i];
    const double power_W = finishes ? hs_between(hs_min(waiting_W, busy_W), busy_W, busy_share) : busy_W;

    const double inlet_C = work->inlet_C[i];
    const double plate_C = of->plate_C[i];
    const double change_K = plate_change_K(of, lags, i, inlet_C, power_W);
    const double free_W = work->free_W[i];
    const double end_free_W = finishes ? hs_min(waiting_W, free_W) : free_W;
    const double last_W = instant_W(all, plate_C + change_K);
    const double end_C =
        lags ? unpowered_die_C(of, i, inlet_C) + of->to.die.from_power_K_W[i] * power_W
             : plate_C + change_K + all->die_K_W * hs_min(hs_max(last_W, work->floor_W[i]), end_free_W);

    /* How far over its threshold the die would be if it ran freely. */
    const double lagging_K =
        lags ? end_C + of->to.die.from_power_K_W[i] * (free_W - power_W) - all->throttle_C - ROUNDING_K : 0;
    const double first_K = lags ? lagging_K : plate_C + all->die_K_W * free_W - all->throttle_C - ROUNDING_K;
    const double last_K = lags ? lagging_K : first_K + change_K;
    const double over_share =
        hs_clamp(hs_max(first_K, last_K) / hs_max(fabs(last_K - first_K), 1e-100), 0, 1);
    const bool ends_over = last_K + all->die_K_W * (end_free_W - free_W) > 0;
    const double held_share =
        mode >= HS_GPU_SLOWED ? 1 : hs_between(ends_over ? 1 : 0, over_share, busy_share);

    work->singly[i] = lags & finishes ? 1 : work->singly[i];
    work->clocks[i] = clock;
    work->peak_C[i] = hs_max(hs_max(of->start_die_C[i], end_C),
                             (held_share > 0) & (mode < HS_GPU_SLOWED) ? all->throttle_C : -INFINITY) -
                      (mode == HS_GPU_OFF ? all->demand.ripple_K : 0);
    of->next_plate_C[i] = plate_C + change_K;
    of->next_die_C[i] = end_C;
    of->power_W[i] = power_W;
    of->end_clocks[i] = finishes & !ends_over ? 1 : end_clock;
    of->held_back_s[i] = held_share * all->step_s;
    of->throttled_at_s[i] = first_K > 0 ? 0 : (1 - over_share) * all->step_s;
    of->end_behind_s[i] =
        all->demand.pace == HS_KEEPING_PACE ? behind_s + (all->step_s - done_s) : hs_max(owed_s - done_s, 0);
    of->end_modes[i] = (hs_gpu_mode)(int)(mode >= HS_GPU_SLOWED ? mode : (double)ends_over);
    of->worst_modes[i] = (hs_gpu_mode)(int)hs_max(mode, held_share > 0 ? 1 : 0);
}

static void follow_singly(const hs_kernel_batch *batch, const arrays *of, scratch *work, size_t first,
                          size_t i) {
    const hs_plate_stack *stack = &batch->pod->stack;
    const hs_gpu_cooling cooling = {
        &batch->pod->firmware,  *stack,
        of->conductance_W_K[i], hs_plate_response_of(stack, &of->to, of->conductance_W_K[i], i),
        work->inlet_C[i],       batch->step_s};
    hs_gpu_demand demand = *batch->demand;
    demand.wanted_W *= of->power_scale[i];
    demand.waiting_W *= of->power_scale[i];
    const hs_gpu start = {of->plate_C[i], of->die_C[i], demand.pace != HS_NOT_TIMED ? of->behind_s[i] : 0,
                          of->modes[i]};
    hs_gpu_step step;
    hs_gpu_advance(&cooling, &demand, &start, &step);

    const double off_s = start.mode == HS_GPU_OFF ? 0 : step.entered_s[HS_GPU_OFF];
    of->worst_modes[i] = start.mode;
    for (hs_gpu_mode mode = start.mode + 1; mode < HS_GPU_MODES; mode++) {
        of->worst_modes[i] = isnan(step.entered_s[mode]) ? of->worst_modes[i] : mode;
    }
    work->clocks[i] = step.mean_clock;
    work->peak_C[i] = step.peak_die_C - (step.end.mode == HS_GPU_OFF ? demand.ripple_K : 0);
    of->next_plate_C[i] = step.end.plate_C;
    of->next_die_C[i] = step.end.die_C;
    of->power_W[i] = step.mean_W;
    of->start_die_C[i] = step.start_die_C;
    of->end_clocks[i] = step.end_clock;
    of->held_back_s[i] = step.limited_s + (isnan(off_s) ? 0 : batch->step_s - off_s);
    of->throttled_at_s[i] = step.entered_s[HS_GPU_THROTTLED];
    of->end_behind_s[i] = step.end.behind_s;
    of->end_modes[i] = step.end.mode;
    batch->engine->step.escalations[first + i] = (hs_escalation){step.entered_s[HS_GPU_SLOWED], off_s};
}

HS_INLINED double sum_over_members(const arrays *of, const double *values) {
    double sums[HS_WIDTH] = {0};
    size_t i = 0;
    for (; i + HS_WIDTH <= of->count; i += HS_WIDTH) {
#pragma omp simd
        for (size_t j = 0; j < HS_WIDTH; j++) {
            sums[j] += of->members[i + j] * values[i + j];
        }
    }
    double total = hs_total(sums);
    for (; i < of->count; i++) {
        total += of->members[i] * values[i];
    }
    return total;
}

/* Extremes, and counts of whole GPUs, come out the same in any order. */
HS_INLINED void add_up(const arrays *of, double die_weight, scratch *work, hs_kernel_sums *sums,
                       hs_held_sums *held) {
    double peak_C = sums->peak_die_C;
    double end_plate_C = sums->end_plate_C;
    double change_K = sums->change_K;
    double catch_up_s = held->catch_up_s;
    double slowest = held->slowest_clock;
    double slowest_at_end = held->slowest_end_clock;
    double limited = 0;
    double off = 0;
    int worst = (int)held->worst;
#pragma omp simd reduction(max : peak_C, end_plate_C, change_K, catch_up_s, worst) reduction(min : slowest, slowest_at_end) reduction(+ : limited, off)
    for (size_t i = 0; i < of->count; i++) {
        const double mode = (double)(int)of->end_modes[i];
        work->warming_K[i] =
            of->next_plate_C[i] - of->plate_C[i] + die_weight * (of->next_die_C[i] - of->die_C[i]);
        peak_C = hs_max(peak_C, work->peak_C[i]);
        end_plate_C = hs_max(end_plate_C, of->next_plate_C[i]);
        change_K = hs_max(change_K, fabs(work->warming_K[i]));
        catch_up_s = hs_max(catch_up_s, of->end_clocks[i] > 0 ? of->end_behind_s[i] / of->end_clocks[i] : 0);
        slowest = hs_min(slowest, work->clocks[i]);
        slowest_at_end = hs_min(slowest_at_end, of->end_clocks[i]);
        limited += (mode > HS_GPU_NORMAL) & (mode < HS_GPU_OFF) ? of->members[i] : 0;
        off += mode == HS_GPU_OFF ? of->members[i] : 0;
        worst = (int)of->worst_modes[i] > worst ? (int)of->worst_modes[i] : worst;
        work->clocks[i] = 1 - work->clocks[i];
    }
    *sums = (hs_kernel_sums){sums->power_W + sum_over_members(of, of->power_W),
                             sums->warming_J + sum_over_members(of, work->warming_K), peak_C, end_plate_C,
                             change_K};
    *held = (hs_held_sums){held->held_back_s + sum_over_members(of, of->held_back_s),
                           held->missing_work + sum_over_members(of, work->clocks),
                           held->limited_gpus + limited,
                           held->off_gpus + off,
                           catch_up_s,
                           slowest,
                           slowest_at_end,
                           (hs_gpu_mode)worst};
}

HS_INLINED void hold_together(const constants *all, const arrays *of, bool lags, const hs_clock_curve *curve,
                              scratch *work) {
#pragma omp simd
    for (size_t i = 0; i < of->count; i++) {
        allow(all, of, lags, work, i);
    }
    hs_clocks_at(curve, of->count, work->clocks);
    hs_clocks_at(curve, of->count, of->end_clocks);
    const double per_clock = 1 / all->demand.job_clock;
#pragma omp simd
    for (size_t i = 0; i < of->count; i++) {
        advance(all, of, lags, per_clock, work, i);
    }
}

HS_VECTORISED void hs_kernel_hold(const hs_kernel_batch *batch, hs_kernel_sums *sums, hs_held_sums *held) {
    const hs_work *shared = &batch->engine->work;
    const hs_plate_stack *stack = &batch->pod->stack;
    const constants all = constants_of(batch);
    const size_t end = batch->batch->first_class + batch->batch->class_count;
    *sums = (hs_kernel_sums){.peak_die_C = -INFINITY, .end_plate_C = -INFINITY};
    *held = (hs_held_sums){.slowest_clock = 1, .slowest_end_clock = 1};
    for (size_t first = batch->batch->first_class; first < end; first += CHUNK) {
        const arrays of = arrays_from(batch, first, hs_min_size(CHUNK, end - first));
        scratch work;
        for (size_t i = 0; i < of.count; i++) {
            work.inlet_C[i] = batch->batch->in_series ? shared->inlet_C[first + i] : batch->supply_C;
            work.singly[i] = 1; /* as is a die with no resistance, which has no law of its own when held */
        }
        if (stack->die_J_K > 0) {
            hold_together(&all, &of, true, &batch->pod->firmware.curve, &work);
        } else if (stack->die_K_W > 0) {
            hold_together(&all, &of, false, &batch->pod->firmware.curve, &work);
        }
        for (size_t i = 0; i < of.count; i++) {
            if (work.singly[i] > 0) {
                follow_singly(batch, &of, &work, first, i);
            }
        }
        add_up(&of, stack->die_J_K / stack->plate_J_K, &work, sums, held);
        for (size_t i = 0; batch->batch->in_series && i < of.count; i++) {
            shared->outlet_C[first + i] =
                work.inlet_C[i] + (of.power_W[i] - stack->plate_J_K / batch->step_s * work.warming_K[i]) *
                                      shared->rise_K_W[first + i];
        }
    }
    sums->warming_J *= stack->plate_J_K;
}
