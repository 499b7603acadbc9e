#include "study/risk/incident.h"

#include "analysis/outage.h"
#include "analysis/run.h"
#include "analysis/summarise.h"
#include "base/calendar.h"
#include "base/numeric.h"
#include "study/failure_modes.h"
#include "study/scoped.h"

/* The jobs are in step again by the time that a mishap comes. */
static const hs_time RUN_UP = 10 * HS_SECOND;
static const hs_time LONGEST_STEP = 900 * HS_SECOND;

static const hs_event_kinds FAILED_STARTS = HS_EVENT_BIT(HS_PUMP_START_FAILED) |
                                            HS_EVENT_BIT(HS_CHILLER_START_FAILED) |
                                            HS_EVENT_BIT(HS_GENERATOR_START_FAILED);

/* Of a job: its steps and its pauses end on whole microseconds. */
static const double ROUNDING_S = 0.01;

static double last_change_s(const hs_incident *incident, bool of_demands) {
    double last_s = 0;
    for (const hs_mishap *each = incident->mishaps; each < incident->mishaps + incident->count; each++) {
        last_s = of_demands || each->hazard->kind != HS_ON_DEMAND
                     ? hs_max(last_s, each->at_s + each->length_s)
                     : last_s;
    }
    return last_s;
}

/* Maintenance is planned, so the plant is steady without the unit. */
static hs_status add_mishap(hs_scenario *scenario, const hs_mishap *mishap, hs_error *error) {
    const hs_hazard *hazard = mishap->hazard;
    hs_group *event = NULL;
    if (hazard->kind == HS_MAINTENANCE && hazard->verb == HS_DO_TRIP) {
        HS_TRY(hs_failure_mode_take_out(&(hs_failure_mode){.target = hazard->target}, scenario, error));
        HS_TRY(hs_edit_add_event(scenario, HS_DO_RESTORE, hazard->target, HS_RISK_ORIGIN, &event, error));
        return hs_edit_number(event, "at", mishap->at_s + mishap->length_s, HS_RISK_ORIGIN, error);
    }
    HS_TRY(hs_edit_add_event(scenario, hazard->verb, hazard->target, HS_RISK_ORIGIN, &event, error));
    HS_TRY(hs_edit_number(event, "at", mishap->at_s, HS_RISK_ORIGIN, error));
    return hs_edit_number(event, "for", mishap->length_s, HS_RISK_ORIGIN, error);
}

hs_status hs_incident_write(const hs_scenario *base, const hs_incident *incident, double end_s,
                            hs_scenario **scenario, hs_error *error) {
    HS_TRY(hs_scenario_copy(base, scenario, error));
    for (size_t i = 0; i < incident->count; i++) {
        HS_TRY(add_mishap(*scenario, &incident->mishaps[i], error));
    }
    if (!isnan(incident->start_s)) {
        HS_TRY(hs_scenario_override(*scenario, "site.start",
                                    hs_show_exactly(HS_DURATION, incident->start_s).text, HS_RISK_ORIGIN,
                                    error));
    }
    return hs_edit_path(*scenario, "duration",
                        isnan(end_s) ? last_change_s(incident, true) + HS_DAY_S : end_s, HS_RISK_ORIGIN,
                        error);
}

static bool stands_idle(const hs_engine *engine, const hs_target *target) {
    const hs_model *model = engine->model;
    const size_t at = target->kind == HS_AT_CDU_PUMP ? HS_PART_LEVEL : HS_UNIT_LEVEL;
    for (const hs_equipment *row = model->units; row < model->units + model->unit_count; row++) {
        if (row->kind != target->kind || !hs_target_is_of(target, row->owner) ||
            !hs_target_names(target, row->at)) {
            continue;
        }
        if (row->kind == HS_AT_CHILLER) {
            return !engine->state.chillers[row->index].running;
        }
        const hs_pump_set *pumps = row->kind == HS_AT_LOOP_PUMP
                                       ? &model->loops[row->owner].pumps
                                       : &model->cdus[model->units[row->parent].index].pumps;
        return !engine->state.pumps[pumps->first + row->at[at]].running;
    }
    return false;
}

/* Each mishap has one event, in order. */
static bool strikes_idle(const hs_engine *engine, const hs_incident *incident) {
    bool found = false;
    for (size_t i = 0; i < incident->count; i++) {
        found = found || (incident->mishaps[i].hazard->only_running &&
                          hs_time_from(incident->mishaps[i].at_s) == hs_now(engine) &&
                          stands_idle(engine, &engine->model->events[i].target));
    }
    return found;
}

static double gpus_off(const hs_engine *engine) {
    const hs_model *model = engine->model;
    double count = 0;
    for (size_t b = 0; b < model->batch_count; b++) {
        const hs_rack_class *rack = &model->racks[model->batches[b].rack];
        count += engine->state.batches[b].off_gpus * rack->count * model->circuits[rack->circuit].count;
    }
    return count;
}

