#include "api/simulation.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "analysis/design_faults.h"
#include "analysis/requirements.h"
#include "analysis/run.h"
#include "analysis/summarise.h"
#include "analysis/timeline.h"
#include "api/margins.h"
#include "api/snapshot.h"
#include "base/c_locale.h"
#include "engine/drives.h"
#include "model/places.h"

/* What a simulation and its forks share. */
typedef struct {
    atomic_size_t users;
    hs_scenario *scenario;
    hs_model *model;
    hs_notes design_faults;
    _Atomic uint64_t fingerprint; /* of the model, or 0 until a snapshot has needed it */
} blueprint;

struct hs_simulation {
    blueprint *plan;
    hs_run *run;
    hs_log log;
    hs_recorder *recorder;
    hs_run_control control;
};

static void release(blueprint *plan) {
    if (plan != NULL && atomic_fetch_sub(&plan->users, 1) == 1) {
        hs_model_free(plan->model);
        hs_scenario_free(plan->scenario);
        hs_notes_free(&plan->design_faults);
        free(plan);
    }
}

static void free_run(hs_run *run) {
    if (run != NULL) {
        hs_run_free(run);
        free(run);
    }
}

static hs_status add_run(hs_simulation *simulation, size_t threads, hs_error *error) {
    simulation->run = malloc(sizeof *simulation->run);
    if (simulation->run == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    HS_TRY(hs_run_create(simulation->plan->model, simulation->run, error));
    hs_simulation_use_threads(simulation, threads);
    return HS_OK;
}

void hs_simulation_free(hs_simulation *simulation) {
    if (simulation != NULL) {
        hs_recorder_free(simulation->recorder);
        free_run(simulation->run);
        release(simulation->plan);
        hs_log_free(&simulation->log);
        free(simulation);
    }
}

static hs_status add_event(hs_spec *spec, const char *event, hs_time now, hs_error *error) {
    HS_TRY(hs_scenario_read_into(spec->root, "events", event, "injected event", error));
    hs_group *group = spec->root->last_child;
    if (!hs_group_has(group, "at")) {
        const hs_setting at = {group, hs_section_parameter(group->section, "at")};
        return hs_setting_set_number(at, hs_seconds(now), group->origin, error);
    }
    if (hs_time_from(((const hs_event_spec *)group->values)->at_s) < now) {
        return HS_REFUSE_AT(error, group, "at", "this is in the past; the time is %g s", hs_seconds(now));
    }
    return HS_OK;
}

/* A simulation whose engine is still blank, of the scenario with `event` added if that is not NULL. */
static hs_status build(const hs_scenario *scenario, const hs_drive_requests *drives, const char *event,
                       hs_time now, hs_simulation *simulation, hs_error *error) {
    blueprint *plan = calloc(1, sizeof *plan);
    if (plan == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    atomic_init(&plan->users, 1);
    simulation->plan = plan;
    HS_TRY(hs_scenario_copy(scenario, &plan->scenario, error));
    HS_TRY(event != NULL ? add_event(plan->scenario->spec, event, now, error) : HS_OK);
    HS_TRY(hs_scenario_compile_driven(plan->scenario, drives, &plan->model, error));
    return add_run(simulation, 1, error);
}

static hs_status hand_over(hs_status status, hs_simulation *made, hs_simulation **simulation) {
    *simulation = status == HS_OK ? made : NULL;
    if (status != HS_OK) {
        hs_simulation_free(made);
    }
    return status;
}

hs_status hs_simulation_create_driven(const hs_scenario *scenario, const hs_drive_requests *drives,
                                      hs_simulation **simulation, hs_error *error) {
    HS_USE_C_LOCALE();
    hs_simulation *made = calloc(1, sizeof *made);
    const hs_status status =
        made != NULL ? build(scenario, drives, NULL, 0, made, error) : HS_OUT_OF_MEMORY(error);
    if (status == HS_OK) {
        hs_run_start(made->run, &made->plan->design_faults);
        hs_design_doubts_find(&made->run->monitor, &made->plan->model->warnings);
    }
    return hand_over(status, made, simulation);
}

hs_status hs_simulation_create(const hs_scenario *scenario, hs_simulation **simulation, hs_error *error) {
    return hs_simulation_create_driven(scenario, &(hs_drive_requests){0}, simulation, error);
}

hs_status hs_simulation_create_with_inputs(const hs_scenario *scenario, const char *const *inputs,
                                           size_t count, hs_simulation **simulation, hs_error *error) {
    *simulation = NULL;
    HS_SCOPED(hs_arena_free) hs_arena scratch = {0};
    hs_drive_request *requests = HS_NEW(&scratch, hs_drive_request, count);
    if (requests == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        requests[i] = (hs_drive_request){inputs[i], NAN};
    }
    return hs_simulation_create_driven(scenario, &(hs_drive_requests){count, requests}, simulation, error);
}

static hs_status command(hs_simulation *simulation, size_t input, double value, hs_error *error) {
    const hs_model *model = simulation->plan->model;
    if (input >= model->drive_count) {
        return HS_REFUSE(error, "there is no input %zu; the simulation was made with %zu", input,
                         model->drive_count);
    }
    HS_TRY(hs_drive_check(&model->drives[input], value, error));
    hs_drive_command(&simulation->run->engine, &model->drives[input], value);
    return HS_OK;
}

hs_status hs_simulation_set(hs_simulation *simulation, size_t input, double value, hs_error *error) {
    return isnan(value) ? HS_REFUSE(error, "the value for input %zu is not a number", input)
                        : command(simulation, input, value, error);
}

hs_status hs_simulation_release(hs_simulation *simulation, size_t input, hs_error *error) {
    return command(simulation, input, NAN, error);
}

static hs_status copy_into(hs_simulation *fork, const hs_simulation *original, hs_error *error) {
    atomic_fetch_add(&original->plan->users, 1);
    fork->plan = original->plan;
    HS_TRY(add_run(fork, original->run->engine.threads, error));
    hs_run_copy(fork->run, &original->run->monitor);
    return hs_log_copy(&fork->log, &original->log, error);
}

hs_status hs_simulation_fork(const hs_simulation *simulation, hs_simulation **copy, hs_error *error) {
    hs_simulation *made = calloc(1, sizeof *made);
    return hand_over(made != NULL ? copy_into(made, simulation, error) : HS_OUT_OF_MEMORY(error), made, copy);
}

hs_status hs_simulation_inject(hs_simulation *simulation, const char *event, hs_error *error) {
    HS_USE_C_LOCALE();
    if (simulation->recorder != NULL) {
        return HS_REFUSE(error, "a simulation that is being recorded takes no injected events");
    }
    const hs_model *model = simulation->plan->model;
    HS_SCOPED(hs_arena_free) hs_arena scratch = {0};
    hs_drive_request *requests = HS_NEW(&scratch, hs_drive_request, model->drive_count);
    if (requests == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < model->drive_count; i++) {
        requests[i] = (hs_drive_request){model->drives[i].name, model->drives[i].start};
    }
    hs_simulation other = {0};
    hs_status status = build(simulation->plan->scenario, &(hs_drive_requests){model->drive_count, requests},
                             event, hs_now(&simulation->run->engine), &other, error);
    status = status == HS_OK ? hs_run_carry(other.run, simulation->run, error) : status;
    status = status == HS_OK ? hs_log_close(&simulation->log, simulation->plan->model, error) : status;
    if (status == HS_OK) {
        hs_notes_add_all(&other.plan->design_faults, &simulation->plan->design_faults);
        hs_simulation_use_threads(&other, simulation->run->engine.threads);
        const hs_simulation before = *simulation;
        simulation->plan = other.plan;
        simulation->run = other.run;
        other = before;
    }
    free_run(other.run);
    release(other.plan);
    return status;
}

static hs_status step_until(hs_simulation *simulation, hs_time until, hs_error *error) {
    hs_run *run = simulation->run;
    HS_TRY(hs_run_step(run, until, error));
    HS_TRY(hs_log_append(&simulation->log, run->monitor.log.entries, run->monitor.log.count, error));
    return simulation->recorder != NULL ? hs_recorder_step(simulation->recorder, &run->monitor, error)
                                        : HS_OK;
}

hs_status hs_simulation_step(hs_simulation *simulation, hs_error *error) {
    return hs_simulation_is_done(simulation)
               ? HS_OK
               : step_until(simulation, simulation->plan->model->duration, error);
}

hs_status hs_simulation_step_towards(hs_simulation *simulation, double time_s, size_t most_steps,
                                     bool *arrived, hs_error *error) {
    *arrived = false;
    if (!(time_s >= 0)) {
        return HS_REFUSE(error, "cannot advance to %g s", time_s);
    }
    const hs_time until = hs_earlier(hs_time_from(time_s), simulation->plan->model->duration);
    for (size_t i = 0; i < most_steps && hs_now(&simulation->run->engine) < until; i++) {
        HS_TRY(step_until(simulation, until, error));
    }
    *arrived = hs_now(&simulation->run->engine) >= until;
    return HS_OK;
}

hs_status hs_simulation_advance_to(hs_simulation *simulation, double time_s, hs_error *error) {
    return hs_simulation_step_towards(simulation, time_s, SIZE_MAX, &(bool){false}, error);
}

static uint64_t fingerprint(blueprint *plan) {
    if (atomic_load(&plan->fingerprint) == 0) {
        HS_USE_C_LOCALE();
        atomic_store(&plan->fingerprint, hs_model_fingerprint(plan->model));
    }
    return atomic_load(&plan->fingerprint);
}

hs_status hs_simulation_save(const hs_simulation *simulation, void **snapshot, size_t *size,
                             hs_error *error) {
    return hs_snapshot_write(fingerprint(simulation->plan), simulation->run, &simulation->log, snapshot, size,
                             error);
}

hs_status hs_simulation_restore(hs_simulation *simulation, const void *snapshot, size_t size,
                                hs_error *error) {
    if (simulation->recorder != NULL) {
        return HS_REFUSE(error, "a simulation that is being recorded cannot go back");
    }
    return hs_snapshot_read(fingerprint(simulation->plan), snapshot, size, simulation->run, &simulation->log,
                            error);
}

void hs_simulation_use_threads(hs_simulation *simulation, size_t threads) {
    hs_engine_use_threads(&simulation->run->engine, threads);
}

void hs_simulation_heed(hs_simulation *simulation, const hs_run_control *control) {
    simulation->control = *control;
    simulation->run->engine.interrupted = control->interrupted;
}

size_t hs_simulation_threads(const hs_simulation *simulation) {
    return simulation->run->engine.threads;
}

double hs_simulation_time_s(const hs_simulation *simulation) {
    return hs_seconds(hs_now(&simulation->run->engine));
}

bool hs_simulation_is_done(const hs_simulation *simulation) {
    return hs_now(&simulation->run->engine) >= simulation->plan->model->duration;
}

const hs_engine *hs_simulation_engine(const hs_simulation *simulation) {
    return &simulation->run->engine;
}

const hs_monitor *hs_simulation_monitor(const hs_simulation *simulation) {
    return &simulation->run->monitor;
}

const hs_model *hs_simulation_model(const hs_simulation *simulation) {
    return simulation->plan->model;
}

const hs_scenario *hs_simulation_scenario(const hs_simulation *simulation) {
    return simulation->plan->scenario;
}

hs_status hs_simulation_record(hs_simulation *simulation, const hs_recording *recording, hs_error *error) {
    if (simulation->recorder != NULL || hs_now(&simulation->run->engine) > 0) {
        return HS_REFUSE(error, "recording starts once, before the first step");
    }
    return hs_recorder_create(&simulation->run->monitor, recording, &simulation->recorder, error);
}

void hs_simulation_stop_recording(hs_simulation *simulation) {
    hs_recorder_free(simulation->recorder);
    simulation->recorder = NULL;
}

static double read_now(const void *monitor, hs_signal_id signal, size_t class_index) {
    return hs_monitor_read(monitor, signal, class_index, 1);
}

double hs_simulation_value(const hs_simulation *simulation, hs_signal_id signal, size_t index) {
    const hs_model *model = simulation->plan->model;
    const hs_owner owner = hs_signals[signal].owner;
    return owner == HS_OF_POD
               ? hs_pod_combine(model, signal, index, read_now, &simulation->run->monitor)
               : read_now(&simulation->run->monitor, signal, hs_place_class(model, owner, index));
}

hs_status hs_simulation_signal_count(const hs_simulation *simulation, const char *signal, size_t *count,
                                     hs_error *error) {
    return hs_simulation_find_signal(simulation, signal, &(size_t){0}, count, error);
}

hs_status hs_simulation_read(const hs_simulation *simulation, const char *signal, size_t index, double *value,
                             hs_error *error) {
    hs_signal_id id = 0;
    HS_TRY(hs_signal_find(signal, &id, error));
    const size_t count = simulation->plan->model->physical[hs_signals[id].owner];
    if (index >= count) {
        return HS_REFUSE(error, "%s has no index %zu; the scenario has %zu of them", signal, index, count);
    }
    *value = hs_simulation_value(simulation, id, index);
    return HS_OK;
}

hs_status hs_simulation_find_signal(const hs_simulation *simulation, const char *signal, size_t *handle,
                                    size_t *count, hs_error *error) {
    hs_signal_id id = 0;
    HS_TRY(hs_signal_find(signal, &id, error));
    *handle = id;
    *count = simulation->plan->model->physical[hs_signals[id].owner];
    return HS_OK;
}

hs_status hs_simulation_read_all(const hs_simulation *simulation, size_t handle, double *values, size_t count,
                                 hs_error *error) {
    if (handle >= HS_SIGNAL_COUNT) {
        return HS_REFUSE(error, "%zu is not the handle of a signal", handle);
    }
    const size_t wanted = simulation->plan->model->physical[hs_signals[handle].owner];
    if (count != wanted) {
        return HS_REFUSE(error, "%s has %zu values, not %zu", hs_signals[handle].name, wanted, count);
    }
    for (size_t i = 0; i < count; i++) {
        values[i] = hs_simulation_value(simulation, (hs_signal_id)handle, i);
    }
    return HS_OK;
}

void hs_simulation_design_faults(const hs_simulation *simulation, hs_notes *faults) {
    hs_notes_add_all(faults, &simulation->plan->design_faults);
}

bool hs_simulation_has_failed(const hs_simulation *simulation) {
    return hs_requirements_breach(&simulation->run->monitor, NULL) != HS_NEVER;
}

bool hs_simulation_can_spare_scatter(const hs_simulation *simulation) {
    return hs_can_spare_scatter(simulation->plan->model, &simulation->run->monitor);
}

static hs_status fill_summary(const hs_simulation *simulation, hs_summary_depth depth, hs_summary *summary,
                              hs_error *error) {
    const hs_engine *engine = &simulation->run->engine;
    const hs_monitor *monitor = &simulation->run->monitor;
    hs_notes_add_all(&summary->warnings, &engine->model->warnings);
    hs_simulation_design_faults(simulation, &summary->warnings);
    HS_TRY(hs_summarise_figures(monitor, summary, error));
    if (depth >= HS_SUMMARY_PLAIN) {
        HS_TRY(hs_summarise_timeline(engine->model, &simulation->log, summary, error));
        HS_TRY(hs_summarise_gpus(monitor, summary, error));
        HS_TRY(hs_summarise_logged_jobs(engine, depth == HS_SUMMARY_FULL, summary, error));
    }
    HS_TRY(depth == HS_SUMMARY_FULL && summary->complete
               ? hs_margins_find(simulation->plan->scenario, monitor, &simulation->control, summary, error)
               : HS_OK);
    return hs_summarise_verdict(monitor, summary, error);
}

hs_status hs_simulation_summarise(const hs_simulation *simulation, hs_summary_depth depth,
                                  hs_summary *summary, hs_error *error) {
    *summary = (hs_summary){0};
    const hs_status status = fill_summary(simulation, depth, summary, error);
    if (status != HS_OK) {
        hs_summary_free(summary);
    }
    return status;
}
