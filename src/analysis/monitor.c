#include "analysis/monitor.h"

#include "analysis/episodes.h"
#include "analysis/outage.h"
#include "analysis/rack_outlets.h"
#include "analysis/regulation.h"
#include "engine/gpu/swings.h"
#include "engine/pipes.h"
#include "engine/plant/chillers.h"
#include "engine/power/loads.h"
#include "engine/power/power.h"

/* After this many time constants, where a plate started from no longer shows. */
static const double FORGOTTEN_AFTER = 25;

/* In a step that passes over them. */
enum { SAMPLES_OF_SWINGS = 8 };

/* A whole number of the slowest job's steps, so that their ripple cancels. */
static hs_time drift_window(const hs_model *model) {
    double period_s = 0;
    for (size_t i = 0; i < model->job_count; i++) {
        period_s = model->jobs[i].plan.flows ? period_s : hs_max(period_s, model->jobs[i].plan.spec->step_s);
    }
    const double duration_s = hs_seconds(model->duration);
    const double least_s = duration_s / 50;
    return hs_time_from(
        hs_min(period_s > 0 ? period_s * ceil(least_s / period_s) : least_s, duration_s / 10));
}

static double plate_J_K(const hs_model *model, size_t batch) {
    const hs_plate_stack *stack =
        &model->circuits[model->racks[model->batches[batch].rack].circuit].kind->stack;
    return stack->plate_J_K + stack->die_J_K;
}

static void begin_ripple(hs_monitor *monitor) {
    const hs_engine *engine = monitor->engine;
    const hs_model *model = engine->model;
    double slowest_s = 0;
    for (size_t b = 0; b < model->batch_count; b++) {
        const hs_batch_state *batch = &engine->state.batches[b];
        monitor->ripple_K[b] =
            batch->hottest_plate_C -
            engine->state.circuits[model->racks[model->batches[b].rack].circuit].pipes.supply_side.stirred_C;
        slowest_s = hs_max(slowest_s, hs_ratio(plate_J_K(model, b), batch->hottest_W_K, INFINITY));
    }
    monitor->site->ripple_from =
        model->duration - model->duration / 5 - hs_time_from(FORGOTTEN_AFTER * slowest_s);
}

static hs_lookback rise_from(const hs_model *model, double temperature_C) {
    return hs_lookback_at(temperature_C, model->require->rise_window_s, HS_FINE_LOOKBACK,
                          model->require->rise_rate_K_s);
}

void hs_monitor_begin(hs_monitor *monitor) {
    const hs_engine *engine = monitor->engine;
    const hs_model *model = engine->model;
    const double air_C = engine->state.site->room.air_C;
    *monitor->site = (hs_site_monitor){.first_throttle = HS_NEVER,
                                       .first_shutdown = HS_NEVER,
                                       .it_power_lost = HS_NEVER,
                                       .first_coarse_step = HS_NEVER,
                                       .ups_load_peak = NAN,
                                       .it_lowest_W = INFINITY,
                                       .drift_window = drift_window(model),
                                       .room = hs_limit_tracker_at(air_C),
                                       .room_rise = rise_from(model, air_C),
                                       .coldest_air_C = INFINITY};
    begin_ripple(monitor);
    for (size_t i = 0; i < model->circuit_count; i++) {
        const hs_pipes *pipes = &engine->state.circuits[i].pipes;
        monitor->circuits[i] = (hs_circuit_monitor){.supply_peak_C = pipes->supply_side.stirred_C,
                                                    .return_peak_C = pipes->return_side.stirred_C,
                                                    .gpu_peak_C = -INFINITY,
                                                    .supply_low_margin_K = INFINITY,
                                                    .coldest_C = INFINITY,
                                                    .flow_share_min = INFINITY,
                                                    .rack_outlet_peak_C = -INFINITY,
                                                    .over_rack_limit_at = HS_NEVER,
                                                    .over_gpu_limit_at = HS_NEVER,
                                                    .over_throttle_at = HS_NEVER,
                                                    .over_shutdown_at = HS_NEVER,
                                                    .calm_plate_C = NAN};
        monitor->pod_rises[i] = rise_from(model, pipes->supply_side.stirred_C);
        hs_rack_outlets_begin(monitor, i);
    }
    hs_regulation_begin(monitor);
    for (size_t i = 0; i < model->loop_count; i++) {
        const double supply_C = engine->state.loops[i].pipes.supply_side.stirred_C;
        monitor->loops[i] =
            (hs_loop_monitor){.supply = hs_limit_tracker_at(supply_C),
                              .rise = rise_from(model, supply_C),
                              .flow_share_min = INFINITY,
                              .outage = hs_outage_begin(engine, i),
                              .coldest_C = supply_C,
                              .charge_is_out_of_reach = hs_outage_charge_is_out_of_reach(engine, i),
                              .hottest_C = engine->state.loops[i].pipes.return_side.stirred_C};
    }
}

