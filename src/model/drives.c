/* Compiling the inputs that are driven from outside the scenario. */
#include <string.h>

#include "base/numeric.h"
#include "model/compile.h"

/* The pods that "pods.main[2].cdu.supply" picks, and the setting's path without them. */
static hs_status read_pods(const hs_compiler *compiler, hs_drive *drive, hs_path *path) {
    const char *name = drive->name;
    hs_text text = hs_text_in(path->text, sizeof path->text);
    const size_t prefix = strlen("pods.");
    const char *index = strncmp(name, "pods.", prefix) == 0 ? strpbrk(name + prefix, ".[") : NULL;
    const char *end = index != NULL && *index == '[' ? strchr(index, ']') : NULL;
    if (end == NULL) {
        hs_text_add(&text, "%s", name);
        return HS_OK;
    }
    hs_text_add(&text, "%.*s%s", (int)(index - name), name, end + 1);
    hs_model *model = compiler->model;
    const char *pods = hs_arena_format(&model->arena, "%.*s", (int)(end + 1 - name), name);
    return pods != NULL ? hs_target_parse(model, &model->arena, pods, &drive->target, compiler->error)
                        : HS_OUT_OF_MEMORY(compiler->error);
}

static size_t count_indices(const char *path) {
    const char *bracket = strchr(path, '[');
    return bracket != NULL ? 1 + count_indices(bracket + 1) : 0;
}

static hs_status aim_at_setting(const hs_compiler *compiler, hs_drive *drive) {
    const hs_model *model = compiler->model;
    hs_path path;
    hs_setting setting;
    HS_TRY(read_pods(compiler, drive, &path));
    HS_TRY(hs_spec_find(model->spec, path.text, false, (hs_origin){0}, &setting, compiler->error));
    HS_TRY(hs_compile_find_input(compiler, setting, &drive->input));
    if (count_indices(path.text) > count_indices(hs_setting_path(setting).text)) {
        return HS_REFUSE(
            compiler->error,
            "%s is one for all the units of its group, and only a pod can be picked out; leave out the index",
            hs_setting_path(setting).text);
    }
    drive->kind = HS_SETS_VALUE;
    drive->quantity = setting.parameter->quantity;
    drive->allowed = setting.parameter->allowed;
    drive->resting = hs_input_starting_value(model, drive->input);
    if (drive->target.level[HS_POD_LEVEL].count == 0) {
        drive->target = (hs_target){.kind = HS_AT_SITE};
    }
    return HS_OK;
}

static hs_status aim_at_equipment(const hs_compiler *compiler, hs_drive *drive, const char *last_dot) {
    hs_model *model = compiler->model;
    const char *target = hs_arena_format(&model->arena, "%.*s", (int)(last_dot - drive->name), drive->name);
    drive->allowed = (hs_range){0, 1};
    return target != NULL ? hs_target_parse(model, &model->arena, target, &drive->target, compiler->error)
                          : HS_OUT_OF_MEMORY(compiler->error);
}

static hs_status aim_switch(const hs_compiler *compiler, hs_drive *drive, const char *last_dot) {
    HS_TRY(aim_at_equipment(compiler, drive, last_dot));
    drive->kind = HS_ENABLES;
    drive->resting = 1;
    return hs_kind_takes(drive->target.kind, HS_DO_TRIP)
               ? HS_OK
               : HS_REFUSE(compiler->error, "this is %s, and `enable` is for what can be tripped",
                           hs_describe(drive->target.kind)->noun);
}

static hs_status aim_run(const hs_compiler *compiler, hs_drive *drive, const char *last_dot) {
    HS_TRY(aim_at_equipment(compiler, drive, last_dot));
    drive->kind = HS_RUNS;
    return hs_describe(drive->target.kind)->called_in_order
               ? HS_OK
               : HS_REFUSE(compiler->error, "this is %s, and `run` is for pumps and chillers",
                           hs_describe(drive->target.kind)->noun);
}

/* It becomes a rule without conditions, so that it acts and is reported as any policy is. */
static hs_status aim_action(const hs_compiler *compiler, hs_drive *drive, const char *last_dot,
                            hs_action action) {
    HS_TRY(aim_at_equipment(compiler, drive, last_dot));
    const hs_kind kind = drive->target.kind;
    if (kind != HS_AT_POD && kind != HS_AT_RACK && kind != HS_AT_NODE) {
        return HS_REFUSE(compiler->error, "this is %s, but an action is taken on pods, racks or nodes",
                         hs_describe(kind)->noun);
    }
    drive->kind = HS_TAKES_ACTION;
    if (action == HS_CAP_POWER) {
        drive->quantity = HS_FRACTION;
        drive->allowed.low = HS_LOWEST_POWER_CAP;
        drive->resting = 1;
    }
    hs_model *model = compiler->model;
    hs_rule_spec *spec = NULL;
    HS_ALLOCATE(compiler, spec, 1);
    *spec = (hs_rule_spec){.name = drive->name, .actions = action, .power_cap = 1};
    const hs_owner within_pod = kind == HS_AT_RACK ? HS_OF_RACK : HS_OF_NODE;
    model->rules[model->rule_count++] = (hs_rule){.drive = drive,
                                                  .spec = spec,
                                                  .judged_for = kind == HS_AT_POD ? HS_OF_POD : within_pod,
                                                  .target_count = 1,
                                                  .targets = &drive->target};
    return HS_OK;
}

