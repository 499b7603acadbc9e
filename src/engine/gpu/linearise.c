/* Trying a step for a circuit's GPUs: the heat that they would give the coolant, and how that hangs on the
 * supply. */
#include "engine/gpu/demand.h"
#include "engine/gpu/gpus.h"
#include "engine/gpu/kernel.h"
#include "engine/gpu/rest.h"
#include "engine/gpu/swings.h"

typedef struct {
    hs_kernel_batch kernel;
    hs_batch_step *step;
    hs_batch_cache *cache;
    const hs_batch_state *state;
    size_t first;
    size_t end;
} batch_view;

static double class_capacity_rate_W_K(const batch_view *view, size_t gpu_class) {
    const hs_model *model = view->kernel.engine->model;
    return model->racks[view->kernel.batch->rack].kind->plate_capacity_rate_W_K *
           hs_node_flow_share(view->kernel.engine, view->kernel.batch->rack,
                              model->gpu_classes.node[gpu_class]);
}

static void update_conductances(const batch_view *view, uint64_t flow_version) {
    const hs_engine *engine = view->kernel.engine;
    const double *ua_W_K = engine->model->gpu_classes.ua_W_K;
    double *conductance_W_K = engine->work.conductance_W_K;
    for (size_t i = view->first; i < view->end; i++) {
        conductance_W_K[i] = class_capacity_rate_W_K(view, i);
    }
    for (size_t i = view->first; view->kernel.batch->in_series && i < view->end; i++) {
        engine->work.rise_K_W[i] = hs_ratio(1, conductance_W_K[i], 0);
    }
    hs_plates_conductance_W_K(view->end - view->first, ua_W_K + view->first, conductance_W_K + view->first);
    for (size_t i = view->first; view->state->ever_fouled && i < view->end; i++) {
        conductance_W_K[i] =
            hs_plate_conductance_W_K(ua_W_K[i] / hs_factor_value(&engine->state.gpu_classes[i].fouling),
                                     class_capacity_rate_W_K(view, i));
    }
    view->cache->flow_version = flow_version;
    for (size_t slot = 0; slot < HS_CACHED_STEPS; slot++) {
        view->cache->cached[slot] = (hs_step_cache){0};
    }
}

static void choose_slot(const batch_view *view) {
    hs_step_cache *cached = view->cache->cached;
    size_t slot = 0;
    for (size_t i = 1; i < HS_CACHED_STEPS && cached[slot].step_s != view->kernel.step_s; i++) {
        slot = cached[i].step_s == view->kernel.step_s || cached[i].used_at < cached[slot].used_at ? i : slot;
    }
    if (cached[slot].step_s != view->kernel.step_s) {
        cached[slot].step_s = view->kernel.step_s;
        cached[slot].slope_W_K =
            hs_kernel_respond(view->kernel.engine, view->kernel.batch, &view->kernel.pod->stack, slot);
    }
    cached[slot].used_at = view->kernel.engine->state.site->steps + 1;
    view->cache->slot = slot;
}

static void fill_inlets(const batch_view *view) {
    const hs_work *work = &view->kernel.engine->work;
    const uint32_t *upstream = view->kernel.engine->model->gpu_classes.upstream;
    const double supply_C = view->kernel.supply_C;
    const bool follows = view->kernel.batch->follows;
    for (size_t i = view->first; i < view->end; i++) {
        work->inlet_C[i] = follows ? work->outlet_C[upstream[i]] : supply_C;
    }
}

/* Whether no die turned out hot enough to need more than the fast path. */
static bool ran_freely(const hs_gpu_spec *gpu, const hs_gpu_demand *demand, double peak_die_C) {
    return peak_die_C <= (gpu->protection              ? gpu->throttle_C
                          : demand->leakage_per_K == 0 ? INFINITY
                                                       : HS_LEAKIEST_DIE_C);
}

