#include "engine/events.h"

#include "engine/drives.h"
#include "engine/faults.h"
#include "engine/gpu/jobs.h"
#include "engine/inputs.h"
#include "engine/power/power.h"

/* What goes on past the run's end meets no further events. A setting that changes over and over is part of
   the pattern of the load, and carries on. */
static hs_time unless_too_late(const hs_engine *engine, hs_time time) {
    return time < engine->model->inputs_end ? time : HS_NEVER;
}

static hs_time next_repeat(const hs_engine *engine, const hs_event *event) {
    const hs_time time =
        isnan(event->spec->every_s) ? HS_NEVER : hs_now(engine) + hs_time_from(event->spec->every_s);
    return event->target.kind == HS_AT_SETTING ? time : unless_too_late(engine, time);
}

void hs_events_begin(hs_engine *engine, size_t first_event) {
    for (size_t i = first_event; i < engine->model->event_count; i++) {
        engine->state.events[i] = (hs_event_state){
            .next_at = unless_too_late(
                engine, hs_later(hs_time_from(engine->model->events[i].spec->at_s), hs_now(engine))),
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

/* Whether some event in force is aimed at this target, a part of it, or something that it is a part of. */
static bool is_disturbed(const hs_engine *engine, const hs_target *target) {
    for (size_t i = 0; i < engine->model->event_count; i++) {
        if (engine->state.events[i].stands && hs_targets_overlap(target, &engine->model->events[i].target)) {
            return true;
        }
    }
    return false;
}

static void carry_out(hs_engine *engine, size_t index, int change) {
    const hs_event *event = &engine->model->events[index];
    engine->state.events[index].stands = change > 0 && event->target.kind != HS_AT_JOB;
    if (event->target.kind == HS_AT_SETTING) {
        change_setting(engine, index, change);
    } else if (event->target.kind == HS_AT_JOB) {
        hs_jobs_ask(engine, event->target.owner, event->spec->verb);
    } else if (event->spec->verb == HS_DO_RESTORE) {
        hs_drives_hold(engine, -1);
        hs_faults_change(engine, event, change);
        hs_drives_hold(engine, 1);
    } else {
        hs_faults_change(engine, event, change);
    }
    const bool overshadowed =
        change < 0 ? is_disturbed(engine, &event->target)
                   : event->target.kind == HS_AT_SETTING && hs_drives_mask(engine, event->target.owner);
    hs_step_log_add(&engine->work.log, hs_now(engine), HS_EVENT_BIT(change < 0 ? HS_UNDONE : HS_APPLIED),
                    (hs_subject){HS_ABOUT_EVENT, index, overshadowed});
}

/* A fault that has been restored is over, so its own end must not undo a later one. */
static void forget_restored(hs_engine *engine, const hs_target *restored) {
    for (size_t i = 0; i < engine->model->event_count; i++) {
        const hs_event *event = &engine->model->events[i];
        if (event->spec->verb != HS_DO_SAG && hs_target_within(&event->target, restored)) {
            engine->state.events[i].undo_at = HS_NEVER;
            engine->state.events[i].stands = false;
        }
        engine->state.events[i].met_restore = true;
    }
}

hs_time hs_events_apply(hs_engine *engine) {
    hs_site_state *site = engine->state.site;
    bool acted = hs_drives_switch(engine);
    if (!acted && site->now < site->next_event) {
        return site->next_event;
    }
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
            event->next_at = next_repeat(engine, &engine->model->events[i]);
        }
        site->next_event = hs_earlier(site->next_event, hs_earlier(event->next_at, event->undo_at));
    }
    hs_power_distribute(engine);
    /* Staging and a chiller's safeties go by the latest step, so a short one shows them what has changed. */
    return acted && engine->model->chiller_count > 0 && !hs_controls_settled(engine)
               ? hs_earlier(site->next_event, site->now + HS_SECOND / 64)
               : site->next_event;
}
