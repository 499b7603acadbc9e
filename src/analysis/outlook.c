#include "analysis/outlook.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/headroom.h"
#include "analysis/requirements.h"
#include "engine/controllers.h"
#include "engine/gpu/demand.h"
#include "engine/gpu/queue.h"
#include "engine/pipes.h"

/* The longest that a run can be. A plant at rest gets there in some twenty steps. */
static const hs_time HORIZON = HS_SECOND * 86400 * HS_MOST_DAYS;
static const double LOOSE_TOLERANCE_K = 0.5;

/* A limit is near within this, or within a job's swing and twice what a loose step may take from a peak. */
static const double NEAR_K = 4;
static const double SLIGHT_K = 0.01;
static const double SWINGS_SETTLE_S = 30;

/* A plant that goes round a cycle never comes to rest. It is done with once nothing has got worse for this
 * many steps and windows, and nothing has moved the same way through those. A window is this much
 * longer than the longest period. */
enum { QUIET_STEPS = 60, WINDOWS = 3 };
static const double WINDOW_S = 600;

/* A controller may lag, overshoot or hunt. It is taken to have settled only once all has
 * been quiet for this long. */
static const hs_time CONTROLS_QUIET = 300 * HS_SECOND;

/* A real controller takes a step for each scan, through every window. */
enum { MOST_STEPS = 200000, MOST_SCANS = 1000000 };

/* A trace that is averaged over a longer step would hide a stretch of high load. */
static const double STEPS_IN_A_TRACE = 100;
static const double SHORTEST_TRACE_STEP_S = 30;

/* Cycles that come back to within this share of a period have been in step. */
enum { PHASES = 64 };

/* The worst of one reading so far. Averaged values and those with swings cannot be compared. */
typedef struct {
    double headroom_K[2]; /* by whether they are followed closely */
    double value_K;
    double crests_K[WINDOWS]; /* the highest value in each window, the latest first */
} worst;

typedef struct {
    hs_run *run;
    hs_fidelity close;
    hs_fidelity averaged; /* until all is quiet */
    hs_fidelity loose;

    double near_K;
    bool over;
    hs_time quiet_since;

    hs_time close_for; /* long enough to see the swings at their height */
    hs_time close_until;
    hs_time trace_cycle; /* the longest; 0 without a trace that loops */

    hs_time window;
    hs_time window_ends;
    hs_time beat_ends;
    size_t still_windows;
    hs_time worsened_at;
    size_t worsened_step;
    size_t count;
    hs_reading *readings;
    worst *worsts;
} search;

static double longest_period_s(const hs_model *model) {
    double period_s = 0;
    for (const hs_job_design *job = model->jobs; job < model->jobs + model->job_count; job++) {
        const hs_job_spec *spec = job->plan.spec;
        period_s = fmax(period_s, fmax(spec->checkpoint.every_s + spec->checkpoint.time_s,
                                       spec->evaluation.every_s + spec->evaluation.time_s));
        period_s =
            fmax(period_s,
                 job->trace != NULL ? hs_min(hs_trace_length_s(job->trace), model->scenario->duration_s) : 0);
    }
    for (const hs_event *event = model->events; event < model->events + model->event_count; event++) {
        period_s = fmax(period_s, event->target.kind == HS_AT_SETTING ? event->spec->every_s : 0);
    }
    for (const hs_loop *loop = model->loops; loop < model->loops + model->loop_count; loop++) {
        period_s = fmax(
            period_s, loop->chiller_count > 0 ? loop->staging->up_delay_s + loop->staging->down_delay_s : 0);
    }
    /* No reading shows what is on its way along a branch, or through a tank in the return. */
    for (const hs_pod_kind *pod = model->pod_kinds; pod < model->pod_kinds + model->pod_kind_count; pod++) {
        period_s = fmax(period_s, pod->gpu->reboot_s);
        period_s = fmax(period_s, pod->loop != HS_NONE ? pod->spec->branch_volume_m3 / pod->branch_share /
                                                             model->loops[pod->loop].flow_m3_s
                                                       : 0);
    }
    for (const hs_loop *loop = model->loops; loop < model->loops + model->loop_count; loop++) {
        period_s = fmax(period_s, (loop->tank_volume_m3 - loop->cold_volume_m3) / loop->flow_m3_s);
    }
    for (size_t i = 0; i < model->chiller_count; i++) {
        period_s = fmax(period_s, model->chillers[i]->min_run_s + model->chillers[i]->min_off_s +
                                      model->chillers[i]->start_delay_s);
    }
    for (const hs_rule *rule = model->rules; rule < model->rules + model->rule_count; rule++) {
        period_s = fmax(period_s,
                        rule->spec->for_s + rule->spec->hold_s + rule->spec->latency_s + rule->spec->poll_s);
    }
    for (const hs_controller *each = model->controllers; each < model->controllers + model->controller_count;
         each++) {
        const double delay_s =
            each->spec->scan_s + each->sensor.lag_s + each->sensor.dead_time_s + each->stroke_s;
        period_s = fmax(period_s, fmax(4 * delay_s, 2 * each->spec->integral_s));
    }

    return period_s;
}

