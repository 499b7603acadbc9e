#include "analysis/headroom.h"

#include "analysis/regulation.h"
#include "engine/gpu/queue.h"
#include "engine/pipes.h"
#include "engine/plant/tank.h"
#include "engine/signals.h"
#include "model/places.h"

enum { OF_THE_ROOM = 1, OF_A_LOOP = 4, OF_A_CIRCUIT = 4, OF_A_RACK = 2 };

/* A swing can move a power or a flow by its whole value, so that much counts as just near a threshold. */
static const double WHOLE_SIGNAL_K = 3.9;

/* Of an output that is taken to rest: a stroke in a month. */
static const double SLOWEST_PACE = 4e-7;

size_t hs_reading_count(const hs_model *model) {
    return OF_THE_ROOM + OF_A_LOOP * model->loop_count + OF_A_CIRCUIT * model->circuit_count +
           OF_A_RACK * model->rack_count + model->controller_count + model->rule_count;
}

static hs_reading against(hs_reading_kind kind, double value_C, bool required, double limit_C) {
    return (hs_reading){value_C, required && !isnan(limit_C) ? limit_C - value_C : INFINITY, kind};
}

static hs_reading unjudged(double value_K) {
    return (hs_reading){.value_K = value_K, .headroom_K = INFINITY};
}

/* A warm front can spend an hour in a long pipe while nothing moves at either end. */
static hs_reading in_transit(hs_pipes *pipes) {
    return unjudged(hs_column_mean_C(hs_pipe_plug(&pipes->supply_side)) +
                    hs_column_mean_C(hs_pipe_plug(&pipes->return_side)));
}

/* On a scale of logarithms, so that an oscillation which grows is seen long before it is large. */
static hs_reading unrest(const hs_controller_state *controller) {
    return unjudged(log(hs_max(controller->pace, SLOWEST_PACE)));
}

static double die_limit_C(const hs_require_spec *require, const hs_gpu_spec *gpu) {
    return fmin(require->gpu_limit_C, fmin(require->no_throttle ? gpu->throttle_C : NAN,
                                           require->no_shutdown ? gpu->shutdown_C : NAN));
}

static double distance_K(double threshold, double value, bool in_kelvin) {
    return fabs(threshold - value) *
           (in_kelvin ? 1 : hs_ratio(WHOLE_SIGNAL_K, hs_max(fabs(threshold), fabs(value)), 1));
}

static double nearest_K(const hs_engine *engine, const hs_condition *condition) {
    const hs_signal *signal = &hs_signals[condition->signal];
    const bool in_kelvin = signal->quantity == HS_TEMPERATURE || signal->quantity == HS_DIFFERENCE;
    /* A GPU's excess is dear to read, and is taken at equal power, so that no swing moves it. */
    const bool swings = engine->model->job_count > 0 && condition->signal != HS_SIGNAL_gpu_excess;
    double least_K = INFINITY;
    for (size_t i = 0; swings && i < hs_place_class_count(engine->model, signal->owner); i++) {
        const double value = hs_engine_read(engine, condition->signal, i, 1);
        least_K = fmin(least_K, fmin(distance_K(condition->threshold.above, value, in_kelvin),
                                     distance_K(condition->threshold.below, value, in_kelvin)));
    }
    return least_K;
}

/* What a rule does can be the harm, or hide it, so its thresholds count as limits. */
static hs_reading from_acting(const hs_engine *engine, const hs_rule *rule) {
    hs_reading reading = {0, INFINITY, HS_OF_RULES};
    for (size_t i = 0; rule->spec->actions != HS_ALARM && i < rule->condition_count; i++) {
        reading.headroom_K = hs_min(reading.headroom_K, nearest_K(engine, &rule->conditions[i]));
    }
    return reading;
}

/* A trace's peak over its present power. */
static double trace_crest(const hs_engine *engine, size_t job) {
    const hs_job_row *row = &engine->model->rows[job];
    const hs_job_step *step = &engine->step.jobs[job];
    const double peak_W = row->design->trace->peak_W / row->design->trace_least_full_W *
                          step->levels.computing * row->design->firmware->spec->power_W;
    return hs_ratio(peak_W * row->gpus, step->power_W, 1);
}