/* A plate that swings with its job hides a slow climb. So the swing that the job's power would cause with the
   plate's first cooling is followed too, and taken away. */
static void observe_plates(hs_monitor *monitor, size_t index) {
    const hs_engine *engine = monitor->engine;
    const hs_circuit *circuit = &engine->model->circuits[index];
    hs_circuit_monitor *seen = &monitor->circuits[index];
    double calm_C = circuit->batch_count > 0 ? -INFINITY : 0;
    for (size_t b = circuit->first_batch; b < circuit->first_batch + circuit->batch_count; b++) {
        const hs_batch_state *batch = &engine->state.batches[b];
        const double span_K_W =
            engine->step.site->step_s / (circuit->kind->stack.plate_J_K + circuit->kind->stack.die_J_K);
        const double power_W = engine->step.batches[b].power_W / engine->model->batches[b].gpus;
        monitor->ripple_K[b] += span_K_W * hs_mean_decay(batch->hottest_W_K * span_K_W) *
                                (power_W - batch->hottest_W_K * monitor->ripple_K[b]);
        calm_C = hs_max(calm_C, batch->hottest_plate_C - monitor->ripple_K[b]);
    }
    hs_monitor_drift(monitor, &seen->plate_drift, isnan(seen->calm_plate_C) ? calm_C : seen->calm_plate_C,
                     calm_C);
    seen->calm_plate_C = calm_C;
}

static void observe_dies(hs_monitor *monitor, size_t index) {
    const hs_engine *engine = monitor->engine;
    const hs_gpu_spec *gpu = engine->model->circuits[index].kind->gpu;
    hs_circuit_monitor *seen = &monitor->circuits[index];
    const hs_stretch die =
        hs_latest_stretch(engine, seen->gpu_peak_C, engine->step.circuits[index].peak_die_C);
    if (die.after > die.before) {
        seen->gpu_peak_C = die.after;
        hs_note_crossing(&seen->over_gpu_limit_at, &die, engine->model->require->gpu_limit_C);
        hs_note_crossing(&seen->over_throttle_at, &die, gpu->protection ? NAN : gpu->throttle_C);
        hs_note_crossing(&seen->over_shutdown_at, &die, gpu->protection ? NAN : gpu->shutdown_C);
    }
}

static void observe_circuit(void *context, size_t index) {
    hs_monitor *monitor = context;
    const hs_engine *engine = monitor->engine;
    const hs_circuit *circuit = &engine->model->circuits[index];
    const hs_circuit_step *step = &engine->step.circuits[index];
    const hs_pipes *pipes = &engine->state.circuits[index].pipes;
    hs_circuit_monitor *seen = &monitor->circuits[index];
    const double step_s = engine->step.site->step_s;

    seen->hottest_C = hs_max(seen->hottest_C, step->hottest_plate_C);
    seen->supply_peak_C = hs_max(seen->supply_peak_C, pipes->supply_side.stirred_C);
    seen->return_peak_C = hs_max(seen->return_peak_C, pipes->return_side.stirred_C);

    seen->hottest_C = hs_max(seen->hottest_C, pipes->return_side.stirred_C);
    seen->coldest_C = hs_min(seen->coldest_C, step->pipes.outlet_C);
    seen->supply_low_margin_K =
        hs_min(seen->supply_low_margin_K,
               pipes->supply_side.stirred_C - hs_input_value(engine, engine->model->room.dew_point));
    seen->flow_share_min = hs_min(
        seen->flow_share_min, hs_min(step->flow.flow_m3_s, step->flow.end_flow_m3_s) / circuit->flow_m3_s);
    seen->past_run_out_s += step->flow.past_run_out * step_s;
    seen->pump_J += step->flow.pump_W * step_s;
    seen->it_J += (step->gpu_W + step->other_liquid_W + step->air_W) * step_s;
    const double return_C =
        hs_affine_at(hs_lump_mean(&step->pipes.return_lump, step->pipes.heat_W), step->pipes.supply_C);
    seen->captured_J +=
        (step->pipes.capacity_rate_W_K * (return_C - step->pipes.supply_C) - step->flow.pump_W) * step_s;
    hs_monitor_drift(monitor, &seen->supply_drift, step->pipes.supply_lump.start_C,
                     pipes->supply_side.stirred_C);
    if (hs_now(engine) > monitor->site->ripple_from) {
        observe_plates(monitor, index);
    }
    if (!isnan(engine->model->require->rise_rate_K_s)) {
        const hs_stretch supply =
            hs_latest_stretch(engine, step->pipes.supply_lump.start_C, pipes->supply_side.stirred_C);
        hs_lookback_take(&monitor->pod_rises[index], &supply);
    }
    observe_dies(monitor, index);
    hs_regulation_step_circuit(monitor, index);
    hs_rack_outlets_step(monitor, index);
}

