#include "model/compile.h"

#include <stdlib.h>

#include "base/numeric.h"

static hs_status list_inputs(hs_compiler *compiler) {
    hs_model *model = compiler->model;
    size_t most = 0;
    for (const hs_group *group = compiler->root; group != NULL; group = hs_group_walk(group)) {
        for (size_t i = 0; i < group->section->parameter_count; i++) {
            most += group->section->parameters[i].live;
        }
    }
    HS_ALLOCATE(compiler, model->inputs, most);
    for (hs_group *group = compiler->root; group != NULL; group = hs_group_walk(group)) {
        for (size_t i = 0; i < group->section->parameter_count; i++) {
            if (group->section->parameters[i].live) {
                model->inputs[model->input_count++] = (hs_setting){group, &group->section->parameters[i]};
            }
        }
    }
    return HS_OK;
}

static hs_status read_top_level(hs_compiler *compiler) {
    hs_model *model = compiler->model;
    const hs_group *root = compiler->root;
    HS_TRY(hs_spec_complete(model->spec, &model->warnings, compiler->error));
    model->scenario = root->values;
    model->require = hs_child_values(root, "require");
    model->output = hs_child_values(root, "output");
    model->solver = hs_child_values(root, "solver");
    model->inputs_end = hs_time_from(model->scenario->duration_s);
    model->duration = model->inputs_end + hs_time_from(model->scenario->lengthened_by_s);
    model->pod_kind_count = hs_group_count(root, "pods");
    model->loop_count = hs_group_count(root, "loops") + hs_group_count(root, "plants");
    model->job_count = hs_group_count(root, "jobs");
    model->event_count = hs_group_count(root, "events");
    if (model->pod_kind_count + model->loop_count == 0) {
        return HS_REFUSE_AT(
            compiler->error, root, NULL,
            "there is nothing to simulate; add `pods` or `loops`, or start from `heatsoak init`");
    }
    if (model->loop_count > HS_MOST_LOOPS || model->event_count > HS_MOST_EVENTS) {
        return HS_REFUSE_AT(compiler->error, root, NULL,
                            "a scenario may have up to %d loops and plants, and %d events", HS_MOST_LOOPS,
                            HS_MOST_EVENTS);
    }
    HS_ALLOCATE(compiler, model->files,
                1 + 2 * (model->pod_kind_count + model->job_count) + model->event_count);
    return HS_OK;
}

/* A pod with no loop to use gets fixed facility water. It is added here, before the live settings are listed.
 */
static hs_status imply_groups(hs_compiler *compiler) {
    const hs_origin implied = {.source = HS_FROM_DEFAULT};
    hs_group *added = NULL;
    HS_EACH_CHILD (pod, compiler->root, "pods") {
        const hs_group *cdu = hs_group_child(pod, "cdu");
        hs_group *pump = hs_group_child(cdu, "pump");
        if (((const hs_pod_spec *)pod->values)->loop == NULL &&
            ((const hs_cdu_spec *)cdu->values)->rejects_to == HS_CDU_TO_WATER &&
            hs_group_child(pod, "facility") == NULL && compiler->model->loop_count == 0) {
            HS_TRY(hs_group_add(pod, "facility", NULL, implied, &added, compiler->error));
        }
        if (((const hs_pump_spec *)pump->values)->control == HS_FOLLOW_WORKLOAD &&
            hs_group_child(pump, "workload") == NULL) {
            HS_TRY(hs_group_add(pump, "workload", NULL, implied, &added, compiler->error));
        }
    }
    return HS_OK;
}

