#include "engine/policies.h"

#include "base/numeric.h"
#include "engine/drives.h"
#include "engine/gpu/gpus.h"
#include "engine/signals.h"

/* What a rule's instance is of, and all that holds that; HS_NONE for anything smaller. */
typedef struct {
    size_t of[HS_OWNERS];
} subject;

static subject subject_of(const hs_model *model, hs_owner owner, size_t index) {
    subject found = {
        {[HS_OF_LOOP] = HS_NONE, [HS_OF_POD] = HS_NONE, [HS_OF_RACK] = HS_NONE, [HS_OF_NODE] = HS_NONE}};
    found.of[owner] = index;
    if (owner == HS_OF_NODE) {
        found.of[HS_OF_RACK] = model->nodes[index].rack;
    }
    if (owner >= HS_OF_RACK) {
        found.of[HS_OF_POD] = model->racks[found.of[HS_OF_RACK]].circuit;
    }
    if (owner >= HS_OF_POD) {
        const hs_pod_kind *pod = model->circuits[found.of[HS_OF_POD]].kind;
        found.of[HS_OF_LOOP] = pod->loop != HS_NONE ? pod->loop : pod->air_loop;
    }
    return found;
}

/* For a rule that is judged for the site, a loop or a pod. */
static bool applies_to(const hs_model *model, const hs_rule *rule, size_t instance, size_t circuit) {
    const hs_pod_kind *pod = model->circuits[circuit].kind;
    const bool cools_room = model->room.simulated && model->room.loop == instance;
    const bool served = pod->loop == instance || pod->air_loop == instance || cools_room ||
                        (pod->loop != HS_NONE && model->loops[pod->loop].plant == instance);
    const bool concerned[HS_OWNERS] = {
        [HS_OF_SITE] = true, [HS_OF_LOOP] = served, [HS_OF_POD] = circuit == instance};
    return concerned[rule->judged_for] && hs_rule_protects(model, rule, &model->circuits[circuit]);
}

/* A policy that names its pods is not concerned with other pods, nor with the loops that serve only those. */
static bool in_scope(const hs_model *model, const hs_rule *rule, const subject *about) {
    if (rule->judged_for >= HS_OF_POD) {
        return hs_rule_protects(model, rule, &model->circuits[about->of[HS_OF_POD]]);
    }
    bool concerned = rule->target_count == 0;
    for (size_t c = 0; !concerned && c < model->circuit_count; c++) {
        concerned = applies_to(model, rule, about->of[rule->judged_for], c);
    }
    return concerned;
}

/* The nodes of a rack are looked at in turn, and its median is dear. */
typedef struct {
    size_t rack;
    double median_K_W;
} rack_memo;

/* A node meets a condition if any of its GPUs does. */
static bool any_gpu_meets(const hs_engine *engine, const hs_condition *condition, size_t index, bool was_met,
                          rack_memo *memo) {
    const hs_node_class *node = &engine->model->nodes[index];
    const hs_rack_class *rack = &engine->model->racks[node->rack];
    const size_t per_node = rack->kind->spec->gpus_per_node;
    const bool of_excess = condition->signal == HS_SIGNAL_gpu_excess;
    if (of_excess && per_node > 0 && memo->rack != node->rack) {
        *memo = (rack_memo){node->rack, hs_rack_median_K_W(engine, node->rack, 1)};
    }
    bool met = false;
    const uint32_t *classes = rack->gpu_class_of + node->member * per_node;
    for (size_t i = 0; !met && i < per_node; i++) {
        if (i == 0 || classes[i] != classes[i - 1]) {
            const double reading = of_excess ? hs_gpu_class_excess_K(engine, classes[i], 1, memo->median_K_W)
                                             : hs_engine_read(engine, condition->signal, classes[i], 1);
            met = hs_threshold_met(&condition->threshold, reading, was_met);
        }
    }
    return met;
}

static void look(const hs_engine *engine, const hs_rule *rule, size_t instance, hs_rule_state *state,
                 rack_memo *memo) {
    const subject about = subject_of(engine->model, rule->judged_for, instance);
    if (!in_scope(engine->model, rule, &about)) {
        return;
    }
    bool all_met = true;
    for (size_t i = 0; i < rule->condition_count; i++) {
        const hs_condition *condition = &rule->conditions[i];
        const hs_owner owner = hs_signals[condition->signal].owner;
        if (owner == HS_OF_GPU) {
            state->met[i] = any_gpu_meets(engine, condition, instance, state->met[i], memo);
        } else if (about.of[owner] != HS_NONE) {
            state->met[i] = hs_threshold_met(&condition->threshold,
                                             hs_engine_read(engine, condition->signal, about.of[owner], 1),
                                             state->met[i]);
        }
        all_met = all_met && state->met[i];
    }
    hs_rule_decide(state, rule->spec, all_met, hs_now(engine));
}

void hs_set_act(hs_engine *engine, size_t set, unsigned actions, double cap) {
    hs_orders *orders = &engine->state.sets[set].orders;
    orders->actions |= actions;
    orders->cap = actions & HS_CAP_POWER ? hs_min(orders->cap, cap) : orders->cap;
    engine->state.circuits[engine->model->racks[engine->model->sets[set].rack].circuit].any_actions |=
        actions;
}

void hs_set_checkpoint(hs_engine *engine, size_t set) {
    const size_t holder = engine->state.sets[set].orders.holder;
    if (holder != HS_NONE) {
        engine->state.jobs[holder].asked_to_checkpoint = true;
    }
}