/* Past the run's end, where steps are long and this is dear, only what a requirement judges is wanted. */
static void look_back(const hs_monitor *monitor, hs_lookback *lookback, const hs_stretch *stretch) {
    if (stretch->from < monitor->engine->model->duration || !isnan(lookback->allowed_rise)) {
        hs_lookback_take(lookback, stretch);
    }
}

static void observe_loop(hs_monitor *monitor, size_t index) {
    const hs_engine *engine = monitor->engine;
    const hs_loop *loop = &engine->model->loops[index];
    const hs_loop_step *step = &engine->step.loops[index];
    const hs_pipes *pipes = &engine->state.loops[index].pipes;
    hs_loop_monitor *seen = &monitor->loops[index];
    const hs_stretch supply =
        hs_latest_stretch(engine, step->pipes.supply_lump.start_C, pipes->supply_side.stirred_C);
    const hs_event_kinds crossed = hs_limit_tracker_take(&seen->supply, &supply, loop->spec->limit_C);
    hs_monitor_log(monitor, seen->supply.changed_at, crossed, loop->unit);
    look_back(monitor, &seen->rise, &supply);
    hs_monitor_drift(monitor, &seen->drift, supply.before, supply.after);
    seen->coldest_C = hs_min(seen->coldest_C, step->pipes.outlet_C);
    seen->hottest_C = hs_max(seen->hottest_C, pipes->return_side.stirred_C);
    seen->flow_share_min = hs_min(seen->flow_share_min,
                                  hs_min(step->flow.flow_m3_s, step->flow.end_flow_m3_s) / loop->flow_m3_s);
    seen->beyond_curves = seen->beyond_curves || step->cooling.beyond_curves;
    hs_outage_step(monitor, index);

    const double step_s = engine->step.site->step_s;
    const bool chilling = hs_chillers_running(engine, index) > 0;
    seen->chiller_s += chilling * step_s;
    seen->free_cooling_s += (!chilling && step->cooling.rejected_W > 0) * step_s;
    seen->frost_s += (engine->step.site->air.dry_bulb_C < loop->coolant.fluid.freezing_C) * step_s;
    seen->heat_J += step->pipes.heat_W * step_s;
    seen->chiller_J += step->cooling.chiller_power_W * step_s;
    seen->fan_J += step->fan_W * step_s;
    seen->pump_J += (step->flow.pump_W + step->primary_pump_W) * step_s;
    seen->exported_J += step->cooling.exported_W * step_s;
    seen->water_m3 += step->water_m3_s * step_s;
}

static void observe_room(hs_monitor *monitor) {
    const hs_engine *engine = monitor->engine;
    hs_site_monitor *seen = monitor->site;
    const hs_stretch air =
        hs_latest_stretch(engine, engine->step.site->room.before_C, engine->state.site->room.air_C);
    const hs_event_kinds crossed =
        hs_limit_tracker_take(&seen->room, &air, engine->model->room.spec->limit_C);
    hs_monitor_log(monitor, seen->room.changed_at, crossed, engine->model->room.unit);
    look_back(monitor, &seen->room_rise, &air);
    hs_monitor_drift(monitor, &seen->room_drift, air.before, air.after);
}

/* How far the IT power is over the step's mean, a share of the way through it. */
static double swing_W(const hs_engine *engine, double share) {
    double sum_W = 0;
    for (size_t i = 0; engine->step.site->passes_swings && i < engine->state.site->queue.active_count; i++) {
        const size_t j = engine->state.active[i];
        const hs_job_step *job = &engine->step.jobs[j];
        sum_W += hs_swings_within_step(engine, j)
                     ? hs_ratio(job->power_W, job->mean, 0) * hs_swings_excess(engine, j, share)
                     : 0;
    }
    return sum_W;
}

