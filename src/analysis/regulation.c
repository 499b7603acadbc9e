#include "analysis/regulation.h"

#include <stdio.h>

#include "engine/pod/circuit.h"

/* Assumed: the least swings that would show on a trend, and how near its set point a supply has settled. */
static const double FINEST_K = 0.1;
static const double FINEST_SHARE = 0.002;
static const double SETTLED_K = 0.5;
static const double SETTLED_OF_BAND = 0.25;

double hs_supply_error_K(const hs_engine *engine, size_t circuit) {
    return engine->state.circuits[circuit].pipes.supply_side.stirred_C -
           hs_circuit_set_point_C(engine, circuit);
}

/* A controller passes on its sensor's noise, which spans some six deviations. */
static double finest_swing(const hs_model *model, const hs_controller *controller) {
    const hs_sensor_spec *sensor = controller->drives <= HS_DRIVES_CDU_PUMPS
                                       ? model->circuits[controller->owner].kind->sensor
                                       : &(hs_sensor_spec){0};
    return hs_holds_temperature(controller) ? FINEST_K + 6 * sensor->noise_K
                                            : FINEST_SHARE + 6 * sensor->flow_noise;
}

void hs_regulation_begin(hs_monitor *monitor) {
    const hs_engine *engine = monitor->engine;
    for (size_t i = 0; i < engine->model->circuit_count; i++) {
        monitor->circuits[i].regulation =
            (hs_regulation_monitor){.supply_min_C = engine->state.circuits[i].pipes.supply_side.stirred_C,
                                    .out_of_band_at = HS_NEVER};
    }
    for (size_t i = 0; i < engine->model->controller_count; i++) {
        const hs_measurement *seen = &engine->step.measurements[i];
        monitor->controllers[i] = (hs_controller_monitor){
            seen->push,
            hs_hunt_detector_at(seen->reading, finest_swing(engine->model, &engine->model->controllers[i]))};
    }
}

void hs_regulation_step_circuit(hs_monitor *monitor, size_t circuit) {
    const hs_engine *engine = monitor->engine;
    const hs_circuit *members = &engine->model->circuits[circuit];
    hs_regulation_monitor *seen = &monitor->circuits[circuit].regulation;
    const double supply_C = engine->state.circuits[circuit].pipes.supply_side.stirred_C;
    const double error_K = hs_supply_error_K(engine, circuit);
    const double before_K = error_K + engine->step.circuits[circuit].pipes.supply_lump.start_C - supply_C;
    const hs_stretch distance = hs_latest_stretch(engine, fabs(before_K), fabs(error_K));
    seen->supply_min_C = hs_min(seen->supply_min_C, supply_C);
    seen->overshoot_K = hs_max(seen->overshoot_K, hs_max(before_K, error_K));
    seen->undershoot_K = hs_max(seen->undershoot_K, -hs_min(before_K, error_K));

    const double band_K = engine->model->require->pod_supply_band_K;
    if (distance.before > band_K + HS_ROUNDING_K) {
        seen->out_of_band_at = hs_earlier(seen->out_of_band_at, distance.from);
    }
    hs_note_crossing(&seen->out_of_band_at, &distance, band_K);

    const double settled_K = isnan(band_K) ? SETTLED_K : SETTLED_OF_BAND * band_K;
    seen->unsettled = distance.after > settled_K;
    if (seen->unsettled || distance.before > settled_K) {
        const hs_time until = seen->unsettled ? distance.to : hs_stretch_crossing(&distance, settled_K);
        seen->settling_s = hs_max(seen->settling_s, hs_seconds(until - monitor->site->latest_upset));
    }
    double travel = 0;
    for (size_t i = members->first_cdu; i < members->first_cdu + members->kind->cdu_count; i++) {
        travel = hs_max(travel, fabs(engine->step.cdus[i].end_opening - engine->step.cdus[i].start_opening));
    }
    seen->valve_travel += travel;
}

void hs_regulation_step_controllers(hs_monitor *monitor) {
    const hs_engine *engine = monitor->engine;
    for (size_t i = 0; i < engine->model->controller_count && !engine->model->solver->settle_controllers;
         i++) {
        const hs_measurement *measured = &engine->step.measurements[i];
        hs_controller_monitor *seen = &monitor->controllers[i];
        const double lags =
            hs_ratio(engine->step.site->step_s, engine->model->controllers[i].smoothing_s, INFINITY);
        seen->push = hs_between(measured->push, seen->push, exp(-lags));
        hs_hunt_take(&seen->detector, hs_now(engine), measured->reading, seen->push + measured->jolt,
                     engine->state.controllers[i].pi.output);
    }
}

bool hs_hunting_goes_on(const hs_monitor *monitor) {
    bool found = false;
    for (size_t i = 0; i < monitor->engine->model->controller_count; i++) {
        found = found || hs_hunt_goes_on(&monitor->controllers[i].detector.found, hs_now(monitor->engine));
    }
    return found;
}

