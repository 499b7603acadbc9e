/* The summary's accounts of jobs: each member of `jobs`, and each job of a log. */
#include <stdlib.h>

#include "analysis/summarise.h"
#include "base/calendar.h"
#include "base/numeric.h"
#include "engine/gpu/queue.h"
#include "model/cluster/labels.h"

enum { MOST_COSTLIEST = 10 };

/* Sums of steps that should cancel leave a few ulps, which are not time lost. */
static double gpu_hours(double gpus, double seconds) {
    return fabs(seconds) > 1e-6 ? gpus * seconds / HS_HOUR_S : 0;
}

static void work_out_ratios(const hs_job_spec *spec, hs_job_summary *sums) {
    sums->energy_per_step_J = hs_ratio(sums->energy_J, sums->steps, NAN);
    sums->money_lost = sums->gpu_hours_lost * spec->price;
    sums->goodput = hs_ratio(sums->gpu_hours_kept, sums->gpu_hours, NAN);
}

static hs_job_summary sum_up_row(const hs_engine *engine, size_t index) {
    const hs_job_row *row = &engine->model->rows[index];
    const hs_job *job = &engine->state.jobs[index];
    const hs_job_spec *spec = row->plan.spec;
    const double lost_s = hs_job_lost_s(job);
    const double stranded = gpu_hours(1, hs_queue_stranded_gpu_s(engine, index));
    hs_job_summary sums = {
        .jobs = 1,
        .jobs_finished = job->phase == HS_JOB_DONE,
        .jobs_harmed = lost_s > 1e-3,
        .gpus = row->gpus,
        .final_gpus = row->gpus * job->strength,
        .steps =
            spec->kind == HS_TRAINING && spec->trace == NULL ? hs_max(floor(job->done.steps + 1e-6), 0) : NAN,
        .started_s = hs_seconds_or_nan(job->started_at),
        .finished_s = hs_seconds_or_nan(job->finished_at),
        .queued_s = hs_seconds(
            hs_later(hs_earlier(job->started_at, hs_now(engine)) - hs_time_from(row->plan.start_s), 0)),
        .energy_J = job->energy_J,
        .rollbacks = job->rollbacks,
        .spares_taken = job->spares_taken,
        .gpu_hours = gpu_hours(row->gpus, job->done.useful_s + lost_s) + stranded,
        .gpu_hours_stranded = stranded,
        .gpu_hours_kept = gpu_hours(row->gpus, hs_job_kept_s(job, &row->plan)),
        .gpu_hours_lost = gpu_hours(row->gpus, lost_s)};
    for (int account = HS_LOST_SLOWDOWN; account < HS_JOB_ACCOUNTS; account++) {
        sums.gpu_hours_lost_to[account] = gpu_hours(row->gpus, job->lost_s[account]);
    }
    work_out_ratios(spec, &sums);
    return sums;
}

static void add_row(hs_job_summary *sums, const hs_job_summary *row) {
    sums->jobs++;
    sums->jobs_finished += row->jobs_finished;
    sums->jobs_harmed += row->jobs_harmed;
    sums->steps += row->steps;
    sums->started_s = fmin(sums->started_s, row->started_s);
    sums->finished_s = sums->jobs_finished == sums->jobs ? fmax(sums->finished_s, row->finished_s) : NAN;
    sums->queued_s = hs_max(sums->queued_s, row->queued_s);
    sums->energy_J += row->energy_J;
    sums->rollbacks += row->rollbacks;
    sums->spares_taken += row->spares_taken;
    sums->gpu_hours += row->gpu_hours;
    sums->gpu_hours_kept += row->gpu_hours_kept;
    sums->gpu_hours_stranded += row->gpu_hours_stranded;
    sums->gpu_hours_lost += row->gpu_hours_lost;
    for (int account = HS_LOST_SLOWDOWN; account < HS_JOB_ACCOUNTS; account++) {
        sums->gpu_hours_lost_to[account] += row->gpu_hours_lost_to[account];
    }
}