static void linearise_batch(batch_view *view) {
    hs_batch_step *step = view->step;
    hs_kernel_sums sums;
    if (view->kernel.batch->in_series) {
        fill_inlets(view);
    }
    step->fast_path = !view->state->slow_path && isinf(step->demand.cap_W);
    if (step->fast_path) {
        hs_kernel_advance(&view->kernel, &sums);
        const hs_engine *engine = view->kernel.engine;
        if (step->job != HS_NONE && hs_swings_within_step(engine, step->job)) {
            sums.peak_die_C += hs_swings_crest_K(engine, (size_t)(step - engine->step.batches),
                                                 sums.end_plate_C - view->state->hottest_plate_C);
        }
        step->fast_path = ran_freely(view->kernel.pod->gpu, &step->demand, sums.peak_die_C);
    }
    if (!step->fast_path) {
        const hs_plate_stack *stack = &view->kernel.pod->stack;
        if (view->kernel.held_decay == 0) {
            view->kernel.held_decay = exp(-view->kernel.step_s / (stack->die_K_W * stack->plate_J_K));
        }
        view->kernel.any_forced = view->state->off_gpus > 0 || view->state->worst >= HS_GPU_SLOWED;
        hs_kernel_hold(&view->kernel, &sums, &step->held);
    }
    step->power_W = sums.power_W;
    step->heat_W = sums.power_W - sums.warming_J / view->kernel.step_s;
    step->heat_W_K = view->cache->cached[view->cache->slot].slope_W_K;
    step->peak_die_C = sums.peak_die_C;
    step->end_plate_C = sums.end_plate_C;
    /* As with coolant, a plate far past boiling is followed more coarsely. */
    step->plate_change_K = view->state->hottest_plate_C > 170
                               ? sums.change_K * 20 / (view->state->hottest_plate_C - 150)
                               : sums.change_K;
}

static void try_batch(hs_engine *engine, batch_view *view, size_t index, uint64_t flow_version) {
    const hs_batch *batch = &engine->model->batches[index];
    const hs_orders *orders = &engine->state.sets[batch->set].orders;
    hs_batch_step *step = &engine->step.batches[index];
    view->kernel.batch = batch;
    view->kernel.demand = &step->demand;
    view->step = step;
    view->cache = &engine->work.batches[index];
    view->state = &engine->state.batches[index];
    view->first = batch->first_class;
    view->end = view->first + batch->class_count;
    if (view->cache->flow_version != flow_version) {
        update_conductances(view, flow_version);
    }
    choose_slot(view);
    view->kernel.responses = &engine->work.responses[view->cache->slot];
    const hs_gpu_demand before = step->demand;
    const bool same_job = step->job == orders->holder;
    step->job = orders->holder;
    step->demand =
        batch->asks_as_before && hs_orders_are_same(orders, &engine->state.sets[batch[-1].set].orders)
            ? step[-1].demand
            : hs_batch_demand(engine, index);
    if (engine->fidelity.averaged) {
        /* The conductance that it hangs on is fixed at the end of the steady start. */
        const bool known = before.ripple_K > 0 && same_job && engine->state.site->steps > 0 &&
                           hs_demands_are_same(&before, &step->demand);
        step->demand.ripple_K = known ? before.ripple_K : hs_batch_ripple_K(engine, index, &step->demand);
    }
    linearise_batch(view);
}

void hs_gpus_linearise(hs_engine *engine, size_t circuit) {
    const hs_model *model = engine->model;
    const hs_circuit *members = &model->circuits[circuit];
    hs_circuit_step *sums = &engine->step.circuits[circuit];
    const double step_s = engine->step.site->step_s;
    batch_view view = {.kernel = {.engine = engine,
                                  .pod = members->kind,
                                  .supply_C = sums->guessed_supply_C,
                                  .step_s = step_s,
                                  .settled_share = hs_die_settled_share(&members->kind->stack, step_s)}};
    sums->gpu_W = 0;
    sums->plates_W = 0;
    sums->plates_W_K = 0;
    sums->peak_die_C = -INFINITY;
    sums->plate_change_K = 0;
    sums->sole_job = HS_NONE;
    sums->fast_path = true;
    if (hs_circuit_may_rest(engine, members)) {
        hs_rest_choose(engine, circuit);
    }
    const hs_rack_class *rack = &model->racks[members->first_rack];
    for (size_t b = members->first_batch; b < members->first_batch + members->batch_count; b++) {
        const hs_batch_step *step = &engine->step.batches[b];
        if (!step->rests) {
            try_batch(engine, &view, b, sums->flow_version);
        }
        while (b >= rack->first_batch + rack->batch_count) {
            rack++;
        }
        const double racks = rack->count;
        sums->sole_job = b == members->first_batch || step->job == sums->sole_job ? step->job : HS_NONE;
        sums->fast_path = sums->fast_path && step->fast_path;
        sums->gpu_W += racks * step->power_W;
        sums->plates_W += racks * step->heat_W;
        sums->plates_W_K += racks * step->heat_W_K;
        sums->peak_die_C = hs_max(sums->peak_die_C, step->peak_die_C);
        sums->plate_change_K = hs_max(sums->plate_change_K, step->plate_change_K);
    }
}
