#include "engine/signals.h"

#include "engine/gpu/gpus.h"
#include "engine/gpu/queue.h"
#include "engine/inputs.h"
#include "engine/plant/chillers.h"
#include "engine/plant/tank.h"
#include "engine/pod/circuit.h"
#include "engine/power/loads.h"
#include "engine/power/power.h"
#include "engine/pumps.h"
#include "model/places.h"

/* One class of equipment, a share of the way through the latest step. */
typedef struct {
    const hs_engine *engine;
    size_t index;
    double share;
} probe;

#define SITE (at->engine->step.site)
#define BOARD (at->index + 1) /* after the site's own source */
#define LOOP (&at->engine->model->loops[at->index])
#define LOOP_STEP (&at->engine->step.loops[at->index])
#define LOOP_STATE (&at->engine->state.loops[at->index])
#define POD (&at->engine->model->circuits[at->index])
#define POD_STEP (&at->engine->step.circuits[at->index])
#define POD_STATE (&at->engine->state.circuits[at->index])
#define SENSOR (hs_faults_of(at->engine, POD->sensor))

#define READER(name) static double read_##name(const probe *at)
#define READS(name, value)                                                                                   \
    READER(name) {                                                                                           \
        return value;                                                                                        \
    }

static double along(const probe *at, double before, double after) {
    return hs_between(before, after, at->share);
}

static hs_time time_of(const probe *at) {
    return SITE->began + llround(at->share * (double)(hs_now(at->engine) - SITE->began));
}

/* A step's flow is that of its middle. */
static double flow_m3_s(const probe *at, const hs_flow_step *flow) {
    return hs_max(hs_between(flow->flow_m3_s, flow->end_flow_m3_s, 2 * at->share - 1), 0);
}

// clang-format off
READS(it_power, hs_it_power_W(at->engine))
READS(facility_power, hs_facility_power_W(at->engine))
READS(dry_bulb, hs_air_at(at->engine, hs_seconds(time_of(at))).dry_bulb_C)
READS(wet_bulb, hs_air_at(at->engine, hs_seconds(time_of(at))).wet_bulb_C)
READS(room_temperature, along(at, SITE->room.before_C, at->engine->state.site->room.air_C))

READS(loop_supply_temperature, along(at, LOOP_STEP->pipes.supply_lump.start_C, LOOP_STATE->pipes.supply_side.stirred_C))
READS(loop_return_temperature, along(at, LOOP_STEP->pipes.return_lump.start_C, LOOP_STATE->pipes.return_side.stirred_C))
READS(loop_outlet_temperature, LOOP_STEP->pipes.outlet_C)
READS(loop_set_point, LOOP_STEP->set_point_C)
READS(loop_margin, LOOP->spec->limit_C - read_loop_supply_temperature(at))
READS(loop_flow, flow_m3_s(at, &LOOP_STEP->flow))
READS(loop_heat, LOOP_STEP->pipes.heat_W)
READS(loop_free_cooling, LOOP_STEP->cooling.free_W)
READS(loop_exported_heat, LOOP_STEP->cooling.exported_W)
READS(loop_chiller_cooling, LOOP_STEP->cooling.chiller_W)
READS(loop_chiller_power, LOOP_STEP->cooling.chiller_power_W)
READS(loop_fan_power, LOOP_STEP->fan_W)
READS(loop_fan_speed, LOOP_STEP->fan_speed)
READS(loop_pump_power, LOOP_STEP->flow.pump_W + LOOP_STEP->primary_pump_W)
READS(loop_water_use, LOOP_STEP->water_m3_s)
READS(loop_tank_charge, hs_tanks_charge(at->engine, at->index, at->share))
READS(loop_pumps_running, (double)hs_pumps_running(at->engine, at->engine->model->loops[at->index].pumps.first, at->engine->model->loops[at->index].pumps.count))
READS(pod_pumps_running, (double)hs_pumps_running(at->engine, POD->first_pump, POD->kind->pump_count))
READS(loop_chillers_running, (double)hs_chillers_running(at->engine, at->index))

