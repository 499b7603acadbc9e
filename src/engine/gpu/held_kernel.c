/* GPUs that may be held back, four classes at a time. A die held at its threshold is as linear as one that
   runs freely, so each class is given the constant power that ends the step where its own law would. The few
   for which that is not enough are then followed singly. */
#include "base/quad.h"
#include "engine/gpu/kernel.h"

enum { MOST_QUADS = 18 };

/* The most that a change of law within the step may put a plate out by. */
static const double CROSSING_ERROR_K = 0.01;
/* A die that lags is held by a constant power only while it is this near its threshold, and its plate moves
 * this little. */
static const double AT_THRESHOLD_K = 0.01;
static const double CREEP_K = 0.05;
static const double ROUNDING_K = 1e-9;

/* What is the same for a whole batch, ready in all four places. Thresholds allow for the ripple. */
typedef struct {
    hs_quad wanted_W;
    hs_quad unhindered_W;
    hs_quad waiting_W;
    hs_quad cap_W;
    hs_quad idle_W;
    hs_quad least_W;
    hs_quad slowed_share;
    hs_quad job_share;
    hs_quad per_job_clock;
    hs_quad ripple_K;
    hs_quad throttle_C; /* these three are out of reach where they do not apply */
    hs_quad slowdown_C;
    hs_quad shutdown_C;
    hs_quad leakage_per_K;
    hs_quad leakiest_C;
    hs_quad leakage_from_C;
    hs_quad unsettled_share;
    hs_quad die_K_W;
    hs_quad die_W_K;
    hs_quad held_decay;
    hs_quad crossing_K; /* the most that a plate may move while it changes law */
    hs_quad step_s;
    hs_clock_knots knots[HS_MOST_CLOCK_ROWS + 1];
    hs_gpu_pace pace;
    bool leaks;
    bool any_forced;
} constants;

/* Four classes at the step's start. */
typedef struct {
    hs_quad scale;
    hs_quad mode;
    hs_quad behind_s;
    hs_quad inlet_C;
    hs_quad plate_C;
    hs_quad die_C; /* only if it lags */
    hs_quad loss_W_K;
    hs_quad drift_K; /* these two give the plate's change over the step, from a constant power */
    hs_quad gain_K_W;
    hs_quad unpowered_die_C; /* and these two the end of a die that lags */
    hs_quad die_gain_K_W;
} start;

/* What the firmware lets them draw while they work. */
typedef struct {
    hs_quad wanted_W;
    hs_quad least_W; /* that throttling goes down to */
    hs_quad free_W;  /* these two bound the power in the mode that they are in */
    hs_quad floor_W;
    hs_quad power_W;
    hs_quad end_W;
} allowance;

typedef struct {
    hs_quad power_W;
    hs_quad plate_C;
    hs_quad die_C;
    hs_quad start_die_C;
    hs_quad peak_die_C;
    hs_quad clock;
    hs_quad end_clock;
    hs_quad held_s;
    hs_quad held_from_s;
    hs_quad behind_s;
    hs_quad mode;
    hs_quad worst_mode;
} outcome;

typedef struct {
    hs_quad power_W; /* these six summed over members */
    hs_quad warming_K;
    hs_quad held_s;
    hs_quad missing_work;
    hs_quad held_gpus;
    hs_quad off_gpus;
    hs_quad peak_die_C;
    hs_quad end_plate_C;
    hs_quad change_K;
    hs_quad catch_up_s;
    hs_quad slowest_clock;
    hs_quad slowest_end_clock;
    hs_quad worst_mode;
} totals;

