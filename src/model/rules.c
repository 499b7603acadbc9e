/* Compiling the rules of policies. */
#include "model/compile.h"

bool hs_rule_protects(const hs_model *model, const hs_rule *rule, const hs_circuit *circuit) {
    for (const hs_target *target = rule->targets; target < rule->targets + rule->target_count; target++) {
        if (&model->pod_kinds[target->owner] == circuit->kind &&
            hs_target_has(target, HS_POD_LEVEL, hs_circuit_pod(circuit))) {
            return true;
        }
    }
    return rule->target_count == 0;
}

static hs_status read_bound(const hs_compiler *compiler, const hs_group *group, const char *key,
                            const char *text, hs_quantity quantity, double *value) {
    return text == NULL || hs_quantity_parse(quantity, text, value, compiler->error) == HS_OK
               ? HS_OK
               : hs_compile_blame(compiler, group, key);
}

static bool has_any(const hs_model *model, hs_owner owner) {
    return owner == HS_OF_SITE || (owner == HS_OF_LOOP ? model->loop_count : model->pod_kind_count) > 0;
}

static hs_status add_condition(const hs_compiler *compiler, const hs_group *group,
                               const hs_condition_spec *spec, hs_rule *rule) {
    if (rule->condition_count == HS_MOST_CONDITIONS) {
        return HS_REFUSE_AT(compiler->error, group, NULL, "a rule may have up to %d conditions",
                            HS_MOST_CONDITIONS);
    }
    hs_condition *condition = &rule->conditions[rule->condition_count++];
    if (hs_signal_find(spec->signal, &condition->signal, compiler->error) != HS_OK) {
        return hs_compile_blame(compiler, group, "signal");
    }
    const hs_signal *signal = &hs_signals[condition->signal];
    if (signal->owner == HS_OF_LAYER || signal->owner == HS_OF_JOB ||
        condition->signal == HS_SIGNAL_gpu_cause) {
        return HS_REFUSE_AT(compiler->error, group, "signal",
                            "a rule reads a signal of the site, a loop, a pod, a rack, a node or a GPU, %s%s",
                            signal->owner == HS_OF_GPU ? "other than " : "not of a ",
                            signal->owner == HS_OF_GPU ? signal->name : hs_owner_name(signal->owner));
    }
    if (spec->above == NULL && spec->below == NULL) {
        return HS_REFUSE_AT(compiler->error, group, "signal",
                            "say when the condition holds, with `above` or `below`");
    }
    hs_threshold *threshold = &condition->threshold;
    *threshold = (hs_threshold){NAN, NAN, 0};
    HS_TRY(read_bound(compiler, group, "above", spec->above, signal->quantity, &threshold->above));
    HS_TRY(read_bound(compiler, group, "below", spec->below, signal->quantity, &threshold->below));
    HS_TRY(read_bound(compiler, group, "hysteresis", spec->hysteresis,
                      signal->quantity == HS_TEMPERATURE ? HS_DIFFERENCE : signal->quantity,
                      &threshold->hysteresis));
    if (threshold->hysteresis < 0) {
        return HS_REFUSE_AT(compiler->error, group, "hysteresis", "this cannot be negative");
    }
    if (threshold->above - threshold->hysteresis < threshold->below + threshold->hysteresis) {
        return HS_REFUSE_AT(
            compiler->error, group, "below",
            "the condition holds above `above` or below `below`, and with these it would never end; "
            "for the band between two values, put one of them in `and`");
    }
    if (!has_any(compiler->model, signal->owner)) {
        hs_notes_add(&compiler->model->warnings, "%s: the scenario has no %s, so this rule never acts",
                     hs_group_where(group, "signal").text, hs_owner_name(signal->owner));
    }
    const hs_owner judged_for = signal->owner == HS_OF_GPU ? HS_OF_NODE : signal->owner;
    rule->judged_for = judged_for > rule->judged_for ? judged_for : rule->judged_for;
    return HS_OK;
}