READS(pod_supply_temperature, along(at, POD_STEP->pipes.supply_lump.start_C, POD_STATE->pipes.supply_side.stirred_C))
READS(pod_return_temperature, along(at, POD_STEP->pipes.return_lump.start_C, POD_STATE->pipes.return_side.stirred_C))
READS(pod_outlet_temperature, POD_STEP->pipes.outlet_C)
READS(pod_set_point, hs_circuit_set_point_C(at->engine, at->index))
READS(pod_flow, flow_m3_s(at, &POD_STEP->flow))
READS(pod_pressure, POD_STEP->flow.pressure * POD->kind->rack_drop_Pa)
READS(pod_pump_power, POD_STEP->flow.pump_W)
READS(pod_it_power, POD_STEP->gpu_W + POD_STEP->other_liquid_W + POD_STEP->air_W)
READS(pod_cdu_heat, POD_STEP->cdu_W)
READS(pod_capture, hs_ratio(POD_STEP->pipes.capacity_rate_W_K * (read_pod_return_temperature(at) - read_pod_supply_temperature(at)) - POD_STEP->flow.pump_W, read_pod_it_power(at), NAN))
READS(pod_gpu_temperature_max, POD->batch_count > 0 ? POD_STEP->peak_die_C : NAN)
READS(pod_sensor_silent, SENSOR->count[HS_DO_SILENCE] > 0)
READS(pod_leak, hs_has_fault(at->engine, POD->unit, HS_DO_LEAK))

READS(gpu_temperature, hs_gpu_class_die_C(at->engine, at->index, at->share))
READS(gpu_power, hs_gpu_class_power_W(at->engine, at->index))
READS(gpu_clock, hs_gpu_class_clock(at->engine, at->index))
READS(gpu_held_back, hs_gpu_class_held_share(at->engine, at->index))
READS(gpu_state, hs_gpu_class_worst_mode(at->engine, at->index))
// clang-format on

/* Over the active jobs of a member of `jobs`, which lie together in the list. */
static double sum_jobs(const probe *at, double (*read)(const probe *at, size_t job)) {
    const hs_slice rows = at->engine->model->jobs[at->index].rows;
    if (rows.count == 1) {
        return at->engine->state.listings[rows.first] == HS_LISTED ? read(at, rows.first) : 0;
    }
    double sum = 0;
    HS_EACH_ACTIVE (job, at->engine) {
        sum += *job >= rows.first && *job < rows.first + rows.count ? read(at, *job) : 0;
    }
    return sum;
}

static double job_W(const probe *at, size_t job) {
    return at->engine->step.jobs[job].power_W;
}

static double job_steps(const probe *at, size_t job) {
    return floor(at->engine->state.jobs[job].done.steps + 1e-6);
}

static double job_lost_s(const probe *at, size_t job) {
    return along(at, at->engine->step.jobs[job].lost_before_s, hs_job_lost_s(&at->engine->state.jobs[job]));
}

// clang-format off
READS(job_power, sum_jobs(at, job_W))
READS(job_steps, at->engine->state.finished[at->index].steps + sum_jobs(at, job_steps))
READS(job_time_lost, at->engine->state.finished[at->index].lost_s + sum_jobs(at, job_lost_s))
// clang-format on

READER(job_step_time) {
    const hs_job_design *design = &at->engine->model->jobs[at->index];
    double longest_s = design->log == NULL ? at->engine->state.jobs[design->rows.first].latest_step_s : NAN;
    for (size_t i = 0; design->log != NULL && i < at->engine->state.site->queue.active_count; i++) {
        const size_t job = at->engine->state.active[i];
        longest_s = fmax(longest_s, at->engine->model->rows[job].design == design
                                        ? at->engine->state.jobs[job].latest_step_s
                                        : NAN);
    }
    return longest_s;
}

static double ups_charge_of(const probe *at, size_t source) {
    return along(at, at->engine->step.ups_charge_before[source],
                 at->engine->state.sources[source].ups_charge);
}

READER(ups_charge) {
    double lowest = 1;
    for (size_t i = 0; i < at->engine->model->source_count; i++) {
        lowest = at->engine->model->sources[i].used ? hs_min(lowest, ups_charge_of(at, i)) : lowest;
    }
    return lowest;
}