/* The time in which two cycles meet in every phase that they ever will. One of no length is none. */
static double common_period_s(double one_s, double other_s) {
    const double longer_s = fmax(one_s, other_s);
    if (!(one_s > 0 && other_s > 0)) {
        return longer_s;
    }
    const double shorter_s = hs_min(one_s, other_s);
    uint64_t phases_met = 0;
    for (size_t turns = 1;; turns++) {
        const double time_s = (double)turns * longer_s;
        const double phase = fmod(time_s / shorter_s + 1e-7, 1);
        phases_met |= UINT64_C(1) << (unsigned)(phase * PHASES);
        if (phase < 2e-7 || phases_met == UINT64_MAX || time_s > hs_seconds(HORIZON)) {
            return time_s;
        }
    }
}

/* Of all the cycles that add heat, whose peaks may fall together only after very many turns. */
static double beat_s(const hs_engine *engine) {
    const hs_model *model = engine->model;
    double period_s = 0;
    for (size_t j = 0; j < model->row_count; j++) {
        if (engine->state.jobs[j].phase == HS_JOB_DONE) {
            continue;
        }
        const hs_job_spec *spec = model->rows[j].plan.spec;
        const hs_job_levels *levels = &engine->step.jobs[j].levels;
        const bool peaks = hs_max(spec->evaluation.power, spec->checkpoint.power) >
                           hs_job_mean_power(spec, levels, 1, false);
        const double work_s = common_period_s(spec->checkpoint.every_s, spec->evaluation.every_s);
        const double paused_s = work_s * (fmax(spec->checkpoint.time_s / spec->checkpoint.every_s, 0) +
                                          fmax(spec->evaluation.time_s / spec->evaluation.every_s, 0));
        const bool pauses = peaks && !model->rows[j].plan.flows;
        period_s = common_period_s(period_s, pauses ? work_s + paused_s : hs_job_trace_cycle_s(engine, j));
    }
    for (const hs_event *event = model->events; event < model->events + model->event_count; event++) {
        period_s = common_period_s(period_s, event->target.kind == HS_AT_SETTING ? event->spec->every_s : 0);
    }
    return period_s;
}

static void take_readings(search *self) {
    hs_readings_take(&self->run->monitor, self->readings);
    self->near_K =
        hs_max(NEAR_K, self->close.averaged ? 0 : hs_swing_K(&self->run->monitor) + 2 * LOOSE_TOLERANCE_K);
}