double hs_swing_K(const hs_monitor *monitor) {
    const hs_engine *engine = monitor->engine;
    const hs_model *model = engine->model;
    double crest = 1; /* over the mean power */
    bool has_trace = false;
    HS_EACH_ACTIVE (job, engine) {
        const hs_job_levels *levels = &engine->step.jobs[*job].levels;
        const bool traced = model->rows[*job].design->trace != NULL;
        crest =
            hs_max(crest, traced ? trace_crest(engine, *job)
                                 : hs_ratio(levels->computing,
                                            hs_job_mean_power(model->rows[*job].plan.spec, levels, 1, 0), 1));
        has_trace = has_trace || traced;
    }
    double rise_K = 0;
    for (size_t i = 0; i < model->rack_count; i++) {
        rise_K =
            hs_max(rise_K, monitor->racks[i].outlet_C -
                               engine->state.circuits[model->racks[i].circuit].pipes.supply_side.stirred_C);
    }
    for (size_t i = 0; has_trace && i < model->circuit_count; i++) {
        rise_K = hs_max(rise_K, engine->step.circuits[i].peak_die_C -
                                    engine->state.circuits[i].pipes.supply_side.stirred_C);
    }
    return rise_K * (crest - 1);
}

void hs_readings_take(const hs_monitor *monitor, hs_reading *readings) {
    const hs_engine *engine = monitor->engine;
    const hs_model *model = engine->model;
    const hs_require_spec *require = model->require;
    *readings++ = against(HS_OF_ROOM_AIR, engine->state.site->room.air_C, require->room_limit,
                          model->room.spec->limit_C);
    for (size_t i = 0; i < model->loop_count; i++) {
        const hs_loop_spec *spec = model->loops[i].spec;
        const hs_pipes *pipes = &engine->state.loops[i].pipes;
        *readings++ =
            against(HS_OF_PLANT_WATER, pipes->supply_side.stirred_C, require->supply_limit, spec->limit_C);
        *readings++ = against(HS_OF_PLANT_WATER, pipes->return_side.stirred_C,
                              require->supply_limit && engine->step.loops[i].availability < 1 - 1e-6,
                              spec->limit_C + spec->delta_t_K);
        *readings++ = unjudged(
            model->loops[i].cold_volume_m3 > 0 ? -spec->delta_t_K * hs_tanks_charge(engine, i, 1) : 0);
        *readings++ = in_transit(&engine->state.loops[i].pipes);
    }
    for (size_t i = 0; i < model->circuit_count; i++) {
        const hs_circuit *circuit = &model->circuits[i];
        *readings++ = against(HS_OF_DIES, circuit->batch_count > 0 ? engine->step.circuits[i].peak_die_C : 0,
                              circuit->batch_count > 0, die_limit_C(require, circuit->kind->gpu));
        *readings++ = in_transit(&engine->state.circuits[i].pipes);
        const double error_K = isnan(require->pod_supply_band_K) ? 0 : hs_supply_error_K(engine, i);
        *readings++ = against(HS_OF_POD_COOLANT, error_K, true, require->pod_supply_band_K);
        *readings++ = against(HS_OF_POD_COOLANT, -error_K, true, require->pod_supply_band_K);
    }
    for (size_t i = 0; i < model->rule_count; i++) {
        *readings++ = from_acting(engine, &model->rules[i]);
    }
    for (size_t i = 0; i < model->controller_count; i++) {
        *readings++ = unrest(&engine->state.controllers[i]);
    }
    for (size_t i = 0; i < model->rack_count; i++) {
        const hs_rack_spec *spec = model->racks[i].kind->spec;
        *readings++ = against(HS_OF_POD_COOLANT,
                              engine->state.circuits[model->racks[i].circuit].pipes.supply_side.stirred_C,
                              require->rack_limits, spec->supply_limit_C);
        *readings++ = against(HS_OF_POD_COOLANT, monitor->racks[i].outlet_C, require->rack_limits,
                              spec->return_limit_C);
    }
}