static void warn_of_open_losses(const hs_engine *engine, const hs_job_design *design, hs_notes *warnings) {
    size_t down = 0;
    size_t shrunk = 0;
    for (const hs_job *job = engine->state.jobs + design->rows.first;
         job < engine->state.jobs + design->rows.first + design->rows.count; job++) {
        down += job->phase == HS_JOB_DOWN || job->phase == HS_JOB_RESTARTING ||
                (job->phase == HS_JOB_QUEUED && job->overdue);
        shrunk += hs_job_is_running(job) && job->strength < 1;
    }
    const char *state = down > 0 ? "down" : "short of nodes";
    if (down + shrunk > 0 && design->log == NULL) {
        hs_notes_add(warnings, "jobs.%s was still %s at the end, so its loss is counted only up to then",
                     design->group->name, state);
    } else if (down + shrunk > 0) {
        hs_notes_add(warnings, "jobs.%s: %zu still %s at the end, so the loss is counted only up to then",
                     design->group->name, down > 0 ? down : shrunk, state);
    }
}

hs_status hs_summarise_jobs(const hs_engine *engine, hs_summary *summary, hs_error *error) {
    const hs_model *model = engine->model;
    double kept = 0;
    double possible = 0;
    summary->jobs = HS_NEW(&summary->arena, hs_job_summary, model->job_count);
    bool whole = summary->jobs != NULL;
    for (const hs_job_design *design = model->jobs; whole && design < model->jobs + model->job_count;
         design++) {
        hs_job_summary *sums = &summary->jobs[summary->job_count++];
        *sums = sum_up_row(engine, design->rows.first);
        for (size_t i = 1; i < design->rows.count; i++) {
            const hs_job_summary row = sum_up_row(engine, design->rows.first + i);
            add_row(sums, &row);
        }
        work_out_ratios(design->plan.spec, sums);
        sums->gpus = design->gpus;
        sums->final_gpus = design->log == NULL ? sums->final_gpus : NAN;
        whole = (sums->name = hs_arena_text(&summary->arena, design->group->name)) != NULL;
        kept += sums->gpu_hours_kept;
        possible += sums->gpu_hours;
        if (summary->complete) {
            warn_of_open_losses(engine, design, &summary->warnings);
        }
    }
    summary->goodput = hs_ratio(kept, possible, NAN);
    return whole ? HS_OK : HS_OUT_OF_MEMORY(error);
}

static bool list_row(const hs_engine *engine, size_t index, hs_arena *arena, hs_job_summary *sums) {
    const hs_job_row *row = &engine->model->rows[index];
    hs_text hosts = {0};
    *sums = sum_up_row(engine, index);
    sums->name = hs_arena_text(arena, row->logged->id);
    sums->log = hs_arena_text(arena, row->design->group->name);
    sums->line = row->logged->line;
    bool whole = sums->name != NULL && sums->log != NULL;
    hs_label_nodes(engine->model, row->nodes, &hosts);
    sums->hosts = hs_label_keep(&hosts, arena, &whole);
    return whole;
}

hs_status hs_summarise_logged_jobs(const hs_engine *engine, bool all, hs_summary *summary, hs_error *error) {
    const hs_model *model = engine->model;
    size_t worst[MOST_COSTLIEST + 1];
    double losses[MOST_COSTLIEST + 1];
    size_t count = 0;
    summary->logged_jobs = HS_NEW(&summary->arena, hs_job_summary, all ? model->row_count : 0);
    bool whole = summary->logged_jobs != NULL;
    for (size_t i = 0; whole && i < model->row_count; i++) {
        if (model->rows[i].logged == NULL) {
            continue;
        }
        whole =
            !all || list_row(engine, i, &summary->arena, &summary->logged_jobs[summary->logged_job_count++]);
        const hs_job_summary sums = sum_up_row(engine, i);
        if (sums.jobs_harmed == 0) {
            continue;
        }
        size_t place = count;
        for (; place > 0 && losses[place - 1] < sums.gpu_hours_lost; place--) {
            worst[place] = worst[place - 1];
            losses[place] = losses[place - 1];
        }
        worst[place] = i;
        losses[place] = sums.gpu_hours_lost;
        if (count < MOST_COSTLIEST) {
            count++;
        }
    }
    summary->costliest_jobs = HS_NEW(&summary->arena, hs_job_summary, count);
    whole = whole && summary->costliest_jobs != NULL;
    for (size_t i = 0; whole && i < count; i++) {
        whole = list_row(engine, worst[i], &summary->arena,
                         &summary->costliest_jobs[summary->costliest_job_count++]);
    }
    return whole ? HS_OK : HS_OUT_OF_MEMORY(error);
}
