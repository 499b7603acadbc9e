#include "engine/policies.h"

#include "base/numeric.h"
#include "engine/drives.h"
#include "engine/signals.h"

static bool applies_to(const hs_model *model, const hs_rule *rule, size_t instance, size_t circuit) {
    const hs_pod_kind *pod = model->circuits[circuit].kind;
    const bool cools_room = model->room.simulated && model->room.loop == instance;
    const bool served = pod->loop == instance || pod->air_loop == instance || cools_room ||
                        (pod->loop != HS_NONE && model->loops[pod->loop].plant == instance);
    const bool concerned[HS_OWNERS] = {
        [HS_OF_SITE] = true, [HS_OF_LOOP] = served, [HS_OF_POD] = circuit == instance};
    return concerned[rule->judged_for] && hs_rule_protects(model, rule, &model->circuits[circuit]);
}

static double reading(const hs_engine *engine, const hs_rule *rule, size_t instance, hs_signal_id signal) {
    const hs_owner owner = hs_signals[signal].owner;
    size_t index = owner == HS_OF_SITE ? 0 : instance;
    if (owner == HS_OF_LOOP && rule->judged_for == HS_OF_POD) {
        const hs_pod_kind *pod = engine->model->circuits[instance].kind;
        index = pod->loop != HS_NONE ? pod->loop : pod->air_loop;
    }
    return index != HS_NONE ? hs_engine_read(engine, signal, index, 1) : NAN;
}

/* A policy that names its pods is not concerned with other pods, nor with the loops that serve only those. */
static bool in_scope(const hs_model *model, const hs_rule *rule, size_t instance) {
    if (rule->judged_for == HS_OF_POD) {
        return applies_to(model, rule, instance, instance);
    }
    bool concerned = rule->target_count == 0;
    for (size_t c = 0; !concerned && c < model->circuit_count; c++) {
        concerned = applies_to(model, rule, instance, c);
    }
    return concerned;
}

static void look(const hs_engine *engine, const hs_rule *rule, size_t instance, hs_rule_state *state) {
    bool all_met = in_scope(engine->model, rule, instance);
    for (size_t i = 0; i < rule->condition_count; i++) {
        state->met[i] =
            hs_threshold_met(&rule->conditions[i].threshold,
                             reading(engine, rule, instance, rule->conditions[i].signal), state->met[i]);
        all_met = all_met && state->met[i];
    }
    hs_rule_decide(state, rule->spec, all_met, hs_now(engine));
}

static void ask_for_checkpoints(hs_engine *engine, const hs_rule *rule, size_t instance) {
    uint64_t jobs = 0;
    for (size_t c = 0; c < engine->model->circuit_count; c++) {
        jobs |= applies_to(engine->model, rule, instance, c) ? engine->model->circuits[c].jobs : 0;
    }
    for (size_t j = 0; j < engine->model->job_count; j++) {
        engine->state.jobs[j].asked_to_checkpoint =
            engine->state.jobs[j].asked_to_checkpoint || (jobs >> j & 1U) != 0;
    }
}

static double cap_of(const hs_engine *engine, const hs_rule *rule) {
    return rule->drive != NULL ? hs_drive_value(engine, rule->drive) : rule->spec->power_cap;
}

static void gather_actions(hs_engine *engine, size_t circuit) {
    const hs_model *model = engine->model;
    hs_circuit_state *state = &engine->state.circuits[circuit];
    state->actions = 0;
    state->cap = INFINITY;
    for (const hs_rule *rule = model->rules; rule < model->rules + model->rule_count; rule++) {
        const size_t first = rule->judged_for == HS_OF_POD ? circuit : 0;
        const size_t end = rule->judged_for == HS_OF_POD ? circuit + 1 : rule->instance_count;
        for (size_t i = first; i < end; i++) {
            if (engine->state.rules[rule->first_instance + i].acting && applies_to(model, rule, i, circuit)) {
                state->actions |= rule->spec->actions;
                state->cap = rule->spec->actions & HS_CAP_POWER ? hs_min(state->cap, cap_of(engine, rule))
                                                                : state->cap;
            }
        }
    }
}

static hs_time run_rule(hs_engine *engine, size_t index, bool *changed) {
    const hs_rule *rule = &engine->model->rules[index];
    const hs_time now = hs_now(engine);
    const hs_time poll = hs_time_from(rule->spec->poll_s);
    const bool each_step = hs_controls_settled(engine);
    const bool due = each_step ? now == 0 || now / poll > engine->step.site->began / poll : now % poll == 0;
    hs_time next = each_step ? HS_NEVER : hs_next_multiple(now, poll);
    for (size_t i = 0; i < rule->instance_count; i++) {
        hs_rule_state *state = &engine->state.rules[rule->first_instance + i];
        hs_event_kinds happened = hs_rule_act(state, now);
        if (due) {
            look(engine, rule, i, state);
            happened |= hs_rule_act(state, now);
        }
        if ((happened & HS_EVENT_BIT(HS_POLICY_ON)) && (rule->spec->actions & HS_CHECKPOINT)) {
            ask_for_checkpoints(engine, rule, i);
        }
        hs_step_log_add(&engine->work.log, now, happened, (hs_subject){HS_ABOUT_RULE, index, i});
        *changed = *changed || happened != 0;
        next = state->changing ? hs_earlier(next, state->change_at) : next;
        if (each_step && state->acting) {
            next = hs_sooner_after(now, next, state->acting_since + hs_time_from(rule->spec->hold_s));
        }
    }
    return next;
}

/* Returns whether the command has changed. */
static bool follow_drive(hs_engine *engine, size_t index) {
    const hs_rule *rule = &engine->model->rules[index];
    double *in_force = &engine->step.inputs[rule->drive->slot];
    if (*in_force == hs_drive_value(engine, rule->drive)) {
        return false;
    }
    *in_force = hs_drive_value(engine, rule->drive);
    const bool acts = hs_drive_acts(engine, rule->drive);
    for (size_t i = 0; i < rule->instance_count; i++) {
        hs_rule_state *state = &engine->state.rules[rule->first_instance + i];
        if (state->acting == acts || !applies_to(engine->model, rule, i, i)) {
            continue;
        }
        state->acting = acts;
        if (acts && (rule->spec->actions & HS_CHECKPOINT)) {
            ask_for_checkpoints(engine, rule, i);
        }
        hs_step_log_add(&engine->work.log, hs_now(engine), HS_EVENT_BIT(acts ? HS_POLICY_ON : HS_POLICY_OFF),
                        (hs_subject){HS_ABOUT_RULE, index, i});
    }
    return true;
}

hs_time hs_policies_control(hs_engine *engine) {
    hs_time next = HS_NEVER;
    bool changed = false;
    for (size_t i = 0; !engine->settling && i < engine->model->rule_count; i++) {
        if (engine->model->rules[i].drive != NULL) {
            changed = follow_drive(engine, i) || changed;
        } else {
            next = hs_earlier(next, run_rule(engine, i, &changed));
        }
    }
    for (size_t c = 0; changed && c < engine->model->circuit_count; c++) {
        gather_actions(engine, c);
    }
    return next;
}
