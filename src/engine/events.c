/* The queue of scheduled events, and what they do to anything but a pod. */
#include <string.h>

#include "engine/pod/faults.h"
#include "engine/stages.h"

void hs_events_begin(hs_engine *engine, size_t first_event) {
    for (size_t i = first_event; i < engine->model->event_count; i++) {
        engine->state.events[i] = (hs_event_state){
            .next_at = hs_later(hs_time_from(engine->model->events[i].spec->at_s), hs_now(engine)),
            .undo_at = HS_NEVER,
            .applied_at = -HS_NEVER};
    }
    engine->state.site->next_event = hs_now(engine);
}

/* The first change to the same setting that was made after this one and still stands; HS_NONE if none. */
static size_t successor_of(const hs_engine *engine, size_t index) {
    const hs_event *events = engine->model->events;
    size_t found = HS_NONE;
    for (size_t i = 0; i < engine->model->event_count; i++) {
        const bool stands = isnan(events[i].spec->for_s) || engine->state.events[i].undo_at != HS_NEVER;
        if (events[i].target.kind == HS_AT_SETTING && events[i].target.owner == events[index].target.owner &&
            stands && hs_event_came_after(engine, i, index) &&
            (found == HS_NONE || hs_event_came_after(engine, found, i))) {
            found = i;
        }
    }
    return found;
}

static void change_setting(hs_engine *engine, size_t index, int change) {
    const hs_event *event = &engine->model->events[index];
    hs_ramp *ramp = &engine->state.inputs[event->target.owner];
    hs_ramp *before = &engine->state.events[index].before;
    const hs_time now = hs_now(engine);
    const double present =
        ramp->follows > 0 ? hs_input_value(engine, event->target.owner) : hs_ramp_at(ramp, now);
    const hs_time ends = now + hs_time_from(event->spec->over_s);
    const size_t successor = change < 0 ? successor_of(engine, index) : HS_NONE;
    if (successor != HS_NONE) {
        engine->state.events[successor].before = *before;
    } else if (change < 0) {
        *ramp = before->follows > 0 ? *before : (hs_ramp){present, before->to, now, ends, 0};
    } else if (event->column != NULL) {
        *before = *ramp;
        *ramp = (hs_ramp){.begins = now,
                          .ends = now + hs_time_from(event->column->time_s[event->column->count - 1]),
                          .follows = index + 1};
    } else {
        *before = *ramp;
        *ramp = (hs_ramp){present, event->value, now, ends, 0};
    }
    engine->state.site->inputs_move_until =
        hs_later(engine->state.site->inputs_move_until, hs_later(ramp->ends, now));
}

static void change_chiller(hs_chiller *chiller, hs_verb verb, int change) {
    if (hs_verb_is(verb, HS_DO_TRIP)) {
        hs_count_change(&chiller->trips, change);
    }
    if (hs_verb_is(verb, HS_DO_FAIL_START)) {
        hs_count_change(&chiller->jams, change);
    }
    if (change == 0) {
        chiller->locked_out = false;
        chiller->failures = 0;
    }
}

static void change_tank(hs_tank_state *tank, const hs_event_spec *event, int change) {
    if (hs_verb_is(event->verb, HS_DO_TRIP)) {
        hs_count_change(&tank->trips, change);
    }
    if (hs_verb_is(event->verb, HS_DO_STICK)) {
        hs_count_change(&tank->sticks, change);
        tank->valve = change > 0 && !isnan(event->opening) ? event->opening : tank->valve;
    }
}

static bool changes_unit(const hs_engine *engine, const hs_event *event, int change, size_t unit) {
    return hs_event_changes(engine, event, change, (hs_part){event->target.kind, {[HS_UNIT_LEVEL] = unit}});
}

static void change_fans(hs_engine *engine, size_t first, size_t count, const hs_event *event, int change) {
    for (size_t i = 0; i < count; i++) {
        if (changes_unit(engine, event, change, i)) {
            hs_count_change(&engine->state.fans[first + i].trips, change);
        }
    }
}

static void change_loop(hs_engine *engine, const hs_event *event, int change) {
    const hs_target *target = &event->target;
    const hs_loop *loop = &engine->model->loops[target->owner];
    if (target->kind == HS_AT_LOOP_PUMP) {
        for (size_t i = 0; i < hs_pump_count(loop->pumps.spec); i++) {
            if (changes_unit(engine, event, change, i)) {
                hs_pump_change(&engine->state.pumps[loop->first_pump + i], event->spec, change);
            }
        }
    } else if (target->kind == HS_AT_TANK) {
        change_tank(&engine->state.loops[target->owner].tank, event->spec, change);
    } else if (target->kind == HS_AT_CHILLER) {
        for (size_t i = 0; i < loop->chiller_count; i++) {
            if (changes_unit(engine, event, change, i)) {
                change_chiller(&engine->state.chillers[loop->first_chiller + i], event->spec->verb, change);
            }
        }
    } else {
        const hs_cooler_design *coolers =
            &loop->coolers[target->kind == HS_AT_TOWER ? HS_TOWERS : HS_DRY_COOLERS];
        change_fans(engine, coolers->first_fan, coolers->spec->count, event, change);
    }
}