static double cap_of(const hs_engine *engine, const hs_rule *rule) {
    return rule->drive != NULL ? hs_drive_value(engine, rule->drive) : rule->spec->power_cap;
}

/* The sets of a circuit that an instance of a rule acts on. */
static hs_slice sets_under(const hs_model *model, const hs_rule *rule, size_t instance, size_t circuit) {
    if (rule->judged_for <= HS_OF_POD) {
        return (hs_slice){model->circuits[circuit].first_set, applies_to(model, rule, instance, circuit)
                                                                  ? model->circuits[circuit].set_count
                                                                  : 0};
    }
    const hs_rack_class *rack = &model->racks[subject_of(model, rule->judged_for, instance).of[HS_OF_RACK]];
    /* A rule that only raises an alarm has not had its nodes set apart. */
    if (rack->batch_count == 0 || rule->spec->actions == HS_ALARM) {
        return (hs_slice){0};
    }
    const size_t first = model->batches[rack->first_batch].set;
    return rule->judged_for == HS_OF_NODE
               ? model->sets[model->nodes[instance].set].fellows
               : (hs_slice){first, model->batches[rack->first_batch + rack->batch_count - 1].set + 1 - first};
}

/* Carries out what is done once, as an instance starts to act, or else what is done for as long as it acts.
 */
static void carry_out(hs_engine *engine, const hs_rule *rule, size_t instance, bool starting) {
    const hs_model *model = engine->model;
    const size_t own = subject_of(model, rule->judged_for, instance).of[HS_OF_POD];
    for (size_t c = own != HS_NONE ? own : 0; c < (own != HS_NONE ? own + 1 : model->circuit_count); c++) {
        const hs_slice sets = sets_under(model, rule, instance, c);
        for (size_t s = sets.first; s < sets.first + sets.count; s++) {
            if (starting) {
                hs_set_checkpoint(engine, s);
            } else {
                hs_set_act(engine, s, rule->spec->actions, cap_of(engine, rule));
            }
        }
        engine->state.circuits[c].actions |=
            !starting && applies_to(model, rule, instance, c) ? rule->spec->actions : 0;
    }
}

static void gather_actions(hs_engine *engine) {
    const hs_model *model = engine->model;
    for (size_t c = 0; c < model->circuit_count; c++) {
        engine->state.circuits[c].actions = engine->state.circuits[c].any_actions = 0;
    }
    for (hs_set_state *set = engine->state.sets; set < engine->state.sets + model->set_count; set++) {
        set->orders = (hs_orders){.holder = set->orders.holder, .cap = INFINITY};
    }
    for (const hs_rule *rule = model->rules; rule < model->rules + model->rule_count; rule++) {
        for (size_t i = 0; i < rule->instance_count; i++) {
            if (engine->state.rules[rule->first_instance + i].acting) {
                carry_out(engine, rule, i, false);
            }
        }
    }
}

/* A rule that waits out its `for` is looked at on every poll, even where steps could be longer. */
static hs_time run_rule(hs_engine *engine, size_t index, bool *changed) {
    const hs_rule *rule = &engine->model->rules[index];
    const hs_time now = hs_now(engine);
    const hs_time poll = hs_time_from(rule->spec->poll_s);
    const bool each_step = hs_controls_settled(engine);
    const bool due = each_step ? now == 0 || now / poll > engine->step.site->began / poll : now % poll == 0;
    hs_time next = each_step ? HS_NEVER : hs_next_multiple(now, poll);
    rack_memo memo = {.rack = HS_NONE};
    for (size_t i = 0; i < rule->instance_count; i++) {
        hs_rule_state *state = &engine->state.rules[rule->first_instance + i];
        hs_event_kinds happened = hs_rule_act(state, now);
        if (due) {
            look(engine, rule, i, state, &memo);
            happened |= hs_rule_act(state, now);
        }
        if ((happened & HS_EVENT_BIT(HS_POLICY_ON)) && (rule->spec->actions & HS_CHECKPOINT)) {
            carry_out(engine, rule, i, true);
        }
        hs_step_log_add(&engine->work.log, now, happened, (hs_subject){HS_ABOUT_RULE, index, i});
        *changed = *changed || happened != 0;
        next = state->changing ? hs_earlier(next, state->change_at) : next;
        next = hs_rule_is_pending(state) ? hs_earlier(next, hs_next_multiple(now, poll)) : next;
        if (each_step && state->acting) {
            next = hs_sooner_after(now, next, state->acting_since + hs_time_from(rule->spec->hold_s));
        }
    }
    return next;
}

/* A class is named whole or not at all, since the target has set its members apart. */
static bool is_named_by_drive(const hs_model *model, const hs_rule *rule, size_t instance) {
    const subject about = subject_of(model, rule->judged_for, instance);
    const hs_circuit *circuit = &model->circuits[about.of[HS_OF_POD]];
    return hs_rule_protects(model, rule, circuit) &&
           (rule->judged_for == HS_OF_POD ||
            hs_target_takes(&rule->drive->target, hs_circuit_pod(circuit),
                            model->racks[about.of[HS_OF_RACK]].member,
                            rule->judged_for == HS_OF_NODE ? model->nodes[instance].member : HS_NONE));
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
        if (state->acting == acts || !is_named_by_drive(engine->model, rule, i)) {
            continue;
        }
        state->acting = acts;
        if (acts && (rule->spec->actions & HS_CHECKPOINT)) {
            carry_out(engine, rule, i, true);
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
    if (changed) {
        gather_actions(engine);
    }
    return next;
}
