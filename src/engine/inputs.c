#include "engine/inputs.h"

#include "base/numeric.h"
#include "engine/drives.h"

void hs_inputs_read(hs_engine *engine, hs_time time) {
    /* The step that ends a change saw only its middle, so the values are read once more after it. */
    if (engine->step.site->began > engine->state.site->inputs_move_until) {
        return;
    }
    bool changed = false;
    for (size_t i = 0; i < engine->model->input_count; i++) {
        const hs_ramp *ramp = &engine->state.inputs[i];
        const double scheduled =
            ramp->follows > 0
                ? hs_series_at(
                      engine->model->events[ramp->follows - 1].column,
                      hs_seconds(hs_later(hs_earlier(time, engine->model->inputs_end) - ramp->begins, 0)))
                : hs_ramp_at(ramp, time);
        const double value = hs_drives_override(engine, i, scheduled);
        changed = changed || islessgreater(value, engine->step.inputs[i]);
        engine->step.inputs[i] = value;
    }
    if (hs_drives_read_own(engine) || changed) {
        hs_flows_expire(engine);
    }
}

/* A controller samples a moving setting once a step, so a ramp is taken in at least this many. */
enum { STEPS_IN_A_RAMP = 20 };

static hs_time next_bend(const hs_engine *engine, const hs_ramp *ramp) {
    const hs_time now = hs_now(engine);
    if (now >= ramp->ends || (ramp->follows > 0 && now >= engine->model->inputs_end)) {
        return HS_NEVER;
    }
    if (ramp->follows == 0) {
        return hs_earlier(ramp->ends, now + 1 + (ramp->ends - ramp->begins) / STEPS_IN_A_RAMP);
    }
    const hs_series *column = engine->model->events[ramp->follows - 1].column;
    const size_t next = hs_series_find(column, hs_seconds(now - ramp->begins + 1)) + 1;
    return next < column->count
               ? hs_sooner_after(now, HS_NEVER, ramp->begins + hs_time_from(column->time_s[next]))
               : HS_NEVER;
}

hs_time hs_inputs_next_change(const hs_engine *engine) {
    hs_time next = HS_NEVER;
    for (size_t i = 0;
         hs_now(engine) < engine->state.site->inputs_move_until && i < engine->model->input_count; i++) {
        next = hs_earlier(next, next_bend(engine, &engine->state.inputs[i]));
    }
    return next;
}

hs_air hs_air_at(const hs_engine *engine, double time_s) {
    const hs_site *site = &engine->model->site;
    if (site->weather != NULL) {
        return hs_weather_at(site->weather,
                             site->weather_start_s + hs_min(time_s, hs_seconds(engine->model->inputs_end)));
    }
    const double dry_bulb_C = hs_input_value(engine, site->dry_bulb);
    return (hs_air){dry_bulb_C, hs_min(hs_input_value(engine, site->wet_bulb), dry_bulb_C),
                    site->pressure_Pa};
}