static void carry_out(hs_engine *engine, size_t index, int change) {
    const hs_event *event = &engine->model->events[index];
    const hs_room *room = &engine->model->room;
    hs_power *power = &engine->state.site->power;
    switch (event->target.kind) {
    case HS_AT_SETTING:
        change_setting(engine, index, change);
        break;
    case HS_AT_UTILITY:
        hs_count_change(event->spec->verb == HS_DO_SAG ? &power->sags : &power->utility_trips, change);
        break;
    case HS_AT_GENERATOR:
        hs_count_change(&power->generator_trips, change);
        break;
    case HS_AT_UPS:
        hs_count_change(&power->ups_trips, change);
        break;
    case HS_AT_AIR_HANDLER:
        change_fans(engine, room->first_fan, room->handlers->count, event, change);
        break;
    case HS_AT_JOB: {
        hs_job *job = &engine->state.jobs[event->target.owner];
        *(event->spec->verb == HS_DO_CRASH ? &job->asked_to_crash : &job->asked_to_checkpoint) = true;
        break;
    }
    default:
        (hs_target_is_in_pod(&event->target) ? hs_pods_change : change_loop)(engine, event, change);
    }
    hs_engine_log(engine, hs_now(engine), HS_EVENT_BIT(change < 0 ? HS_UNDONE : HS_APPLIED),
                  (hs_subject){HS_ABOUT_EVENT, index, 0});
}

/* A fault that has been restored is over, so its own end must not undo a later one. */
static void forget_restored(hs_engine *engine, const hs_target *restored) {
    for (size_t i = 0; i < engine->model->event_count; i++) {
        const hs_event *event = &engine->model->events[i];
        if (event->spec->verb != HS_DO_SAG && hs_target_within(&event->target, restored)) {
            engine->state.events[i].undo_at = HS_NEVER;
        }
        engine->state.events[i].met_restore = true;
    }
}

hs_time hs_events_apply(hs_engine *engine) {
    hs_site_state *site = engine->state.site;
    if (site->now < site->next_event) {
        return site->next_event;
    }
    bool acted = false;
    /* What ends now goes before what begins now, and each in the order written. */
    for (size_t i = 0; i < engine->model->event_count; i++) {
        if (engine->state.events[i].undo_at <= site->now) {
            engine->state.events[i].undo_at = HS_NEVER;
            carry_out(engine, i, -1);
            acted = true;
        }
    }
    site->next_event = HS_NEVER;
    for (size_t i = 0; i < engine->model->event_count; i++) {
        const hs_event_spec *spec = engine->model->events[i].spec;
        hs_event_state *event = &engine->state.events[i];
        if (event->next_at <= site->now) {
            event->applied_at = site->now;
            event->met_restore = false;
            carry_out(engine, i, spec->verb != HS_DO_RESTORE);
            acted = true;
            if (spec->verb == HS_DO_RESTORE) {
                forget_restored(engine, &engine->model->events[i].target);
            }
            event->undo_at = isnan(spec->for_s) ? HS_NEVER : site->now + hs_time_from(spec->for_s);
            event->next_at = isnan(spec->every_s) ? HS_NEVER : site->now + hs_time_from(spec->every_s);
        }
        site->next_event = hs_earlier(site->next_event, hs_earlier(event->next_at, event->undo_at));
    }
    hs_flows_expire(engine);
    /* Staging and a chiller's safeties go by the latest step, so a short one shows them what has changed. */
    return acted && engine->model->chiller_count > 0 && !hs_controls_settled(engine)
               ? hs_earlier(site->next_event, site->now + HS_SECOND / 64)
               : site->next_event;
}

hs_time hs_supply_control(hs_engine *engine) {
    hs_site_state *site = engine->state.site;
    const hs_power_spec *spec = engine->model->supply.spec;
    const hs_power before = site->power;
    const hs_event_kinds happened = hs_power_switch(&site->power, spec, site->now);
    if (memcmp(before.live, site->power.live, sizeof before.live) != 0) {
        hs_flows_expire(engine);
    }
    if (happened & HS_EVENT_BIT(HS_UPS_EMPTY)) {
        site->watch.it_power_lost = hs_earlier(site->watch.it_power_lost, site->now);
    }
    hs_engine_log(engine, site->now, happened, (hs_subject){HS_ABOUT_SUPPLY, 0, 0});
    return hs_power_next_change(&site->power, spec, site->now);
}