HS_INLINED void spread(const hs_kernel_batch *batch, constants *all) {
    const hs_gpu_spec *spec = batch->pod->gpu;
    const hs_plate_stack *stack = &batch->pod->stack;
    const hs_gpu_demand *demand = batch->demand;
    const double out_of_reach_C = 1e12;
    const bool escalates = spec->protection && demand->may_escalate;
    all->wanted_W = hs_quad_of(demand->wanted_W);
    all->unhindered_W = hs_quad_of(hs_gpu_unhindered_W(demand));
    all->waiting_W = hs_quad_of(demand->waiting_W);
    all->cap_W = hs_quad_of(demand->cap_W);
    all->idle_W = hs_quad_of(spec->idle_power * demand->full_W);
    all->least_W = hs_quad_of(spec->min_power * demand->full_W);
    all->slowed_share = hs_quad_of(batch->pod->firmware.slowed_share);
    all->job_share = hs_quad_of(demand->job_share);
    all->per_job_clock = hs_quad_of(1 / demand->job_clock);
    all->ripple_K = hs_quad_of(demand->ripple_K);
    all->throttle_C = (spec->protection ? spec->throttle_C : out_of_reach_C) - all->ripple_K;
    all->slowdown_C = (escalates ? spec->slowdown_C : out_of_reach_C) - all->ripple_K;
    all->shutdown_C = (escalates ? spec->shutdown_C : out_of_reach_C) - all->ripple_K;
    all->leakage_per_K = hs_quad_of(demand->leakage_per_K);
    all->leakiest_C = (spec->protection ? spec->throttle_C : HS_LEAKIEST_DIE_C) - all->ripple_K;
    all->leakage_from_C = spec->leakage_from_C - all->ripple_K;
    all->unsettled_share = hs_quad_of(1 - batch->settled_share);
    all->die_K_W = hs_quad_of(stack->die_K_W);
    all->die_W_K = hs_quad_of(1 / stack->die_K_W);
    all->held_decay = hs_quad_of(batch->held_decay);
    all->crossing_K = hs_quad_of(CROSSING_ERROR_K * 8 * stack->die_K_W * stack->plate_J_K / batch->step_s);
    all->step_s = hs_quad_of(batch->step_s);
    all->pace = demand->pace;
    all->leaks = demand->leakage_per_K > 0;
    all->any_forced = batch->any_forced;
    hs_clock_spread(&batch->pod->firmware.curve, all->knots);
}

HS_INLINED void load(const hs_kernel_batch *batch, bool lags, size_t i, size_t count, start *at) {
    const hs_engine *engine = batch->engine;
    const hs_plate_responses *to = batch->responses;
    at->scale = hs_quad_load(engine->model->gpu_classes.power_scale + i, count);
    at->mode = hs_quad_load_enums(engine->state.modes + i, count);
    at->behind_s = hs_quad_load(engine->state.behind_s + i, count);
    at->inlet_C =
        batch->batch->in_series ? hs_quad_load(engine->work.inlet_C + i, count) : hs_quad_of(batch->supply_C);
    at->plate_C = hs_quad_load(engine->state.plate_C + i, count);
    at->loss_W_K = hs_quad_load(engine->work.conductance_W_K + i, count);
    at->gain_K_W = hs_quad_load(to->plate.from_power_K_W + i, count);
    const hs_quad plate_K = at->plate_C - at->inlet_C;
    at->drift_K = -at->gain_K_W * at->loss_W_K * plate_K;
    if (lags) {
        at->die_C = hs_quad_load(engine->state.die_C + i, count);
        const hs_quad die_K = at->die_C - at->inlet_C;
        at->drift_K = (hs_quad_load(to->plate.from_plate + i, count) - 1) * plate_K +
                      hs_quad_load(to->plate.from_die + i, count) * die_K;
        at->unpowered_die_C = at->inlet_C + hs_quad_load(to->die.from_plate + i, count) * plate_K +
                              hs_quad_load(to->die.from_die + i, count) * die_K;
        at->die_gain_K_W = hs_quad_load(to->die.from_power_K_W + i, count);
    }
}

