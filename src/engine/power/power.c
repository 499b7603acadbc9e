#include "engine/power/power.h"

#include <string.h>

#include "engine/power/loads.h"

static bool is_live(hs_engine *engine, const hs_wiring *wiring, size_t source) {
    const hs_power_spec *generator = engine->model->sources[engine->model->sources[source].root].spec;
    const hs_time from =
        hs_power_live_from(&engine->state.sources[source], generator, wiring->feed, wiring->later_steps);
    hs_site_state *site = engine->state.site;
    site->next_connection = hs_sooner_after(site->now, site->next_connection, from);
    return site->now >= from;
}

/* A transfer switch stays on whichever side is live, since going back would be another break. */
static bool connect(hs_engine *engine, size_t index) {
    const hs_wiring *wiring = &engine->model->units[index].wiring;
    const bool on_own = is_live(engine, wiring, wiring->source);
    if (wiring->backup == HS_NONE) {
        return on_own;
    }
    const bool on_other = is_live(engine, wiring, wiring->backup);
    if (wiring->transfer == 0) {
        return on_own || on_other;
    }
    hs_unit_state *unit = &engine->state.units[index];
    hs_site_state *site = engine->state.site;
    const bool wanted =
        on_own != on_other && unit->on_backup == on_own && !hs_has_fault(engine, index, HS_DO_FAIL_TRANSFER);
    if (wanted && !unit->transferring) {
        unit->transfer_at = site->now + (engine->settling ? 0 : wiring->transfer);
    }
    unit->transferring = wanted && site->now < unit->transfer_at;
    if (unit->transferring) {
        site->next_connection = hs_earlier(site->next_connection, unit->transfer_at);
    } else if (wanted) {
        unit->on_backup = !unit->on_backup;
        hs_engine_log(engine, HS_EVENT_BIT(HS_TRANSFER), index);
    }
    return unit->on_backup ? on_other : on_own;
}

void hs_power_distribute(hs_engine *engine) {
    const hs_model *model = engine->model;
    const hs_state *state = &engine->state;
    state->site->next_connection = HS_NEVER;
    state->site->it_unpowered = false;
    bool any_rack_is_on = false;
    for (size_t i = 0; i < model->unit_count; i++) {
        const hs_equipment *row = &model->units[i];
        state->powered[i] = connect(engine, i);
        state->available[i] = state->powered[i] && !hs_has_fault(engine, i, HS_DO_TRIP);
        if (!state->powered[i] && row->is_it_load) {
            state->site->it_unpowered = true;
        }
        any_rack_is_on = any_rack_is_on || (row->kind == HS_AT_RACK && state->available[i]);
        if (!state->powered[i] && row->kind == HS_AT_RACK) {
            state->circuits[model->racks[row->index].circuit].slow_path = true;
        }
    }
    state->site->it_unpowered = state->site->it_unpowered || (model->rack_count > 0 && !any_rack_is_on);
    hs_flows_expire(engine);
}

/* The share of a unit's power that a source gives. Dual cords share it. */
static double share_from(const hs_engine *engine, size_t unit, size_t source) {
    const hs_wiring *wiring = &engine->model->units[unit].wiring;
    const hs_power *sources = engine->state.sources;
    if ((source != wiring->source && source != wiring->backup) || !engine->state.powered[unit] ||
        !sources[source].live[wiring->feed]) {
        return 0;
    }
    if (wiring->backup != HS_NONE && wiring->transfer == 0) {
        return sources[wiring->source].live[wiring->feed] && sources[wiring->backup].live[wiring->feed] ? 0.5
                                                                                                        : 1;
    }
    return source == (engine->state.units[unit].on_backup ? wiring->backup : wiring->source);
}

size_t hs_power_source_of(const hs_engine *engine, size_t unit) {
    const hs_wiring *wiring = &engine->model->units[unit].wiring;
    const bool on_backup = wiring->transfer > 0
                               ? engine->state.units[unit].on_backup
                               : engine->state.powered[unit] && share_from(engine, unit, wiring->source) == 0;
    return on_backup ? wiring->backup : wiring->source;
}

bool hs_power_is_steady(const hs_engine *engine, size_t unit) {
    const hs_wiring *wiring = &engine->model->units[unit].wiring;
    const size_t sides[] = {wiring->source, wiring->backup};
    bool steady = false;
    for (size_t i = 0; i < HS_COUNT_OF(sides) && sides[i] != HS_NONE && !steady; i++) {
        steady = share_from(engine, unit, sides[i]) > 0 &&
                 hs_power_runs_compressor(&engine->state.sources[sides[i]], wiring->feed);
    }
    return steady;
}