READER(board_supply) {
    const hs_power *power = &at->engine->state.sources[BOARD];
    if (power->live[HS_FEED_GENERATOR]) {
        return power->generator_on ? HS_ON_GENERATOR : HS_ON_UTILITY;
    }
    return power->live[HS_FEED_UPS] ? HS_ON_BATTERY : HS_ON_NOTHING;
}

// clang-format off
READS(board_power, hs_power_load_W(at->engine, BOARD, false))
READS(board_ups_power, hs_power_load_W(at->engine, BOARD, true))
READS(board_ups_charge, ups_charge_of(at, BOARD))
// clang-format on

READER(loop_spare_capacity) {
    double able_W = 0;
    for (size_t i = LOOP->first_chiller; i < LOOP->first_chiller + LOOP->chiller_count; i++) {
        const hs_chiller *chiller = &at->engine->state.chillers[i];
        able_W += hs_chiller_is_sound(chiller) && hs_chiller_ready_at(chiller) <= SITE->began
                      ? at->engine->step.chiller_capacity_W[i]
                      : 0;
    }
    const double load_W = LOOP_STEP->pipes.capacity_rate_W_K *
                          hs_max(LOOP_STEP->cooling.precooled_C - LOOP_STEP->set_point_C, 0);
    return LOOP->chiller_count > 0 ? hs_ratio(able_W - load_W, LOOP_STEP->pipes.heat_W, NAN) : NAN;
}

/* A loop's main tanks are those that stand as its `main_tank` does. */
static bool is_main(const hs_model *model, size_t tank) {
    const hs_tank *design = &model->tanks[tank];
    return design->spec->placement == model->tanks[model->loops[design->loop].main_tank].spec->placement;
}

/* The mean over those that are open, by their share of the flow; with none open, over them all. */
static double over_tanks(const probe *at, size_t loop, double (*read)(const probe *at, size_t tank)) {
    const hs_model *model = at->engine->model;
    const hs_loop *design = &model->loops[loop];
    bool any_open = false;
    for (size_t i = design->first_tank; i < design->first_tank + design->tank_count; i++) {
        any_open = any_open || (is_main(model, i) && at->engine->step.tanks[i].weight > 0);
    }
    double mean = design->tank_count > 0 ? 0 : NAN;
    for (size_t i = design->first_tank; i < design->first_tank + design->tank_count; i++) {
        const double weight = any_open ? at->engine->step.tanks[i].weight : model->tanks[i].flow_share;
        mean += is_main(model, i) ? weight * read(at, i) : 0;
    }
    return mean;
}

static double tank_turnovers(const probe *at, size_t tank) {
    return at->engine->step.tanks[tank].parcels / (double)at->engine->model->tanks[tank].spec->cells;
}

static double tank_flow_m3_s(const probe *at, size_t tank) {
    return tank_turnovers(at, tank) * at->engine->model->tanks[tank].spec->volume_m3 / SITE->step_s;
}

READER(loop_tank_flow) {
    double sum_m3_s = LOOP->tank_count > 0 ? 0 : NAN;
    for (size_t i = LOOP->first_tank; i < LOOP->first_tank + LOOP->tank_count; i++) {
        sum_m3_s += is_main(at->engine->model, i) ? tank_flow_m3_s(at, i) : 0;
    }
    return sum_m3_s;
}

static double tank_bottom_C(const probe *at, size_t tank) {
    return along(at, at->engine->step.tanks[tank].bottom_before_C,
                 hs_column_at_C(hs_tank_column(at->engine, tank), 1));
}

/* The column has moved on since the time asked for, so the water that was at a height is looked for
 * downstream. */
static double tank_depth_C(const probe *at, size_t tank, double depth) {
    return hs_column_at_C(hs_tank_column(at->engine, tank),
                          depth + (1 - at->share) * tank_turnovers(at, tank));
}

static double tank_layer_C(const probe *at, size_t tank) {
    const size_t layers = at->engine->model->output->tank_layers;
    return tank_depth_C(at, tank, ((double)(at->index % layers) + 0.5) / (double)layers);
}