/* With the die at its threshold, the plate decays through the die and the coolant together. */
HS_INLINED hs_quad holding_W(const constants *all, bool lags, const start *at) {
    if (lags) {
        return (all->throttle_C - at->unpowered_die_C) / at->die_gain_K_W;
    }
    const hs_quad plate_K = at->plate_C - at->inlet_C;
    const hs_quad both = 1 + all->die_K_W * at->loss_W_K;
    const hs_quad decayed = 1 - (1 - at->loss_W_K * at->gain_K_W) * all->held_decay;
    return at->loss_W_K * plate_K +
           decayed * (all->throttle_C - at->inlet_C - both * plate_K) / (both * at->gain_K_W);
}

/* What would hold a die that does not lag at its threshold, over a given plate. */
HS_INLINED hs_quad instant_W(const constants *all, hs_quad plate_C) {
    return (all->throttle_C - plate_C) * all->die_W_K;
}

HS_INLINED void allow(const constants *all, bool lags, const start *at, allowance *may) {

    const hs_quad_mask hindered = all->pace == HS_NOT_TIMED
                                      ? (at->mode > 0) | (all->wanted_W * at->scale > all->cap_W)
                                      : at->behind_s > 0;
    const hs_quad asked_W = at->scale * hs_quad_if(hindered, all->wanted_W, all->unhindered_W);
    may->wanted_W = asked_W;
    if (all->leaks) {
        const hs_quad settled_C = at->plate_C + all->die_K_W * asked_W;
        const hs_quad die_C = lags ? settled_C + (at->die_C - settled_C) * all->unsettled_share : settled_C;
        may->wanted_W *= 1 + all->leakage_per_K *
                                 hs_quad_positive(hs_quad_min(die_C, all->leakiest_C) - all->leakage_from_C);
    }
    may->free_W = hs_quad_min(may->wanted_W, all->cap_W);
    may->floor_W = may->least_W = hs_quad_min(may->free_W, all->least_W);
    if (all->any_forced) {
        const hs_quad idle_W = hs_quad_min(all->idle_W, may->least_W);
        const hs_quad forced_W =
            hs_quad_where(at->mode == HS_GPU_SLOWED, idle_W + (may->least_W - idle_W) * all->slowed_share);
        may->free_W = hs_quad_if(at->mode >= HS_GPU_SLOWED, forced_W, may->free_W);
        may->floor_W = hs_quad_if(at->mode >= HS_GPU_SLOWED, forced_W, may->floor_W);
    }
    may->power_W = hs_quad_clamp(holding_W(all, lags, at), may->floor_W, may->free_W);
    may->end_W =
        lags ? may->power_W
             : hs_quad_clamp(instant_W(all, at->plate_C + (at->drift_K + at->gain_K_W * may->power_W)),
                             may->floor_W, may->free_W);
}

HS_INLINED hs_quad bounded_clock(const constants *all, const allowance *may, hs_quad power_W, hs_quad clock) {
    return hs_quad_if(
        (power_W < may->wanted_W) & (may->wanted_W > all->idle_W),
        hs_quad_min(hs_quad_max(clock, hs_quad_of(HS_SLOWEST_CLOCK)) * all->per_job_clock, hs_quad_of(1)),
        hs_quad_of(1));
}

/* As shares of the job's. The power moves little within a step, so the clock at its end is on the tangent. */
HS_INLINED void find_clocks(const constants *all, const hs_clock_curve *curve, const start *at,
                            const allowance *may, outcome *end) {
    const hs_quad per_W = all->job_share / (may->wanted_W - all->idle_W);
    const hs_clocks found = hs_clocks_at(curve, all->knots, (may->power_W - all->idle_W) * per_W);
    end->clock = bounded_clock(all, may, may->power_W, found.clock);
    end->end_clock = bounded_clock(all, may, may->end_W,
                                   found.clock + found.slope * ((may->end_W - may->power_W) * per_W));
    if (all->any_forced) {
        end->clock = hs_quad_where(at->mode != HS_GPU_OFF, end->clock);
        end->end_clock = hs_quad_where(at->mode != HS_GPU_OFF, end->end_clock);
    }
}