double hs_power_load_W(const hs_engine *engine, size_t source, bool ups_only) {
    const hs_model *model = engine->model;
    double load_W = 0;
    for (size_t unit = 0; unit < model->unit_count; unit++) {
        const double share =
            !ups_only || model->units[unit].wiring.feed == HS_FEED_UPS ? share_from(engine, unit, source) : 0;
        load_W += share > 0 ? share * hs_unit_power_W(engine, unit) : 0;
    }
    const bool feeds_others = !ups_only && engine->state.sources[source].live[HS_FEED_GENERATOR];
    for (size_t i = source + 1; feeds_others && i < model->source_count; i++) {
        load_W += model->sources[i].fed_from == source ? hs_power_load_W(engine, i, false) : 0;
    }
    return load_W;
}

/* A load counts only against a battery, and a source that loses its supply is looked at again at once. */
static void meter_ups_loads(hs_engine *engine) {
    for (size_t i = 0; i < engine->model->source_count; i++) {
        if (!isnan(engine->model->sources[i].spec->ups_rating_W)) {
            hs_power *power = &engine->state.sources[i];
            power->ups_load_W = power->live[HS_FEED_GENERATOR] ? 0 : hs_power_load_W(engine, i, true);
        }
    }
}

/* Returns the board that it is fed from, if any. */
static const hs_power *read_faults(hs_engine *engine, size_t index) {
    const hs_power_source *source = &engine->model->sources[index];
    hs_power *power = &engine->state.sources[index];
    const bool was_held = power->generator_tripped || power->generator_jammed;
    power->dead = hs_has_fault(engine, source->board, HS_DO_TRIP);
    power->utility_tripped = hs_has_fault(engine, source->utility, HS_DO_TRIP);
    power->sagging = hs_has_fault(engine, source->utility, HS_DO_SAG);
    power->generator_tripped = hs_has_fault(engine, source->generator, HS_DO_TRIP);
    power->generator_jammed = hs_has_fault(engine, source->generator, HS_DO_FAIL_START);
    power->ups_tripped = hs_has_fault(engine, source->ups, HS_DO_TRIP);
    /* Once mended, it tries again. */
    power->generator_failed = power->generator_failed && (!was_held || power->generator_jammed);
    return source->fed_from != HS_NONE ? &engine->state.sources[source->fed_from] : NULL;
}

void hs_power_begin(hs_engine *engine) {
    for (size_t i = 0; i < engine->model->source_count; i++) {
        engine->state.sources[i] = hs_power_healthy();
        const hs_power *upstream = read_faults(engine, i);
        hs_power_settle(&engine->state.sources[i], engine->model->sources[i].spec, upstream);
    }
    hs_power_distribute(engine);
}

/* Returns whether any of its feeds has come or gone. */
static bool switch_source(hs_engine *engine, size_t index) {
    const hs_event_kinds of_utility = HS_EVENT_BIT(HS_UTILITY_LOST) | HS_EVENT_BIT(HS_UTILITY_BACK);
    const hs_event_kinds of_ups = HS_EVENT_BIT(HS_UPS_EMPTY) | HS_EVENT_BIT(HS_UPS_OVERLOAD);
    const hs_power_source *source = &engine->model->sources[index];
    hs_power *power = &engine->state.sources[index];
    const hs_power before = *power;
    const hs_power *upstream = read_faults(engine, index);
    const hs_event_kinds happened =
        hs_power_switch(power, source->spec, upstream, source->key, hs_now(engine));
    if (source->used) {
        hs_engine_log(engine, happened & of_utility, source->utility);
        hs_engine_log(engine, happened & ~(of_utility | of_ups), source->generator);
        hs_engine_log(engine, happened & of_ups, source->ups);
    }
    return memcmp(before.live, power->live, sizeof before.live) != 0 ||
           before.generator_on != power->generator_on;
}

/* A UPS may be overloaded by what it takes over from another, so after any change they are all looked at
 * again. */
hs_time hs_power_control(hs_engine *engine) {
    const hs_model *model = engine->model;
    bool switched = hs_now(engine) >= engine->state.site->next_connection;
    do {
        if (switched) {
            hs_power_distribute(engine);
        }
        meter_ups_loads(engine);
        switched = false;
        for (size_t i = 0; i < model->source_count; i++) {
            switched = switch_source(engine, i) || switched;
        }
    } while (switched);
    hs_time next = engine->state.site->next_connection;
    for (size_t i = 0; i < model->source_count; i++) {
        next = hs_earlier(
            next, hs_power_next_change(&engine->state.sources[i], model->sources[i].spec, hs_now(engine)));
    }
    return next;
}

void hs_power_commit(hs_engine *engine) {
    meter_ups_loads(engine);
    for (size_t i = 0; i < engine->model->source_count; i++) {
        engine->step.ups_charge_before[i] = engine->state.sources[i].ups_charge;
        hs_power_advance(&engine->state.sources[i], engine->model->sources[i].spec,
                         engine->step.site->step_s);
    }
}