static void plan(search *self) {
    hs_engine *engine = &self->run->engine;
    const hs_model *model = engine->model;
    self->close = hs_fidelity_of(model);
    /* A rate of rise is a small difference, and has no headroom in kelvin to go by. */
    self->loose = (hs_fidelity){isnan(model->require->rise_rate_K_s)
                                    ? hs_max(self->close.tolerance_K, LOOSE_TOLERANCE_K)
                                    : self->close.tolerance_K,
                                HORIZON, true, true};
    self->averaged = (hs_fidelity){self->close.tolerance_K, HORIZON, true, self->close.settled};
    self->window = hs_time_from(WINDOW_S + longest_period_s(model));
    self->window_ends = hs_now(engine) + self->window;
    self->beat_ends = hs_now(engine) + hs_time_from(beat_s(engine));
    double swing_s = 0;
    for (size_t j = 0; j < model->row_count; j++) {
        const hs_job_design *job = model->rows[j].design;
        swing_s = hs_max(swing_s, job->plan.flows ? 0 : job->plan.spec->step_s);
        if (job->trace == NULL) {
            continue;
        }
        const double cycle_s = engine->state.jobs[j].running_s > 0 ? hs_job_trace_cycle_s(engine, j)
                                                                   : hs_trace_length_s(job->trace);
        if (cycle_s > 0) {
            self->trace_cycle = hs_later(self->trace_cycle, hs_time_from(cycle_s));
            self->loose.max_step =
                hs_earlier(self->loose.max_step,
                           hs_time_from(hs_max(cycle_s / STEPS_IN_A_TRACE, SHORTEST_TRACE_STEP_S)));
        }
        swing_s = hs_max(swing_s, SHORTEST_TRACE_STEP_S);
    }
    self->close_for = hs_time_from(SWINGS_SETTLE_S + 2 * swing_s);
    self->worsened_at = hs_now(engine);
    self->worsened_step = engine->state.site->steps;
    take_readings(self);
    for (size_t i = 0; i < self->count; i++) {
        const hs_reading *reading = &self->readings[i];
        self->worsts[i] =
            (worst){{reading->headroom_K, reading->headroom_K}, reading->value_K, {-INFINITY, NAN, NAN}};
    }
}

/* Whether averaging could be hiding a breach: at this moment, or with `ever` at the worst so far. */
static bool swings_matter(const search *self, bool ever) {
    const hs_model *model = self->run->engine.model;
    bool near = !isnan(model->require->rise_rate_K_s);
    for (size_t i = 0; i < self->count; i++) {
        const double *least_K = self->worsts[i].headroom_K;
        near = near || (ever ? hs_min(least_K[0], least_K[1]) : self->readings[i].headroom_K) < self->near_K;
    }
    return near && model->circuit_count > 0 && !self->close.averaged;
}

/* The first step after a start or a pause is the highest, and no later look would meet it. */
static bool load_steps_up(const search *self) {
    const hs_engine *engine = &self->run->engine;
    const size_t arrived = engine->state.site->queue.arrived;
    bool resumes = false;
    HS_EACH_ACTIVE (index, engine) {
        const hs_job *job = &engine->state.jobs[*index];
        resumes = resumes || (job->phase >= HS_JOB_CHECKPOINTING && job->until <= hs_now(engine));
    }
    return (resumes && swings_matter(self, true)) ||
           (arrived < engine->model->row_count &&
            engine->state.jobs[engine->model->arrivals[arrived]].until <= hs_now(engine));
}

/* A real swing may break off the wait of a rule that an averaged reading would see through. */
static bool a_rule_waits(const hs_engine *engine) {
    const hs_model *model = engine->model;
    bool waits = false;
    for (const hs_rule *rule = model->rules; model->job_count > 0 && rule < model->rules + model->rule_count;
         rule++) {
        for (size_t i = 0; !waits && rule->spec->actions != HS_ALARM && i < rule->instance_count; i++) {
            waits = hs_rule_is_pending(&engine->state.rules[rule->first_instance + i]);
        }
    }
    return waits;
}

static void follow_closely(search *self) {
    self->close_until = hs_later(self->close_until, hs_now(&self->run->engine) + self->close_for);
}

/* The nearer a reading is to its limit, the less it takes to be looked at closely again. */
static void read_plant(search *self, bool close) {
    const hs_engine *engine = &self->run->engine;
    take_readings(self);
    for (size_t i = 0; i < self->count; i++) {
        const hs_reading *reading = &self->readings[i];
        double *least_K = &self->worsts[i].headroom_K[close];
        if (reading->headroom_K < hs_min(self->near_K, hs_min(*least_K * 7 / 8, *least_K - SLIGHT_K))) {
            *least_K = reading->headroom_K;
            follow_closely(self);
        }
        self->worsts[i].crests_K[0] = hs_max(self->worsts[i].crests_K[0], reading->value_K);
        if (reading->value_K > self->worsts[i].value_K + SLIGHT_K) {
            self->worsts[i].value_K = reading->value_K;
            self->worsened_at = hs_now(engine);
            self->worsened_step = engine->state.site->steps;
        }
    }
}