/* Books the work, and returns the share of the step that it takes: a GPU that is catching up may finish
 * within it. */
HS_INLINED hs_quad keep_pace(const constants *all, const start *at, outcome *end) {
    const hs_quad done_s = end->clock * all->step_s;
    if (all->pace != HS_CATCHING_UP) {
        end->behind_s = all->pace == HS_KEEPING_PACE ? at->behind_s + (all->step_s - done_s) : hs_quad_of(0);
        return hs_quad_of(1);
    }
    end->behind_s = hs_quad_positive(at->behind_s - done_s);
    return hs_quad_if((at->behind_s > 0) & (at->behind_s < done_s), at->behind_s / done_s, hs_quad_of(1));
}

/* `first_K` and `last_K` are how far over its threshold the die would be at the step's ends, if it worked
 * freely. */
HS_INLINED void time_holding(const constants *all, const start *at, hs_quad first_K, hs_quad last_K,
                             hs_quad busy_share, outcome *end) {
    const hs_quad over_share =
        hs_quad_min(hs_quad_positive(hs_quad_max(first_K, last_K)) / (hs_quad_abs(last_K - first_K) + 1e-100),
                    hs_quad_of(1));
    hs_quad share = over_share * busy_share + end->mode * (1 - busy_share);
    end->held_from_s = hs_quad_where((first_K <= 0) & (at->mode == HS_GPU_NORMAL), (1 - share) * all->step_s);
    end->worst_mode = hs_quad_where(share > 0, hs_quad_of(HS_GPU_THROTTLED));
    end->peak_die_C =
        hs_quad_max(hs_quad_max(end->start_die_C, end->die_C), hs_quad_where(share > 0, all->throttle_C)) +
        all->ripple_K;
    if (all->any_forced) {
        const hs_quad_mask forced = at->mode >= HS_GPU_SLOWED;
        share = hs_quad_if(forced, hs_quad_of(1), share);
        end->mode = hs_quad_if(forced, at->mode, end->mode);
        end->worst_mode = hs_quad_if(forced, at->mode, end->worst_mode);
        end->peak_die_C =
            hs_quad_if(at->mode == HS_GPU_OFF, hs_quad_max(end->start_die_C, end->die_C), end->peak_die_C);
    }
    end->held_s = share * all->step_s;
}

/* Whether a bound lies between two values. */
HS_INLINED hs_quad_mask parts(hs_quad bound, hs_quad a, hs_quad b) {
    return (a < bound) ^ (b < bound);
}

/* Those for which one constant power will not do. */
HS_INLINED hs_quad_mask must_follow(const constants *all, bool lags, const start *at, const allowance *may,
                                    hs_quad busy_share, const outcome *end) {
    const hs_quad first_W = instant_W(all, at->plate_C);
    const hs_quad last_W = instant_W(all, end->plate_C);
    const hs_quad change_K = hs_quad_abs(end->plate_C - at->plate_C);
    const hs_quad hottest_C = hs_quad_max(end->start_die_C, end->die_C);
    const hs_quad_mask cut = may->power_W < may->free_W;
    const hs_quad_mask crosses =
        lags ? (cut & (at->die_C < all->throttle_C - AT_THRESHOLD_K)) |
                   parts(all->throttle_C + AT_THRESHOLD_K, at->die_C, end->die_C) |
                   (cut & (may->power_W > may->floor_W) & (change_K > CREEP_K)) | (busy_share < 1)
             : (parts(may->free_W, first_W, last_W) | parts(may->floor_W, first_W, last_W)) &
                   (change_K > all->crossing_K);
    const hs_quad_mask running = crosses | (hottest_C >= all->slowdown_C);
    if (!all->any_forced) {
        return running;
    }
    const hs_quad_mask slowed =
        (hottest_C >= all->shutdown_C) | (hs_quad_max(first_W, last_W) >= may->least_W);
    return (running & (at->mode < HS_GPU_SLOWED)) | (slowed & (at->mode == HS_GPU_SLOWED));
}

