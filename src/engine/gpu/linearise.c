/* Trying a step for a circuit's GPUs: the heat that they would give the coolant, and how that hangs on the
 * supply. */
#include "engine/gpu/gpus.h"
#include "engine/gpu/jobs.h"
#include "engine/gpu/kernel.h"

/* One batch, with what its GPU classes have in common. */
typedef struct {
    hs_engine *engine;
    const hs_batch *batch;
    const hs_pod_kind *pod;
    hs_batch_step *step;
    hs_batch_cache *cache;
    const hs_batch_state *state;
    size_t first;
    size_t end;
    double supply_C;
    double step_s;
} batch_view;

static double class_capacity_rate_W_K(const batch_view *view, size_t gpu_class) {
    const hs_model *model = view->engine->model;
    return model->racks[view->batch->rack].kind->plate_capacity_rate_W_K *
           hs_node_flow_share(view->engine, view->batch->rack, model->gpu_classes.node[gpu_class]);
}

static void update_conductances(const batch_view *view, uint64_t flow_version) {
    const hs_engine *engine = view->engine;
    const double *ua_W_K = engine->model->gpu_classes.ua_W_K;
    double *conductance_W_K = engine->work.conductance_W_K;
    for (size_t i = view->first; i < view->end; i++) {
        conductance_W_K[i] = class_capacity_rate_W_K(view, i);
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

static void fill_slot(const batch_view *view, size_t slot) {
    const hs_work *work = &view->engine->work;
    const hs_plate_stack stack = view->pod->stack;
    const hs_plate_responses responses = work->responses[slot];
    hs_plates_respond(&stack, work->conductance_W_K, view->first, view->end - view->first, view->step_s,
                      &responses);
    double held_J_K = 0;
    for (size_t i = view->first; i < view->end; i++) {
        const hs_plate_response response =
            hs_plate_response_of(&stack, &responses, work->conductance_W_K[i], i);
        held_J_K += view->engine->model->gpu_classes.members[i] *
                    (stack.plate_J_K * hs_plate_row_from_inlet(&response.plate) +
                     stack.die_J_K * hs_plate_row_from_inlet(&response.die));
    }

    view->cache->cached[slot] =
        (hs_step_cache){.step_s = view->step_s, .slope_W_K = -held_J_K / view->step_s};
}

static void choose_slot(const batch_view *view) {
    hs_step_cache *cached = view->cache->cached;
    size_t slot = 0;
    for (size_t i = 1; i < HS_CACHED_STEPS && cached[slot].step_s != view->step_s; i++) {
        slot = cached[i].step_s == view->step_s || cached[i].used_at < cached[slot].used_at ? i : slot;
    }
    if (cached[slot].step_s != view->step_s) {
        fill_slot(view, slot);
    }
    cached[slot].used_at = view->engine->state.site->steps + 1;
    view->cache->slot = slot;
}

/* False if some die turns out hot enough to need more than this. */
static bool try_fast_path(const batch_view *view, hs_kernel_classes *classes) {
    hs_batch_step *step = view->step;
    const hs_plate_stack *stack = &view->pod->stack;
    const hs_kernel_load load = hs_kernel_load_of(view->pod, &step->demand, view->supply_C);
    hs_kernel_sums sums;
    classes->responses = &view->engine->work.responses[view->cache->slot];
    const size_t count = view->batch->class_count;
    hs_kernel_advance(classes, view->first, count, view->batch->gpus == (double)count, &load, &sums);
    step->power_W = sums.power_W;
    step->heat_W =
        sums.power_W -
        (sums.plate_warming_K * stack->plate_J_K + sums.die_warming_K * stack->die_J_K) / view->step_s;
    step->heat_W_K = view->cache->cached[view->cache->slot].slope_W_K;
    step->peak_die_C = sums.peak_die_C + step->demand.ripple_K;
    step->end_plate_C = sums.end_plate_C;
    step->plate_change_K = sums.change_K;
    return view->pod->gpu->protection
               ? step->peak_die_C <= view->pod->gpu->throttle_C
               : step->demand.leakage_per_K == 0 || step->peak_die_C <= HS_LEAKIEST_DIE_C;
}

static hs_gpu_cooling cooling_of(const batch_view *view, size_t gpu_class, double inlet_C) {
    const hs_work *work = &view->engine->work;
    const hs_plate_stack *stack = &view->pod->stack;
    const double conductance_W_K = work->conductance_W_K[gpu_class];
    return (hs_gpu_cooling){
        view->pod->gpu,
        *stack,
        conductance_W_K,
        hs_plate_response_of(stack, &work->responses[view->cache->slot], conductance_W_K, gpu_class),
        inlet_C,
        view->step_s};
}

static void linearise_class(const batch_view *view, size_t gpu_class) {
    const hs_engine *engine = view->engine;
    const hs_gpu_classes *classes = &engine->model->gpu_classes;
    const hs_gpu_class_state *state = &engine->state.gpu_classes[gpu_class];
    const hs_plate_stack *stack = &view->pod->stack;
    const hs_gpu_class_step *upstream = &engine->step.gpu_classes[classes->upstream[gpu_class]];
    const double inlet_slope = view->batch->follows ? upstream->outlet_slope : 1;
    const hs_gpu_cooling cooling =
        cooling_of(view, gpu_class, view->batch->follows ? upstream->outlet_C : view->supply_C);
    hs_gpu_demand demand = view->step->demand;
    demand.wanted_W *= classes->power_scale[gpu_class];
    demand.waiting_W *= classes->power_scale[gpu_class];
    const hs_gpu start = {engine->state.plate_C[gpu_class], engine->state.die_C[gpu_class],
                          demand.pace != HS_NOT_TIMED ? state->behind_s : 0, state->mode};
    hs_gpu_class_step *step = &engine->step.gpu_classes[gpu_class];
    step->start_mode = start.mode;
    hs_gpu_advance(&cooling, &demand, &start, &step->gpu);

    const hs_gpu *end = &step->gpu.end;
    step->plate_slope = inlet_slope * hs_plate_row_from_inlet(&cooling.response.plate);
    step->die_slope = inlet_slope * hs_plate_row_from_inlet(&cooling.response.die);
    const double die_change_K = stack->die_J_K > 0 ? end->die_C - start.die_C : 0;
    const double heat_W =
        step->gpu.mean_W -
        (stack->plate_J_K * (end->plate_C - start.plate_C) + stack->die_J_K * die_change_K) / view->step_s;
    const double heat_W_K =
        -(stack->plate_J_K * step->plate_slope + stack->die_J_K * step->die_slope) / view->step_s;
    if (engine->model->racks[view->batch->rack].kind->spec->plates_in_series > 1) {
        const double capacity_rate_W_K = class_capacity_rate_W_K(view, gpu_class);
        step->outlet_C = cooling.inlet_C + hs_ratio(heat_W, capacity_rate_W_K, 0);
        step->outlet_slope = inlet_slope + hs_ratio(heat_W_K, capacity_rate_W_K, 0);
    }
    hs_batch_step *sums = view->step;
    sums->power_W += classes->members[gpu_class] * step->gpu.mean_W;
    sums->heat_W += classes->members[gpu_class] * heat_W;
    sums->heat_W_K += classes->members[gpu_class] * heat_W_K;
    sums->peak_die_C =
        hs_max(sums->peak_die_C, step->gpu.peak_die_C + (end->mode == HS_GPU_OFF ? 0 : demand.ripple_K));
    sums->end_plate_C = hs_max(sums->end_plate_C, end->plate_C);
    sums->plate_change_K =
        hs_max(sums->plate_change_K, hs_max(fabs(end->plate_C - start.plate_C), fabs(die_change_K)));
}

static void linearise_class_by_class(const batch_view *view) {
    hs_batch_step *step = view->step;
    step->power_W = 0;
    step->heat_W = 0;
    step->heat_W_K = 0;
    step->peak_die_C = -INFINITY;
    step->end_plate_C = -INFINITY;
    step->plate_change_K = 0;
    for (size_t i = view->first; i < view->end; i++) {
        linearise_class(view, i);
    }
}

static void linearise_batch(const batch_view *view, hs_kernel_classes *classes) {
    hs_batch_step *step = view->step;
    const bool may_be_fast = view->batch->in_parallel && !view->state->slow_path && isinf(step->demand.cap_W);
    step->fast_path = may_be_fast && try_fast_path(view, classes);
    if (!step->fast_path) {
        linearise_class_by_class(view);
    }
    /* As with coolant, a plate far past boiling is followed more coarsely. */
    if (view->state->hottest_plate_C > 170) {
        step->plate_change_K *= 20 / (view->state->hottest_plate_C - 150);
    }
}

void hs_gpus_linearise(hs_engine *engine, size_t circuit) {
    const hs_model *model = engine->model;
    const hs_circuit *members = &model->circuits[circuit];
    hs_circuit_step *sums = &engine->step.circuits[circuit];
    hs_kernel_classes classes = hs_kernel_classes_of(engine, 0);
    batch_view view = {.engine = engine,
                       .pod = members->kind,
                       .supply_C = sums->guessed_supply_C,
                       .step_s = engine->step.site->step_s};
    sums->gpu_W = 0;
    sums->plates_W = 0;
    sums->plates_W_K = 0;
    sums->peak_die_C = -INFINITY;
    sums->plate_change_K = 0;
    sums->sole_job = HS_NONE;
    sums->fast_path = true;
    for (size_t b = members->first_batch; b < members->first_batch + members->batch_count; b++) {
        hs_batch_step *step = &engine->step.batches[b];
        view.batch = &model->batches[b];
        view.step = step;
        view.cache = &engine->work.batches[b];
        view.state = &engine->state.batches[b];
        view.first = view.batch->first_class;
        view.end = view.first + view.batch->class_count;
        if (view.cache->flow_version != sums->flow_version) {
            update_conductances(&view, sums->flow_version);
        }
        choose_slot(&view);
        if (view.batch->asks_as_before && !engine->fidelity.averaged) { /* the ripple is a batch's own */
            step->job = step[-1].job;
            step->demand = step[-1].demand;
            step->job_clock = step[-1].job_clock;
        } else {
            hs_batch_demand(engine, b);
        }
        linearise_batch(&view, &classes);
        const double racks = model->racks[view.batch->rack].count;
        sums->sole_job = b == members->first_batch || step->job == sums->sole_job ? step->job : HS_NONE;
        sums->fast_path = sums->fast_path && step->fast_path;
        sums->gpu_W += racks * step->power_W;
        sums->plates_W += racks * step->heat_W;
        sums->plates_W_K += racks * step->heat_W_K;
        sums->peak_die_C = hs_max(sums->peak_die_C, step->peak_die_C);
        sums->plate_change_K = hs_max(sums->plate_change_K, step->plate_change_K);
    }
}
