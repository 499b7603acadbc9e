/* Compiling a pod's GPU: its thresholds, its clock and the caps that it is given. */
#include "base/numeric.h"
#include "model/cluster/nodes.h"

/* Midway between the curves of the presets a100 and h100, and within 0.06 of the throughput measured on each.
 */
static const char USUAL_CLOCK_CURVE[] =
    "((0.25, 0.20), (0.43, 0.52), (0.57, 0.72), (0.71, 0.85), (0.86, 0.93))";

/* An A100's least clock is 0.15 of its full one, and badly cooled H100s have been held at 0.19. */
static const double LEAST_CLOCK = 0.15;

static hs_status settle_clock(const hs_compiler *compiler, hs_group *group) {
    hs_gpu_spec *gpu = group->values;
    if (gpu->clock_curve.count == 0 && isnan(gpu->clock_exponent)) {
        HS_TRY(hs_setting_set(
            (hs_setting){group, hs_section_parameter(group->section, "clock_curve")}, USUAL_CLOCK_CURVE,
            (hs_origin){.source = HS_FROM_AUTOMATIC, .basis = HS_DERIVED}, compiler->error));
    }
    const double *rows = gpu->clock_curve.cells;
    if (gpu->clock_curve.count > HS_MOST_CLOCK_ROWS) {
        return HS_REFUSE_AT(compiler->error, group, "clock_curve", "this may have up to %d rows",
                            HS_MOST_CLOCK_ROWS);
    }
    for (size_t i = 0; i < gpu->clock_curve.count; i++) {
        const double *row = rows + 2 * i;
        const bool rises = i > 0 ? row[0] > row[-2] && row[1] >= row[-1] : row[0] > 0 && row[1] > 0;
        if (!rises || row[0] > 1 || row[1] > 1 || (row[0] == 1 && row[1] < 1)) {
            return HS_REFUSE_AT(compiler->error, group, "clock_curve",
                                "row %zu: power and clock are shares above 0 and up to 1; from row to row "
                                "the power rises, and the clock does not fall; full power gives full clock",
                                i + 1);
        }
    }
    const hs_clock_curve curve = hs_clock_curve_of(gpu);
    hs_group_settle(group, &gpu->min_power,
                    isnan(gpu->clock_exponent)
                        ? hs_between(gpu->idle_power, 1, hs_clock_power_for(&curve, LEAST_CLOCK))
                        : 0.25);
    hs_group_settle(group, &gpu->min_power_limit_W, gpu->power_W / 4);
    return HS_OK;
}

/* The file outranks a preset, but not the scenario. */
static hs_status take_reported(const hs_compiler *compiler, hs_group *group, const char *path,
                               const char *key, double value) {
    const hs_setting setting = {group, hs_section_parameter(group->section, key)};
    if (isnan(value)) {
        return HS_OK;
    }
    if (!hs_from_user(*hs_setting_origin(setting))) {
        return hs_setting_set_number(setting, value, (hs_origin){.source = HS_FROM_FILE, .file = path},
                                     compiler->error);
    }
    if (fabs(hs_setting_number(setting) - value) > 1e-6) {
        hs_notes_add(&compiler->model->warnings, "%s: this holds, although %s gives %s",
                     hs_group_where(group, key).text, path,
                     hs_show(setting.parameter->quantity, value, HS_UNITS_SI).text);
    }
    return HS_OK;
}

static hs_status read_nvidia_smi(const hs_compiler *compiler, hs_group *group) {
    const hs_data_file *file = NULL;
    HS_TRY(hs_compile_open(compiler, group, "nvidia_smi",
                           (hs_file_request){.kind = HS_FILE_GPU, .hints = &(hs_file_hints){0}}, &file));
    const hs_gpu_limits *limits = &file->gpu;
    HS_TRY(take_reported(compiler, group, file->path, "power", limits->power_limit_W));
    HS_TRY(take_reported(compiler, group, file->path, "min_power_limit", limits->min_power_limit_W));
    HS_TRY(take_reported(compiler, group, file->path, "throttle", limits->throttle_C));
    HS_TRY(take_reported(compiler, group, file->path, "slowdown", limits->slowdown_C));
    return take_reported(compiler, group, file->path, "shutdown", limits->shutdown_C);
}