// clang-format off
READS(tank_charge, hs_tank_charge(at->engine, at->index, at->share))
READS(tank_flow, tank_flow_m3_s(at, at->index))
READS(tank_top_temperature, tank_depth_C(at, at->index, 0))
READS(tank_outlet_temperature, tank_bottom_C(at, at->index))
READS(loop_tank_usable, hs_tanks_usable(at->engine, at->index))
READS(loop_tank_outlet_temperature, over_tanks(at, at->index, tank_bottom_C))
READS(loop_tank_temperature, over_tanks(at, at->index / at->engine->model->output->tank_layers, tank_layer_C))
// clang-format on

READER(pod_pump_speed) {
    double fastest = 0;
    for (const hs_pump_step *pump = at->engine->step.pumps + POD->first_pump;
         pump < at->engine->step.pumps + POD->first_pump + POD->kind->pump_count; pump++) {
        fastest = hs_max(fastest, hs_between(pump->mean_speed, pump->end_speed, 2 * at->share - 1));
    }
    return hs_min(fastest, 1);
}

READER(pod_valve_opening) {
    double widest = 0;
    for (size_t i = POD->first_cdu; i < POD->first_cdu + POD->kind->cdu_count; i++) {
        widest = hs_max(widest, along(at, at->engine->step.cdus[i].start_opening,
                                      at->engine->state.units[at->engine->model->cdus[i].valve].opening));
    }
    return widest;
}

/* A supply held at its floor is not under it, whatever the rounding. */
READER(pod_dew_point_margin) {
    return read_pod_supply_temperature(at) - hs_input_value(at->engine, at->engine->model->room.dew_point) +
           1e-6;
}

static double sensed(const probe *at, double truth, bool of_temperature) {
    return SENSOR->count[HS_DO_SILENCE] > 0 ? NAN
                                            : truth + hs_circuit_noise(POD, of_temperature, time_of(at));
}

READER(pod_supply_excess) {
    const hs_response sensor = hs_circuit_sensor(at->engine, POD);
    const double supply_C = sensor.lag_s + sensor.dead_time_s > 0
                                ? along(at, POD_STEP->sensor_start_C, POD_STATE->sensor_C)
                                : read_pod_supply_temperature(at);
    return sensed(at,
                  supply_C + hs_ramp_at(&SENSOR->drift_K, time_of(at)) -
                      hs_circuit_set_point_C(at->engine, at->index),
                  true);
}

READER(pod_flow_share) {
    return sensed(at, read_pod_flow(at) / POD->flow_m3_s, false);
}

READER(pod_flow_delivered) {
    const bool follows_load = POD->kind->cdu[0]->pumps.spec->control >= HS_HOLD_DELTA_T;
    return read_pod_flow_share(at) / (follows_load ? hs_min(POD_STATE->request.asked, 1) : 1);
}

READER(rack_gpu_temperature_max) {
    const hs_rack_class *rack = &at->engine->model->racks[at->index];
    double peak_C = NAN;
    for (size_t b = rack->first_batch; b < rack->first_batch + rack->batch_count; b++) {
        peak_C = hs_max(peak_C, at->engine->step.batches[b].peak_die_C);
    }
    return peak_C;
}

static double count_gpus(const probe *at, bool off) {
    const hs_rack_class *rack = &at->engine->model->racks[at->index];
    double gpus = 0;
    for (size_t b = rack->first_batch; b < rack->first_batch + rack->batch_count; b++) {
        gpus += off ? at->engine->state.batches[b].off_gpus : at->engine->state.batches[b].limited_gpus;
    }
    return gpus;
}

READER(rack_gpus_throttled) {
    return count_gpus(at, false);
}

READER(rack_gpus_shut_down) {
    return count_gpus(at, true);
}

/* The batches of a rack in which GPUs may have been held back. */
static size_t suspect_batches(const probe *at, const hs_rack_class *rack) {
    return at->engine->step.circuits[rack->circuit].fast_path ? 0 : rack->batch_count;
}

READER(rack_gpu_state) {
    const hs_rack_class *rack = &at->engine->model->racks[at->index];
    double worst = rack->batch_count > 0 ? HS_GPU_NORMAL : NAN;
    for (const hs_batch_step *batch = at->engine->step.batches + rack->first_batch;
         batch < at->engine->step.batches + rack->first_batch + suspect_batches(at, rack); batch++) {
        worst = hs_max(worst,
                       !batch->fast_path && batch->held.held_back_s > 0 ? batch->held.worst : HS_GPU_NORMAL);
    }
    return worst;
}

