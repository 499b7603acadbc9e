#include "engine/power/power.h"

#include <string.h>

void hs_power_distribute(hs_engine *engine) {
    const hs_model *model = engine->model;
    const hs_state *state = &engine->state;
    for (size_t i = 0; i < model->unit_count; i++) {
        const hs_equipment *row = &model->units[i];
        state->powered[i] = state->sources[row->source].live[row->feed];
        state->available[i] = state->powered[i] && !hs_has_fault(engine, i, HS_DO_TRIP);
        if (row->kind == HS_AT_RACK && !state->powered[i]) {
            state->circuits[model->racks[row->index].circuit].slow_path = true;
        }
    }
    hs_flows_expire(engine);
}

hs_time hs_power_control(hs_engine *engine) {
    const hs_event_kinds of_generator = HS_EVENT_BIT(HS_GENERATOR_ON) | HS_EVENT_BIT(HS_GENERATOR_OFF);
    const hs_event_kinds of_ups = HS_EVENT_BIT(HS_UPS_EMPTY);
    hs_time next = HS_NEVER;
    bool switched = false;
    for (size_t i = 0; i < engine->model->source_count; i++) {
        const hs_power_source *source = &engine->model->sources[i];
        hs_power *power = &engine->state.sources[i];
        const hs_power before = *power;
        power->utility_tripped = hs_has_fault(engine, source->utility, HS_DO_TRIP);
        power->sagging = hs_has_fault(engine, source->utility, HS_DO_SAG);
        power->generator_tripped = hs_has_fault(engine, source->generator, HS_DO_TRIP);
        power->ups_tripped = hs_has_fault(engine, source->ups, HS_DO_TRIP);
        const hs_event_kinds happened = hs_power_switch(power, source->spec, hs_now(engine));
        hs_engine_log(engine, happened & ~(of_generator | of_ups), source->utility);
        hs_engine_log(engine, happened & of_generator, source->generator);
        hs_engine_log(engine, happened & of_ups, source->ups);
        switched = switched || memcmp(before.live, power->live, sizeof before.live) != 0;
        next = hs_earlier(next, hs_power_next_change(power, source->spec, hs_now(engine)));
    }
    if (switched) {
        hs_power_distribute(engine);
    }
    return next;
}

void hs_power_commit(hs_engine *engine) {
    for (size_t i = 0; i < engine->model->source_count; i++) {
        engine->step.ups_charge_before[i] = engine->state.sources[i].ups_charge;
        hs_power_advance(&engine->state.sources[i], engine->model->sources[i].spec,
                         engine->step.site->step_s);
    }
}