static void observe_power(hs_monitor *monitor) {
    const hs_engine *engine = monitor->engine;
    hs_site_monitor *seen = monitor->site;
    for (hs_end_use use = 0; use < HS_END_USES; use++) {
        seen->used_J[use] += engine->step.site->used_W[use] * engine->step.site->step_s;
    }
    const hs_time samples = engine->step.site->passes_swings ? SAMPLES_OF_SWINGS : 1;
    const hs_time began = engine->step.site->began;
    const hs_time length = hs_now(engine) - began;
    for (hs_time i = 0; i < samples; i++) {
        const double excess_W = swing_W(engine, ((double)i + 0.5) / (double)samples);
        const double it_W = hs_it_power_W(engine) + excess_W;
        const hs_stretch it = {began + length * i / samples, began + length * (i + 1) / samples, it_W, it_W};
        if (it.from == 0) {
            seen->it_ramp = hs_lookback_at(it_W, 1, HS_COARSE_LOOKBACK, NAN);
        }
        look_back(monitor, &seen->it_ramp, &it);
        seen->it_lowest_W = hs_min(seen->it_lowest_W, it_W);
        seen->it_highest_W = hs_max(seen->it_highest_W, it_W);
        seen->facility_peak_W = hs_max(seen->facility_peak_W, hs_facility_power_W(engine) + excess_W);
    }
}

/* One that has failed is bypassed, and carries nothing. */
static void observe_ups(hs_monitor *monitor, size_t source) {
    const hs_engine *engine = monitor->engine;
    const double rating_W = engine->model->sources[source].spec->ups_rating_W;
    if (isnan(rating_W) || !engine->model->sources[source].used ||
        engine->state.sources[source].ups_tripped) {
        return;
    }
    const double load = hs_power_load_W(engine, source, true) / rating_W;
    if (!(load <= monitor->site->ups_load_peak)) {
        monitor->site->ups_load_peak = load;
        monitor->site->fullest_ups = source;
    }
}

/* A log may have very many jobs, so they are looked at only while a policy bars the way. */
static bool holds_a_job(const hs_engine *engine) {
    bool barred = false;
    for (size_t c = 0; engine->model->rule_count > 0 && c < engine->model->circuit_count; c++) {
        barred = barred || (engine->state.circuits[c].actions & (HS_PAUSE_ADMISSION | HS_HOLD_NEW_JOBS)) != 0;
    }
    for (size_t j = 0; barred && j < engine->model->job_count; j++) {
        const hs_job *job = &engine->state.jobs[j];
        if (job->held_by_policy && (job->overdue || job->phase != HS_JOB_QUEUED)) {
            return true;
        }
    }
    return false;
}

static void observe_entry(hs_monitor *monitor, const hs_log_entry *entry) {
    const hs_engine *engine = monitor->engine;
    hs_site_monitor *site = monitor->site;
    switch (entry->event_kind) {
    case HS_SHUTDOWN:
        hs_episodes_lose_power(monitor, engine->model->units[entry->subject.index].index);
        return;

    case HS_APPLIED:
    case HS_UNDONE:
    case HS_JOB_START:
    case HS_JOB_FINISH:
        site->latest_upset = entry->time;
        break;
    case HS_CHILLER_START:
        monitor->loops[engine->model->units[entry->subject.index].owner].chiller_starts++;
        break;
    case HS_POLICY_ON:
        site->load_was_capped =
            site->load_was_capped ||
            (engine->model->rules[entry->subject.index].spec->actions & HS_SHEDS_LOAD) != 0;
        break;
    default:
        break;
    }
    hs_step_log_add(&monitor->log, entry->time, HS_EVENT_BIT(entry->event_kind), entry->subject);
}

void hs_monitor_step(hs_monitor *monitor) {
    const hs_engine *engine = monitor->engine;
    monitor->log.count = 0;
    if (engine->state.site->it_unpowered) {
        monitor->site->it_power_lost = hs_earlier(monitor->site->it_power_lost, engine->step.site->began);
    }
    for (size_t i = 0; i < engine->work.log.count; i++) {
        observe_entry(monitor, &engine->work.log.entries[i]);
    }
    if (engine->step.site->coarse) {
        monitor->site->coarse_steps++;
        monitor->site->first_coarse_step =
            hs_earlier(monitor->site->first_coarse_step, engine->step.site->began);
    }
    monitor->site->coldest_air_C = hs_min(monitor->site->coldest_air_C, engine->step.site->air.dry_bulb_C);
    monitor->site->job_was_held = monitor->site->job_was_held || holds_a_job(engine);
    observe_power(monitor);
    for (size_t i = 0; i < engine->model->source_count; i++) {
        observe_ups(monitor, i);
    }
    hs_episodes_step(monitor);
    hs_each_circuit(engine, observe_circuit, monitor);
    hs_regulation_step_controllers(monitor);
    for (size_t i = 0; i < engine->model->loop_count; i++) {
        observe_loop(monitor, i);
    }
    if (engine->model->room.simulated) {
        observe_room(monitor);
    }
}