/* How many of one rack's GPUs were held back, on average over the step. */
static double held_gpus(const probe *at, size_t index) {
    const hs_rack_class *rack = &at->engine->model->racks[index];
    double held_s = 0;
    for (const hs_batch_step *batch = at->engine->step.batches + rack->first_batch;
         batch < at->engine->step.batches + rack->first_batch + suspect_batches(at, rack); batch++) {
        held_s += batch->fast_path ? 0 : batch->held.held_back_s;
    }
    return held_s / SITE->step_s;
}

READER(rack_held_back) {
    return hs_ratio(held_gpus(at, at->index), (double)at->engine->model->racks[at->index].kind->gpus, NAN);
}

/* Over the mean circuit of its pod, so that the average of those with in-rack CDUs is the pod's. */
READER(pod_held_back) {
    double gpus = 0;
    for (size_t r = POD->first_rack; !POD_STEP->fast_path && r < POD->first_rack + POD->rack_count; r++) {
        gpus += at->engine->model->racks[r].count * held_gpus(at, r);
    }
    return hs_ratio(gpus * (double)POD->kind->circuits, (double)POD->kind->gpus, NAN);
}

READER(node_flow) {
    const size_t index = at->engine->model->nodes[at->index].rack;
    const hs_rack_class *rack = &at->engine->model->racks[index];
    const hs_flow_step *flow = &at->engine->step.circuits[rack->circuit].flow;
    const double design_m3_s = rack->kind->spec->flow_m3_s / (double)rack->kind->spec->nodes;
    return design_m3_s * hs_node_flow_share(at->engine, index, at->index) *
           hs_ratio(flow_m3_s(at, flow), flow->flow_m3_s, 0);
}

READER(gpu_excess) {
    const size_t rack = at->engine->model->batches[at->engine->model->gpu_classes.batch[at->index]].rack;
    return hs_gpu_class_excess_K(at->engine, at->index, at->share,
                                 hs_rack_median_K_W(at->engine, rack, at->share));
}

#define AS_READER(name, owner, quantity, reduction, combination, description) read_##name,

double hs_engine_read(const hs_engine *engine, hs_signal_id signal, size_t class_index, double share) {
    static double (*const readers[])(const probe *) = {HS_ENGINE_SIGNALS(AS_READER)};
    const probe at = {engine, class_index, share};
    return readers[signal](&at);
}

static void read_all_excesses(const hs_engine *engine, double share, double *values) {
    const hs_model *model = engine->model;
    size_t rack = HS_NONE;
    double median_K_W = NAN;
    for (size_t i = 0; i < model->gpu_classes.count; i++) {
        if (rack != model->batches[model->gpu_classes.batch[i]].rack) {
            rack = model->batches[model->gpu_classes.batch[i]].rack;
            median_K_W = hs_rack_median_K_W(engine, rack, share);
        }
        values[i] = hs_gpu_class_excess_K(engine, i, share, median_K_W);
    }
}

/* A loop for each signal, into which its reader can be inlined. */
#define AS_LOOP(name, owner, quantity, reduction, combination, description)                                  \
    static void read_all_##name(probe at, size_t count, double *values) {                                    \
        for (; at.index < count; at.index++) {                                                               \
            values[at.index] = read_##name(&at);                                                             \
        }                                                                                                    \
    }
#define AS_LOOP_NAME(name, owner, quantity, reduction, combination, description) read_all_##name,

HS_ENGINE_SIGNALS(AS_LOOP)

void hs_engine_read_all(const hs_engine *engine, hs_signal_id signal, double share, double *values) {
    static void (*const loops[])(probe, size_t, double *) = {HS_ENGINE_SIGNALS(AS_LOOP_NAME)};
    if (signal == HS_SIGNAL_gpu_excess) {
        read_all_excesses(engine, share, values);
        return;
    }
    loops[signal]((probe){engine, 0, share}, hs_place_class_count(engine->model, hs_signals[signal].owner),
                  values);
}
