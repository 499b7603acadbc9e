/* Compiling jobs, as far as can be done before GPUs are put in classes. */
#include "base/numeric.h"
#include "base/random.h"
#include "model/compile.h"

double hs_trace_full_W(const hs_job_spec *job, const hs_pod_kind *pod, const hs_rack_kind *rack) {
    const size_t gpus[] = {[HS_TRACE_PER_GPU] = 1,
                           [HS_TRACE_PER_NODE] = rack->spec->gpus_per_node,
                           [HS_TRACE_PER_RACK] = rack->gpus,
                           [HS_TRACE_PER_POD] = pod->gpus,
                           [HS_TRACE_MEAN] = 1};
    return isnan(job->trace_full_power_W) ? (double)gpus[job->trace_per] * pod->gpu->power_W
                                          : job->trace_full_power_W;
}

static hs_status read_trace(const hs_compiler *compiler, hs_job_design *job) {
    const hs_data_file *file = NULL;
    HS_TRY(hs_compile_open(compiler, job->group, "trace",
                           (hs_file_request){.kind = HS_FILE_TRACE, .hints = &job->plan.spec->hints}, &file));
    job->trace = &file->trace;
    const hs_job_spec *spec = job->plan.spec;
    if (isnan(spec->trace_full_power_W) &&
        (spec->trace_per == HS_TRACE_PER_GPU || spec->trace_per == HS_TRACE_MEAN)) {
        hs_trace_check_as_gpus(job->trace, file->path, &compiler->model->warnings);
    }
    for (size_t channel = 0; channel < job->trace->channel_count; channel++) {
        job->trace_mean_W += hs_trace_mean_W(job->trace, channel, true, 0, hs_trace_length_s(job->trace)) /
                             (double)job->trace->channel_count;
    }
    return HS_OK;
}

static hs_status compile_job(const hs_compiler *compiler, hs_job_design *job) {
    const hs_model *model = compiler->model;
    const hs_job_spec *spec = job->group->values;
    job->target_count = spec->on.count;
    HS_TRY(hs_compile_scope(compiler, job->group, spec->on, HS_AT_NODE, &job->targets));
    if (job->target_count == 0) {
        return HS_REFUSE_AT(compiler->error, job->group, "on", "name at least one pod, rack or node");
    }
    if (spec->restart_ramp_s > spec->restart_s) {
        return HS_REFUSE_AT(compiler->error, job->group, "restart_ramp",
                            "this is the last part of `restart`, so it cannot be longer");
    }
    if (spec->trace != NULL && !isnan(spec->evaluation.every_s)) {
        hs_notes_add(&compiler->model->warnings, "%s: a trace holds its own pauses, so this has no effect",
                     hs_group_where(job->group, "evaluation_every").text);
    }
    job->firmware = &model->pod_kinds[job->targets[0].owner].firmware;
    job->plan = (hs_job_plan){
        .spec = spec,
        .key = hs_key_text(hs_key(model->scenario->seed, 'j'), job->group->name),
        .flows = spec->kind == HS_INFERENCE || spec->trace != NULL || model->solver->average_swings,
        .first_clock =
            spec->trace == NULL && spec->power_cap < spec->load
                ? hs_clock_at(&job->firmware->curve,
                              hs_allowed_share(job->firmware->spec->idle_power, spec->load, spec->power_cap))
                : 1};
    job->load = hs_input_of(model, &spec->load);
    job->power_cap = hs_input_of(model, &spec->power_cap);
    job->power_floor = hs_input_of(model, &spec->power_floor);
    job->trace_least_full_W = INFINITY;
    return spec->trace != NULL ? read_trace(compiler, job) : HS_OK;
}

hs_status hs_compile_jobs(hs_compiler *compiler) {
    for (size_t i = 0; i < compiler->model->job_count; i++) {
        HS_TRY(compile_job(compiler, &compiler->model->jobs[i]));
    }
    compiler->model->physical[HS_OF_JOB] = compiler->model->job_count;
    return HS_OK;
}