static hs_status aim(const hs_compiler *compiler, hs_drive *drive) {
    const char *last_dot = strrchr(drive->name, '.');
    if (last_dot != NULL && strcmp(last_dot + 1, "enable") == 0) {
        return aim_switch(compiler, drive, last_dot);
    }
    if (last_dot != NULL && strcmp(last_dot + 1, "run") == 0) {
        return aim_run(compiler, drive, last_dot);
    }
    for (unsigned i = 0; last_dot != NULL && hs_action_names[i] != NULL; i++) {
        if (strcmp(last_dot + 1, hs_action_names[i]) == 0) {
            return aim_action(compiler, drive, last_dot, (hs_action)(1U << i));
        }
    }
    return aim_at_setting(compiler, drive);
}

static bool share_a_pod(const hs_model *model, const hs_target *one, const hs_target *other) {
    bool shared = false;
    for (size_t i = 0; !shared && i < model->pod_kinds[one->owner].spec->count; i++) {
        shared = hs_target_has(one, HS_POD_LEVEL, i) && hs_target_has(other, HS_POD_LEVEL, i);
    }
    return shared;
}

/* An input for some pods may stand beside one for them all, and wins in those pods. */
static hs_status check_distinct(const hs_compiler *compiler, const hs_drive *drive) {
    for (const hs_drive *other = compiler->model->drives; other < drive; other++) {
        const bool same_setting = drive->kind == HS_SETS_VALUE && other->kind == HS_SETS_VALUE &&
                                  drive->input == other->input && drive->target.kind == other->target.kind;
        if (strcmp(drive->name, other->name) == 0 ||
            (same_setting && (!hs_drive_is_of_some_pods(drive) ||
                              share_a_pod(compiler->model, &drive->target, &other->target)))) {
            return HS_REFUSE(compiler->error, "the earlier input %s sets this too", other->name);
        }
    }
    return HS_OK;
}

hs_status hs_compile_drives(hs_compiler *compiler) {
    hs_model *model = compiler->model;
    const hs_drive_requests *asked = compiler->drives;
    if (asked->count == 0) {
        return HS_OK;
    }
    HS_ALLOCATE(compiler, model->drives, asked->count);
    model->rules = hs_arena_grow(&model->arena, model->rules, model->rule_count,
                                 model->rule_count + asked->count, sizeof *model->rules);
    HS_TRY(model->rules != NULL ? HS_OK : HS_OUT_OF_MEMORY(compiler->error));
    for (size_t i = 0; i < asked->count; i++) {
        hs_drive *drive = &model->drives[model->drive_count++];
        *drive = (hs_drive){.name = hs_arena_text(&model->arena, asked->items[i].name),
                            .slot = model->input_count + i,
                            .input = HS_NONE,
                            .start = asked->items[i].start};
        HS_TRY(drive->name != NULL ? HS_OK : HS_OUT_OF_MEMORY(compiler->error));
        if (aim(compiler, drive) != HS_OK || check_distinct(compiler, drive) != HS_OK) {
            return hs_error_prefix(compiler->error, "input %s: ", drive->name);
        }
        HS_TRY(hs_drive_check(drive, drive->start, compiler->error));
    }
    return HS_OK;
}

static hs_status give_own_inputs(const hs_compiler *compiler, hs_circuit *circuit) {
    HS_ALLOCATE(compiler, circuit->own_inputs, compiler->model->input_count);
    for (hs_input i = 0; i < compiler->model->input_count; i++) {
        circuit->own_inputs[i] = i;
    }
    return HS_OK;
}

hs_status hs_compile_own_inputs(hs_compiler *compiler) {
    const hs_model *model = compiler->model;
    for (size_t i = 0; i < model->drive_count; i++) {
        const hs_drive *drive = &model->drives[i];
        for (size_t c = 0; hs_drive_is_of_some_pods(drive) && c < model->circuit_count; c++) {
            hs_circuit *circuit = &model->circuits[c];
            if (circuit->kind == &model->pod_kinds[drive->target.owner] &&
                hs_target_has(&drive->target, HS_POD_LEVEL, hs_circuit_pod(circuit))) {
                HS_TRY(circuit->own_inputs == NULL ? give_own_inputs(compiler, circuit) : HS_OK);
                circuit->own_inputs[drive->input] = drive->slot;
            }
        }
    }
    return HS_OK;
}

hs_status hs_drive_check(const hs_drive *drive, double value, hs_error *error) {
    if (value < drive->allowed.low || value > drive->allowed.high) {
        return HS_REFUSE(error, "input %s: %g is out of range; allowed: %g to %g (%s)", drive->name, value,
                         drive->allowed.low, drive->allowed.high, hs_quantity_unit(drive->quantity));
    }
    return HS_OK;
}