static bool has_recovered(const hs_monitor *monitor) {
    const hs_engine *engine = monitor->engine;
    const hs_model *model = engine->model;
    bool well = gpus_off(engine) == 0;
    for (size_t i = 0; i < model->job_count; i++) {
        well = well && engine->state.jobs[i].phase != HS_JOB_DOWN &&
               engine->state.jobs[i].phase != HS_JOB_RESTARTING;
    }
    for (size_t i = 0; i < model->loop_count; i++) {
        well = well && monitor->loops[i].outage.unready_since == HS_NEVER && !hs_outage_goes_on(monitor, i);
    }
    for (size_t i = 0; i < model->source_count; i++) {
        well = well && hs_power_next_change(&engine->state.sources[i], model->sources[i].spec,
                                            hs_now(engine)) == HS_NEVER;
    }
    for (size_t i = 0; i < model->circuit_count; i++) {
        well = well && !monitor->circuits[i].held_back;
    }
    return well;
}

static hs_event_kinds news_of(const hs_monitor *monitor) {
    hs_event_kinds news = 0;
    for (size_t i = 0; i < monitor->log.count; i++) {
        news |= HS_EVENT_BIT(monitor->log.entries[i].event_kind);
    }
    return news & ~HS_EVENT_BIT(HS_JOB_CHECKPOINT);
}

static hs_status take_stock(const hs_monitor *monitor, double off_gpu_s, hs_harm *harm, hs_error *error) {
    HS_SCOPED(hs_summary_free) hs_summary summary = {0};
    HS_TRY(hs_summarise_figures(monitor, &summary, error));
    const unsigned broken = hs_requirements_broken(monitor);
    *harm = (hs_harm){{[HS_GPU_HOURS] = summary.job_count == 0 ? off_gpu_s / HS_HOUR_S : 0,
                       [HS_THROTTLINGS] = summary.gpus_throttled > 0,
                       [HS_SHUTDOWNS] = summary.gpus_shut_down > 0,
                       [HS_BREACHES] = broken != 0}};
    for (const hs_job_summary *job = summary.jobs; job < summary.jobs + summary.job_count; job++) {
        if (job->gpu_hours_lost > job->gpus * ROUNDING_S / HS_HOUR_S) {
            harm->of[HS_GPU_HOURS] += job->gpu_hours_lost;
            harm->of[HS_MONEY] += fmax(job->money_lost, 0);
        }
    }
    for (unsigned i = 0; i < HS_REQUIREMENT_COUNT; i++) {
        harm->of[HS_FIRST_REQUIREMENT + i] = broken >> i & 1U;
    }
    return HS_OK;
}

/* The scenario's own solver follows whatever happens for some minutes. In the hours between, the jobs' steps
 * are averaged. */
static hs_status follow(hs_run *run, const hs_incident *incident, bool to_the_end,
                        const hs_run_control *control, hs_aftermath *aftermath, hs_error *error) {
    hs_engine *engine = &run->engine;
    const hs_fidelity close = engine->fidelity;
    const hs_fidelity distant = {close.tolerance_K, LONGEST_STEP, true, true};
    const hs_time quiet = hs_time_from(HS_QUIET_S);
    const hs_time repaired = hs_time_from(last_change_s(incident, false));
    hs_time latest_news = -HS_NEVER / 2;
    double off_gpu_s = 0;
    bool over = false;
    while (!over && hs_now(engine) < engine->model->duration) {
        const hs_time now = hs_now(engine);
        HS_TRY(hs_check_interrupt(control, error));
        if ((aftermath->struck_idle = strikes_idle(engine, incident))) {
            return HS_OK;
        }
        const hs_time run_up = engine->state.site->next_event - RUN_UP;
        engine->fidelity = now >= run_up || now < latest_news + quiet ? close : distant;
        HS_TRY(hs_run_step(run,
                           hs_sooner_after(now, hs_sooner_after(now, engine->model->duration, run_up),
                                           hs_later(latest_news, repaired) + quiet),
                           error));
        off_gpu_s += gpus_off(engine) * hs_seconds(hs_now(engine) - now);
        const hs_event_kinds news = news_of(&run->monitor);
        aftermath->start_failed = aftermath->start_failed || (news & FAILED_STARTS) != 0;
        latest_news = news != 0 ? hs_now(engine) : latest_news;
        over = !to_the_end && hs_now(engine) >= repaired + quiet && has_recovered(&run->monitor);
    }
    aftermath->unrecovered = !to_the_end && !over;
    aftermath->end_s = hs_seconds(hs_now(engine));
    for (size_t i = 0; i < engine->model->loop_count; i++) {
        aftermath->cooling_back_s = fmax(aftermath->cooling_back_s,
                                         hs_seconds_or_nan(run->monitor.loops[i].outage.last_deficit_ended));
    }
    return take_stock(&run->monitor, off_gpu_s, &aftermath->harm, error);
}

hs_status hs_incident_run(const hs_scenario *base, const hs_incident *incident, double end_s,
                          const hs_run_control *control, hs_aftermath *aftermath, hs_error *error) {
    HS_SCOPED_SCENARIO *scenario = NULL;
    HS_SCOPED_MODEL *model = NULL;
    HS_SCOPED(hs_run_free) hs_run run = {0};
    HS_SCOPED(hs_notes_free) hs_notes faults = {0};
    *aftermath = (hs_aftermath){0};
    HS_TRY(hs_incident_write(base, incident, end_s, &scenario, error));
    HS_TRY(hs_scenario_compile(scenario, &model, error));
    HS_TRY(hs_run_create(model, &run, error));
    hs_run_start(&run, &faults);
    return follow(&run, incident, !isnan(end_s), control, aftermath, error);
}