static double above_rounding(double value) {
    return value > HS_ROUNDING_K ? value : 0;
}

void hs_regulation_sum_up(const hs_monitor *monitor, size_t circuit, hs_pod_summary *sums) {
    const hs_regulation_monitor *seen = &monitor->circuits[circuit].regulation;
    sums->supply_min_C = fmin(sums->supply_min_C, seen->supply_min_C);
    sums->overshoot_K = hs_max(sums->overshoot_K, above_rounding(seen->overshoot_K));
    sums->undershoot_K = hs_max(sums->undershoot_K, above_rounding(seen->undershoot_K));
    sums->settling_s =
        seen->unsettled || isnan(sums->settling_s) ? NAN : hs_max(sums->settling_s, seen->settling_s);
    sums->valve_travel = hs_max(sums->valve_travel, above_rounding(seen->valve_travel));
    sums->first_out_of_band_s = fmin(sums->first_out_of_band_s, hs_seconds_or_nan(seen->out_of_band_at));
}

/* NULL unless the controller hunted, and no other of its group did so more widely. */
static const hs_hunt *hunt_of_group(const hs_monitor *monitor, size_t index) {
    const hs_model *model = monitor->engine->model;
    const hs_hunt *hunt = &monitor->controllers[index].detector.found;
    for (size_t i = 0; hunt->period_s > 0 && i < model->controller_count; i++) {
        const double amplitude = monitor->controllers[i].detector.found.amplitude;
        if (model->controllers[i].group == model->controllers[index].group &&
            (amplitude > hunt->amplitude || (amplitude == hunt->amplitude && i < index))) {
            return NULL;
        }
    }
    return hunt->period_s > 0 ? hunt : NULL;
}

/* `format` takes the controller's path, the amplitude and the period. */
static void tell(hs_notes *notes, const char *format, const hs_controller *controller, const hs_hunt *hunt) {
    char amplitude[32];
    const bool of_temperature = hs_holds_temperature(controller);
    (void)snprintf(amplitude, sizeof amplitude, "%.1f %s", (of_temperature ? 1 : 100) * hunt->amplitude,
                   of_temperature ? "K" : "% of design");
    hs_notes_add(notes, format, hs_group_path(controller->group).text, amplitude,
                 hs_show(HS_DURATION, hunt->period_s, HS_UNITS_SI).text);
}

hs_status hs_summarise_hunts(const hs_monitor *monitor, hs_summary *summary, hs_error *error) {
    const hs_model *model = monitor->engine->model;
    summary->hunts = HS_NEW(&summary->arena, hs_hunt_summary, model->controller_count);
    bool whole = summary->hunts != NULL;
    for (size_t i = 0; whole && i < model->controller_count; i++) {
        const hs_controller *controller = &model->controllers[i];
        const hs_hunt *hunt = hunt_of_group(monitor, i);
        if (hunt == NULL) {
            continue;
        }
        const char *target = hs_arena_text(&summary->arena, hs_group_path(controller->group).text);
        whole = target != NULL;
        summary->hunts[summary->hunt_count++] =
            (hs_hunt_summary){.target = target,
                              .period_s = hunt->period_s,
                              .amplitude_K = hs_holds_temperature(controller) ? hunt->amplitude : NAN,
                              .amplitude_share = hs_holds_temperature(controller) ? NAN : hunt->amplitude,
                              .first_s = hs_seconds(hunt->first),
                              .last_s = hs_seconds(hunt->last)};
        tell(&summary->warnings,
             "%s hunts, by %s either way with a period of %s; `heatsoak tune` suggests a gain", controller,
             hunt);
    }
    return whole ? HS_OK : HS_OUT_OF_MEMORY(error);
}

void hs_regulation_note(const hs_monitor *monitor, const hs_monitor *ahead, hs_notes *reasons) {
    const hs_model *model = monitor->engine->model;
    for (size_t i = 0; i < model->controller_count; i++) {
        const hs_hunt *hunt = hunt_of_group(ahead, i);
        if (hunt != NULL) {
            tell(reasons,
                 monitor->controllers[i].detector.found.period_s > 0
                     ? "The limits hold although %s hunts, by %s either way at its sensor, with a period of "
                       "%s."
                     : "The limits would hold although %s, once disturbed, would hunt by %s either way at "
                       "its sensor, with "
                       "a period of %s.",
                 &model->controllers[i], hunt);
        }
    }
    for (size_t i = 0; i < model->circuit_count && !isnan(model->require->pod_supply_band_K); i++) {
        if (model->circuits[i].valve_controller == HS_NONE) {
            hs_notes_add(
                reasons,
                "The band of pods.%s was held by an ideal valve, with no `gain`, which cannot overshoot.",
                model->circuits[i].kind->group->name);
        }
    }
    if (model->controller_count > 0 && model->solver->settle_controllers) {
        hs_notes_add(reasons,
                     "The controllers were taken as settled, with no overshoot, hunting or dead band.");
    }
}
