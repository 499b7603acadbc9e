/* Compiling jobs, as far as can be done before GPUs are put in classes. */
#include "base/numeric.h"
#include "base/random.h"
#include "model/cluster/nodes.h"
#include "model/places.h"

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
    if (job->trace_mean_W > 2 * job->trace_least_full_W) {
        return HS_REFUSE_AT(compiler->error, job->group, "trace",
                            "its channels average %s, but full power is %s; say what they measure with "
                            "`trace_per` or `trace_full_power`",
                            hs_show(HS_POWER, job->trace_mean_W, HS_UNITS_SI).text,
                            hs_show(HS_POWER, job->trace_least_full_W, HS_UNITS_SI).text);
    }
    return HS_OK;
}

/* The least and the most of what differs between the racks of some nodes. */
typedef struct {
    double gpus;
    size_t fewest_per_node;
    size_t most_per_node;
    double least_full_W;
    bool dies_lag;
} census;

static void count_in(const hs_model *model, const hs_job_spec *spec, hs_nodes nodes, census *found) {
    for (size_t i = 0; i < nodes.count; i++) {
        for (size_t node = nodes.spans[i].first, end = 0; node <= nodes.spans[i].last; node = end) {
            const hs_pod_kind *pod = hs_place_kind(model, HS_OF_NODE, node);
            const hs_rack_kind *rack = hs_place_rack_kind(model, node);
            const size_t pod_start = node - (node - pod->first_node) % pod->nodes;
            end = hs_min_size(pod_start + rack->first_node + rack->spec->count * rack->spec->nodes,
                              nodes.spans[i].last + 1);
            *found = (census){found->gpus + (double)((end - node) * rack->spec->gpus_per_node),
                              hs_min_size(found->fewest_per_node, rack->spec->gpus_per_node),
                              hs_max_size(found->most_per_node, rack->spec->gpus_per_node),
                              hs_min(found->least_full_W, hs_trace_full_W(spec, pod, rack)),
                              found->dies_lag || pod->stack.die_J_K > 0};
        }
    }
}

/* Nodes that are named as both are spares. A log may list its jobs on them even so. */
static hs_status read_nodes(const hs_compiler *compiler, hs_job_design *job) {
    const hs_job_spec *spec = job->group->values;
    if (spec->on.count == 0 && spec->log == NULL) {
        return hs_group_has(job->group, "on")
                   ? HS_REFUSE_AT(compiler->error, job->group, "on", "name at least one pod, rack or node")
                   : HS_REFUSE_AT(compiler->error, job->group, NULL, "`on` is missing. %s",
                                  hs_section_parameter(job->group->section, "on")->help);
    }
    HS_TRY(hs_nodes_read(compiler, job->group, "on", spec->on, &job->on));
    if (spec->spares.count == 0) {
        return HS_OK;
    }
    HS_TRY(hs_nodes_read(compiler, job->group, "spares", spec->spares, &job->spares));
    HS_TRY(spec->log == NULL ? hs_nodes_remove(compiler, &job->on, job->spares) : HS_OK);
    return job->on.count > 0
               ? HS_OK
               : HS_REFUSE_AT(compiler->error, job->group, "spares", "these are all of the job's nodes");
}

static hs_status count_gpus(const hs_compiler *compiler, hs_job_design *job) {
    const hs_job_spec *spec = job->group->values;
    const char *key = spec->spares.count > 0 ? "spares" : "shrink_by";
    census found = {0, SIZE_MAX, 0, INFINITY, false};
    count_in(compiler->model, spec, job->on, &found);
    job->gpus = found.gpus;
    count_in(compiler->model, spec, job->spares, &found);
    job->gpus_per_node = (double)found.most_per_node;
    job->trace_least_full_W = found.least_full_W;
    job->dies_lag = found.dies_lag;
    job->flexible = spec->spares.count > 0 || spec->shrink_by > 0;
    if (job->flexible && spec->kind == HS_INFERENCE) {
        return HS_REFUSE_AT(
            compiler->error, job->group, key,
            "this is for training; inference never stops, and goes on with the GPUs that it has");
    }
    if (job->flexible && found.fewest_per_node != found.most_per_node) {
        return HS_REFUSE_AT(
            compiler->error, job->group, key,
            "one node must be able to stand in for another, but some have %zu GPUs and some %zu",
            found.fewest_per_node, found.most_per_node);
    }
    if (spec->log == NULL && spec->shrink_by > 0 &&
        spec->shrink_by + spec->min_nodes > hs_nodes_count(job->on)) {
        hs_notes_add(&compiler->model->warnings,
                     "%s: a job of %zu nodes cannot lose %zu and keep %zu, so it never shrinks",
                     hs_group_where(job->group, "shrink_by").text, hs_nodes_count(job->on), spec->shrink_by,
                     spec->min_nodes);
    }
    return HS_OK;
}

static hs_status compile_job(const hs_compiler *compiler, hs_job_design *job) {
    const hs_model *model = compiler->model;
    const hs_job_spec *spec = job->group->values;
    HS_TRY(read_nodes(compiler, job));
    HS_TRY(count_gpus(compiler, job));
    if (spec->restart_ramp_s > spec->restart_s) {
        return HS_REFUSE_AT(compiler->error, job->group, "restart_ramp",
                            "this is the last part of `restart`, so it cannot be longer");
    }
    if (spec->trace != NULL && !isnan(spec->evaluation.every_s)) {
        hs_notes_add(&compiler->model->warnings, "%s: a trace holds its own pauses, so this has no effect",
                     hs_group_where(job->group, "evaluation_every").text);
    }
    job->firmware = &hs_place_kind(model, HS_OF_NODE, job->on.spans[0].first)->firmware;
    job->plan = (hs_job_plan){
        .spec = spec,
        .start_s = spec->start_s,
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
    HS_TRY(spec->trace != NULL ? read_trace(compiler, job) : HS_OK);
    return spec->log != NULL
               ? hs_compile_job_log(compiler, job)
               : hs_compile_add_row(
                     compiler, job,
                     &(hs_job_row){.design = job, .plan = job->plan, .nodes = job->on, .gpus = job->gpus});
}

hs_status hs_compile_jobs(hs_compiler *compiler) {
    for (size_t i = 0; i < compiler->model->job_count; i++) {
        HS_TRY(compile_job(compiler, &compiler->model->jobs[i]));
    }
    compiler->model->physical[HS_OF_JOB] = compiler->model->job_count;
    return HS_OK;
}