/* Returns those that must be followed singly instead. */
HS_INLINED hs_quad_mask advance(const constants *all, bool lags, const start *at, const allowance *may,
                                outcome *end) {
    const hs_quad busy_share = keep_pace(all, at, end);
    hs_quad end_free_W = may->free_W;
    end->power_W = may->power_W;

    if (all->pace == HS_CATCHING_UP) {
        const hs_quad waiting_W = all->waiting_W * at->scale;
        end_free_W = hs_quad_if(busy_share < 1, hs_quad_min(waiting_W, may->free_W), may->free_W);
        end->power_W -= hs_quad_positive(may->power_W - waiting_W) * (1 - busy_share);
    }
    end->plate_C = at->plate_C + (at->drift_K + at->gain_K_W * end->power_W);
    end->start_die_C = lags ? at->die_C
                            : at->plate_C + all->die_K_W * hs_quad_clamp(instant_W(all, at->plate_C),
                                                                         may->floor_W, may->free_W);
    end->die_C = lags ? at->unpowered_die_C + at->die_gain_K_W * end->power_W
                      : end->plate_C + all->die_K_W * hs_quad_clamp(instant_W(all, end->plate_C),
                                                                    may->floor_W, end_free_W);

    const hs_quad last_K = (lags ? at->unpowered_die_C + at->die_gain_K_W * may->free_W
                                 : end->plate_C + all->die_K_W * may->free_W) -
                           (all->throttle_C + ROUNDING_K);
    const hs_quad_mask ends_over = last_K + all->die_K_W * (end_free_W - may->free_W) > 0;
    end->mode = hs_quad_where(ends_over, hs_quad_of(HS_GPU_THROTTLED));
    if (all->pace == HS_CATCHING_UP) {
        end->end_clock = hs_quad_if((busy_share < 1) & ~ends_over, hs_quad_of(1), end->end_clock);
    }
    time_holding(all, at, lags ? last_K : last_K - (end->plate_C - at->plate_C), last_K, busy_share, end);
    return must_follow(all, lags, at, may, busy_share, end);
}

static void follow_singly(const hs_kernel_batch *batch, size_t gpu_class, size_t j, outcome *end) {
    const hs_engine *engine = batch->engine;
    const hs_plate_stack *stack = &batch->pod->stack;
    const double loss_W_K = engine->work.conductance_W_K[gpu_class];
    const hs_gpu_cooling cooling = {&batch->pod->firmware,
                                    *stack,
                                    loss_W_K,
                                    hs_plate_response_of(stack, batch->responses, loss_W_K, gpu_class),
                                    batch->batch->in_series ? engine->work.inlet_C[gpu_class]
                                                            : batch->supply_C,
                                    batch->step_s};
    hs_gpu_demand demand = *batch->demand;
    demand.wanted_W *= engine->model->gpu_classes.power_scale[gpu_class];
    demand.waiting_W *= engine->model->gpu_classes.power_scale[gpu_class];
    const hs_gpu gpu = {engine->state.plate_C[gpu_class], engine->state.die_C[gpu_class],
                        demand.pace != HS_NOT_TIMED ? engine->state.behind_s[gpu_class] : 0,
                        engine->state.modes[gpu_class]};
    hs_gpu_step step;
    hs_gpu_advance(&cooling, &demand, &gpu, &step);

    const double off_s = gpu.mode == HS_GPU_OFF ? 0 : step.entered_s[HS_GPU_OFF];
    end->held_s[j] = step.limited_s + (isnan(off_s) ? 0 : batch->step_s - off_s);
    end->held_from_s[j] = gpu.mode == HS_GPU_NORMAL ? fmax(step.entered_s[HS_GPU_THROTTLED], 0) : 0;
    end->worst_mode[j] = gpu.mode;
    for (hs_gpu_mode mode = gpu.mode + 1; mode < HS_GPU_MODES; mode++) {
        end->worst_mode[j] = isnan(step.entered_s[mode]) ? end->worst_mode[j] : (double)mode;
    }
    end->power_W[j] = step.mean_W;
    end->plate_C[j] = step.end.plate_C;
    end->die_C[j] = step.end.die_C;
    end->start_die_C[j] = step.start_die_C;
    end->peak_die_C[j] = step.peak_die_C + (gpu.mode == HS_GPU_OFF ? 0 : demand.ripple_K);
    end->clock[j] = step.mean_clock;
    end->end_clock[j] = step.end_clock;
    end->behind_s[j] = step.end.behind_s;
    end->mode[j] = step.end.mode;
    engine->step.escalations[gpu_class] = (hs_escalation){step.entered_s[HS_GPU_SLOWED], off_s};
}