/* A list of requirements may be shared by scenarios that lack some of the equipment, but not all of it. */
static hs_status check_something_is_judged(hs_compiler *compiler, const hs_group *group) {
    hs_model *model = compiler->model;
    const hs_require_spec *require = model->require;
    const bool of_gpus = require->no_throttle || !isnan(require->gpu_limit_C);
    const bool of_loops = require->supply_limit || !isnan(require->ready_within_s);
    const bool judged = (of_gpus && model->physical[HS_OF_GPU] > 0) || (of_loops && model->loop_count > 0) ||
                        require->no_shutdown || !isnan(require->rise_rate_K_s) || require->room_limit ||
                        require->rack_limits || !isnan(require->pod_supply_band_K);
    if ((of_gpus || of_loops) && !judged) {
        return HS_REFUSE_AT(compiler->error, group, NULL,
                            "nothing could fail, because the scenario has no %s", of_gpus ? "GPUs" : "loops");
    }
    for (const hs_loop *loop = model->loops; loop < model->loops + model->loop_count; loop++) {
        if (require->supply_limit && !loop->is_plant && isnan(loop->spec->limit_C)) {
            hs_notes_add(&model->warnings, "%s has no `limit`, so `supply_limit` does not judge it",
                         hs_group_path(loop->group).text);
        }
    }
    return HS_OK;
}

static hs_status check_requirements(hs_compiler *compiler) {
    const hs_model *model = compiler->model;
    const hs_group *group = hs_group_child(compiler->root, "require");
    bool loop_limit = false;
    for (size_t i = 0; i < model->loop_count; i++) {
        loop_limit = loop_limit || !isnan(model->loops[i].spec->limit_C);
    }
    bool rack_limit = false;
    for (const hs_rack_class *rack = model->racks; rack < model->racks + model->rack_count; rack++) {
        rack_limit = rack_limit || !isnan(rack->kind->spec->supply_limit_C) ||
                     !isnan(rack->kind->spec->return_limit_C);
    }
    /* A requirement that cannot fail would pass a design that was never checked. */
    if (model->require->supply_limit && !loop_limit && model->loop_count > 0) {
        return HS_REFUSE_AT(compiler->error, group, "supply_limit", "no loop has a `limit`");
    }
    if (model->require->room_limit && (isnan(model->room.spec->limit_C) || !model->room.simulated)) {
        return HS_REFUSE_AT(compiler->error, group, "room_limit",
                            "the room needs a `limit`, and an `air_handler` or a `rear_door`");
    }
    if (!isnan(model->require->pod_supply_band_K) && model->pod_kind_count == 0) {
        return HS_REFUSE_AT(compiler->error, group, "pod_supply_band", "the scenario has no pods");
    }
    if (model->require->rack_limits && !rack_limit) {
        return HS_REFUSE_AT(compiler->error, group, "rack_limits",
                            "no rack has a `supply_limit` or a `return_limit`");
    }
    return check_something_is_judged(compiler, group);
}

hs_status hs_model_compile(const hs_spec *spec, const hs_file_source *files, hs_model **model,
                           hs_error *error) {
    return hs_model_compile_driven(spec, files, &(hs_drive_requests){0}, model, error);
}

hs_status hs_model_compile_driven(const hs_spec *spec, const hs_file_source *files,
                                  const hs_drive_requests *drives, hs_model **model, hs_error *error) {
    static hs_status (*const stages[])(hs_compiler *) = {
        read_top_level,         imply_groups,      list_inputs,           hs_compile_site,
        hs_compile_sources,     hs_compile_racks,  hs_compile_loads,      hs_compile_loops,
        hs_compile_plant_units, hs_compile_cdus,   hs_compile_names,      hs_compile_jobs,
        hs_compile_events,      hs_compile_rules,  hs_compile_caps,       hs_compile_drives,
        hs_compile_classes,     hs_compile_claims, hs_compile_own_inputs, hs_compile_pod_units,
        hs_compile_controllers, hs_compile_doubts, check_requirements};
    hs_compiler compiler = {
        .model = calloc(1, sizeof(hs_model)), .files = files, .error = error, .drives = drives};
    if (compiler.model == NULL || (compiler.model->spec = hs_spec_copy(spec)) == NULL) {
        free(compiler.model);
        return HS_OUT_OF_MEMORY(error);
    }
    compiler.root = compiler.model->spec->root;
    for (size_t i = 0; i < HS_COUNT_OF(stages); i++) {
        const hs_status status = stages[i](&compiler);
        if (status != HS_OK) {
            hs_model_free(compiler.model);
            return status;
        }
    }
    *model = compiler.model;
    return HS_OK;
}

void hs_model_free(hs_model *model) {
    if (model != NULL) {
        hs_spec_free(model->spec);
        hs_notes_free(&model->warnings);
        hs_arena_free(&model->arena);
        free(model);
    }
}