/* Whether some job is to start, restart or be given spares, or to make way for another. */
static bool jobs_are_pending(const hs_engine *engine) {
    const hs_model *model = engine->model;
    bool pending = engine->state.site->queue.arrived < model->row_count;
    HS_EACH_ACTIVE (index, engine) {
        const hs_job *job = &engine->state.jobs[*index];
        pending = pending || job->asked_to_move || (hs_job_is_running(job) && isfinite(job->ends_at_s)) ||
                  engine->step.jobs[*index].found.spares_at > hs_now(engine) ||
                  (job->phase == HS_JOB_RESTARTING && job->until > hs_now(engine));
        if (hs_job_is_running(job) && !isnan(model->rows[*index].plan.spec->length_s)) {
            pending = pending || model->rows[*index].design->spares.count > 0;
            HS_EACH_SET (set, model, model->rows[*index].sets) {
                pending = pending || model->sets[*set].claims.count > 1;
            }
        }
    }
    return pending;
}

static bool any_gpu_is_off(const hs_engine *engine) {
    bool found = false;
    for (size_t i = 0; i < engine->model->batch_count; i++) {
        found = found || engine->state.batches[i].off_gpus > 0;
    }
    return found;
}

/* Whether something is still to come that happens only once. */
static bool anything_pending(const search *self) {
    const hs_engine *engine = &self->run->engine;
    const hs_model *model = engine->model;
    const hs_time now = hs_now(engine);
    bool pending = engine->state.site->next_connection != HS_NEVER;
    for (size_t i = 0; i < model->input_count; i++) {
        pending = pending || (engine->state.inputs[i].ends > now && engine->state.inputs[i].follows == 0);
    }
    for (size_t i = 0; i < model->event_count; i++) {
        pending = pending || (engine->state.events[i].undo_at != HS_NEVER &&
                              engine->state.events[i].next_at == HS_NEVER);
    }
    for (size_t i = 0; i < model->source_count; i++) {
        pending = pending ||
                  hs_power_next_change(&engine->state.sources[i], model->sources[i].spec, now) != HS_NEVER;
    }
    for (size_t i = 0; i < model->circuit_count; i++) {
        const hs_circuit *circuit = &model->circuits[i];
        pending = pending || hs_faults_of(engine, circuit->sensor)->drift_K.ends > now ||
                  (hs_has_fault(engine, circuit->unit, HS_DO_LEAK) && !engine->state.circuits[i].low_level);
    }
    pending = pending || jobs_are_pending(engine);
    for (size_t i = 0; i < model->loop_count; i++) {
        pending = pending || (!isnan(model->require->ready_within_s) &&
                              self->run->monitor.loops[i].outage.unready_since != HS_NEVER);
    }
    return pending;
}

/* Begins the next window. Returns whether some reading was lately on its way up or down: it
 * may be far under its worst so far, and pass it in the end. */
static bool turn_window(search *self) {
    bool moving = false;
    for (size_t i = 0; i < self->count; i++) {
        double *crests_K = self->worsts[i].crests_K;
        const double later_K = crests_K[0] - crests_K[1];
        const double earlier_K = crests_K[1] - crests_K[2];
        moving = moving || hs_min(later_K, earlier_K) > SLIGHT_K || hs_max(later_K, earlier_K) < -SLIGHT_K;
        memmove(crests_K + 1, crests_K, (WINDOWS - 1) * sizeof *crests_K);
        crests_K[0] = -INFINITY;
    }
    self->window_ends = hs_now(&self->run->engine) + self->window;
    self->still_windows = moving ? 0 : self->still_windows + 1;
    return self->still_windows < WINDOWS; /* a turning point looks still for a while */
}

/* At the present flow, which may be a small share of the design's. No reading shows a slug on its way. */
static hs_time slug_transit(hs_engine *engine) {
    const hs_model *model = engine->model;
    double transit_s = 0;
    for (size_t i = 0; i < model->loop_count; i++) {
        transit_s =
            hs_max(transit_s, hs_pipes_slug_transit_s(&engine->state.loops[i].pipes, &model->loops[i].pipe,
                                                      &engine->step.loops[i].pipes));
    }
    for (size_t i = 0; i < model->circuit_count; i++) {
        transit_s = hs_max(transit_s, hs_pipes_slug_transit_s(&engine->state.circuits[i].pipes,
                                                              &model->circuits[i].kind->pipe,
                                                              &engine->step.circuits[i].pipes));
    }
    return hs_time_from(hs_min(transit_s, hs_seconds(HORIZON)));
}