HS_INLINED void store(const hs_engine *engine, size_t i, size_t count, const outcome *end) {
    hs_quad_store(engine->state.other_plate_C + i, count, end->plate_C);
    hs_quad_store(engine->state.other_die_C + i, count, end->die_C);
    hs_quad_store(engine->step.gpu_power_W + i, count, end->power_W);
    hs_quad_store(engine->step.start_die_C + i, count, end->start_die_C);
    hs_quad_store(engine->step.peak_die_C + i, count, end->peak_die_C);
    hs_quad_store(engine->step.end_clocks + i, count, end->end_clock);
    hs_quad_store(engine->step.held_back_s + i, count, end->held_s);
    hs_quad_store(engine->step.held_from_s + i, count, end->held_from_s);
    hs_quad_store(engine->step.end_behind_s + i, count, end->behind_s);
    hs_quad_store_enums(engine->step.other_modes + i, count, end->mode);
    hs_quad_store_enums(engine->step.worst_modes + i, count, end->worst_mode);
}

HS_INLINED void add_up(const outcome *end, hs_quad members, hs_quad warming_K, totals *sums) {
    sums->power_W += members * end->power_W;
    sums->warming_K += members * warming_K;
    sums->held_s += members * end->held_s;
    sums->missing_work += members * (1 - end->clock);
    sums->held_gpus += hs_quad_where(end->mode > HS_GPU_NORMAL, members);
    sums->off_gpus += hs_quad_where(end->mode == HS_GPU_OFF, members);
    sums->peak_die_C = hs_quad_max(sums->peak_die_C, end->peak_die_C);
    sums->end_plate_C = hs_quad_max(sums->end_plate_C, end->plate_C);
    sums->change_K = hs_quad_max(sums->change_K, hs_quad_abs(warming_K));
    sums->catch_up_s =
        hs_quad_max(sums->catch_up_s, hs_quad_where(end->end_clock > 0, end->behind_s / end->end_clock));
    sums->slowest_clock = hs_quad_min(sums->slowest_clock, end->clock);
    sums->slowest_end_clock = hs_quad_min(sums->slowest_end_clock, end->end_clock);
    sums->worst_mode = hs_quad_max(sums->worst_mode, end->worst_mode);
}

HS_INLINED void take_in(const hs_kernel_batch *batch, bool lags, size_t i, size_t count, const start *at,
                        const outcome *end, totals *sums) {
    const hs_engine *engine = batch->engine;
    const hs_plate_stack *stack = &batch->pod->stack;
    const hs_quad warming_K =
        lags ? end->plate_C - at->plate_C + stack->die_J_K / stack->plate_J_K * (end->die_C - at->die_C)
             : end->plate_C - at->plate_C;
    store(engine, i, count, end);
    if (batch->batch->in_series) {
        hs_quad_store(engine->work.outlet_C + i, count,
                      at->inlet_C + (end->power_W - stack->plate_J_K / batch->step_s * warming_K) *
                                        hs_quad_load(engine->work.rise_K_W + i, count));
    }
    add_up(end,
           hs_quad_where((hs_quad){0, 1, 2, 3} < (double)count,
                         hs_quad_load(engine->model->gpu_classes.members + i, count)),
           warming_K, sums);
}