static void warn_of_idleness(hs_model *model, const hs_rule *rule) {
    bool flexible = false;
    for (size_t i = 0; i < model->job_count; i++) {
        flexible = flexible || model->jobs[i].flexible;
    }
    if ((rule->spec->actions & HS_SWAP) != 0 && !flexible) {
        hs_notes_add(&model->warnings, "%s: no job has `spares` or a `shrink_by`, so nothing can be swapped",
                     hs_group_where(rule->group, "action").text);
    }
    if (model->solver->average_swings && model->solver->max_step_s > rule->spec->poll_s) {
        hs_notes_add(&model->warnings,
                     "%s: with `solver.average_swings` its rules look once in a step, which may be every %s, "
                     "and not at "
                     "their `poll` of %s; they act late and raise fewer false alarms, unless "
                     "`solver.max_step` is as short",
                     hs_group_path(rule->group->parent).text,
                     hs_show(HS_DURATION, model->solver->max_step_s, HS_UNITS_SI).text,
                     hs_show(HS_DURATION, rule->spec->poll_s, HS_UNITS_SI).text);
    }
}

static hs_status compile_rule(const hs_compiler *compiler, hs_rule *rule) {
    hs_rule_spec *spec = rule->group->values;
    const hs_policy_spec *policy = rule->group->parent->values;
    rule->spec = spec;
    if (spec->name != NULL && hs_group_named(rule->group->parent, "rule", spec->name) != rule->group) {
        return HS_REFUSE_AT(compiler->error, rule->group, "name",
                            "an earlier rule of this policy has this name");
    }
    hs_group_settle(rule->group, &spec->poll_s, policy->poll_s);
    hs_group_settle(rule->group, &spec->latency_s, policy->latency_s);
    HS_TRY(add_condition(compiler, rule->group, &spec->condition, rule));
    HS_EACH_CHILD (group, rule->group, "and") {
        HS_TRY(add_condition(compiler, group, group->values, rule));
    }
    warn_of_idleness(compiler->model, rule);
    return HS_OK;
}

/* A map's name for a CDU stands for its pod. */
static hs_status read_pods(const hs_compiler *compiler, const hs_group *policy, hs_texts on,
                           hs_target **targets) {
    hs_model *model = compiler->model;
    HS_ALLOCATE(compiler, *targets, on.count);
    for (size_t i = 0; i < on.count; i++) {
        hs_target *target = &(*targets)[i];
        if (hs_target_parse(model, &model->arena, on.items[i], target, compiler->error) != HS_OK) {
            return hs_compile_blame(compiler, policy, "on");
        }
        if (target->kind == HS_AT_CDU && target->members != NULL &&
            model->pod_kinds[target->owner].circuits == 1) {
            *target = (hs_target){.kind = HS_AT_POD,
                                  .owner = target->owner,
                                  .level[HS_POD_LEVEL] = target->level[HS_POD_LEVEL]};
        }
        if (target->kind != HS_AT_POD) {
            return HS_REFUSE_AT(compiler->error, policy, "on", "%s is %s; allowed: pods", on.items[i],
                                hs_describe(target->kind)->noun);
        }
    }
    return HS_OK;
}

hs_status hs_compile_rules(hs_compiler *compiler) {
    hs_model *model = compiler->model;
    size_t count = 0;
    HS_EACH_CHILD (policy, compiler->root, "policies") {
        count += hs_group_count(policy, "rule");
    }
    HS_ALLOCATE(compiler, model->rules, count);
    HS_EACH_CHILD (policy, compiler->root, "policies") {
        const hs_texts on = ((const hs_policy_spec *)policy->values)->on;
        hs_target *targets = NULL;
        HS_TRY(read_pods(compiler, policy, on, &targets));
        HS_EACH_CHILD (group, policy, "rule") {
            hs_rule *rule = &model->rules[model->rule_count++];
            *rule = (hs_rule){.group = group, .target_count = on.count, .targets = targets};
            HS_TRY(compile_rule(compiler, rule));
        }
    }
    return HS_OK;
}
