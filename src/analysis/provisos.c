#include "analysis/provisos.h"

#include "analysis/exposure.h"
#include "analysis/outage.h"
#include "analysis/regulation.h"
#include "analysis/requirements.h"
#include "base/calendar.h"
#include "base/numeric.h"
#include "engine/gpu/demand.h"
#include "engine/plant/tank.h"

/* Air this much warmer would be another test. */
static const double WARMER_K = 2;

/* So would a load this much higher. */
static const double IDLE_SHARE = 0.1;
enum { MOST_FAULTS_LOOKED_AT = 100 };

/* Less heat helps every limit, so a pass that was earned by shedding load says little about the plant. */
static void note_shed_load(const hs_site_monitor *seen, const hs_site_monitor *ahead, hs_notes *reasons) {
    const char *how = seen->first_throttle != HS_NEVER ? "GPUs throttled" : NULL;
    how = seen->load_was_capped ? "a policy cut the load" : how;
    how = seen->first_shutdown != HS_NEVER ? "GPUs shut down" : how;
    if (how != NULL) {
        hs_notes_add(reasons, "The limits held only with less heat to carry, because %s.", how);
    } else if (ahead->load_was_capped ||
               hs_earlier(ahead->first_throttle, ahead->first_shutdown) != HS_NEVER) {
        how = ahead->load_was_capped ? "a policy would cut the load" : "GPUs would throttle";
        hs_notes_add(reasons, "After the end the limits would hold only with less heat to carry, because %s.",
                     ahead->first_shutdown != HS_NEVER ? "GPUs would shut down" : how);
    }
}

static void note_unplayed_traces(const hs_engine *engine, hs_notes *reasons) {
    for (size_t j = 0; j < engine->model->job_count; j++) {
        const hs_job_design *job = &engine->model->jobs[j];
        const hs_job *state = &engine->state.jobs[job->rows.first];
        const double played_s = state->replay_until_s > 0
                                    ? state->replay_until_s - job->plan.spec->trace_shift_s
                                    : state->running_s;
        if (job->trace == NULL || job->log != NULL || played_s >= hs_trace_length_s(job->trace)) {
            continue;
        }
        const double from_s = fmod(job->plan.spec->trace_shift_s, hs_trace_length_s(job->trace));
        const double repeated_s =
            hs_min(played_s, hs_job_replayed_s(job->plan.spec, job->plan.spec->trace_shift_s + played_s));
        const double met_W = hs_trace_peak_W(job->trace, from_s + played_s - repeated_s, from_s + played_s);
        const double later_W = hs_trace_peak_W(job->trace, from_s + played_s, INFINITY);
        if (later_W > 1.02 * met_W) {
            hs_notes_add(reasons,
                         "The trace of jobs.%s goes on to %s, and was taken to go on at no more than %s.",
                         job->group->name, hs_show(HS_POWER, later_W, HS_UNITS_SI).text,
                         hs_show(HS_POWER, met_W, HS_UNITS_SI).text);
        }
    }
}

static void note_unplayed_logs(const hs_model *model, hs_notes *reasons) {
    for (const hs_job_design *job = model->jobs; job < model->jobs + model->job_count; job++) {
        if (job->log != NULL && job->replayed < job->log->count) {
            hs_notes_add(reasons, "Only %zu of the %zu jobs in the log of jobs.%s were replayed.",
                         job->replayed, job->log->count, job->group->name);
        }
        if (job->busiest_gpus > 1.02 * job->busiest_in_run) {
            hs_notes_add(reasons,
                         "That log has %.0f GPUs at work at its busiest, and the run met no more than %.0f; "
                         "try log_start = \"busiest\".",
                         job->busiest_gpus, job->busiest_in_run);
        }
    }
}

/* A fault that meets idle GPUs has not been put to the test. */
static void note_idle_gpus(const hs_engine *engine, hs_notes *reasons) {
    const hs_model *model = engine->model;
    const hs_event *idlest = NULL;
    hs_exposure most = {.gpus = 1, .idle = IDLE_SHARE};
    for (size_t i = 0; model->job_count > 0 && i < hs_min_size(model->event_count, MOST_FAULTS_LOOKED_AT);
         i++) {
        const hs_event *event = &model->events[i];
        const bool happened =
            (hs_event_is_fault(event) || (event->spec->verb == HS_DO_SET && isnan(event->spec->every_s))) &&
            event->spec->at_s < model->scenario->duration_s;
        const hs_exposure found = happened ? hs_exposure_to(engine, event) : (hs_exposure){0};
        if (found.idle * most.gpus > most.idle * found.gpus) {
            idlest = event;
            most = found;
        }
    }
    if (idlest != NULL) {
        hs_notes_add(reasons,
                     "When the event at %s came, %.0f of the %.0f GPUs that it could reach had no work, or "
                     "were about to finish.",
                     hs_show_moment(model, hs_time_from(idlest->spec->at_s)).text, most.idle, most.gpus);
    }
}

static void note_unstarted_jobs(const hs_engine *engine, hs_notes *reasons) {
    size_t jobs = 0;
    double gpus = 0;
    for (size_t i = 0; i < engine->model->row_count; i++) {
        if (engine->state.jobs[i].phase == HS_JOB_QUEUED && engine->state.jobs[i].until < hs_now(engine)) {
            jobs++;
            gpus += engine->model->rows[i].gpus;
        }
    }
    if (jobs > 0) {
        hs_notes_add(reasons, "%zu %s due, for %.0f GPUs, had yet to start at the end.", jobs,
                     jobs == 1 ? "job that was" : "jobs that were", gpus);
    }
}