hs_status hs_compile_gpu(const hs_compiler *compiler, hs_pod_kind *pod) {
    hs_group *group = hs_group_child(pod->group, "gpu");
    hs_gpu_spec *gpu = group->values;
    HS_TRY(gpu->nvidia_smi != NULL ? read_nvidia_smi(compiler, group) : HS_OK);
    hs_group_settle(group, &gpu->slowdown_C,
                    hs_min(gpu->throttle_C + 2, isnan(gpu->shutdown_C) ? INFINITY : gpu->shutdown_C));
    hs_group_settle(group, &gpu->shutdown_C, gpu->slowdown_C + 3);
    hs_group_settle(group, &gpu->recover_C, hs_max(gpu->throttle_C - 20, 0));
    if (gpu->throttle_C > gpu->slowdown_C || gpu->slowdown_C > gpu->shutdown_C ||
        gpu->recover_C > gpu->throttle_C) {
        return HS_REFUSE_AT(compiler->error, group, "throttle",
                            "`recover`, `throttle`, `slowdown` and `shutdown` must rise in that order, but "
                            "are %g, %g, %g and %g C",
                            gpu->recover_C, gpu->throttle_C, gpu->slowdown_C, gpu->shutdown_C);
    }
    HS_TRY(settle_clock(compiler, group));
    pod->gpu = gpu;
    pod->firmware = hs_firmware_of(gpu);
    pod->plate = hs_child_values(pod->group, "plate");
    /* A die with no resistance, or a lag far below any step, is part of its plate. */
    const bool lags = gpu->heat_capacity_J_K * gpu->resistance_K_W > 1e-4;
    pod->stack = (hs_plate_stack){pod->plate->heat_capacity_J_K + (lags ? 0 : gpu->heat_capacity_J_K),
                                  lags ? gpu->heat_capacity_J_K : 0, gpu->resistance_K_W};
    pod->gpu_power = hs_input_of(compiler->model, &gpu->power_W);
    pod->gpu_load = hs_input_of(compiler->model, &gpu->load);
    return HS_OK;
}

static void check_cap(hs_model *model, const hs_pod_kind *pod, const hs_group *group, const char *key,
                      double cap) {
    const hs_gpu_spec *gpu = pod->gpu;
    if (pod->gpus > 0 && cap < 1 && cap * gpu->power_W < gpu->min_power_limit_W * (1 - 1e-3)) {
        hs_notes_add(&model->warnings,
                     "%s: a cap of %s is under the %s that a GPU of %s accepts (`gpu.min_power_limit`), so a "
                     "real one would draw more",
                     hs_group_where(group, key).text, hs_show(HS_POWER, cap * gpu->power_W, HS_UNITS_SI).text,
                     hs_show(HS_POWER, gpu->min_power_limit_W, HS_UNITS_SI).text,
                     hs_group_path(pod->group).text);
    }
}

static bool reaches(const hs_model *model, const hs_target *targets, size_t count, const hs_pod_kind *pod) {
    bool found = count == 0;
    for (size_t i = 0; i < count; i++) {
        found = found || &model->pod_kinds[targets[i].owner] == pod;
    }
    return found;
}

static double lowest_value(const hs_event *event) {
    double lowest = event->column != NULL ? INFINITY : event->value;
    for (size_t i = 0; event->column != NULL && i < event->column->count; i++) {
        lowest = hs_min(lowest, event->column->value[i]);
    }
    return lowest;
}

static void check_job_caps(hs_model *model, const hs_pod_kind *pod, const hs_job_design *job) {
    check_cap(model, pod, job->group, "power_cap", job->plan.spec->power_cap);
    for (const hs_event *event = model->events; event < model->events + model->event_count; event++) {
        if (event->target.kind == HS_AT_SETTING && event->target.owner == job->power_cap) {
            check_cap(model, pod, event->group, event->column != NULL ? "file" : "value",
                      lowest_value(event));
        }
    }
}

hs_status hs_compile_caps(hs_compiler *compiler) {
    hs_model *model = compiler->model;
    for (const hs_pod_kind *pod = model->pod_kinds; pod < model->pod_kinds + model->pod_kind_count; pod++) {
        for (const hs_job_design *job = model->jobs; job < model->jobs + model->job_count; job++) {
            if (hs_nodes_reach(job->on, pod) || hs_nodes_reach(job->spares, pod)) {
                check_job_caps(model, pod, job);
            }
        }
        for (const hs_rule *rule = model->rules; rule < model->rules + model->rule_count; rule++) {
            if ((rule->spec->actions & HS_CAP_POWER) != 0 &&
                reaches(model, rule->targets, rule->target_count, pod)) {
                check_cap(model, pod, rule->group, "power_cap", rule->spec->power_cap);
            }
        }
    }
    return HS_OK;
}