/* Each loop is short, so that the processor has several of its turns under way at once. `count` is of the
 * classes in each quad. */
HS_INLINED void hold(const hs_kernel_batch *batch, const constants *all, bool lags, size_t first,
                     size_t quads, size_t count, totals *sums) {
    start at[MOST_QUADS];
    allowance may[MOST_QUADS];
    outcome end[MOST_QUADS];
    for (size_t k = 0; k < quads; k++) {
        load(batch, lags, first + k * count, count, &at[k]);
        allow(all, lags, &at[k], &may[k]);
    }
    for (size_t k = 0; k < quads; k++) {
        find_clocks(all, &batch->pod->firmware.curve, &at[k], &may[k], &end[k]);
    }
    for (size_t k = 0; k < quads; k++) {
        /* A die with no resistance has no law of its own when held. */
        const hs_quad_mask singly =
            advance(all, lags, &at[k], &may[k], &end[k]) | (batch->pod->stack.die_K_W == 0 ? -1 : 0);
        for (size_t j = hs_quad_any(singly) ? 0 : HS_QUAD; j < HS_QUAD; j++) {
            if (singly[j] != 0) {
                follow_singly(batch, first + k * count + (j < count ? j : 0), j, &end[k]);
            }
        }
    }
    for (size_t k = 0; k < quads; k++) {
        take_in(batch, lags, first + k * count, count, &at[k], &end[k], sums);
    }
}

HS_INLINED void hold_all(const hs_kernel_batch *batch, const constants *all, bool lags, totals *sums) {
    const size_t end = batch->batch->first_class + batch->batch->class_count;
    size_t i = batch->batch->first_class;
    while (end - i >= HS_QUAD) {
        const size_t quads = hs_min_size((end - i) / HS_QUAD, MOST_QUADS);
        hold(batch, all, lags, i, quads, HS_QUAD, sums);
        i += quads * HS_QUAD;
    }
    hold(batch, all, lags, i, end - i, 1, sums);
}

HS_QUAD_VECTORISED void hs_kernel_hold(const hs_kernel_batch *batch, hs_kernel_sums *sums,
                                       hs_held_sums *held) {
    constants all;
    spread(batch, &all);
    totals found = {.peak_die_C = hs_quad_of(-INFINITY),
                    .end_plate_C = hs_quad_of(-INFINITY),
                    .slowest_clock = hs_quad_of(1),
                    .slowest_end_clock = hs_quad_of(1)};
    if (batch->pod->stack.die_J_K > 0) {
        hold_all(batch, &all, true, &found);
    } else {
        hold_all(batch, &all, false, &found);
    }
    *sums = (hs_kernel_sums){hs_quad_sum(found.power_W),
                             hs_quad_sum(found.warming_K) * batch->pod->stack.plate_J_K,
                             hs_quad_largest(found.peak_die_C), hs_quad_largest(found.end_plate_C),
                             hs_quad_largest(found.change_K)};
    *held = (hs_held_sums){hs_quad_sum(found.held_s),
                           hs_quad_sum(found.missing_work),
                           hs_quad_sum(found.held_gpus - found.off_gpus),
                           hs_quad_sum(found.off_gpus),
                           hs_quad_largest(found.catch_up_s),
                           -hs_quad_largest(-found.slowest_clock),
                           -hs_quad_largest(-found.slowest_end_clock),
                           (hs_gpu_mode)hs_quad_largest(found.worst_mode)};
}