static bool is_over(search *self) {
    const hs_engine *engine = &self->run->engine;
    const hs_time now = hs_now(engine);
    if (now >= engine->model->duration + HORIZON) {
        return true;
    }
    if (now < self->window_ends || turn_window(self) || now < self->beat_ends ||
        engine->state.site->steps < self->worsened_step + QUIET_STEPS ||
        now < self->worsened_at + WINDOWS * self->window + slug_transit(&self->run->engine)) {
        return false;
    }
    /* What is pending needs its own time to show, once it has come. */
    self->worsened_at = anything_pending(self) ? now : self->worsened_at;
    return self->worsened_at != now;
}

static hs_status step(search *self, hs_error *error) {
    hs_engine *engine = &self->run->engine;
    if (!self->over && !self->close.averaged && (load_steps_up(self) || a_rule_waits(engine))) {
        follow_closely(self);
    }
    const bool stirring = anything_pending(self) || any_gpu_is_off(engine);
    /* A trace's burst may come anywhere in its cycle, so it must meet all that changes, and then what that
     * leaves. */
    if (!self->over && stirring && self->trace_cycle > 0 && swings_matter(self, false)) {
        self->close_until = hs_later(self->close_until, hs_now(engine) + self->trace_cycle);
    }
    const bool close = hs_now(engine) < self->close_until;
    self->quiet_since = hs_later(self->quiet_since, stirring ? hs_now(engine) : self->worsened_at);
    const bool quiet = hs_now(engine) >= self->quiet_since + CONTROLS_QUIET;
    engine->fidelity = close ? self->close : *(quiet ? &self->loose : &self->averaged);
    /* Controls act between steps, so no one step may reach far past the time already looked through. */
    const hs_time reach = 3 * (hs_now(engine) - engine->model->duration) + CONTROLS_QUIET;
    engine->fidelity.max_step =
        hs_earlier(hs_earlier(engine->fidelity.max_step, self->loose.max_step), reach);
    HS_TRY(hs_run_step(self->run, HS_NEVER, error));
    read_plant(self, close);
    return HS_OK;
}

/* It begins and ends with a close look, since a mean that has hardly moved may have lifted a crest over its
 * limit. */
static hs_status go_on(search *self, hs_outlook *outlook, hs_error *error) {
    const hs_engine *engine = &self->run->engine;
    const size_t most_steps =
        (engine->model->controller_count > 0 ? MOST_SCANS : MOST_STEPS) + 11 * engine->state.site->steps;
    if (swings_matter(self, false)) {
        follow_closely(self);
    }
    while (!self->over || hs_now(engine) < self->close_until) {
        HS_TRY(step(self, error));
        outlook->breach_at = hs_requirements_breach(&self->run->monitor, NULL);
        if (outlook->breach_at != HS_NEVER || engine->state.site->steps >= most_steps ||
            hs_engine_is_interrupted(engine)) {
            break;
        }
        if (!self->over && is_over(self)) {
            self->over = true;
            self->close_until = swings_matter(self, false)
                                    ? hs_later(self->close_until, hs_now(engine) + self->close_for)
                                    : 0;
        }
    }
    outlook->known = (self->over && hs_now(engine) >= self->close_until) || outlook->breach_at != HS_NEVER;
    outlook->until = hs_now(engine);
    return HS_OK;
}

hs_status hs_look_ahead(const hs_monitor *ended, hs_run *ahead, hs_outlook *outlook, hs_notes *reasons,
                        hs_error *error) {
    hs_run_copy(ahead, ended);
    hs_controllers_nudge(&ahead->engine);
    search self = {.run = ahead, .count = hs_reading_count(ahead->engine.model)};
    self.readings = calloc(self.count, sizeof *self.readings);
    self.worsts = calloc(self.count, sizeof *self.worsts);
    hs_status status = self.readings != NULL && self.worsts != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
    if (status == HS_OK) {
        plan(&self);
        status = go_on(&self, outlook, error);
        (void)hs_requirements_breach(&ahead->monitor, reasons);
    }
    free(self.readings);
    free(self.worsts);
    return status;
}