static void note_tanks(const hs_monitor *monitor, const hs_monitor *ahead, hs_notes *reasons) {
    const hs_model *model = monitor->engine->model;
    for (size_t i = 0; i < model->loop_count; i++) {
        const hs_path path = hs_group_path(model->loops[i].group);
        if (monitor->loops[i].charge_is_out_of_reach) {
            hs_notes_add(reasons, "The tank of %s starts with a charge that its plant cannot give it.",
                         path.text);
        }
        if (model->loops[i].cold_volume_m3 == 0 || monitor->loops[i].outage.unready_since == HS_NEVER ||
            hs_outage_is_recharged(monitor, i)) {
            continue;
        }
        const double charge = 100 * hs_max(hs_tanks_charge(monitor->engine, i, 1), 0);
        const hs_time ready_at = ahead->loops[i].outage.ready_at;
        if (ready_at != HS_NEVER) {
            hs_notes_add(reasons,
                         "The tank of %s had not recharged by the end: it held %.0f %%, and would be ready "
                         "at about %s.",
                         path.text, charge, hs_show_moment(model, ready_at).text);
        } else {
            hs_notes_add(reasons,
                         "The tank of %s had not recharged by the end: it held %.0f %%, and would never be "
                         "ready for another loss of cooling.",
                         path.text, charge);
        }
    }
}

static void note_unmet_weather(const hs_model *model, hs_notes *reasons) {
    const hs_weather *weather = model->site.weather;
    if (weather == NULL || model->loop_count == 0 ||
        hs_group_has(hs_group_child(model->spec->root, "site"), "start")) {
        return;
    }
    double met_C = -INFINITY;
    double hottest_C = -INFINITY;
    for (size_t i = 0; i < weather->count; i++) {
        const double time_s = (double)i * weather->interval_s;
        hottest_C = hs_max(hottest_C, hs_weather_at(weather, time_s).dry_bulb_C);
        met_C = time_s <= hs_seconds(model->duration) ? hottest_C : met_C;
    }
    if (hottest_C > met_C + WARMER_K) {
        hs_notes_add(reasons,
                     "The weather goes on to %.1f C, and the run met no more than %.1f C; try `site.start = "
                     "\"hottest\"`.",
                     hottest_C, met_C);
    }
}

static bool loses_utility(const hs_model *model) {
    bool found = false;
    for (size_t i = 0; i < model->event_count; i++) {
        found = found || model->events[i].target.kind == HS_AT_UTILITY;
    }
    for (size_t i = 0; i < model->drive_count; i++) {
        found = found || model->drives[i].target.kind == HS_AT_UTILITY;
    }
    return found;
}

/* What is not simulated cannot fail. */
static void note_fixed_sinks(const hs_model *model, hs_notes *reasons) {
    for (const hs_pod_kind *pod = model->pod_kinds; pod < model->pod_kinds + model->pod_kind_count; pod++) {
        if (pod->to_air && !model->room.simulated) {
            hs_notes_add(reasons,
                         "The CDUs of pods.%s reject to a room that is held at `room.temperature`; an "
                         "`air_handler` would let it warm.",
                         pod->group->name);
        } else if (!pod->to_air && pod->loop == HS_NONE && loses_utility(model)) {
            hs_notes_add(reasons,
                         "The `facility` water of pods.%s is fixed, and did not notice the loss of the "
                         "utility; a `loop` would.",
                         pod->group->name);
        }
    }
}

static void note_inputs(const hs_engine *engine, hs_notes *reasons) {
    for (const hs_drive *drive = engine->model->drives;
         drive < engine->model->drives + engine->model->drive_count; drive++) {
        const double command = engine->state.inputs[drive->slot].to;
        if (isnan(command)) {
            hs_notes_add(reasons, "The input %s could be set from outside, and at the end was not.",
                         drive->name);
        } else {
            hs_notes_add(reasons, "The input %s was set from outside, last to %s.", drive->name,
                         hs_show(drive->quantity, command, HS_UNITS_SI).text);
        }
    }
}

/* `year` makes a check of its own. */
static void note_averaging(const hs_model *model, hs_notes *reasons) {
    if (model->solver->average_swings && model->job_count > 0 && !model->scenario->may_end_unsettled) {
        hs_notes_add(reasons,
                     "The jobs' swings and pauses were averaged, so the coolant's real peaks may be higher.");
    }
}

void hs_qualify_pass(const hs_monitor *monitor, const hs_monitor *ahead, hs_notes *reasons) {
    const hs_model *model = monitor->engine->model;
    note_shed_load(monitor->site, ahead->site, reasons);
    hs_regulation_note(monitor, ahead, reasons);
    note_tanks(monitor, ahead, reasons);
    /* The short run with which a year checks its swings says nothing of what the year met. */
    if (!model->scenario->may_end_unsettled || model->solver->average_swings) {
        note_unplayed_traces(monitor->engine, reasons);
        note_unplayed_logs(model, reasons);
        note_idle_gpus(monitor->engine, reasons);
        note_unstarted_jobs(monitor->engine, reasons);
    }
    note_unmet_weather(model, reasons);
    note_fixed_sinks(model, reasons);
    note_averaging(model, reasons);
    note_inputs(monitor->engine, reasons);
}
